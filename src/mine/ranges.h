/* What some rows have in common: each observation, generalized to a range. */
#ifndef BTQC_MINE_RANGES_H
#define BTQC_MINE_RANGES_H

#include "mine/replay.h"
#include "policy/condition.h"

/* One for each observation, over `rows` (of uint32_t), which are not none. */
Ranks *ranges_of_rows(Arena *arena, const Replay *replay, const GArray *rows);

/* "minerals 50..175, gas 0": the few that are narrowest beside `whole`. Null if none is narrower.
 */
const char *ranges_describe(Arena *arena, const Interface *interface, const Ranks *ranges,
                            const Ranks *whole);

/* A short condition that holds within `ranges`, and for as few of the `others` (rows, as uint32_t)
 * as it can. `missed` gets how many it still holds for. Null if it would hold for all. */
const Condition *ranges_separate(Arena *arena, const Replay *replay, const Ranks *ranges,
                                 const GArray *others, size_t *missed);

#endif
