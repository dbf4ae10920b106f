/* A module as one file of portable C99 that is also C++11. It holds its own copy of the header's
 * declarations, so it builds wherever it is put. Private names start with `btq_` and the agent's,
 * so that several such files can be compiled as one. */
#include <math.h>
#include <string.h>

#include "base/files.h"
#include "base/numbers.h"
#include "emit/c_header.h"
#include "emit/pieces.h"
#include "emit/printer.h"
#include "emit/writers.h"

static const char *private_name(const Printer *printer, const char *name)
{
    return arena_printf(printer->arena, "btq_%s_%s", printer->interface->name, name);
}

static const char *int_text(Arena *arena, int32_t value)
{
    return value == INT32_MIN ? "INT32_MIN" : arena_printf(arena, "%d", value);
}

static const char *float_text(Printer *printer, float value)
{
    if (!isinf(value))
        return arena_printf(printer->arena, "%sf", number_float(value).text);

    return value > 0 ? "btq_infinity()" : "-btq_infinity()";
}

static const char *constant_text(Printer *printer, const Term *term)
{
    static const char *const statuses[] = {"BTQ_SUCCESS", "BTQ_FAILURE", "BTQ_RUNNING"};
    int32_t value = term->value.integer;
    if (term->type == TYPE_BOOL)
        return value != 0 ? "true" : "false";
    if (term->type == TYPE_FLOAT)
        return float_text(printer, term->value.real);
    if (term->meaning == MEANS_STATUS)
        return statuses[value];
    return term->meaning == MEANS_ACTION ? c_action(printer->arena, printer->interface, value)
                                         : int_text(printer->arena, value);
}

static const char *slot_text(Arena *arena, const Slot *slot)
{
    const char *word = arena_printf(arena, "memory->words[%u]", slot->word);
    if (slot->shift > 0)
        word = arena_printf(arena, "(%s >> %u)", word, slot->shift);
    if (slot->bits < 32)
        word = arena_printf(arena, "(%s & 0x%Xu)", word, slot_mask(slot));
    return arena_printf(arena, "(int32_t)%s", word);
}

/* `inputs` is the pointer to pass for them. */
static const char *call_text(Printer *printer, const Routine *routine, const char *inputs,
                             const char *const *arguments)
{
    const char *const contexts[] = {"memory", inputs, "host"};
    return arena_printf(printer->arena, "%s(%s)", private_name(printer, routine->name),
                        print_list(printer->arena, routine, contexts, arguments));
}

static const char *operator_pattern(const Term *term)
{
    static const char *const wrapping[] = {"(int32_t)((uint32_t)$1 + (uint32_t)$2)",
                                           "(int32_t)((uint32_t)$1 - (uint32_t)$2)",
                                           "(int32_t)((uint32_t)$1 * (uint32_t)$2)"};
    if (term->may_wrap)
        return wrapping[term->kind - TERM_ADD];
    bool is_float = term->operands[0]->type == TYPE_FLOAT;
    switch (term->kind) {
    case TERM_EQUAL:
        return is_float ? "btq_equal(#1, #2)" : NULL;
    case TERM_ADD:
        return is_float ? "(float)($1 + $2)" : NULL;
    case TERM_SUBTRACT:
        return is_float ? "(float)($1 - $2)" : NULL;
    case TERM_MULTIPLY:
        return is_float ? "btq_product(#1, #2)" : NULL;
    case TERM_DIVIDE:
        return is_float ? "(float)($1 / $2)" : NULL;
    case TERM_FLOOR_DIVIDE:
        return "btq_floor_quotient(#1, #2)";
    case TERM_SHIFT_RIGHT:
        return "(int32_t)((uint32_t)$1 >> $2)";
    case TERM_SQUARE_ROOT:
        return "btq_square_root(#1)";
    case TERM_TO_FLOAT:
        return "(float)$1";
    case TERM_TO_INT:
        return "(int32_t)$1";
    default:
        return NULL;
    }
}

static const char *term_text(Printer *printer, const Term *term)
{
    Arena *arena = printer->arena;
    const Interface *interface = printer->interface;
    switch (term->kind) {
    case TERM_CONSTANT:
        return constant_text(printer, term);
    case TERM_INPUT:
        return arena_printf(arena, "in->%s",
                            c_field(arena, &interface->observations[term->number]));

    case TERM_SLOT:
        return slot_text(arena, term->slot);
    case TERM_TABLE:
        return arena_printf(arena, "%s[%s]", private_name(printer, term->table->name),
                            print_term(printer, term->operands[0]));
    case TERM_CALL:
        return call_text(printer, term->routine, "in", print_arguments(printer, term));
    case TERM_RUN:
        return arena_printf(arena, "(int32_t)host->run(host->user, (%s_action)%s)", interface->name,
                            print_operand(printer, term->operands[0]));
    default:
        return NULL;
    }
}

