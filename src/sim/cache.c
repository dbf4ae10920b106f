/* A library is filed under a hash of everything that went into it. It is built and loaded in a
 * folder of its own and only then put in place, so runs can share the cache, and one that cannot
 * write to it still works. */
#define _GNU_SOURCE /* for RTLD_DEEPBIND */
#include "sim/cache.h"

#include <dlfcn.h>
#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>
#include <utime.h>

#include "base/files.h"
#include "base/process.h"
#include "sim/generate.h"

#define LIBRARY_NAME "simulator.so"
#define LINK_FILE_LIMIT ((size_t)4 << 30)
enum { CACHE_BYTE_LIMIT = 128 << 20, CHECKSUM_LENGTH = 32, ABANDONED_SECONDS = 24 * 60 * 60 };

/* These come after the user's CFLAGS, since equal results depend on them. */
static const char *const required_flags[] = {
    "-fPIC", "-shared",    "-fno-fast-math",  "-fno-math-errno", "-ffp-contract=off",
    "-o",    LIBRARY_NAME, CACHE_SOURCE_NAME,
};

static GPtrArray *compiler_words(GError **error)
{
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    if (!process_add_words(words, "CC", "cc", error))
        return NULL;
    char *name = g_ptr_array_index(words, 0);
    g_autofree char *program = g_find_program_in_path(name);
    if (program == NULL) {
        error_set(error, ERROR_INPUT,
                  "cannot find the C compiler '%s', which btqc needs to build the simulator. "
                  "Install gcc or clang, or set CC to a compiler",
                  name);
        return NULL;
    }
    words->pdata[0] = g_canonicalize_filename(program, NULL);
    g_free(name);
    return g_steal_pointer(&words);
}

static void hash_text(GChecksum *hash, const char *text)
{
    g_checksum_update(hash, (const guchar *)text, (gssize)strlen(text) + 1);
}

/* The compiler's own macros tell its version, its target and the processor features that the flags
 * come to. With a linked C file, preprocessing also takes in the headers that it includes. */
static bool hash_preprocessed(GChecksum *hash, const GPtrArray *command, const char *path,
                              GError **error)
{
    g_autoptr(GPtrArray) probe = g_ptr_array_new();
    g_ptr_array_extend(probe, (GPtrArray *)command, NULL, NULL);
    const char *macros[] = {"-E", "-dM", "-xc", "/dev/null", NULL};
    const char *source[] = {"-E", path, NULL};
    for (const char **word = path == NULL ? macros : source; *word != NULL; word++)
        g_ptr_array_add(probe, (void *)*word);
    g_autofree char *output = NULL;
    if (!process_run(probe, NULL, "the C compiler", &output, error))
        return false;
    hash_text(hash, output);
    return true;
}

static bool is_cpp(const char *path)
{
    return file_has_extension(path, ".cpp") || file_has_extension(path, ".cc") ||
           file_has_extension(path, ".cxx");
}

static bool is_shared_library(const char *path)
{
    return file_has_extension(path, ".so") || file_has_extension(path, ".dylib") ||
           strstr(path, ".so.") != NULL;
}

/* What the game's files need in order to link, and then to be found when the simulator is loaded.
 */
static bool add_link_words(GPtrArray *command, const GPtrArray *links, GError **error)
{
    bool has_cpp = false;
    for (guint index = 0; index < links->len; index++) {
        const char *path = links->pdata[index];
        g_ptr_array_add(command, g_strdup(path));
        has_cpp |= is_cpp(path);
        const char *words[] = {"-Xlinker", "-rpath", "-Xlinker"};
        for (size_t word = 0; is_shared_library(path) && word < G_N_ELEMENTS(words); word++)
            g_ptr_array_add(command, g_strdup(words[word]));
        if (is_shared_library(path))
            g_ptr_array_add(command, g_path_get_dirname(path));
    }
    if (has_cpp)
        g_ptr_array_add(command, g_strdup("-lstdc++"));
    return links->len == 0 || process_add_words(command, "LDLIBS", "", error);
}

/* A shared library of the game's comes before the C library, which has a `step` too. */
static int loading_flags(const char *const *link_files)
{
    int flags = RTLD_NOW | RTLD_LOCAL;
    for (; link_files != NULL && *link_files != NULL; link_files++) {
#if defined(RTLD_DEEPBIND) && !defined(__SANITIZE_ADDRESS__)
        flags |= is_shared_library(*link_files) ? RTLD_DEEPBIND : 0;
#endif
    }
    return flags;
}

