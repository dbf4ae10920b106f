#include "plan/walk.h"

#include <math.h>

static const double STEP_WORK = 0.4;
static const double DECISION_WORK = 4;

void audit_add(Audit *audit, const Chart *chart, Start start, double cost, uint32_t steps)
{
    if (isinf(cost)) {
        audit->lost_count++;
        audit->lost_share += start.weight;
        return;
    }
    double best = chart->remaining[start.state].cost;
    audit->mean_cost += start.weight * cost;
    audit->mean_best += start.weight * best;
    audit->worst_ratio = fmax(audit->worst_ratio, best > 0 ? cost / best : 1);
    audit->most_steps = MAX(audit->most_steps, steps);
}

void audit_finish(Audit *audit)
{
    double reached = fmax(1 - audit->lost_share, 1e-12);
    audit->mean_cost /= reached;
    audit->mean_best /= reached;
}

Walker *walker_new(const Chart *chart)
{
    Walker *walker = g_new0(Walker, 1);
    walker->chart = chart;
    walker->choices = g_new(int16_t, chart->table->row_count);
    for (size_t row = 0; row < chart->table->row_count; row++)
        walker->choices[row] = CHOICE_UNKNOWN;
    walker->places = g_new(uint16_t, chart->table->row_count);
    walker->fates = g_new0(Fate, chart->graph->count);
    walker->trail = g_new(Reach, chart->graph->count);
    return walker;
}

void walker_free(Walker *walker)
{
    if (walker == NULL)
        return;
    g_free(walker->choices);
    g_free(walker->places);
    g_free(walker->fates);
    g_free(walker->trail);
    g_free(walker);
}

void walker_use(Walker *walker, const Draft *draft)
{
    walker->draft = draft;
    if (++walker->stamp != 0)
        return;
    memset(walker->fates, 0, walker->chart->graph->count * sizeof(Fate));
    walker->stamp = 1;
}

int32_t walker_decide(const Walker *walker, uint32_t state, Edge *edge)
{
    const Chart *chart = walker->chart;
    const Draft *draft = walker->draft;
    const int32_t *buckets = decision_table_buckets(chart->table, chart->rows[state]);
    const Edge *edges = graph_edges(chart->graph, state);
    *edge = (Edge){EDGE_LOST, 0};
    int32_t line = draft_next_action(draft, buckets, 0);
    for (; line != NO_LINE; line = draft_next_action(draft, buckets, line + 1)) {
        Edge tried = edges[draft->lines[line].action];
        edge->cost += tried.cost;
        if (tried.end != EDGE_UNAVAILABLE && tried.end != EDGE_FAILS) {
            edge->end = tried.end;
            break;
        }
    }
    return line;
}

static inline Edge edge_taken(Walker *walker, uint32_t state, uint32_t row)
{
    int32_t action = walker->choices[row];
    Edge edge = {EDGE_LOST, 0};
    if (action >= 0)
        edge = graph_edges(walker->chart->graph, state)[action];
    if (action == CHOICE_UNKNOWN || edge.end == EDGE_FAILS) {
        walker_decide(walker, state, &edge);
        walker->work += DECISION_WORK;
    }
    return edge;
}

Fate walker_follow(Walker *walker, uint32_t state)
{
    Fate fate = {.cost = INFINITY, .stamp = walker->stamp};
    size_t length = 0;
    for (;;) {
        uint32_t row = walker->chart->rows[state];
        if (row >= ROW_STUCK) {
            fate = row == ROW_GOAL ? (Fate){.stamp = walker->stamp} : fate;
            break;
        }
        if (walker->fates[state].stamp == walker->stamp) {
            fate = walker->fates[state];
            break;
        }
        /* To come back here is to loop. */
        fate.last_state = state;
        walker->fates[state] = fate;
        Edge edge = edge_taken(walker, state, row);
        walker->trail[length++] = (Reach){edge.cost, 0, state};
        if (!edge_arrives(edge))
            break;
        state = edge_state(edge);
    }
    walker->work += STEP_WORK * (double)(length + 1);
    uint32_t step = isinf(fate.cost) ? 0 : 1;
    while (length-- > 0) {
        fate.cost += walker->trail[length].cost;
        fate.steps += step;
        walker->fates[walker->trail[length].state] = fate;
    }
    return fate;
}

Audit walker_audit(Walker *walker, const Draft *draft, size_t count, GArray *lost,
                   size_t lost_limit)
{
    const Chart *chart = walker->chart;
    Audit audit = {0};
    count = MIN(count, chart->starts->len);
    walker_use(walker, draft);
    /* In the order of memory first, which on a large chart is several times as fast. */
    for (uint32_t state = 0; 4 * count > chart->graph->count && state < chart->graph->count;
         state++)
        walker_follow(walker, state);
    for (size_t i = 0; i < count; i++) {
        Start start = g_array_index(chart->starts, Start, i);
        Fate fate = walker_follow(walker, start.state);
        audit_add(&audit, chart, start, fate.cost, fate.steps);
        if (isinf(fate.cost) && audit.lost_count <= lost_limit)
            g_array_append_val(lost, start);
    }
    audit_finish(&audit);
    return audit;
}

double *walker_shares(Walker *walker, const Draft *draft)
{
    enum { COUNTED_STEPS = 1 << 21 };
    const GArray *starts = walker->chart->starts;
    double *shares = g_new0(double, draft->count);
    double total = 0;
    size_t steps = 0;
    walker_use(walker, draft);
    for (guint i = 0; i < starts->len && steps < COUNTED_STEPS; i++) {
        Start start = g_array_index(starts, Start, i);
        Edge edge = {start.state, 0};
        for (; walker->chart->rows[edge_state(edge)] != ROW_GOAL; steps++) {
            shares[walker_decide(walker, edge_state(edge), &edge)] += start.weight;
            total += start.weight;
        }
    }
    /* Alternatives are written with one leaf between them. */
    int32_t leaf = -1;
    for (int32_t line = 0, shared_end = 0, opened = -1; line < draft->count; line++) {
        if (line >= shared_end) {
            opened = line;
            int32_t end = draft_alternatives_end(draft, line);
            shared_end = end > draft->lines[line].end ? end : line;
        }
        if (!line_is_action(&draft->lines[line]))
            continue;
        double share = shares[line] / total;
        if (line < draft->lines[opened].end)
            shares[++leaf] = 0;
        shares[leaf] += share;
    }
    return shares;
}
