/* The states of a domain, explored outward from some starts, the nearest first. This is Dijkstra's
 * method, with no heuristic: actions are arbitrary code, and any guess at the cost that is left
 * could be too high, which would make a dear plan look cheapest. */
#ifndef BTQC_PLAN_GRAPH_H
#define BTQC_PLAN_GRAPH_H

#include "plan/domain.h"
#include "plan/queue.h"

enum { GRAPH_STATE_LIMIT = 1 << 28 };

/* In place of a state. */
#define NO_STATE UINT32_MAX
#define EDGE_UNAVAILABLE UINT32_MAX
#define EDGE_FAILS                                                                                 \
    (UINT32_MAX - 1)               /* and changes nothing, so a tree goes on to its next branch    \
                                    */
#define EDGE_LOST (UINT32_MAX - 2) /* it fails half way, or has not been tried */

/* Added to a state if the action was still running when it got there. */
#define EDGE_RUNNING (UINT32_C(1) << 30)

typedef struct {
    uint32_t end;
    float cost;
} Edge;

static inline bool edge_arrives(Edge edge)
{
    return edge.end < EDGE_LOST;
}

static inline uint32_t edge_state(Edge edge)
{
    return edge.end & ~EDGE_RUNNING;
}

typedef struct {
    Domain *domain;
    size_t action_count;
    size_t count, capacity;
    size_t state_limit, byte_limit;
    uint32_t *keys;
    uint32_t *slots;     /* a hash table of states plus one, twice the capacity */
    Reach *arrivals;     /* the cheapest known way to each state, and the state before it */
    uint8_t *actions;    /* the last action of that way */
    Edge *edges;         /* by state, then action; null unless they are kept */
    bool keeps_edges;    /* and where no action has a cost, each then costs 1 */
    bool forgives;       /* a run-time error only rules its action out */
    GArray *queue;       /* of states to expand */
    double radius;       /* the distance of the state that was taken last */
    uint32_t *fresh_key; /* scratch */
} Graph;

/* A `state_limit` of 0 asks for the default, which also bounds the memory. */
Graph *graph_new(Domain *domain, size_t state_limit, bool keeps_edges);
void graph_free(Graph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Graph, graph_free)

static inline const uint32_t *graph_key(const Graph *graph, uint32_t state)
{
    return graph->keys + (size_t)state * graph->domain->key_words;
}

static inline const Edge *graph_edges(const Graph *graph, uint32_t state)
{
    return graph->edges + (size_t)state * graph->action_count;
}

/* Makes a start of the domain's `world`. After a forgiven error the state is NO_STATE. */
bool graph_add_start(Graph *graph, uint32_t *state, GError **error);

/* Takes the nearest state that is left; NO_STATE if there is none. */
uint32_t graph_take(Graph *graph);

/* Tries each action from the state. */
bool graph_expand(Graph *graph, uint32_t state, GError **error);

bool graph_is_full(const Graph *graph);

/* The states from a start to this one, as an array of uint32_t. */
GArray *graph_path(const Graph *graph, uint32_t state);

/* Why no state of the graph is at the goal, as the end of a sentence: "nothing achieves 'x'". The
 * conditions that it names are added to `named`, which may be null. */
char *graph_explain(const Graph *graph, GPtrArray *named);

/* Always false: says that the graph is full. */
bool graph_refuse(const Graph *graph, GError **error);

#endif
