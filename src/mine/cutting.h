/* Bucket edges for the numbers in a log. */
#ifndef BTQC_MINE_CUTTING_H
#define BTQC_MINE_CUTTING_H

#include "mine/replay.h"

/* A copy in which each number that is ours to cut says `buckets auto`. */
const Interface *cutting_open(Arena *arena, const Interface *interface);

/* The replay's interface with many edges for each `buckets auto`: spread evenly over the values,
 * and closer together where they tell the actions of the counted episodes apart. */
const Interface *cutting_find_edges(Arena *arena, const Replay *replay, const bool *is_counted);

#endif
