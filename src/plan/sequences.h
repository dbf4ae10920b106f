/* Strings of actions, each a GByteArray: how far apart two are, and what many have in common. */
#ifndef BTQC_PLAN_SEQUENCES_H
#define BTQC_PLAN_SEQUENCES_H

#include "base/arena.h"
#include <stdint.h>

enum { HORIZON_LIMIT = 200 };

/* The Damerau-Levenshtein distance of their first `horizon` actions: the fewest insertions,
 * deletions, changes and swaps of neighbours that turn one into the other. */
uint32_t sequence_distance(const GByteArray *first, const GByteArray *second, uint32_t horizon);

typedef struct {
    const uint8_t *actions;
    double share; /* of all the n-grams */
} Ngram;

typedef struct {
    uint32_t length;
    const Ngram *characteristic; /* the most common first */
    size_t count;
    size_t seen_count;    /* different ones */
    double coverage;      /* the sum of the shares */
    double whole_strings; /* the share of the strings that hold no other n-gram */
} NgramModel;

/* The `count` most common n-grams. They are shorter than `length` only if every string is. */
NgramModel ngram_model(Arena *arena, GByteArray *const *strings, const double *weights,
                       size_t string_count, uint32_t length, size_t count);

#endif