static void write_store(Printer *printer, const Slot *slot, const Term *term)
{
    Arena *arena = printer->arena;
    const char *value = arena_printf(arena, "(uint32_t)%s", print_operand(printer, term));
    if (term->kind == TERM_CONSTANT)
        value = arena_printf(arena, "%uu", (uint32_t)term->value.integer);
    if (slot->bits < 32)
        value = arena_printf(arena, "(memory->words[%u] & 0x%Xu) | (%s << %u)", slot->word,
                             ~(slot_mask(slot) << slot->shift), value, slot->shift);
    writer_line(printer->writer, "memory->words[%u] = %s;%s", slot->word, value,
                slot->name != NULL ? arena_printf(arena, " /* %s */", slot->name) : "");
}

static void c_step(Printer *printer, const Step *step)
{
    Writer *writer = printer->writer;
    if (step->kind == STEP_SET_SLOT) {
        write_store(printer, step->slot, step->term);
    } else if (step->kind == STEP_DO) {
        writer_line(writer, "%s;", print_term(printer, step->term));
    } else if (step->kind == STEP_HALT) {
        writer_open(writer, "if (host->halt) {");
        writer_line(writer, "host->halt(host->user, (%s_action)%s);", printer->interface->name,
                    print_operand(printer, step->term));
        writer_close(writer, "}");
    } else {
        writer_c_comment(writer, step->text);
    }
}

static const Dialect C_DIALECT = {
    BRACED_SYNTAX,     .once_line = "do {",         .after_once = "} while (0);",
    .text = term_text, .pattern = operator_pattern, .step = c_step};

static void write_table(Printer *printer, const Table *table)
{
    Writer *writer = printer->writer;
    const char *type = c_type(table->type);
    if (table->type == TYPE_INT && table_bits(table) < 32)
        type = table_bits(table) == 8 ? "int8_t" : "int16_t";
    writer_gap(writer);
    writer_open(writer, "static const %s %s[%zu] = {", type, private_name(printer, table->name),
                table->count);
    print_entries(printer, table);
    writer_close(writer, "};");
}

static void write_routine(Printer *printer, const Routine *routine)
{
    Arena *arena = printer->arena;
    const char *agent = printer->interface->name;
    const char *const contexts[] = {
        arena_printf(arena, "%s%s%s_memory *memory", routine->only_clears ? "volatile " : "",
                     (routine->uses & CHANGES_MEMORY) != 0 ? "" : "const ", agent),
        arena_printf(arena, "const %s_inputs *in", agent),
        arena_printf(arena, "const %s_host *host", agent)};
    const char **own = ARENA_ARRAY(arena, const char *, routine->local_count);
    for (const Local *local = routine->locals; local != NULL; local = local->next)
        own[local->place] =
            arena_printf(arena, "%s %s", c_type(local->type), print_local(arena, local));
    const char *list = print_list(arena, routine, contexts, own);
    writer_gap(printer->writer);
    writer_line(printer->writer, "static %s%s %s(%s)",
                (routine->uses & USES_BRANCHES) != 0 ? "" : "inline ", c_type(routine->type),
                private_name(printer, routine->name), *list != '\0' ? list : "void");
    writer_open(printer->writer, "{");
    for (const Local *local = routine->locals; local != NULL; local = local->next) {
        if (local->place >= routine->parameter_count)
            writer_line(printer->writer, "%s = %s;", own[local->place],
                        local->type == TYPE_BOOL ? "false" : "0");
        else if (!local->is_read)
            writer_line(printer->writer, "(void)%s;", print_local(arena, local));
    }
    print_steps(printer, &routine->body);
    writer_close(printer->writer, "}");
}

/* Field by field, since a compiler may copy a whole struct with memcpy. */
static void copy_inputs(Printer *printer, const Routine *routine, const char *from,
                        const char *index)
{
    const Interface *interface = printer->interface;
    if ((routine->uses & USES_INPUTS) != 0)
        writer_line(printer->writer, "%s_inputs seen;", interface->name);
    for (int32_t i = 0; i < interface->observation_count; i++) {
        const char *field = c_field(printer->arena, &interface->observations[i]);
        if (routine_reads(routine, i))
            writer_line(printer->writer, "seen.%s = %s%s%s;", field, from, field, index);
    }
}

