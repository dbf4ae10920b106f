/* Noticing that a learner has found a way to collect rewards without playing well, and showing
 * which rewards those are. */
#ifndef BTQC_DRIVER_REWARDS_H
#define BTQC_DRIVER_REWARDS_H

#include "driver/evaluate.h"

typedef struct {
    const char *name; /* an action's, or the source text of a reward */
    uint32_t line;    /* 0 for an action */
    double amount;    /* for one judged seat in one episode */
    double times;     /* likewise: how often it was paid, or taken */
} Earner;

/* Each list has the greatest earner first. An action earns all that its seat is paid until that
 * seat's next action. */
typedef struct {
    const Earner *rewards;
    size_t reward_count;
    const Earner *actions;
    size_t action_count;
} Earnings;

/* Whether the return is surely well above random play's, while the objective is surely not. */
bool rewards_mislead(const Evaluation *learned, const Evaluation *random);

bool rewards_measure(const Session *session, const Game *game, const BtqPlayer *players,
                     Earnings *earnings, GError **error);

#endif
