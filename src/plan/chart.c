/* Explores forward from the starts, then runs Dijkstra's method backward from the goals. A domain
 * need not be finite: once every start has a plan that is no dearer than the way to the nearest
 * state left unexplored, nothing out there can matter. */
#include "plan/chart.h"

#include <math.h>

#include "btq_random.h"

enum { FIRST_PROOF_STATES = 1 << 17, COMBINATION_LIMIT = 1 << 21, SMALL_SAMPLE = 200 };

/* Sums of the same floats in another order may differ by this share. */
static const double ROUNDING = 1e-7;

/* The edges into each state, each as its own state and its action. */
typedef struct {
    size_t *firsts;
    uint32_t *states;
    uint8_t *actions;
} Inlets;

static Inlets find_inlets(const Graph *graph)
{
    size_t edge_count = graph->count * graph->action_count;
    Inlets inlets = {.firsts = g_new0(size_t, graph->count + 1)};
    for (size_t i = 0; i < edge_count; i++) {
        if (edge_arrives(graph->edges[i]))
            inlets.firsts[edge_state(graph->edges[i])]++;
    }
    for (size_t state = 0; state < graph->count; state++)
        inlets.firsts[state + 1] += inlets.firsts[state];
    inlets.states = g_new(uint32_t, inlets.firsts[graph->count] + 1);
    inlets.actions = g_new(uint8_t, inlets.firsts[graph->count] + 1);
    for (uint32_t state = 0; state < graph->count; state++) {
        const Edge *edges = graph_edges(graph, state);
        for (size_t action = 0; action < graph->action_count; action++) {
            if (!edge_arrives(edges[action]))
                continue;
            size_t place = --inlets.firsts[edge_state(edges[action])];
            inlets.states[place] = state;
            inlets.actions[place] = (uint8_t)action;
        }
    }
    return inlets;
}

static void spread_back(Chart *chart, const Inlets *inlets, Reach from, GArray *queue)
{
    for (size_t i = inlets->firsts[from.state]; i < inlets->firsts[from.state + 1]; i++) {
        uint32_t state = inlets->states[i];
        Reach *known = &chart->remaining[state];
        if (known->cost < from.cost)
            continue;
        Reach way = {from.cost + graph_edges(chart->graph, state)[inlets->actions[i]].cost,
                     from.steps + 1, inlets->actions[i]};
        if (reach_is_nearer(way, *known))
            queue_push(queue, (Reach){way.cost, way.steps, state});
        else if (reach_is_nearer(*known, way) || known->state < way.state)
            continue;
        *known = way;
    }
}

static void solve(Chart *chart)
{
    const Graph *graph = chart->graph;
    Inlets inlets = find_inlets(graph);
    g_autoptr(GArray) queue = queue_new();
    chart->remaining = g_renew(Reach, chart->remaining, graph->count);
    for (uint32_t state = 0; state < graph->count; state++) {
        bool is_goal = key_standing(graph_key(graph, state)) == BTQ_AT_GOAL;
        chart->remaining[state] = (Reach){is_goal ? 0 : INFINITY, 0, 0};
        if (is_goal)
            queue_push(queue, (Reach){0, 0, state});
    }
    while (queue->len > 0) {
        Reach next = queue_pop(queue);
        if (!reach_is_nearer(chart->remaining[next.state], next))
            spread_back(chart, &inlets, next, queue);
    }
    g_free(inlets.firsts);
    g_free(inlets.states);
    g_free(inlets.actions);
}

double chart_regret(const Chart *chart, uint32_t state, int32_t action)
{
    Edge edge = graph_edges(chart->graph, state)[action];
    if (!edge_arrives(edge) && edge.end != EDGE_FAILS)
        return INFINITY;
    Reach here = chart->remaining[state];
    Reach there = edge.end == EDGE_FAILS ? here : chart->remaining[edge_state(edge)];
    double regret = edge.cost + there.cost - here.cost;
    if (regret > ROUNDING * here.cost)
        return regret;
    return reach_is_nearer(there, here) ? 0 : fmax(chart->mean_cost, 1) / 1000;
}

static double dearest_start(const Chart *chart, const GArray *weights)
{
    double dearest = 0;
    for (guint state = 0; state < weights->len; state++) {
        if (g_array_index(weights, double, state) > 0)
            dearest = fmax(dearest, chart->remaining[state].cost);
    }
    return dearest;
}

/* Expands states until there are `count`, the graph is full, or none is left. */
static bool explore(Graph *graph, size_t count, GError **error)
{
    while (graph->count < count && !graph_is_full(graph)) {
        uint32_t state = graph_take(graph);
        if (state == NO_STATE)
            break;
        if (!graph_expand(graph, state, error))
            return false;
    }
    return true;
}

static bool has_more_states(const Graph *graph)
{
    return graph->queue->len > 0;
}

/* `is_charted` tells whether it is known of each start if it has a plan. */
static bool explore_for(Chart *chart, const GArray *weights, bool *is_charted, GError **error)
{
    Graph *graph = chart->graph;
    for (;;) {
        if (!explore(graph, MAX(2 * graph->count, FIRST_PROOF_STATES), error))
            return false;
        solve(chart);
        double dearest = dearest_start(chart, weights);
        *is_charted = !has_more_states(graph) || isfinite(dearest);
        chart->is_proven =
            !has_more_states(graph) || (!graph->forgives && dearest <= graph->radius);
        if (chart->is_proven || graph_is_full(graph))
            return true;
    }
}

