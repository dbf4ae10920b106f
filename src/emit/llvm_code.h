/* What the parts of the LLVM back end share. Every pointer is an `i8 *`, cast where it is used, so
 * that one source serves LLVM 14's typed pointers and the opaque ones since. */
#ifndef BTQC_EMIT_LLVM_CODE_H
#define BTQC_EMIT_LLVM_CODE_H

#include <llvm-c/Core.h>

#include "emit/llvm_target.h"
#include "emit/module.h"

typedef struct {
    Arena *arena;
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMBuilderRef builder;
    const Target *target;
    LLVMTypeRef byte, word, size, pointer;
    unsigned lanes;  /* of a vector of agents; 0 where the target has none */
    bool is_library; /* a Windows DLL must mark what it exports */

    /* Of the agent being written. */
    const Interface *interface;
    LLVMTypeRef inputs;
    LLVMValueRef *functions; /* by a routine's place */
    LLVMValueRef *tables;
} Generator;

/* What a routine's terms refer to. */
typedef struct {
    Generator *generator;
    LLVMValueRef memory, inputs, host;
    LLVMValueRef *columns; /* if not null, the inputs as vectors, and every value is a vector */
    LLVMValueRef
        *locals; /* their values in a routine that is worked in, and else their addresses */
    bool is_worked_in;
    LLVMBasicBlockRef exit;
} Frame;

LLVMTypeRef llvm_type(const Generator *generator, TypeKind type);

/* How a bool, an int or a float is held in the host's memory. */
LLVMTypeRef llvm_stored_type(const Generator *generator, TypeKind type);

/* The address of `base[index]`, in an array of `element`, as a pointer to `as`. */
LLVMValueRef llvm_address(const Generator *generator, LLVMValueRef base, LLVMTypeRef element,
                          LLVMValueRef index, LLVMTypeRef as);
LLVMValueRef llvm_field_address(const Generator *generator, LLVMValueRef inputs,
                                int32_t observation);

LLVMValueRef llvm_int(const Generator *generator, int32_t value);
LLVMAttributeRef llvm_attribute(const Generator *generator, const char *name);
LLVMBasicBlockRef llvm_block(const Generator *generator, const char *name);

/* Adds a function, and starts its first block. */
LLVMValueRef llvm_begin_function(const Generator *generator, const char *name, LLVMTypeRef type);

/* Read-only data that is private to the module. */
LLVMValueRef llvm_constant(const Generator *generator, const char *name, LLVMValueRef value);
LLVMValueRef llvm_table(const Generator *generator, const Table *table);

/* Gives null for a routine that is worked in wherever it is called. */
LLVMValueRef llvm_routine(Generator *generator, const Routine *routine);
LLVMValueRef llvm_call(const Frame *frame, const Routine *routine, const LLVMValueRef *arguments);
LLVMValueRef llvm_term(const Frame *frame, const Term *term);

/* The host's `run` or `halt`. */
typedef enum { HOST_RUN, HOST_HALT, HOST_USER } HostField;
LLVMValueRef llvm_host_field(const Frame *frame, HostField field);
LLVMValueRef llvm_call_host(const Frame *frame, HostField field, LLVMValueRef function,
                            LLVMValueRef action);

LLVMValueRef llvm_word_address(const Frame *frame, const Slot *slot);

/* Adds the agent's tables, routines and exports to the module. */
void llvm_agent(Generator *generator, const ModuleAgent *agent);

#endif
