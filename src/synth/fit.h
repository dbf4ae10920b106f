/* Drafts that fit a decision table, found without play. */
#ifndef BTQC_SYNTH_FIT_H
#define BTQC_SYNTH_FIT_H

#include "policy/decision_table.h"
#include "synth/draft.h"
#include "synth/goal.h"

typedef struct {
    const DecisionTable *table;
    const Repertoire *repertoire;
    const SynthesisGoal *goal; /* only its seed, threads and progress are read */
    double work;               /* of annealing, for one call: see Annealing */
} Fitting;

/* Over the rows, weight times the cost of the draft's action. A row that it passes costs as much as
 * its worst action. */
double fit_cost(const DecisionTable *table, const Draft *draft);

/* The smallest draft that can be found which gives every row with weight a best action. For a table
 * so irregular that no tree within the limits does, the best of about 50,000 tests. */
void fit_exactly(const Fitting *fitting, Draft *draft);

/* Makes a draft cheaper within `size_limit` (0 for none), or smaller within `allowance`. */
void fit_improve(const Fitting *fitting, size_t size_limit, double allowance, Draft *draft);

/* An array of Draft, which owns them: the cheapest found at sizes that rise by about half each
 * time, up to `size_limit` or to one that costs nothing. */
GArray *fit_ladder(const Fitting *fitting, size_t size_limit);

#endif
