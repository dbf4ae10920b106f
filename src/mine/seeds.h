/* Where a search for a motif starts: words that occur far more often than chance would have it. */
#ifndef BTQC_MINE_SEEDS_H
#define BTQC_MINE_SEEDS_H

#include "mine/pattern.h"

typedef struct {
    uint64_t key; /* the same for the same word */
    Stretch example;
    uint32_t count;
    double surprise; /* the sum of its occurrences' scores */
    double merit;
} Seed;

/* An array of at most `limit` Seed from the searched rows, the best first. `spent` is a set of
 * 64-bit keys to pass over; it may be null. */
GArray *seeds_find(const Corpus *corpus, GHashTable *spent, size_t limit);

Pattern seed_pattern(const Seed *seed, const Corpus *corpus);

#endif
