/* An alignment shows a transposition as a step that is missing in one place and extra in another,
 * or as neighbouring columns with the same letters. Both come to the same thing in the sites' own
 * letters, so those are what is examined. */
#include "mine/transpose.h"

#include <string.h>

enum { SITE_LIMIT = 200, MODEL_LIMIT = 16 };

static const double NEARLY_ALL = 0.8;

Stretch site_rows_in(const Site *site, int32_t first, int32_t end)
{
    Stretch rows = {site->rows.first, site->rows.first};
    bool has_begun = false;
    for (int32_t column = 0; column < end; column++) {
        if (site->places[column] == SKIPPED)
            continue;
        rows.end = site->rows.first + site->places[column] + 1;
        if (!has_begun)
            rows.first = column < first ? rows.end : rows.end - 1;
        has_begun = column >= first;
    }
    return rows;
}

/* Empty if the rows are too many. */
static Word word_of_rows(const Corpus *corpus, Stretch rows)
{
    Word word = {0};
    if (stretch_length(rows) <= WORD_LIMIT) {
        word.length = (int32_t)stretch_length(rows);
        memcpy(word.letters, corpus->letters + rows.first, stretch_length(rows));
    }
    return word;
}

static Word word_part(const Word *word, int32_t first, int32_t end)
{
    Word part = {.length = end - first};
    memcpy(part.letters, word->letters + first, (size_t)part.length);
    return part;
}

static bool interleaves(const Word *word, const Word *mover, int32_t moved, const Word *rest,
                        int32_t passed)
{
    if (moved + passed == word->length)
        return true;
    uint8_t letter = word->letters[moved + passed];
    return (moved < mover->length && mover->letters[moved] == letter &&
            interleaves(word, mover, moved + 1, rest, passed)) ||
           (passed < rest->length && rest->letters[passed] == letter &&
            interleaves(word, mover, moved, rest, passed + 1));
}

/* The sites' letters in some columns. */
typedef struct {
    Word words[SITE_LIMIT];
    size_t count;
    /* Whether the column at each end is often skipped, as one is that holds a step only when it has
     * moved there. */
    bool is_loose[2];
} Sample;

/* Both ends of the span must vary, or it would take in steps that never move. */
static bool explains(const Sample *sample, const Word *model, const Transposition *guess)
{
    size_t count = sample->count;
    size_t explained = 0;
    size_t others = 0;
    size_t other_ends[2] = {0};
    int32_t last = model->length - 1;
    for (const Word *word = sample->words; word < sample->words + count; word++) {
        if (word->length != model->length || !interleaves(word, &guess->mover, 0, &guess->rest, 0))
            continue;
        explained++;
        others += memcmp(word->letters, model->letters, sizeof word->letters) != 0;
        other_ends[0] += word->letters[0] != model->letters[0];
        other_ends[1] += word->letters[last] != model->letters[last];
    }
    return (double)explained >= NEARLY_ALL * (double)count && share_is_usual(others, count) &&
           share_is_usual(explained - others, count) &&
           (sample->is_loose[0] || share_is_usual(other_ends[0], count)) &&
           (sample->is_loose[1] || share_is_usual(other_ends[1], count));
}

/* Some site has the mover wholly at one end, so a few sites are tried as the model, cut in two. */
static bool find_among(const Sample *sample, Transposition *found)
{
    size_t stride = sample->count / MODEL_LIMIT + 1;
    for (size_t i = 0; i < sample->count; i += stride) {
        const Word *model = &sample->words[i];
        for (int32_t cut = 1; cut < model->length; cut++) {
            found->mover = word_part(model, 0, cut);
            found->rest = word_part(model, cut, model->length);
            if (explains(sample, model, found))
                return true;
        }
    }
    return false;
}

bool transposition_find(const Corpus *corpus, const GArray *sites, int32_t first, int32_t width,
                        Transposition *found)
{
    Sample sample = {.count = MIN(sites->len, SITE_LIMIT)};
    for (int32_t end = first + 2; end <= MIN(width, first + WORD_LIMIT + 2); end++) {
        size_t skips[2] = {0};
        for (size_t i = 0; i < sample.count; i++) {
            const Site *site = &g_array_index(sites, Site, i * sites->len / sample.count);
            sample.words[i] = word_of_rows(corpus, site_rows_in(site, first, end));
            skips[0] += site->places[first] == SKIPPED;
            skips[1] += site->places[end - 1] == SKIPPED;
        }
        sample.is_loose[0] = share_is_usual(skips[0], sample.count);
        sample.is_loose[1] = share_is_usual(skips[1], sample.count);
        *found = (Transposition){.first = first, .end = end};
        if (find_among(&sample, found))
            return true;
    }
    return false;
}
