/* Small random changes to a draft, shared by the searches on tables and by play. */
#ifndef BTQC_SYNTH_MUTATE_H
#define BTQC_SYNTH_MUTATE_H

#include "btq_random.h"
#include "synth/draft.h"

/* Most changes are aimed at one state, so that they change a decision that matters. */
typedef struct {
    const int32_t *buckets;
    const float *costs;      /* only which actions are available is read */
    int32_t action;          /* to try there */
    const int32_t *contrast; /* another state's buckets, which show where a test might cut */
    const Draft *donor;      /* to borrow lines from: another draft on the same interface */
} Focus;

/* Makes `changed` a tidy variation on `draft`. False if the change drawn did not apply. */
bool draft_mutate(Draft *changed, const Draft *draft, const Repertoire *repertoire,
                  const Focus *focus, BtqRandom *random);

#endif
