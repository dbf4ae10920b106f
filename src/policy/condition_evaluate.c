/* Works a condition out, with the simulator's own arithmetic wherever that gives an answer. */
#include "btq_math.h"
#include "lang/arithmetic.h"
#include "policy/condition.h"

static int32_t nearest_int(float value)
{
    if (btq_fits_int(value))
        return (int32_t)value;
    if (isnan(value))
        return 0;
    return value > 0 ? INT32_MAX : INT32_MIN;
}

static int32_t apply_to_ints(Operation operation, const BtqValue *operands)
{
    if ((operation == OPERATION_FLOOR_DIVIDE || operation == OPERATION_MODULO) &&
        operands[1].integer == 0)
        return 0;
    if (operation_compares(operation))
        return arithmetic_compare(operation, operands[0].integer, operands[1].integer);
    return (int32_t)(uint32_t)arithmetic_on_ints(operation, operands[0].integer,
                                                 operands[1].integer, operands[2].integer);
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
        return (BtqValue){.integer = arithmetic_compare(condition->operation, operands[0].real,
                                                        operands[1].real)};
    float result = arithmetic_on_floats(condition->operation, operands[0].real, operands[1].real,
                                        operands[2].real);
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
