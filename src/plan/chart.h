/* A chart: a graph explored from many starts, with the cheapest way on from each state, and what
 * the agent sees there. It is the planner's answer to every question at once. */
#ifndef BTQC_PLAN_CHART_H
#define BTQC_PLAN_CHART_H

#include "plan/graph.h"
#include "policy/decision_table.h"

typedef enum {
    STARTS_DEFAULT,   /* the spec's own if they are random, and otherwise the widest that fit */
    STARTS_SPEC,      /* those that the spec's episodes have */
    STARTS_REACHABLE, /* every state that those can lead to */
    STARTS_ALL        /* every combination of the bounded facts */
} StartsKind;

/* As --starts takes it. */
const char *starts_name(StartsKind kind);

typedef struct {
    uint32_t state;
    double weight;
} Start;

/* In place of a row, for a state at the goal and one with no plan. */
#define ROW_GOAL UINT32_MAX
#define ROW_STUCK (UINT32_MAX - 1)

typedef struct {
    Graph *graph;
    StartsKind kind;
    bool is_sample;     /* there may be other starts of that kind */
    size_t start_count; /* different ones */
    size_t hopeless_count;
    /* Of Start: those with a plan of one step or more, in random order. Their weights are shares of
     * all the starts that have a plan, so a mean counts those that are at the goal as 0. */
    GArray *starts;
    double mean_cost;
    bool is_proven; /* no cheaper plan can lie beyond the states that were explored */
    /* By state: a cheapest plan's cost, infinite if there is none; its steps; its first action. */
    Reach *remaining;

    const Interface *interface; /* with edges for every number */
    uint32_t *rows;             /* by state */
    DecisionTable *table;       /* each action's regret, weighted by the cheapest plans' visits */
    bool has_failures;          /* some edge is EDGE_FAILS */
} Chart;

Chart *chart_new(Arena *arena, Domain *domain, StartsKind kind, size_t state_limit, GError **error);
void chart_free(Chart *chart);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Chart, chart_free)

/* How much dearer the action makes the cheapest plan from a state that has one. It is 0 only for an
 * action that gets nearer, so that a tree of such actions cannot loop; and infinite for one after
 * which there is no plan. */
double chart_regret(const Chart *chart, uint32_t state, int32_t action);

/* Whether there is a decision to make after the edge, and still a plan. */
static inline bool chart_goes_on(const Chart *chart, Edge edge)
{
    return edge_arrives(edge) && chart->rows[edge_state(edge)] < ROW_STUCK;
}

/* How far to watch a run from the state that may be a loop. */
static inline uint32_t chart_patience(const Chart *chart, uint32_t state)
{
    return 2 * chart->remaining[state].steps + 4;
}

/* starts.c. Each adds starts to the graph and their weights, by state, to an array of double. */
bool starts_from_spec(Graph *graph, size_t limit, GArray *weights, bool *is_sample, GError **error);
double starts_count_combinations(const Domain *domain);
bool starts_from_combinations(Graph *graph, GArray *weights, bool *is_sample, GError **error);

/* chart_table.c */
void chart_make_table(Arena *arena, Chart *chart);

/* Whether it is a number with neither a range nor a `buckets` clause. */
bool observation_is_uncut(const Observation *observation);

/* Two states that the agent cannot tell apart, though no action is best in both, as a sentence;
 * null if there are none. */
char *chart_describe_lookalikes(const Chart *chart);

#endif
