/* The kinds that make code; emit.c lists them. */
#ifndef BTQC_EMIT_WRITERS_H
#define BTQC_EMIT_WRITERS_H

#include "emit/module.h"

EmitWriter emit_object;
EmitWriter emit_shared;
EmitWriter emit_llvm;
EmitWriter emit_wasm;
EmitWriter emit_c;
EmitWriter emit_csharp;
EmitWriter emit_gdscript;

/* The linked module and the C header. It imports nothing, and exports the header's functions, its
 * `memory`, `__heap_base`, from where on the memory is the host's, and `__indirect_function_table`,
 * which may grow to hold the host's callbacks.  */
bool write_wasm_binary(const EmitJob *job, const Module *module, GError **error);

#endif
