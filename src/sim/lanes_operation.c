/* Operators and built-in functions in lanes, with the checks of runtime/btq_checks.h as masks. */
#include <string.h>

#include "btq_dice.h"
#include "sim/lanes.h"

/* Of an operation that goes lane by lane. */
enum { SLOW_COST = 150 };

typedef struct {
    const char *before, *between, *after; /* the text around the operands */
    int cost;
} Pattern;

static Code apply(Lanes *lanes, const Type *type, Pattern pattern, const Code *operands)
{
    return lanes_define(lanes, type, pattern.cost, "%s%s%s%s%s", pattern.before, operands[0].text,
                        pattern.between != NULL ? pattern.between : "",
                        pattern.between != NULL ? operands[1].text : "", pattern.after);
}

static Pattern float_pattern(Operation operation)
{
    static const Pattern patterns[] = {
        [OPERATION_ADD] = {"", " + ", "", 1},
        [OPERATION_SUBTRACT] = {"", " - ", "", 1},
        [OPERATION_MULTIPLY] = {"", " * ", "", 1},
        [OPERATION_DIVIDE] = {"", " / ", "", 8},
        [OPERATION_FLOOR_DIVIDE] = {"btq_lanes_map_pair(btq_floor_divide_float, ", ", ", ")",
                                    SLOW_COST},
        [OPERATION_MODULO] = {"btq_lanes_map_pair(btq_modulo_float, ", ", ", ")", SLOW_COST},
        [OPERATION_NEGATE] = {"-", NULL, "", 1},
        [OPERATION_MIN] = {"btq_lanes_min_float(", ", ", ")", 2},
        [OPERATION_MAX] = {"btq_lanes_max_float(", ", ", ")", 2},
        [OPERATION_ABS] = {"btq_lanes_abs_float(", NULL, ")", 1},
        [OPERATION_SIGN] = {"btq_lanes_sign_float(", NULL, ")", 4},
        [OPERATION_FLOOR] = {"btq_lanes_floor(", NULL, ")", 5},
        [OPERATION_CEIL] = {"btq_lanes_ceil(", NULL, ")", 5},
        [OPERATION_ROUND] = {"btq_lanes_round(", NULL, ")", 8},
        [OPERATION_TRUNCATE] = {"btq_lanes_truncate(", NULL, ")", 2},
        [OPERATION_SQRT] = {"btq_lanes_map(btq_sqrt, ", NULL, ")", SLOW_COST / 3},
        [OPERATION_POW] = {"btq_lanes_map_pair(btq_pow, ", ", ", ")", 2 * SLOW_COST},
        [OPERATION_EXP] = {"btq_lanes_map(btq_exp, ", NULL, ")", SLOW_COST},
        [OPERATION_LOG] = {"btq_lanes_map(btq_log, ", NULL, ")", SLOW_COST},
        [OPERATION_SIN] = {"btq_lanes_sin(", NULL, ")", SLOW_COST / 3},
        [OPERATION_COS] = {"btq_lanes_cos(", NULL, ")", SLOW_COST / 3},
        [OPERATION_ATAN2] = {"btq_lanes_map_pair(btq_atan2, ", ", ", ")", SLOW_COST},
    };
    return patterns[operation];
}

static Code float_operation(Lanes *lanes, Operation operation, const Type *type,
                            const Code *operands)
{
    if (operation >= OPERATION_DIVIDE && operation <= OPERATION_MODULO)
        lanes_fail_where(lanes, 1, "%s == 0", operands[1].text);
    if (operation >= OPERATION_FLOOR && operation <= OPERATION_TRUNCATE)
        lanes_fail_where(lanes, 3, "~btq_lanes_fits_int(%s)", operands[0].text);
    return apply(lanes, type, float_pattern(operation), operands);
}