static bool hash_link_file(GChecksum *hash, const GPtrArray *command, const char *path,
                           GError **error)
{
    size_t length = 0;
    g_autofree char *bytes = file_read(path, LINK_FILE_LIMIT, &length, error);
    if (bytes == NULL)
        return false;
    hash_text(hash, path);
    g_checksum_update(hash, (const guchar *)bytes, (gssize)length);
    return (!file_has_extension(path, ".c") && !is_cpp(path)) ||
           hash_preprocessed(hash, command, path, error);
}

/* Finishes the command, and gives the name of what it builds. */
static char *plan_build(GPtrArray *command, const char *source, const char *const *link_files,
                        GError **error)
{
    g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_SHA256);
    g_ptr_array_add(command, g_strdup("-O2"));
#ifdef __x86_64__
    g_ptr_array_add(command, g_strdup("-march=native"));
#endif
    if (!process_add_words(command, "CFLAGS", "", error) ||
        !hash_preprocessed(hash, command, NULL, error))
        return NULL;
    g_autoptr(GPtrArray) links = g_ptr_array_new_with_free_func(g_free);
    for (; link_files != NULL && *link_files != NULL; link_files++) {
        g_ptr_array_add(links, g_canonicalize_filename(*link_files, NULL));
        if (!hash_link_file(hash, command, g_ptr_array_index(links, links->len - 1), error))
            return NULL;
    }
    for (size_t index = 0; index < G_N_ELEMENTS(required_flags); index++)
        g_ptr_array_add(command, g_strdup(required_flags[index]));
    if (!add_link_words(command, links, error))
        return NULL;
    g_ptr_array_add(command, g_strdup("-lm"));
#ifdef __APPLE__
    g_ptr_array_add(command, g_strdup("-Wl,-undefined,dynamic_lookup"));
#else
    /* The game's function called `step` or `time` is meant, not the C library's. */
    g_ptr_array_add(command, g_strdup("-Wl,-Bsymbolic"));
#endif
    for (guint index = 0; index < command->len; index++)
        hash_text(hash, g_ptr_array_index(command, index));
    for (const EmbeddedFile *file = embedded_runtime; file->name != NULL; file++)
        hash_text(hash, file->text);
    hash_text(hash, source);
    return g_strconcat(g_checksum_get_string(hash), ".so", NULL);
}

/* Null where there is none that only this user can write to. */
static char *cache_folder(void)
{
    g_autofree char *folder = g_build_filename(g_get_user_cache_dir(), "btqc", NULL);
    GStatBuf status;
    if (g_mkdir_with_parents(folder, 0700) != 0 || g_stat(folder, &status) != 0 ||
        status.st_uid != geteuid() || (status.st_mode & (S_IWGRP | S_IWOTH)) != 0)
        return NULL;
    return g_steal_pointer(&folder);
}

static char *new_workshop(const char *cache, GError **error)
{
    g_autofree char *inside = cache == NULL ? NULL : g_build_filename(cache, "build-XXXXXX", NULL);
    if (inside != NULL && g_mkdtemp(inside) != NULL)
        return g_steal_pointer(&inside);
    g_autoptr(GError) cause = NULL;
    char *elsewhere = g_dir_make_tmp("btqc-XXXXXX", &cause);
    if (elsewhere == NULL)
        error_set(error, ERROR_INPUT, "cannot build the simulator: %s", cause->message);
    return elsewhere;
}

static void remove_workshop(const char *workshop)
{
    g_autoptr(GDir) folder = g_dir_open(workshop, 0, NULL);
    for (const char *name = NULL; folder != NULL && (name = g_dir_read_name(folder)) != NULL;) {
        g_autofree char *path = g_build_filename(workshop, name, NULL);
        (void)g_unlink(path);
    }
    (void)g_rmdir(workshop);
}

static bool write_scratch(const char *workshop, const char *name, const char *text, GError **error)
{
    g_autofree char *path = g_build_filename(workshop, name, NULL);
    g_autoptr(GError) cause = NULL;
    return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, &cause) ||
           error_set(error, ERROR_INPUT, "cannot build the simulator: %s", cause->message);
}

