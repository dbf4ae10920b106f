/* `random` and `nearest`: sticky selectors whose order is found as they go. A loop picks the next
 * child from those not yet tried, and ticks it; the set of those tried is kept while it runs. */
#include "tree/lower_internal.h"
#include "tree/order.h"

enum { WORD_BITS = 32 };

typedef struct {
    const Shape *shape;
    int32_t count;
    const Term **tried; /* a bit per child */
    const Term *pick;   /* -1 for none */
    const Term *roll;   /* of a `random`: the number of its next roll */
} Ordering;

static const Term *child_bit(Arena *arena, int32_t child)
{
    return term_int(arena, (int32_t)(UINT32_C(1) << child % WORD_BITS));
}

static const Term *is_untried(Arena *arena, const Ordering *ordering, int32_t child)
{
    const Term *word = ordering->tried[child / WORD_BITS];
    return term_is(arena, term_binary(arena, TERM_BIT_AND, word, child_bit(arena, child)), 0);
}

/* From 0 up to 1. */
static const Term *roll_fraction(Site site, const Ordering *ordering)
{
    Arena *arena = site.arena;
    Vocabulary *vocabulary = site.lowering->outline->vocabulary;
    site.lowering->has_rolled = true;
    build_set(site.at, ordering->roll,
              term_binary(arena, TERM_ADD, ordering->roll, term_int(arena, 1)));
    const Term *key = lower_scramble(vocabulary, term_slot(arena, site.lowering->seed));
    const Term *bits =
        lower_scramble(vocabulary, term_wrapping(arena, TERM_ADD, key, ordering->roll));
    const Term *high = term_binary(arena, TERM_SHIFT_RIGHT, bits, term_int(arena, 8));
    return term_binary(arena, TERM_DIVIDE, term_unary(arena, TERM_TO_FLOAT, high),
                       term_float(arena, 0x1p24F));
}

static void pick_at_random(Site site, const Ordering *ordering)
{
    Arena *arena = site.arena;
    const float *weights = order_weights(arena, ordering->shape->node);
    const Term *zero = term_float(arena, 0);
    const Term *point = build_variable(site.at, "point", zero);
    for (int32_t i = 0; i < ordering->count; i++)
        build_set(build_if(site.at, is_untried(arena, ordering, i)), point,
                  term_binary(arena, TERM_ADD, point, term_float(arena, weights[i])));
    build_set(site.at, point,
              term_binary(arena, TERM_MULTIPLY, point, roll_fraction(site, ordering)));
    const Term *is_ahead = term_binary(arena, TERM_LESS_EQUAL, zero, point);
    for (int32_t i = 0; i < ordering->count; i++) {
        Cursor at = build_if(site.at, term_and(arena, is_untried(arena, ordering, i), is_ahead));
        build_set(at, ordering->pick, term_int(arena, i));
        build_set(at, point,
                  term_binary(arena, TERM_SUBTRACT, point, term_float(arena, weights[i])));
    }
}

/* `seen` holds, by observation, the float that the node has read it into. */
static const Term *mean_difference(Site site, const NearPoint *point, const float *ranges,
                                   const Term **seen)
{
    Arena *arena = site.arena;
    Vocabulary *vocabulary = site.lowering->outline->vocabulary;
    const Term *sum = term_float(arena, 0);
    for (int32_t i = 0; i < point->count; i++) {
        int32_t observation = point->values[i].observation;
        if (seen[observation] == NULL) {
            const Term *value = lower_sanitized(vocabulary, observation);
            seen[observation] = build_let(
                site.at, "value",
                value->type == TYPE_FLOAT ? value : term_unary(arena, TERM_TO_FLOAT, value));
        }
        const Term *difference = term_binary(arena, TERM_SUBTRACT, seen[observation],
                                             term_float(arena, (float)point->values[i].value));
        const Term *share = term_binary(
            arena, TERM_DIVIDE, lower_arithmetic(vocabulary, OPERATION_ABS, difference, difference),
            term_float(arena, ranges[observation]));
        sum = i == 0 ? share : term_binary(arena, TERM_ADD, sum, share);
    }
    if (point->count < 2)
        return sum;
    return term_binary(arena, TERM_DIVIDE, sum, term_float(arena, (float)point->count));
}

