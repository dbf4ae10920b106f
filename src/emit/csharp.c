/* A module as pure C#: a static class for each agent, whose memory and inputs are structs, so that
 * a tick allocates nothing. It keeps to C# 4 and safe code, which every Unity and Godot accepts. */
#include <math.h>
#include <string.h>

#include "base/files.h"
#include "base/numbers.h"
#include "emit/names.h"
#include "emit/printer.h"
#include "emit/writers.h"

/* Names are capitalized, so none is a keyword; these are taken in the class or by every struct. */
static const char TAKEN_BY_CLASS[] =
    " Action Status Inputs Columns Memory IHost System Decide DecideMany Tick Abort Elapse Seed "
    "Leaf"
    " Equals ReferenceEquals GetHashCode GetType ToString MemberwiseClone Finalize ";
static const char TAKEN_BY_STRUCT[] =
    " Inputs Columns Equals ReferenceEquals GetHashCode GetType ToString MemberwiseClone Finalize ";
static const char KEYWORDS[] =
    " abstract as base bool break byte case catch char checked class const continue decimal default"
    " delegate do double else enum event explicit extern false finally fixed float for foreach goto"
    " if implicit in int interface internal is lock long namespace new null object operator out"
    " override params private protected public readonly ref return sbyte sealed short sizeof"
    " stackalloc static string struct switch this throw true try typeof uint ulong unchecked unsafe"
    " ushort using virtual void volatile while ";

static const char *const CONTEXTS[] = {"ref memory", "ref inputs", "host"};

static const char *named(Arena *arena, const char *name)
{
    return name_in_camel_case(arena, name, true);
}

static const char *field_name(Arena *arena, const Observation *observation)
{
    return name_escape(arena, named(arena, observation->name), TAKEN_BY_STRUCT);
}

static const char *action_name(Arena *arena, const Interface *interface, int32_t action)
{
    return action == NO_ACTION ? "NoAction" : named(arena, interface->actions[action].name);
}

static const char *field_type(Arena *arena, const Observation *observation)
{
    return observation->type == TYPE_ENUM
               ? name_escape(arena, named(arena, observation->enumeration->name), TAKEN_BY_CLASS)
               : print_type(observation->type);
}

static const char *constant_text(const Printer *printer, const Term *term)
{
    static const char *const statuses[] = {"Success", "Failure", "Running"};
    Arena *arena = printer->arena;
    BtqValue value = term->value;
    if (term->type == TYPE_BOOL)
        return value.integer != 0 ? "true" : "false";
    if (term->type == TYPE_FLOAT && isinf(value.real))
        return value.real > 0 ? "float.PositiveInfinity" : "float.NegativeInfinity";
    if (term->type == TYPE_FLOAT)
        return arena_printf(arena, "%sf", number_float(value.real).text);
    if (term->meaning == MEANS_STATUS)
        return arena_printf(arena, "(int)Status.%s", statuses[value.integer]);
    if (term->meaning == MEANS_ACTION)
        return arena_printf(arena, "(int)Action.%s",
                            action_name(arena, printer->interface, value.integer));
    return arena_printf(arena, "%d", value.integer);
}

static const char *call_text(Arena *arena, const Routine *routine, const char *const *arguments)
{
    return arena_printf(arena, "_%s(%s)", routine->name,
                        print_list(arena, routine, CONTEXTS, arguments));
}

/* A runtime may keep a float more precisely than binary32, until it is cast. */
static const char *operator_pattern(const Term *term)
{
    static const char *const wrapping[] = {"unchecked($1 + $2)", "unchecked($1 - $2)",
                                           "unchecked($1 * $2)"};
    static const char *const rounding[] = {"(float)($1 + $2)", "(float)($1 - $2)",
                                           "(float)($1 * $2)", "(float)($1 / $2)"};
    if (term->may_wrap)
        return wrapping[term->kind - TERM_ADD];
    if (term->type == TYPE_FLOAT && term->kind >= TERM_ADD && term->kind <= TERM_DIVIDE)
        return rounding[term->kind - TERM_ADD];
    switch (term->kind) {
    case TERM_RUN:
        return "(int)host.Run((Action)$1)";
    case TERM_FLOOR_DIVIDE:
        return "(float)(System.Math.Floor((double)$1 / $2) + 0.0)";
    case TERM_SHIFT_RIGHT:
        return "unchecked((int)((uint)$1 >> $2))";
    case TERM_SQUARE_ROOT:
        return "(float)System.Math.Sqrt(#1)";
    case TERM_TO_FLOAT:
        return "(float)$1";
    case TERM_TO_INT:
        return term->operands[0]->type == TYPE_BOOL ? "($1 ? 1 : 0)" : "(int)$1";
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
    case TERM_INPUT: {
        const Observation *observation = &printer->interface->observations[term->number];
        return arena_printf(arena, "%sinputs.%s", observation->type == TYPE_ENUM ? "(int)" : "",
                            field_name(arena, observation));
    }
    case TERM_SLOT:
        if (term->slot->bits == 32)
            return arena_printf(arena, "memory.Word%u", term->slot->word);
        return arena_printf(arena, "((memory.Word%u >> %u) & 0x%X)", term->slot->word,
                            term->slot->shift, slot_mask(term->slot));
    case TERM_TABLE:
        return arena_printf(arena, "_%s[%s]", term->table->name,
                            print_term(printer, term->operands[0]));
    case TERM_CALL:
        return call_text(arena, term->routine, print_arguments(printer, term));
    default:
        return NULL;
    }
}

