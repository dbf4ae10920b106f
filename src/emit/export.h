/* Trees in other tools' formats. Those that can fail give null for a node that the format cannot
 * express, and add a line to `warnings`, which may be null, for one that it only comes near. */
#ifndef BTQC_EMIT_EXPORT_H
#define BTQC_EMIT_EXPORT_H

#include "emit/emit.h"

/* For BehaviorTree.CPP 4 and Groot2. */
char *export_xml(const TreeFile *file, GString *warnings, GError **error);

/* In the layout of the thesis's library. */
char *export_json(const TreeFile *file, GString *warnings, GError **error);

char *export_dot(const TreeFile *file);

/* Runs Graphviz's `dot`, or the program that the variable DOT names. */
char *export_svg(const TreeFile *file, GError **error);

EmitWriter emit_xml, emit_json, emit_svg;

#endif
