/* Four ways to rank an input, by how its cuts lie: subtracting, counting comparisons, a table by
 * value, or a binary search whose steps are all known in advance. */
#include "emit/cuts.h"

#include <math.h>

enum { MOST_COUNTED_INTS = 3, MOST_COUNTED_FLOATS = 7, WIDEST_TABLE = 1024 };

typedef enum { BY_SUBTRACTING, BY_COUNTING, BY_TABLE, BY_SEARCH } Method;

static int64_t span_of(const Cuts *cuts)
{
    return (int64_t)cuts->values[cuts->count - 1].integer - cuts->values[0].integer + 1;
}

/* Many games have the processor take a subnormal number for zero, so `x < it` is not safe. */
static bool is_just_past_zero(BtqValue cut)
{
    return cut.real == nextafterf(0, 1);
}

static Method method_for(const Cuts *cuts)
{
    if (cuts->input->type == TYPE_FLOAT) {
        for (int32_t i = 0; i < cuts->count; i++) {
            if (is_just_past_zero(cuts->values[i]))
                return BY_COUNTING;
        }
        return cuts->count <= MOST_COUNTED_FLOATS ? BY_COUNTING : BY_SEARCH;
    }
    if (cuts->count < 2 || cuts->values[0].integer == INT32_MIN)
        return BY_COUNTING;
    bool is_unbroken = true;
    for (int32_t i = 1; i < cuts->count; i++)
        is_unbroken &= (int64_t)cuts->values[i].integer - cuts->values[i - 1].integer == 1;
    if (is_unbroken)
        return BY_SUBTRACTING;
    if (cuts->count <= MOST_COUNTED_INTS)
        return BY_COUNTING;
    return span_of(cuts) <= WIDEST_TABLE ? BY_TABLE : BY_SEARCH;
}

Cost cuts_cost(const Cuts *cuts)
{
    size_t steps = g_bit_storage((gulong)cuts->count);
    switch (method_for(cuts)) {
    case BY_SUBTRACTING:
        return (Cost){5, 0};
    case BY_COUNTING:
        return (Cost){2 * (size_t)cuts->count, 0};
    case BY_TABLE:
        return (Cost){5, 1};
    default:
        return (Cost){4 * steps, steps - 1};
    }
}

static const Term *has_passed(Arena *arena, const Term *input, BtqValue cut)
{
    if (input->type == TYPE_BOOL)
        return input;
    if (input->type == TYPE_INT)
        return term_within(arena, input, cut.integer, INT32_MAX);
    if (is_just_past_zero(cut))
        return term_not(arena, term_binary(arena, TERM_LESS_EQUAL, input, term_float(arena, 0)));
    return term_not(arena, term_binary(arena, TERM_LESS, input, term_float(arena, cut.real)));
}

static const Term *rank_by_counting(Cursor at, const Cuts *cuts)
{
    Arena *arena = at.arena;
    const Term *rank = term_int(arena, 0);
    for (int32_t i = 0; i < cuts->count; i++) {
        if (i % (MOST_COUNTED_FLOATS + 1) == MOST_COUNTED_FLOATS)
            rank = build_let(at, "rank", rank);
        rank = term_binary(
            arena, TERM_ADD, rank,
            term_unary(arena, TERM_TO_INT, has_passed(arena, cuts->input, cuts->values[i])));
    }
    return rank;
}

/* From 0, for any value below the first cut, to the span, for any from the last cut on. */
static const Term *offset_in_span(Vocabulary *vocabulary, const Cuts *cuts)
{
    Arena *arena = vocabulary->arena;
    const Term *below = term_int(arena, cuts->values[0].integer - 1);
    const Term *held = lower_arithmetic(
        vocabulary, OPERATION_MIN, lower_arithmetic(vocabulary, OPERATION_MAX, cuts->input, below),
        term_int(arena, cuts->values[cuts->count - 1].integer));
    return term_binary(arena, TERM_SUBTRACT, held, below);
}

static const Term *rank_by_table(Vocabulary *vocabulary, const Cuts *cuts)
{
    size_t size = (size_t)span_of(cuts) + 1;
    int32_t *ranks = ARENA_ARRAY(vocabulary->arena, int32_t, size);
    for (int32_t i = 0; i < cuts->count; i++)
        ranks[cuts->values[i].integer - cuts->values[0].integer + 1]++;
    for (size_t i = 1; i < size; i++)
        ranks[i] += ranks[i - 1];
    return term_table(vocabulary->arena, "ranks", ranks, size, offset_in_span(vocabulary, cuts));
}

static const Term *rank_by_search(Cursor at, const Cuts *cuts)
{
    Arena *arena = at.arena;
    size_t count = (size_t)cuts->count;
    Table *edges = table_new(arena, "edges", cuts->input->type,
                             arena_copy(arena, cuts->values, count, sizeof(int32_t)), count);
    const Term *rank = term_int(arena, 0);

    for (int32_t open = cuts->count + 1; open > 1; open -= open / 2) {
        const Term *index = term_binary(arena, TERM_ADD, rank, term_int(arena, open / 2 - 1));
        const Term *is_below =
            term_binary(arena, TERM_LESS, cuts->input, term_entry(arena, edges, index));
        const Term *step = term_binary(arena, TERM_MULTIPLY,
                                       term_unary(arena, TERM_TO_INT, term_not(arena, is_below)),
                                       term_int(arena, open / 2));
        rank = build_let(at, "rank", term_binary(arena, TERM_ADD, rank, step));
    }
    return rank;
}

const Term *cuts_rank(Vocabulary *vocabulary, Cursor at, const Cuts *cuts)
{
    switch (method_for(cuts)) {
    case BY_SUBTRACTING:
        return offset_in_span(vocabulary, cuts);
    case BY_COUNTING:
        return rank_by_counting(at, cuts);
    case BY_TABLE:
        return rank_by_table(vocabulary, cuts);
    default:
        return rank_by_search(at, cuts);
    }
}
