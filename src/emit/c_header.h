/* The C interface of a module, which the object, the shared library and the C source share. */
#ifndef BTQC_EMIT_C_HEADER_H
#define BTQC_EMIT_C_HEADER_H

#include "base/writer.h"
#include "emit/module.h"

/* "guard_decide", "guard_inputs": `name` after the agent's. */
const char *c_symbol(Arena *arena, const Interface *interface, const char *name);

/* "GUARD_FLEE"; NO_ACTION has a name too. */
const char *c_action(Arena *arena, const Interface *interface, int32_t action);

const char *c_field(Arena *arena, const Observation *observation);
const char *c_type(TypeKind type);

/* With no semicolon. Its parameters are `memory`, `in`, `host`, `count`, `actions` and the export's
 * own. */
const char *c_prototype(Arena *arena, const Interface *interface, const Export *export);

/* Fails if two names would be the same in C. */
bool c_check_names(Arena *arena, const Module *module, GError **error);

/* The inputs and the actions, which the header of an embedded learner has too. */
void c_write_types(Writer *writer, Arena *arena, const Interface *interface);

void c_write_declarations(Writer *writer, Arena *arena, const Module *module);

/* Writes it beside the job's file, unless it is there already: a build then has no cause to compile
 * the game again. */
bool c_write_header(const EmitJob *job, const Module *module, GError **error);

#endif