static void csharp_step(Printer *printer, const Step *step)
{
    Writer *writer = printer->writer;
    const Slot *slot = step->slot;
    if (step->kind == STEP_COMMENT)
        print_comment(writer, "//", step->text);
    else if (step->kind == STEP_DO)
        writer_line(writer, "%s;", print_term(printer, step->term));
    else if (step->kind == STEP_HALT)
        writer_line(writer, "host.Halt((Action)%s);", print_operand(printer, step->term));
    else if (slot->bits == 32)
        writer_line(writer, "memory.Word%u = %s;", slot->word, print_term(printer, step->term));
    else
        writer_line(writer, "memory.Word%u = (memory.Word%u & ~(0x%X << %u)) | (%s << %u);",
                    slot->word, slot->word, slot_mask(slot), slot->shift,
                    print_operand(printer, step->term), slot->shift);
}

/* A compiler warns of a `while (false)` that is never reached. */
static const Dialect CSHARP_DIALECT = {
    BRACED_SYNTAX,     .once_line = "for (;;) {",   .once_last = "break;", .after_once = "}",
    .text = term_text, .pattern = operator_pattern, .step = csharp_step};

static void write_doc(Writer *writer, const char *text)
{
    if (text == NULL)
        return;
    g_autofree char *escaped = g_markup_escape_text(text, -1);
    g_autofree char *summary = g_strconcat("<summary>", escaped, "</summary>", NULL);
    print_comment(writer, "///", summary);
}

/* A class being written. */
typedef struct {
    Printer *printer;
    Writer *writer;
    Arena *arena;
    const Interface *interface;
    NameScope names;
} Class;

/* The one table of names holds each member after that of its type. */
static const char *member(Class *class, const char *type, const char *name, const char *kind,
                          const char *source_name)
{
    name_scope_add(&class->names, arena_printf(class->arena, "%s%s", type, name),
                   arena_printf(class->arena, "the %s '%s'", kind, source_name));
    return name;
}

static void write_enumeration(Class *class, const Observation *observation)
{
    const Enumeration *enumeration = observation->enumeration;
    for (const Observation *other = class->interface->observations; other < observation; other++) {
        if (other->type == TYPE_ENUM && strcmp(other->enumeration->name, enumeration->name) == 0)
            return;
    }
    const char *name =
        member(class, "", field_type(class->arena, observation), "enum", enumeration->name);
    const char *scope = arena_printf(class->arena, "%s.", name);
    writer_gap(class->writer);
    write_doc(class->writer, enumeration->doc);
    writer_open(class->writer, "public enum %s {", name);
    for (int32_t i = 0; i < enumeration->member_count; i++)
        writer_line(class->writer, "%s,",
                    member(class, scope, named(class->arena, enumeration->members[i]), "member",
                           enumeration->members[i]));
    writer_close(class->writer, "}");
}

static void write_actions(Class *class)
{
    const Interface *interface = class->interface;
    writer_line(class->writer, "public enum Status { Success, Failure, Running }");
    writer_gap(class->writer);
    writer_open(class->writer, "public enum Action {");
    writer_line(class->writer, "%s = -1,",
                member(class, "Action.", "NoAction", "name", "NoAction"));
    for (int32_t i = 0; i < interface->action_count; i++) {
        write_doc(class->writer, interface->actions[i].doc);
        writer_line(class->writer, "%s,",
                    member(class, "Action.", action_name(class->arena, interface, i), "action",
                           interface->actions[i].name));
    }
    writer_close(class->writer, "}");
}

