/* A bucket test compares the raw input with an edge. The end buckets have no outer edge, and a
 * float is only ever asked whether it lies below one, so values out of range and NaNs fall where
 * they should at no cost. */
#include "tree/lower_condition.h"

#include <math.h>

/* A deeper term becomes a routine, since compilers limit the nesting of parentheses. */
enum { TERM_DEPTH_LIMIT = 24 };

/* Whether a float lies below the start of `bucket`. */
static const Term *float_below(Vocabulary *vocabulary, const Term *input, int32_t bucket)
{
    const Observation *observation = &vocabulary->interface->observations[input->number];
    Arena *arena = vocabulary->arena;
    float edge = (float)observation->edges[bucket - 1];
    /* An edge written `<= 0.0` is a subnormal number, which many games have the processor take for
     * zero. */
    if (observation->clause.kind == BUCKETS_NAMED &&
        observation->clause.named[bucket - 1].includes_edge)
        return term_binary(arena, TERM_LESS_EQUAL, input,
                           term_float(arena, nextafterf(edge, -INFINITY)));
    return term_binary(arena, TERM_LESS, input, term_float(arena, edge));
}

/* Whether an int or a bool, held to its range, is from `low` to `high`. */
static const Term *int_within(Vocabulary *vocabulary, const Term *input, int64_t low, int64_t high)
{
    const Observation *seen = &vocabulary->interface->observations[input->number];
    low = MAX(low, seen->low);
    high = MIN(high, seen->high);
    if (low > high || (low == seen->low && high == seen->high))
        return term_bool(low <= high);
    if (seen->type == TYPE_BOOL)
        return low == 1 ? input : term_not(vocabulary->arena, input);
    return term_within(vocabulary->arena, input, low == seen->low ? INT32_MIN : (int32_t)low,
                       high == seen->high ? INT32_MAX : (int32_t)high);
}

const Term *lower_bucket_range(Vocabulary *vocabulary, int32_t observation, int32_t first,
                               int32_t last)
{
    Arena *arena = vocabulary->arena;
    const Observation *seen = &vocabulary->interface->observations[observation];
    const Term *input = term_input(arena, vocabulary->interface, observation);
    if (seen->type == TYPE_FLOAT) {
        const Term *always = term_bool(true);
        return term_and(
            arena, first == 0 ? always : term_not(arena, float_below(vocabulary, input, first)),
            last + 1 == seen->bucket_count ? always : float_below(vocabulary, input, last + 1));
    }
    Ranks ranks = observation_bucket_ranks(seen, first, last);
    return int_within(vocabulary, input, ranks.first, ranks.last);
}

const Term *lower_sanitized(Vocabulary *vocabulary, int32_t observation)
{
    Arena *arena = vocabulary->arena;
    const Observation *seen = &vocabulary->interface->observations[observation];
    const Term *input = term_input(arena, vocabulary->interface, observation);
    if (seen->type == TYPE_BOOL)
        return term_unary(arena, TERM_TO_INT, input);
    /* A minimum is its first operand when the second is a NaN. */
    if (seen->type == TYPE_FLOAT)
        return lower_arithmetic(vocabulary, OPERATION_MIN, term_float(arena, INFINITY), input);
    const Term *value = input;
    if (seen->low > INT32_MIN)
        value = lower_arithmetic(vocabulary, OPERATION_MAX, value, term_int(arena, seen->low));
    if (seen->high < INT32_MAX)
        value = lower_arithmetic(vocabulary, OPERATION_MIN, value, term_int(arena, seen->high));
    return value;
}

static const Term *lower_buckets(Vocabulary *vocabulary, const Condition *condition)
{
    const BucketRange *ranges = condition->ranges;
    if (condition->range_count == 1)
        return lower_bucket_range(vocabulary, condition->observation, ranges->first, ranges->last);
    const Term **tests = ARENA_ARRAY(vocabulary->arena, const Term *, condition->range_count);
    for (int32_t i = 0; i < condition->range_count; i++)
        tests[i] =
            lower_bucket_range(vocabulary, condition->observation, ranges[i].first, ranges[i].last);
    return term_join(vocabulary->arena, TERM_OR, tests, condition->range_count);
}

static const Term *lower_operation(Vocabulary *vocabulary, Operation operation,
                                   const Term *const *operands, int32_t count)
{
    Arena *arena = vocabulary->arena;
    switch (operation) {
    case OPERATION_OR:
        return term_join(arena, TERM_OR, operands, count);
    case OPERATION_AND:
        return term_join(arena, TERM_AND, operands, count);
    case OPERATION_NOT:
        return term_not(arena, operands[0]);
    case OPERATION_EQUAL:
        return term_binary(arena, TERM_EQUAL, operands[0], operands[1]);
    case OPERATION_NOT_EQUAL:
        return term_not(arena, term_binary(arena, TERM_EQUAL, operands[0], operands[1]));
    case OPERATION_LESS:
        return term_binary(arena, TERM_LESS, operands[0], operands[1]);
    case OPERATION_LESS_EQUAL:
        return term_binary(arena, TERM_LESS_EQUAL, operands[0], operands[1]);
    case OPERATION_GREATER:
        return term_binary(arena, TERM_LESS, operands[1], operands[0]);
    case OPERATION_GREATER_EQUAL:
        return term_binary(arena, TERM_LESS_EQUAL, operands[1], operands[0]);
    case OPERATION_CLAMP:
        return lower_arithmetic(
            vocabulary, OPERATION_MIN,
            lower_arithmetic(vocabulary, OPERATION_MAX, operands[0], operands[1]), operands[2]);
    default:
        return lower_arithmetic(vocabulary, operation, operands[0], operands[count - 1]);
    }
}

