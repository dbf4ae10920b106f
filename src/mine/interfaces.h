/* The interface of a mined tree, where no spec gives it. */
#ifndef BTQC_MINE_INTERFACES_H
#define BTQC_MINE_INTERFACES_H

#include "mine/replay.h"

/* The interface that the logs' columns and values suggest. Sentences on what was left out or pooled
 * are appended to `warnings`, and live in the arena. */
const Interface *interface_infer(Arena *arena, const ReplaySource *source, GPtrArray *warnings,
                                 GError **error);

/* `name`, with underscores after it until the interface has no use for it. */
const char *interface_free_name(Arena *arena, const Interface *interface, const char *name);

#endif
