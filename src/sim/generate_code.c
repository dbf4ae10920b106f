/* Putting C expressions together. C leaves the order of operands open and the language does not, so
 * an operand goes to a temporary where the order could show, and only there. */
#include <string.h>

#include "sim/generator.h"

enum { CHANGING_EFFECTS = EFFECT_WRITES_STATE | EFFECT_ENDS | EFFECT_CALLS_EXTERN };

Code code_of(const Type *type, const char *text)
{
    Code code = {.text = text, .type = type, .low = type->low, .high = type->high};
    if (type->kind == TYPE_AGENT) {
        code.low = NOBODY;
        code.high = type->agent != NULL ? type->agent->instance_count - 1 : NOBODY;
    }
    return code;
}

Code code_from(Routine *routine, const Type *type, const Code *operands, int32_t count,
               const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    Code code = code_of(type, arena_string(routine->generator->arena, text, strlen(text)));
    for (int32_t index = 0; index < count; index++) {
        code.effects |= operands[index].effects;
        code.may_fail |= operands[index].may_fail;
        code.depth = MAX(code.depth, operands[index].depth + 1);
    }
    return code;
}

const char *code_list(Routine *routine, const Code *operands, int32_t count)
{
    g_autoptr(GString) list = g_string_new(NULL);
    for (int32_t index = 0; index < count; index++)
        g_string_append_printf(list, "%s%s", index > 0 ? ", " : "", operands[index].text);
    return arena_string(routine->generator->arena, list->str, list->len);
}

Code code_checked(Routine *routine, const Type *type, const char *function, const Code *operands,
                  int32_t count, Span span)
{
    Code code =
        code_from(routine, type, operands, count, "%s(game, %s, %u)", function,
                  code_list(routine, operands, count), generator_place(routine->generator, span));
    code.may_fail = true;
    return code;
}

const char *code_operand(Routine *routine, Code code)
{
    return code.is_compound ? arena_printf(routine->generator->arena, "(%s)", code.text)
                            : code.text;
}

static Code named(Code code, const char *name)
{
    code.text = name;
    code.is_settled = true;
    code.is_compound = false;
    code.depth = 0;
    return code;
}

static Code held_in_temporary(Routine *routine, Code code)
{
    Generator *generator = routine->generator;
    const char *name = routine_temporary(routine);
    generator->stack_bytes += code.type->bytes;
    writer_line(&routine->body, "%s = %s;", generate_declarator(generator, code.type, name),
                code.text);
    code.is_place = true;
    code.is_read_only = false;
    return named(code, name);
}

Code code_settle(Routine *routine, Code code)
{
    return code.is_settled ? code : held_in_temporary(routine, code);
}

Code code_unlike(Routine *routine, Code code, Code other)
{
    return strcmp(code.text, other.text) == 0 ? held_in_temporary(routine, code) : code;
}

Code code_settle_place(Routine *routine, Code place)
{
    if (!place.is_place)
        return held_in_temporary(routine, place);
    if (place.depth == 0)
        return place;
    Generator *generator = routine->generator;
    const char *name = routine_temporary(routine);
    const char *pointer =
        arena_printf(generator->arena, "%s*%s", place.is_read_only ? "const " : "", name);
    writer_line(&routine->body, "%s = &%s;", generate_declarator(generator, place.type, pointer),
                place.text);
    place.text = arena_printf(generator->arena, "(*%s)", name);
    place.depth = 0;
    return place;
}

Code code_copy(Routine *routine, Code code)
{
    if (!code.type->holds_grid || !code.is_place)
        return code;
    code = code_settle(routine, code);
    writer_line(&routine->body, "btq_grids_share(game->grids);");
    code.is_place = false;
    return code;
}

void code_discard(Routine *routine, Code code)
{
    if (code.type->kind != TYPE_VOID)
        writer_line(&routine->body, "(void)%s;", code_operand(routine, code));
    else if (!code.is_settled)
        writer_line(&routine->body, "%s;", code.text);
}

/* `later` sums up the operands that follow. */
static bool order_shows(Code code, Code later)
{
    if (code.is_settled)
        return false;
    return (later.effects & CHANGING_EFFECTS) != 0 ||
           ((code.effects & CHANGING_EFFECTS) != 0 && !later.is_settled) ||
           (code.effects & later.effects & (EFFECT_DRAWS_CHANCE | EFFECT_REWARDS)) != 0 ||
           (code.may_fail && later.may_fail);
}

static Writer swap_body(Routine *routine, int deeper)
{
    Writer outer = routine->body;
    routine->body = writer_new(outer.indentation);
    routine->body.depth = outer.depth + deeper;
    return outer;
}

static const char *restore_body(Routine *routine, Writer outer)
{
    g_autofree char *text = writer_finish(&routine->body);
    routine->body = outer;
    return *text == '\0' ? "" : arena_string(routine->generator->arena, text, strlen(text));
}

Code generate_apart(Routine *routine, const Expression *expression, int deeper,
                    const char **statements)
{
    Writer outer = swap_body(routine, deeper);
    Code code = generate_expression(routine, expression);
    *statements = restore_body(routine, outer);
    return code;
}

Code *generate_operands(Routine *routine, const Expression *const *operands, int32_t count,
                        bool first_is_place)
{
    Arena *arena = routine->generator->arena;
    Code *codes = ARENA_ARRAY(arena, Code, (size_t)count + 1);
    Code *later = ARENA_ARRAY(arena, Code, (size_t)count + 1);
    const char **statements = ARENA_ARRAY(arena, const char *, (size_t)count + 1);
    /* The first is the one that a long chain nests in, so its statements are not copied. */
    for (int32_t index = 0; index < count; index++)
        codes[index] = index == 0 ? generate_expression(routine, operands[0])
                                  : generate_apart(routine, operands[index], 0, &statements[index]);
    Code sum = {.is_settled = true};
    for (int32_t index = count - 1; index >= 0; index--) {
        later[index] = sum;
        sum.effects |= codes[index].effects;
        sum.may_fail |= codes[index].may_fail;
        sum.is_settled &= codes[index].is_settled && codes[index].effects == 0;
    }
    for (int32_t index = 0; index < count; index++) {
        if (index > 0)
            g_string_append(routine->body.text, statements[index]);
        if (!order_shows(codes[index], later[index]))
            continue;
        if (index == 0 && first_is_place)
            codes[0] = code_settle_place(routine, codes[0]);
        else if ((later[index].effects & EFFECT_WRITES_STATE) != 0)
            codes[index] = code_settle(routine, code_copy(routine, codes[index]));
        else
            codes[index] = code_settle(routine, codes[index]);
    }
    return codes;
}