static void *build_and_load(const char *workshop, const GPtrArray *command, const char *source,
                            int flags, GError **error)
{
    for (const EmbeddedFile *file = embedded_runtime; file->name != NULL; file++) {
        if (file_has_extension(file->name, ".h") &&
            !write_scratch(workshop, file->name, file->text, error))
            return NULL;
    }
    if (!write_scratch(workshop, CACHE_SOURCE_NAME, source, error) ||
        !process_run(command, workshop, "the C compiler", NULL, error))
        return NULL;
    g_autofree char *path = g_build_filename(workshop, LIBRARY_NAME, NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        error_set(error, ERROR_INPUT, "the C compiler '%s' built nothing; check CC and CFLAGS",
                  (const char *)g_ptr_array_index(command, 0));
        return NULL;
    }
    void *library = dlopen(path, flags);
    if (library == NULL) {
        const char *problem = dlerror();
        const char *symbol = strstr(problem, "undefined symbol: ");
        if (symbol != NULL && strstr(symbol, " __") == NULL)
            error_set(error, ERROR_INPUT, "%s. Name the game's code with --link FILE", symbol);
        else
            error_set(error, ERROR_INPUT, "cannot load the simulator: %s", problem);
    }
    return library;
}

/* Loading a library that was cut short crashes, so each is stored with its checksum after it. */
static bool is_intact(const char *path)
{
    size_t length = 0;
    g_autofree char *bytes = file_read(path, LINK_FILE_LIMIT, &length, NULL);
    if (bytes == NULL || length < CHECKSUM_LENGTH)
        return false;
    length -= CHECKSUM_LENGTH;
    g_autofree char *sum = g_compute_checksum_for_data(G_CHECKSUM_MD5, (guchar *)bytes, length);
    return strcmp(sum, bytes + length) == 0;
}

static void keep(const char *workshop, const char *path)
{
    g_autofree char *built = g_build_filename(workshop, LIBRARY_NAME, NULL);
    size_t length = 0;
    g_autofree char *bytes = file_read(built, LINK_FILE_LIMIT, &length, NULL);
    if (bytes == NULL)
        return;
    g_autofree char *sum = g_compute_checksum_for_data(G_CHECKSUM_MD5, (guchar *)bytes, length);
    bytes = g_realloc(bytes, length + CHECKSUM_LENGTH);
    memcpy(bytes + length, sum, CHECKSUM_LENGTH);
    (void)file_write(path, bytes, length + CHECKSUM_LENGTH, NULL);
}

typedef struct {
    char *path;
    GStatBuf status;
} Entry;

static int newest_first(const void *first, const void *second)
{
    time_t left = ((const Entry *)first)->status.st_mtime;
    time_t right = ((const Entry *)second)->status.st_mtime;
    return (left < right) - (left > right);
}

/* Drops the libraries unused for longest, and what killed runs left behind. */
static void trim(const char *cache)
{
    g_autoptr(GDir) folder = g_dir_open(cache, 0, NULL);
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    for (const char *name = NULL; folder != NULL && (name = g_dir_read_name(folder)) != NULL;) {
        Entry entry = {.path = g_build_filename(cache, name, NULL)};
        (void)g_lstat(entry.path, &entry.status);
        g_array_append_val(entries, entry);
    }
    g_array_sort(entries, newest_first);
    int64_t bytes = 0;
    for (guint index = 0; index < entries->len; index++) {
        Entry *entry = &g_array_index(entries, Entry, index);
        bytes += entry->status.st_size;
        if (S_ISDIR(entry->status.st_mode) &&
            time(NULL) - entry->status.st_mtime > ABANDONED_SECONDS)
            remove_workshop(entry->path);
        else if (S_ISREG(entry->status.st_mode) && bytes > CACHE_BYTE_LIMIT)
            (void)g_unlink(entry->path);
        g_free(entry->path);
    }
}

void *cache_load(const char *source, const char *const *link_files, GError **error)
{
    g_autoptr(GPtrArray) command = compiler_words(error);
    g_autofree char *name = command == NULL ? NULL : plan_build(command, source, link_files, error);
    if (name == NULL)
        return NULL;
    g_autofree char *cache = cache_folder();
    g_autofree char *path = cache == NULL ? NULL : g_build_filename(cache, name, NULL);
    void *library =
        path != NULL && is_intact(path) ? dlopen(path, loading_flags(link_files)) : NULL;
    if (library != NULL) {
        (void)g_utime(path, NULL);
        return library;
    }
    g_autofree char *workshop = new_workshop(cache, error);
    if (workshop == NULL)
        return NULL;
    library = build_and_load(workshop, command, source, loading_flags(link_files), error);
    if (library != NULL && path != NULL) {
        keep(workshop, path);
        trim(cache);
    }
    remove_workshop(workshop);
    return library;
}
