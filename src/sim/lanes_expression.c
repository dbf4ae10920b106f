/* Expressions in lanes. Operands are worked out in order and their values never change, so the
 * language's order of evaluation needs no care here. */
#include "sim/lanes.h"

enum { MOST_EDGES = 64, DEEPEST_EXPANSION = 400 };

Code lanes_scalar(Lanes *lanes, const Expression *expression)
{
    return lanes_evaluate(lanes, expression).leaves[0];
}

void lanes_check_handle(Lanes *lanes, const Expression *handle)
{
    Code code = lanes_scalar(lanes, handle);
    if (code.low < 0)
        lanes_fail_where(lanes, 1, "%s < 0", code.text);
}

Code lanes_observation(Lanes *lanes, const ModelObservation *observation)
{
    Code value = lanes_scalar(lanes, observation->value);
    if (observation->type->kind == TYPE_FLOAT)
        lanes_fail_where(lanes, 1, "btq_lanes_is_nan(%s)", value.text);
    return value;
}

static Code as_integer(Lanes *lanes, Code value)
{
    if (value.type->kind != TYPE_BOOL)
        return value;
    Code number = lanes_define(lanes, lanes_type(TYPE_INT), 1, "%s & 1", value.text);
    number.low = value.low;
    number.high = value.high;
    return number;
}

Code lanes_bucket(Lanes *lanes, const ModelObservation *observation, Code value)
{
    const Observation *cut = generator_observation(lanes->generator, observation);
    const Type *integer = lanes_type(TYPE_INT);
    Code bucket = lanes_integer(lanes, 0);
    if (cut->edges == NULL && cut->bucket_count > 1) {
        bucket = as_integer(lanes, value);
        if (cut->low != 0)
            bucket = lanes_define(lanes, integer, 1, "btq_lanes_subtract(%s, %s)", bucket.text,
                                  lanes_integer(lanes, cut->low).text);
        return bucket;
    }
    if (cut->bucket_count > MOST_EDGES)
        return lanes_refuse(lanes);
    for (int64_t edge = 0; edge < cut->bucket_count - 1; edge++)
        bucket = lanes_define(lanes, integer, 2, "%s - (%s >= %s)", bucket.text, value.text,
                              generate_edge(lanes->generator, cut, edge));
    return bucket;
}

Mask lanes_equal(Lanes *lanes, Leaves left, Leaves right)
{
    Mask equal = ALL_LANES;
    for (int32_t leaf = 0; leaf < left.count && !lanes->is_refused; leaf++) {
        Code operands[] = {left.leaves[leaf], right.leaves[leaf]};
        Code same = lanes_operation(lanes, OPERATION_EQUAL, lanes_type(TYPE_BOOL), operands);
        equal = mask_and(lanes, equal, mask_of(same));
    }
    return equal;
}

static Code convert(Lanes *lanes, Code value, const Type *type)
{
    if (type->kind == TYPE_FLOAT && value.type->kind != TYPE_FLOAT)
        return lanes_define(lanes, type, 1, "btq_lanes_widen(%s)", as_integer(lanes, value).text);
    if (type->kind == TYPE_FLOAT || type->kind == TYPE_AGENT ||
        (type->kind == TYPE_BOOL && value.type->kind == TYPE_BOOL))
        return value;
    value = as_integer(lanes, value);
    if (value.low < type->low)
        lanes_fail_where(lanes, 1, "%s < %s", value.text, lanes_integer(lanes, type->low).text);
    if (value.high > type->high)
        lanes_fail_where(lanes, 1, "%s > %s", value.text, lanes_integer(lanes, type->high).text);
    if (type->kind == TYPE_BOOL)
        return lanes_define(lanes, type, 1, "%s != 0", value.text);
    value.type = type;
    value.low = CLAMP(value.low, type->low, type->high);
    value.high = CLAMP(value.high, type->low, type->high);
    return value;
}

static Leaves conversion(Lanes *lanes, const Expression *expression)
{
    Leaves value = lanes_evaluate(lanes, expression->operands[0]);
    Leaves result = leaves_new(lanes, expression->type);
    for (int32_t leaf = 0; leaf < result.count && !lanes->is_refused; leaf++)
        result.leaves[leaf] =
            convert(lanes, value.leaves[leaf], leaf_type(expression->type, leaf, NULL));
    return result;
}

