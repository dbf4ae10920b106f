/* What trees do over all inputs at once, worked out on decision diagrams. */
#ifndef BTQC_TREE_ANALYSIS_H
#define BTQC_TREE_ANALYSIS_H

#include "tree/tree.h"

/* Warns of branches that can never run, and of inputs for which a `main` tree picks no action.
 * `diagnostics` is on the file's source. */
void tree_file_analyze(const TreeFile *file, Diagnostics *diagnostics);

#endif
