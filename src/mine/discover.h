/* Finding a gapped motif by simulated annealing, and telling it from chance. */
#ifndef BTQC_MINE_DISCOVER_H
#define BTQC_MINE_DISCOVER_H

#include "mine/seeds.h"

typedef struct {
    Pattern pattern;
    /* The logarithm of how much likelier the searched rows are with the motif than without it, less
     * the pattern's price. Minus infinity if the seed came to nothing. */
    double score;
} Discovery;

Discovery discover_from_seed(Aligner *aligner, const Corpus *corpus, const Seed *seed,
                             BtqRandom *random);

/* The score that a motif must pass: clearly above the best in several shuffles of the corpus. It
 * starts all zero, and shuffles are made as they are needed. */
typedef struct {
    double score;
    int shuffle_count;
} Threshold;

bool threshold_is_passed(Threshold *threshold, double score, Aligner *aligner, const Corpus *corpus,
                         BtqRandom *random);

#endif
