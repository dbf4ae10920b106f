/* The walk that all source printers share. It puts parentheses wherever a reader might wonder. */
#include "emit/printer.h"

#include "emit/names.h"

enum { ENTRIES_WIDTH = 76 };

/* A term as text. */
typedef struct {
    const char *text;
    enum { BINDS_TIGHTLY, BINDS_AS_COMPARISON, BINDS_LOOSELY } binding;
} Phrase;

static Phrase phrase_of(Printer *printer, const Term *term);

const char *print_local(Arena *arena, const Local *local)
{
    return local->number == 0 ? local->name
                              : arena_printf(arena, "%s_%d", local->name, local->number);
}

const char *print_term(Printer *printer, const Term *term)
{
    return phrase_of(printer, term).text;
}

static const char *enclosed(Printer *printer, const Term *term, unsigned loosest)
{
    Phrase phrase = phrase_of(printer, term);
    return phrase.binding <= loosest ? phrase.text
                                     : arena_printf(printer->arena, "(%s)", phrase.text);
}

const char *print_operand(Printer *printer, const Term *term)
{
    return enclosed(printer, term, BINDS_TIGHTLY);
}

const char *print_pattern(Printer *printer, const char *pattern, const Term *term)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (const char *next = pattern; *next != '\0'; next++) {
        if (*next == '$')
            g_string_append(text, print_operand(printer, term->operands[*++next - '1']));
        else if (*next == '#')
            g_string_append(text, print_term(printer, term->operands[*++next - '1']));
        else
            g_string_append_c(text, *next);
    }
    return arena_string(printer->arena, text->str, text->len);
}

static const char *compared(Printer *printer, const Term *within, const char *sign, int32_t bound)
{
    return arena_printf(
        printer->arena, "%s %s %s", print_operand(printer, within->operands[0]), sign,
        print_operand(printer, term_meaning(printer->arena, within->meaning, bound)));
}

static Phrase range_test(Printer *printer, const Term *term)
{
    if (term->low == term->high)
        return (Phrase){compared(printer, term, "==", term->low), BINDS_AS_COMPARISON};
    if (term->low == INT32_MIN)
        return (Phrase){compared(printer, term, "<=", term->high), BINDS_AS_COMPARISON};
    const char *from = compared(printer, term, ">=", term->low);
    if (term->high == INT32_MAX)
        return (Phrase){from, BINDS_AS_COMPARISON};
    return (Phrase){arena_printf(printer->arena, "%s%s%s", from, printer->dialect->conjunction,
                                 compared(printer, term, "<=", term->high)),
                    BINDS_LOOSELY};
}

static Phrase negation(Printer *printer, const Term *term)
{
    const Term *operand = term->operands[0];
    if (operand->kind == TERM_WITHIN && operand->low == operand->high)
        return (Phrase){compared(printer, operand, "!=", operand->low), BINDS_AS_COMPARISON};
    if (operand->kind == TERM_EQUAL && operand->operands[0]->type != TYPE_FLOAT)
        return (Phrase){print_pattern(printer, "$1 != $2", operand), BINDS_AS_COMPARISON};
    return (Phrase){print_pattern(printer, printer->dialect->negation, term), BINDS_AS_COMPARISON};
}

static Phrase joined(Printer *printer, const Term *term, const char *joint)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (int32_t i = 0; i < term->operand_count; i++) {
        g_string_append(text, i > 0 ? joint : "");
        g_string_append(text, enclosed(printer, term->operands[i], BINDS_AS_COMPARISON));
    }
    return (Phrase){arena_string(printer->arena, text->str, text->len), BINDS_LOOSELY};
}

