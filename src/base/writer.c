#include "base/writer.h"

Writer writer_new(const char *indentation)
{
    return (Writer){.text = g_string_new(NULL), .indentation = indentation};
}

char *writer_finish(Writer *writer)
{
    return g_string_free(g_steal_pointer(&writer->text), FALSE);
}

G_GNUC_PRINTF(2, 0)
static void append_line(Writer *writer, const char *format, va_list arguments)
{
    for (int level = 0; level < writer->depth; level++)
        g_string_append(writer->text, writer->indentation);
    g_string_append_vprintf(writer->text, format, arguments);
    g_string_append_c(writer->text, '\n');
}

void writer_line(Writer *writer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    append_line(writer, format, arguments);
    va_end(arguments);
}

void writer_open(Writer *writer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    append_line(writer, format, arguments);
    va_end(arguments);
    writer->depth++;
}

void writer_close(Writer *writer, const char *format, ...)
{
    writer->depth--;
    va_list arguments;
    va_start(arguments, format);
    append_line(writer, format, arguments);
    va_end(arguments);
}

void writer_gap(Writer *writer)
{
    const GString *text = writer->text;
    if (text->len >= 2 && text->str[text->len - 2] != '\n' && text->str[text->len - 2] != '{')
        g_string_append_c(writer->text, '\n');
}

/* Comment marks and trigraphs are split by a space, and a final backslash cannot join lines. */
static char *harmless_in_comment(const char *line)
{
    GString *safe = g_string_new(NULL);
    for (const char *next = line; *next != '\0'; next++) {
        g_string_append_c(safe, g_ascii_iscntrl(*next) ? ' ' : *next);
        if ((next[0] == '*' && next[1] == '/') || (next[0] == '/' && next[1] == '*') ||
            (next[0] == '?' && next[1] == '?'))
            g_string_append_c(safe, ' ');
    }
    return g_string_free(safe, FALSE);
}

void writer_c_comment(Writer *writer, const char *text)
{
    if (text == NULL)
        return;
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line != NULL; line++) {
        g_autofree char *safe = harmless_in_comment(*line);
        writer_line(writer, "/* %s */", safe);
    }
}

char *writer_c_string(const char *text)
{
    g_autofree char *escaped = g_strescape(text, NULL);
    GString *literal = g_string_new("\"");
    for (const char *next = escaped; *next != '\0'; next++) {
        if (next > escaped && next[-1] == '?' && next[0] == '?')
            g_string_append_c(literal, '\\');
        g_string_append_c(literal, *next);
    }
    return g_string_free(g_string_append_c(literal, '"'), FALSE);
}
