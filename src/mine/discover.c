/* A search goes in stages. Each aligns the pattern to all the searched rows, once, and then anneals
 * it on short windows around some of the sites and near misses, where an alignment costs a
 * hundredth as much. A move fits the pattern to its sites, changes its shape, and aligns it again.
 */
#include "mine/discover.h"

#include <math.h>
#include <string.h>

enum {
    STAGE_LIMIT = 8,
    WINDOW_LIMIT = 160,
    LEAST_WINDOWS = 64,
    WINDOW_COLUMNS = 1600, /* a wide pattern gets fewer windows */
    WINDOW_MARGIN = 6,
    NEAR_MISS = 3 * SCORE_UNIT / 2,
    PATIENCE = 30, /* moves without a new best that end a stage, and two more for each column */
    MOVE_LIMIT = 400,
    SHUFFLE_COUNT = 6,
    SHUFFLE_SEEDS = 6
};

static const double FIRST_TEMPERATURE = 4 * SCORE_UNIT;
static const double COOLING = 0.95;

/* A stage that adds less than this share to the score is the last. */
static const double LEAST_PROGRESS = 0.03;

/* Odds of about 400 to 1, on top of whatever chance was seen to reach. */
static const double THRESHOLD_MARGIN = 6;
static const double THRESHOLD_FACTOR = 1.5;

/* A score so many times the threshold needs no further shuffle. */
static const double BEYOND_DOUBT = 50;

typedef struct {
    Aligner *aligner;
    const Corpus *corpus;
    BtqRandom *random;
    GArray *windows; /* of Stretch */
    GArray *sites;   /* of the current pattern */
    GArray *trial;   /* the sites of the one being tried */
} Search;

static uint32_t draw(const Search *search, size_t count)
{
    return btq_random_below(search->random, count);
}

/* The row before or after a site, if its window goes on that far. */
static bool find_flank(const Search *search, const Site *site, bool is_after, guint *window,
                       uint32_t *row)
{
    while (g_array_index(search->windows, Stretch, *window).end < site->rows.end)
        (*window)++;
    Stretch around = g_array_index(search->windows, Stretch, *window);
    *row = is_after ? site->rows.end : site->rows.first - 1;
    return is_after ? site->rows.end < around.end : site->rows.first > around.first;
}

static void insert_column(Pattern *pattern, int32_t at, Column column)
{
    if (pattern->width == WIDTH_LIMIT)
        return;
    memmove(&pattern->columns[at + 1], &pattern->columns[at],
            (size_t)(pattern->width++ - at) * sizeof column);
    pattern->columns[at] = column;
}

/* Of the letters beside the sites, those that are more common there than elsewhere. */
static void widen(const Search *search, Pattern *pattern, bool is_after)
{
    const Corpus *corpus = search->corpus;
    uint32_t counts[ACTION_LIMIT] = {0};
    size_t skip_count = search->sites->len;
    guint window = 0;
    for (guint i = 0; i < search->sites->len; i++) {
        uint32_t row = 0;
        if (find_flank(search, &g_array_index(search->sites, Site, i), is_after, &window, &row))
            counts[corpus->letters[row]]++;
    }
    double least = 0.5 * draw(search, 4) * search->sites->len;
    for (int32_t letter = 0; letter < corpus->letter_count; letter++) {
        if (counts[letter] < least * corpus->shares[letter] ||
            !share_is_usual(counts[letter], search->sites->len))
            counts[letter] = 0;
        skip_count -= counts[letter];
    }
    insert_column(pattern, is_after ? pattern->width : 0,
                  column_from_counts(corpus, counts, draw(search, 2) == 0 ? skip_count : 0));
}

/* A row of the site that is in no column, and the column that it comes before. */
static bool find_stray(const Search *search, const Site *site, int32_t width, uint32_t *row,
                       int32_t *column)
{
    uint32_t found = 0;
    uint32_t next = 0;
    for (int32_t number = 0; number < width; number++) {
        if (site->places[number] == SKIPPED)
            continue;
        if (site->places[number] > next && draw(search, ++found) == 0) {
            *row = site->rows.first + next;
            *column = number;
        }
        next = site->places[number] + 1U;
    }
    return found > 0;
}

