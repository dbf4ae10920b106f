#include "plan/graph.h"

#include <math.h>
#include <string.h>

#include "base/numbers.h"
#include "btq_random.h"

enum { FIRST_CAPACITY = 256, DEFAULT_STATE_LIMIT = 5000000, PROGRESS_PERIOD = 1 << 15 };
enum { SHOWN_STEPS = 12 };

static const size_t DEFAULT_BYTE_LIMIT = (size_t)1500 << 20;

static uint32_t *find_slot(const Graph *graph, const uint32_t *key)
{
    size_t width = graph->domain->key_words;
    uint64_t hash = 0;
    for (size_t i = 0; i < width; i++)
        hash = btq_mix(hash + key[i]);
    size_t mask = 2 * graph->capacity - 1;
    size_t slot = hash & mask;
    while (graph->slots[slot] != 0 &&
           memcmp(graph_key(graph, graph->slots[slot] - 1), key, width * sizeof *key) != 0)
        slot = (slot + 1) & mask;
    return &graph->slots[slot];
}

static void reserve(Graph *graph, size_t capacity)
{
    graph->capacity = capacity;
    graph->keys = g_renew(uint32_t, graph->keys, graph->domain->key_words * capacity);
    graph->arrivals = g_renew(Reach, graph->arrivals, capacity);
    graph->actions = g_renew(uint8_t, graph->actions, capacity);
    if (graph->keeps_edges)
        graph->edges = g_renew(Edge, graph->edges, graph->action_count * capacity);
    g_free(graph->slots);
    graph->slots = g_new0(uint32_t, 2 * capacity);
    for (uint32_t state = 0; state < graph->count; state++)
        *find_slot(graph, graph_key(graph, state)) = state + 1;
}

Graph *graph_new(Domain *domain, size_t state_limit, bool keeps_edges)
{
    Graph *graph = g_new(Graph, 1);
    *graph = (Graph){
        .domain = domain,
        .action_count = (size_t)domain->agent->action_count,
        .state_limit = state_limit > 0 ? state_limit : DEFAULT_STATE_LIMIT,
        .byte_limit = state_limit > 0 ? SIZE_MAX : DEFAULT_BYTE_LIMIT,
        .keeps_edges = keeps_edges,
        .queue = queue_new(),
        .fresh_key = g_new(uint32_t, domain->key_words),
    };
    reserve(graph, FIRST_CAPACITY);
    return graph;
}

void graph_free(Graph *graph)
{
    if (graph == NULL)
        return;
    g_free(graph->keys);
    g_free(graph->slots);
    g_free(graph->arrivals);
    g_free(graph->actions);
    g_free(graph->edges);
    g_free(graph->fresh_key);
    g_array_unref(graph->queue);
    g_free(graph);
}

/* Where edges are kept, this leaves room for what is then made of them. */
bool graph_is_full(const Graph *graph)
{
    const Domain *domain = graph->domain;
    size_t state_bytes = domain->key_words * sizeof(uint32_t) + 64;
    if (graph->keeps_edges)
        state_bytes += 16 * graph->action_count + 4 * (size_t)domain->agent->observation_count + 96;
    return graph->count > graph->state_limit ||
           graph->count * state_bytes + domain->facts.grid_bytes > graph->byte_limit;
}

/* The state of `fresh_key`. */
static uint32_t intern(Graph *graph)
{
    if (graph->count == graph->capacity)
        reserve(graph, 2 * graph->capacity);
    uint32_t *slot = find_slot(graph, graph->fresh_key);
    if (*slot != 0)
        return *slot - 1;
    size_t state = graph->count++;
    size_t width = graph->domain->key_words;
    *slot = (uint32_t)state + 1;
    memcpy(graph->keys + state * width, graph->fresh_key, width * sizeof(uint32_t));
    graph->arrivals[state] = (Reach){INFINITY, 0, NO_STATE};
    for (size_t action = 0; graph->keeps_edges && action < graph->action_count; action++)
        graph->edges[state * graph->action_count + action] = (Edge){EDGE_LOST, 0};
    if (graph->count % PROGRESS_PERIOD == 0) {
        g_autofree char *line =
            g_strdup_printf("planning: %s states", number_grouped(graph->count).text);
        progress_show(graph->domain->progress, line);
    }
    return (uint32_t)state;
}

