/* C types and literals. An array is wrapped in a struct, which makes it a value as in the spec. */
#include <inttypes.h>
#include <math.h>

#include "base/numbers.h"
#include "sim/generator.h"

enum { LITERAL_LINE_WIDTH = 80 };

bool type_is_aggregate(const Type *type)
{
    return type->kind == TYPE_ARRAY || type->kind == TYPE_STRUCT || type->kind == TYPE_CELL;
}

const char *generate_declarator(Generator *generator, const Type *type, const char *name)
{
    return arena_printf(generator->arena, "%s%s%s", generate_type(generator, type),
                        type->kind == TYPE_GRID ? "" : " ", name);
}

static const char *structure_type(Generator *generator, const Structure *structure)
{
    const char *name = g_hash_table_lookup(generator->names, structure);
    if (name != NULL)
        return name;
    for (int32_t index = 0; index < structure->member_count; index++)
        generate_type(generator, structure->members[index].type);
    name = generator_name(generator, structure, structure->name);
    Writer *out = &generator->types;
    writer_gap(out);
    writer_c_comment(out, structure->doc);
    writer_open(out, "typedef struct {");
    for (int32_t index = 0; index < structure->member_count; index++) {
        const Member *member = &structure->members[index];
        const char *field = generator_member_name(generator, member->name);
        writer_c_comment(out, member->doc);
        writer_line(out, "%s;", generate_declarator(generator, member->type, field));
    }
    if (structure->member_count == 0)
        writer_line(out, "char nothing;");
    writer_close(out, "} %s;", name);
    return name;
}

static const char *array_type(Generator *generator, const Type *type)
{
    const char *element = generate_type(generator, type->element);
    char *name = arena_printf(generator->arena, "Array%dOf_%sx", type->length,
                              type->element->kind == TYPE_GRID ? "Grid" : element);
    if (g_hash_table_add(generator->arrays, name)) {
        writer_gap(&generator->types);
        writer_line(&generator->types, "typedef struct { %s[%d]; } %s;",
                    generate_declarator(generator, type->element, "at"), MAX(type->length, 1),
                    name);
    }
    return name;
}

const char *generate_type(Generator *generator, const Type *type)
{
    switch (type->kind) {
    case TYPE_VOID:
        return "void";
    case TYPE_BOOL:
        return "bool";
    case TYPE_FLOAT:
        return "float";
    case TYPE_CELL:
        return "BtqCell";
    case TYPE_GRID:
        generator->has_grids = true;
        return "BtqGrid *";
    case TYPE_STRUCT:
        return structure_type(generator, type->structure);
    case TYPE_ARRAY:
        return array_type(generator, type);
    default:
        return "int32_t";
    }
}

const char *generate_zero(Generator *generator, const Type *type)
{
    if (type_is_aggregate(type))
        return arena_printf(generator->arena, "(%s){0}", generate_type(generator, type));
    return type->kind == TYPE_BOOL ? "false" : "0";
}

const char *generate_float(Generator *generator, float value)
{
    if (isnan(value))
        return "NAN";
    if (isinf(value))
        return value < 0 ? "-INFINITY" : "INFINITY";
    /* A compiler reads the digits straight to a float, where number_float checks them by way of a
     * double. Nine digits are safe both ways. */
    NumberText number = number_float(value);
    if (strtof(number.text, NULL) != value)
        g_ascii_formatd(number.text, sizeof number.text, "%.8e", value);
    return arena_printf(generator->arena, "%sF", number.text);
}

const char *generate_integer(Generator *generator, int64_t value)
{
    return value == INT32_MIN ? "INT32_MIN" : arena_printf(generator->arena, "%" PRId64, value);
}

static const char *scalar_literal(Generator *generator, const Type *type, Value value)
{
    if (type->kind == TYPE_FLOAT)
        return generate_float(generator, value.real);
    if (type->kind == TYPE_BOOL)
        return value.integer ? "true" : "false";
    if (type->kind == TYPE_AGENT && value.integer == NOBODY)
        return "BTQ_NOBODY";
    if (type->kind == TYPE_GRID)
        return "NULL";
    return generate_integer(generator, value.integer);
}

typedef struct {
    Generator *generator;
    GString *text;
    size_t line_start;
} Literal;

static void append_value(Literal *literal, const Type *type, Value value)
{
    if (type->kind == TYPE_CELL) {
        g_string_append_printf(literal->text, "{%s, %s}",
                               generate_integer(literal->generator, value.items[0].integer),
                               generate_integer(literal->generator, value.items[1].integer));
        return;
    }
    if (!type_is_aggregate(type)) {
        g_string_append(literal->text, scalar_literal(literal->generator, type, value));
        return;
    }
    bool is_array = type->kind == TYPE_ARRAY;
    int32_t count = is_array ? type->length : type->structure->member_count;
    g_string_append(literal->text, is_array ? "{{" : "{");
    for (int32_t index = 0; index < count; index++) {
        bool is_full = literal->text->len - literal->line_start > LITERAL_LINE_WIDTH;
        if (index > 0)
            g_string_append(literal->text, is_full ? ",\n    " : ", ");
        if (index > 0 && is_full)
            literal->line_start = literal->text->len;
        append_value(literal, is_array ? type->element : type->structure->members[index].type,
                     value.items[index]);
    }
    g_string_append_printf(literal->text, "%s%s", count == 0 ? "0" : "", is_array ? "}}" : "}");
}

static const char *aggregate_constant(Generator *generator, const Expression *expression)
{
    const void *key = expression->value.items;
    const char *type = generate_type(generator, expression->type);
    const char *name = g_hash_table_lookup(generator->names, key);
    if (name != NULL)
        return name;
    g_autoptr(GString) text = g_string_new(NULL);
    append_value(&(Literal){generator, text, 0}, expression->type, expression->value);
    const Variable *variable = expression->variable;
    name = generator_name(generator, key, variable != NULL ? variable->name : "constant");
    writer_gap(&generator->data);
    writer_c_comment(&generator->data, variable != NULL ? variable->doc : NULL);
    writer_line(&generator->data, "static const %s %s = %s;", type, name, text->str);
    return name;
}

Code generate_constant(Routine *routine, const Expression *expression)
{
    Generator *generator = routine->generator;
    const Type *type = expression->type;
    bool is_aggregate = type_is_aggregate(type);
    Code code = code_of(type, is_aggregate ? aggregate_constant(generator, expression)
                                           : scalar_literal(generator, type, expression->value));
    code.is_settled = true;
    code.is_place = code.is_read_only = is_aggregate;
    code.is_compound = *code.text == '-';
    if (!is_aggregate && type->kind != TYPE_FLOAT)
        code.low = code.high = expression->value.integer;
    if (type->kind == TYPE_ENUM)
        code.text = arena_printf(generator->arena, "%s /* %s */", code.text,
                                 type->enumeration->members[expression->value.integer]);
    return code;
}
