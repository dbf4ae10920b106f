#include "policy/qtable.h"

#include <stdlib.h>

#include "base/files.h"

/* Above what the largest table needs, with the copies that an interrupted run keeps. */
#define QTABLE_BYTE_LIMIT ((size_t)16 << 30)

BtqTableFile *qtable_read(const char *path, GError **error)
{
    size_t length = 0;
    g_autofree char *bytes = file_read(path, QTABLE_BYTE_LIMIT, &length, error);
    if (bytes == NULL)
        return NULL;
    const char *problem = NULL;
    BtqTableFile *file = btq_table_file_decode((const unsigned char *)bytes, length, &problem);
    if (file == NULL)
        error_set(error, ERROR_INPUT, "'%s' %s", path, problem);
    return file;
}

bool qtable_write(const BtqTableFile *file, const char *path, GError **error)
{
    size_t length = 0;
    unsigned char *bytes = btq_table_file_encode(file, &length);
    if (bytes == NULL)
        return error_set(error, ERROR_INPUT, "there is not enough memory to write '%s'", path);
    bool is_written = file_write(path, bytes, length, error);
    free(bytes);
    return is_written;
}

bool qtable_check_interface(const BtqStoredTable *table, const Interface *interface,
                            const char *path, GError **error)
{
    if (table->interface_hash == interface_hash(interface) &&
        table->state_count == interface->state_count &&
        table->action_count == interface->action_count)
        return true;
    return error_set(error, ERROR_INPUT,
                     "'%s' was trained for another spec: the observations, buckets or actions of "
                     "'%s' differ. Train it again",
                     path, interface->name);
}
