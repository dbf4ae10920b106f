/* The default way to distill: a small memoryless tree that reaches the goal from every start of a
 * chart that has a plan, at nearly the planner's cost. */
#ifndef BTQC_PLAN_SMALLEST_H
#define BTQC_PLAN_SMALLEST_H

#include "plan/walk.h"
#include "synth/goal.h"

/* Gives the best draft that was found, and how it does. It may be past the goal's size limit, or
 * lose starts, if no better one was found. Fails only if interrupted. */
bool distill_smallest(const Chart *chart, const SynthesisGoal *goal, Draft *draft, Audit *audit,
                      GError **error);

#endif
