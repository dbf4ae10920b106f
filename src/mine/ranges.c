/* Ranges are held as ranks, so that ints, floats, bools and enums are treated alike. */
#include "mine/ranges.h"

#include <math.h>

#include "policy/edges.h"

enum { DESCRIBED_LIMIT = 3, TEST_LIMIT = 2 };

static int64_t rank_at(const Replay *replay, uint32_t row, int32_t number)
{
    const Observation *observation = &replay->interface->observations[number];
    return observation_rank(observation,
                            observation_sanitize(observation, replay_inputs(replay, row)[number]));
}

Ranks *ranges_of_rows(Arena *arena, const Replay *replay, const GArray *rows)
{
    int32_t count = replay->interface->observation_count;
    Ranks *ranges = ARENA_ARRAY(arena, Ranks, (size_t)count);
    for (int32_t number = 0; number < count; number++)
        ranges[number] = (Ranks){INT64_MAX, INT64_MIN};
    for (guint i = 0; i < rows->len; i++) {
        for (int32_t number = 0; number < count; number++) {
            int64_t rank = rank_at(replay, g_array_index(rows, uint32_t, i), number);
            ranges[number] =
                (Ranks){MIN(ranges[number].first, rank), MAX(ranges[number].last, rank)};
        }
    }
    return ranges;
}

static double number_of_rank(const Observation *observation, int64_t rank)
{
    return observation_number(observation, observation_value(observation, rank));
}

static double breadth(const Observation *observation, Ranks range)
{
    return number_of_rank(observation, range.last) - number_of_rank(observation, range.first);
}

static void describe_range(GString *out, const Observation *observation, Ranks range)
{
    g_string_append_printf(out, "%s%s ", out->len > 0 ? ", " : "", observation->name);
    observation_print_value(out, observation, observation_value(observation, range.first));
    if (range.last > range.first) {
        g_string_append(out, "..");
        observation_print_value(out, observation, observation_value(observation, range.last));
    }
}

const char *ranges_describe(Arena *arena, const Interface *interface, const Ranks *ranges,
                            const Ranks *whole)
{
    double shares[OBSERVATION_LIMIT + 1] = {0};
    int32_t none = interface->observation_count;
    for (int32_t number = 0; number < none; number++) {
        const Observation *observation = &interface->observations[number];
        double all = breadth(observation, whole[number]);
        /* One more value each, so that a count that is always 0 is not the narrowest of all. */
        double step = observation->type == TYPE_FLOAT ? 0 : 1;
        shares[number] = all > 0 ? (breadth(observation, ranges[number]) + step) / (all + step) : 1;
    }
    shares[none] = 1;
    g_autoptr(GString) text = g_string_new(NULL);
    for (int turn = 0; turn < DESCRIBED_LIMIT; turn++) {
        int32_t narrowest = none;
        for (int32_t number = 0; number < none; number++)
            narrowest = shares[number] < shares[narrowest] ? number : narrowest;
        if (narrowest != none)
            describe_range(text, &interface->observations[narrowest], ranges[narrowest]);
        shares[narrowest] = 1;
    }
    return text->len > 0 ? arena_string(arena, text->str, text->len) : NULL;
}

/* The rank of a round number above `low` and at most `high`. */
static int64_t rank_between(const Observation *observation, int64_t low, int64_t high)
{
    double below = number_of_rank(observation, low);
    double above = number_of_rank(observation, high);
    if (!isfinite(below) || !isfinite(above))
        return high;
    double edge = edge_between(observation, below, above);
    return observation_rank(observation, observation->type == TYPE_FLOAT
                                             ? (BtqValue){.real = (float)edge}
                                             : (BtqValue){.integer = (int32_t)edge});
}

/* The range, widened to round numbers short of the nearest of `others` on each side, and without
 * a bound where none of them lies. Gives how many lie outside. */
static size_t widen(const Replay *replay, int32_t number, const GArray *others, Ranks *range)
{
    const Observation *observation = &replay->interface->observations[number];
    Ranks nearest = {INT64_MIN, INT64_MAX};
    size_t outside = 0;
    for (guint i = 0; i < others->len; i++) {
        int64_t rank = rank_at(replay, g_array_index(others, uint32_t, i), number);
        nearest.first = rank < range->first ? MAX(nearest.first, rank) : nearest.first;
        nearest.last = rank > range->last ? MIN(nearest.last, rank) : nearest.last;
        outside += rank < range->first || rank > range->last;
    }
    Ranks all = observation_ranks(observation);
    range->first = nearest.first == INT64_MIN
                       ? all.first
                       : rank_between(observation, nearest.first, range->first);
    range->last = nearest.last == INT64_MAX
                      ? all.last
                      : rank_between(observation, range->last, nearest.last) - 1;
    return outside;
}

const Condition *ranges_separate(Arena *arena, const Replay *replay, const Ranks *ranges,
                                 const GArray *others, size_t *missed)
{
    const Interface *interface = replay->interface;
    const Condition *condition = NULL;
    g_autoptr(GArray) rest = g_array_copy((GArray *)others);
    for (int turn = 0; turn < TEST_LIMIT; turn++) {
        const Condition *test = NULL;
        size_t most = 1;
        for (int32_t number = 0; number < interface->observation_count; number++) {
            Ranks range = ranges[number];
            size_t outside = widen(replay, number, rest, &range);
            if (outside > most && (double)outside >= 0.1 * others->len) {
                most = outside;
                test = condition_in_ranks(arena, interface, number, &range, 1);
            }
        }
        if (test == NULL)
            break;
        condition = condition == NULL ? test : condition_and(arena, condition, test);
        for (guint i = rest->len; i-- > 0;) {
            uint32_t row = g_array_index(rest, uint32_t, i);
            if (!condition_holds(test, interface, replay_inputs(replay, row)))
                g_array_remove_index_fast(rest, i);
        }
    }
    *missed = rest->len;
    return condition;
}
