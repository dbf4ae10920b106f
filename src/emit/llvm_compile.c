/* Builds the LLVM module, optimizes it and makes an object. The time that LLVM takes is what limits
 * the size of a tree, so a very large one gets only the quick passes and the quick code generator.
 */
#include "emit/llvm_compile.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <string.h>

#include "emit/llvm_code.h"

enum { VECTOR_LANES = 16 };

typedef struct {
    size_t most_terms; /* in any one agent */
    const char *passes;
    LLVMCodeGenOptLevel level;
} Effort;

/* The lowered form leaves LLVM little to find: its full pipeline takes several times as long as
 * these few passes, and makes code that is seldom quicker. */
#define TIDYING "function(sroa,early-cse,simplifycfg,jump-threading,simplifycfg)"
static const Effort EFFORTS[] = {
    {15000, "cgscc(inline," TIDYING "),globaldce", LLVMCodeGenLevelDefault},
    {100000, TIDYING, LLVMCodeGenLevelLess},
    {SIZE_MAX, "function(mem2reg,early-cse)", LLVMCodeGenLevelNone}};

static const Effort *effort_for(const Module *module)
{
    const Effort *effort = EFFORTS;
    for (size_t i = 0; i < module->agent_count; i++) {
        while (module->agents[i].term_count > effort->most_terms)
            effort++;
    }
    return effort;
}

static bool run_passes(LLVMModuleRef module, LLVMTargetMachineRef machine, const char *passes,
                       GError **error)
{
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMErrorRef failure = LLVMRunPasses(module, passes, machine, options);
    LLVMDisposePassBuilderOptions(options);
    if (failure == NULL)
        return true;
    char *message = LLVMGetErrorMessage(failure);
    error_set(error, ERROR_INPUT, "LLVM cannot optimize the tree: %s", message);
    LLVMDisposeErrorMessage(message);
    return false;
}

/* Code for MSVC that uses floats refers to this symbol of the C library. As a common symbol it
 * gives way to the library's, and stands in where there is none. */
static void define_fltused(const Generator *generator)
{
    LLVMValueRef symbol = LLVMAddGlobal(generator->module, generator->word, "_fltused");
    LLVMSetInitializer(symbol, LLVMConstNull(generator->word));
    LLVMSetLinkage(symbol, LLVMCommonLinkage);
}

static bool is_valid(LLVMModuleRef module, GError **error)
{
    char *message = NULL;
    bool is_broken = LLVMVerifyModule(module, LLVMReturnStatusAction, &message);
    if (is_broken)
        error_set(error, ERROR_INPUT, "btqc made bad code for LLVM, which is its own fault: %s",
                  message);
    LLVMDisposeMessage(message);
    return !is_broken;
}

static bool build(Generator *generator, const Module *module, LLVMTargetMachineRef machine,
                  const Effort *effort, GError **error)
{
    for (size_t i = 0; i < module->agent_count; i++)
        llvm_agent(generator, &module->agents[i]);
    return is_valid(generator->module, error) &&
           run_passes(generator->module, machine, effort->passes, error);
}

static GBytes *produce(LLVMModuleRef module, LLVMTargetMachineRef machine, Product product,
                       GError **error)
{
    if (product == PRODUCT_IR) {
        char *text = LLVMPrintModuleToString(module);
        return g_bytes_new_with_free_func(text, strlen(text), (GDestroyNotify)LLVMDisposeMessage,
                                          text);
    }
    char *message = NULL;
    LLVMMemoryBufferRef object = NULL;
    if (LLVMTargetMachineEmitToMemoryBuffer(machine, module, LLVMObjectFile, &message, &object)) {
        error_set(error, ERROR_INPUT, "LLVM cannot make an object: %s", message);
        LLVMDisposeMessage(message);
        return NULL;
    }
    return g_bytes_new_with_free_func(LLVMGetBufferStart(object), LLVMGetBufferSize(object),
                                      (GDestroyNotify)LLVMDisposeMemoryBuffer, object);
}

GBytes *llvm_compile(Arena *arena, const Module *module, const Target *target, Product product,
                     GError **error)
{
    const Effort *effort = effort_for(module);
    LLVMTargetMachineRef machine = target_machine_new(target, effort->level);
    LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(machine);
    LLVMContextRef context = LLVMContextCreate();
    LLVMContextSetDiscardValueNames(context, product != PRODUCT_IR);
    LLVMTypeRef byte = LLVMInt8TypeInContext(context);
    Generator generator = {
        .arena = arena,
        .context = context,
        .module = LLVMModuleCreateWithNameInContext(module->agents->interface->name, context),
        .builder = LLVMCreateBuilderInContext(context),
        .byte = byte,
        .word = LLVMInt32TypeInContext(context),
        .size = LLVMIntPtrTypeInContext(context, layout),
        .pointer = LLVMPointerType(byte, 0),
        .target = target,
        .lanes = target->format == FORMAT_WASM ? 0 : VECTOR_LANES,
        .is_library = product == PRODUCT_LIBRARY_OBJECT && target->format == FORMAT_COFF};
    LLVMSetTarget(generator.module, target->triple);
    LLVMSetModuleDataLayout(generator.module, layout);
    if (strstr(target->triple, "-msvc") != NULL)
        define_fltused(&generator);
    GBytes *bytes = build(&generator, module, machine, effort, error)
                        ? produce(generator.module, machine, product, error)
                        : NULL;
    LLVMDisposeBuilder(generator.builder);
    LLVMDisposeModule(generator.module);
    LLVMContextDispose(context);
    LLVMDisposeTargetData(layout);
    LLVMDisposeTargetMachine(machine);
    return bytes;
}
