/* Finds which of several ranges an input is in, with no branch. */
#ifndef BTQC_EMIT_CUTS_H
#define BTQC_EMIT_CUTS_H

#include "tree/lower_condition.h"

/* Rising values at which a number is cut; a NaN is past them all. A bool is cut at 1. */
typedef struct {
    const Term *input;
    const BtqValue *values;
    int32_t count;
} Cuts;

/* How many of the cuts are at or below the input. Adds only steps that set locals. */
const Term *cuts_rank(Vocabulary *vocabulary, Cursor at, const Cuts *cuts);

/* In about one instruction each. */
typedef struct {
    size_t operations;
    size_t look_ups;
} Cost;

Cost cuts_cost(const Cuts *cuts);

#endif
