/* One cheapest plan, from one start. */
#ifndef BTQC_PLAN_PLANNER_H
#define BTQC_PLAN_PLANNER_H

#include "plan/domain.h"

typedef struct {
    const char *const *start; /* each "NAME=VALUE,..."; ends with a null */
    size_t state_limit;       /* 0: the default */
} PlanRequest;

typedef struct {
    const char *action;
    double cost;
    const char *changes;
} PlanStep;

typedef struct {
    const char *start; /* its facts */
    bool is_drawn;     /* chance had a say in the start */
    size_t state_count;
    bool is_found;

    double cost;
    const PlanStep *steps; /* of the cheapest plans, one with the fewest */
    size_t step_count;

    const char *obstacle;     /* with no plan: "nothing achieves 'x'" */
    const char *const *unmet; /* the conditions that this names */
    size_t unmet_count;
} Plan;

bool planner_find(Arena *arena, Domain *domain, const PlanRequest *request, Plan *plan,
                  GError **error);

#endif
