/* The planner's costs as a decision table. Each start's weight flows along all its cheapest plans,
 * so every row that a perfect tree can come to has some. */
#include <math.h>

#include "plan/chart.h"
#include "policy/edges.h"

enum { AUTO_EDGE_LIMIT = 255 };

/* The prices of an action that loses the goal, and of one that gets no nearer, in mean plans. */
static const double LOSS_PRICE = 4;
static const double DETOUR_PRICE = 0.25;

/* A state that no cheapest plan visits has this much say in a row that it shares. */
static const double LEAST_FLOW = 1e-250;

static const BtqValue *observe(const Chart *chart, uint32_t state)
{
    Domain *domain = chart->graph->domain;
    domain_enter(domain, graph_key(chart->graph, state));
    domain_step(domain, NO_ACTION, NULL);
    return domain->step.inputs;
}

bool observation_is_uncut(const Observation *observation)
{
    return observation->clause.kind == BUCKETS_NONE && !observation->is_ranged &&
           (observation->type == TYPE_INT || observation->type == TYPE_FLOAT);
}

/* Among the values on the cheapest plans. */
static const Interface *choose_edges(Arena *arena, const Chart *chart, const double *flows,
                                     int32_t number)
{
    const Observation *observation = &chart->interface->observations[number];
    g_autoptr(GArray) values = g_array_new(false, false, sizeof(double));
    g_autoptr(GArray) edges = g_array_new(false, false, sizeof(double));
    for (uint32_t state = 0; state < chart->graph->count; state++) {
        if (chart->remaining[state].steps == 0 || flows[state] == 0)
            continue;
        double value = observation_number(observation, observe(chart, state)[number]);
        g_array_append_val(values, value);
    }
    edges_from_values(observation, values, AUTO_EDGE_LIMIT, edges);
    return interface_with_edge_array(arena, chart->interface, number, edges);
}

static int compare_reaches(const void *first, const void *second)
{
    const Reach *left = first;
    const Reach *right = second;
    return (int)reach_is_nearer(*left, *right) - (int)reach_is_nearer(*right, *left);
}

static void pass_flow(const Chart *chart, uint32_t state, double *flows)
{
    uint32_t ends[ACTION_LIMIT];
    int32_t count = 0;
    for (int32_t action = 0; action < chart->interface->action_count; action++) {
        if (chart_regret(chart, state, action) == 0)
            ends[count++] = edge_state(graph_edges(chart->graph, state)[action]);
    }
    for (int32_t i = 0; i < count; i++)
        flows[ends[i]] += fmax(flows[state] / count, LEAST_FLOW * 1e50);
}

/* By state: how often a plan passes it, if each step is drawn among the best. */
static double *find_flows(const Chart *chart)
{
    double *flows = g_new0(double, chart->graph->count);
    for (guint i = 0; i < chart->starts->len; i++) {
        const Start *start = &g_array_index(chart->starts, Start, i);
        flows[start->state] = start->weight;
    }
    g_autoptr(GArray) farthest_first = g_array_new(false, false, sizeof(Reach));
    for (uint32_t state = 0; state < chart->graph->count; state++) {
        Reach reach = {chart->remaining[state].cost, chart->remaining[state].steps, state};
        if (reach.steps > 0)
            g_array_append_val(farthest_first, reach);
    }
    g_array_sort(farthest_first, compare_reaches);
    for (guint i = 0; i < farthest_first->len; i++) {
        uint32_t state = g_array_index(farthest_first, Reach, i).state;
        if (flows[state] > 0)
            pass_flow(chart, state, flows);
    }
    return flows;
}

/* The planner would recover from a mistake, but a tree repeats it: an action that changes nothing
 * is fatal, and any that gets no nearer may be part of a loop. */
static double price_of(const Chart *chart, uint32_t state, int32_t action)
{
    Edge edge = graph_edges(chart->graph, state)[action];
    double regret = chart_regret(chart, state, action);
    if (isinf(regret) || edge_state(edge) == state)
        return LOSS_PRICE * fmax(chart->mean_cost, chart->remaining[state].cost) + 1;
    bool is_nearer = edge_arrives(edge) &&
                     reach_is_nearer(chart->remaining[edge_state(edge)], chart->remaining[state]);
    return is_nearer ? regret : regret + DETOUR_PRICE * chart->mean_cost;
}

