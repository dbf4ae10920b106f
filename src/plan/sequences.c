#include "plan/sequences.h"

#include <stdbool.h>
#include <string.h>

/* Lowrance and Wagner's method, in which a swapped pair may also have edits between its halves. */
uint32_t sequence_distance(const GByteArray *first, const GByteArray *second, uint32_t horizon)
{
    uint32_t rows = MIN(first->len, horizon);
    uint32_t columns = MIN(second->len, horizon);
    uint8_t cost[HORIZON_LIMIT + 1][HORIZON_LIMIT + 1];
    uint8_t last_rows[UINT8_MAX + 1] = {0}; /* by action: the last row that has it */
    for (uint32_t column = 0; column <= columns; column++)
        cost[0][column] = (uint8_t)column;
    for (uint32_t row = 1; row <= rows; row++) {
        uint32_t last_column = 0;
        cost[row][0] = (uint8_t)row;
        for (uint32_t column = 1; column <= columns; column++) {
            bool is_same = first->data[row - 1] == second->data[column - 1];
            uint32_t last_row = last_rows[second->data[column - 1]];
            uint32_t best = MIN(cost[row - 1][column], cost[row][column - 1]) + 1U;
            best = MIN(best, cost[row - 1][column - 1] + (is_same ? 0U : 1U));
            if (last_row > 0 && last_column > 0)
                best = MIN(best, cost[last_row - 1][last_column - 1] + (row - last_row) +
                                     (column - last_column) - 1);
            cost[row][column] = (uint8_t)best;
            last_column = is_same ? column : last_column;
        }
        last_rows[first->data[row - 1]] = (uint8_t)row;
    }
    return cost[rows][columns];
}

typedef struct {
    Ngram ngram;
    bool is_characteristic;
} Entry;

typedef struct {
    Arena *arena;
    uint32_t length;
    GHashTable *index; /* the actions, as GBytes, to their Entry */
    GPtrArray *entries;
} Tally;

static Entry *find_entry(Tally *tally, const uint8_t *actions)
{
    g_autoptr(GBytes) key = g_bytes_new_static(actions, tally->length);
    Entry *entry = g_hash_table_lookup(tally->index, key);
    if (entry == NULL) {
        entry = ARENA_NEW(tally->arena, Entry);
        entry->ngram.actions = arena_copy(tally->arena, actions, tally->length, 1);
        g_hash_table_insert(tally->index, g_steal_pointer(&key), entry);
        g_ptr_array_add(tally->entries, entry);
    }
    return entry;
}

static int compare_entries(const void *first, const void *second, void *user)
{
    const Ngram *left = &(*(Entry *const *)first)->ngram;
    const Ngram *right = &(*(Entry *const *)second)->ngram;
    if (left->share != right->share)
        return left->share > right->share ? -1 : 1;
    return memcmp(left->actions, right->actions, ((const Tally *)user)->length);
}

static bool is_covered(Tally *tally, const GByteArray *string)
{
    for (guint at = 0; at + tally->length <= string->len; at++) {
        if (!find_entry(tally, string->data + at)->is_characteristic)
            return false;
    }
    return true;
}

NgramModel ngram_model(Arena *arena, GByteArray *const *strings, const double *weights,
                       size_t string_count, uint32_t length, size_t count)
{
    g_autoptr(GHashTable) index =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    Tally tally = {arena, 1, index, entries};
    for (size_t i = 0; i < string_count; i++)
        tally.length = MAX(tally.length, MIN(strings[i]->len, length));
    double total = 0;
    for (size_t i = 0; i < string_count; i++) {
        for (guint at = 0; at + tally.length <= strings[i]->len; at++) {
            find_entry(&tally, strings[i]->data + at)->ngram.share += weights[i];
            total += weights[i];
        }
    }
    g_ptr_array_sort_with_data(entries, compare_entries, &tally);
    Ngram *top = ARENA_ARRAY(arena, Ngram, MIN(count, entries->len));
    NgramModel model = {tally.length, top, MIN(count, entries->len), entries->len, 0, 0};
    for (size_t i = 0; i < model.count; i++) {
        Entry *entry = entries->pdata[i];
        entry->is_characteristic = true;
        top[i] = (Ngram){entry->ngram.actions, entry->ngram.share / total};
        model.coverage += top[i].share;
    }
    double whole = 0;
    for (size_t i = 0; i < string_count; i++) {
        whole += weights[i];
        model.whole_strings += is_covered(&tally, strings[i]) ? weights[i] : 0;
    }
    model.whole_strings /= whole;
    return model;
}