/* A state whose edges are known is not expanded again, even from a start that is added later. */
static void arrive(Graph *graph, uint32_t state, Reach way, int32_t action)
{
    if (!reach_is_nearer(way, graph->arrivals[state]) ||
        (graph->forgives && isfinite(graph->arrivals[state].cost)))
        return;
    graph->arrivals[state] = way;
    graph->actions[state] = (uint8_t)action;
    queue_push(graph->queue, (Reach){way.cost, way.steps, state});
}

bool graph_add_start(Graph *graph, uint32_t *state, GError **error)
{
    *state = NO_STATE;
    if (!domain_step(graph->domain, NO_ACTION, graph->fresh_key))
        return graph->forgives || domain_fail(graph->domain, "this happened at the start", error);
    *state = intern(graph);
    arrive(graph, *state, (Reach){0, 0, NO_STATE}, 0);
    return true;
}

uint32_t graph_take(Graph *graph)
{
    while (graph->queue->len > 0) {
        Reach next = queue_pop(graph->queue);
        graph->radius = next.cost;
        if (!reach_is_nearer(graph->arrivals[next.state], next))
            return next.state;
    }
    graph->radius = INFINITY;
    return NO_STATE;
}

GArray *graph_path(const Graph *graph, uint32_t state)
{
    GArray *path = g_array_new(false, false, sizeof(uint32_t));
    g_array_set_size(path, graph->arrivals[state].steps + 1);
    for (guint i = path->len; i-- > 0; state = graph->arrivals[state].state)
        g_array_index(path, uint32_t, i) = state;
    return path;
}

static bool report_fault(const Graph *graph, uint32_t state, int32_t action, GError **error)
{
    const Domain *domain = graph->domain;
    const ModelAction *actions = domain->agent->actions;
    g_autoptr(GArray) path = graph_path(graph, state);
    g_autofree char *facts = facts_describe(&domain->facts, graph_key(graph, state), NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "this happened on trying '%s' where %s", actions[action].name, facts);
    guint first = MAX(path->len, SHOWN_STEPS + 1) - SHOWN_STEPS;
    if (path->len > 1)
        g_string_append(text, first > 1 ? "; that comes after ..., " : "; that comes after ");
    for (guint i = first; i < path->len; i++)
        g_string_append_printf(text, "%s%s", i > first ? ", " : "",
                               actions[graph->actions[g_array_index(path, uint32_t, i)]].name);
    return domain_fail(domain, text->str, error);
}

static Edge follow_step(Graph *graph, uint32_t state, int32_t action, bool is_priced)
{
    const BtqStep *step = &graph->domain->step;
    double cost = is_priced ? step->cost : 1;
    if (step->status == BTQ_FAILURE)
        return (Edge){step->left_traces ? EDGE_LOST : EDGE_FAILS, (float)cost};
    uint32_t end = intern(graph);
    Reach here = graph->arrivals[state];
    arrive(graph, end, (Reach){here.cost + cost, here.steps + 1, state}, action);
    return (Edge){end | (step->status == BTQ_RUNNING ? EDGE_RUNNING : 0), (float)cost};
}

bool graph_expand(Graph *graph, uint32_t state, GError **error)
{
    Domain *domain = graph->domain;
    if (progress_is_interrupted(domain->progress))
        return error_set(error, ERROR_INTERRUPTED, "interrupted");
    if (key_standing(graph_key(graph, state)) != BTQ_DECIDING)
        return true;
    domain_enter(domain, graph_key(graph, state));
    domain_step(domain, NO_ACTION, NULL);
    uint64_t available[G_N_ELEMENTS(domain->step.available)];
    memcpy(available, domain->step.available, sizeof available);
    bool is_priced = !graph->keeps_edges || domain_has_costs(domain);
    for (int32_t action = 0; action < domain->agent->action_count; action++) {
        Edge edge = {EDGE_LOST, 0};
        if ((available[action / 64] >> action % 64 & 1) == 0)
            edge.end = EDGE_UNAVAILABLE;
        else if (domain_step(domain, action, graph->fresh_key))
            edge = follow_step(graph, state, action, is_priced);
        else if (!graph->forgives)
            return report_fault(graph, state, action, error);
        if (graph->keeps_edges)
            graph->edges[state * graph->action_count + (size_t)action] = edge;
    }
    return true;
}