/* A row's costs are the weighted mean of its states' prices. */
static void add_state(Chart *chart, uint32_t state, double flow)
{
    DecisionTable *table = chart->table;
    size_t row = chart->rows[state];
    float *costs = decision_table_costs(table, row);
    table->weights[row] += flow;
    double share = flow / table->weights[row];
    for (int32_t action = 0; action < chart->interface->action_count; action++) {
        double regret = fmin(price_of(chart, state, action), G_MAXFLOAT);
        chart->has_failures |= graph_edges(chart->graph, state)[action].end == EDGE_FAILS;
        if (!isinf(costs[action]))
            costs[action] = (float)(costs[action] * (1 - share) + regret * share);
    }
}

static void finish_row(DecisionTable *table, size_t row)
{
    float *costs = decision_table_costs(table, row);
    float least = G_MAXFLOAT;
    for (int32_t action = 0; action < table->interface->action_count; action++)
        least = fminf(least, costs[action]);
    for (int32_t action = 0; action < table->interface->action_count; action++)
        costs[action] -= least;
    if (table->weights[row] < LEAST_FLOW * 1e20)
        table->weights[row] = 0;
}

void chart_make_table(Arena *arena, Chart *chart)
{
    const Graph *graph = chart->graph;
    chart->interface = graph->domain->interface;
    g_autofree double *flows = find_flows(chart);
    for (int32_t i = 0; i < chart->interface->observation_count; i++) {
        const Observation *observation = &chart->interface->observations[i];
        if (observation_is_open(observation) || observation_is_uncut(observation))
            chart->interface = choose_edges(arena, chart, flows, i);
    }
    chart->table = decision_table_new(chart->interface);
    chart->rows = g_new(uint32_t, graph->count);
    for (uint32_t state = 0; state < graph->count; state++) {
        if (chart->remaining[state].steps == 0) {
            chart->rows[state] = isinf(chart->remaining[state].cost) ? ROW_STUCK : ROW_GOAL;
            continue;
        }
        chart->rows[state] =
            (uint32_t)decision_table_row_of_inputs(chart->table, observe(chart, state));
        add_state(chart, state, fmax(flows[state], LEAST_FLOW));
    }
    for (size_t row = 0; row < chart->table->row_count; row++)
        finish_row(chart->table, row);
}

/* The least that one action for both states would cost them. */
static double disagreement(const Chart *chart, uint32_t first, uint32_t second)
{
    double least = INFINITY;
    for (int32_t action = 0; action < chart->interface->action_count; action++)
        least =
            fmin(least, chart_regret(chart, first, action) + chart_regret(chart, second, action));
    return least;
}

static int differing_bits(const Graph *graph, uint32_t first, uint32_t second)
{
    int count = 0;
    for (size_t word = 0; word < graph->domain->key_words; word++)
        count += __builtin_popcount(graph_key(graph, first)[word] ^ graph_key(graph, second)[word]);
    return count;
}

char *chart_describe_lookalikes(const Chart *chart)
{
    const Graph *graph = chart->graph;
    g_autofree uint32_t *firsts = g_new0(uint32_t, chart->table->row_count); /* plus one */
    g_autofree double *flows = find_flows(chart);
    uint32_t pair[2] = {0};
    double worst = 0;
    for (uint32_t state = 0; state < graph->count; state++) {
        if (chart->remaining[state].steps == 0 || flows[state] == 0)
            continue;
        uint32_t *first = &firsts[chart->rows[state]];
        *first = *first != 0 ? *first : state + 1;
        /* The more alike the two are, the plainer it is what the agent should observe. */
        double gap = fmin(disagreement(chart, *first - 1, state), G_MAXFLOAT) /
                     (1 + differing_bits(graph, *first - 1, state));
        if (gap > worst) {
            worst = gap;
            pair[0] = *first - 1;
            pair[1] = state;
        }
    }
    if (worst == 0)
        return NULL;
    const Facts *facts = &graph->domain->facts;
    const Action *actions = chart->interface->actions;
    g_autofree char *one =
        facts_describe(facts, graph_key(graph, pair[0]), graph_key(graph, pair[1]));
    g_autofree char *other =
        facts_describe(facts, graph_key(graph, pair[1]), graph_key(graph, pair[0]));
    const char *first_action = actions[chart->remaining[pair[0]].state].name;
    const char *second_action = actions[chart->remaining[pair[1]].state].name;
    if (*one == '\0')
        return g_strdup_printf("the planner takes '%s' or '%s' by the time, which the agent does "
                               "not see; observe 'now'",
                               first_action, second_action);
    return g_strdup_printf("the planner takes '%s' where %s and '%s' where %s, but these look the "
                           "same to the agent; observe what differs, or cut it more finely",
                           first_action, one, second_action, other);
}
