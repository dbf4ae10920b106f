/* A ladder of drafts for a ballot: one that is large, and then ever smaller ones made from it. */
#ifndef BTQC_MINE_LADDER_H
#define BTQC_MINE_LADDER_H

#include "mine/ballot.h"
#include "synth/goal.h"

typedef struct {
    const Ballot *ballot;
    const Repertoire *repertoire;
    const SynthesisGoal *goal; /* only its seed, effort, threads and progress are read */
    Draft greedy; /* empty, unless the draft began as an exact one; then a rival on the way down */
} Ladder;

void ladder_clear(Ladder *ladder);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Ladder, ladder_clear)

/* How long to anneal: briefly for a draft that is only compared with others. */
typedef enum { CARE_BRIEF, CARE_FULL } Care;

/* A draft from which to descend to `size`. Gives whether it takes the favourite action in every
 * row, and is then the smallest such that was found. */
bool ladder_start(Ladder *ladder, size_t size, Care care, Draft *draft);

/* Brings the draft within `size`, losing as few votes as it can. */
void ladder_descend(Ladder *ladder, size_t size, Care care, Draft *draft);

#endif
