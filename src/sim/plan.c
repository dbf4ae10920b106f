#include "sim/plan.h"

#include <string.h>

#include "tree/print.h"

/* How many of the agent's instances learn. */
static int32_t learner_count(const Agent *agent, const BtqPlayer *players)
{
    int32_t count = 0;
    for (int32_t index = 0; index < agent->instance_count; index++)
        count += players[agent->first_seat + index].kind == BTQ_LEARNS;
    return count;
}

static const char *learners_source(Arena *arena, const Spec *spec, const TrainingPlan *plan,
                                   GError **error)
{
    const Model *model = spec->model;
    Behavior *behaviors = ARENA_ARRAY(arena, Behavior, (size_t)model->agent_count);
    TreeFile file = {.behaviors = behaviors};
    g_autoptr(Diagnostics) diagnostics = diagnostics_new(model->source);
    double value_count = 0;
    for (int32_t number = 0; number < model->agent_count; number++) {
        const Interface *interface = spec->trees->behaviors[number].interface;
        int32_t count = learner_count(model->agents[number], plan->players);
        if (count == 0)
            continue;
        if (!interface->has_states || interface->action_count == 0)
            interface_check_learnable(interface, model->agents[number], diagnostics);
        value_count += interface->state_count * interface->action_count *
                       (plan->settings.has_separate_tables ? count : 1);
        behaviors[file.behavior_count++].interface = interface;
    }
    if (!diagnostics_pass(diagnostics, error))
        return NULL;
    if (file.behavior_count == 0) {
        error_set(error, ERROR_INPUT,
                  "nobody learns in '%s': every team follows a tree or plays at random",
                  model->source->path);
        return NULL;
    }
    if (plan->settings.has_separate_tables && value_count > TABLE_VALUE_LIMIT) {
        error_set(error, ERROR_INPUT,
                  "the separate Q-tables hold %.0f values in all, past the limit of 2^28; set "
                  "'tables = shared', or use fewer observations or buckets",
                  value_count);
        return NULL;
    }
    g_autofree char *text = tree_file_print(&file);
    return arena_string(arena, text, strlen(text));
}

static float given(const TrainingSettings *settings, Setting setting, float value)
{
    return settings->is_given[setting] ? value : BTQ_NOT_GIVEN;
}

bool plan_for_runtime(Arena *arena, const Spec *spec, const TrainingPlan *plan,
                      BtqTrainingPlan *result, GError **error)
{
    const TrainingSettings *settings = &plan->settings;
    *result = (BtqTrainingPlan){
        .players = plan->players,
        .interface_source = learners_source(arena, spec, plan, error),
        .seed = plan->seed,
        .steps = settings->is_given[SETTING_STEPS] ? settings->steps : BTQ_NO_LIMIT,
        .episodes = settings->is_given[SETTING_EPISODES] ? settings->episodes : BTQ_NO_LIMIT,
        .alpha = given(settings, SETTING_ALPHA, settings->alpha),
        .gamma = given(settings, SETTING_GAMMA, settings->gamma),
        .first_epsilon = given(settings, SETTING_EPSILON, settings->first_epsilon),
        .last_epsilon = given(settings, SETTING_EPSILON, settings->last_epsilon),
        .uses_ucb = settings->uses_ucb,
        .has_separate_tables = settings->has_separate_tables,
        .pretrain = settings->pretrain,
        .transfers_only_wins = settings->transfers_only_wins,
        .transfer_chance = settings->transfer_chance,
    };
    return result->interface_source != NULL;
}
