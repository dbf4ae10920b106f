/* Gathers cuts from tests, and works tests out on a sample of each class. */
#include "emit/axes.h"

#include <math.h>

size_t term_operation_count(const Term *term)
{
    size_t count = 0;
    if (term->kind == TERM_CALL) {
        for (const Step *step = term->routine->body.first; step != NULL; step = step->next)
            count += step->term != NULL ? term_operation_count(step->term) : 40;
    } else if (term->kind == TERM_WITHIN) {
        count = 1 + (term->low != INT32_MIN && term->high != INT32_MAX && term->low != term->high);
    } else if (term->kind != TERM_NOT) {
        count = (size_t)MAX(term->operand_count - 1,
                            term->kind == TERM_INPUT && term->type == TYPE_BOOL);
    }
    for (int32_t i = 0; i < term->operand_count; i++)
        count += term_operation_count(term->operands[i]);
    return count;
}

/* The input that a test cuts, or null. */
static const Term *input_cut_by(const Term *test)
{
    if (test->kind == TERM_INPUT)
        return test;
    bool is_cut =
        test->kind == TERM_WITHIN ||
        ((test->kind == TERM_LESS || test->kind == TERM_LESS_EQUAL) &&
         test->operands[1]->kind == TERM_CONSTANT && test->operands[1]->value.real < INFINITY);
    return is_cut && test->operands[0]->kind == TERM_INPUT ? test->operands[0] : NULL;
}

Axis *axes_find(Axes *axes, const Term *subject)
{
    if (subject->kind == TERM_INPUT)
        return axes->by_input[subject->number];
    for (int32_t i = 0; i < axes->count; i++) {
        if (axes->list[i].cuts.input == subject)
            return &axes->list[i];
    }
    return NULL;
}

static void add_cut(Axes *axes, const Term *subject, BtqValue cut)
{
    Axis *axis = axes_find(axes, subject);
    if (axis == NULL) {
        axes->has_overflowed |= axes->count == AXIS_LIMIT;
        if (axes->has_overflowed)
            return;
        axis = &axes->list[axes->count++];
        *axis = (Axis){.cuts.input = subject, .gathered = g_array_new(FALSE, FALSE, sizeof cut)};
        if (subject->kind == TERM_INPUT)
            axes->by_input[subject->number] = axis;
    }
    g_array_append_val(axis->gathered, cut);
}

void axes_add_test(Axes *axes, const Term *test)
{
    add_cut(axes, test, (BtqValue){1});
}

static bool is_logic(const Term *test)
{
    return test->kind == TERM_NOT || test->kind == TERM_AND || test->kind == TERM_OR;
}

const Term *axes_sole_input(const Term *test)
{
    if (!is_logic(test))
        return input_cut_by(test);
    const Term *input = axes_sole_input(test->operands[0]);
    for (int32_t i = 1; input != NULL && i < test->operand_count; i++) {
        const Term *other = axes_sole_input(test->operands[i]);
        if (other == NULL || other->number != input->number)
            return NULL;
    }
    return input;
}

void axes_gather(Axes *axes, const Term *test)
{
    const Term *input = input_cut_by(test);
    if (is_logic(test)) {
        for (int32_t i = 0; i < test->operand_count; i++)
            axes_gather(axes, test->operands[i]);
    } else if (input == NULL || input == test) {
        axes_add_test(axes, test);
    } else if (test->kind == TERM_WITHIN) {
        if (test->low != INT32_MIN)
            add_cut(axes, input, (BtqValue){test->low});
        if (test->high != INT32_MAX)
            add_cut(axes, input, (BtqValue){test->high + 1});
    } else {
        float edge = test->operands[1]->value.real;
        add_cut(axes, input,
                (BtqValue){.real = test->kind == TERM_LESS ? edge : nextafterf(edge, INFINITY)});
    }
}

static int compare_ints(gconstpointer left, gconstpointer right)
{
    const BtqValue *a = left;
    const BtqValue *b = right;
    return (a->integer > b->integer) - (a->integer < b->integer);
}

static int compare_floats(gconstpointer left, gconstpointer right)
{
    const BtqValue *a = left;
    const BtqValue *b = right;
    return (a->real > b->real) - (a->real < b->real);
}

static void sort_cuts(Arena *arena, Axis *axis)
{
    g_autoptr(GArray) gathered = g_steal_pointer(&axis->gathered);
    GCompareFunc compare = axis->cuts.input->type == TYPE_FLOAT ? compare_floats : compare_ints;
    g_array_sort(gathered, compare);
    BtqValue *values = arena_copy(arena, gathered->data, gathered->len, sizeof(BtqValue));
    int32_t count = 1;
    for (guint i = 1; i < gathered->len; i++) {
        if (compare(&values[i], &values[count - 1]) != 0)
            values[count++] = values[i];
    }
    axis->cuts = (Cuts){axis->cuts.input, values, count};
}

bool axes_hold(Axes *axes, const Term *test)
{
    if (test->kind == TERM_NOT)
        return !axes_hold(axes, test->operands[0]);
    if (is_logic(test)) {
        bool decider = test->kind == TERM_OR;
        for (int32_t i = 0; i < test->operand_count; i++) {
            if (axes_hold(axes, test->operands[i]) == decider)
                return decider;
        }
        return !decider;
    }
    axes->tests_made++;
    const Term *input = input_cut_by(test);
    if (input == NULL || input == test)
        return axes_find(axes, test)->rank != 0;
    BtqValue sample = axes_find(axes, input)->sample;
    if (test->kind == TERM_WITHIN)
        return sample.integer >= test->low && sample.integer <= test->high;
    float edge = test->operands[1]->value.real;
    return test->kind == TERM_LESS ? sample.real < edge : sample.real <= edge;
}

void axis_set_rank(Axis *axis, int32_t rank)
{
    axis->rank = rank;
    if (rank > 0)
        axis->sample = axis->cuts.values[rank - 1];
    else if (axis->cuts.input->type == TYPE_FLOAT)
        axis->sample.real = -INFINITY;
    else
        axis->sample.integer = INT32_MIN;
}

bool axes_complete(Arena *arena, Axes *axes)
{
    for (int32_t i = 0; i < axes->count; i++) {
        sort_cuts(arena, &axes->list[i]);
        axis_set_rank(&axes->list[i], 0);
    }
    return !axes->has_overflowed;
}

Cost axes_cost(const Axes *axes)
{
    Cost cost = {0};
    for (const Axis *axis = axes->list; axis < axes->list + axes->count; axis++) {
        Cost ranking = cuts_cost(&axis->cuts);
        cost.operations += 1 + ranking.operations;
        cost.look_ups += ranking.look_ups;
        if (axis->cuts.input->kind != TERM_INPUT)
            cost.operations += term_operation_count(axis->cuts.input);
    }
    return cost;
}
