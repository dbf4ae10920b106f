/* Builds conditions, and answers questions about their shape. The builders work constants out but
 * never merge two tests, since a tree's size counts the tests as they were written. */
#include "policy/condition.h"

/* The most numbers that a set test lists; a larger set is written as ranges. */
enum { LISTED_VALUE_LIMIT = 256 };

static Condition *condition_new(Arena *arena, Condition condition)
{
    return arena_copy(arena, &condition, 1, sizeof condition);
}

const Condition *condition_number(Arena *arena, TypeKind type, BtqValue value)
{
    return condition_new(arena,
                         (Condition){.kind = CONDITION_CONSTANT, .type = type, .value = value});
}

const Condition *condition_constant(Arena *arena, bool value)
{
    return condition_number(arena, TYPE_BOOL, (BtqValue){.integer = value});
}

const Condition *condition_buckets(Arena *arena, int32_t observation, const BucketRange *ranges,
                                   int32_t range_count)
{
    return condition_new(
        arena, (Condition){.kind = CONDITION_BUCKETS,
                           .type = TYPE_BOOL,
                           .observation = observation,
                           .ranges = arena_copy(arena, ranges, (size_t)range_count, sizeof *ranges),
                           .range_count = range_count});
}

const Condition *condition_input(Arena *arena, const Interface *interface, int32_t observation)
{
    TypeKind type = interface->observations[observation].type;
    if (type == TYPE_BOOL)
        return condition_buckets(arena, observation, &(BucketRange){1, 1}, 1);
    return condition_new(arena, (Condition){.kind = CONDITION_INPUT,
                                            .type = type == TYPE_FLOAT ? TYPE_FLOAT : TYPE_INT,
                                            .observation = observation});
}

const Condition *condition_apply(Arena *arena, Condition shape, const Condition *const *operands,
                                 int32_t count)
{
    if (shape.kind == CONDITION_CONDITIONAL && operands[0]->kind == CONDITION_CONSTANT)
        return operands[operands[0]->value.integer != 0 ? 1 : 2];
    shape.operands = arena_copy(arena, operands, (size_t)count, sizeof(const Condition *));
    shape.operand_count = count;
    for (int32_t number = 0; number < count; number++) {
        if (operands[number]->kind != CONDITION_CONSTANT)
            return condition_new(arena, shape);
    }
    return condition_number(arena, shape.type, condition_evaluate(&shape, NULL, NULL));
}

static Condition bool_operation(Operation operation)
{
    return (Condition){.kind = CONDITION_OPERATION, .type = TYPE_BOOL, .operation = operation};
}

const Condition *condition_relate(Arena *arena, Operation operation, const Condition *left,
                                  const Condition *right)
{
    return condition_apply(arena, bool_operation(operation), (const Condition *[]){left, right}, 2);
}

const Condition *condition_choose(Arena *arena, const Condition *test, const Condition *then,
                                  const Condition *otherwise)
{
    if (then->type == TYPE_BOOL && then->kind == CONDITION_CONSTANT)
        return then->value.integer != 0
                   ? condition_or(arena, test, otherwise)
                   : condition_and(arena, condition_not(arena, test), otherwise);
    if (otherwise->type == TYPE_BOOL && otherwise->kind == CONDITION_CONSTANT)
        return otherwise->value.integer != 0 ? condition_or(arena, condition_not(arena, test), then)
                                             : condition_and(arena, test, then);
    return condition_apply(arena, (Condition){.kind = CONDITION_CONDITIONAL, .type = then->type},
                           (const Condition *[]){test, then, otherwise}, 3);
}

const Condition *condition_not(Arena *arena, const Condition *operand)
{
    if (condition_is_operation(operand, OPERATION_NOT))
        return operand->operands[0];
    return condition_apply(arena, bool_operation(OPERATION_NOT), &operand, 1);
}

