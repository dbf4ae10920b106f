/* Q-tables as stored in a .qtable file. The bytes are the runtime's (btq_qtable.h), so that a
 * trainer built on its own writes the same file. */
#ifndef BTQC_POLICY_QTABLE_H
#define BTQC_POLICY_QTABLE_H

#include "btq_qtable.h"
#include "policy/interface.h"

/* A file that is cut, corrupt, of another kind or from a newer btqc is refused by name. */
BtqTableFile *qtable_read(const char *path, GError **error);
bool qtable_write(const BtqTableFile *file, const char *path, GError **error);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BtqTableFile, btq_table_file_free)

/* Fails unless the table was trained for this interface. `path` is for the message. */
bool qtable_check_interface(const BtqStoredTable *table, const Interface *interface,
                            const char *path, GError **error);

#endif
