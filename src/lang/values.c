/* Walks over the items of values, between their nested and their flat form. */
#include "lang/values.h"

int32_t value_item_count(const Type *type)
{
    if (type->kind == TYPE_STRUCT)
        return type->structure->member_count;
    return type->kind == TYPE_CELL ? 2 : type->length;
}

const Type *value_item_type(const Type *type, int32_t item)
{
    if (type->kind == TYPE_STRUCT)
        return type->structure->members[item].type;
    return type->kind == TYPE_CELL ? &int_type : type->element;
}

size_t value_item_start(const Type *type, int32_t item)
{
    if (type->kind == TYPE_STRUCT)
        return type->structure->members[item].first_number;
    return (size_t)item * value_item_type(type, item)->numbers;
}

void value_flatten(const Type *type, Value value, Number *numbers)
{
    if (!type_has_items(type))
        numbers->integer = value.integer;
    for (int32_t item = 0; item < value_item_count(type); item++)
        value_flatten(value_item_type(type, item), value.items[item],
                      numbers + value_item_start(type, item));
}

Value value_from_numbers(Arena *arena, const Type *type, const Number *numbers)
{
    if (!type_has_items(type))
        return (Value){.integer = numbers->integer};
    Value *items = ARENA_ARRAY(arena, Value, (size_t)value_item_count(type));
    for (int32_t item = 0; item < value_item_count(type); item++)
        items[item] = value_from_numbers(arena, value_item_type(type, item),
                                         numbers + value_item_start(type, item));
    return (Value){.items = items};
}

void numbers_set_default(const Type *type, Number *numbers)
{
    if (!type_has_items(type))
        numbers->integer = type_default_integer(type);
    for (int32_t item = 0; item < value_item_count(type); item++)
        numbers_set_default(value_item_type(type, item), numbers + value_item_start(type, item));
}

bool numbers_equal(const Type *type, const Number *left, const Number *right)
{
    if (!type_has_items(type))
        return type->kind == TYPE_FLOAT ? left->real == right->real
                                        : left->integer == right->integer;
    for (int32_t item = 0; item < value_item_count(type); item++) {
        size_t start = value_item_start(type, item);
        if (!numbers_equal(value_item_type(type, item), left + start, right + start))
            return false;
    }
    return true;
}
