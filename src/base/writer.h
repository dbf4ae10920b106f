/* Builds indented source text, line by line. */
#ifndef BTQC_BASE_WRITER_H
#define BTQC_BASE_WRITER_H

#include <glib.h>

typedef struct {
    GString *text;
    const char *indentation; /* of one level */
    int depth;
} Writer;

Writer writer_new(const char *indentation);

/* Hands over the text; the writer is spent. */
char *writer_finish(Writer *writer);

void writer_line(Writer *writer, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* A line, after which the text goes one level deeper. */
void writer_open(Writer *writer, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* A line, one level further out. */
void writer_close(Writer *writer, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* An empty line, unless there is one already or a block has just opened. */
void writer_gap(Writer *writer);

/* A user's text as a C block comment that it cannot break out of. Null writes nothing. */
void writer_c_comment(Writer *writer, const char *text);

/* A user's text as a quoted C string literal. */
char *writer_c_string(const char *text);

#endif
