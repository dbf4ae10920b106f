/* Reading trees from any kind of file that holds them. */
#ifndef BTQC_TREE_IMPORT_H
#define BTQC_TREE_IMPORT_H

#include "tree/tree.h"

/* Whether the text is JSON or XML to import, rather than our own language. */
bool source_is_imported(const Source *source);

/* The trees in the source of `diagnostics`: .bt or .btq, the thesis's JSON, or BehaviorTree.CPP
 * XML. `defines` is as for model_check. Gives null and sets `error` on any error. Warnings stay in
 * `diagnostics`. */
const TreeFile *tree_file_read(Arena *arena, Diagnostics *diagnostics, const char *const *defines,
                               GError **error);

#endif
