/* Compiles a module with LLVM. */
#ifndef BTQC_EMIT_LLVM_COMPILE_H
#define BTQC_EMIT_LLVM_COMPILE_H

#include "emit/llvm_target.h"
#include "emit/module.h"

typedef enum {
    PRODUCT_IR,
    PRODUCT_OBJECT,
    PRODUCT_LIBRARY_OBJECT /* to be linked, alone, into a shared library */
} Product;

GBytes *llvm_compile(Arena *arena, const Module *module, const Target *target, Product product,
                     GError **error);

#endif
