/* A small reactive tree that does what the recorded players did. */
#ifndef BTQC_MINE_IMITATE_H
#define BTQC_MINE_IMITATE_H

#include "mine/replay.h"
#include "synth/draft.h"
#include "synth/goal.h"

typedef struct {
    const Interface *interface; /* the replay's, finely cut, and perhaps without its history */
    Draft draft;
    /* By rising size: the accuracy on episodes that were held out. */
    const TradeOff *trade_offs;
    size_t trade_off_count;
} Imitation;

/* The replay's numbers are as cutting_open leaves them, and its last `depth` observations are
 * history, which is used only if it clearly helps. The goal's tolerance is a share of the rows. */
Imitation imitate(Arena *arena, const Replay *replay, int32_t depth, const SynthesisGoal *goal);

#endif
