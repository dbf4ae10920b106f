/* What a planner needs of a simulator: single steps from any state, and the parts of the goal. */
#ifndef BTQC_SIM_STEPPING_H
#define BTQC_SIM_STEPPING_H

#include "btq_stepping.h"
#include "sim/simulator.h"

/* The first seat that has a goal; null if there is none. */
const Seat *model_goal_seat(const Model *model);

/* The conditions that the goal joins with `and`. Where they are too many, the first part is
 * several. */
typedef struct {
    const Expression *parts[BTQ_GOAL_PARTS];
    int32_t count;
} GoalParts;

GoalParts goal_parts(const Expression *goal);

/* The spec has a goal. */
const BtqStepper *simulator_stepper(const Simulator *simulator);

/* Runs the task with a game, on a thread whose stack is large enough for it. */
bool simulator_lend_game(Simulator *simulator, void (*task)(BtqGame *game, void *user), void *user,
                         GError **error);

#endif
