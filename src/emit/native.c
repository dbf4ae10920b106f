/* The kinds that go through LLVM. A shared library or a WebAssembly module is its object, linked in
 * a private folder: by the C compiler for this machine, and by LLVM's linkers for any other. */
#include <glib/gstdio.h>
#include <string.h>

#include "base/files.h"
#include "base/process.h"
#include "emit/c_header.h"
#include "emit/llvm_compile.h"
#include "emit/writers.h"

static const char OBJECT_NAME[] = "tree.o";

static void add_words(GPtrArray *arguments, const char *words)
{
    g_auto(GStrv) list = g_strsplit(words, " ", -1);
    for (char **word = list; *word != NULL; word++)
        g_ptr_array_add(arguments, g_strdup(*word));
}

static const char *linker_flags(const Target *target)
{
    if (target->is_this_machine)
        return target->format == FORMAT_ELF ? "-shared -nostdlib" : "-shared";
    switch (target->format) {
    case FORMAT_COFF:
        return "-flavor link /dll /noentry /nodefaultlib /Brepro";
    case FORMAT_MACH_O:
        return g_str_has_prefix(target->triple, "x86")
                   ? "-flavor darwin -dylib -arch x86_64 -platform_version macos 10.13 10.13"
                   : "-flavor darwin -dylib -arch arm64 -platform_version macos 11.0 11.0";
    case FORMAT_WASM:
        return "-flavor wasm --no-entry --export-dynamic --export=__heap_base --export-table "
               "--growable-table --stack-first -z stack-size=262144";
    default:
        return "-flavor gnu -shared";
    }
}

/* `name` starts with "./". */
static bool add_linker(GPtrArray *arguments, const Target *target, const char *name, GError **error)
{
    if (!(target->is_this_machine ? process_add_words(arguments, "CC", "cc", error)
                                  : process_add_words(arguments, "LLD", "lld", error)))
        return false;
    add_words(arguments, linker_flags(target));
    if (target->format == FORMAT_MACH_O) {
        g_ptr_array_add(arguments, g_strdup("-install_name"));
        g_ptr_array_add(arguments, g_strconcat("@rpath", name + 1, NULL));
    }
    if (target->format == FORMAT_COFF) {
        g_ptr_array_add(arguments, g_strconcat("/out:", name, NULL));
    } else {
        g_ptr_array_add(arguments, g_strdup("-o"));
        g_ptr_array_add(arguments, g_strdup(name));
    }
    return true;
}

static bool write_bytes(const char *path, GBytes *bytes, GError **error)
{
    return file_write(path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), error);
}

/* A library records its own name, so it is made under the one that it will have. */
static GBytes *link_in(const char *folder, const char *path, const Target *target, GBytes *object,
                       GError **error)
{
    g_autofree char *base = g_path_get_basename(path);
    g_autofree char *name =
        g_strconcat("./", strcmp(base, OBJECT_NAME) == 0 ? "lib" : "", base, NULL);
    g_autofree char *object_path = g_build_filename(folder, OBJECT_NAME, NULL);
    g_autofree char *library_path = g_build_filename(folder, name, NULL);
    g_autoptr(GPtrArray) arguments = g_ptr_array_new_with_free_func(g_free);
    if (!write_bytes(object_path, object, error) || !add_linker(arguments, target, name, error))
        return NULL;
    g_ptr_array_add(arguments, g_strdup(OBJECT_NAME));
    if (!process_run(arguments, folder,
                     target->is_this_machine ? "the C compiler" : "LLVM's linker", NULL, error))
        return NULL;
    size_t length = 0;
    char *bytes = file_read(library_path, G_MAXINT32, &length, error);
    return bytes == NULL ? NULL : g_bytes_new_take(bytes, length);
}

static GBytes *link_object(const char *path, const Target *target, GBytes *object, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autofree char *folder = g_dir_make_tmp("btqc-XXXXXX", &cause);
    if (folder == NULL) {
        error_set(error, ERROR_INPUT, "cannot make a temporary folder: %s", cause->message);
        return NULL;
    }
    GBytes *linked = link_in(folder, path, target, object, error);
    g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
    for (const char *name; files != NULL && (name = g_dir_read_name(files)) != NULL;) {
        g_autofree char *file = g_build_filename(folder, name, NULL);
        g_unlink(file);
    }
    g_rmdir(folder);
    return linked;
}

static bool write_product(const EmitJob *job, const Module *module, const char *triple,
                          Product product, GError **error)
{
    Target target;
    if (module == NULL || !c_check_names(job->arena, module, error) ||
        !target_find(job->arena, triple, job->options->cpu, &target, error))
        return false;
    g_autoptr(GBytes) compiled = llvm_compile(job->arena, module, &target, product, error);
    if (compiled == NULL)
        return false;
    g_autoptr(GBytes) bytes = product == PRODUCT_LIBRARY_OBJECT
                                  ? link_object(job->path, &target, compiled, error)
                                  : g_bytes_ref(compiled);
    return bytes != NULL && write_bytes(job->path, bytes, error) &&
           c_write_header(job, module, error);
}

bool emit_object(const EmitJob *job, GError **error)
{
    return write_product(job, module_new(job, error), job->options->target, PRODUCT_OBJECT, error);
}

bool emit_shared(const EmitJob *job, GError **error)
{
    return write_product(job, module_new(job, error), job->options->target, PRODUCT_LIBRARY_OBJECT,
                         error);
}

bool emit_llvm(const EmitJob *job, GError **error)
{
    return write_product(job, module_new(job, error), job->options->target, PRODUCT_IR, error);
}

bool write_wasm_binary(const EmitJob *job, const Module *module, GError **error)
{
    return write_product(job, module, "wasm32-unknown-unknown", PRODUCT_LIBRARY_OBJECT, error);
}
