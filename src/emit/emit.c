/* The table of kinds, and the checks that they all share. */
#include "emit/emit.h"

#include <string.h>

#include "base/files.h"
#include "base/suggest.h"
#include "emit/export.h"
#include "emit/llvm_target.h"
#include "emit/writers.h"
#include "tree/print.h"

enum {
    C_INTERFACE = EMIT_TAKES_MEMORY | EMIT_HAS_HEADER,
    NATIVE = C_INTERFACE | EMIT_TAKES_TARGET | EMIT_TAKES_CPU
};

static const EmitKind KINDS[] = {
    {"obj", ".o", "an object file to link into a game", NATIVE, emit_object, NULL},
    {"shared", ".so", "a shared library", NATIVE, emit_shared, NULL},
    {"llvm", ".ll", "LLVM IR", NATIVE, emit_llvm, NULL},
    {"wasm", ".wasm", "WebAssembly, with an ES module", C_INTERFACE, emit_wasm, NULL},
    {"c", ".c", "one portable C file", C_INTERFACE, emit_c, NULL},
    {"csharp", ".cs", "pure C#, for Unity and Godot", EMIT_TAKES_MEMORY | EMIT_TAKES_NAMESPACE,
     emit_csharp, NULL},
    {"gdscript", ".gd", "a script for Godot", EMIT_TAKES_MEMORY, emit_gdscript, NULL},
    {"xml", ".xml", "for BehaviorTree.CPP 4 and Groot2", 0, emit_xml, NULL},
    {"json", ".json", "the layout of the thesis's library", 0, emit_json, NULL},
    {"dot", ".dot", "a picture, as Graphviz source", 0, NULL, export_dot},
    {"svg", ".svg", "a picture; needs Graphviz", 0, emit_svg, NULL},
    {"bt", ".bt", "tree source", 0, NULL, tree_file_print},
    {0},
};

/* Other extensions, each beside a kind's usual one. */
static const char *const OTHER_EXTENSIONS[][2] = {
    {".dll", ".so"}, {".dylib", ".so"}, {".cpp", ".c"}, {".cc", ".c"}, {".gv", ".dot"}};

const EmitKind *emit_kinds(void)
{
    return KINDS;
}

const EmitKind *emit_find_kind(const char *name, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    Suggestion suggestion = {.written = name};
    for (const EmitKind *kind = KINDS; kind->name != NULL; kind++) {
        if (strcmp(kind->name, name) == 0)
            return kind;
        suggestion_offer(&suggestion, kind->name);
        g_string_append_printf(names, "%s%s", kind == KINDS ? "" : ", ", kind->name);
    }
    if (suggestion.best != NULL)
        g_string_append_printf(names, "; did you mean '%s'?", suggestion.best);
    error_set(error, ERROR_USAGE, "cannot emit '%s': the kinds are %s", name, names->str);
    return NULL;
}

const EmitKind *emit_kind_for_path(const char *path)
{
    for (size_t i = 0; i < G_N_ELEMENTS(OTHER_EXTENSIONS); i++) {
        if (file_has_extension(path, OTHER_EXTENSIONS[i][0]))
            path = OTHER_EXTENSIONS[i][1];
    }
    for (const EmitKind *kind = KINDS; kind->name != NULL; kind++) {
        if (file_has_extension(path, kind->extension))
            return kind;
    }
    return KINDS;
}

char *emit_path_beside(const char *path, const char *extension)
{
    const char *slash = strrchr(path, '/');
    g_autofree char *stem = file_stem(path);
    return g_strdup_printf("%.*s%s%s", slash == NULL ? 0 : (int)(slash + 1 - path), path, stem,
                           extension);
}

static bool check_options(const EmitKind *kind, const EmitOptions *options, GError **error)
{
    const struct {
        const char *flag;
        bool is_given;
        EmitTrait trait;
    } uses[] = {{"--target", options->target != NULL, EMIT_TAKES_TARGET},
                {"--cpu", options->cpu != NULL, EMIT_TAKES_CPU},
                {"--memory", options->memory_bytes != 0, EMIT_TAKES_MEMORY},
                {"--namespace", options->namespace_name != NULL, EMIT_TAKES_NAMESPACE}};
    for (size_t i = 0; i < G_N_ELEMENTS(uses); i++) {
        if (uses[i].is_given && (kind->traits & uses[i].trait) == 0)
            return error_set(error, ERROR_USAGE, "%s does not apply to --emit %s", uses[i].flag,
                             kind->name);
    }
    return options->memory_bytes <= MEMORY_BYTE_LIMIT ||
           error_set(error, ERROR_USAGE, "--memory can be at most %d bytes", MEMORY_BYTE_LIMIT);
}

bool emit_check_options(const EmitKind *kind, const EmitOptions *options, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    Target target;
    return check_options(kind, options, error) &&
           ((options->target == NULL && options->cpu == NULL) ||
            target_find(arena, options->target, options->cpu, &target, error));
}

static bool check_paths(const TreeFile *file, const EmitKind *kind, const char *path,
                        GError **error)
{
    g_autofree char *header =
        (kind->traits & EMIT_HAS_HEADER) != 0 ? emit_path_beside(path, ".h") : NULL;
    if (g_strcmp0(header, path) == 0)
        return error_set(error, ERROR_USAGE,
                         "'%s' is where the header goes; give the output another extension, such "
                         "as %s",
                         path, kind->extension);
    if (file->source != NULL && (file_is_same(file->source->path, path) ||
                                 (header != NULL && file_is_same(file->source->path, header))))
        return error_set(error, ERROR_INPUT, "writing '%s' would overwrite the input, '%s'", path,
                         file->source->path);
    return true;
}

bool emit_file(const TreeFile *file, const EmitKind *kind, const char *path,
               const EmitOptions *options, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    EmitJob job = {arena, file, path, options != NULL ? options : &(EmitOptions){0}};
    if (!check_options(kind, job.options, error) || !check_paths(file, kind, path, error))
        return false;
    if (kind->write != NULL)
        return kind->write(&job, error);
    g_autofree char *text = kind->print(file);
    return file_write(path, text, strlen(text), error);
}
