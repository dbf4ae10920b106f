/* Words of several lengths are counted, since a small alphabet needs long ones and a noisy motif
 * short ones. Letters that are much alike count as one. */
#include "mine/seeds.h"

#include <string.h>

static const uint32_t WORD_LENGTHS[] = {2, 3, 4, 5, 6, 8, 11, 16};
static const float ALIKE = 0.5F;

typedef struct {
    const Corpus *corpus;
    uint8_t classes[ACTION_LIMIT]; /* by letter: the first that is like it */
    size_t row_count;
    Seed *slots;
    size_t mask;
    /* By row: the slot of the last word that began there, and then whether that word recurs. A
     * longer word can recur only if it did. */
    uint32_t *places;
    bool *is_unique;
} Census;

static void find_classes(const Corpus *corpus, uint8_t *classes)
{
    size_t count = (size_t)corpus->letter_count;
    for (size_t letter = 0; letter < count; letter++) {
        size_t first = corpus->likeness == NULL ? letter : 0;
        while (first < letter && corpus->likeness[letter * count + first] < ALIKE)
            first++;
        classes[letter] = (uint8_t)first;
    }
}

static void count_word(Census *census, Stretch word)
{
    uint64_t key = stretch_length(word);
    int32_t surprise = 0;
    for (uint32_t row = word.first; row < word.end; row++) {
        key = key * 0x101 + census->classes[census->corpus->letters[row]];
        surprise += census->corpus->surprises[row];
    }
    key = btq_mix(key);
    size_t slot = key & census->mask;
    while (census->slots[slot].count > 0 && census->slots[slot].key != key)
        slot = (slot + 1) & census->mask;
    census->places[word.first] = (uint32_t)slot;
    Seed *seed = &census->slots[slot];
    if (seed->example.end <= word.first)
        *seed = (Seed){key, word, seed->count + 1, seed->surprise + surprise, 0};
}

/* The score that its occurrences would have as a motif's sites. */
static double word_merit(const Census *census, const Seed *seed)
{
    double rarity = exact_log((double)census->row_count / seed->count);
    double price = stretch_length(seed->example) * exact_log(census->corpus->letter_count + 1);
    return seed->surprise / SCORE_UNIT - seed->count * (rarity + 0.5) - price;
}

static void add_words(Census *census, uint32_t length, GHashTable *spent, GArray *seeds)
{
    memset(census->slots, 0, (census->mask + 1) * sizeof(Seed));
    const GArray *searched = census->corpus->searched;
    for (guint i = 0; i < searched->len; i++) {
        Stretch stretch = g_array_index(searched, Stretch, i);
        for (uint32_t row = stretch.first; row + length <= stretch.end; row++) {
            if (!census->is_unique[row])
                count_word(census, (Stretch){row, row + length});
        }
    }
    for (guint i = 0; i < searched->len; i++) {
        Stretch stretch = g_array_index(searched, Stretch, i);
        for (uint32_t row = stretch.first; row + length <= stretch.end; row++)
            census->is_unique[row] =
                census->is_unique[row] || census->slots[census->places[row]].count < 2;
    }
    for (Seed *seed = census->slots; seed <= census->slots + census->mask; seed++) {
        if (seed->count < 2 || (spent != NULL && g_hash_table_contains(spent, &seed->key)))
            continue;
        seed->merit = word_merit(census, seed);
        g_array_append_val(seeds, *seed);
    }
}

static int compare_merits(const void *first, const void *second)
{
    const Seed *left = first;
    const Seed *right = second;
    return (left->merit < right->merit) - (left->merit > right->merit);
}

GArray *seeds_find(const Corpus *corpus, GHashTable *spent, size_t limit)
{
    Census census = {.corpus = corpus, .row_count = stretches_length(corpus->searched)};
    find_classes(corpus, census.classes);
    census.mask = ((size_t)1 << g_bit_storage(census.row_count + census.row_count / 4)) - 1;
    g_autofree Seed *slots = census.slots = g_new(Seed, census.mask + 1);
    g_autofree uint32_t *places = census.places = g_new(uint32_t, corpus->replay->row_count);
    g_autofree bool *is_unique = census.is_unique = g_new0(bool, corpus->replay->row_count);
    GArray *seeds = g_array_new(false, false, sizeof(Seed));
    for (size_t i = 0; i < G_N_ELEMENTS(WORD_LENGTHS); i++)
        add_words(&census, WORD_LENGTHS[i], spent, seeds);
    g_array_sort(seeds, compare_merits);
    return g_array_set_size(seeds, (guint)MIN(seeds->len, limit));
}

Pattern seed_pattern(const Seed *seed, const Corpus *corpus)
{
    Pattern pattern = {.width = (int32_t)stretch_length(seed->example)};
    for (int32_t column = 0; column < pattern.width; column++)
        pattern.columns[column] =
            column_of_letter(corpus->letters[seed->example.first + (uint32_t)column]);
    /* Low enough that the word itself is a site, however common its letters are. */
    int32_t rarity = score_of_odds((double)stretches_length(corpus->searched) / seed->count);
    int32_t typical = (int32_t)(seed->surprise / seed->count) - 2 * SCORE_UNIT;
    pattern.site_price = MAX(MIN(rarity, typical), 1);
    return pattern;
}
