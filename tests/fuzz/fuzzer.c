/* The entry point for libFuzzer. FUZZ_READER names the reader, and FUZZ_FILE a scratch file. */
#include <glib.h>
#include <stdint.h>

#include "readers.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t length);

static const char *saved(const char *bytes, size_t length)
{
    const char *path = g_getenv("FUZZ_FILE");
    g_assert_true(g_file_set_contents_full(path, bytes, (gssize)length, G_FILE_SET_CONTENTS_NONE,
                                           0600, NULL));
    return path;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t length)
{
    const char *reader = g_getenv("FUZZ_READER");
    const char *bytes = (const char *)data;
    if (g_strcmp0(reader, "spec") == 0)
        fuzz_spec(bytes, length);
    else if (g_strcmp0(reader, "qtable") == 0)
        fuzz_qtable(bytes, length);
    else if (g_strcmp0(reader, "maxq") == 0)
        fuzz_maxq(saved(bytes, length));
    else if (g_strcmp0(reader, "log") == 0)
        fuzz_log(saved(bytes, length));
    else
        fuzz_tree(bytes, length);
    return 0;
}
