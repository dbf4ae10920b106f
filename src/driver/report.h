/* Gathers what the report of a build shows. It plays a little more for that: to see which branches
 * and rewards are used, to score the spec's own trees, and to record one episode. */
#ifndef BTQC_DRIVER_REPORT_H
#define BTQC_DRIVER_REPORT_H

#include "driver/build.h"

/* Of `training` only the tables need be set. */
bool report_write(const Session *session, const Game *game, const Training *training,
                  const TreeResult *result, const char *path, GError **error);

/* Records the first episode that `evaluate` would play, for at most `tick_limit` ticks. */
bool record_episode(const Session *session, const Game *game, const BtqPlayer *players,
                    int32_t tick_limit, Recording *replay, GError **error);

#endif
