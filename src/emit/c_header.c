/* Writes the header that a game includes. It must compile as C99 and as C++11 beside any other, and
 * be enough to use a tree with no manual. */
#include "emit/c_header.h"

#include <string.h>

#include "base/files.h"
#include "emit/names.h"

/* The keywords of C and C++, and the types and macros that a game is sure to have. */
static const char KEYWORDS[] =
    " alignas alignof and_eq asm auto bitand bitor bool case catch char char8_t char16_t char32_t"
    " class co_await co_return co_yield compl concept const const_cast consteval constexpr"
    " constinit decltype default delete do double dynamic_cast enum explicit export extern float"
    " friend goto inline int long mutable namespace new noexcept not_eq nullptr operator or_eq"
    " private protected public register reinterpret_cast restrict short signed sizeof static"
    " static_assert static_cast struct switch template this thread_local throw try typedef typeid"
    " typename typeof typeof_unqual union unsigned using virtual void volatile wchar_t xor xor_eq"
    " _Alignas _Alignof _Atomic _Bool _Complex _Generic _Imaginary _Noreturn _Pragma"
    " _Static_assert _Thread_local NULL EOF NAN INFINITY errno linux unix i386 int32_t uint32_t"
    " size_t SIZE_MAX INT_MAX INT_MIN INT32_MAX INT32_MIN CHAR_MAX CHAR_MIN RAND_MAX PATH_MAX"
    " EXIT_SUCCESS EXIT_FAILURE SEEK_SET SEEK_CUR SEEK_END BTQ_SUCCESS BTQ_FAILURE BTQ_RUNNING ";

static const char *const TYPE_NAMES[] = {"inputs", "columns", "action", "host", "memory"};

const char *c_symbol(Arena *arena, const Interface *interface, const char *name)
{
    return arena_printf(arena, "%s_%s", interface->name, name);
}

static const char *c_constant(Arena *arena, const Interface *interface, const char *name)
{
    return name_escape(arena, name_in_capitals(arena, c_symbol(arena, interface, name)), KEYWORDS);
}

const char *c_action(Arena *arena, const Interface *interface, int32_t action)
{
    return c_constant(arena, interface,
                      action == NO_ACTION ? "no_action" : interface->actions[action].name);
}

static const char *c_bucket(Arena *arena, const Interface *interface,
                            const Observation *observation, int32_t bucket)
{
    return c_constant(arena, interface,
                      arena_printf(arena, "%s_is_%s", observation->name,
                                   observation_bucket_name(observation, bucket)));
}

const char *c_field(Arena *arena, const Observation *observation)
{
    return name_escape(arena, observation->name, KEYWORDS);
}

const char *c_type(TypeKind type)
{
    static const char *const names[] = {[TYPE_VOID] = "void",
                                        [TYPE_BOOL] = "bool",
                                        [TYPE_INT] = "int32_t",
                                        [TYPE_FLOAT] = "float",
                                        [TYPE_ENUM] = "int32_t"};
    return names[type];
}

/* In a pattern @ is the agent's name, $ the function's and # its parameter's. */
const char *c_prototype(Arena *arena, const Interface *interface, const Export *export)
{
    static const char *const patterns[] = {
        [SIGNATURE_TEST] = "bool $(const @_inputs *in)",
        [SIGNATURE_BUCKET] = "int32_t $(const @_inputs *in)",
        [SIGNATURE_DECIDE] = "@_action $(const @_inputs *in)",
        [SIGNATURE_DECIDE_MANY] = "void $(const @_columns *in, size_t count, int32_t *actions)",
        [SIGNATURE_TICK] = "btq_status $(@_memory *memory, const @_inputs *in, const @_host *host)",
        [SIGNATURE_ABORT] = "void $(@_memory *memory, const @_host *host)",
        [SIGNATURE_UPDATE] = "void $(@_memory *memory, uint32_t #)",
        [SIGNATURE_RECALL] = "int32_t $(const @_memory *memory)",
        [SIGNATURE_CONSTANT] = "int32_t $(void)",
        [SIGNATURE_LOOK_UP] = "int32_t $(int32_t #)",
        [SIGNATURE_ACTION_OF] = "@_action $(int32_t #)",
        [SIGNATURE_TEXT] = "const char *$(int32_t #)",
        [SIGNATURE_ACTION_TEXT] = "const char *$(@_action #)",
    };
    g_autoptr(GString) text = g_string_new(NULL);
    for (const char *next = patterns[export->signature]; *next != '\0'; next++) {
        if (*next == '@')
            g_string_append(text, interface->name);
        else if (*next == '$')
            g_string_append(text, c_symbol(arena, interface, export->name));
        else if (*next == '#')
            g_string_append(text, export->parameter);
        else
            g_string_append_c(text, *next);
    }
    return arena_string(arena, text->str, text->len);
}

