/* What was learned, beside random play: on fresh episodes, and against the same rivals. After
 * self-play those are the spec's own players where it has any, and otherwise the other learners. */
#ifndef BTQC_DRIVER_COMPARE_H
#define BTQC_DRIVER_COMPARE_H

#include "driver/rewards.h"

typedef struct {
    const BtqPlayer *open_seats; /* with the spec's own rivals seated */
    Policy rivals;               /* of the other learners */
    Evaluation tree;             /* with no episodes where there is no tree */
    Evaluation table;
    Evaluation random;
    bool rewards_mislead;
    Earnings earnings; /* of the table, if they do */
} Comparison;

/* The game must be started. Without `trees` only a quick look is taken, at the rewards. */
bool compare_policies(const Session *session, Game *game, const MaxQFile *tables,
                      const TreeFile *trees, Comparison *comparison, GError **error);

/* The line-up in which another policy meets the same rivals. */
const BtqPlayer *comparison_line_up(const Session *session, const Game *game,
                                    const Comparison *comparison, const Policy *policy,
                                    GError **error);

#endif
