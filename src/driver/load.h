/* From a path to a checked spec, tree file or table. Results live in the session's arena. */
#ifndef BTQC_DRIVER_LOAD_H
#define BTQC_DRIVER_LOAD_H

#include "driver/session.h"
#include "policy/maxq.h"
#include "policy/qtable.h"

typedef enum { FILE_SPEC, FILE_TREES, FILE_QTABLE, FILE_MAXQ_JSON, FILE_MAXQ_CSV } FileKind;

/* By its extension, or where that does not tell, by its first bytes. */
FileKind file_kind(const char *path);
bool file_kind_is_table(FileKind kind);

/* The spec in the source of `diagnostics`, under the session's -D. Warnings stay there. */
bool load_spec_source(const Session *session, Diagnostics *diagnostics, Spec *spec, GError **error);
bool load_spec(const Session *session, const char *path, Spec *spec, GError **error);

/* Any file that holds trees. `defines` is as for model_check. */
const TreeFile *load_trees(const Session *session, const char *path, const char *const *defines,
                           GError **error);

/* The interfaces that a .qtable was trained for. */
const TreeFile *load_table_interfaces(const Session *session, const BtqTableFile *file,
                                      const char *path, GError **error);

/* What was learned, in both forms. */
typedef struct {
    BtqTableFile *qtable; /* null where a Max-Q table was read */
    const MaxQFile *maxq;
} Tables;

void tables_clear(Tables *tables);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tables, tables_clear)

/* A .qtable or a Max-Q table for the spec. It settles the edges of the spec's `buckets auto`, so it
 * comes before the simulator is loaded. */
bool load_tables(const Session *session, Spec *spec, const char *path, Tables *tables,
                 GError **error);

/* Fills in `maxq` from `qtable`, which `path` names in a message. */
bool tables_derive_maxq(const Session *session, const TreeFile *interfaces, Tables *tables,
                        const char *path, GError **error);

#endif