static Phrase phrase_of(Printer *printer, const Term *term)
{
    static const char *const patterns[] = {
        [TERM_EQUAL] = "$1 == $2", [TERM_LESS] = "$1 < $2",     [TERM_LESS_EQUAL] = "$1 <= $2",
        [TERM_ADD] = "$1 + $2",    [TERM_SUBTRACT] = "$1 - $2", [TERM_MULTIPLY] = "$1 * $2",
        [TERM_DIVIDE] = "$1 / $2", [TERM_BIT_AND] = "$1 & $2",  [TERM_BIT_XOR] = "$1 ^ $2"};
    const Dialect *dialect = printer->dialect;
    const char *pattern = term->operand_count > 0 ? dialect->pattern(term) : NULL;
    const char *own =
        pattern != NULL ? print_pattern(printer, pattern, term) : dialect->text(printer, term);
    if (own != NULL)
        return (Phrase){own, BINDS_TIGHTLY};
    switch (term->kind) {
    case TERM_LOCAL:
        return (Phrase){print_local(printer->arena, term->local), BINDS_TIGHTLY};
    case TERM_WITHIN:
        return range_test(printer, term);
    case TERM_NOT:
        return negation(printer, term);
    case TERM_AND:
        return joined(printer, term, dialect->conjunction);
    case TERM_OR:
        return joined(printer, term, dialect->disjunction);
    case TERM_CHOOSE:
        return (Phrase){print_pattern(printer, dialect->choice, term), BINDS_LOOSELY};
    default:
        return (Phrase){print_pattern(printer, patterns[term->kind], term),
                        term->type == TYPE_BOOL ? BINDS_AS_COMPARISON : BINDS_LOOSELY};
    }
}

static void print_body(Printer *printer, const char *opening, const Steps *steps, const char *last)
{
    writer_open(printer->writer, "%s", opening);
    print_steps(printer, steps);
    const Step *step = steps->first;
    while (step != NULL && step->kind == STEP_COMMENT)
        step = step->next;
    if (last == NULL && step == NULL)
        last = printer->dialect->nothing;
    if (last != NULL && !steps->is_closed)
        writer_line(printer->writer, "%s", last);
    printer->writer->depth--;
}

static void print_closing(Printer *printer, const char *closing)
{
    if (closing != NULL)
        writer_line(printer->writer, "%s", closing);
}

static void print_if(Printer *printer, const Step *step)
{
    const Dialect *dialect = printer->dialect;
    bool is_turned = step->body.first == NULL;
    const Term *test = is_turned ? term_not(printer->arena, step->term) : step->term;
    print_body(printer, print_pattern(printer, dialect->if_line, &(Term){.operands = &test}),
               is_turned ? &step->otherwise : &step->body, NULL);
    if (!is_turned && step->otherwise.first != NULL)
        print_body(printer, dialect->else_line, &step->otherwise, NULL);
    print_closing(printer, dialect->closing);
}

void print_steps(Printer *printer, const Steps *steps)
{
    const Dialect *dialect = printer->dialect;
    for (const Step *step = steps->first; step != NULL; step = step->next) {
        switch (step->kind) {
        case STEP_SET_LOCAL:
            writer_line(printer->writer, "%s = %s%s",
                        print_term(printer, term_local(printer->arena, step->local)),
                        print_term(printer, step->term), dialect->terminator);
            break;
        case STEP_IF:
            print_if(printer, step);
            break;
        case STEP_ONCE:
            print_body(printer, dialect->once_line, &step->body, dialect->once_last);
            print_closing(printer, dialect->after_once);
            break;
        case STEP_LOOP:
            print_body(printer, dialect->loop_line, &step->body, NULL);
            print_closing(printer, dialect->closing);
            break;
        case STEP_BREAK:
            writer_line(printer->writer, "break%s", dialect->terminator);
            break;
        case STEP_RETURN:
            writer_line(printer->writer, "return%s%s%s", step->term != NULL ? " " : "",
                        step->term != NULL ? print_term(printer, step->term) : "",
                        dialect->terminator);
            break;
        default:
            dialect->step(printer, step);
        }
    }
}

const char *const *print_arguments(Printer *printer, const Term *call)
{
    const char **arguments = ARENA_ARRAY(printer->arena, const char *, call->operand_count);
    for (int32_t i = 0; i < call->operand_count; i++)
        arguments[i] = print_term(printer, call->operands[i]);
    return arguments;
}