static Leaves *evaluate_all(Lanes *lanes, const Expression *expression)
{
    Leaves *values = ARENA_ARRAY(lanes->arena, Leaves, (size_t)expression->operand_count);
    for (int32_t index = 0; index < expression->operand_count; index++)
        values[index] = lanes_evaluate(lanes, expression->operands[index]);
    return values;
}

static Leaves aggregate(Lanes *lanes, const Expression *expression)
{
    Leaves whole = leaves_new(lanes, expression->type);
    const Leaves *parts = evaluate_all(lanes, expression);
    Code *next = whole.leaves;
    for (int32_t part = 0; part < expression->operand_count && !lanes->is_refused; part++) {
        for (int32_t leaf = 0; leaf < parts[part].count; leaf++)
            *next++ = parts[part].leaves[leaf];
    }
    return whole;
}

Leaves lanes_call(Lanes *lanes, const Function *function, const Leaves *arguments)
{
    if (function->is_extern)
        return leaves_of(lanes, lanes_refuse(lanes));
    for (int32_t index = 0; index < function->parameter_count; index++) {
        const Variable *parameter = function->parameters[index];
        lanes_bind(lanes, parameter, place_of(parameter->type, arguments[index]));
    }
    Leaves target = lanes->target;
    Frame frame = {0};
    lanes_run_frame(lanes, &function->body, &frame);
    lanes->target = target;
    return frame.result.leaves != NULL && !lanes->is_refused ? frame.result
                                                             : leaves_new(lanes, function->result);
}

static Leaves call(Lanes *lanes, const Expression *expression)
{
    bool has_receiver = expression->function->agent != NULL;
    const Leaves *operands = evaluate_all(lanes, expression);
    if (has_receiver && operands[0].leaves[0].low < 0)
        lanes_fail_where(lanes, 1, "%s < 0", operands[0].leaves[0].text);
    return lanes_call(lanes, expression->function, operands + has_receiver);
}

/* Works it out in only some of the running lanes. */
static Leaves evaluate_where(Lanes *lanes, Mask where, const Expression *expression)
{
    Mask before = lanes->mask;
    lanes->mask = mask_and(lanes, before, where);
    Leaves value = lanes_evaluate(lanes, expression);
    lanes->mask = (expression->effects & EFFECT_ENDS) != 0
                      ? mask_without(lanes, before, lanes->ended)
                      : before;
    return value;
}

static Leaves conditional(Lanes *lanes, const Expression *expression)
{
    Mask holds = mask_of(lanes_scalar(lanes, expression->operands[0]));
    Leaves chosen = evaluate_where(lanes, holds, expression->operands[1]);
    Leaves other =
        evaluate_where(lanes, mask_without(lanes, ALL_LANES, holds), expression->operands[2]);
    for (int32_t leaf = 0; leaf < other.count && !lanes->is_refused; leaf++)
        other.leaves[leaf] = lanes_pick(lanes, holds, chosen.leaves[leaf], other.leaves[leaf]);
    return other;
}

static Mask short_circuit(Lanes *lanes, const Expression *expression)
{
    bool is_and = expression->operation == OPERATION_AND;
    Mask left = mask_of(lanes_scalar(lanes, expression->operands[0]));
    Mask undecided = is_and ? left : mask_without(lanes, ALL_LANES, left);
    Mask right = mask_of(evaluate_where(lanes, undecided, expression->operands[1]).leaves[0]);
    return is_and ? mask_and(lanes, left, right) : mask_or(lanes, left, right);
}

