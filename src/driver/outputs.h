/* Where results go. Outputs are claimed before the work starts, so that nobody waits through
 * training to hear that its result cannot be written. */
#ifndef BTQC_DRIVER_OUTPUTS_H
#define BTQC_DRIVER_OUTPUTS_H

#include "driver/session.h"
#include "emit/emit.h"

/* "out", "specs/guard.btq" and ".bt" give "out/guard.bt". */
const char *output_path(const Session *session, const char *folder, const char *input,
                        const char *extension);

/* Creates the file's folder. Fails if the file cannot be written, or is one of the inputs. */
bool output_claim(const Session *session, const char *path, GError **error);

/* Likewise for a .bt file, which unless `force` is set must be absent, or as btqc wrote it. */
bool output_claim_trees(const Session *session, const char *path, bool force, GError **error);

/* Likewise for a header or a report, which must be absent or say that btqc wrote it. */
bool output_claim_generated(const Session *session, const char *path, bool force, GError **error);

/* Writes the trees under a comment with their checksum, by which an edit is later known. Gives
 * them as they read back, with their lines in that file. */
const TreeFile *output_write_trees(const Session *session, const TreeFile *trees, const char *path,
                                   bool force, GError **error);

/* Trees compiled or exported to one file, and the header that goes beside some kinds. */
typedef struct {
    const EmitKind *kind;
    EmitOptions options;
    const char *path;
    bool force;
} Export;

/* What goes beside the file: its header, and a module for JavaScript. Null if the kind has none. */
const char *export_header_path(const Session *session, const Export *export);
const char *export_module_path(const Session *session, const Export *export);
bool export_claim(const Session *session, const Export *export, GError **error);
bool export_write(const Session *session, const Export *export, const TreeFile *trees,
                  GError **error);

#endif