static void adopt_stray(const Search *search, Pattern *pattern)
{
    for (int tries = 0; tries < 16; tries++) {
        const Site *site = &g_array_index(search->sites, Site, draw(search, search->sites->len));
        uint32_t row = 0;
        int32_t at = 0;
        if (find_stray(search, site, pattern->width, &row, &at)) {
            Column column = column_of_letter(search->corpus->letters[row]);
            column.skipping = 0.75F;
            insert_column(pattern, at, column);
            return;
        }
    }
}

static void offer_letter(Column *column, uint8_t letter)
{
    if (column->count == CHOICE_LIMIT || memchr(column->letters, letter, (size_t)column->count))
        return;
    for (int32_t i = 0; i < column->count; i++)
        column->shares[i] *= 0.75F;
    column->letters[column->count] = letter;
    column->shares[column->count++] = 0.25F;
}

/* Sites that would need a change are often not yet sites, so no estimate would suggest it. */
static void loosen(const Search *search, Pattern *pattern, int32_t at)
{
    Column *column = &pattern->columns[at];
    Column *next = &pattern->columns[MIN(at + 1, pattern->width - 1)];
    if (draw(search, 2) == 0 || column->count == 0 || next->count == 0) {
        column->skipping = column->skipping > 0 ? 0 : 0.25F;
        return;
    }
    offer_letter(column, next->letters[0]);
    offer_letter(next, column->letters[0]);
}

static void change_shape(const Search *search, Pattern *pattern)
{
    int32_t at = (int32_t)draw(search, (size_t)pattern->width);
    switch (draw(search, 12)) {
    case 0:
    case 1:
    case 2:
    case 3:
        widen(search, pattern, draw(search, 2) == 0);
        break;
    case 4:
        pattern->columns[draw(search, 2) == 0 ? 0 : pattern->width - 1].count = 0;
        break;
    case 5:
        pattern->columns[at].count = 0;
        break;
    case 6:
    case 7:
        adopt_stray(search, pattern);
        break;
    case 8:
    case 9:
        loosen(search, pattern, at);
        break;
    default:
        break;
    }
}

static int64_t score_on_windows(const Search *search, const Pattern *pattern, GArray *sites)
{
    return pattern_align(search->aligner, pattern, search->corpus, search->windows, sites) -
           pattern_price(pattern, search->corpus);
}

static void anneal_pattern(Search *search, Pattern *best)
{
    Pattern current = *best;
    int64_t score = score_on_windows(search, &current, search->sites);
    int64_t best_score = score;
    double temperature = FIRST_TEMPERATURE;
    for (int move = 0, idle = 0;
         move < MOVE_LIMIT && idle < PATIENCE + 2 * current.width && search->sites->len >= 2;
         move++, idle++) {
        temperature *= COOLING;
        Pattern next = current;
        pattern_fit(&next, search->corpus, search->sites);
        change_shape(search, &next);
        pattern_drop_empty_columns(&next);
        if (next.width < 2)
            continue;
        int64_t next_score = score_on_windows(search, &next, search->trial);
        double slack = -temperature * exact_log(1 - btq_random_fraction(search->random));
        if ((double)(score - next_score) > slack || search->trial->len < 2)
            continue;
        GArray *sites = search->trial;
        search->trial = search->sites;
        search->sites = sites;
        current = next;
        score = next_score;
        if (score > best_score) {
            idle = score > best_score + SCORE_UNIT ? 0 : idle;
            best_score = score;
            *best = current;
        }
    }
}

/* Annealing may stop with a column that it had yet to try without. */
static void drop_idle_columns(const Search *search, Pattern *pattern)
{
    int64_t score = score_on_windows(search, pattern, search->sites);
    for (int32_t at = pattern->width - 1; at >= 0 && pattern->width > 2; at--) {
        if (pattern->columns[at].skipping == 0)
            continue;
        Pattern next = *pattern;
        next.columns[at].count = 0;
        pattern_drop_empty_columns(&next);
        int64_t next_score = score_on_windows(search, &next, search->trial);
        if (next_score > score) {
            *pattern = next;
            score = next_score;
        }
    }
}

