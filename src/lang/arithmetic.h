/* The operations on single numbers, giving the same bits as the generated code does. */
#ifndef BTQC_LANG_ARITHMETIC_H
#define BTQC_LANG_ARITHMETIC_H

#include "lang/code.h"

typedef union {
    int32_t integer;
    float real;
} Number;

/* Does an operation from OPERATION_NOT to OPERATION_ATAN2, or OPERATION_DISTANCE, whose operands
 * are the coordinates of two cells. `kind` is the operands' type. Gives null, or what went wrong.
 */
const char *arithmetic_apply(Operation operation, TypeKind kind, const Number *operands,
                             Number *result);

/* The parts of that, for callers with their own rules on failure. A double holds every int and
 * every float exactly. The int result is exact, and needs a divisor other than zero. The float
 * operations that make an int give it as a float, and OPERATION_TRUNCATE leaves the cutting to the
 * caller. */
bool arithmetic_compare(Operation operation, double left, double right);
int64_t arithmetic_on_ints(Operation operation, int32_t first, int32_t second, int32_t third);
float arithmetic_on_floats(Operation operation, float first, float second, float third);

#endif
