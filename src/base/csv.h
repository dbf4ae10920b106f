/* The one CSV reader. It streams, and takes files as spreadsheets and engines write them: with a
 * byte-order mark, any line ends, commas, semicolons, tabs or bars, decimal commas, empty rows, and
 * a title above the header. */
#ifndef BTQC_BASE_CSV_H
#define BTQC_BASE_CSV_H

#include "base/error.h"

enum { CSV_NO_COLUMN = -1, CSV_ROW_BYTE_LIMIT = 1 << 20 };

typedef struct CsvReader CsvReader;

/* The header is the first row that names `key_column` and some other column. */
CsvReader *csv_reader_open(const char *path, const char *key_column, GError **error);
void csv_reader_close(CsvReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CsvReader, csv_reader_close)

int csv_reader_column_count(const CsvReader *reader);

/* Empty for a column that the header gives no name. */
const char *csv_reader_column_name(const CsvReader *reader, int column);

/* The column of exactly that name, or else of that name in another letter case. */
int csv_reader_find(const CsvReader *reader, const char *name);

/* Moves to the next row that holds something. False at the end, and on failure, which sets `error`
 * (so that must not be null). */
bool csv_reader_next(CsvReader *reader, GError **error);

/* Where the current row starts, counting from 1. */
size_t csv_reader_line(const CsvReader *reader);

/* A field of the current row without the spaces around it, good until the next row. Empty for
 * CSV_NO_COLUMN, and where the row stops short. */
const char *csv_reader_text(const CsvReader *reader, int column);

/* A decimal number, `inf` or `nan`. One that could be read in two ways is refused: here, or by
 * the last csv_reader_next if no later number settles it. */
bool csv_reader_number(CsvReader *reader, int column, double *value, GError **error);

/* true, yes or 1; false, no or 0; in any letter case. */
bool csv_reader_boolean(const CsvReader *reader, int column, bool *value, GError **error);

/* Always false. The message starts with the file, the line and the column, unless that is
 * CSV_NO_COLUMN. */
bool csv_reader_fail(const CsvReader *reader, int column, GError **error, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

#endif