/* Rows of a fixed width need no pointers, which a shared library would have to keep writable. */
static void write_texts(Printer *printer, const Export *export, const char *call)
{
    size_t width = 1;
    for (size_t i = 0; i < export->text_count; i++)
        width = MAX(width, strlen(export->texts[i]) + 1);
    writer_open(printer->writer, "static const char texts[][%zu] = {", width);
    for (size_t i = 0; i < export->text_count; i++) {
        g_autofree char *literal = writer_c_string(export->texts[i]);
        writer_line(printer->writer, "%s,", literal);
    }
    writer_close(printer->writer, "};");
    writer_line(printer->writer, "return texts[%s];", call);
}

static void write_unused(Writer *writer, const Export *export)
{
    Signature signature = export->signature;
    unsigned uses = export->routine->uses;
    if (signature <= SIGNATURE_TICK && (uses & USES_INPUTS) == 0)
        writer_line(writer, "(void)in;");
    if (signature >= SIGNATURE_TICK && signature <= SIGNATURE_RECALL && (uses & USES_MEMORY) == 0)
        writer_line(writer, "(void)memory;");
    if ((signature == SIGNATURE_TICK || signature == SIGNATURE_ABORT) && (uses & USES_HOST) == 0)
        writer_line(writer, "(void)host;");
}

static void write_export(Printer *printer, const Export *export)
{
    Writer *writer = printer->writer;
    const char *agent = printer->interface->name;
    const Routine *routine = export->routine;
    bool is_cast =
        export->signature == SIGNATURE_UPDATE || export->signature == SIGNATURE_ACTION_TEXT;
    const char *argument = is_cast ? arena_printf(printer->arena, "(int32_t)%s", export->parameter)
                                   : export->parameter;
    const char *call = routine->is_one_term ? print_term(printer, routine->body.first->term)
                                            : call_text(printer, routine, "in", &argument);
    writer_gap(writer);
    writer_line(writer, "%s", c_prototype(printer->arena, printer->interface, export));
    writer_open(writer, "{");
    write_unused(writer, export);
    switch (export->signature) {
    case SIGNATURE_DECIDE_MANY:
        writer_line(writer, "/* Volatile, so that the loop cannot become a call of memset. */");
        writer_line(writer, "volatile int32_t *results = actions;");
        writer_open(writer, "for (size_t i = 0; i < count; i++) {");
        copy_inputs(printer, routine, "in->", "[i]");
        writer_line(writer, "results[i] = %s;", call_text(printer, routine, "&seen", NULL));
        writer_close(writer, "}");
        break;
    case SIGNATURE_TICK:
        copy_inputs(printer, routine, "in->", "");
        writer_line(writer, "return (btq_status)%s;", call_text(printer, routine, "&seen", NULL));
        break;
    case SIGNATURE_DECIDE:
    case SIGNATURE_ACTION_OF:
        writer_line(writer, "return (%s_action)%s;", agent, call);
        break;
    case SIGNATURE_TEXT:
    case SIGNATURE_ACTION_TEXT:
        write_texts(printer, export, call);
        break;
    default:
        writer_line(writer, "%s%s;", routine->type != TYPE_VOID ? "return " : "", call);
    }
    writer_close(writer, "}");
}

static void write_agent(Printer *printer, const ModuleAgent *agent)
{
    printer->interface = agent->interface;
    for (size_t i = 0; i < agent->table_count; i++)
        write_table(printer, agent->tables[i]);
    for (size_t i = 0; i < agent->routine_count; i++) {
        if (!agent->routines[i]->is_one_term)
            write_routine(printer, agent->routines[i]);
    }
    for (size_t i = 0; i < agent->export_count; i++)
        write_export(printer, &agent->exports[i]);
}

bool emit_c(const EmitJob *job, GError **error)
{
    const Module *module = module_new(job, error);
    if (module == NULL || !c_check_names(job->arena, module, error))
        return false;
    Writer code = writer_new("    ");

    Printer printer = {.dialect = &C_DIALECT, .arena = job->arena, .writer = &code};
    for (size_t i = 0; i < module->agent_count; i++)
        write_agent(&printer, &module->agents[i]);
    g_autofree char *definitions = writer_finish(&code);

    bool has_float_math = g_regex_match_simple(
        "btq_(product|infinity|equal|floor_quotient|square_root)\\(", definitions, G_REGEX_RAW, 0);
    Writer head = writer_new("    ");
    writer_c_comment(&head, print_notice(job->arena, module->source_name));
    c_write_declarations(&head, job->arena, module);
    g_autofree char *declarations = writer_finish(&head);
    g_autofree char *text = g_strconcat(
        declarations, "\n", has_float_math ? embedded_pieces[PIECE_FLOAT_MATH].text : "",
        has_float_math ? "\n" : "", definitions, NULL);
    return file_write(job->path, text, strlen(text), error) && c_write_header(job, module, error);
}
