/* The machine that code is made for. */
#ifndef BTQC_EMIT_LLVM_TARGET_H
#define BTQC_EMIT_LLVM_TARGET_H

#include <llvm-c/TargetMachine.h>

#include "base/arena.h"
#include "base/error.h"

typedef enum { FORMAT_ELF, FORMAT_COFF, FORMAT_MACH_O, FORMAT_WASM } ObjectFormat;

typedef struct {
    LLVMTargetRef architecture;
    const char *triple;
    const char *cpu;
    const char *features;
    ObjectFormat format;
    bool is_this_machine;
} Target;

/* `triple` and `cpu` are as in EmitOptions. Fails, as bad usage, on one that LLVM cannot serve. */
bool target_find(Arena *arena, const char *triple, const char *cpu, Target *target, GError **error);

LLVMTargetMachineRef target_machine_new(const Target *target, LLVMCodeGenOptLevel level);

#endif
