/* Conditions and bucketing as lowered terms. */
#ifndef BTQC_TREE_LOWER_CONDITION_H
#define BTQC_TREE_LOWER_CONDITION_H

#include "tree/lower_build.h"

/* The routines for arithmetic that the form has no term for, each built when first needed. */
typedef struct Helpers Helpers;

/* Shared by all that is lowered for one interface. */
typedef struct {
    Arena *arena;
    const Interface *interface;
    Helpers *helpers;
} Vocabulary;

const Term *lower_condition(Vocabulary *vocabulary, const Condition *condition);

/* Whether the observation is in one of the buckets from `first` to `last`. */
const Term *lower_bucket_range(Vocabulary *vocabulary, int32_t observation, int32_t first,
                               int32_t last);

/* A number's value as observation_sanitize gives it. */
const Term *lower_sanitized(Vocabulary *vocabulary, int32_t observation);

/* OPERATION_ADD to OPERATION_SQRT, exactly as condition_holds works them out. */
const Term *lower_arithmetic(Vocabulary *vocabulary, Operation operation, const Term *left,
                             const Term *right);

/* Scatters an int's bits. */
const Term *lower_scramble(Vocabulary *vocabulary, const Term *bits);

#endif
