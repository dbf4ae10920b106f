/* How much of some recorded play a merged motif can still produce. */
#ifndef BTQC_MINE_RECALL_H
#define BTQC_MINE_RECALL_H

#include "mine/replay.h"
#include "tree/tree.h"

enum { RECALL_ROW_LIMIT = 255 };

typedef struct {
    uint32_t kept;  /* recorded actions that it produces, in order */
    uint32_t added; /* actions that it must run besides, to produce that many */
} Recall;

/* The best over every choice that `node` leaves to chance or to timing. Guards are tested on the
 * recorded observations. The node is as merge.h builds them. */
Recall recall_rows(const Replay *replay, const Node *node, Stretch rows);

/* The row whose observations a tree would see at `row`, which may be just past an episode. */
static inline uint32_t row_within_episode(const Replay *replay, Stretch site, uint32_t row)
{
    return row == site.end && (row == replay->row_count || replay->ages[row] == 0) ? row - 1 : row;
}

#endif
