/* Annealing of a draft by what it really costs from a sample of starts. A decision table cannot
 * show that two cheap mistakes make a loop, nor which rows matter once a tree has strayed from the
 * cheapest plans; so drafts that are fitted to one are finished here, with the synthesizer's own
 * moves. */
#ifndef BTQC_PLAN_REPAIR_H
#define BTQC_PLAN_REPAIR_H

#include "plan/walk.h"

/* Only a draft that reaches the goal from every start counts. Of those within `size_limit` the
 * cheapest is best; but all whose mean excess is within `allowance` are equal, and the smallest of
 * them is best. */
typedef struct {
    size_t size_limit; /* 0 for none */
    double allowance;
    double line_worth; /* if not 0, a line must save this much of the excess past the allowance */
} Target;

typedef struct {
    size_t lost_count;
    double excess;
    size_t size;
    double bulk;
} Merit;

bool target_is_met(Target target, Merit merit);
bool target_prefers(Target target, Merit first, Merit second);

typedef struct Chain Chain;

Chain *chain_new(const Chart *chart, const Repertoire *repertoire, const Draft *start,
                 uint64_t seed);
void chain_free(Chain *chain);

/* One stretch of a chain, in which it cools from one share of its whole run to another. */
typedef struct {
    Target target;
    const Start *starts; /* their weights add up to that of all the chart's */
    size_t start_count;
    double work;
    double first_share, last_share;
    const Progress *progress;
} Stretch;

/* Gives the best draft that the stretch met, which lasts until the next. */
const Draft *chain_run(Chain *chain, const Stretch *stretch);

/* Goes on from another draft. */
void chain_restart(Chain *chain, const Draft *draft);

/* The chain's own, for use between stretches. */
Walker *chain_walker(const Chain *chain);

#endif
