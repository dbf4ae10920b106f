/* Interval arithmetic on conditions. Nearly every operation, rounding included, takes its extremes
 * where its operands do, so bounds come from trying it at their corners. */
#include <math.h>

#include "policy/condition.h"

/* Of a float, NaN bounds mean that nothing is known, and that it may be a NaN. */
typedef struct {
    double low, high;
} Bounds;

typedef struct {
    const Interface *interface;
    const Ranks *box;
} Domain;

static double number_of(TypeKind type, BtqValue value)
{
    return type == TYPE_FLOAT ? (double)value.real : (double)value.integer;
}

static BtqValue value_of(TypeKind type, double number)
{
    return type == TYPE_FLOAT ? (BtqValue){.real = (float)number}
                              : (BtqValue){.integer = (int32_t)number};
}

static Bounds anything(TypeKind type)
{
    if (type == TYPE_FLOAT)
        return (Bounds){NAN, NAN};
    return type == TYPE_BOOL ? (Bounds){0, 1} : (Bounds){INT32_MIN, INT32_MAX};
}

static bool holds_zero(Bounds bounds)
{
    return bounds.low <= 0 && bounds.high >= 0;
}

static double magnitude(Bounds bounds)
{
    return fmax(fabs(bounds.low), fabs(bounds.high));
}

/* Whether an int may wrap, or a float be a NaN away from the corners. */
static bool may_jump(const Condition *operation, const Bounds *operands)
{
    bool is_int = operation->type == TYPE_INT;
    Bounds left = operands[0];
    Bounds right = operands[1];
    switch (operation->operation) {
    case OPERATION_ADD:
        return is_int && (left.low + right.low < INT32_MIN || left.high + right.high > INT32_MAX);
    case OPERATION_SUBTRACT:
        return is_int && (left.low - right.high < INT32_MIN || left.high - right.low > INT32_MAX);
    case OPERATION_MULTIPLY:
        if (is_int)
            return magnitude(left) * magnitude(right) > INT32_MAX;
        return (holds_zero(left) && isinf(magnitude(right))) ||
               (holds_zero(right) && isinf(magnitude(left)));
    case OPERATION_DIVIDE:
    case OPERATION_FLOOR_DIVIDE:
        return holds_zero(right) || (is_int && left.low == INT32_MIN && right.high == -1);
    case OPERATION_NEGATE:
    case OPERATION_ABS:
        return is_int && left.low == INT32_MIN;
    default:
        return operation->operation == OPERATION_MODULO;
    }
}

static Bounds at_corners(const Condition *operation, const Bounds *operands)
{
    Bounds result = {INFINITY, -INFINITY};
    for (int corner = 0; corner < 1 << operation->operand_count; corner++) {
        BtqValue values[3] = {{0}};
        for (int32_t number = 0; number < operation->operand_count; number++)
            values[number] = value_of(operation->operands[number]->type,
                                      (corner >> number & 1) != 0 ? operands[number].high
                                                                  : operands[number].low);
        double value = number_of(operation->type, condition_operate(operation, values));
        if (isnan(value))
            return anything(operation->type);
        result = (Bounds){fmin(result.low, value), fmax(result.high, value)};
    }
    return result;
}

static Bounds bound_operation(const Condition *operation, const Bounds *operands)
{
    bool is_point = true;
    for (int32_t number = 0; number < operation->operand_count; number++) {
        if (isnan(operands[number].low))
            return anything(operation->type);
        is_point &= operands[number].low == operands[number].high;
    }
    if (is_point || operation->kind != CONDITION_OPERATION)
        return at_corners(operation, operands);
    bool overlap = operands[0].low <= operands[1].high && operands[1].low <= operands[0].high;
    bool is_equality =
        operation->operation == OPERATION_EQUAL || operation->operation == OPERATION_NOT_EQUAL;
    if ((is_equality && overlap) || may_jump(operation, operands))
        return anything(operation->type);
    Bounds result = at_corners(operation, operands);
    if (operation->operation == OPERATION_ABS && holds_zero(operands[0]))
        result.low = 0;
    return result;
}

static Bounds bound_input(const Domain *domain, const Condition *condition)
{
    const Observation *observation = &domain->interface->observations[condition->observation];
    BtqValue first = observation_value(observation, domain->box[condition->observation].first);
    BtqValue last = observation_value(observation, domain->box[condition->observation].last);
    if (condition->kind == CONDITION_INPUT)
        return (Bounds){number_of(condition->type, first), number_of(condition->type, last)};
    BucketRange met = {observation_bucket(observation, first),
                       observation_bucket(observation, last)};
    for (int32_t number = 0; number < condition->range_count; number++) {
        BucketRange range = condition->ranges[number];
        if (range.first <= met.last && met.first <= range.last)
            return (Bounds){range.first <= met.first && met.last <= range.last, 1};
    }
    return (Bounds){0, 0};
}

static Bounds bound(const Domain *domain, const Condition *condition)
{
    if (condition->kind == CONDITION_CONSTANT) {
        double value = number_of(condition->type, condition->value);
        return (Bounds){value, value};
    }
    if (condition->kind == CONDITION_BUCKETS || condition->kind == CONDITION_INPUT)
        return bound_input(domain, condition);
    bool is_or = condition_is_operation(condition, OPERATION_OR);
    if (is_or || condition_is_operation(condition, OPERATION_AND)) {
        double (*join)(double, double) = is_or ? fmax : fmin;
        Bounds result = {!is_or, !is_or};
        for (int32_t number = 0; number < condition->operand_count; number++) {
            Bounds next = bound(domain, condition->operands[number]);
            result = (Bounds){join(result.low, next.low), join(result.high, next.high)};
        }
        return result;
    }
    Bounds operands[3] = {{0}};
    for (int32_t number = 0; number < condition->operand_count; number++)
        operands[number] = bound(domain, condition->operands[number]);
    return bound_operation(condition, operands);
}

bool condition_is_settled(const Condition *test, const Interface *interface, const Ranks *box,
                          bool *holds)
{
    Bounds bounds = bound(&(Domain){interface, box}, test);
    *holds = bounds.low != 0;
    if (bounds.low == bounds.high)
        return true;
    BtqValue inputs[OBSERVATION_LIMIT] = {{0}};
    uint64_t read = condition_observations(test);
    for (int32_t number = 0; number < interface->observation_count; number++) {
        if ((read >> number & 1) != 0 && box[number].first != box[number].last)
            return false;
        inputs[number] = observation_value(&interface->observations[number], box[number].first);
    }
    *holds = condition_holds(test, interface, inputs);
    return true;
}
