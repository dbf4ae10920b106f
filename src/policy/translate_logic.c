/* Turns checked logic and comparisons into a condition, with bucket tests wherever a comparison
 * cuts at edges. In a spec's tree, each side of an `and`, `or` or `not` that cannot be translated
 * is left to the simulator on its own, so that the rest stays open to analysis. */
#include <math.h>
#include <stdlib.h>

#include "policy/translation.h"

/* Below this, an int and the float that it widens to are the same number. */
static const float EXACT_INT_LIMIT = 0x1p24F;

/* Where the parts that only the simulator can test go. */
typedef struct {
    GArray *tests;
    const Source *source;
} Leftovers;

/* One side of a comparison, or the left of an `in`. */
typedef struct {
    const Condition *value; /* null for a bucket's number */
    int32_t observation;    /* that it is the value or the bucket of, or -1 */
    size_t parts;
} Side;

static bool is_logic(const Expression *expression)
{
    return expression->kind == EXPRESSION_OPERATION && expression->operation <= OPERATION_NOT;
}

bool expression_is_test(const Expression *expression)
{
    return expression->kind == EXPRESSION_IN_SET || expression->kind == EXPRESSION_IN_RANGE ||
           expression->kind == EXPRESSION_IN_RANGE_BELOW || is_logic(expression) ||
           (expression->kind == EXPRESSION_OPERATION && operation_compares(expression->operation));
}

static bool read_side(Translation *translation, const Expression *expression, const Scope *scope,
                      Side *side)
{
    size_t before = translation->parts;
    *side = (Side){.observation = -1};
    if (expression->kind == EXPRESSION_BUCKET)
        side->observation = translation_observation(translation, expression->operands[0], scope);
    if (side->observation >= 0)
        return true;
    side->value = translate_value(translation, expression, scope);
    if (side->value == NULL)
        return false;
    const Condition *inner =
        side->value->kind == CONDITION_WIDEN ? side->value->operands[0] : side->value;
    if (inner->kind == CONDITION_INPUT)
        side->observation = inner->observation;
    side->parts = translation->parts - before;
    return true;
}

/* Where `bound` stands among the subject's values, if it is a constant that is one of them. */
static bool find_rank(const Translation *translation, const Side *subject, const Side *bound,
                      int64_t *rank)
{
    if (subject->observation < 0 || bound->value == NULL ||
        bound->value->kind != CONDITION_CONSTANT)
        return false;
    BtqValue value = bound->value->value;
    if (subject->value == NULL) {
        *rank = value.integer;
    } else if (subject->value->kind == CONDITION_INPUT) {
        *rank =
            observation_rank(&translation->interface->observations[subject->observation], value);
    } else {
        if (fabsf(value.real) >= EXACT_INT_LIMIT || value.real != floorf(value.real))
            return false;
        *rank = (int64_t)value.real;
    }
    return true;
}

static int compare_ranks(const void *left, const void *right)
{
    int64_t first = ((const Ranks *)left)->first;
    int64_t other = ((const Ranks *)right)->first;
    return (first > other) - (first < other);
}

/* Null if the ranks do not fall at the edges of buckets. */
static const Condition *test_ranks(Translation *translation, const Side *subject, Ranks *ranks,
                                   size_t count)
{
    const Observation *observation = &translation->interface->observations[subject->observation];
    qsort(ranks, count, sizeof *ranks, compare_ranks);
    for (size_t number = 0; subject->value == NULL && number < count; number++) {
        int64_t first = CLAMP(ranks[number].first, 0, observation->bucket_count);
        int64_t last = CLAMP(ranks[number].last, -1, observation->bucket_count - 1);
        ranks[number] = observation_bucket_ranks(observation, (int32_t)first, (int32_t)last);
    }
    return condition_at_edges(translation->arena, translation->interface, subject->observation,
                              ranks, count);
}

