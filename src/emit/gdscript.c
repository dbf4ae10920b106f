/* A module as one script with a class for each agent, whose objects hold their own memory. It keeps
 * to what Godot 3 and Godot 4 both accept. Inputs are read by name from a Dictionary or an Object,
 * so no user's name has to be a legal one here. */
#include <math.h>
#include <string.h>

#include "base/files.h"
#include "base/numbers.h"
#include "emit/names.h"
#include "emit/pieces.h"
#include "emit/printer.h"
#include "emit/writers.h"

/* The only keywords that are in capitals, as constants are. */
static const char CONSTANT_KEYWORDS[] = " PI TAU INF NAN ";

static const char *const CONTEXTS[] = {NULL, "seen", "host"};

/* `seed` is one of Godot's own functions, and `leaf` one of ours. */
static const char *variable_name(Arena *arena, const char *name)
{
    return name_escape(arena, name, " seed leaf ");
}

static const char *action_name(Arena *arena, const Interface *interface, int32_t action)
{
    if (action == NO_ACTION)
        return "NO_ACTION";
    return name_escape(arena, name_in_capitals(arena, interface->actions[action].name),
                       CONSTANT_KEYWORDS);
}

/* Godot does not always read a decimal as the nearest double, but it comes near enough to round. */
static const char *float_text(Arena *arena, float value)
{
    if (isinf(value))
        return value > 0 ? "INF" : "-INF";
    bool is_exact = fabsf(value) < 4096 && value * 4 == floorf(value * 4);
    return arena_printf(arena, is_exact ? "%s" : "Color(%s, 0, 0).r", number_float(value).text);
}

static const char *constant_text(const Printer *printer, const Term *term)
{
    static const char *const statuses[] = {"Status.SUCCESS", "Status.FAILURE", "Status.RUNNING"};
    Arena *arena = printer->arena;
    int32_t value = term->value.integer;
    if (term->type == TYPE_BOOL)
        return value != 0 ? "true" : "false";
    if (term->type == TYPE_FLOAT)
        return float_text(arena, term->value.real);
    if (term->meaning == MEANS_ACTION)
        return arena_printf(arena, "Action.%s", action_name(arena, printer->interface, value));
    return term->meaning == MEANS_STATUS ? statuses[value] : arena_printf(arena, "%d", value);
}

static const char *call_text(Arena *arena, const Routine *routine, const char *const *arguments)
{
    return arena_printf(arena, "_%s(%s)", routine->name,
                        print_list(arena, routine, CONTEXTS, arguments));
}

static const char *operator_pattern(const Term *term)
{
    static const char *const wrapping[] = {"_wrap($1 + $2)", "_wrap($1 - $2)", "_wrap($1 * $2)"};
    static const char *const rounding[] = {"_single($1 + $2)", "_single($1 - $2)",
                                           "_single($1 * $2)", "_single(_divide(#1, #2))",
                                           "_floor_quotient(#1, #2)"};
    if (term->may_wrap)
        return wrapping[term->kind - TERM_ADD];
    if (term->type == TYPE_FLOAT && term->kind >= TERM_ADD && term->kind <= TERM_FLOOR_DIVIDE)
        return rounding[term->kind - TERM_ADD];
    switch (term->kind) {
    case TERM_RUN:
        return "_run(host, #1)";
    case TERM_DIVIDE: /* Godot warns of dividing ints; as doubles they give the same. */
        return "int(float(#1) / $2)";
    case TERM_SHIFT_RIGHT:
        return "(($1 & 4294967295) >> $2)";
    case TERM_SQUARE_ROOT:
        return "_single(sqrt(#1))";
    case TERM_TO_FLOAT:
        return "_single(#1)";
    case TERM_TO_INT:
        return "int(#1)";
    default:
        return NULL;
    }
}

static const char *term_text(Printer *printer, const Term *term)
{
    Arena *arena = printer->arena;
    switch (term->kind) {
    case TERM_CONSTANT:
        return constant_text(printer, term);
    case TERM_INPUT:
        return arena_printf(arena, "seen[\"%s\"]",
                            printer->interface->observations[term->number].name);
    case TERM_LOCAL:
        return variable_name(arena, print_local(arena, term->local));
    case TERM_SLOT:
        if (term->slot->bits == 32)
            return arena_printf(arena, "_memory[%u]", term->slot->word);
        return arena_printf(arena, "((_memory[%u] & %u) >> %u)", term->slot->word,
                            slot_mask(term->slot) << term->slot->shift, term->slot->shift);
    case TERM_TABLE:
        return arena_printf(arena, "_%s[%s]", name_in_capitals(arena, term->table->name),
                            print_term(printer, term->operands[0]));
    case TERM_CALL:
        return call_text(arena, term->routine, print_arguments(printer, term));
    default:
        return NULL;
    }
}

