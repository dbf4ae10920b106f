#include "driver/load.h"

#include <stdio.h>
#include <string.h>

#include "base/files.h"
#include "driver/synthesize.h"
#include "tree/import.h"

enum { TELLING_BYTES = 4096 };

/* A pipe is not looked into, since that would use up its bytes. */
static size_t read_opening(const char *path, char *bytes)
{
    FILE *stream = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "rb") : NULL;
    if (stream == NULL)
        return 0;
    size_t length = fread(bytes, 1, TELLING_BYTES, stream);
    (void)fclose(stream);
    return length;
}

FileKind file_kind(const char *path)
{
    static const struct {
        const char *extension;
        FileKind kind;
    } known[] = {{".btq", FILE_SPEC},      {".bt", FILE_TREES},     {".xml", FILE_TREES},
                 {".qtable", FILE_QTABLE}, {".csv", FILE_MAXQ_CSV}, {".tsv", FILE_MAXQ_CSV}};
    for (size_t index = 0; index < G_N_ELEMENTS(known); index++) {
        if (file_has_extension(path, known[index].extension))
            return known[index].kind;
    }
    char opening[TELLING_BYTES + 1] = {0};
    size_t length = read_opening(path, opening);
    bool is_json = file_has_extension(path, ".json");
    if (!is_json && strlen(opening) < length)
        return FILE_QTABLE;
    char first = opening[strspn(opening, "\xEF\xBB\xBF \t\r\n")];
    if (first == '{' && (strstr(opening, "\"btqc-maxq\"") || strstr(opening, "\"tables\"")))
        return FILE_MAXQ_JSON;
    return is_json || first == '{' || first == '<' ? FILE_TREES : FILE_SPEC;
}

bool file_kind_is_table(FileKind kind)
{
    return kind != FILE_SPEC && kind != FILE_TREES;
}

static const Source *read_source(const Session *session, const char *path, const char *wanted,
                                 GError **error)
{
    if (file_kind_is_table(file_kind(path)) && g_file_test(path, G_FILE_TEST_EXISTS)) {
        error_set(error, ERROR_INPUT, "expected %s, but '%s' looks like a table", wanted, path);
        return NULL;
    }
    session_add_input(session, path);
    return source_read(session->arena, path, error);
}

bool load_spec_source(const Session *session, Diagnostics *diagnostics, Spec *spec, GError **error)
{
    spec->model = model_check(session->arena, diagnostics, session->defines, error);
    if (spec->model == NULL)
        return false;
    spec->trees = tree_file_from_model(session->arena, spec->model, diagnostics);
    return diagnostics_pass(diagnostics, error);
}

bool load_spec(const Session *session, const char *path, Spec *spec, GError **error)
{
    const Source *source = read_source(session, path, "a spec", error);
    if (source == NULL)
        return false;
    if (file_kind(path) == FILE_TREES && source_is_imported(source))
        return error_set(error, ERROR_INPUT, "expected a spec, but '%s' is JSON or XML", path);
    g_autoptr(Diagnostics) diagnostics = diagnostics_new(source);
    return load_spec_source(session, diagnostics, spec, error) &&
           session_report(session, diagnostics, error);
}

const TreeFile *load_trees(const Session *session, const char *path, const char *const *defines,
                           GError **error)
{
    const Source *source = read_source(session, path, "a tree", error);
    if (source == NULL)
        return NULL;
    g_autoptr(Diagnostics) diagnostics = diagnostics_new(source);
    const TreeFile *trees = tree_file_read(session->arena, diagnostics, defines, error);
    return trees != NULL && session_report(session, diagnostics, error) ? trees : NULL;
}

const TreeFile *load_table_interfaces(const Session *session, const BtqTableFile *file,
                                      const char *path, GError **error)
{
    const char *text = file->interface_source;
    g_autoptr(Diagnostics) diagnostics =
        diagnostics_new(source_new(session->arena, path, text, strlen(text)));
    const TreeFile *trees = tree_file_read(session->arena, diagnostics, NULL, NULL);
    if (trees == NULL)
        error_set(error, ERROR_INPUT, "the interface recorded in '%s' cannot be read", path);
    return trees;
}

void tables_clear(Tables *tables)
{
    g_clear_pointer(&tables->qtable, btq_table_file_free);
}

static const Interface *const *list_interfaces(const Session *session, const TreeFile *trees)
{
    const Interface **interfaces =
        ARENA_ARRAY(session->arena, const Interface *, trees->behavior_count);
    for (int32_t agent = 0; agent < trees->behavior_count; agent++)
        interfaces[agent] = trees->behaviors[agent].interface;
    return interfaces;
}

bool tables_derive_maxq(const Session *session, const TreeFile *interfaces, Tables *tables,
                        const char *path, GError **error)
{
    tables->maxq =
        maxq_from_qtable(session->arena, tables->qtable, list_interfaces(session, interfaces),
                         interfaces->behavior_count, path, error);
    return tables->maxq != NULL;
}

static bool load_qtable(const Session *session, Spec *spec, const char *path, Tables *tables,
                        GError **error)
{
    tables->qtable = qtable_read(path, error);
    if (tables->qtable == NULL)
        return false;
    const TreeFile *recorded = load_table_interfaces(session, tables->qtable, path, error);
    if (recorded == NULL)
        return false;
    for (int32_t agent = 0; agent < recorded->behavior_count; agent++)
        spec->trees = synthesize_adopt_edges(session->arena, spec->trees,
                                             recorded->behaviors[agent].interface);
    return tables_derive_maxq(session, spec->trees, tables, path, error);
}

static bool load_maxq(const Session *session, Spec *spec, const char *path, Tables *tables,
                      GError **error)
{
    const MaxQFile *maxq = maxq_read(session->arena, path, list_interfaces(session, spec->trees),
                                     spec->trees->behavior_count, error);
    if (maxq == NULL)
        return false;
    for (size_t table = 0; table < maxq->table_count; table++)
        spec->trees =
            synthesize_adopt_edges(session->arena, spec->trees, maxq->tables[table].interface);
    tables->maxq = maxq;
    return true;
}

bool load_tables(const Session *session, Spec *spec, const char *path, Tables *tables,
                 GError **error)
{
    if (file_has_extension(path, ".bt") || file_has_extension(path, ".btq"))
        return error_set(error, ERROR_INPUT, "expected a .qtable or a Max-Q table, not '%s'", path);
    session_add_input(session, path);
    return file_kind(path) == FILE_QTABLE ? load_qtable(session, spec, path, tables, error)
                                          : load_maxq(session, spec, path, tables, error);
}
