/* Reads a tree file of any kind. No .bt file starts as JSON or XML does, so the text tells which.
 */
#include "tree/import.h"

#include "base/files.h"
#include "tree/import_draft.h"

static char first_character(const Source *source)
{
    const char *next = source->text;
    while (g_ascii_isspace(*next))
        next++;
    return *next;
}

static bool is_xml(const Source *source)
{
    return first_character(source) == '<' || file_has_extension(source->path, ".xml");
}

bool source_is_imported(const Source *source)
{
    return is_xml(source) || first_character(source) == '{' ||
           file_has_extension(source->path, ".json");
}

static const TreeFile *import(Arena *arena, Diagnostics *diagnostics)
{
    const char *text = diagnostics->source->text;
    const char *end = NULL;
    if (!g_utf8_validate_len(text, diagnostics->source->length, &end)) {
        diagnostics_error(diagnostics, (Span){(uint32_t)(end - text), 0},
                          "this is not UTF-8 text; save the file as UTF-8");
        return NULL;
    }
    g_autoptr(Draft) draft = draft_new(arena, diagnostics);
    if (is_xml(diagnostics->source))
        import_xml(draft);
    else
        import_json(draft);
    return draft_finish(draft);
}

const TreeFile *tree_file_read(Arena *arena, Diagnostics *diagnostics, const char *const *defines,
                               GError **error)
{
    const TreeFile *file = NULL;
    if (source_is_imported(diagnostics->source)) {
        file = import(arena, diagnostics);
    } else {
        const Model *model = model_check(arena, diagnostics, defines, error);
        if (model == NULL)
            return NULL;
        file = tree_file_from_model(arena, model, diagnostics);
    }
    return diagnostics_pass(diagnostics, error) ? file : NULL;
}