static void gdscript_step(Printer *printer, const Step *step)
{
    Writer *writer = printer->writer;
    const Slot *slot = step->slot;
    if (step->kind == STEP_COMMENT)
        print_comment(writer, "#", step->text);
    else if (step->kind == STEP_DO)
        writer_line(writer, "%s", print_term(printer, step->term));
    else if (step->kind == STEP_HALT)
        writer_line(writer, "_halt(host, %s)", print_term(printer, step->term));
    else if (slot->bits == 32)
        writer_line(writer, "_memory[%u] = %s", slot->word, print_term(printer, step->term));
    else
        writer_line(writer, "_memory[%u] = (_memory[%u] & %u) | (%s * %u)", slot->word, slot->word,
                    ~(slot_mask(slot) << slot->shift), print_operand(printer, step->term),
                    1U << slot->shift);
}

static const Dialect GDSCRIPT_DIALECT = {.negation = "not $1",
                                         .conjunction = " and ",
                                         .disjunction = " or ",
                                         .choice = "$2 if $1 else $3",
                                         .if_line = "if #1:",
                                         .else_line = "else:",
                                         .once_line = "while true:",
                                         .once_last = "break",
                                         .loop_line = "while true:",
                                         .nothing = "pass",
                                         .terminator = "",
                                         .text = term_text,
                                         .pattern = operator_pattern,
                                         .step = gdscript_step};

static void write_constants(Printer *printer, NameScope *names)
{
    Arena *arena = printer->arena;
    Writer *writer = printer->writer;
    const Interface *interface = printer->interface;
    writer_open(writer, "enum Action {");
    for (int32_t i = NO_ACTION; i < interface->action_count; i++) {
        const char *name = action_name(arena, interface, i);
        name_scope_add(names, arena_printf(arena, "Action.%s", name),
                       i == NO_ACTION
                           ? "the name for no action"
                           : arena_printf(arena, "the action '%s'", interface->actions[i].name));
        print_comment(writer, "##", i == NO_ACTION ? NULL : interface->actions[i].doc);
        writer_line(writer, "%s = %d,", name, i);
    }
    writer_close(writer, "}");
    for (int32_t i = 0; i < interface->observation_count; i++) {
        const Observation *observation = &interface->observations[i];
        g_autoptr(GString) type = g_string_new(NULL);
        observation_print_type(type, observation);
        writer_gap(writer);
        writer_line(writer, "# The input \"%s\": %s", observation->name, type->str);
        print_comment(writer, "#", observation->doc);
        for (int32_t bucket = 0;
             observation_has_bucket_names(observation) && bucket < observation->bucket_count;
             bucket++) {
            const char *guard = arena_printf(arena, "%s_is_%s", observation->name,
                                             observation_bucket_name(observation, bucket));
            name_scope_add(names, name_in_capitals(arena, guard),
                           arena_printf(arena, "the constant for %s", guard));
            writer_line(writer, "const %s: int = %d", name_in_capitals(arena, guard), bucket);
        }
    }
}

static void write_seen(Printer *printer, const Routine *routine, const char *from,
                       const char *index)
{
    static const char *const readers[] = {[TYPE_BOOL] = "bool",
                                          [TYPE_INT] = "_whole",
                                          [TYPE_ENUM] = "_whole",
                                          [TYPE_FLOAT] = "_single"};
    if ((routine->uses & USES_INPUTS) == 0)
        return;
    writer_open(printer->writer, "var seen: Dictionary = {");
    for (int32_t i = 0; i < printer->interface->observation_count; i++) {
        const Observation *observation = &printer->interface->observations[i];
        if (routine_reads(routine, i))
            writer_line(printer->writer, "\"%s\": %s(%s[\"%s\"]%s),", observation->name,
                        readers[observation->type], from, observation->name, index);
    }
    writer_close(printer->writer, "}");
}

/* Godot warns of an unused parameter, unless its name starts with an underscore. */
static const char *export_parameters(Arena *arena, const Export *export)
{
    const char *inputs = (export->routine->uses & USES_INPUTS) != 0 ? "" : "_";
    const char *host = (export->routine->uses & USES_HOST) != 0 ? "" : "_";
    switch (export->signature) {
    case SIGNATURE_TEST:
    case SIGNATURE_BUCKET:
    case SIGNATURE_DECIDE:
        return arena_printf(arena, "%sinputs", inputs);
    case SIGNATURE_DECIDE_MANY:
        return arena_printf(arena, "%scolumns, count: int", inputs);
    case SIGNATURE_TICK:
        return arena_printf(arena, "%sinputs, %shost: Object", inputs, host);
    case SIGNATURE_ABORT:
        return arena_printf(arena, "%shost: Object", host);
    default:
        return export->parameter != NULL
                   ? arena_printf(arena, "%s: int", variable_name(arena, export->parameter))
                   : "";
    }
}

