/* Types as they are written, and as they are inferred. Ranges and arrays are made once each. */
#include <string.h>

#include "base/numbers.h"
#include "lang/checker.h"

static guint type_hash(const void *pointer)
{
    const Type *type = pointer;
    guint hash = g_direct_hash(type->element) + (guint)type->length * 40503U;
    return (hash + (guint)type->low) * 2654435761U + (guint)type->high;
}

static gboolean type_equal(const void *first, const void *second)
{
    const Type *left = first;
    const Type *right = second;
    return left->element == right->element && left->length == right->length &&
           left->low == right->low && left->high == right->high;
}

GHashTable *types_new(void)
{
    return g_hash_table_new(type_hash, type_equal);
}

static const Type *intern(Checker *checker, const Type *shape)
{
    Type *type = g_hash_table_lookup(checker->types, shape);
    if (type == NULL) {
        type = arena_copy(checker->arena, shape, 1, sizeof(Type));
        g_hash_table_add(checker->types, type);
    }
    return type;
}

const Type *range_type(Checker *checker, int32_t low, int32_t high)
{
    Type shape = int_type;
    shape.is_ranged = true;
    shape.low = low;
    shape.high = high;
    return intern(checker, &shape);
}

bool check_type_size(Checker *checker, Span span, const Type *type)
{
    if (type->nesting > NESTING_LIMIT) {
        ERROR_AT(checker, span, "this type is past the nesting limit of %d levels", NESTING_LIMIT);
        return false;
    }
    if (type->bytes > STATE_BYTE_LIMIT) {
        ERROR_AT(checker, span, "this takes %s bytes, past the limit of 16 MB of world state",
                 number_grouped(type->bytes).text);
        HELP(checker, "use shorter arrays");
        return false;
    }
    return true;
}

static Type array_shape(const Type *element, int32_t length)
{
    return (Type){.kind = TYPE_ARRAY,
                  .element = element,
                  .length = length,
                  .bytes = element->bytes * (size_t)length,
                  .holds_grid = element->holds_grid,
                  .numbers = element->numbers * (size_t)length,
                  .nesting = element->nesting + 1};
}

const Type *array_type(Checker *checker, Span span, const Type *element, int32_t length)
{
    if (element == NULL)
        return NULL;
    Type shape = array_shape(element, length);
    return check_type_size(checker, span, &shape) ? intern(checker, &shape) : NULL;
}

Symbol *named_type(const Checker *checker, const Syntax *syntax)
{
    if (syntax->kind != SYNTAX_NAME || lookup_local(checker, syntax->name.text) != NULL)
        return NULL;
    Symbol *symbol = lookup_symbol(checker, syntax->name.text, VALUE_SYMBOLS | TYPE_SYMBOLS);
    return symbol != NULL && TYPE_SYMBOLS & 1U << symbol->kind ? symbol : NULL;
}

static const Type *check_type_name(Checker *checker, Word name)
{
    const Type *const builtins[] = {&bool_type, &int_type, &float_type, &cell_type, &grid_type};
    Symbol *symbol = lookup_symbol(checker, name.text, TYPE_SYMBOLS);
    if (symbol != NULL)
        return symbol->kind == SYMBOL_AGENT || resolve(checker, symbol, name.span) ? symbol->type
                                                                                   : NULL;
    for (size_t index = 0; index < G_N_ELEMENTS(builtins); index++) {
        if (strcmp(name.text, builtin_type_name(builtins[index]->kind)) == 0)
            return builtins[index];
    }
    report_unknown(checker, name, TYPE_SYMBOLS);
    return NULL;
}

