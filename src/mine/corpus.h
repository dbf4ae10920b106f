/* The recorded actions as the motif finder sees them: strings of letters, from which the sites of
 * each motif are cut as it is found. */
#ifndef BTQC_MINE_CORPUS_H
#define BTQC_MINE_CORPUS_H

#include "btq_random.h"
#include "mine/replay.h"

/* Scores are logarithms of odds in whole numbers, so that they add up alike on every machine. */
enum { SCORE_UNIT = 256 };

/* A longer episode is read in pieces, which bounds the memory of an alignment. */
enum { STRETCH_LIMIT = 1 << 14 };

typedef struct {
    const Replay *replay;
    int32_t letter_count;
    const float *likeness; /* by letter, then letter, from 0 to 1; null if no two are alike */
    uint8_t *letters;      /* by row */
    /* By row: the score of knowing its letter, for one who knew only its episode's mix of them. */
    int16_t *surprises;
    float shares[ACTION_LIMIT]; /* of the free rows, by letter */
    GArray *free;               /* of Stretch, in order: the rows that no motif has taken */
    GArray *searched;           /* likewise: those of them in which motifs are looked for */
} Corpus;

Corpus *corpus_new(const Replay *replay, const float *likeness);

/* The searched rows, with the letters of each episode in a random order. */
Corpus *corpus_shuffled(const Corpus *corpus, BtqRandom *random);

void corpus_free(Corpus *corpus);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Corpus, corpus_free)

/* Weighs the free rows again, and draws those to search: all, unless there are very many. */
void corpus_refresh(Corpus *corpus, BtqRandom *random);

/* `taken` is in order, and each lies within a free stretch. */
void corpus_take(Corpus *corpus, const Stretch *taken, size_t count);

size_t stretches_length(const GArray *stretches);

/* The natural logarithm, to the same bits on every machine. */
double exact_log(double value);

static inline int32_t score_of_odds(double odds)
{
    return (int32_t)(exact_log(odds) * SCORE_UNIT);
}

#endif
