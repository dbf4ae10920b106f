#include "base/files.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdio.h>
#include <string.h>

static void refuse_size(const char *path, size_t limit, GError **error)
{
    error_set(error, ERROR_INPUT, "'%s' is larger than the limit of %zu MB", path, limit >> 20);
}

/* Read in pieces, since a pipe or a device does not tell its size and may have no end. */
static char *read_stream(FILE *stream, const char *path, size_t limit, size_t *length,
                         GError **error)
{
    g_autoptr(GString) bytes = g_string_new(NULL);
    char piece[1 << 16];
    size_t count = 0;
    while (bytes->len <= limit && (count = fread(piece, 1, sizeof piece, stream)) > 0)
        g_string_append_len(bytes, piece, (gssize)count);
    if (ferror(stream)) {
        error_set(error, ERROR_INPUT, "cannot read '%s': %s", path, g_strerror(errno));
        return NULL;
    }
    if (bytes->len > limit) {
        refuse_size(path, limit, error);
        return NULL;
    }
    *length = bytes->len;
    return g_string_free(g_steal_pointer(&bytes), FALSE);
}

char *file_read(const char *path, size_t limit, size_t *length, GError **error)
{
    GStatBuf status;
    if (g_stat(path, &status) == 0 && (size_t)status.st_size > limit) {
        refuse_size(path, limit, error);
        return NULL;
    }
    FILE *stream = fopen(path, "rb");
    if (stream == NULL) {
        error_set(error, ERROR_INPUT, "cannot read '%s': %s", path, g_strerror(errno));
        return NULL;
    }
    char *bytes = read_stream(stream, path, limit, length, error);
    (void)fclose(stream);
    return bytes;
}

/* A rename would replace /dev/stdout or a pipe, where the user means to write into it. */
static bool write_in_place(const char *path, const void *bytes, size_t length, GError **error)
{
    FILE *stream = fopen(path, "wb");
    bool written = stream != NULL && fwrite(bytes, 1, length, stream) == length;
    if (stream != NULL && fclose(stream) != 0)
        written = false;
    return written ||
           error_set(error, ERROR_INPUT, "cannot write '%s': %s", path, g_strerror(errno));
}

bool file_write(const char *path, const void *bytes, size_t length, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return error_set(error, ERROR_INPUT, "cannot create the folder '%s': %s", folder,
                         g_strerror(errno));
    if (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return write_in_place(path, bytes, length, error);
    g_autoptr(GError) cause = NULL;
    GStatBuf earlier;
    int mode = g_stat(path, &earlier) == 0 ? (int)(earlier.st_mode & 0777) : 0666;
    return g_file_set_contents_full(
               path, bytes, (gssize)length,
               G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, mode, &cause) ||
           error_set(error, ERROR_INPUT, "cannot write '%s': %s", path, cause->message);
}

char *file_stem(const char *path)
{
    char *name = g_path_get_basename(path);
    char *dot = strrchr(name, '.');
    if (dot != NULL && dot != name)
        *dot = '\0';
    return name;
}

bool file_has_extension(const char *path, const char *extension)
{
    size_t length = strlen(path);
    size_t tail = strlen(extension);
    return length >= tail && g_ascii_strcasecmp(path + length - tail, extension) == 0;
}

bool file_is_same(const char *path, const char *other)
{
    GStatBuf first;
    GStatBuf second;
    return g_stat(path, &first) == 0 && g_stat(other, &second) == 0 &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}