const Condition *condition_join(Arena *arena, Operation operation, const Condition *const *operands,
                                size_t count)
{
    bool neutral = operation == OPERATION_AND;
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    for (size_t number = 0; number < count; number++) {
        const Condition *operand = operands[number];
        if (operand->kind == CONDITION_CONSTANT) {
            if ((operand->value.integer != 0) != neutral)
                return operand;
        } else if (condition_is_operation(operand, operation) && !operand->is_one_test) {
            for (int32_t inner = 0; inner < operand->operand_count; inner++)
                g_ptr_array_add(kept, (void *)operand->operands[inner]);
        } else {
            g_ptr_array_add(kept, (void *)operand);
        }
    }
    if (kept->len <= 1)
        return kept->len == 1 ? kept->pdata[0] : condition_constant(arena, neutral);
    return condition_apply(arena, bool_operation(operation), (const Condition *const *)kept->pdata,
                           (int32_t)kept->len);
}

const Condition *condition_and(Arena *arena, const Condition *left, const Condition *right)
{
    return condition_join(arena, OPERATION_AND, (const Condition *[]){left, right}, 2);
}

const Condition *condition_or(Arena *arena, const Condition *left, const Condition *right)
{
    return condition_join(arena, OPERATION_OR, (const Condition *[]){left, right}, 2);
}

const Condition *condition_as_one_test(Arena *arena, const Condition *condition)
{
    if (!condition_is_operation(condition, OPERATION_AND) &&
        !condition_is_operation(condition, OPERATION_OR))
        return condition;
    Condition *marked = condition_new(arena, *condition);
    marked->is_one_test = true;
    return marked;
}

int32_t buckets_complement(const Observation *observation, const BucketRange *ranges, int32_t count,
                           BucketRange *rest)
{
    int32_t rest_count = 0;
    int64_t next = 0;
    for (int32_t number = 0; number <= count; number++) {
        int64_t end = number < count ? ranges[number].first : observation->bucket_count;
        if (next < end)
            rest[rest_count++] = (BucketRange){(int32_t)next, (int32_t)(end - 1)};
        if (number < count)
            next = (int64_t)ranges[number].last + 1;
    }
    return rest_count;
}

bool buckets_are_one_test(const Observation *observation, const BucketRange *ranges, int32_t count)
{
    if (count <= 1 || observation_bucket_name(observation, 0) != NULL ||
        (count == 2 && ranges[0].first == 0 && ranges[1].last == observation->bucket_count - 1))
        return true;
    if (observation->edges != NULL)
        return false;
    int64_t inside = 0;
    for (int32_t number = 0; number < count; number++)
        inside += (int64_t)ranges[number].last - ranges[number].first + 1;
    return MIN(inside, observation->bucket_count - inside) <= LISTED_VALUE_LIMIT;
}

const Condition *condition_in_buckets(Arena *arena, const Interface *interface, int32_t observation,
                                      const BucketRange *ranges, int32_t range_count)
{
    const Observation *tested = &interface->observations[observation];
    if (range_count == 0 || (ranges[0].first == 0 && ranges[0].last == tested->bucket_count - 1))
        return condition_constant(arena, range_count != 0);
    if (buckets_are_one_test(tested, ranges, range_count))
        return condition_buckets(arena, observation, ranges, range_count);
    const Condition **parts = ARENA_ARRAY(arena, const Condition *, (size_t)range_count);
    for (int32_t number = 0; number < range_count; number++)
        parts[number] = condition_buckets(arena, observation, &ranges[number], 1);
    return condition_join(arena, OPERATION_OR, parts, (size_t)range_count);
}