/* Windows around an even sample of `sites`, within the searched stretches. */
static void draw_windows(Search *search, const GArray *sites, int32_t width)
{
    const Stretch *stretch = &g_array_index(search->corpus->searched, Stretch, 0);
    g_array_set_size(search->windows, 0);
    size_t wanted = (size_t)CLAMP(WINDOW_COLUMNS / width, LEAST_WINDOWS, WINDOW_LIMIT);
    for (guint i = 0; i < sites->len; i++) {
        if (draw(search, sites->len - i) >= wanted)
            continue;
        wanted--;
        Stretch rows = g_array_index(sites, Site, i).rows;
        while (stretch->end < rows.end)
            stretch++;
        rows.first -= MIN(WINDOW_MARGIN, rows.first - stretch->first);
        rows.end = MIN(rows.end + WINDOW_MARGIN, stretch->end);
        guint count = search->windows->len;
        if (count > 0 && g_array_index(search->windows, Stretch, count - 1).end > rows.first)
            g_array_index(search->windows, Stretch, count - 1).end = rows.end;
        else
            g_array_append_val(search->windows, rows);
    }
}

/* Scores the pattern on all the searched rows, sets its price for a site by how many it has there,
 * and draws the next windows. */
static double survey(Search *search, Pattern *pattern, uint32_t least_count)
{
    const Corpus *corpus = search->corpus;
    Pattern lenient = *pattern;
    lenient.site_price = MAX(pattern->site_price - NEAR_MISS, 1);
    pattern_align(search->aligner, &lenient, corpus, corpus->searched, search->sites);
    double count = 0;
    double outside = (double)stretches_length(corpus->searched) + 1;
    int64_t total = -pattern_price(pattern, corpus);
    for (guint i = 0; i < search->sites->len; i++) {
        const Site *site = &g_array_index(search->sites, Site, i);
        if (site->score + lenient.site_price > pattern->site_price) {
            count++;
            outside -= stretch_length(site->rows);
            total += site->score + lenient.site_price;
        }
    }
    if (count < least_count)
        return -INFINITY;
    draw_windows(search, search->sites, pattern->width);
    double rarity = exact_log((count + outside) / count);
    pattern->site_price = MAX((int32_t)(rarity * SCORE_UNIT), 1);
    return (double)total / SCORE_UNIT - count * rarity -
           outside * exact_log((count + outside) / outside);
}

Discovery discover_from_seed(Aligner *aligner, const Corpus *corpus, const Seed *seed,
                             BtqRandom *random)
{
    Search search = {aligner,
                     corpus,
                     random,
                     g_array_new(false, false, sizeof(Stretch)),
                     g_array_new(false, false, sizeof(Site)),
                     g_array_new(false, false, sizeof(Site))};
    Discovery best = {seed_pattern(seed, corpus), 0};
    Pattern pattern = best.pattern;
    /* Motifs that were found since the seed was counted may have taken most of its rows. */
    best.score = survey(&search, &best.pattern, MAX(seed->count / 2, 2));
    for (int stage = 0; stage < STAGE_LIMIT && isfinite(best.score); stage++) {
        anneal_pattern(&search, &pattern);
        drop_idle_columns(&search, &pattern);
        double score = survey(&search, &pattern, 2);
        bool goes_on = score > best.score + LEAST_PROGRESS * fabs(best.score);
        if (score > best.score)
            best = (Discovery){pattern, score};
        if (!goes_on)
            break;
    }
    g_array_unref(search.windows);
    g_array_unref(search.sites);
    g_array_unref(search.trial);
    return best;
}

static double best_by_chance(Aligner *aligner, const Corpus *corpus, BtqRandom *random)
{
    double highest = 0;
    g_autoptr(Corpus) shuffled = corpus_shuffled(corpus, random);
    g_autoptr(GArray) seeds = seeds_find(shuffled, NULL, SHUFFLE_SEEDS);
    for (guint i = 0; i < seeds->len; i++) {
        const Seed *seed = &g_array_index(seeds, Seed, i);
        highest = fmax(highest, discover_from_seed(aligner, shuffled, seed, random).score);
    }
    return highest;
}

bool threshold_is_passed(Threshold *threshold, double score, Aligner *aligner, const Corpus *corpus,
                         BtqRandom *random)
{
    while (score > threshold->score && threshold->shuffle_count < SHUFFLE_COUNT &&
           (threshold->shuffle_count == 0 || score < BEYOND_DOUBT * threshold->score)) {
        double chance = best_by_chance(aligner, corpus, random);
        threshold->score = fmax(threshold->score, THRESHOLD_FACTOR * chance + THRESHOLD_MARGIN);
        threshold->shuffle_count++;
    }
    return score > threshold->score;
}
