/* Failures travel as GError. The code decides the exit status and how the message is shown. */
#ifndef BTQC_BASE_ERROR_H
#define BTQC_BASE_ERROR_H

#include <glib.h>
#include <stdbool.h>

typedef enum {
    ERROR_INPUT,      /* one sentence, with no "error:" before it and no full stop */
    ERROR_DIAGNOSED,  /* the message is rendered diagnostics, to be shown as it is */
    ERROR_USAGE,      /* the command line is wrong */
    ERROR_INTERRUPTED /* the user pressed Ctrl-C */
} ErrorCode;

#define BTQC_ERROR (g_quark_from_static_string("btqc"))

/* Always false, so that a caller can `return error_set(...)`. */
bool error_set(GError **error, ErrorCode code, const char *format, ...) G_GNUC_PRINTF(3, 4);

#endif
