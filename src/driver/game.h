/* A spec made ready to run: its settings, who sits where, and its simulator. */
#ifndef BTQC_DRIVER_GAME_H
#define BTQC_DRIVER_GAME_H

#include "driver/seating.h"

typedef struct {
    const char *path;
    Spec spec;
    TrainingSettings own_settings; /* the `train` block, then the profile */
    TrainingSettings settings;     /* then the flags */
    const BtqPlayer *players;      /* as for training */
    Simulator *simulator;          /* null until the game is started */
} Game;

/* Fails if no seat is left to learn. */
bool game_open(const Session *session, const char *path, Game *game, GError **error);

/* Loads the simulator for the spec as it now stands, in place of any earlier one. */
bool game_start(const Session *session, Game *game, GError **error);

void game_clear(Game *game);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Game, game_clear)

/* Reports what keeps an agent that would learn under `settings` from having a table. An agent with
 * a `goal` may be meant only for the planner, and `spares_planners` leaves it out. */
void spec_check_learners(const Spec *spec, const TrainingSettings *settings, bool spares_planners,
                         Diagnostics *diagnostics);
bool game_check_learners(const Session *session, const Game *game, GError **error);

#endif
