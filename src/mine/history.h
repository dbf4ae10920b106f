/* Observations of the last few actions: `previous_1`, `previous_2` and so on. They come last in an
 * interface, and their members are the actions and then `nothing`. */
#ifndef BTQC_MINE_HISTORY_H
#define BTQC_MINE_HISTORY_H

#include "mine/replay.h"

enum { HISTORY_LIMIT = 8 };

/* Whether it is `previous_` and a number, in any letter case. */
bool history_is_name(const char *name);

/* How many of the interface's last observations are such. */
int32_t history_depth(const Interface *interface);

/* A copy with that many, in place of those that it has. */
const Interface *history_with_depth(Arena *arena, const Interface *interface, int32_t depth);

/* A copy for an interface that has the replay's own observations, cut in any way, and then some
 * history. */
Replay *history_fill(const Replay *replay, const Interface *interface);

#endif
