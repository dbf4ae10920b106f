/* Reading and writing whole files. */
#ifndef BTQC_BASE_FILES_H
#define BTQC_BASE_FILES_H

#include "base/error.h"

/* The bytes, with a zero after them. A file of more than `limit` bytes is refused. */
char *file_read(const char *path, size_t limit, size_t *length, GError **error);

/* Creates the file's folder if need be. The old file stays whole until the new one is. */
bool file_write(const char *path, const void *bytes, size_t length, GError **error);

/* "specs/guard.btq" gives "guard". */
char *file_stem(const char *path);

/* In any letter case; `extension` includes its dot. */
bool file_has_extension(const char *path, const char *extension);

bool file_is_same(const char *path, const char *other);

#endif
