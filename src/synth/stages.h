/* What the stages of a search by play share. */
#ifndef BTQC_SYNTH_STAGES_H
#define BTQC_SYNTH_STAGES_H

#include "synth/frontier.h"

enum {
    PARENTS = 6,
    /* Past this size a change of one line is lost in the noise, and only fitting helps. */
    EVOLVING_SIZE_LIMIT = 400
};

typedef struct {
    Contest contest;
    const Problem *problem;
    Frontier *frontier;
    Breeder *breeder;
    double budget;         /* in steps; the stages take shares of it */
    double effort;         /* multiplies the work of fitting */
    GPtrArray *population; /* of the latest run */
} Search;

/* seed.c */

/* Offers the first candidates, among which is always one within the size limit. */
void search_seed(Search *search);

/* Fits drafts afresh to what the choice does in the states that it meets. Those are fewer than the
 * table's, and a fit finds savings that take too many changes for play to stumble on. */
void search_imitate(Search *search);

/* evolve.c */

typedef enum {
    START_ALONE,  /* from the population only */
    START_JOINED, /* with the frontier's best as well */
    START_CLOSELY /* likewise, and rough races have been tried already */
} Start;

/* Evolves the population within the bounds, for at most a share of the budget. */
void search_run(Search *search, Bounds bounds, double share, Start start);

void search_offer_leaders(Search *search);

#endif
