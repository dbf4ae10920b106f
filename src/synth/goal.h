/* What a designer asks of the synthesizer, and the trade-off that it reports back. */
#ifndef BTQC_SYNTH_GOAL_H
#define BTQC_SYNTH_GOAL_H

#include <stdint.h>

#include "base/progress.h"

/* All zero asks for the defaults. */
typedef struct {
    /* The smallest tree within `tolerance` of the best; without one, within 0.5% of the best. */
    bool has_tolerance;
    double tolerance;
    size_t max_size; /* of each tree; 0 for no limit. With a limit the default tolerance is 0. */
    bool has_aim;    /* a tree whose objective is near `aim`, rather than the best */
    double aim;
    double effort; /* multiplies every budget; 0 means 1 */
    bool is_rough; /* only a strong tree is wanted, soon; its size is of no interest */
    uint64_t seed;
    int thread_count;         /* changes only the time taken */
    const Progress *progress; /* may be null */
} SynthesisGoal;

/* The best that was found at one size. */
typedef struct {
    size_t size; /* of all the trees that were searched together */
    double objective;
    double margin; /* half the width of the objective's 95% interval */
    bool is_chosen;
} TradeOff;

#endif
