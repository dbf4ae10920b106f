/* Constant values laid out flat, as the evaluator keeps them: `type->numbers` in a row. */
#ifndef BTQC_LANG_VALUES_H
#define BTQC_LANG_VALUES_H

#include "lang/arithmetic.h"

/* Of an array, a struct or a cell. */
int32_t value_item_count(const Type *type);
const Type *value_item_type(const Type *type, int32_t item);
size_t value_item_start(const Type *type, int32_t item);

void value_flatten(const Type *type, Value value, Number *numbers);
Value value_from_numbers(Arena *arena, const Type *type, const Number *numbers);

void numbers_set_default(const Type *type, Number *numbers);
bool numbers_equal(const Type *type, const Number *left, const Number *right);

#endif