static void pick_nearest(Site site, const Ordering *ordering)
{
    Arena *arena = site.arena;
    const Node *node = ordering->shape->node;
    const float *ranges = order_ranges(arena, site.lowering->outline->vocabulary->interface, node);
    const Term *seen[OBSERVATION_LIMIT] = {0};
    const Term *least = build_variable(site.at, "least", term_float(arena, 0));
    const Term *distance = build_local(site.at, "distance", TYPE_FLOAT);
    const Term *is_best = term_or(arena, term_is(arena, ordering->pick, -1),
                                  term_binary(arena, TERM_LESS, distance, least));
    for (int32_t i = 0; i < ordering->count; i++) {
        build_set(site.at, distance, mean_difference(site, &node->points[i], ranges, seen));
        Cursor at = build_if(site.at, term_and(arena, is_untried(arena, ordering, i), is_best));
        build_set(at, ordering->pick, term_int(arena, i));
        build_set(at, least, distance);
    }
}

/* A binary search among the children from `first` up to `end`. */
static void tick_picked(Site site, const Ordering *ordering, int32_t first, int32_t end)
{
    Arena *arena = site.arena;
    if (end - first == 1) {
        lower_node(site, ordering->shape->children[first]);
        const Term *word = ordering->tried[first / WORD_BITS];
        build_set(build_if(site.at, status_is(site, BTQ_FAILURE)), word,
                  term_binary(arena, TERM_BIT_XOR, word, child_bit(arena, first)));
        return;
    }
    int32_t middle = first + (end - first) / 2;
    Branches is_early =
        build_if_else(site.at, term_within(arena, ordering->pick, INT32_MIN, middle - 1));
    tick_picked(site_at(site, is_early.yes), ordering, first, middle);
    tick_picked(site_at(site, is_early.no), ordering, middle, end);
    build_join(site.at, is_early);
}

static void try_in_turn(Site site, const Ordering *ordering)
{
    Arena *arena = site.arena;
    const Term *has_no_pick = term_is(arena, ordering->pick, -1);
    Site loop = site_at(site, build_begin(site.at, STEP_LOOP));
    Site choosing = site_if(loop, has_no_pick);
    if (ordering->shape->kind == NODE_RANDOM)
        pick_at_random(choosing, ordering);
    else
        pick_nearest(choosing, ordering);
    Site exhausted = site_if(choosing, has_no_pick);
    set_status(exhausted, BTQ_FAILURE);
    build_break(exhausted.at);

    tick_picked(loop, ordering, 0, ordering->count);
    build_break(build_if(loop.at, term_not(arena, status_is(site, BTQ_FAILURE))));
    build_set(loop.at, ordering->pick, term_int(arena, -1));
    build_end(site.at, loop.at);
}

void lower_ordered(Site site, const Shape *shape)
{
    Arena *arena = site.arena;
    if (shape->child_count == 0) {
        set_status(site, BTQ_FAILURE);
        return;
    }
    int32_t count = (int32_t)shape->child_count;
    int32_t word_count = (count + WORD_BITS - 1) / WORD_BITS;
    Ordering ordering = {shape, count, ARENA_ARRAY(arena, const Term *, word_count),
                         build_variable(site.at, "pick", term_int(arena, -1)),
                         build_variable(site.at, "roll", term_int(arena, shape->first_roll))};
    const Slot **slots = ARENA_ARRAY(arena, const Slot *, word_count);
    for (int32_t i = 0; i < word_count; i++) {
        int32_t bits = MIN(count - i * WORD_BITS, WORD_BITS);
        slots[i] = site_take_counter(&site, UINT32_MAX >> (WORD_BITS - bits));
        ordering.tried[i] =
            build_variable(site.at, "tried",
                           term_choose(arena, lane_is_inside(site, shape),
                                       term_slot(arena, slots[i]), term_int(arena, 0)));
    }
    for (int32_t i = 0; i < count; i++)
        build_set(build_if(site.at, lane_is_inside(site, shape->children[i])), ordering.pick,
                  term_int(arena, i));
    try_in_turn(site, &ordering);
    Cursor running = build_if(site.at, status_is(site, BTQ_RUNNING));
    for (int32_t i = 0; i < word_count; i++)
        build_store(running, slots[i], ordering.tried[i]);
}