static Code checked_call(Lanes *lanes, const char *name, bool may_fail, Code left, Code right)
{
    if (may_fail)
        lanes_fail_where(lanes, strcmp(name, "multiply") == 0 ? SLOW_COST / 3 : 4,
                         "btq_lanes_%s_fails(%s, %s)", name, left.text, right.text);
    return lanes_define(lanes, lanes_type(TYPE_INT), strcmp(name, "div") == 0 ? SLOW_COST : 1,
                        "btq_lanes_%s(%s, %s)", name, left.text, right.text);
}

static Code quotient(Lanes *lanes, bool may_fail, Code left, Code right)
{
    if (right.low != right.high || right.low <= 0)
        return checked_call(lanes, "div", may_fail, left, right);
    return lanes_define(lanes, lanes_type(TYPE_INT), 8, "btq_lanes_div_by(%s, %d)", left.text,
                        (int32_t)right.low);
}

static Code remainder_of(Lanes *lanes, bool may_fail, Code left, Code right)
{
    if (right.low == right.high && right.low > 0 && (right.low & (right.low - 1)) == 0)
        return lanes_define(lanes, lanes_type(TYPE_INT), 1, "%s & %d", left.text,
                            (int32_t)right.low - 1);
    if (may_fail)
        lanes_fail_where(lanes, 1, "%s == 0", right.text);
    Code whole = checked_call(lanes, "multiply", false, quotient(lanes, false, left, right), right);
    return checked_call(lanes, "subtract", false, left, whole);
}

static Code integer_result(Lanes *lanes, Operation operation, bool may_fail, Code left, Code right)
{
    switch (operation) {
    case OPERATION_ADD:
        return checked_call(lanes, "add", may_fail, left, right);
    case OPERATION_SUBTRACT:
        return checked_call(lanes, "subtract", may_fail, left, right);
    case OPERATION_MULTIPLY:
        return checked_call(lanes, "multiply", may_fail, left, right);
    case OPERATION_FLOOR_DIVIDE:
        return quotient(lanes, may_fail, left, right);
    case OPERATION_MODULO:
        return remainder_of(lanes, may_fail, left, right);
    case OPERATION_NEGATE:
        return checked_call(lanes, "subtract", may_fail, lanes_integer(lanes, 0), left);
    case OPERATION_ABS:
        return checked_call(lanes, "max", false, left,
                            integer_result(lanes, OPERATION_NEGATE, may_fail, left, right));
    case OPERATION_SIGN:
        return lanes_define(lanes, lanes_type(TYPE_INT), 3, "btq_lanes_sign(%s)", left.text);
    default:
        return checked_call(lanes, operation == OPERATION_MIN ? "min" : "max", false, left, right);
    }
}

static Code bounded(Lanes *lanes, Code code, Bounds bounds)
{
    code.low = CLAMP(bounds.low, INT32_MIN, INT32_MAX);
    code.high = CLAMP(bounds.high, INT32_MIN, INT32_MAX);
    return code.low == code.high ? lanes_integer(lanes, code.low) : code;
}

static Code arithmetic(Lanes *lanes, Operation operation, const Type *type, const Code *operands)
{
    if (operands[0].type->kind == TYPE_FLOAT)
        return float_operation(lanes, operation, type, operands);
    Bounds bounds = operation_bounds(operation, operands, type);
    bool may_fail = bounds.low < INT32_MIN || bounds.high > INT32_MAX;
    return bounded(lanes, integer_result(lanes, operation, may_fail, operands[0], operands[1]),
                   bounds);
}

static Code comparison(Lanes *lanes, Operation operation, const Code *operands)
{
    static const char *const symbols[] = {
        [OPERATION_EQUAL] = "==",  [OPERATION_NOT_EQUAL] = "!=",
        [OPERATION_LESS] = "<",    [OPERATION_LESS_EQUAL] = "<=",
        [OPERATION_GREATER] = ">", [OPERATION_GREATER_EQUAL] = ">="};
    Code left = operands[0];
    Code right = operands[1];
    if (operation == OPERATION_EQUAL && left.type->kind != TYPE_FLOAT) {
        if (left.high < right.low || right.high < left.low)
            return mask_code(NULL);
        if (strcmp(left.text, right.text) == 0)
            return mask_code(ALL_LANES);
    }
    return lanes_define(lanes, lanes_type(TYPE_BOOL), 1, "%s %s %s", left.text, symbols[operation],
                        right.text);
}

