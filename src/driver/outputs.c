#include "driver/outputs.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "tree/bind.h"
#include "tree/import.h"
#include "tree/print.h"

const char *output_path(const Session *session, const char *folder, const char *input,
                        const char *extension)
{
    g_autofree char *stem = file_stem(input);
    return arena_printf(session->arena, "%s%s%s%s", folder,
                        g_str_has_suffix(folder, "/") ? "" : "/", stem, extension);
}

bool output_claim(const Session *session, const char *path, GError **error)
{
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return error_set(error, ERROR_INPUT, "cannot write '%s': it is a folder", path);
    if (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return true;
    g_autofree char *folder = g_path_get_dirname(path);
    if (g_mkdir_with_parents(folder, 0777) != 0 || access(folder, W_OK) != 0)
        return error_set(error, ERROR_INPUT, "cannot write in the folder '%s': %s", folder,
                         g_strerror(errno));
    for (guint index = 0; index < session->inputs->len; index++) {
        if (file_is_same(path, session->inputs->pdata[index]))
            return error_set(error, ERROR_INPUT,
                             "'%s' is an input of this command, and would be overwritten; write "
                             "the result somewhere else",
                             path);
    }
    return true;
}

/* Space at the end of the file is left out, since editors add and remove it unasked. */
static const char *seal_line(const Session *session, const char *body)
{
    g_autofree char *trimmed = g_strchomp(g_strdup(body));
    g_autofree char *checksum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, trimmed, -1);
    return arena_printf(session->arena,
                        "// Written by btqc (%.12s). Once edited, it is replaced only with "
                        "--force.\n",
                        checksum);
}

static bool is_as_written(const Session *session, const Source *source)
{
    const char *line_end = strchr(source->text, '\n');
    return line_end != NULL && g_str_has_prefix(source->text, seal_line(session, line_end + 1));
}

/* A file of the user's own may have the name of one that they never asked for by name. */
static bool is_generated(const Session *session, const Source *source)
{
    (void)session;
    return strstr(source->text, "Written by btqc") != NULL;
}

static bool claim_if_ours(const Session *session, const char *path, bool force,
                          bool (*is_ours)(const Session *, const Source *), GError **error)
{
    if (!output_claim(session, path, error))
        return false;
    if (force || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return true;
    const Source *source = source_read(session->arena, path, error);
    if (source == NULL)
        return false;
    return source->length == 0 || is_ours(session, source) ||
           error_set(error, ERROR_INPUT,
                     "'%s' was written or edited by hand; choose another -o, or replace it with "
                     "--force",
                     path);
}

bool output_claim_trees(const Session *session, const char *path, bool force, GError **error)
{
    return claim_if_ours(session, path, force, is_as_written, error);
}

bool output_claim_generated(const Session *session, const char *path, bool force, GError **error)
{
    return claim_if_ours(session, path, force, is_generated, error);
}

const TreeFile *output_write_trees(const Session *session, const TreeFile *trees, const char *path,
                                   bool force, GError **error)
{
    g_autofree char *printed = tree_file_print(trees);
    g_autofree char *body = g_strconcat("\n", printed, NULL);
    g_autofree char *text = g_strconcat(seal_line(session, body), body, NULL);
    /* Asked again, because the file may have been edited while the work went on. */
    if (!output_claim_trees(session, path, force, error) ||
        !file_write(path, text, strlen(text), error))
        return NULL;
    g_autoptr(Diagnostics) diagnostics =
        diagnostics_new(source_new(session->arena, path, text, strlen(text)));
    return tree_file_read(session->arena, diagnostics, NULL, error);
}

static bool exports_source(const Export *export)
{
    return strcmp(export->kind->extension, ".bt") == 0;
}

static const char *path_beside(const Session *session, const Export *export, const char *extension)
{
    g_autofree char *path = emit_path_beside(export->path, extension);
    return arena_printf(session->arena, "%s", path);
}

const char *export_header_path(const Session *session, const Export *export)
{
    return export->kind->traits & EMIT_HAS_HEADER ? path_beside(session, export, ".h") : NULL;
}

const char *export_module_path(const Session *session, const Export *export)
{
    return strcmp(export->kind->name, "wasm") == 0 ? path_beside(session, export, ".mjs") : NULL;
}

bool export_claim(const Session *session, const Export *export, GError **error)
{
    if (!emit_check_options(export->kind, &export->options, error))
        return false;
    if (exports_source(export) || file_has_extension(export->path, ".bt"))
        return output_claim_trees(session, export->path, export->force, error);
    const char *header = export_header_path(session, export);
    const char *module = export_module_path(session, export);
    return output_claim(session, export->path, error) &&
           (header == NULL || output_claim_generated(session, header, export->force, error)) &&
           (module == NULL || output_claim_generated(session, module, export->force, error));
}

bool export_write(const Session *session, const Export *export, const TreeFile *trees,
                  GError **error)
{
    if (exports_source(export))
        return tree_file_check_ships(trees, error) &&
               output_write_trees(session, trees, export->path, export->force, error) != NULL;
    g_autoptr(GString) warnings = g_string_new(NULL);
    EmitOptions options = export->options;
    options.warnings = warnings;
    bool is_written = emit_file(trees, export->kind, export->path, &options, error);
    if (warnings->len > 0 && session->warn != NULL)
        session->warn(session->user, warnings->str);
    return is_written;
}
