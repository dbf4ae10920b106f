/* What can be said of a spec without running it. */
#include "sim/simulator.h"

BtqObjective spec_objective(const Spec *spec)
{
    const Seat *scorer = NULL;
    for (int32_t index = 0; index < spec->model->seat_count; index++) {
        const Seat *seat = &spec->model->seats[index];
        if (seat->agent->score == NULL)
            continue;
        if (scorer != NULL && scorer->team != seat->team)
            return BTQ_BY_WINS;
        scorer = seat;
    }
    return scorer != NULL ? BTQ_BY_SCORE : BTQ_BY_RETURN;
}

static void check_agent(const Agent *agent, Diagnostics *diagnostics)
{
    for (int32_t index = 0; index < agent->observation_count; index++) {
        const ModelObservation *observation = agent->observations[index];
        if (observation->value == NULL) {
            diagnostics_error(diagnostics, observation->span,
                              "the game supplies '%s', so btqc cannot play this spec",
                              observation->name);
            diagnostics_help(diagnostics, "give it a value with '= ...', or a state of that name");
            return;
        }
    }
    for (int32_t index = 0; index < agent->action_count; index++) {
        const ModelAction *action = &agent->actions[index];
        if (!action->has_body) {
            diagnostics_error(diagnostics, action->span,
                              "the game carries out '%s', so btqc cannot play this spec",
                              action->name);
            diagnostics_help(diagnostics, "give it a body; '{ }' does nothing");
            return;
        }
    }
}

bool spec_check_playable(const Spec *spec, GError **error)
{
    const Model *model = spec->model;
    if (model->seat_count == 0)
        return error_set(error, ERROR_INPUT, "'%s' has no agent", model->source->path);
    g_autoptr(Diagnostics) diagnostics = diagnostics_new(model->source);
    for (int32_t number = 0; number < model->agent_count; number++)
        check_agent(model->agents[number], diagnostics);
    return diagnostics_pass(diagnostics, error);
}
