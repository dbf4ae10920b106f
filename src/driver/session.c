#include "driver/session.h"

void session_warn(const Session *session, const char *format, ...)
{
    if (session->warn == NULL)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *sentence = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    session->warn(session->user, arena_printf(session->arena, "btqc: warning: %s\n", sentence));
}

bool session_report(const Session *session, const Diagnostics *diagnostics, GError **error)
{
    if (!diagnostics_pass(diagnostics, error))
        return false;
    if (diagnostics->warning_count > 0 && session->warn != NULL) {
        g_autofree char *lines = diagnostics_render(diagnostics);
        session->warn(session->user, lines);
    }
    return true;
}

void session_add_input(const Session *session, const char *path)
{
    g_ptr_array_add(session->inputs, arena_printf(session->arena, "%s", path));
}
