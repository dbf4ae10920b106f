/* What must be done to arrays and structs part by part: defaults, equality and conversion. */
#include "sim/generator.h"

static const char *open_elements(Routine *routine, const Type *type)
{
    const char *index = routine_temporary(routine);
    writer_open(&routine->body, "for (int32_t %s = 0; %s < %d; %s++) {", index, index, type->length,
                index);
    return arena_printf(routine->generator->arena, ".at[%s]", index);
}

static const char *member_suffix(Routine *routine, const Member *member)
{
    return arena_printf(routine->generator->arena, ".%s",
                        generator_member_name(routine->generator, member->name));
}

static const char *joined(Routine *routine, const char *whole, const char *suffix)
{
    return arena_printf(routine->generator->arena, "%s%s", whole, suffix);
}

static bool default_is_zero(const Type *type)
{
    switch (type->kind) {
    case TYPE_ARRAY:
        return default_is_zero(type->element);
    case TYPE_STRUCT:
        for (int32_t index = 0; index < type->structure->member_count; index++) {
            if (!default_is_zero(type->structure->members[index].type))
                return false;
        }
        return true;
    case TYPE_INT:
    case TYPE_AGENT:
        return type_default_integer(type) == 0;
    default:
        return true;
    }
}

void generate_default(Routine *routine, const char *place, const Type *type)
{
    if (default_is_zero(type))
        return;
    if (type->kind == TYPE_ARRAY) {
        generate_default(routine, joined(routine, place, open_elements(routine, type)),
                         type->element);
        writer_close(&routine->body, "}");
    } else if (type->kind == TYPE_STRUCT) {
        for (int32_t index = 0; index < type->structure->member_count; index++) {
            const Member *member = &type->structure->members[index];
            generate_default(routine, joined(routine, place, member_suffix(routine, member)),
                             member->type);
        }
    } else {
        writer_line(&routine->body, "%s = %s;", place,
                    type->kind == TYPE_AGENT
                        ? "BTQ_NOBODY"
                        : generate_integer(routine->generator, type_default_integer(type)));
    }
}

static void compare_parts(Routine *routine, const char *flag, const char *left, const char *right,
                          const Type *type)
{
    if (type->kind == TYPE_ARRAY) {
        const char *suffix = open_elements(routine, type);
        compare_parts(routine, flag, joined(routine, left, suffix), joined(routine, right, suffix),
                      type->element);
        writer_close(&routine->body, "}");
    } else if (type->kind == TYPE_STRUCT) {
        for (int32_t index = 0; index < type->structure->member_count; index++) {
            const Member *member = &type->structure->members[index];
            const char *suffix = member_suffix(routine, member);
            compare_parts(routine, flag, joined(routine, left, suffix),
                          joined(routine, right, suffix), member->type);
        }
    } else if (type->kind == TYPE_CELL) {
        writer_line(&routine->body, "%s &= btq_same_cell(%s, %s);", flag, left, right);
    } else {
        writer_line(&routine->body, "%s &= %s == %s;", flag, left, right);
    }
}

Code generate_equality(Routine *routine, Code left, Code right)
{
    static const Type boolean = {.kind = TYPE_BOOL, .high = 1, .bytes = 1};
    left = code_unlike(routine, left, right);
    Code operands[] = {left, right};
    if (left.type->kind == TYPE_CELL)
        return code_from(routine, &boolean, operands, 2, "btq_same_cell(%s, %s)", left.text,
                         right.text);
    if (!type_is_aggregate(left.type)) {
        Code equality = code_from(routine, &boolean, operands, 2, "%s == %s",
                                  code_operand(routine, left), code_operand(routine, right));
        equality.is_compound = true;
        return equality;
    }
    left = code_settle_place(routine, left);
    right = code_settle_place(routine, right);
    const char *flag = routine_temporary(routine);
    writer_line(&routine->body, "bool %s = true;", flag);
    compare_parts(routine, flag, left.text, right.text, left.type);
    return code_from(routine, &boolean, operands, 2, "%s", flag);
}

static Code convert_array(Routine *routine, Code value, const Type *type, const char *what,
                          Span span)
{
    Generator *generator = routine->generator;
    value = code_settle_place(routine, value);
    const char *name = routine_temporary(routine);
    generator->stack_bytes += type->bytes;
    writer_line(&routine->body, "%s;", generate_declarator(generator, type, name));
    const char *suffix = open_elements(routine, type);
    Code element = code_of(value.type->element, joined(routine, value.text, suffix));
    element.is_place = element.is_read_only = true;
    element = generate_conversion(routine, element, type->element, what, span);
    writer_line(&routine->body, "%s%s = %s;", name, suffix, element.text);
    writer_close(&routine->body, "}");
    Code result = code_from(routine, type, &value, 1, "%s", name);
    result.may_fail |= element.may_fail;
    result.is_settled = result.is_place = true;
    return result;
}

static Code convert_integer(Routine *routine, Code value, const Type *type, const char *what,
                            Span span)
{
    Generator *generator = routine->generator;
    Code result = value;
    if (value.low < type->low || value.high > type->high) {
        Code operands[] = {value, code_of(type, generate_integer(generator, type->low)),
                           code_of(type, generate_integer(generator, type->high)),
                           code_of(type, generator_quote(generator, what))};
        result = code_checked(routine, type, "btq_ranged", operands, 4, span);
        result.low = CLAMP(value.low, type->low, type->high);
        result.high = CLAMP(value.high, type->low, type->high);
    } else if (value.type->kind == TYPE_BOOL && type->kind != TYPE_BOOL) {
        result = code_from(routine, type, &value, 1, "(int32_t)%s", code_operand(routine, value));
        result.low = value.low;
        result.high = value.high;
    }
    result.type = type;
    result.is_place = false;
    return result;
}

Code generate_conversion(Routine *routine, Code value, const Type *type, const char *what,
                         Span span)
{
    switch (type->kind) {
    case TYPE_ARRAY:
        return convert_array(routine, value, type, what, span);
    case TYPE_FLOAT:
        if (value.type->kind == TYPE_FLOAT)
            return value;
        return code_from(routine, type, &value, 1, "(float)%s", code_operand(routine, value));
    case TYPE_BOOL:
    case TYPE_INT:
    case TYPE_ENUM:
        return convert_integer(routine, value, type, what, span);
    default:
        return value;
    }
}
