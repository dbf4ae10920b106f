/* Noticing that a learner has found a way to collect rewards without playing well, and showing
 * which rewards those are. */
#ifndef BTQC_DRIVER_REWARDS_H
#define BTQC_DRIVER_REWARDS_H

#include "driver/evaluate.h"
#include "report/page.h"

/* Whether the return is surely well above random play's, while the objective is surely not. */
bool rewards_mislead(const Evaluation *learned, const Evaluation *random);

bool rewards_measure(const Session *session, const Game *game, const BtqPlayer *players,
                     Earnings *earnings, GError **error);

#endif
