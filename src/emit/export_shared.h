/* What the JSON and XML exports have in common. */
#ifndef BTQC_EMIT_EXPORT_SHARED_H
#define BTQC_EMIT_EXPORT_SHARED_H

#include "tree/tree.h"

/* What there is to say of nodes that a format has no match for. */
typedef struct {
    const TreeFile *file;
    const Tree *tree;  /* that is being written */
    GString *warnings; /* may be null */
    uint32_t warned_kinds;
    GError *error; /* about the first node that was refused */
} Objections;

void export_refuse(Objections *objections, const Node *node, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* Only the first warning about each kind of node is kept. */
void export_warn(Objections *objections, const Node *node, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* Hands over the text, or else frees it and passes the refusal on. */
char *export_finish(Objections *objections, char *text, GError **error);

/* The file as .bt source, less its trees. */
char *export_interfaces(const TreeFile *file);

/* The tree that a reader is to run: the first `main`, or else the first. Null, with an error, if
 * the file has no tree or its trees cannot ship. */
const Tree *export_first_tree(const TreeFile *file, GError **error);

/* `wanted`, or that with a number after it, whichever is not yet in the set `taken`, which owns it.
 */
const char *export_unique_name(GHashTable *taken, const char *wanted);

#endif
