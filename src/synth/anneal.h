/* Simulated annealing of a draft against a decision table. */
#ifndef BTQC_SYNTH_ANNEAL_H
#define BTQC_SYNTH_ANNEAL_H

#include "base/progress.h"
#include "synth/sheet.h"

/* Of the drafts within `size_limit`, the cheapest is best; but all that cost no more than
 * `allowance` count as equal, and of those the smallest is best. A draft's cost is the sum over the
 * rows of weight times the cost of its action. */
typedef struct {
    size_t size_limit; /* 0 for none */
    double allowance;
    double work; /* in lines run on blocks of rows: some 20 ns each */
    uint64_t seed;
    const Progress *progress; /* may be null; an interruption only ends the work early */
} Annealing;

/* Replaces a tidy draft by the best that was seen. */
void anneal(const Sheet *sheet, const Repertoire *repertoire, const Annealing *annealing,
            Draft *draft);

#endif
