#include "driver/plan.h"

#include "base/numbers.h"
#include "driver/load.h"

typedef struct {
    Arena *arena;
    const PlanRequest *request;
    Plan *plan;
} Order;

bool plan_check_session(const Session *session, GError **error)
{
    for (size_t i = 0; i < session->settings.team_count; i++) {
        if (strcmp(session->settings.teams[i].player, "learn") != 0)
            return error_set(error, ERROR_USAGE,
                             "a plan is for one agent acting alone, so --team has nobody to seat");
    }
    return true;
}

static bool find_plan(Domain *domain, void *user, GError **error)
{
    const Order *order = user;
    return planner_find(order->arena, domain, order->request, order->plan, error);
}

bool plan_from_file(const Session *session, const char *path, const PlanRequest *request,
                    Plan *plan, GError **error)
{
    Spec spec;
    Order order = {session->arena, request, plan};
    if (!plan_check_session(session, error) || !load_spec(session, path, &spec, error) ||
        !domain_run(&spec, &session->simulator, session->seed, find_plan, &order, error))
        return false;
    if (plan->step_count > (size_t)spec.model->ticks)
        session_warn(session, "the plan has %s steps, but an episode is cut short at %d ticks",
                     number_grouped(plan->step_count).text, spec.model->ticks);
    return true;
}