static const Condition *negated(Translation *translation, const Condition *test)
{
    if (test->kind != CONDITION_BUCKETS)
        return condition_not(translation->arena, test);
    g_autofree BucketRange *rest = g_new(BucketRange, (size_t)test->range_count + 1);
    int32_t count = buckets_complement(&translation->interface->observations[test->observation],
                                       test->ranges, test->range_count, rest);
    return condition_buckets(translation->arena, test->observation, rest, count);
}

static const Condition *relate(Translation *translation, const Expression *expression,
                               Operation operation, const Side *left, const Side *right)
{
    if (left->value == NULL || right->value == NULL)
        return translation_stop(translation, expression, "compares a bucket with what is not one");
    bool is_equality = operation == OPERATION_EQUAL || operation == OPERATION_NOT_EQUAL;
    if (left->value->type == TYPE_BOOL && is_equality && right->value->kind == CONDITION_CONSTANT)
        return (right->value->value.integer != 0) == (operation == OPERATION_EQUAL)
                   ? left->value
                   : negated(translation, left->value);
    return condition_relate(translation->arena, operation, left->value, right->value);
}

static Operation mirrored(Operation operation)
{
    switch (operation) {
    case OPERATION_LESS:
        return OPERATION_GREATER;
    case OPERATION_LESS_EQUAL:
        return OPERATION_GREATER_EQUAL;
    case OPERATION_GREATER:
        return OPERATION_LESS;
    case OPERATION_GREATER_EQUAL:
        return OPERATION_LESS_EQUAL;
    default:
        return operation;
    }
}

static const Condition *compare(Translation *translation, const Expression *expression,
                                const Side *sides)
{
    bool is_mirrored = sides[0].value != NULL && sides[0].value->kind == CONDITION_CONSTANT;
    const Side *subject = &sides[is_mirrored];
    const Side *bound = &sides[!is_mirrored];
    Operation operation = is_mirrored ? mirrored(expression->operation) : expression->operation;
    const Condition *test = NULL;
    int64_t rank = 0;
    Ranks ranks[2];
    if (find_rank(translation, subject, bound, &rank))
        test = test_ranks(translation, subject, ranks, comparison_ranks(operation, rank, ranks));
    return test != NULL ? test : relate(translation, expression, operation, subject, bound);
}

static const Condition *member_of_buckets(Translation *translation, const Expression *expression,
                                          const Side *sides)
{
    size_t count = (size_t)expression->operand_count - 1;
    g_autofree Ranks *ranks = g_new0(Ranks, count + 1);
    for (size_t item = 0; item < count; item++) {
        if (!find_rank(translation, &sides[0], &sides[item + 1], &ranks[item].first))
            return NULL;
        ranks[item].last = ranks[item].first;
    }
    if (expression->kind == EXPRESSION_IN_SET)
        return count > 0 ? test_ranks(translation, &sides[0], ranks, count) : NULL;
    ranks[0].last = ranks[1].first - (expression->kind == EXPRESSION_IN_RANGE_BELOW);
    return test_ranks(translation, &sides[0], ranks, 1);
}

static const Condition *member_of(Translation *translation, const Expression *expression,
                                  const Side *sides)
{
    const Condition *test = member_of_buckets(translation, expression, sides);
    size_t count = (size_t)expression->operand_count - 1;
    if (test != NULL || !translation_spend(translation, expression, count * sides[0].parts))
        return test;
    bool is_set = expression->kind == EXPRESSION_IN_SET;
    Operation upper =
        expression->kind == EXPRESSION_IN_RANGE ? OPERATION_LESS_EQUAL : OPERATION_LESS;
    const Condition **parts = ARENA_ARRAY(translation->arena, const Condition *, count);
    for (size_t item = 0; item < count; item++) {
        Operation bound = item == 0 ? OPERATION_GREATER_EQUAL : upper;
        parts[item] = relate(translation, expression, is_set ? OPERATION_EQUAL : bound, &sides[0],
                             &sides[item + 1]);
        if (parts[item] == NULL)
            return NULL;
    }
    test = condition_join(translation->arena, is_set ? OPERATION_OR : OPERATION_AND, parts, count);
    return expression->operands[0]->type->kind == TYPE_BOOL
               ? test
               : condition_as_one_test(translation->arena, test);
}