static void write_export(Printer *printer, NameScope *names, const Export *export)
{
    Arena *arena = printer->arena;
    Writer *writer = printer->writer;
    const Routine *routine = export->routine;
    const char *name =
        strcmp(export->name, "seed") == 0 ? "set_seed" : export_numbered_name(arena, export);
    name_scope_add(names, name, export->origin);
    const char *argument =
        export->parameter != NULL ? variable_name(arena, export->parameter) : NULL;
    if (export->signature == SIGNATURE_UPDATE)
        argument = arena_printf(arena, "_wrap(%s)", argument);
    const char *call = routine->is_one_term ? print_term(printer, routine->body.first->term)
                                            : call_text(arena, routine, &argument);
    bool is_many = export->signature == SIGNATURE_DECIDE_MANY;
    const char *result = export->texts != NULL ? "String" : print_type(routine->type);
    writer_gap(writer);
    print_comment(writer, "##", export->doc);
    writer_open(writer, "func %s(%s) -> %s:", name, export_parameters(arena, export),
                is_many ? "Array" : result);
    if (is_many) {
        writer_line(writer, "var actions: Array = []");
        writer_open(writer,
                    "for %s in range(count):", (routine->uses & USES_INPUTS) != 0 ? "i" : "_i");
        write_seen(printer, routine, "columns", "[i]");
        writer_line(writer, "actions.append(%s)", call);
        writer_close(writer, "return actions");
    } else if (export->texts != NULL) {
        writer_open(writer, "return [");
        for (size_t i = 0; i < export->text_count; i++)
            writer_line(writer, "%s,", print_string(arena, export->texts[i]));
        writer_close(writer, "][%s]", call);
    } else {
        write_seen(printer, routine, "inputs", "");
        writer_line(writer, "%s%s", routine->type != TYPE_VOID ? "return " : "", call);
    }
    writer->depth--;
}

static void write_routine(Printer *printer, const Routine *routine)
{
    static const char *const contexts[] = {NULL, "seen: Dictionary", "host: Object"};
    static const char *const zeros[] = {
        [TYPE_BOOL] = "false", [TYPE_INT] = "0", [TYPE_FLOAT] = "0.0"};
    Arena *arena = printer->arena;
    const char **own = ARENA_ARRAY(arena, const char *, routine->local_count);
    for (const Local *local = routine->locals; local != NULL; local = local->next)
        own[local->place] =
            arena_printf(arena, "%s%s: %s", local->is_read ? "" : "_",
                         variable_name(arena, print_local(arena, local)), print_type(local->type));
    writer_gap(printer->writer);
    writer_open(printer->writer, "func _%s(%s) -> %s:", routine->name,
                print_list(arena, routine, contexts, own), print_type(routine->type));
    for (const Local *local = routine->locals; local != NULL; local = local->next) {
        if (local->place >= routine->parameter_count)
            writer_line(printer->writer, "var %s = %s", own[local->place], zeros[local->type]);
    }
    print_steps(printer, &routine->body);
    if (routine->body.first == NULL)
        writer_line(printer->writer, "pass");
    printer->writer->depth--;
}

static bool write_class(Printer *printer, const ModuleAgent *agent, const char *name,
                        uint32_t memory_words, GError **error)
{
    Writer *writer = printer->writer;
    NameScope names = name_scope_new("GDScript");
    writer_gap(writer);
    print_comment(writer, "##", agent->interface->doc);
    writer_open(writer, "class %s extends Compiled:", name);
    write_constants(printer, &names);
    for (size_t i = 0; i < agent->table_count; i++) {
        writer_gap(writer);
        writer_open(writer, "const _%s: Array = [",
                    name_in_capitals(printer->arena, agent->tables[i]->name));
        print_entries(printer, agent->tables[i]);
        writer_close(writer, "]");
    }
    writer_gap(writer);
    writer_line(writer, "func _init() -> void:");
    writer_line(writer, "\t_allocate(%u)", memory_words);
    for (size_t i = 0; i < agent->export_count; i++)
        write_export(printer, &names, &agent->exports[i]);
    for (size_t i = 0; i < agent->routine_count; i++) {
        if (!agent->routines[i]->is_one_term)
            write_routine(printer, agent->routines[i]);
    }
    writer->depth--;
    return name_scope_close(&names, error);
}

bool emit_gdscript(const EmitJob *job, GError **error)
{
    const Module *module = module_new_with_branches(job, error);
    if (module == NULL)
        return false;
    Writer writer = writer_new("\t");
    Printer printer = {.dialect = &GDSCRIPT_DIALECT, .arena = job->arena, .writer = &writer};
    print_comment(&writer, "#", print_notice(job->arena, module->source_name));
    writer_gap(&writer);
    g_string_append(writer.text, embedded_pieces[PIECE_GDSCRIPT_HELPERS].text);
    bool is_written = print_classes(&printer, module, "GDScript", " SceneTree AnimationTree ",
                                    write_class, error);
    g_autofree char *text = writer_finish(&writer);
    return is_written && file_write(job->path, text, strlen(text), error);
}
