/* Reads a tree file of any kind. */
#include "tree/import.h"

const TreeFile *tree_file_read(Arena *arena, Diagnostics *diagnostics, const char *const *defines,
                               GError **error)
{
    const Model *model = model_check(arena, diagnostics, defines, error);
    const TreeFile *file = model != NULL ? tree_file_from_model(arena, model, diagnostics) : NULL;
    return model != NULL && diagnostics_pass(diagnostics, error) ? file : NULL;
}

bool source_is_imported(const Source *source)
{
    const char *next = source->text;
    while (g_ascii_isspace(*next))
        next++;
    return *next == '<' || *next == '{' || *next == '[';
}