static bool check_fields(Arena *arena, const Interface *interface, GError **error)
{
    NameScope scope = name_scope_new("C");
    for (int32_t i = 0; i < interface->observation_count; i++)
        name_scope_add(
            &scope, c_field(arena, &interface->observations[i]),
            arena_printf(arena, "the observation '%s'", interface->observations[i].name));
    return name_scope_close(&scope, error);
}

static void add_agent_names(NameScope *scope, Arena *arena, const ModuleAgent *agent)
{
    const Interface *interface = agent->interface;
    const char *own = arena_printf(arena, "what btqc declares for '%s'", interface->name);
    for (size_t i = 0; i < G_N_ELEMENTS(TYPE_NAMES); i++)
        name_scope_add(scope, c_symbol(arena, interface, TYPE_NAMES[i]), own);
    name_scope_add(scope, c_action(arena, interface, NO_ACTION), own);
    name_scope_add(scope, c_constant(arena, interface, "action_count"), own);
    for (int32_t i = 0; i < interface->action_count; i++)
        name_scope_add(scope, c_action(arena, interface, i),
                       arena_printf(arena, "the action '%s' of '%s'", interface->actions[i].name,
                                    interface->name));
    for (size_t i = 0; i < agent->export_count; i++)
        name_scope_add(
            scope, c_symbol(arena, interface, agent->exports[i].name),
            arena_printf(arena, "%s of '%s'", agent->exports[i].origin, interface->name));
    for (int32_t i = 0; i < interface->observation_count; i++) {
        const Observation *observation = &interface->observations[i];
        for (int32_t bucket = 0;
             observation_has_bucket_names(observation) && bucket < observation->bucket_count;
             bucket++)
            name_scope_add(scope, c_bucket(arena, interface, observation, bucket),
                           arena_printf(arena, "'%s' of the observation '%s'",
                                        observation_bucket_name(observation, bucket),
                                        observation->name));
    }
}

bool c_check_names(Arena *arena, const Module *module, GError **error)
{
    for (size_t i = 0; i < module->agent_count; i++) {
        if (!check_fields(arena, module->agents[i].interface, error))
            return false;
    }
    NameScope scope = name_scope_new("C");
    for (size_t i = 0; i < module->agent_count; i++)
        add_agent_names(&scope, arena, &module->agents[i]);
    return name_scope_close(&scope, error);
}

static void write_bucket_numbers(Writer *writer, Arena *arena, const Interface *interface,
                                 const Observation *observation)
{
    writer_gap(writer);
    if (observation->type == TYPE_ENUM) {
        writer_c_comment(writer, observation->enumeration->doc);
        writer_line(writer, "/* The values of `%s`. */", observation->name);
    } else {
        writer_line(writer, "/* The buckets of `%s`. The game gives the raw value, not these. */",
                    observation->name);
    }
    writer_open(writer, "enum {");
    for (int32_t bucket = 0; bucket < observation->bucket_count; bucket++)
        writer_line(writer, "%s%s", c_bucket(arena, interface, observation, bucket),
                    bucket + 1 < observation->bucket_count ? "," : "");
    writer_close(writer, "};");
}

static void write_inputs(Writer *writer, Arena *arena, const Interface *interface, bool is_columns)
{
    writer_gap(writer);
    writer_c_comment(writer, is_columns ? "The same for many agents: an array for each observation."
                                        : "What the agent observes, as raw values.");
    writer_open(writer, "typedef struct %s_%s {", interface->name, TYPE_NAMES[is_columns]);
    for (int32_t i = 0; i < interface->observation_count; i++) {
        const Observation *observation = &interface->observations[i];
        const char *type = c_type(observation->type);
        const char *field = c_field(arena, observation);
        if (is_columns) {
            writer_line(writer, "const %s *%s;", type, field);
            continue;
        }
        g_autoptr(GString) range = g_string_new(NULL);
        if (observation->type == TYPE_ENUM ||
            (observation->type == TYPE_INT && observation->is_ranged)) {
            observation_print_type(g_string_append(range, " /* "), observation);
            g_string_append(range, " */");
        }
        writer_c_comment(writer, observation->doc);
        writer_line(writer, "%s %s;%s", type, field, range->str);
    }
    if (interface->observation_count == 0)
        writer_line(writer, "char unused;");
    writer_close(writer, "} %s_%s;", interface->name, TYPE_NAMES[is_columns]);
}

