/* Estimating a pattern from its sites. */
#include "mine/pattern.h"

#include <string.h>

/* How many of the letters counted are this one, or as good as it. */
static double count_alike(const Corpus *corpus, const uint32_t *counts, int32_t letter)
{
    if (corpus->likeness == NULL)
        return counts[letter];
    const float *likeness = corpus->likeness + (size_t)letter * (size_t)corpus->letter_count;
    double count = 0;
    for (int32_t other = 0; other < corpus->letter_count; other++)
        count += counts[other] * (double)likeness[other];
    return count;
}

static void add_letter(Column *column, uint8_t letter, float count)
{
    int32_t at = column->count;
    column->count = MIN(at + 1, CHOICE_LIMIT);
    for (; at > 0 && column->shares[at - 1] < count; at--) {
        if (at < CHOICE_LIMIT) {
            column->letters[at] = column->letters[at - 1];
            column->shares[at] = column->shares[at - 1];
        }
    }
    if (at < CHOICE_LIMIT) {
        column->letters[at] = letter;
        column->shares[at] = count;
    }
}

Column column_from_counts(const Corpus *corpus, const uint32_t *counts, size_t skip_count)
{
    size_t total = skip_count;
    for (int32_t letter = 0; letter < corpus->letter_count; letter++)
        total += counts[letter];
    Column column = {0};
    for (int32_t letter = 0; letter < corpus->letter_count; letter++) {
        if (counts[letter] >= 2 &&
            share_is_usual((size_t)count_alike(corpus, counts, letter), total))
            add_letter(&column, (uint8_t)letter, (float)counts[letter]);
    }
    float kept = 0;
    for (int32_t i = 0; i < column.count; i++)
        kept += column.shares[i];
    for (int32_t i = 0; i < column.count; i++)
        column.shares[i] /= kept;
    if (share_is_usual(skip_count, total))
        column.skipping = (float)skip_count / (float)total;
    return column;
}

size_t sites_count_column(const Corpus *corpus, const GArray *sites, int32_t column, int32_t width,
                          uint32_t counts[ACTION_LIMIT])
{
    size_t skip_count = 0;
    memset(counts, 0, (size_t)corpus->letter_count * sizeof *counts);
    for (guint i = 0; i < sites->len; i++) {
        const Site *site = &g_array_index(sites, Site, i);
        if (site->places[column] == SKIPPED)
            skip_count++;
        else
            counts[corpus->letters[site->rows.first + site->places[column]]]++;
    }
    /* At either end a wrong letter shows as a skip too, so slips alone make twice as many. */
    bool is_end = column == 0 || column == width - 1;
    return is_end && !share_is_usual(skip_count / 2, sites->len) ? 0 : skip_count;
}

void pattern_fit(Pattern *pattern, const Corpus *corpus, const GArray *sites)
{
    for (int32_t column = 0; column < pattern->width; column++) {
        uint32_t counts[ACTION_LIMIT];
        size_t skip_count = sites_count_column(corpus, sites, column, pattern->width, counts);
        pattern->columns[column] = column_from_counts(corpus, counts, skip_count);
    }
}

void pattern_drop_empty_columns(Pattern *pattern)
{
    int32_t kept = 0;
    for (int32_t column = 0; column < pattern->width; column++) {
        if (pattern->columns[column].count > 0)
            pattern->columns[kept++] = pattern->columns[column];
    }
    pattern->width = kept;
}

/* A letter costs what naming it does, and a share about what two digits do. */
int64_t pattern_price(const Pattern *pattern, const Corpus *corpus)
{
    int64_t letters = 0;
    int64_t shares = 0;
    for (const Column *column = pattern->columns; column < pattern->columns + pattern->width;
         column++) {
        letters += column->count;
        shares += column->count - 1 + (column->skipping > 0);
    }
    return letters * score_of_odds(corpus->letter_count + 1) + shares * 4 * SCORE_UNIT;
}
