/* Follows a draft through a chart. Nothing is left to chance and a draft has no memory, so each
 * state's fate is worked out once, and a loop is known the moment that it closes. */
#ifndef BTQC_PLAN_WALK_H
#define BTQC_PLAN_WALK_H

#include "plan/chart.h"
#include "synth/draft.h"

/* How a tree does from all the starts that have a plan. */
typedef struct {
    size_t lost_count; /* starts from which it does not reach the goal */
    double lost_share;
    double mean_cost, mean_best; /* its own and the planner's, over the other starts */
    double worst_ratio;
    uint32_t most_steps;
} Audit;

void audit_add(Audit *audit, const Chart *chart, Start start, double cost, uint32_t steps);
void audit_finish(Audit *audit);

typedef struct {
    double cost; /* infinite if the goal is not reached */
    union {
        uint32_t steps;
        uint32_t last_state; /* if it is not: where it loops, or last had a plan */
    };
    uint32_t stamp;
} Fate;

/* In place of an action: the walker must ask the draft. */
enum { CHOICE_UNKNOWN = -2 };

typedef struct {
    const Chart *chart;
    const Draft *draft;
    /* By row, for a lookout to fill in: the draft's first available action, and where it has the
     * row. */
    int16_t *choices;
    uint16_t *places;
    Fate *fates; /* by state; of this draft if they have this stamp */
    uint32_t stamp;
    Reach *trail;
    double work; /* in the units of synth/anneal.h */
} Walker;

Walker *walker_new(const Chart *chart);
void walker_free(Walker *walker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Walker, walker_free)

/* Forgets the last draft. */
void walker_use(Walker *walker, const Draft *draft);
Fate walker_follow(Walker *walker, uint32_t state);

/* The action's line that the draft ends up at in a state with a row, or NO_LINE; and its edge,
 * which includes the cost of the actions that failed first. */
int32_t walker_decide(const Walker *walker, uint32_t state, Edge *edge);

/* From the first `count` of the chart's starts, at most. The first `lost_limit` that are lost are
 * added to `lost` (of Start). */
Audit walker_audit(Walker *walker, const Draft *draft, size_t count, GArray *lost,
                   size_t lost_limit);

/* By action leaf, in reading order: its share of the decisions. Every start must reach the goal. */
double *walker_shares(Walker *walker, const Draft *draft);

#endif
