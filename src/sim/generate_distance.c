/* Distances. A test of range is often the hardest branch in a game to predict, and a square root
 * before it doubles the cost of a wrong guess. So a distance is written as the length of a BtqGap,
 * and a comparison with a constant reads the gap's integer square instead. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "sim/generator.h"

/* Below this the square is exact as a float. */
static const float LONGEST_EXACT = 4000;

const char *code_gap(Routine *routine, Code code)
{
    /* The members of a spec's own structs end in an underscore. */
    if (code.is_compound || !g_str_has_suffix(code.text, GAP_LENGTH))
        return NULL;
    return arena_string(routine->generator->arena, code.text,
                        strlen(code.text) - strlen(GAP_LENGTH));
}

static int32_t largest_square_within(float length)
{
    int32_t square = (int32_t)((double)length * length);
    while (sqrtf((float)(square + 1)) <= length)
        square++;
    return square;
}

bool generate_range_test(Routine *routine, const Expression *expression, const Code *operands,
                         Code *test)
{
    Operation operation = expression->operation;
    bool is_near = operation == OPERATION_LESS || operation == OPERATION_LESS_EQUAL;
    if (!is_near && operation != OPERATION_GREATER && operation != OPERATION_GREATER_EQUAL)
        return false;
    const char *gap = code_gap(routine, operands[0]);
    if (gap == NULL || expression->operands[1]->kind != EXPRESSION_CONSTANT)
        return false;
    float length = expression->operands[1]->value.real;
    if (!(length > 0 && length < LONGEST_EXACT))
        return false;
    if (operation == OPERATION_LESS || operation == OPERATION_GREATER_EQUAL)
        length = nextafterf(length, 0);
    *test = code_from(routine, expression->type, operands, 1, "%s.square %s %" PRId32, gap,
                      is_near ? "<=" : ">", largest_square_within(length));
    test->is_compound = true;
    return true;
}