static void list_starts(Chart *chart, const GArray *weights)
{
    double total = 0;
    for (uint32_t state = 0; state < weights->len; state++) {
        Start start = {state, g_array_index(weights, double, state)};
        bool is_hopeless = isinf(chart->remaining[state].cost);
        if (start.weight == 0)
            continue;
        chart->start_count++;
        chart->hopeless_count += is_hopeless;
        total += is_hopeless ? 0 : start.weight;
        if (chart->remaining[state].steps > 0)
            g_array_append_val(chart->starts, start);
    }
    BtqRandom random = btq_random_start(chart->graph->domain->seed, BTQ_STREAM_SEARCH, 1);
    for (guint i = 0; i < chart->starts->len; i++) {
        Start *place = &g_array_index(chart->starts, Start, i);
        Start *picked = place + btq_random_below(&random, chart->starts->len - i);
        Start start = {picked->state, picked->weight / total};
        *picked = *place;
        *place = start;
        chart->mean_cost += start.weight * chart->remaining[start.state].cost;
    }
}

/* One way to choose the starts. */
typedef struct {
    StartsKind kind;
    size_t start_limit;
    size_t state_limit; /* if not 0, it is given up early */
} Attempt;

/* Made-up starts may break the spec's rules, so errors count only in the states that it reaches. */
static bool widen_starts(Chart *chart, GArray *weights, GError **error)
{
    Graph *graph = chart->graph;
    if (chart->kind == STARTS_REACHABLE) {
        g_array_set_size(weights, (guint)graph->count);
        for (uint32_t state = 0; state < graph->count; state++)
            g_array_index(weights, double, state) =
                key_standing(graph_key(graph, state)) == BTQ_DECIDING;
        return true;
    }
    g_array_set_size(weights, 0);
    graph->forgives = true;
    return starts_from_combinations(graph, weights, &chart->is_sample, error);
}

static bool attempt_chart(Chart *chart, Attempt attempt, bool *is_charted, GError **error)
{
    Graph *graph = chart->graph;
    g_autoptr(GArray) weights = g_array_new(false, true, sizeof(double));
    chart->kind = attempt.kind;
    if (!starts_from_spec(graph, attempt.start_limit, weights, &chart->is_sample, error))
        return false;
    if (attempt.kind != STARTS_SPEC &&
        (!explore(graph, SIZE_MAX, error) ||
         (!graph_is_full(graph) && !widen_starts(chart, weights, error))))
        return false;
    if (graph_is_full(graph))
        return true;
    if (!explore_for(chart, weights, is_charted, error))
        return false;
    if (*is_charted)
        list_starts(chart, weights);
    return true;
}

/* Whether every fact that changes has a type that bounds it. */
static bool is_bounded(const Domain *domain)
{
    for (size_t i = 0; i < domain->facts.count; i++) {
        const Fact *fact = &domain->facts.list[i];
        if (fact->variable->is_written && !fact_is_bounded(fact))
            return false;
    }
    return true;
}

static size_t list_attempts(const Domain *domain, StartsKind kind, Attempt *attempts)
{
    size_t count = 0;
    bool is_random = domain_has_random_start(domain);
    if (kind == STARTS_ALL || kind == STARTS_REACHABLE) {
        attempts[count++] = (Attempt){kind, SIZE_MAX, 0};
        return count;
    }
    if (kind == STARTS_DEFAULT && !is_random) {
        if (is_bounded(domain) && starts_count_combinations(domain) <= COMBINATION_LIMIT)
            attempts[count++] = (Attempt){STARTS_ALL, SIZE_MAX, 0};
        attempts[count++] =
            (Attempt){STARTS_REACHABLE, SIZE_MAX, is_bounded(domain) ? 0 : FIRST_PROOF_STATES};
    }
    attempts[count++] = (Attempt){STARTS_SPEC, SIZE_MAX, 0};
    if (is_random)
        attempts[count++] = (Attempt){STARTS_SPEC, SMALL_SAMPLE, 0};
    return count;
}

static bool check_starts(const Chart *chart, GError **error)
{
    if (chart->starts->len > 0)
        return true;
    if (chart->hopeless_count == 0)
        return error_set(error, ERROR_INPUT,
                         "the goal holds at every start, so there is nothing for a tree to do");
    if (chart->hopeless_count < chart->start_count)
        return error_set(error, ERROR_INPUT,
                         "no start has a plan, apart from those that are at the goal already");
    g_autofree char *reason = graph_explain(chart->graph, NULL);
    return error_set(error, ERROR_INPUT, "no start has a plan: %s", reason);
}

Chart *chart_new(Arena *arena, Domain *domain, StartsKind kind, size_t state_limit, GError **error)
{
    g_autoptr(Chart) chart = g_new0(Chart, 1);
    chart->starts = g_array_new(false, false, sizeof(Start));
    Attempt attempts[3];
    size_t count = list_attempts(domain, kind, attempts);
    bool is_charted = false;
    for (size_t i = 0; i < count && !is_charted; i++) {
        graph_free(chart->graph);
        chart->graph = graph_new(domain, state_limit, true);
        if (attempts[i].state_limit > 0)
            chart->graph->state_limit = MIN(chart->graph->state_limit, attempts[i].state_limit);
        if (!attempt_chart(chart, attempts[i], &is_charted, error))
            return NULL;
    }
    if (!(is_charted || graph_refuse(chart->graph, error)) || !check_starts(chart, error))
        return NULL;
    chart_make_table(arena, chart);
    return g_steal_pointer(&chart);
}

void chart_free(Chart *chart)
{
    if (chart == NULL)
        return;
    graph_free(chart->graph);
    g_array_unref(chart->starts);
    g_free(chart->remaining);
    g_free(chart->rows);
    decision_table_free(chart->table);
    g_free(chart);
}
