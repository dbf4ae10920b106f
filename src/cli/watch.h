/* eval --watch: one episode, tick by tick. */
#ifndef BTQC_CLI_WATCH_H
#define BTQC_CLI_WATCH_H

#include "driver/game.h"

/* At a terminal the user steps through it by key. Elsewhere its frames are added to `text`. */
bool watch_episode(const Session *session, const Game *game, const BtqPlayer *players,
                   GString *text, GError **error);

#endif