static Code operation(Lanes *lanes, const Expression *expression)
{
    Operation which = expression->operation;
    if (which == OPERATION_AND || which == OPERATION_OR)
        return mask_code(short_circuit(lanes, expression));
    const Leaves *values = evaluate_all(lanes, expression);
    if (lanes->is_refused)
        return lanes_refuse(lanes);
    if (which == OPERATION_EQUAL)
        return mask_code(lanes_equal(lanes, values[0], values[1]));
    if (which == OPERATION_NOT_EQUAL)
        return mask_code(mask_without(lanes, ALL_LANES, lanes_equal(lanes, values[0], values[1])));
    if (which == OPERATION_DISTANCE)
        return lanes_refuse(lanes);
    Code operands[3];
    for (int32_t index = 0; index < (int32_t)G_N_ELEMENTS(operands); index++)
        operands[index] =
            index < expression->operand_count ? values[index].leaves[0] : lanes_integer(lanes, 0);
    if (operation_compares(which)) {
        operands[0] = as_integer(lanes, operands[0]);
        operands[1] = as_integer(lanes, operands[1]);
    }
    return lanes_operation(lanes, which, expression->type, operands);
}

static Mask membership(Lanes *lanes, const Expression *expression)
{
    const Type *boolean = lanes_type(TYPE_BOOL);
    const Leaves *values = evaluate_all(lanes, expression);
    if (expression->kind == EXPRESSION_IN_SET) {
        Mask is_in = NULL;
        for (int32_t index = 1; index < expression->operand_count; index++)
            is_in = mask_or(lanes, is_in, lanes_equal(lanes, values[0], values[index]));
        return is_in;
    }
    Code above[] = {as_integer(lanes, values[0].leaves[0]), as_integer(lanes, values[1].leaves[0])};
    Code below[] = {above[0], as_integer(lanes, values[2].leaves[0])};
    Operation upper =
        expression->kind == EXPRESSION_IN_RANGE ? OPERATION_LESS_EQUAL : OPERATION_LESS;
    Mask is_above = mask_of(lanes_operation(lanes, OPERATION_GREATER_EQUAL, boolean, above));
    return mask_and(lanes, is_above, mask_of(lanes_operation(lanes, upper, boolean, below)));
}

static Code instance(Lanes *lanes, const Expression *expression)
{
    if (expression->kind == EXPRESSION_INSTANCE)
        lanes_fail_where(lanes, 1, "%s != 0", lanes_scalar(lanes, expression->operands[0]).text);
    return lanes_literal(lanes, expression->type, (Value){.integer = 0});
}

static Leaves by_kind(Lanes *lanes, const Expression *expression)
{
    switch (expression->kind) {
    case EXPRESSION_TARGET:
        return place_read(lanes, place_of(expression->type, lanes->target));
    case EXPRESSION_SELF:
    case EXPRESSION_INSTANCE:
        return leaves_of(lanes, instance(lanes, expression));
    case EXPRESSION_OBSERVATION:
        lanes_check_handle(lanes, expression->operands[0]);
        return leaves_of(lanes, lanes_observation(lanes, expression->observation));
    case EXPRESSION_BUCKET:
        return leaves_of(lanes, lanes_bucket(lanes, expression->operands[0]->observation,
                                             lanes_scalar(lanes, expression->operands[0])));
    case EXPRESSION_AGGREGATE:
        return aggregate(lanes, expression);
    case EXPRESSION_GRID_ROWS:
        return leaves_of(lanes, lanes_refuse(lanes));
    case EXPRESSION_CALL:
        return call(lanes, expression);
    case EXPRESSION_OPERATION:
        return leaves_of(lanes, operation(lanes, expression));
    case EXPRESSION_CONDITIONAL:
        return conditional(lanes, expression);
    case EXPRESSION_IN_SET:
    case EXPRESSION_IN_RANGE:
    case EXPRESSION_IN_RANGE_BELOW:
        return leaves_of(lanes, mask_code(membership(lanes, expression)));
    case EXPRESSION_WIDEN:
    case EXPRESSION_CONVERT:
        return conversion(lanes, expression);
    default:
        return place_read(lanes, lanes_place(lanes, expression));
    }
}

Leaves lanes_evaluate(Lanes *lanes, const Expression *expression)
{
    if (!lanes_spend(lanes) || lanes->depth > DEEPEST_EXPANSION)
        return leaves_of(lanes, lanes_refuse(lanes));
    lanes->depth++;
    Leaves value = by_kind(lanes, expression);
    lanes->depth--;
    return value;
}