static const Condition *leave_to_simulator(Translation *translation, const Expression *expression,
                                           const Leftovers *leftovers)
{
    Condition *test = ARENA_NEW(translation->arena, Condition);
    *test = (Condition){.kind = CONDITION_SPEC_TEST,
                        .type = TYPE_BOOL,
                        .spec_test = (int32_t)leftovers->tests->len,
                        .spec_text = arena_string(translation->arena,
                                                  &leftovers->source->text[expression->span.offset],
                                                  expression->span.length)};
    SpecTest entry = {translation->agent, expression, translation->obstacle, translation->reason};
    g_array_append_val(leftovers->tests, entry);
    return test;
}

static const Condition *translate_logic(Translation *translation, const Expression *expression,
                                        const Scope *scope, const Leftovers *leftovers);

/* A long chain leans left, so it is walked rather than recursed into. */
static const Condition *translate_chain(Translation *translation, const Expression *chain,
                                        const Scope *scope, const Leftovers *leftovers)
{
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    g_ptr_array_add(pending, (void *)chain);
    while (pending->len > 0) {
        const Expression *next = g_ptr_array_steal_index(pending, pending->len - 1);
        if (is_logic(next) && next->operation == chain->operation) {
            for (int32_t number = next->operand_count - 1; number >= 0; number--)
                g_ptr_array_add(pending, (void *)next->operands[number]);
            continue;
        }
        const Condition *part = translate_logic(translation, next, scope, leftovers);
        if (part == NULL)
            return NULL;
        g_ptr_array_add(parts, (void *)part);
    }
    return condition_join(translation->arena, chain->operation,
                          (const Condition *const *)parts->pdata, parts->len);
}

/* `leftovers` is null where every part must be translated. */
static const Condition *translate_logic(Translation *translation, const Expression *expression,
                                        const Scope *scope, const Leftovers *leftovers)
{
    if (!is_logic(expression)) {
        const Condition *test = translate_value(translation, expression, scope);
        return test != NULL || leftovers == NULL
                   ? test
                   : leave_to_simulator(translation, expression, leftovers);
    }
    if (expression->operation != OPERATION_NOT)
        return translate_chain(translation, expression, scope, leftovers);
    const Condition *operand =
        translate_logic(translation, expression->operands[0], scope, leftovers);
    return operand != NULL ? negated(translation, operand) : NULL;
}

const Condition *translate_test(Translation *translation, const Expression *expression,
                                const Scope *scope)
{
    if (is_logic(expression))
        return translate_logic(translation, expression, scope, NULL);
    g_autofree Side *sides = g_new0(Side, (size_t)MAX(expression->operand_count, 2));
    for (int32_t number = 0; number < expression->operand_count; number++) {
        if (!read_side(translation, expression->operands[number], scope, &sides[number]))
            return NULL;
    }
    return expression->kind == EXPRESSION_OPERATION ? compare(translation, expression, sides)
                                                    : member_of(translation, expression, sides);
}

const Condition *condition_from_expression(Arena *arena, const Interface *interface,
                                           const Agent *agent, const Expression *expression,
                                           GArray *spec_tests, Diagnostics *diagnostics)
{
    Translation translation = {.arena = arena, .interface = interface, .agent = agent};
    Leftovers leftovers = {spec_tests, diagnostics->source};
    const Condition *condition =
        translate_logic(&translation, expression, NULL, spec_tests != NULL ? &leftovers : NULL);
    if (condition == NULL) {
        diagnostics_error(diagnostics, translation.obstacle,
                          "'requires' and 'never' cannot use this: it %s", translation.reason);
        diagnostics_help(diagnostics, "observe the condition as a bool, and test that");
    }
    return condition;
}
