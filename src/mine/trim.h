/* Fitting a draft to votes that disagree with each other. The synthesizer's annealing tries one
 * edit at a time, which suits a table that a tree can get right. Here the rows are many and noisy,
 * so each line is instead given the best that it can be in one pass over them. */
#ifndef BTQC_MINE_TRIM_H
#define BTQC_MINE_TRIM_H

#include "mine/ballot.h"

/* Drops the branches that win the fewest votes for their size, until it is within the limit. */
void draft_prune(Draft *draft, const Ballot *ballot, const Repertoire *repertoire,
                 size_t size_limit);

/* Drops the branches that win no more than luck would, given how many votes the draft loses. */
void draft_weed(Draft *draft, const Ballot *ballot, const Repertoire *repertoire);

/* Gives each line in turn the test or the action that wins the most votes, the others being as
 * they are. It does not grow, unless neighbours that were written as one branch part. */
void draft_retune(Draft *draft, const Ballot *ballot, const Repertoire *repertoire);

#endif
