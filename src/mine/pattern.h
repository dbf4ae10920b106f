/* Patterns, and their local alignment to the corpus. A pattern is a gapped motif in the form that a
 * tree can hold: each column has a few letters, and may be optional. Anything else that a site
 * does (another letter, a stray one between columns, a missing step) has a fixed price. */
#ifndef BTQC_MINE_PATTERN_H
#define BTQC_MINE_PATTERN_H

#include "mine/corpus.h"

enum { WIDTH_LIMIT = 48, CHOICE_LIMIT = 4, SKIPPED = UINT8_MAX };

/* What fewer of a motif's sites do, or only one of them, is taken for a slip. */
#define LEAST_SHARE 0.1

typedef struct {
    uint8_t letters[CHOICE_LIMIT]; /* the most common first */
    float shares[CHOICE_LIMIT];    /* they add up to 1 */
    int32_t count;
    float skipping; /* the share of sites without it; 0 unless it is optional */
} Column;

typedef struct {
    Column columns[WIDTH_LIMIT];
    int32_t width;
    int32_t site_price; /* a score: the rarer the motif, the more it takes to believe in a site */
} Pattern;

typedef struct {
    Stretch rows;
    int32_t score;               /* less the pattern's price for a site, and above 0 */
    uint8_t places[WIDTH_LIMIT]; /* by column: its row, counting from the first; or SKIPPED */
} Site;

static inline Column column_of_letter(uint8_t letter)
{
    return (Column){.letters = {letter}, .shares = {1}, .count = 1};
}

static inline bool share_is_usual(size_t count, size_t total)
{
    return count >= 2 && (double)count >= LEAST_SHARE * (double)total;
}

/* A column of the usual letters among `counts`, which is by letter; it may have none. */
Column column_from_counts(const Corpus *corpus, const uint32_t *counts, size_t skip_count);

/* Counts the letters that the sites have in a column, and gives how many sites skip it. */
size_t sites_count_column(const Corpus *corpus, const GArray *sites, int32_t column, int32_t width,
                          uint32_t counts[ACTION_LIMIT]);

/* Fits each column to the sites; one that too few of them use is left with no letter. */
void pattern_fit(Pattern *pattern, const Corpus *corpus, const GArray *sites);
void pattern_drop_empty_columns(Pattern *pattern);

/* The score that it takes to write the pattern down. */
int64_t pattern_price(const Pattern *pattern, const Corpus *corpus);

/* Memory that alignments share. */
typedef struct Aligner Aligner;
Aligner *aligner_new(void);
void aligner_free(Aligner *aligner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Aligner, aligner_free)

/* Fills `sites` (of Site) with the best set of sites that do not overlap, any number to a stretch,
 * in order. Gives the sum of their scores. */
int64_t pattern_align(Aligner *aligner, const Pattern *pattern, const Corpus *corpus,
                      const GArray *stretches, GArray *sites);

#endif
