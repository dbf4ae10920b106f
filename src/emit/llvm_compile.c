/* Builds the LLVM module, optimizes it and makes an object. The time that LLVM takes is what limits
 * the size of a tree, so a very large one gets only the quick passes and the quick code generator.
 */
#include "emit/llvm_compile.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <string.h>

#include "emit/llvm_code.h"

enum { VECTOR_LANES = 16, MOST_STEPS_TO_OPTIMIZE = 20000 };

static bool run_passes(LLVMModuleRef module, LLVMTargetMachineRef machine, const char *passes,
                       GError **error)
{
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMPassBuilderOptionsSetLoopUnrolling(options, false);
    LLVMPassBuilderOptionsSetLoopInterleaving(options, false);
    LLVMPassBuilderOptionsSetLoopVectorization(options, false);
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
        error_set(error, ERROR_INPUT, "btqc made bad code for LLVM, which is its own fault: %s", message);
    LLVMDisposeMessage(message);
    return !is_broken;
}

static bool build(Generator *generator, const Module *module, LLVMTargetMachineRef machine,
                  GError **error)
{
    g_autoptr(GPtrArray) hurried = g_ptr_array_new();
    for (const ModuleAgent *agent = module->agents; agent < module->agents + module->agent_count; agent++) {
        llvm_agent(generator, agent);
        for (size_t i = 0; i < agent->routine_count && agent->step_count > MOST_STEPS_TO_OPTIMIZE; i++) {
            if (agent->routines[i]->is_kept_apart && generator->functions[i] != NULL)
                g_ptr_array_add(hurried, generator->functions[i]);
        }
    }
    if (!is_valid(generator->module, error) ||
        (hurried->len > 0 && !run_passes(generator->module, machine, "function(mem2reg,simplifycfg)", error)))
        return false;
    for (guint i = 0; i < hurried->len; i++)
        LLVMAddAttributeAtIndex(g_ptr_array_index(hurried, i), LLVMAttributeFunctionIndex,
                                llvm_attribute(generator, "optnone"));
    return run_passes(generator->module, machine, "default<O2>", error);
}

static GBytes *produce(LLVMModuleRef module, LLVMTargetMachineRef machine, Product product,
                       GError **error)
{
    if (product == PRODUCT_IR) {
        char *text = LLVMPrintModuleToString(module);
        return g_bytes_new_with_free_func(text, strlen(text), (GDestroyNotify)LLVMDisposeMessage, text);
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
    LLVMTargetMachineRef machine = target_machine_new(target);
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
    GBytes *bytes = build(&generator, module, machine, error)
                        ? produce(generator.module, machine, product, error)
                        : NULL;
    LLVMDisposeBuilder(generator.builder);
    LLVMDisposeModule(generator.module);
    LLVMContextDispose(context);
    LLVMDisposeTargetData(layout);
    LLVMDisposeTargetMachine(machine);
    return bytes;
}