static void write_actions(Writer *writer, Arena *arena, const Interface *interface)
{
    writer_gap(writer);
    writer_open(writer, "typedef enum %s_action {", interface->name);
    for (int32_t i = NO_ACTION; i < interface->action_count; i++) {
        if (i != NO_ACTION)
            writer_c_comment(writer, interface->actions[i].doc);
        writer_line(writer, "%s%s%s", c_action(arena, interface, i), i == NO_ACTION ? " = -1" : "",
                    i + 1 < interface->action_count ? "," : "");
    }
    writer_close(writer, "} %s_action;", interface->name);
    writer_line(writer, "enum { %s = %d };", c_constant(arena, interface, "action_count"),
                interface->action_count);
}

static void write_host(Writer *writer, const char *agent, uint32_t memory_words)
{
    writer_gap(writer);
    writer_line(writer, "/* How a tick reaches the game. */");
    writer_open(writer, "typedef struct %s_host {", agent);
    writer_line(writer, "btq_status (*run)(void *user, %s_action action);", agent);
    writer_line(writer, "/* Called once for a running action that is interrupted. May be NULL. */");
    writer_line(writer, "void (*halt)(void *user, %s_action action);", agent);
    writer_line(writer, "void *user;");
    writer_close(writer, "} %s_host;", agent);
    writer_gap(writer);
    writer_c_comment(writer, "One for each agent in the game: all zero to start. Copy it to save "
                             "the game.\nUnder a tree that did not write it, it starts afresh.");
    writer_open(writer, "typedef struct %s_memory {", agent);
    writer_line(writer, "uint32_t words[%u];", memory_words);
    writer_close(writer, "} %s_memory;", agent);
}

void c_write_types(Writer *writer, Arena *arena, const Interface *interface)
{
    writer_gap(writer);
    writer_line(writer, "#ifndef BTQ_AGENT_%s_TYPES", interface->name);
    writer_line(writer, "#define BTQ_AGENT_%s_TYPES", interface->name);
    write_inputs(writer, arena, interface, false);
    write_actions(writer, arena, interface);
    writer_gap(writer);
    writer_line(writer, "#endif");
}

static void write_agent(Writer *writer, Arena *arena, const ModuleAgent *agent,
                        uint32_t memory_words)
{
    const Interface *interface = agent->interface;
    writer_gap(writer);
    writer_c_comment(writer, interface->doc);
    writer_line(writer, "#ifndef BTQ_AGENT_%s_DECLARED", interface->name);
    writer_line(writer, "#define BTQ_AGENT_%s_DECLARED", interface->name);
    c_write_types(writer, arena, interface);
    write_inputs(writer, arena, interface, true);
    for (int32_t i = 0; i < interface->observation_count; i++) {
        if (observation_has_bucket_names(&interface->observations[i]))
            write_bucket_numbers(writer, arena, interface, &interface->observations[i]);
    }
    write_host(writer, interface->name, memory_words);
    for (const Export *export = agent->exports; export < agent->exports + agent->export_count;
         export ++) {
        if (export->instance != EVERY_INSTANCE && export->signature == SIGNATURE_DECIDE) {
            writer_gap(writer);
            writer_line(writer, "/* The tree of instance %d. */", export->instance);
        }
        if (export->doc != NULL)
            writer_gap(writer);
        writer_c_comment(writer, export->doc);
        writer_line(writer, "%s;", c_prototype(arena, interface, export));
    }
    writer_gap(writer);
    writer_line(writer, "#endif");
}

void c_write_declarations(Writer *writer, Arena *arena, const Module *module)
{
    writer_line(writer, "#include <stdbool.h>\n#include <stddef.h>\n#include <stdint.h>\n");
    writer_line(writer, "#ifdef __cplusplus\nextern \"C\" {\n#endif\n");
    writer_line(writer, "#ifndef BTQ_STATUS_DECLARED\n#define BTQ_STATUS_DECLARED");
    writer_line(writer,
                "typedef enum btq_status { BTQ_SUCCESS, BTQ_FAILURE, BTQ_RUNNING } btq_status;");
    writer_line(writer, "#endif");
    for (size_t i = 0; i < module->agent_count; i++)
        write_agent(writer, arena, &module->agents[i], module->memory_words);
    writer_line(writer, "\n#ifdef __cplusplus\n}\n#endif");
}

bool c_write_header(const EmitJob *job, const Module *module, GError **error)
{
    /* Nothing lies beside standard output. */
    if (g_str_has_prefix(job->path, "/dev/") && !g_str_has_prefix(job->path, "/dev/shm/"))
        return true;
    Writer writer = writer_new("    ");
    writer_c_comment(&writer,
                     "Written by btqc. The code behind it allocates nothing, keeps no state "
                     "and needs no library.");
    c_write_declarations(&writer, job->arena, module);
    g_autofree char *text = writer_finish(&writer);
    g_autofree char *path = emit_path_beside(job->path, ".h");
    size_t length = 0;
    g_autofree char *old = file_read(path, strlen(text), &length, NULL);
    return g_strcmp0(old, text) == 0 || file_write(path, text, strlen(text), error);
}
