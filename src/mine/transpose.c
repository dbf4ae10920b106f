/* An alignment shows a transposition as a step that is missing in one place and extra in another,
 * or as neighbouring columns with the same letters. Both come to the same thing in the sites' own
 * letters, so those are what is examined. */
#include "mine/transpose.h"

#include <string.h>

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

/* Both ends of the span must vary, or it would take in steps that never move. */
static bool explains(const Word *words, size_t count, const Word *model, const Transposition *guess)
{
    size_t explained = 0;
    size_t other_first = 0;
    size_t other_last = 0;
    int32_t last = model->length - 1;
    for (const Word *word = words; word < words + count; word++) {
        if (word->length != model->length || !interleaves(word, &guess->mover, 0, &guess->rest, 0))
            continue;
        explained++;
        other_first += word->letters[0] != model->letters[0];
        other_last += word->letters[last] != model->letters[last];
    }
    return (double)explained >= NEARLY_ALL * (double)count && share_is_usual(other_first, count) &&
           share_is_usual(other_last, count) && share_is_usual(explained - other_first, count) &&
           share_is_usual(explained - other_last, count);
}

/* Some site has the mover wholly at one end, so a few sites are tried as the model, cut in two. */
static bool find_among(const Word *words, size_t count, Transposition *found)
{
    size_t stride = count / 16 + 1;
    for (size_t i = 0; i < count; i += stride) {
        const Word *model = &words[i];
        for (int32_t cut = 1; cut < model->length; cut++) {
            found->mover = word_part(model, 0, cut);
            found->rest = word_part(model, cut, model->length);
            if (explains(words, count, model, found))
                return true;
        }
    }
    return false;
}

bool transposition_find(const Corpus *corpus, const GArray *sites, int32_t first, int32_t width,
                        Transposition *found)
{
    enum { SITE_LIMIT = 512 };
    Word words[SITE_LIMIT];
    size_t count = MIN(sites->len, SITE_LIMIT);
    for (int32_t end = MIN(width, first + WORD_LIMIT + 2); end >= first + 2; end--) {
        for (size_t i = 0; i < count; i++) {
            const Site *site = &g_array_index(sites, Site, i * sites->len / count);
            words[i] = word_of_rows(corpus, site_rows_in(site, first, end));
        }
        *found = (Transposition){.first = first, .end = end};
        if (find_among(words, count, found))
            return true;
    }
    return false;
}