static void write_inputs(Class *class, bool is_columns)
{
    writer_gap(class->writer);
    write_doc(class->writer, is_columns ? "The same for many agents: an array for each observation."
                                        : "What the agent observes, as raw values.");
    writer_open(class->writer, "public struct %s {", is_columns ? "Columns" : "Inputs");
    for (int32_t i = 0; i < class->interface->observation_count; i++) {
        const Observation *observation = &class->interface->observations[i];
        write_doc(class->writer, is_columns ? NULL : observation->doc);
        writer_line(class->writer, "public %s%s %s;", field_type(class->arena, observation),
                    is_columns ? "[]" : "",
                    member(class, is_columns ? "Columns." : "Inputs.",
                           field_name(class->arena, observation), "observation",
                           observation->name));
    }
    writer_close(class->writer, "}");
}

static void write_host(Writer *writer, uint32_t memory_words)
{
    writer_gap(writer);
    write_doc(writer, "How a tick reaches the game.");
    writer_open(writer, "public interface IHost {");
    writer_line(writer, "Status Run(Action action);");
    write_doc(writer, "Called once for a running action that is interrupted.");
    writer_line(writer, "void Halt(Action action);");
    writer_close(writer, "}");
    writer_gap(writer);
    write_doc(writer,
              "One for each agent in the game: all zero to start. Copy it to save the game.\n"
              "Under a tree that did not write it, it starts afresh.");
    writer_line(writer, "[System.Serializable]");
    writer_open(writer, "public struct Memory {");
    for (uint32_t word = 0; word < memory_words; word++)
        writer_line(writer, "public int Word%u;", word);
    writer_close(writer, "}");
}

static void write_decide_many(Class *class, const Routine *routine, const char *call)
{
    writer_line(class->writer, "%s",
                (routine->uses & USES_INPUTS) != 0 ? "Inputs inputs = new Inputs();"
                                                   : "// It reads no input.");
    writer_open(class->writer, "for (int i = 0; i < count; i++) {");
    for (int32_t i = 0; i < class->interface->observation_count; i++) {
        const char *field = field_name(class->arena, &class->interface->observations[i]);
        if (routine_reads(routine, i))
            writer_line(class->writer, "inputs.%s = columns.%s[i];", field, field);
    }
    writer_line(class->writer, "actions[i] = (Action)%s;", call);
    writer_close(class->writer, "}");
}

static void write_export(Class *class, const Export *export)
{
    /* The result and the parameters, before any int or count. */
    static const char *const signatures[][2] = {
        [SIGNATURE_TEST] = {"bool", "Inputs inputs"},
        [SIGNATURE_BUCKET] = {"int", "Inputs inputs"},
        [SIGNATURE_DECIDE] = {"Action", "Inputs inputs"},
        [SIGNATURE_DECIDE_MANY] = {"void", "Columns columns, int count, Action[] actions"},
        [SIGNATURE_TICK] = {"Status", "ref Memory memory, Inputs inputs, IHost host"},
        [SIGNATURE_ABORT] = {"void", "ref Memory memory, IHost host"},
        [SIGNATURE_UPDATE] = {"void", "ref Memory memory, uint "},
        [SIGNATURE_RECALL] = {"int", "Memory memory"},
        [SIGNATURE_CONSTANT] = {"int", ""},
        [SIGNATURE_LOOK_UP] = {"int", "int "},
        [SIGNATURE_ACTION_OF] = {"Action", "int "},
        [SIGNATURE_TEXT] = {"string", "int "},
        [SIGNATURE_ACTION_TEXT] = {"string", "Action "}};
    Arena *arena = class->arena;
    Writer *writer = class->writer;
    const Routine *routine = export->routine;
    const char *result = signatures[export->signature][0];
    const char *name = named(arena, export_numbered_name(arena, export));
    name_scope_add(&class->names, name, export->origin);
    const char *parameter = export->parameter != NULL ? export->parameter : "";
    const char *argument = arena_printf(arena,
                                        export->signature == SIGNATURE_UPDATE ? "unchecked((int)%s)"
                                        : export->signature == SIGNATURE_ACTION_TEXT ? "(int)%s"
                                                                                     : "%s",
                                        parameter);
    const char *call = routine->is_one_term ? print_term(class->printer, routine->body.first->term)
                                            : call_text(arena, routine, &argument);
    writer_gap(writer);
    write_doc(writer, export->doc);
    writer_open(writer, "public static %s %s(%s%s) {", result, name,
                signatures[export->signature][1], parameter);
    if (export->signature == SIGNATURE_DECIDE_MANY)
        write_decide_many(class, routine, call);
    else if (export->texts != NULL)
        writer_line(writer, "return _texts_%d[%s];", routine->place + 1, call);
    else if (g_ascii_isupper(*result))
        writer_line(writer, "return (%s)%s;", result, call);
    else
        writer_line(writer, "%s%s;", routine->type != TYPE_VOID ? "return " : "", call);
    writer_close(writer, "}");
    if (export->texts == NULL)
        return;
    writer_open(writer, "static readonly string[] _texts_%d = {", routine->place + 1);
    for (size_t i = 0; i < export->text_count; i++)
        writer_line(writer, "%s,", print_string(arena, export->texts[i]));
    writer_close(writer, "};");
}

