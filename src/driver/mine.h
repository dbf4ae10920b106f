/* The pipeline from recorded play to a tree file. */
#ifndef BTQC_DRIVER_MINE_H
#define BTQC_DRIVER_MINE_H

#include "driver/mine_options.h"
#include "driver/session.h"
#include "mine/accuracy.h"
#include "mine/reduce.h"
#include "synth/goal.h"

typedef struct {
    const char *const *logs; /* ends with a null */
    const char *path;
    const char *report; /* null for no HTML report */
    bool force;
    MiningOptions options;
    SynthesisGoal goal;
} MiningRequest;

typedef struct {
    Behavior behavior; /* `main` comes first */
    TreeMeasure measure;
    size_t row_count, episode_count;
    size_t initial_nodes;
    gint64 started_at; /* by g_get_monotonic_time */
    double seconds;    /* without the test */

    Reduction reduction; /* for `motifs` */

    double accuracy;    /* for `smallest`: on the logs that were mined */
    const double *uses; /* by leaf: its share of the rows */
    const TradeOff *trade_offs;
    size_t trade_off_count;

    size_t test_row_count; /* 0 if there was no test */
    double test_accuracy;
    double gram_accuracies[GRAM_LIMIT];
} Mining;

bool mine(const Session *session, const MiningRequest *request, Mining *mining, GError **error);

/* The default method's part. `depth` is how many earlier actions the tree may test. */
void mine_smallest(Arena *arena, const Replay *replay, int32_t depth, const SynthesisGoal *goal,
                   Mining *mining);

bool mine_write_report(Arena *arena, const MiningRequest *request, const Mining *mining,
                       GError **error);

#endif
