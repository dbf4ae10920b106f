/* Makes regions from conditions, and counts the states in them. */
#include "policy/region.h"

#include <math.h>

/* A comparison may tie together this many values of all its observations but the last, and take
 * this much effort; then there may be this many unknowns. */
enum { TIED_VALUE_LIMIT = 1 << 17, COMPARISON_EFFORT_LIMIT = 1 << 22, UNKNOWN_LIMIT = 2048 };

/* A comparison being worked out by halving the ranks of each observation in turn. */
typedef struct {
    DiagramSpace *space;
    const Condition *test;
    uint64_t observations;
    size_t parts;
    size_t effort_limit;
    Ranks box[OBSERVATION_LIMIT];
} Halving;

static const Diagram *rule_and(DiagramSpace *space, const Diagram *left, const Diagram *right,
                               G_GNUC_UNUSED const void *user)
{
    if (left == space->none || right == space->all || left == right)
        return left;
    return right == space->none || left == space->all ? right : NULL;
}

static const Diagram *rule_or(DiagramSpace *space, const Diagram *left, const Diagram *right,
                              G_GNUC_UNUSED const void *user)
{
    if (left == space->all || right == space->none || left == right)
        return left;
    return right == space->all || left == space->none ? right : NULL;
}

static const Diagram *rule_without(DiagramSpace *space, const Diagram *left, const Diagram *right,
                                   G_GNUC_UNUSED const void *user)
{
    if (left == space->none || right == space->all || left == right)
        return space->none;
    return right == space->none ? left : NULL;
}

static const Diagram *rule_same_leaf(DiagramSpace *space, const Diagram *left, const Diagram *right,
                                     G_GNUC_UNUSED const void *user)
{
    if (!diagram_is_leaf(left))
        return NULL;
    return left == right ? space->all : space->none;
}

const Region *region_and(DiagramSpace *space, const Region *left, const Region *right)
{
    return diagram_combine(space, left, right, rule_and, NULL);
}

const Region *region_or(DiagramSpace *space, const Region *left, const Region *right)
{
    return diagram_combine(space, left, right, rule_or, NULL);
}

const Region *region_union(DiagramSpace *space, const Region *const *regions, size_t count)
{
    return count > 0 ? diagram_fold(space, regions, count, rule_or, NULL) : space->none;
}

const Region *region_without(DiagramSpace *space, const Region *left, const Region *right)
{
    return diagram_combine(space, left, right, rule_without, NULL);
}

const Region *region_of_leaf(DiagramSpace *space, const Diagram *diagram, const Diagram *leaf)
{
    return diagram_combine(space, diagram, leaf, rule_same_leaf, NULL);
}

const Region *region_of_ranks(DiagramSpace *space, int32_t variable, const Ranks *ranks,
                              size_t count)
{
    Ranks rest = diagram_variable_ranks(space, variable);
    g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(DiagramEdge));
    for (size_t number = 0; number < count; number++) {
        if (ranks[number].first > ranks[number].last)
            continue;
        if (ranks[number].first > rest.first)
            diagram_edges_add(edges, ranks[number].first - 1, space->none);
        diagram_edges_add(edges, ranks[number].last, space->all);
        rest.first = ranks[number].last + 1;
    }
    if (rest.first <= rest.last)
        diagram_edges_add(edges, rest.last, space->none);
    return diagram_node(space, variable, edges);
}

static const Region *region_of_buckets(DiagramSpace *space, const Condition *test)
{
    const Observation *observation = &space->interface->observations[test->observation];
    g_autofree Ranks *ranks = condition_bucket_ranks(test, observation);
    return region_of_ranks(space, test->observation, ranks, (size_t)test->range_count);
}

static const Region *halve_from(Halving *halving, int32_t variable);

/* False if it takes too long. */
static bool halve(Halving *halving, int32_t variable, Ranks ranks, GArray *edges)
{
    DiagramSpace *space = halving->space;
    if (!diagram_spend(space, halving->parts) || space->effort > halving->effort_limit)
        return false;
    halving->box[variable] = ranks;
    bool holds = false;
    const Region *child = NULL;
    if (condition_is_settled(halving->test, space->interface, halving->box, &holds)) {
        child = holds ? space->all : space->none;
    } else if (ranks.first == ranks.last) {
        child = halve_from(halving, variable + 1);
    } else {
        int64_t middle = ranks.first + (ranks.last - ranks.first) / 2;
        return halve(halving, variable, (Ranks){ranks.first, middle}, edges) &&
               halve(halving, variable, (Ranks){middle + 1, ranks.last}, edges);
    }
    if (child != NULL)
        diagram_edges_add(edges, ranks.last, child);
    return child != NULL;
}

