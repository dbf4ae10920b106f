/* A model of a game, counted from play: where each action leads from each row of a decision table,
 * and what it earns. A learner stops as soon as it plays well, when the values of the actions that
 * it does not take are still rough; so it misses most ties, and ties are what make trees small.
 * Solving the model finds them exactly wherever the game has no chance. */
#ifndef BTQC_SYNTH_DYNAMICS_H
#define BTQC_SYNTH_DYNAMICS_H

#include "policy/decision_table.h"

typedef struct Dynamics Dynamics;

Dynamics *dynamics_new(int32_t action_count);
void dynamics_free(Dynamics *dynamics);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dynamics, dynamics_free)

/* `next` is NO_ROW where there is no future. */
void dynamics_add(Dynamics *dynamics, size_t row, int32_t action, double reward, size_t next);

uint32_t dynamics_tries(const Dynamics *dynamics, size_t row, int32_t action);

/* Whether some action has led to several rows from one. */
bool dynamics_has_chance(const Dynamics *dynamics);

/* Sets the costs of the rows in which something was tried, by value iteration. */
void dynamics_solve(Dynamics *dynamics, double discount, DecisionTable *table);

#endif
