/* Turns --target and --cpu into an LLVM target machine. */
#include "emit/llvm_target.h"

#include <llvm-c/Core.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* LLVM's names for those whose C calling conventions need nothing that we do not write, and the
 * oldest processor of each that has binary32 arithmetic. */
static const struct {
    const char *name, *cpu;
} ARCHITECTURES[] = {{"x86-64", "x86-64"}, {"x86", "pentium4"},  {"aarch64", "generic"},
                     {"arm64", "generic"}, {"arm", "cortex-a7"}, {"thumb", "cortex-a7"},
                     {"wasm32", "generic"}};

static const char *kept(Arena *arena, char *message)
{
    const char *text = arena_string(arena, message, strlen(message));
    LLVMDisposeMessage(message);
    return text;
}

static ObjectFormat format_of(const char *triple)
{
    if (g_str_has_prefix(triple, "wasm"))
        return FORMAT_WASM;
    if (strstr(triple, "-windows") != NULL)
        return FORMAT_COFF;
    return strstr(triple, "-apple") != NULL || strstr(triple, "-darwin") != NULL ||
                   strstr(triple, "-macos") != NULL
               ? FORMAT_MACH_O
               : FORMAT_ELF;
}

/* Apple's linker warns of an object that names no version of the system. */
static const char *with_version(Arena *arena, const char *triple)
{
    if (!g_str_has_suffix(triple, "-darwin") && !g_str_has_suffix(triple, "-macos") &&
        !g_str_has_suffix(triple, "-macosx"))
        return triple;
    return arena_printf(arena, "%.*s-macosx%s", (int)(strrchr(triple, '-') - triple), triple,
                        g_str_has_prefix(triple, "x86") ? "10.13" : "11.0");
}

LLVMTargetMachineRef target_machine_new(const Target *target, LLVMCodeGenOptLevel level)
{
    /* WebAssembly has no addresses to relocate, and takes "PIC" to mean dynamic linking. */
    return LLVMCreateTargetMachine(
        target->architecture, target->triple, target->cpu, target->features, level,
        target->format == FORMAT_WASM ? LLVMRelocStatic : LLVMRelocPIC, LLVMCodeModelDefault);
}

static bool compiles_nothing(const Target *target)
{
    LLVMContextRef context = LLVMContextCreate();
    LLVMModuleRef module = LLVMModuleCreateWithNameInContext("trial", context);
    LLVMSetTarget(module, target->triple);
    LLVMValueRef function = LLVMAddFunction(
        module, "trial", LLVMFunctionType(LLVMVoidTypeInContext(context), NULL, 0, false));
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(context, function, ""));
    LLVMBuildRetVoid(builder);
    char *message = NULL;
    LLVMMemoryBufferRef object = NULL;
    return !LLVMTargetMachineEmitToMemoryBuffer(target_machine_new(target, LLVMCodeGenLevelNone),
                                                module, LLVMObjectFile, &message, &object);
}

/* LLVM's C interface cannot be asked whether it knows a processor: it complains on standard error,
 * and may end the process. So a child tries first. */
static bool passes_trial(const Target *target)
{
    int ends[2];
    if (pipe(ends) != 0)
        return false;
    pid_t child = fork();
    if (child == 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        dup2(ends[1], STDERR_FILENO);
        close(STDOUT_FILENO);
        close(ends[0]);
        _exit(compiles_nothing(target) ? 0 : 1);
    }
    close(ends[1]);
    char complaint = 0;
    bool is_quiet = read(ends[0], &complaint, 1) == 0;
    close(ends[0]);
    int status = 1;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0 && is_quiet;
}

static const char *oldest_cpu(LLVMTargetRef architecture)
{
    for (size_t i = 0; i < G_N_ELEMENTS(ARCHITECTURES); i++) {
        if (strcmp(LLVMGetTargetName(architecture), ARCHITECTURES[i].name) == 0)
            return ARCHITECTURES[i].cpu;
    }
    return NULL;
}

static LLVMTargetRef find_architecture(const char *triple)
{
    LLVMTargetRef architecture = NULL;
    char *message = NULL;
    if (LLVMGetTargetFromTriple(triple, &architecture, &message))
        LLVMDisposeMessage(message);
    return architecture;
}

bool target_find(Arena *arena, const char *triple, const char *cpu, Target *target, GError **error)
{
    LLVMInitializeAllTargetInfos();
    LLVMInitializeAllTargets();
    LLVMInitializeAllTargetMCs();
    LLVMInitializeAllAsmPrinters();
    const char *own = kept(arena, LLVMGetDefaultTargetTriple());
    const char *full =
        triple == NULL ? own : with_version(arena, kept(arena, LLVMNormalizeTargetTriple(triple)));
    LLVMTargetRef architecture = find_architecture(full);
    if (architecture == NULL || oldest_cpu(architecture) == NULL)
        return error_set(error, ERROR_USAGE,
                         "cannot make code for the target '%s'; give a triple for x86, ARM or "
                         "WebAssembly, such as aarch64-linux-gnu, x86_64-pc-windows-msvc or "
                         "arm64-apple-macos, or use --emit c",
                         triple != NULL ? triple : own);
    *target =
        (Target){architecture, full, oldest_cpu(architecture), "", format_of(full), triple == NULL};
    bool is_native = g_strcmp0(cpu, "native") == 0;
    if (is_native && architecture != find_architecture(own))
        return error_set(error, ERROR_USAGE,
                         "--cpu native means this machine's processor, which cannot run '%s'",
                         full);
    if (is_native) {
        target->cpu = kept(arena, LLVMGetHostCPUName());
        target->features = kept(arena, LLVMGetHostCPUFeatures());
    } else if (cpu != NULL) {
        target->cpu = cpu;
    }
    if ((triple == NULL && (cpu == NULL || is_native)) || passes_trial(target))
        return true;
    if (cpu == NULL || is_native)
        return error_set(error, ERROR_USAGE, "LLVM cannot make code for the target '%s'", triple);
    return error_set(error, ERROR_USAGE,
                     "LLVM knows no processor '%s' for the target '%s'; try native, or a name that "
                     "'clang --print-supported-cpus' lists",
                     cpu, full);
}