Code lanes_roll(Lanes *lanes)
{
    const Type *integer = lanes_type(TYPE_INT);
    lanes->counter = lanes_define(lanes, integer, 2, "btq_lanes_advance(%s, %s)", lanes->counter,
                                  mask_code(lanes->mask).text)
                         .text;
    return lanes_define(lanes, integer, 9, "btq_lanes_roll(%s, lanes->key)", lanes->counter);
}

static Code random_integer(Lanes *lanes, Operation operation, const Code *operands)
{
    Code low = operands[0];
    Code end = operands[1];
    bool includes_end = operation == OPERATION_RANDOM;
    if (end.high - low.low >= BTQ_SMALL_COUNT)
        return lanes_refuse(lanes);
    if (low.high >= end.low + includes_end)
        lanes_fail_where(lanes, 1, "%s %s %s", low.text, includes_end ? ">" : ">=", end.text);
    Code count = checked_call(lanes, "add", false, checked_call(lanes, "subtract", false, end, low),
                              lanes_integer(lanes, includes_end));
    Code offset = lanes_define(lanes, lanes_type(TYPE_INT), 7, "btq_lanes_below(%s, %s)",
                               lanes_roll(lanes).text, count.text);
    return bounded(lanes, checked_call(lanes, "add", false, low, offset),
                   operation_bounds(operation, operands, lanes_type(TYPE_INT)));
}

static Code chance(Lanes *lanes, Operation operation, const Type *type, const Code *operands)
{
    const char *first = operands[0].text;
    if (operation == OPERATION_RANDOM || operation == OPERATION_RANDOM_BELOW)
        return random_integer(lanes, operation, operands);
    const char *roll = lanes_roll(lanes).text;
    if (operation == OPERATION_UNIFORM)
        return lanes_define(lanes, type, 6, "%s + (%s - %s) * btq_lanes_fraction(%s)", first,
                            operands[1].text, first, roll);
    if (operation == OPERATION_NORMAL)
        return lanes_define(lanes, type, 2 * SLOW_COST,
                            "%s + %s * btq_lanes_standard_normal(%s, %s)", first, operands[1].text,
                            roll, lanes_roll(lanes).text);
    lanes_fail_where(lanes, 1, "btq_lanes_is_nan(%s)", first);
    return lanes_define(lanes, type, 3, "btq_lanes_chance(%s, %s)", roll, first);
}

static Code of_handle(Lanes *lanes, Operation operation, Code handle)
{
    if (handle.low < 0)
        lanes_fail_where(lanes, 1, "%s < 0", handle.text);
    return lanes_integer(lanes,
                         operation == OPERATION_TEAM ? lanes->generator->model->seats[0].team : 0);
}

Code lanes_operation(Lanes *lanes, Operation operation, const Type *type, const Code *operands)
{
    if (operation_compares(operation))
        return comparison(lanes, operation, operands);
    if (operation >= OPERATION_GRID)
        return lanes_refuse(lanes);
    if (operation >= OPERATION_CHANCE)
        return chance(lanes, operation, type, operands);
    switch (operation) {
    case OPERATION_NOT:
        return mask_code(mask_without(lanes, ALL_LANES, mask_of(operands[0])));
    case OPERATION_NOW:
        return lanes->now;
    case OPERATION_INDEX:
    case OPERATION_TEAM:
        return of_handle(lanes, operation, operands[0]);
    case OPERATION_CLAMP: {
        Code raised[] = {arithmetic(lanes, OPERATION_MAX, type, operands), operands[2]};
        return arithmetic(lanes, OPERATION_MIN, type, raised);
    }
    default:
        return arithmetic(lanes, operation, type, operands);
    }
}
