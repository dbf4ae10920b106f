/* Trees and interfaces as .bt source. */
#ifndef BTQC_TREE_PRINT_H
#define BTQC_TREE_PRINT_H

#include "tree/tree.h"

/* A file that stands alone: enums, then each agent's interface and trees. */
char *tree_file_print(const TreeFile *file);

/* Only `tree NAME { ... }`. */
char *tree_print(const Tree *tree, const Interface *interface);

/* "near(hp = 40, armed = true)" */
void near_point_print(GString *out, const NearPoint *point, const Interface *interface);

#endif