static const Type *check_range_type(Checker *checker, const Syntax *syntax)
{
    const char *what = "a bound of a range type";
    int32_t low = 0;
    int32_t high = 0;
    bool has_low = check_integer(checker, syntax->parts[0], what, INT32_MIN, INT32_MAX, &low);
    if (!has_low && syntax->parts[1]->kind == SYNTAX_FLOAT)
        HELP(checker, "a range type holds ints; for fractions write 'float'");
    if (!has_low || !check_integer(checker, syntax->parts[1], what, INT32_MIN, INT32_MAX, &high))
        return NULL;
    bool is_below = syntax->kind == SYNTAX_RANGE_BELOW;
    if (low > high || (is_below && low == high)) {
        ERROR_AT(checker, syntax->span, "the range %d..%s%d is empty", low, is_below ? "<" : "",
                 high);
        HELP(checker, "the lower bound comes first");
        return NULL;
    }
    return range_type(checker, low, high - is_below);
}

/* `[Mood]int` has an element for each member, and `[soldier]int` one for each instance. */
static const Type *check_array_type(Checker *checker, const Syntax *syntax)
{
    const Syntax *size = syntax->parts[0];
    Symbol *counted = named_type(checker, size);
    int32_t length = 0;
    if (counted != NULL && counted->kind == SYMBOL_AGENT)
        length = resolve(checker, counted, size->span) ? counted->scope->agent->instance_count : 0;
    else if (counted != NULL && counted->syntax->kind == SYNTAX_ENUM)
        length = counted->type->enumeration->member_count;
    else if (!check_integer(checker, size, "an array's length", 1, INT32_MAX, &length))
        length = 0;
    const Type *element = check_type(checker, syntax->parts[1]);
    return length == 0 ? NULL : array_type(checker, syntax->span, element, length);
}

const Type *check_type(Checker *checker, const Syntax *syntax)
{
    syntax = syntax_ungroup(syntax);
    if (syntax->kind == SYNTAX_NAME)
        return check_type_name(checker, syntax->name);
    if (syntax_is_range(syntax))
        return check_range_type(checker, syntax);
    if (syntax->kind == SYNTAX_ARRAY_TYPE) {
        checker->depth++;
        const Type *type = check_array_type(checker, syntax);
        checker->depth--;
        return type;
    }
    ERROR_AT(checker, syntax->span, "expected a type, but found a value");
    HELP(checker, syntax->kind == SYNTAX_INDEX ? "an array's length comes first, as in '[4]int'"
                                               : "a value follows '=', and a type follows ':'");
    return NULL;
}

const Type *unranged(const Type *type)
{
    return type->kind == TYPE_INT ? &int_type : type;
}

const Type *inferred_type(Checker *checker, const Syntax *syntax, const Expression *value)
{
    if (value == NULL)
        return NULL;
    if (type_innermost(value->type) == &nobody_type) {
        ERROR_AT(checker, value->span, "'nobody' does not say which agent is meant");
        HELP(checker, "give the variable a type, as in 'target: soldier = nobody'");
        return NULL;
    }
    return syntax->kind == SYNTAX_NAME ? value->type : unranged(value->type);
}

const Type *common_type(Checker *checker, const Type *first, const Type *second)
{
    if (first == second)
        return first;
    if (type_is_number(first) && type_is_number(second))
        return first->kind == second->kind ? &int_type : &float_type;
    if (first->kind == TYPE_AGENT && second == &nobody_type)
        return first;
    if (first == &nobody_type && second->kind == TYPE_AGENT)
        return second;
    if (first->kind != TYPE_ARRAY || second->kind != TYPE_ARRAY || first->length != second->length)
        return NULL;
    const Type *element = common_type(checker, first->element, second->element);
    if (element == NULL)
        return NULL;
    Type shape = array_shape(element, first->length);
    return intern(checker, &shape);
}

const char *a_type(Checker *checker, const Type *type)
{
    if (type == &nobody_type)
        return "'nobody'";
    const char *name = type_name(checker->scratch, unranged(type));
    if (type->kind == TYPE_ARRAY)
        return arena_printf(checker->scratch, "an array %s", name);
    return arena_printf(checker->scratch, "%s %s", strchr("aeiouAEIOU", name[0]) ? "an" : "a",
                        name);
}
