/* The games in which candidate trees are judged: one, or one for each opponent and each value of a
 * param that the trees must do well against. */
#ifndef BTQC_DRIVER_MATCHUPS_H
#define BTQC_DRIVER_MATCHUPS_H

#include "driver/game.h"
#include "driver/synthesize.h"

enum { MATCHUP_LIMIT = 64 };

/* Both lists end with a null. */
typedef struct {
    const char *const *opponents; /* names of policies */
    const char *const *params;    /* "NAME=V1,V2" */
} Variety;

typedef struct {
    GArray *items;    /* of Matchup */
    GPtrArray *games; /* those that were opened for them */
} Matchups;

/* Fails on a variety that does not fit the game, without loading a simulator. */
bool matchups_check(const Session *session, const Game *game, const Variety *variety,
                    GError **error);

/* The game must be started, and outlive the matchups. */
bool matchups_open(const Session *session, const Game *game, const Variety *variety,
                   Matchups *matchups, GError **error);

void matchups_clear(Matchups *matchups);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Matchups, matchups_clear)

#endif
