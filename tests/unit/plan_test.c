/* The parts of planning that need no simulator, each against a plainer way to the same answer. */
#include <criterion/criterion.h>

#include "btq_random.h"
#include "plan/queue.h"
#include "plan/sequences.h"
#include "plan/teacher.h"

static GByteArray *string_of(const char *letters)
{
    return g_byte_array_append(g_byte_array_new(), (const guint8 *)letters, (guint)strlen(letters));
}

static uint32_t distance(const char *first, const char *second, uint32_t horizon)
{
    g_autoptr(GByteArray) left = string_of(first);
    g_autoptr(GByteArray) right = string_of(second);
    return sequence_distance(left, right, horizon);
}

typedef struct {
    GHashTable *distances;
    GPtrArray *found; /* nearest first */
    guint distance;
} Spread;

/* Puts `insert` in place of `removed` letters. */
static void meet(Spread *spread, const char *word, int at, int removed, const char *insert)
{
    g_autofree char *other = g_strdup_printf("%.*s%s%s", at, word, insert, word + at + removed);
    if (strlen(other) > 5 || g_hash_table_contains(spread->distances, other))
        return;
    g_hash_table_insert(spread->distances, other, GUINT_TO_POINTER(spread->distance));
    g_ptr_array_add(spread->found, g_steal_pointer(&other));
}

static void meet_neighbours(Spread *spread, const char *word)
{
    int length = (int)strlen(word);
    for (int at = 0; at <= length; at++) {
        for (int removed = 0; removed <= 1 && at + removed <= length; removed++) {
            for (size_t letter = 0; letter < sizeof "abc"; letter++)
                meet(spread, word, at, removed, (char[]){"abc"[letter], '\0'});
        }
        if (at + 2 <= length)
            meet(spread, word, at, 2, (char[]){word[at + 1], word[at], '\0'});
    }
}

Test(plan, distance_is_the_fewest_edits)
{
    static const char *const origins[] = {"", "ca", "abc", "abca", "bbac"};
    for (size_t i = 0; i < G_N_ELEMENTS(origins); i++) {
        g_autoptr(GHashTable) distances = g_hash_table_new(g_str_hash, g_str_equal);
        g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(g_free);
        Spread spread = {distances, found, 0};
        meet(&spread, origins[i], 0, 0, "");
        for (guint next = 0; next < found->len; next++) {
            const char *word = found->pdata[next];
            guint edits = GPOINTER_TO_UINT(g_hash_table_lookup(distances, word));
            cr_assert_eq(distance(origins[i], word, 10), edits, "%s to %s", origins[i], word);
            spread.distance = edits + 1;
            meet_neighbours(&spread, word);
        }
        cr_assert_eq(found->len, 364);
    }
}

Test(plan, distance_looks_no_further_than_the_horizon)
{
    g_autofree char *first = g_strnfill(1000, 'a');
    g_autofree char *second = g_strnfill(900, 'b');
    cr_assert_eq(distance(first, second, HORIZON_LIMIT), HORIZON_LIMIT);
    cr_assert_eq(distance("abcx", "abcyy", 3), 0);
}

Test(plan, ngrams_are_ranked_by_weight)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GPtrArray) strings = strings_new(0);
    g_ptr_array_add(strings, string_of("abab"));
    g_ptr_array_add(strings, string_of("cd"));
    g_ptr_array_add(strings, string_of("e"));
    const double weights[] = {1, 5, 2};
    NgramModel model = ngram_model(arena, (GByteArray *const *)strings->pdata, weights, 3, 2, 2);
    cr_assert_eq(model.count, 2);
    cr_assert_eq(model.seen_count, 3);
    cr_assert_arr_eq(model.characteristic[0].actions, "cd", 2);
    cr_assert_arr_eq(model.characteristic[1].actions, "ab", 2);
    cr_assert_float_eq(model.coverage, 7.0 / 8, 1e-12);
    cr_assert_float_eq(model.whole_strings, 7.0 / 8, 1e-12);

    model = ngram_model(arena, (GByteArray *const *)strings->pdata, weights, 3, 8, 2);
    cr_assert_eq(model.length, 4, "no string is longer");
    cr_assert_eq(model.count, 1);
}

Test(plan, queue_gives_the_nearest_first)
{
    g_autoptr(GArray) queue = queue_new();
    BtqRandom random = {1};
    for (uint32_t state = 0; state < 500; state++)
        queue_push(queue,
                   (Reach){btq_random_below(&random, 20), btq_random_below(&random, 5), state});
    double last = -1;
    while (queue->len > 0) {
        Reach next = queue_pop(queue);
        double order = next.cost * 1e6 + next.steps * 1e3 + next.state;
        cr_assert_gt(order, last);
        last = order;
    }
}