/* The ranks that the observation can have, with those that touch made one. */
static GArray *possible_ranks(const Observation *observation, const Ranks *ranks, size_t count)
{
    Ranks all = observation_ranks(observation);
    GArray *kept = g_array_new(FALSE, FALSE, sizeof(Ranks));
    for (size_t number = 0; number < count; number++) {
        Ranks next = {MAX(ranks[number].first, all.first), MIN(ranks[number].last, all.last)};
        if (next.first > next.last)
            continue;
        Ranks *latest = kept->len > 0 ? &g_array_index(kept, Ranks, kept->len - 1) : NULL;
        if (latest != NULL && next.first <= latest->last + 1)
            latest->last = MAX(latest->last, next.last);
        else
            g_array_append_val(kept, next);
    }
    return kept;
}

/* Buckets with no values are counted in at either end of the range, so that a test of all that lies
 * above or below an edge stays one. */
static bool find_buckets(const Observation *observation, Ranks ranks, BucketRange *buckets)
{
    Ranks all = observation_ranks(observation);
    *buckets = (BucketRange){0, (int32_t)(observation->bucket_count - 1)};
    if (ranks.first > all.first)
        buckets->first =
            observation_bucket(observation, observation_value(observation, ranks.first));
    if (ranks.last < all.last)
        buckets->last = observation_bucket(observation, observation_value(observation, ranks.last));
    Ranks whole = observation_bucket_ranks(observation, buckets->first, buckets->last);
    return whole.first == ranks.first && whole.last == ranks.last;
}

const Condition *condition_at_edges(Arena *arena, const Interface *interface, int32_t observation,
                                    const Ranks *ranks, size_t count)
{
    const Observation *tested = &interface->observations[observation];
    if (tested->bucket_count > INT32_MAX)
        return NULL;
    g_autoptr(GArray) possible = possible_ranks(tested, ranks, count);
    g_autofree BucketRange *ranges = g_new0(BucketRange, possible->len + 1);
    for (guint number = 0; number < possible->len; number++) {
        if (!find_buckets(tested, g_array_index(possible, Ranks, number), &ranges[number]))
            return NULL;
    }
    if (!buckets_are_one_test(tested, ranges, (int32_t)possible->len))
        return NULL;
    return condition_in_buckets(arena, interface, observation, ranges, (int32_t)possible->len);
}

static const Condition *compare_raw(Arena *arena, const Condition *input, Operation operation,
                                    BtqValue value)
{
    return condition_relate(arena, operation, input, condition_number(arena, input->type, value));
}

/* Of two neighbouring floats, the one that a person wrote is the one with fewer digits. */
static bool is_rounder(const Observation *observation, int64_t rank, int64_t other)
{
    g_autoptr(GString) text = g_string_new(NULL);
    observation_print_value(text, observation, observation_value(observation, rank));
    size_t length = text->len;
    observation_print_value(text, observation, observation_value(observation, other));
    return observation->type == TYPE_FLOAT && length < text->len - length;
}

static const Condition *within_raw(Arena *arena, const Observation *observation,
                                   const Condition *input, Ranks ranks)
{
    Ranks all = observation_ranks(observation);
    BtqValue first = observation_value(observation, ranks.first);
    if (ranks.first == ranks.last && ranks.first > all.first && ranks.last < all.last)
        return compare_raw(arena, input, OPERATION_EQUAL, first);
    const Condition *above = condition_constant(arena, true);
    const Condition *below = above;
    bool is_strict =
        ranks.first > all.first && is_rounder(observation, ranks.first - 1, ranks.first);
    if (is_strict)
        above = compare_raw(arena, input, OPERATION_GREATER,
                            observation_value(observation, ranks.first - 1));
    else if (ranks.first > all.first)
        above = compare_raw(arena, input, OPERATION_GREATER_EQUAL, first);
    if (ranks.last < all.last && ranks.last + 1 < all.last &&
        is_rounder(observation, ranks.last + 1, ranks.last))
        below = compare_raw(arena, input, OPERATION_LESS,
                            observation_value(observation, ranks.last + 1));
    else if (ranks.last < all.last)
        below = compare_raw(arena, input, OPERATION_LESS_EQUAL,
                            observation_value(observation, ranks.last));
    const Condition *both = condition_and(arena, above, below);
    return is_strict ? both : condition_as_one_test(arena, both);
}