static const Region *halve_from(Halving *halving, int32_t variable)
{
    while ((halving->observations >> variable & 1) == 0)
        variable++;
    Ranks all = diagram_variable_ranks(halving->space, variable);
    g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(DiagramEdge));
    bool is_done = halve(halving, variable, all, edges);
    halving->box[variable] = all;
    return is_done ? diagram_node(halving->space, variable, edges) : NULL;
}

static size_t count_parts(const Condition *condition)
{
    size_t parts = 1;
    for (int32_t number = 0; number < condition->operand_count; number++)
        parts += count_parts(condition->operands[number]);
    return parts;
}

/* Null if the comparison ties too many values together. */
static const Region *work_out(DiagramSpace *space, const Condition *test)
{
    Halving halving = {.space = space,
                       .test = test,
                       .observations = condition_observations(test),
                       .parts = count_parts(test),
                       /* Leave effort for the rest, however many comparisons are too hard. */
                       .effort_limit = MIN(space->effort + COMPARISON_EFFORT_LIMIT,
                                           (space->effort + DIAGRAM_EFFORT_LIMIT) / 2)};
    double tied = 1;
    for (int32_t number = 0; number < space->interface->observation_count; number++) {
        Ranks all = halving.box[number] = diagram_variable_ranks(space, number);
        if ((halving.observations >> number & 1) != 0 && halving.observations >> number > 1)
            tied *= (double)(all.last - all.first + 1);
    }
    bool holds = false;
    if (condition_is_settled(test, space->interface, halving.box, &holds))
        return holds ? space->all : space->none;
    return tied <= TIED_VALUE_LIMIT ? halve_from(&halving, 0) : NULL;
}

static const Region *new_unknown(DiagramSpace *space, const Condition *test)
{
    space->is_spent |= space->unknowns->len == UNKNOWN_LIMIT;
    if (space->is_spent)
        return space->none;
    int32_t variable = space->interface->observation_count + (int32_t)space->unknowns->len;
    g_ptr_array_add(space->unknowns, (void *)test);
    return region_of_ranks(space, variable, &(Ranks){1, 1}, 1);
}

static const Region *region_of_test(DiagramSpace *space, const Condition *test)
{
    g_autoptr(GString) text = g_string_new(NULL);
    condition_print(text, test, space->interface);
    const Region *region = g_hash_table_lookup(space->tests, text->str);
    if (region != NULL)
        return region;
    if (test->kind != CONDITION_SPEC_TEST)
        region = work_out(space, test);
    if (region == NULL)
        region = new_unknown(space, test);
    g_hash_table_insert(space->tests, g_strdup(text->str), (void *)region);
    return region;
}

static bool may_be_nan(const Condition *number)
{
    return number->type == TYPE_FLOAT &&
           (number->kind == CONDITION_OPERATION || number->kind == CONDITION_CONDITIONAL);
}

/* Each comparison is restated with `==`, `<` or `<=`, so that a test and its opposite or its mirror
 * image share one unknown. */
static const Region *region_of_comparison(DiagramSpace *space, const Condition *test)
{
    Operation operation = test->operation;
    const Condition *left = test->operands[0];
    const Condition *right = test->operands[1];
    if (left->kind == CONDITION_INPUT && right->kind == CONDITION_CONSTANT &&
        (left->type != TYPE_FLOAT || !isnan(right->value.real))) {
        const Observation *observation = &space->interface->observations[left->observation];
        Ranks ranks[2];
        size_t count =
            comparison_ranks(operation, observation_rank(observation, right->value), ranks);
        for (size_t number = 0; number < count; number++)
            ranks[number] = (Ranks){MAX(ranks[number].first, observation_ranks(observation).first),
                                    MIN(ranks[number].last, observation_ranks(observation).last)};
        return region_of_ranks(space, left->observation, ranks, count);
    }
    bool is_inclusive = operation == OPERATION_LESS_EQUAL || operation == OPERATION_GREATER_EQUAL;
    bool is_mirrored = operation == OPERATION_GREATER || operation == OPERATION_GREATER_EQUAL;
    bool is_opposite = operation == OPERATION_NOT_EQUAL;
    if (operation == OPERATION_EQUAL || operation == OPERATION_NOT_EQUAL) {
        operation = OPERATION_EQUAL;
    } else if (is_inclusive && (may_be_nan(left) || may_be_nan(right))) {
        operation = OPERATION_LESS_EQUAL;
    } else {
        operation = OPERATION_LESS;
        is_opposite = is_inclusive;
        is_mirrored ^= is_inclusive;
    }
    const Region *region =
        region_of_test(space, condition_relate(space->arena, operation, is_mirrored ? right : left,
                                               is_mirrored ? left : right));
    return is_opposite ? region_without(space, space->all, region) : region;
}

