/* Operations on single numbers, through the functions that generated code uses. */
#include "lang/arithmetic.h"

#include "btq_grid.h"
#include "btq_math.h"

static const char *const DIVISION_BY_ZERO = "division by zero";

bool arithmetic_compare(Operation operation, double left, double right)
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

int64_t arithmetic_on_ints(Operation operation, int32_t first, int32_t second, int32_t third)
{
    int64_t wide = first;
    switch (operation) {
    case OPERATION_NOT:
        return !first;
    case OPERATION_ADD:
        return wide + second;
    case OPERATION_SUBTRACT:
        return wide - second;
    case OPERATION_MULTIPLY:
        return wide * second;
    case OPERATION_FLOOR_DIVIDE:
        return second == -1 ? -wide : btq_floor_divide_int(first, second);
    case OPERATION_MODULO:
        return second == -1 ? 0 : btq_modulo_int(first, second);
    case OPERATION_NEGATE:
        return -wide;
    case OPERATION_MIN:
        return btq_min_int(first, second);
    case OPERATION_MAX:
        return btq_max_int(first, second);
    case OPERATION_CLAMP:
        return btq_min_int(btq_max_int(first, second), third);
    case OPERATION_ABS:
        return ABS(wide);
    default:
        return btq_sign_int(first);
    }
}

float arithmetic_on_floats(Operation operation, float first, float second, float third)
{
    switch (operation) {
    case OPERATION_ADD:
        return first + second;
    case OPERATION_SUBTRACT:
        return first - second;
    case OPERATION_MULTIPLY:
        return first * second;
    case OPERATION_DIVIDE:
        return first / second;
    case OPERATION_FLOOR_DIVIDE:
        return btq_floor_divide_float(first, second);
    case OPERATION_MODULO:
        return btq_modulo_float(first, second);
    case OPERATION_NEGATE:
        return -first;
    case OPERATION_MIN:
        return btq_min_float(first, second);
    case OPERATION_MAX:
        return btq_max_float(first, second);
    case OPERATION_CLAMP:
        return btq_min_float(btq_max_float(first, second), third);
    case OPERATION_ABS:
        return btq_abs_float(first);
    case OPERATION_SIGN:
        return btq_sign_float(first);
    case OPERATION_FLOOR:
        return btq_floor(first);
    case OPERATION_CEIL:
        return btq_ceil(first);
    case OPERATION_ROUND:
        return btq_round(first);
    case OPERATION_SQRT:
        return btq_sqrt(first);
    case OPERATION_POW:
        return btq_pow(first, second);
    case OPERATION_EXP:
        return btq_exp(first);
    case OPERATION_LOG:
        return btq_log(first);
    case OPERATION_SIN:
        return btq_sin(first);
    case OPERATION_COS:
        return btq_cos(first);
    case OPERATION_ATAN2:
        return btq_atan2(first, second);
    default:
        return first;
    }
}

const char *arithmetic_apply(Operation operation, TypeKind kind, const Number *operands,
                             Number *result)
{
    bool is_float = kind == TYPE_FLOAT;
    double first = is_float ? (double)operands[0].real : (double)operands[0].integer;
    double second = is_float ? (double)operands[1].real : (double)operands[1].integer;
    if (operation >= OPERATION_DIVIDE && operation <= OPERATION_MODULO && second == 0)
        return DIVISION_BY_ZERO;
    if (operation == OPERATION_DISTANCE) {
        result->real = btq_cell_distance((BtqCell){operands[0].integer, operands[1].integer},
                                         (BtqCell){operands[2].integer, operands[3].integer});
    } else if (operation >= OPERATION_EQUAL && operation <= OPERATION_GREATER_EQUAL) {
        result->integer = arithmetic_compare(operation, first, second);
    } else if (!is_float) {
        int64_t exact = arithmetic_on_ints(operation, operands[0].integer, operands[1].integer,
                                           operands[2].integer);
        if (exact < INT32_MIN || exact > INT32_MAX)
            return "integer overflow";
        result->integer = (int32_t)exact;
    } else {
        float real =
            arithmetic_on_floats(operation, operands[0].real, operands[1].real, operands[2].real);
        if (operation < OPERATION_FLOOR || operation > OPERATION_TRUNCATE)
            result->real = real;
        else if (btq_fits_int(real))
            result->integer = (int32_t)real;
        else
            return "the number does not fit an int";
    }
    return NULL;
}