const Condition *condition_in_ranks(Arena *arena, const Interface *interface, int32_t observation,
                                    const Ranks *ranks, size_t count)
{
    const Condition *whole = condition_at_edges(arena, interface, observation, ranks, count);
    if (whole != NULL)
        return whole;
    const Observation *tested = &interface->observations[observation];
    const Condition *input = condition_input(arena, interface, observation);
    g_autoptr(GArray) possible = possible_ranks(tested, ranks, count);
    const Condition **parts = ARENA_ARRAY(arena, const Condition *, possible->len);
    for (guint number = 0; number < possible->len; number++) {
        const Ranks *part = &g_array_index(possible, Ranks, number);
        parts[number] = condition_at_edges(arena, interface, observation, part, 1);
        if (parts[number] == NULL)
            parts[number] = within_raw(arena, tested, input, *part);
    }
    return condition_join(arena, OPERATION_OR, parts, possible->len);
}

Ranks *condition_bucket_ranks(const Condition *test, const Observation *observation)
{
    Ranks *ranks = g_new0(Ranks, (size_t)test->range_count + 1);
    for (int32_t number = 0; number < test->range_count; number++)
        ranks[number] = observation_bucket_ranks(observation, test->ranges[number].first,
                                                 test->ranges[number].last);
    return ranks;
}

size_t comparison_ranks(Operation operation, int64_t value, Ranks ranks[2])
{
    bool has_less = operation == OPERATION_LESS || operation == OPERATION_LESS_EQUAL;
    bool has_greater = operation == OPERATION_GREATER || operation == OPERATION_GREATER_EQUAL;
    if (operation == OPERATION_NOT_EQUAL) {
        ranks[0] = (Ranks){INT64_MIN, value - 1};
        ranks[1] = (Ranks){value + 1, INT64_MAX};
        return 2;
    }
    ranks[0].first = has_less ? INT64_MIN : value + (operation == OPERATION_GREATER);
    ranks[0].last = has_greater ? INT64_MAX : value - (operation == OPERATION_LESS);
    return 1;
}

const Condition *condition_compare(Arena *arena, const Interface *interface, int32_t observation,
                                   Operation operation, BtqValue value)
{
    Ranks ranks[2];
    int64_t rank = observation_rank(&interface->observations[observation], value);
    size_t count = comparison_ranks(operation, rank, ranks);
    const Condition *test = condition_at_edges(arena, interface, observation, ranks, count);
    if (test != NULL)
        return test;
    return compare_raw(arena, condition_input(arena, interface, observation), operation, value);
}

uint64_t condition_observations(const Condition *condition)
{
    if (condition->kind == CONDITION_BUCKETS || condition->kind == CONDITION_INPUT)
        return UINT64_C(1) << condition->observation;
    uint64_t observations = 0;
    for (int32_t number = 0; number < condition->operand_count; number++)
        observations |= condition_observations(condition->operands[number]);
    return observations;
}

bool condition_is_discrete(const Condition *condition, const Interface *interface)
{
    if (condition->kind == CONDITION_SPEC_TEST)
        return false;
    if (condition->kind == CONDITION_INPUT)
        return interface->observations[condition->observation].edges == NULL;
    for (int32_t number = 0; number < condition->operand_count; number++) {
        if (!condition_is_discrete(condition->operands[number], interface))
            return false;
    }
    return true;
}

size_t condition_test_count(const Condition *condition)
{
    if (condition->is_one_test || condition->kind == CONDITION_BUCKETS ||
        condition->kind == CONDITION_SPEC_TEST)
        return 1;
    size_t count = condition->kind == CONDITION_OPERATION &&
                   operation_compares(condition->operation) &&
                   condition->operands[0]->type != TYPE_BOOL;
    for (int32_t number = 0; number < condition->operand_count; number++)
        count += condition_test_count(condition->operands[number]);
    return count;
}
