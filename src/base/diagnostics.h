/* Errors and warnings about places in one source, gathered so that a run can show several. */
#ifndef BTQC_BASE_DIAGNOSTICS_H
#define BTQC_BASE_DIAGNOSTICS_H

#include "base/source.h"

/* Past this many of a severity, more are counted but not kept. */
enum { DIAGNOSTIC_LIMIT = 20 };

typedef enum { SEVERITY_ERROR, SEVERITY_WARNING } Severity;

typedef struct {
    Severity severity;
    Span span;
    uint32_t line;
    uint32_t column; /* in characters, from 1 */
    char *message;
    char *help; /* may be null */
} Diagnostic;

typedef struct {
    const Source *source;
    GPtrArray *items; /* of Diagnostic, in source order */
    size_t error_count;
    size_t warning_count;
    Diagnostic *latest; /* null if the latest was not kept */
} Diagnostics;

Diagnostics *diagnostics_new(const Source *source);
void diagnostics_free(Diagnostics *diagnostics);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Diagnostics, diagnostics_free)

void diagnostics_error(Diagnostics *diagnostics, Span span, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void diagnostics_warning(Diagnostics *diagnostics, Span span, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* Adds a "help:" line to the latest error or warning. */
void diagnostics_help(Diagnostics *diagnostics, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Each with its place, source line and caret. */
char *diagnostics_render(const Diagnostics *diagnostics);

/* True if there is no error; otherwise sets an ERROR_DIAGNOSED that shows everything. */
bool diagnostics_pass(const Diagnostics *diagnostics, GError **error);

#endif
