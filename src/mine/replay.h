/* Recorded play, held in memory: one agent's decisions, episode after episode. */
#ifndef BTQC_MINE_REPLAY_H
#define BTQC_MINE_REPLAY_H

#include "base/error.h"
#include "policy/interface.h"

/* Rows from `first` up to `end`. */
typedef struct {
    uint32_t first, end;
} Stretch;

typedef struct {
    const Interface *interface;
    size_t row_count;
    int32_t *actions; /* by row; NO_ACTION for one that the interface lacks */
    uint32_t *ages;   /* by row: how many rows of its episode come before it */
    BtqValue *inputs; /* by row, then observation */
    /* Each is what one character did in one episode; together they are all the rows, in order. */
    Stretch *episodes;
    uint32_t *matches; /* by episode: the same for characters that played together; from 0 up */
    size_t episode_count;
    size_t match_count;
} Replay;

typedef struct {
    const char *const *paths; /* ends with a null */
    const char *agent;        /* only this agent's rows; null for all */
    bool is_test;             /* an action that the interface lacks is no error */
} ReplaySource;

/* The rows must all be for the same one of the interfaces, which becomes the replay's. */
Replay *replay_read(const ReplaySource *source, const Interface *const *interfaces, size_t count,
                    GError **error);
void replay_free(Replay *replay);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Replay, replay_free)

static inline BtqValue *replay_inputs(const Replay *replay, size_t row)
{
    return replay->inputs + row * (size_t)replay->interface->observation_count;
}

/* An input as a tree sees it. */
double replay_number(const Replay *replay, size_t row, int32_t observation);

/* The refusal of logs with no row to mine. Always false. */
bool replay_source_refuse_empty(const ReplaySource *source, GError **error);

/* Of the maximally specific tree: a selector, a sequence for each episode, a leaf for each row. */
static inline size_t replay_node_count(const Replay *replay)
{
    return 1 + replay->episode_count + replay->row_count;
}

static inline uint32_t stretch_length(Stretch stretch)
{
    return stretch.end - stretch.first;
}

#endif