static void write_routine(Printer *printer, const Routine *routine)
{
    static const char *const contexts[] = {"ref Memory memory", "ref Inputs inputs", "IHost host"};
    Arena *arena = printer->arena;
    const char **own = ARENA_ARRAY(arena, const char *, routine->local_count);
    for (const Local *local = routine->locals; local != NULL; local = local->next)
        own[local->place] =
            arena_printf(arena, "%s %s", print_type(local->type), print_local(arena, local));
    writer_gap(printer->writer);
    writer_open(printer->writer, "static %s _%s(%s) {", print_type(routine->type), routine->name,
                print_list(arena, routine, contexts, own));
    for (const Local *local = routine->locals; local != NULL; local = local->next) {
        if (local->place >= routine->parameter_count)
            writer_line(printer->writer, "%s = %s;", own[local->place],
                        local->type == TYPE_BOOL ? "false" : "0");
    }
    print_steps(printer, &routine->body);
    writer_close(printer->writer, "}");
}

static void write_table(Printer *printer, const Table *table)
{
    const char *type = print_type(table->type);
    if (table_bits(table) < 32)
        type = table_bits(table) == 8 ? "sbyte" : "short";
    writer_gap(printer->writer);
    writer_open(printer->writer, "static readonly %s[] _%s = {", type, table->name);
    print_entries(printer, table);
    writer_close(printer->writer, "};");
}

static bool write_class(Printer *printer, const ModuleAgent *agent, const char *name,
                        uint32_t memory_words, GError **error)
{
    const Interface *interface = agent->interface;
    Class class = {printer, printer->writer, printer->arena, interface, name_scope_new("C#")};
    writer_gap(class.writer);
    write_doc(class.writer, interface->doc);
    writer_open(class.writer, "public static class %s {",
                member(&class, "", name, "agent", interface->name));
    write_actions(&class);
    for (int32_t i = 0; i < interface->observation_count; i++) {
        if (interface->observations[i].type == TYPE_ENUM)
            write_enumeration(&class, &interface->observations[i]);
    }
    write_inputs(&class, false);
    write_inputs(&class, true);
    write_host(class.writer, memory_words);
    for (size_t i = 0; i < agent->export_count; i++)
        write_export(&class, &agent->exports[i]);
    for (size_t i = 0; i < agent->routine_count; i++) {
        if (!agent->routines[i]->is_one_term)
            write_routine(printer, agent->routines[i]);
    }
    for (size_t i = 0; i < agent->table_count; i++)
        write_table(printer, agent->tables[i]);
    writer_close(class.writer, "}");
    return name_scope_close(&class.names, error);
}

static bool open_namespace(Printer *printer, const char *name, GError **error)
{
    if (!g_regex_match_simple("\\A[A-Za-z_]\\w*(\\.[A-Za-z_]\\w*)*\\z", name, G_REGEX_RAW, 0))
        return error_set(error, ERROR_USAGE,
                         "--namespace takes names with dots between, such as Game.AI, not '%s'",
                         name);
    g_auto(GStrv) words = g_strsplit(name, ".", -1);
    g_autoptr(GString) escaped = g_string_new(NULL);
    for (char **word = words; *word != NULL; word++)
        g_string_append_printf(escaped, "%s%s", word == words ? "" : ".",
                               name_escape(printer->arena, *word, KEYWORDS));
    writer_gap(printer->writer);
    writer_open(printer->writer, "namespace %s {", escaped->str);
    return true;
}

bool emit_csharp(const EmitJob *job, GError **error)
{
    const Module *module = module_new(job, error);
    if (module == NULL)
        return false;
    Writer writer = writer_new("    ");
    Printer printer = {.dialect = &CSHARP_DIALECT, .arena = job->arena, .writer = &writer};
    print_comment(&writer, "//", print_notice(job->arena, module->source_name));
    writer_line(&writer, "// <auto-generated/>");
    const char *space = job->options->namespace_name;
    bool is_written = (space == NULL || open_namespace(&printer, space, error)) &&
                      print_classes(&printer, module, "C#", "", write_class, error);
    if (space != NULL)
        writer_close(&writer, "}");
    g_autofree char *text = writer_finish(&writer);
    return is_written && file_write(job->path, text, strlen(text), error);
}
