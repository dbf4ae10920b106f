/* The `wasm` kind: the linked module, and beside it an ES module that loads it. That is a
 * description of the agents and then loader.mjs, which is the same for all. */
#include <string.h>

#include "base/files.h"
#include "emit/c_header.h"
#include "emit/names.h"
#include "emit/pieces.h"
#include "emit/printer.h"
#include "emit/writers.h"

static void write_observations(Writer *writer, Arena *arena, const Interface *interface)
{
    writer_open(writer, "observations: [");
    for (int32_t i = 0; i < interface->observation_count; i++) {
        const Observation *observation = &interface->observations[i];
        g_autoptr(GString) members = g_string_new(NULL);
        for (int32_t member = 0;
             observation->type == TYPE_ENUM && member < observation->bucket_count; member++)
            g_string_append_printf(
                members, "%s%s", member == 0 ? ", members: [" : ", ",
                print_string(arena, observation_bucket_name(observation, member)));
        print_comment(writer, "//", observation->doc);
        writer_line(writer, "{ name: \"%s\", type: \"%s\"%s%s },", observation->name,
                    print_type(observation->type), members->str, members->len > 0 ? "]" : "");
    }
    writer_close(writer, "],");
}

/* Two actions that would be the same here are the same in C too, which is checked. */
static void write_actions(Writer *writer, Arena *arena, const Interface *interface)
{
    writer_open(writer, "actions: {");
    writer_line(writer, "NO_ACTION: -1,");
    for (int32_t i = 0; i < interface->action_count; i++) {
        print_comment(writer, "//", interface->actions[i].doc);
        writer_line(writer, "%s: %d,", name_in_capitals(arena, interface->actions[i].name), i);
    }
    writer_close(writer, "},");
}

static bool write_agent(Writer *writer, Arena *arena, const ModuleAgent *agent, GError **error)
{
    static const char *const signatures[] = {
        [SIGNATURE_TEST] = "test",       [SIGNATURE_BUCKET] = "ask",
        [SIGNATURE_DECIDE] = "ask",      [SIGNATURE_DECIDE_MANY] = "many",
        [SIGNATURE_TICK] = "tick",       [SIGNATURE_ABORT] = "abort",
        [SIGNATURE_UPDATE] = "memory",   [SIGNATURE_RECALL] = "memory",
        [SIGNATURE_CONSTANT] = "plain",  [SIGNATURE_LOOK_UP] = "plain",
        [SIGNATURE_ACTION_OF] = "plain", [SIGNATURE_TEXT] = "text",
        [SIGNATURE_ACTION_TEXT] = "text"};
    const Interface *interface = agent->interface;
    print_comment(writer, "//", interface->doc);
    writer_open(writer, "{");
    writer_line(writer, "name: \"%s\",", interface->name);
    write_observations(writer, arena, interface);
    write_actions(writer, arena, interface);
    writer_open(writer, "functions: [");
    NameScope names = name_scope_new("JavaScript");
    for (const Export *export = agent->exports; export < agent->exports + agent->export_count;
         export ++) {
        const char *name = name_in_camel_case(arena, export_numbered_name(arena, export), false);
        name_scope_add(&names, name, export->origin);
        writer_line(writer, "[\"%s\", \"%s\", \"%s\"],", name, signatures[export->signature],
                    c_symbol(arena, interface, export->name));
    }
    writer_close(writer, "],");
    writer_close(writer, "},");
    return name_scope_close(&names, error);
}

static char *loader_text(const EmitJob *job, const Module *module, GError **error)
{
    g_autofree char *name = g_path_get_basename(job->path);
    g_autofree char *address = g_uri_escape_string(name, NULL, false);
    Writer writer = writer_new("  ");
    print_comment(&writer, "//", print_notice(job->arena, module->source_name));
    writer_line(&writer, "const WASM_FILE = \"./%s\";", address);
    writer_line(&writer, "const MEMORY_WORDS = %u;", module->memory_words);
    writer_open(&writer, "const AGENTS = [");
    bool is_written = true;
    for (size_t i = 0; is_written && i < module->agent_count; i++)
        is_written = write_agent(&writer, job->arena, &module->agents[i], error);
    writer_close(&writer, "];\n");
    g_autofree char *description = writer_finish(&writer);
    return is_written ? g_strconcat(description, embedded_pieces[PIECE_WASM_LOADER].text, NULL)
                      : NULL;
}

bool emit_wasm(const EmitJob *job, GError **error)
{
    const Module *module = module_new(job, error);
    g_autofree char *path = emit_path_beside(job->path, ".mjs");
    if (module == NULL)
        return false;
    if (strcmp(path, job->path) == 0)
        return error_set(error, ERROR_USAGE,
                         "'%s' is where the ES module goes; give the output the extension .wasm",
                         path);
    g_autofree char *text = loader_text(job, module, error);
    return text != NULL && write_wasm_binary(job, module, error) &&
           file_write(path, text, strlen(text), error);
}
