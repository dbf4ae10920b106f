#include "plan/planner.h"

#include <string.h>

#include "plan/graph.h"

enum { AUDITED_STATES = 100000 };

static const char *keep_text(Arena *arena, char *text)
{
    g_autofree char *owned = text;
    return arena_string(arena, owned, strlen(owned));
}

static void write_steps(Arena *arena, const Graph *graph, uint32_t goal, Plan *plan)
{
    Domain *domain = graph->domain;
    g_autoptr(GArray) path = graph_path(graph, goal);
    PlanStep *steps = ARENA_ARRAY(arena, PlanStep, path->len);
    for (guint i = 1; i < path->len; i++) {
        uint32_t state = g_array_index(path, uint32_t, i);
        const uint32_t *before = graph_key(graph, g_array_index(path, uint32_t, i - 1));
        domain_enter(domain, before);
        domain_step(domain, graph->actions[state], NULL);
        steps[i - 1] = (PlanStep){
            domain->agent->actions[graph->actions[state]].name, domain->step.cost,
            keep_text(arena, facts_describe(&domain->facts, graph_key(graph, state), before))};
    }
    plan->is_found = true;
    plan->cost = graph->arrivals[goal].cost;
    plan->steps = steps;
    plan->step_count = path->len - 1;
}

static void write_obstacle(Arena *arena, const Graph *graph, Plan *plan)
{
    g_autoptr(GPtrArray) named = g_ptr_array_new();
    plan->obstacle = keep_text(arena, graph_explain(graph, named));
    const char **unmet = ARENA_ARRAY(arena, const char *, named->len);
    for (guint i = 0; i < named->len; i++)
        unmet[i] = keep_text(arena, named->pdata[i]);
    plan->unmet = unmet;
    plan->unmet_count = named->len;
}

static bool has_varying_costs(const Agent *agent)
{
    for (int32_t action = 0; action < agent->action_count; action++) {
        const Expression *cost = agent->actions[action].cost;
        if (cost != NULL && cost->kind != EXPRESSION_CONSTANT)
            return true;
    }
    return false;
}

/* A negative cost beyond the plan could make a longer way cheaper, so the search looks on for one.
 * No other error out there bears on the plan. */
static bool audit_costs(Graph *graph, GError **error)
{
    while (graph->count < AUDITED_STATES && !graph_is_full(graph)) {
        uint32_t state = graph_take(graph);
        g_autoptr(GError) cause = NULL;
        if (state == NO_STATE)
            break;
        if (!graph_expand(graph, state, &cause) &&
            (cause->code == ERROR_INTERRUPTED || graph->domain->step.cost < 0)) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return false;
        }
    }
    return true;
}

bool planner_find(Arena *arena, Domain *domain, const PlanRequest *request, Plan *plan,
                  GError **error)
{
    *plan = (Plan){.is_drawn = domain_has_random_start(domain)};
    if (!domain_start(domain, 0, NULL, error))
        return false;
    for (const char *const *text = request->start; *text != NULL; text++) {
        if (!facts_assign(&domain->facts, *text, domain->world, error))
            return false;
    }
    g_autoptr(Graph) graph = graph_new(domain, request->state_limit, false);
    uint32_t state = NO_STATE;
    if (!graph_add_start(graph, &state, error))
        return false;
    plan->start = keep_text(arena, facts_describe(&domain->facts, graph_key(graph, state), NULL));
    while ((state = graph_take(graph)) != NO_STATE &&
           key_standing(graph_key(graph, state)) != BTQ_AT_GOAL) {
        if (graph_is_full(graph))
            return graph_refuse(graph, error);
        if (!graph_expand(graph, state, error))
            return false;
    }
    plan->state_count = graph->count;
    if (state == NO_STATE)
        write_obstacle(arena, graph, plan);
    else
        write_steps(arena, graph, state, plan);
    return !has_varying_costs(domain->agent) || audit_costs(graph, error);
}