static const Term *lower_constant(Arena *arena, const Condition *condition)
{
    if (condition->type == TYPE_BOOL)
        return term_bool(condition->value.integer != 0);
    if (condition->type != TYPE_FLOAT)
        return term_int(arena, condition->value.integer);
    if (isnan(condition->value.real))
        return term_unary(arena, TERM_SQUARE_ROOT, term_float(arena, -1));
    return term_float(arena, condition->value.real);
}

static bool is_threshold(const Condition *condition)
{
    if (condition->kind != CONDITION_OPERATION || condition->operation < OPERATION_EQUAL ||
        condition->operation > OPERATION_GREATER_EQUAL)
        return false;
    const Condition *bound = condition->operands[1];
    return condition->operands[0]->kind == CONDITION_INPUT && bound->kind == CONDITION_CONSTANT &&
           (bound->type != TYPE_FLOAT || isfinite(bound->value.real));
}

/* Like a bucket test, a comparison with a constant can do without sanitizing its input. */
static const Term *lower_threshold(Vocabulary *vocabulary, const Condition *condition)
{
    Arena *arena = vocabulary->arena;
    const Term *input =
        term_input(arena, vocabulary->interface, condition->operands[0]->observation);
    BtqValue bound = condition->operands[1]->value;
    Operation operation = condition->operation;
    const Term *test = NULL;
    bool is_equality = operation <= OPERATION_NOT_EQUAL;
    bool is_strict = operation == OPERATION_LESS || operation == OPERATION_GREATER_EQUAL;
    if (input->type == TYPE_FLOAT) {
        const Term *below = term_binary(arena, TERM_LESS, input, term_float(arena, bound.real));
        const Term *up_to = term_binary(arena, TERM_LESS_EQUAL, input, below->operands[1]);
        test = is_strict ? below : up_to;
        if (is_equality)
            test = term_and(arena, term_not(arena, below), up_to);
    } else {
        test = int_within(vocabulary, input, is_equality ? bound.integer : INT32_MIN,
                          (int64_t)bound.integer - is_strict);
    }
    return operation == OPERATION_NOT_EQUAL || operation >= OPERATION_GREATER
               ? term_not(arena, test)
               : test;
}

static const Term *lower_part(Vocabulary *vocabulary, const Condition *condition, int depth);

static const Term *lower_compound(Vocabulary *vocabulary, const Condition *condition, int depth)
{
    Arena *arena = vocabulary->arena;
    if (depth == TERM_DEPTH_LIMIT) {
        const Term *value = lower_compound(vocabulary, condition, 0);
        Cursor at = build_routine(arena, "value", value->type);
        build_return(at, value);
        return term_call(arena, at.routine, NULL);
    }
    const Term **operands = ARENA_ARRAY(arena, const Term *, condition->operand_count);
    for (int32_t i = 0; i < condition->operand_count; i++)
        operands[i] = lower_part(vocabulary, condition->operands[i], depth + 1);
    if (condition->kind == CONDITION_CONDITIONAL)
        return term_choose(arena, operands[0], operands[1], operands[2]);
    if (condition->kind == CONDITION_WIDEN)
        return term_unary(arena, TERM_TO_FLOAT, operands[0]);
    return lower_operation(vocabulary, condition->operation, operands, condition->operand_count);
}

static const Term *lower_part(Vocabulary *vocabulary, const Condition *condition, int depth)
{
    switch (condition->kind) {
    case CONDITION_CONSTANT:
        return lower_constant(vocabulary->arena, condition);
    case CONDITION_BUCKETS:
        return lower_buckets(vocabulary, condition);
    case CONDITION_INPUT:
        return lower_sanitized(vocabulary, condition->observation);
    case CONDITION_SPEC_TEST: {
        Term *test = term_new(vocabulary->arena, TERM_SPEC_TEST, TYPE_BOOL, NULL, 0);
        test->number = condition->spec_test;
        return test;
    }
    default:
        return is_threshold(condition) ? lower_threshold(vocabulary, condition)
                                       : lower_compound(vocabulary, condition, depth);
    }
}

const Term *lower_condition(Vocabulary *vocabulary, const Condition *condition)
{
    return condition == NULL ? term_bool(true) : lower_part(vocabulary, condition, 0);
}
