/* Local alignment with any number of matches, by dynamic programming. After each row, cell N holds
 * the best score of a path that is N columns into a site, and the last cell that of a path that is
 * outside one; a new site may start from there. */
#include <string.h>

#include "mine/pattern.h"

/* A slip is priced as if it came about as often as LEAST_SHARE allows. A missing step is the
 * cheapest, so that a site never begins or ends with a wrong letter. */
enum {
    MISSING_SCORE = -2 * SCORE_UNIT,
    WRONG_SCORE = -22 * SCORE_UNIT / 10,
    STRAY_SCORE = WRONG_SCORE,
    NEVER = -(1 << 24)
};

static const double FAITHFUL_SHARE = 0.92;

struct Aligner {
    int32_t width;
    int32_t site_price;
    int32_t matching[ACTION_LIMIT][WIDTH_LIMIT];
    int32_t skipping[WIDTH_LIMIT];
    int32_t cells[(STRETCH_LIMIT + 1) * (WIDTH_LIMIT + 2)];
};

Aligner *aligner_new(void)
{
    return g_new(Aligner, 1);
}

void aligner_free(Aligner *aligner)
{
    g_free(aligner);
}

/* A letter stands for those like it too, in proportion to their likeness and how common they are.
 */
static void spread_share(const Corpus *corpus, uint8_t letter, double share, double *chances)
{
    if (corpus->likeness == NULL) {
        chances[letter] += share;
        return;
    }
    const float *likeness = corpus->likeness + (size_t)letter * (size_t)corpus->letter_count;
    double total = 0;
    for (int32_t other = 0; other < corpus->letter_count; other++)
        total += (double)likeness[other] * corpus->shares[other];
    for (int32_t other = 0; other < corpus->letter_count; other++)
        chances[other] += share * likeness[other] * corpus->shares[other] / total;
}

static void load_pattern(Aligner *aligner, const Pattern *pattern, const Corpus *corpus)
{
    aligner->width = pattern->width;
    aligner->site_price = pattern->site_price;
    for (int32_t number = 0; number < pattern->width; number++) {
        const Column *column = &pattern->columns[number];
        double chances[ACTION_LIMIT];
        memset(chances, 0, (size_t)corpus->letter_count * sizeof *chances);
        for (int32_t i = 0; i < column->count; i++)
            spread_share(corpus, column->letters[i],
                         column->shares[i] * FAITHFUL_SHARE * (1 - column->skipping), chances);
        for (int32_t letter = 0; letter < corpus->letter_count; letter++)
            aligner->matching[letter][number] =
                chances[letter] > 0 ? score_of_odds(chances[letter]) : NEVER;
        aligner->skipping[number] =
            column->skipping > 0 ? score_of_odds(column->skipping) : MISSING_SCORE;
    }
}

static int32_t *cells_after(Aligner *aligner, uint32_t count)
{
    return aligner->cells + (size_t)count * (size_t)(aligner->width + 2);
}

static int32_t match_score(const Aligner *aligner, const Corpus *corpus, uint32_t row,
                           int32_t column)
{
    return MAX(aligner->matching[corpus->letters[row]][column] + corpus->surprises[row],
               WRONG_SCORE);
}

/* A path that has just ended a site may start the next by skipping columns, so a row's cells are
 * raised by those of `entering`: the scores of skipping the first N columns. */
static void fill_cells(Aligner *aligner, const Corpus *corpus, Stretch stretch)
{
    int32_t width = aligner->width;
    int32_t entering[WIDTH_LIMIT + 1] = {-aligner->site_price};
    for (int32_t column = 0; column < width; column++)
        entering[column + 1] = entering[column] + aligner->skipping[column];
    int32_t *before = aligner->cells;
    memcpy(before, entering, (size_t)(width + 1) * sizeof *entering);
    before[width + 1] = 0;
    for (uint32_t row = stretch.first; row < stretch.end; row++) {
        int32_t *cells = before + width + 2;
        int32_t outside = before[width + 1];
        int32_t best = cells[0] = outside + entering[0];
        for (int32_t column = 0; column < width; column++) {
            int32_t matched = before[column] + match_score(aligner, corpus, row, column);
            int32_t strayed = before[column + 1] + STRAY_SCORE;
            best = MAX(best + aligner->skipping[column], MAX(matched, strayed));
            cells[column + 1] = best;
        }
        cells[width + 1] = MAX(outside, best);
        for (int32_t column = 0; best > outside && column < width; column++)
            cells[column] = MAX(cells[column], best + entering[column]);
        before = cells;
    }
}

/* The site that ends after `count` rows of the stretch. */
static Site trace_site(Aligner *aligner, const Corpus *corpus, Stretch stretch, uint32_t count)
{
    int32_t width = aligner->width;
    Site site = {.rows.end = stretch.first + count, .score = cells_after(aligner, count)[width]};
    uint32_t rows[WIDTH_LIMIT];
    for (int32_t column = width - 1; column >= 0;) {
        const int32_t *cells = cells_after(aligner, count);
        uint32_t row = stretch.first + count - 1;
        if (count == 0 || cells[column + 1] == cells[column] + aligner->skipping[column]) {
            rows[column--] = UINT32_MAX;
            continue;
        }
        const int32_t *before = cells_after(aligner, --count);
        if (cells[column + 1] == before[column] + match_score(aligner, corpus, row, column))
            rows[column--] = row;
    }
    site.rows.first = stretch.first + count;
    site.score -= cells_after(aligner, count)[width + 1];
    for (int32_t column = 0; column < width; column++)
        site.places[column] =
            rows[column] == UINT32_MAX ? SKIPPED : (uint8_t)(rows[column] - site.rows.first);
    return site;
}

static void trace_sites(Aligner *aligner, const Corpus *corpus, Stretch stretch, GArray *sites)
{
    int32_t outside = aligner->width + 1;
    guint first = sites->len;
    for (uint32_t count = stretch_length(stretch); cells_after(aligner, count)[outside] > 0;) {
        if (cells_after(aligner, count)[outside] == cells_after(aligner, count - 1)[outside]) {
            count--;
            continue;
        }
        Site site = trace_site(aligner, corpus, stretch, count);
        count = site.rows.first - stretch.first;
        g_array_append_val(sites, site);
    }
    for (guint end = sites->len; first + 1 < end; first++, end--) {
        Site last = g_array_index(sites, Site, end - 1);
        g_array_index(sites, Site, end - 1) = g_array_index(sites, Site, first);
        g_array_index(sites, Site, first) = last;
    }
}

int64_t pattern_align(Aligner *aligner, const Pattern *pattern, const Corpus *corpus,
                      const GArray *stretches, GArray *sites)
{
    int64_t total = 0;
    load_pattern(aligner, pattern, corpus);
    g_array_set_size(sites, 0);
    for (guint i = 0; i < stretches->len; i++) {
        Stretch stretch = g_array_index(stretches, Stretch, i);
        if (stretch_length(stretch) < 2)
            continue;
        fill_cells(aligner, corpus, stretch);
        total += cells_after(aligner, stretch_length(stretch))[pattern->width + 1];
        trace_sites(aligner, corpus, stretch, sites);
    }
    return total;
}
