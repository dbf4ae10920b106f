/* Works a condition out, with the simulator's own arithmetic wherever that gives an answer. */
#include "btq_math.h"
#include "policy/condition.h"

static int32_t wrapped(int64_t value)
{
    return (int32_t)(uint32_t)value;
}

static int32_t nearest_int(float value)
{
    if (btq_fits_int(value))
        return (int32_t)value;
    if (isnan(value))
        return 0;
    return value > 0 ? INT32_MAX : INT32_MIN;
}

/* Every int and every float is exact as a double. */
static bool compare(Operation operation, double left, double right)
{
    switch (operation) {
    case OPERATION_EQUAL:
        return left == right;
    case OPERATION_NOT_EQUAL:
        return left != right;
    case OPERATION_LESS:
        return left < right;
    case OPERATION_LESS_EQUAL:
        return left <= right;
    case OPERATION_GREATER:
        return left > right;
    default:
        return left >= right;
    }
}

static int32_t apply_to_ints(Operation operation, const BtqValue *operands)
{
    int32_t left = operands[0].integer;
    int32_t right = operands[1].integer;
    switch (operation) {
    case OPERATION_NOT:
        return left == 0;
    case OPERATION_ADD:
        return wrapped((int64_t)left + right);
    case OPERATION_SUBTRACT:
        return wrapped((int64_t)left - right);
    case OPERATION_MULTIPLY:
        return wrapped((int64_t)left * right);
    case OPERATION_FLOOR_DIVIDE:
        return right == 0 || right == -1 ? wrapped((int64_t)left * right)
                                         : btq_floor_divide_int(left, right);
    case OPERATION_MODULO:
        return right == 0 || right == -1 ? 0 : btq_modulo_int(left, right);
    case OPERATION_NEGATE:
        return wrapped(-(int64_t)left);
    case OPERATION_MIN:
        return btq_min_int(left, right);
    case OPERATION_MAX:
        return btq_max_int(left, right);
    case OPERATION_CLAMP:
        return btq_min_int(btq_max_int(left, right), operands[2].integer);
    case OPERATION_ABS:
        return left < 0 ? wrapped(-(int64_t)left) : left;
    case OPERATION_SIGN:
        return btq_sign_int(left);
    default:
        return compare(operation, left, right);
    }
}

static float apply_to_floats(Operation operation, const BtqValue *operands)
{
    float left = operands[0].real;
    float right = operands[1].real;
    switch (operation) {
    case OPERATION_ADD:
        return left + right;
    case OPERATION_SUBTRACT:
        return left - right;
    case OPERATION_MULTIPLY:
        return left * right;
    case OPERATION_DIVIDE:
        return left / right;
    case OPERATION_FLOOR_DIVIDE:
        return btq_floor_divide_float(left, right);
    case OPERATION_MODULO:
        return btq_modulo_float(left, right);
    case OPERATION_NEGATE:
        return -left;
    case OPERATION_MIN:
        return btq_min_float(left, right);
    case OPERATION_MAX:
        return btq_max_float(left, right);
    case OPERATION_CLAMP:
        return btq_min_float(btq_max_float(left, right), operands[2].real);
    case OPERATION_ABS:
        return btq_abs_float(left);
    case OPERATION_SIGN:
        return btq_sign_float(left);
    case OPERATION_FLOOR:
        return btq_floor(left);
    case OPERATION_CEIL:
        return btq_ceil(left);
    case OPERATION_ROUND:
        return btq_round(left);
    case OPERATION_SQRT:
        return btq_sqrt(left);
    default:
        return left;
    }
}

BtqValue condition_operate(const Condition *condition, const BtqValue *operands)
{
    if (condition->kind == CONDITION_WIDEN)
        return (BtqValue){.real = (float)operands[0].integer};
    if (condition->kind == CONDITION_CONDITIONAL)
        return operands[operands[0].integer != 0 ? 1 : 2];
    if (condition->operands[0]->type != TYPE_FLOAT)
        return (BtqValue){.integer = apply_to_ints(condition->operation, operands)};
    if (condition->type == TYPE_BOOL)
        return (BtqValue){.integer =
                              compare(condition->operation, operands[0].real, operands[1].real)};
    float result = apply_to_floats(condition->operation, operands);
    return condition->type == TYPE_FLOAT ? (BtqValue){.real = result}
                                         : (BtqValue){.integer = nearest_int(result)};
}

static bool is_in_buckets(const Condition *condition, const Observation *observation, BtqValue raw)
{
    int32_t bucket = observation_bucket(observation, raw);
    for (int32_t number = 0; number < condition->range_count; number++) {
        if (bucket <= condition->ranges[number].last)
            return bucket >= condition->ranges[number].first;
    }
    return false;
}

BtqValue condition_evaluate(const Condition *condition, const Interface *interface,
                            const BtqValue *inputs)
{
    g_assert(condition->kind != CONDITION_SPEC_TEST);
    if (condition->kind == CONDITION_CONSTANT)
        return condition->value;
    if (condition->kind == CONDITION_BUCKETS || condition->kind == CONDITION_INPUT) {
        const Observation *observation = &interface->observations[condition->observation];
        BtqValue raw = inputs[condition->observation];
        if (condition->kind == CONDITION_INPUT)
            return observation_sanitize(observation, raw);
        return (BtqValue){.integer = is_in_buckets(condition, observation, raw)};
    }
    bool is_or = condition_is_operation(condition, OPERATION_OR);
    if (is_or || condition_is_operation(condition, OPERATION_AND)) {
        for (int32_t number = 0; number < condition->operand_count; number++) {
            if (condition_holds(condition->operands[number], interface, inputs) == is_or)
                return (BtqValue){.integer = is_or};
        }
        return (BtqValue){.integer = !is_or};
    }
    BtqValue operands[3] = {{0}};
    for (int32_t number = 0; number < condition->operand_count; number++)
        operands[number] = condition_evaluate(condition->operands[number], interface, inputs);
    return condition_operate(condition, operands);
}

bool condition_holds(const Condition *condition, const Interface *interface, const BtqValue *inputs)
{
    return condition_evaluate(condition, interface, inputs).integer != 0;
}
