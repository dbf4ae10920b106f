#include "base/diagnostics.h"

#include <string.h>

/* A longer line is shown only around the place. */
enum { CONTEXT_BYTES = 100, TAB_WIDTH = 4 };

static void diagnostic_free(void *pointer)
{
    Diagnostic *diagnostic = pointer;
    g_free(diagnostic->message);
    g_free(diagnostic->help);
    g_free(diagnostic);
}

Diagnostics *diagnostics_new(const Source *source)
{
    Diagnostics *diagnostics = g_new0(Diagnostics, 1);
    diagnostics->source = source;
    diagnostics->items = g_ptr_array_new_with_free_func(diagnostic_free);
    return diagnostics;
}

void diagnostics_free(Diagnostics *diagnostics)
{
    if (diagnostics == NULL)
        return;
    g_ptr_array_unref(diagnostics->items);
    g_free(diagnostics);
}

static bool continues_character(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

static void locate(Diagnostic *diagnostic, const Source *source)
{
    diagnostic->span.offset = MIN(diagnostic->span.offset, source->length);
    diagnostic->line = source_line(source, diagnostic->span.offset);
    diagnostic->column = 1;
    uint32_t start = source_line_span(source, diagnostic->line).offset;
    for (uint32_t offset = start; offset < diagnostic->span.offset; offset++)
        diagnostic->column += !continues_character(source->text[offset]);
}

G_GNUC_PRINTF(4, 0)
static void add(Diagnostics *diagnostics, Severity severity, Span span, const char *format,
                va_list arguments)
{
    size_t *count =
        severity == SEVERITY_ERROR ? &diagnostics->error_count : &diagnostics->warning_count;
    diagnostics->latest = NULL;
    if (++*count > DIAGNOSTIC_LIMIT)
        return;
    Diagnostic *diagnostic = g_new(Diagnostic, 1);
    *diagnostic = (Diagnostic){.severity = severity, .span = span};
    diagnostic->message = g_strdup_vprintf(format, arguments);
    locate(diagnostic, diagnostics->source);
    guint position = diagnostics->items->len;
    while (position > 0 &&
           ((Diagnostic *)diagnostics->items->pdata[position - 1])->span.offset > span.offset)
        position--;
    g_ptr_array_insert(diagnostics->items, (gint)position, diagnostic);
    diagnostics->latest = diagnostic;
}

void diagnostics_error(Diagnostics *diagnostics, Span span, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add(diagnostics, SEVERITY_ERROR, span, format, arguments);
    va_end(arguments);
}

void diagnostics_warning(Diagnostics *diagnostics, Span span, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add(diagnostics, SEVERITY_WARNING, span, format, arguments);
    va_end(arguments);
}

void diagnostics_help(Diagnostics *diagnostics, const char *format, ...)
{
    if (diagnostics->latest == NULL)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_free(diagnostics->latest->help);
    diagnostics->latest->help = g_strdup_vprintf(format, arguments);
    va_end(arguments);
}

/* Appends source text with nothing in it that a terminal would act on; gives its display width. */
static size_t append_shown(GString *out, const Source *source, uint32_t start, uint32_t end)
{
    g_autofree char *text = g_utf8_make_valid(source->text + start, end - start);
    size_t width = 0;
    for (const char *next = text; *next != '\0'; next = g_utf8_next_char(next)) {
        gunichar character = g_utf8_get_char(next);
        if (character == '\t') {
            g_string_append_printf(out, "%*s", TAB_WIDTH, "");
            width += TAB_WIDTH;
            continue;
        }
        g_string_append_unichar(out, g_unichar_iscntrl(character) ? '?' : character);
        if (!g_unichar_iszerowidth(character))
            width += g_unichar_iswide(character) ? 2 : 1;
    }
    return width;
}

static uint32_t character_start(const Source *source, uint32_t offset, uint32_t earliest)
{
    while (offset > earliest && continues_character(source->text[offset]))
        offset--;
    return offset;
}

static void append_excerpt(GString *out, const Source *source, const Diagnostic *diagnostic)
{
    Span line = source_line_span(source, diagnostic->line);
    uint32_t place = diagnostic->span.offset;
    uint32_t line_end = line.offset + line.length;
    uint32_t start = place - MIN(place - line.offset, (uint32_t)CONTEXT_BYTES);
    start = character_start(source, start, line.offset);
    uint32_t end = character_start(source, MIN(line_end, place + CONTEXT_BYTES), place);
    uint32_t marked_end = MIN(end, place + diagnostic->span.length);
    const char *lead = start > line.offset ? "..." : "";

    size_t before = out->len;
    g_string_append_printf(out, "%5u", diagnostic->line);
    int margin = (int)(out->len - before);
    g_string_append_printf(out, " | %s", lead);
    size_t indent = strlen(lead) + append_shown(out, source, start, place);
    size_t width = append_shown(out, source, place, marked_end);
    append_shown(out, source, marked_end, end);
    g_string_append_printf(out, "%s\n%*s | %*s^", end < line_end ? "..." : "", margin, "",
                           (int)indent, "");
    for (size_t column = 1; column < width; column++)
        g_string_append_c(out, '~');
    g_string_append_c(out, '\n');
}

char *diagnostics_render(const Diagnostics *diagnostics)
{
    GString *out = g_string_new(NULL);
    for (guint index = 0; index < diagnostics->items->len; index++) {
        const Diagnostic *diagnostic = g_ptr_array_index(diagnostics->items, index);
        g_string_append_printf(out, "%s:%u:%u: %s: %s\n", diagnostics->source->path,
                               diagnostic->line, diagnostic->column,
                               diagnostic->severity == SEVERITY_ERROR ? "error" : "warning",
                               diagnostic->message);
        append_excerpt(out, diagnostics->source, diagnostic);
        if (diagnostic->help != NULL)
            g_string_append_printf(out, "help: %s\n", diagnostic->help);
    }
    size_t hidden = diagnostics->error_count + diagnostics->warning_count - diagnostics->items->len;
    if (hidden > 0)
        g_string_append_printf(out, "%s: %zu more not shown\n", diagnostics->source->path, hidden);
    return g_string_free(out, FALSE);
}

bool diagnostics_pass(const Diagnostics *diagnostics, GError **error)
{
    if (diagnostics->error_count == 0)
        return true;
    g_autofree char *text = diagnostics_render(diagnostics);
    return error_set(error, ERROR_DIAGNOSED, "%s", text);
}