static const Region *either(DiagramSpace *space, const Region *test, const Region *then,
                            const Region *otherwise)
{
    const Region *chosen = region_and(space, then, test);
    return region_or(space, chosen, region_without(space, otherwise, test));
}

static const Region *region_of_logic(DiagramSpace *space, const Condition *condition)
{
    size_t count = (size_t)condition->operand_count;
    g_autofree const Region **parts = g_new0(const Region *, MAX(count, 3));
    for (size_t number = 0; number < count; number++)
        parts[number] = region_of(space, condition->operands[number]);
    if (condition->kind == CONDITION_CONDITIONAL)
        return either(space, parts[0], parts[1], parts[2]);
    if (condition->operation == OPERATION_NOT)
        return region_without(space, space->all, parts[0]);
    if (!operation_compares(condition->operation))
        return diagram_fold(space, parts, count,
                            condition->operation == OPERATION_AND ? rule_and : rule_or, NULL);
    const Region *rows[2];
    for (int32_t left = 0; left < 2; left++) {
        const Region *cells[2];
        for (int32_t right = 0; right < 2; right++) {
            BtqValue values[3] = {{.integer = left}, {.integer = right}};
            cells[right] =
                condition_operate(condition, values).integer != 0 ? space->all : space->none;
        }
        rows[left] = either(space, parts[1], cells[1], cells[0]);
    }
    return either(space, parts[0], rows[1], rows[0]);
}

const Region *region_of(DiagramSpace *space, const Condition *condition)
{
    if (condition == NULL || condition->kind == CONDITION_CONSTANT)
        return condition == NULL || condition->value.integer != 0 ? space->all : space->none;
    if (condition->kind == CONDITION_BUCKETS)
        return region_of_buckets(space, condition);
    if (condition->kind == CONDITION_SPEC_TEST)
        return region_of_test(space, condition);
    return condition->operands[0]->type == TYPE_BOOL ? region_of_logic(space, condition)
                                                     : region_of_comparison(space, condition);
}

const Region *region_valid(DiagramSpace *space, const Interface *interface)
{
    const Condition *ruled_out =
        condition_join(space->arena, OPERATION_OR, interface->nevers, interface->never_count);
    return region_without(space, space->all, region_of(space, ruled_out));
}

/* The states of observation `from` and those after it. `counts` keeps each node's own. */
static double count_states(const DiagramSpace *space, const Region *region, int32_t from,
                           GHashTable *counts)
{
    const Interface *interface = space->interface;
    double skipped = 1;
    for (; from < MIN(region->variable, interface->observation_count); from++)
        skipped *= (double)interface->observations[from].bucket_count;
    if (from == interface->observation_count)
        return region == space->none ? 0 : skipped;
    double *count = g_hash_table_lookup(counts, region);
    if (count == NULL) {
        count = ARENA_NEW(space->arena, double);
        g_hash_table_insert(counts, (void *)region, count);
        const Observation *observation = &interface->observations[from];
        int64_t start = 0;
        for (uint32_t edge = 0; edge < region->edge_count; edge++) {
            int64_t last = region->edges[edge].last;
            int64_t end = last - observation->low + 1;
            if (observation->edges != NULL)
                end =
                    edge + 1 == region->edge_count
                        ? observation->bucket_count
                        : observation_bucket(observation, observation_value(observation, last)) + 1;
            *count += (double)(end - start) *
                      count_states(space, region->edges[edge].child, from + 1, counts);
            start = end;
        }
    }
    return skipped * *count;
}

double interface_count_valid_states(const Interface *interface)
{
    g_autoptr(DiagramSpace) space = diagram_space_new(interface);
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    const Region *valid = region_valid(space, interface);
    return space->is_spent ? interface->state_count : count_states(space, valid, 0, counts);
}
