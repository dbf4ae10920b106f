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

#endif
