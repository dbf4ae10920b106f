/* The built-in types, and what can be said of any type. */
#include "lang/types.h"

#include "lang/model.h"

const Type void_type = {.kind = TYPE_VOID, .numbers = 1};
const Type bool_type = {.kind = TYPE_BOOL, .high = 1, .bytes = 1, .numbers = 1};
const Type int_type = {
    .kind = TYPE_INT, .low = INT32_MIN, .high = INT32_MAX, .bytes = 4, .numbers = 1};
const Type float_type = {.kind = TYPE_FLOAT, .bytes = 4, .numbers = 1};
const Type cell_type = {.kind = TYPE_CELL, .bytes = 8, .numbers = 2};
const Type grid_type = {.kind = TYPE_GRID, .bytes = 64, .holds_grid = true, .numbers = 1};
const Type nobody_type = {.kind = TYPE_AGENT, .bytes = 4, .numbers = 1};

const char *builtin_type_name(TypeKind kind)
{
    static const char *const words[] = {
        [TYPE_VOID] = "nothing", [TYPE_BOOL] = "bool", [TYPE_INT] = "int",
        [TYPE_FLOAT] = "float",  [TYPE_CELL] = "cell", [TYPE_GRID] = "grid"};
    return words[kind];
}

static const char *innermost_name(Arena *arena, const Type *type)
{
    switch (type->kind) {
    case TYPE_ENUM:
        return type->enumeration->name;
    case TYPE_STRUCT:
        return type->structure->name;
    case TYPE_AGENT:
        return type->agent != NULL ? type->agent->name : "nobody";
    default:
        return type->is_ranged ? arena_printf(arena, "%d..%d", type->low, type->high)
                               : builtin_type_name(type->kind);
    }
}

char *type_name(Arena *arena, const Type *type)
{
    g_autoptr(GString) name = g_string_new(NULL);
    for (; type->kind == TYPE_ARRAY; type = type->element)
        g_string_append_printf(name, "[%d]", type->length);
    g_string_append(name, innermost_name(arena, type));
    return arena_string(arena, name->str, name->len);
}

int32_t type_default_integer(const Type *type)
{
    if (type->kind == TYPE_AGENT)
        return NOBODY;
    return type->low > 0 || type->high < 0 ? type->low : 0;
}

const Type *type_innermost(const Type *type)
{
    while (type->kind == TYPE_ARRAY)
        type = type->element;
    return type;
}
