#include "sim/stepping.h"

#include <dlfcn.h>

#include "sim/loaded.h"

G_STATIC_ASSERT((int)BTQ_STEP_INPUTS == OBSERVATION_LIMIT && (int)BTQ_STEP_ACTIONS == ACTION_LIMIT);

const Seat *model_goal_seat(const Model *model)
{
    for (int32_t seat = 0; seat < model->seat_count; seat++) {
        if (model->seats[seat].agent->goal != NULL)
            return &model->seats[seat];
    }
    return NULL;
}

static bool is_conjunction(const Expression *expression)
{
    return expression->kind == EXPRESSION_OPERATION && expression->operation == OPERATION_AND;
}

GoalParts goal_parts(const Expression *goal)
{
    GoalParts found = {{goal}, 1};
    for (int32_t at = 0; at >= 0 && found.count < BTQ_GOAL_PARTS;) {
        const Expression *part = found.parts[at];
        if (!is_conjunction(part)) {
            at--;
            continue;
        }
        memmove(&found.parts[at + 1], &found.parts[at],
                (size_t)(found.count++ - at) * sizeof(Expression *));
        found.parts[at++] = part->operands[0];
        found.parts[at] = part->operands[1];
    }
    return found;
}

const BtqStepper *simulator_stepper(const Simulator *simulator)
{
    return dlsym(simulator->library, "btq_stepper");
}

bool simulator_lend_game(Simulator *simulator, void (*task)(BtqGame *game, void *user), void *user,
                         GError **error)
{
    return workers_run(simulator->workers, 1, task, user, error);
}