const char *print_list(Arena *arena, const Routine *routine, const char *const contexts[3],
                       const char *const *own)
{
    static const Use uses[] = {USES_MEMORY, USES_INPUTS, USES_HOST};
    g_autoptr(GString) list = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(uses); i++) {
        if ((routine->uses & uses[i]) != 0 && contexts[i] != NULL)
            g_string_append_printf(list, "%s%s", list->len > 0 ? ", " : "", contexts[i]);
    }
    for (int32_t i = 0; i < routine->parameter_count; i++)
        g_string_append_printf(list, "%s%s", list->len > 0 ? ", " : "", own[i]);
    return arena_string(arena, list->str, list->len);
}

void print_entries(Printer *printer, const Table *table)
{
    g_autoptr(GString) line = g_string_new(NULL);
    for (size_t i = 0; i < table->count; i++) {
        Term entry = {.kind = TERM_CONSTANT, .type = table->type, .value = {table->values[i]}};
        g_string_append(g_string_append(line, print_term(printer, &entry)), ", ");
        if (line->len > ENTRIES_WIDTH || i + 1 == table->count) {
            writer_line(printer->writer, "%s", g_strchomp(line->str));
            g_string_truncate(line, 0);
        }
    }
}

const char *print_type(TypeKind type)
{
    static const char *const names[] = {[TYPE_VOID] = "void",
                                        [TYPE_BOOL] = "bool",
                                        [TYPE_INT] = "int",
                                        [TYPE_ENUM] = "int",
                                        [TYPE_FLOAT] = "float"};
    return names[type];
}

bool print_classes(Printer *printer, const Module *module, const char *language, const char *taken,
                   ClassWriter *write, GError **error)
{
    Arena *arena = printer->arena;
    NameScope classes = name_scope_new(language);
    bool is_written = true;
    for (size_t i = 0; is_written && i < module->agent_count; i++) {
        printer->interface = module->agents[i].interface;
        const char *agent = printer->interface->name;
        const char *name = name_escape(
            arena, arena_printf(arena, "%sTree", name_in_camel_case(arena, agent, true)), taken);
        name_scope_add(&classes, name, arena_printf(arena, "the agent '%s'", agent));
        is_written = write(printer, &module->agents[i], name, module->memory_words, error);
    }
    return name_scope_close(&classes, is_written ? error : NULL) && is_written;
}

/* C# and JavaScript end a line at more characters than '\n', and Godot refuses unseen ones. */
static bool is_plain(gunichar letter)
{
    return letter > 0xFFFF ||
           (g_unichar_isprint(letter) && (letter == ' ' || !g_unichar_isspace(letter)));
}

void print_comment(Writer *writer, const char *mark, const char *text)
{
    if (text == NULL)
        return;
    g_autoptr(GString) line = g_string_new(NULL);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    for (const char *next = valid;; next = g_utf8_next_char(next)) {
        gunichar letter = g_utf8_get_char(next);
        if (letter != '\n' && letter != '\0') {
            g_string_append_unichar(line, is_plain(letter) ? letter : ' ');
            continue;
        }
        writer_line(writer, "%s%s%s", mark, line->len > 0 ? " " : "", line->str);
        g_string_truncate(line, 0);
        if (letter == '\0')
            return;
    }
}

const char *print_string(Arena *arena, const char *text)
{
    g_autoptr(GString) literal = g_string_new("\"");
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    for (const char *next = valid; *next != '\0'; next = g_utf8_next_char(next)) {
        gunichar letter = g_utf8_get_char(next);
        if (letter == '"' || letter == '\\')
            g_string_append_c(literal, '\\');
        if (is_plain(letter))
            g_string_append_unichar(literal, letter);
        else
            g_string_append_printf(literal, "\\u%04X", letter);
    }
    return arena_printf(arena, "%s\"", literal->str);
}

const char *print_notice(Arena *arena, const char *source_name)
{
    return arena_printf(arena, "Written by btqc%s%s. Edit the tree, not this file.",
                        source_name != NULL ? " from " : "",
                        source_name != NULL ? source_name : "");
}
