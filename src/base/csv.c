/* libcsv splits the fields. It is fed one line at a time, which turns its callbacks into a reader
 * that is asked for rows and knows their line numbers. */
#include "base/csv.h"

#include <csv.h>
#include <errno.h>
#include <float.h>
#include <stdint.h>
#include <string.h>

enum { PIECE_BYTES = 1 << 16, TITLE_LINE_LIMIT = 100, SHOWN_CHARACTERS = 40 };

struct CsvReader {
    char *path;
    FILE *stream;
    struct csv_parser parser;
    char piece[PIECE_BYTES];
    size_t piece_position, piece_length;
    GString *line;
    size_t line_number;
    bool follows_carriage_return;
    GPtrArray *names;
    size_t row_line;
    bool row_is_whole;
    size_t row_bytes; /* as the file has them. The limit on these bounds both arrays below. */
    char *row;        /* the fields, each followed by a zero */
    uint32_t *starts; /* where each field starts in `row`, and then where the next would */
    int field_count;
    int filled_count;   /* the fields up to the last that is not empty */
    char decimal_mark;  /* zero until a number shows it */
    char doubtful_mark; /* seen before that, in a number such as 1,234 */
    GError *doubt; /* about the first such number; raised at the end if the mark is still unknown */
};

bool csv_reader_fail(const CsvReader *reader, int column, GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autoptr(GString) place = g_string_new(NULL);
    g_string_printf(place, "%s: line %zu", reader->path, reader->row_line);
    if (column != CSV_NO_COLUMN)
        g_string_append_printf(place, ", column %d", column + 1);
    if (*csv_reader_column_name(reader, column) != '\0')
        g_string_append_printf(place, " ('%s')", csv_reader_column_name(reader, column));
    return error_set(error, ERROR_INPUT, "%s: %s", place->str, cause);
}

static bool has_bytes(CsvReader *reader)
{
    if (reader->piece_position == reader->piece_length) {
        reader->piece_length = fread(reader->piece, 1, sizeof reader->piece, reader->stream);
        reader->piece_position = 0;
    }
    return reader->piece_position < reader->piece_length;
}

/* Adds to the line until it or the piece ends; gives the byte that ended it, or -1. */
static int extend_line(CsvReader *reader)
{
    const char *start = reader->piece + reader->piece_position;
    const char *end = reader->piece + reader->piece_length;
    const char *next = start;
    while (next < end && *next != '\n' && *next != '\r' && *next != '\0')
        next++;
    g_string_append_len(reader->line, start, next - start);
    reader->piece_position += (size_t)(next - start) + (next < end);
    return next < end ? *next : -1;
}

/* Leaves the line with one '\n' at its end. False at the end of the file, and on failure. */
static bool read_line(CsvReader *reader, GError **error)
{
    if (reader->follows_carriage_return && has_bytes(reader) &&
        reader->piece[reader->piece_position] == '\n')
        reader->piece_position++;
    g_string_truncate(reader->line, 0);
    int ending = -1;
    while (ending < 0 && reader->line->len <= CSV_ROW_BYTE_LIMIT && has_bytes(reader))
        ending = extend_line(reader);
    if (ferror(reader->stream))
        return error_set(error, ERROR_INPUT, "cannot read '%s': %s", reader->path,
                         g_strerror(errno));
    if (ending == '\0')
        return csv_reader_fail(reader, CSV_NO_COLUMN, error,
                               "this is not UTF-8 text; save the file as \"CSV UTF-8\"");
    if (reader->row_bytes + reader->line->len >= CSV_ROW_BYTE_LIMIT)
        return csv_reader_fail(reader, CSV_NO_COLUMN, error,
                               "the row is longer than the limit of %d MB; is a quote left open?",
                               CSV_ROW_BYTE_LIMIT >> 20);
    if (ending < 0 && reader->line->len == 0)
        return false;
    /* Files that were joined together have a byte-order mark at each join. */
    if (strncmp(reader->line->str, "\xEF\xBB\xBF", 3) == 0)
        g_string_erase(reader->line, 0, 3);
    reader->follows_carriage_return = ending == '\r';
    reader->line_number++;
    g_string_append_c(reader->line, '\n');
    reader->row_bytes += reader->line->len;
    return true;
}

/* The bytes of the space, plain or no-break, that `text` starts with. */
static size_t space_length(const char *text, size_t length)
{
    if (length >= 1 && g_ascii_isspace(text[0]))
        return 1;
    return length >= 2 && text[0] == '\xC2' && text[1] == '\xA0' ? 2 : 0;
}

static void add_field(void *bytes, size_t length, void *user)
{
    CsvReader *reader = user;
    const char *text = bytes;
    for (size_t space = 0; (space = space_length(text, length)) > 0; length -= space)
        text += space;
    while (length > 0 && g_ascii_isspace(text[length - 1]))
        length--;
    while (length >= 2 && space_length(text + length - 2, 2) == 2)
        length -= 2;
    uint32_t start = reader->starts[reader->field_count++];
    reader->starts[reader->field_count] = start + (uint32_t)length + 1;
    reader->row[start + length] = '\0';
    if (length > 0) {
        memcpy(reader->row + start, text, length);
        reader->filled_count = reader->field_count;
    }
}

static void end_row(int terminator, void *user)
{
    (void)terminator;
    ((CsvReader *)user)->row_is_whole = true;
}

static void start_row(CsvReader *reader, size_t line)
{
    reader->row_bytes = 0;
    reader->field_count = 0;
    reader->filled_count = 0;
    reader->row_is_whole = false;
    reader->row_line = line;
}

static void parse_line(CsvReader *reader)
{
    csv_parse(&reader->parser, reader->line->str, reader->line->len, add_field, end_row, reader);
}

static bool line_is_header(CsvReader *reader, const char *key_column, char separator)
{
    start_row(reader, reader->line_number);
    csv_set_delim(&reader->parser, (unsigned char)separator);
    parse_line(reader);
    csv_fini(&reader->parser, NULL, NULL, NULL);
    bool has_key = false;
    int name_count = 0;
    for (int column = 0; column < reader->filled_count; column++) {
        has_key |= g_ascii_strcasecmp(csv_reader_text(reader, column), key_column) == 0;
        name_count += *csv_reader_text(reader, column) != '\0';
    }
    return has_key && name_count > 1;
}

static bool take_names(CsvReader *reader, GError **error)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (int column = 0; column < reader->filled_count; column++) {
        char *name = g_strdup(csv_reader_text(reader, column));
        g_ptr_array_add(reader->names, name);
        if (*name != '\0' && !g_hash_table_add(seen, name))
            return csv_reader_fail(reader, column, error, "an earlier column has the same name");
    }
    return true;
}

static bool read_header(CsvReader *reader, const char *key_column, GError **error)
{
    g_autoptr(GError) cause = NULL;
    while (reader->line_number < TITLE_LINE_LIMIT) {
        start_row(reader, reader->line_number + 1);
        if (!read_line(reader, &cause))
            break;
        for (const char *separator = ",;\t|"; *separator != '\0'; separator++) {
            if (line_is_header(reader, key_column, *separator))
                return take_names(reader, error);
        }
    }
    if (cause == NULL)
        return error_set(error, ERROR_INPUT,
                         "%s: found no header: a row of column names, one of them '%s', parted by "
                         "commas, semicolons or tabs",
                         reader->path, key_column);
    g_propagate_error(error, g_steal_pointer(&cause));
    return false;
}

/* libcsv would otherwise skip a tab that is the separator. */
static int is_blank(unsigned char byte)
{
    return byte == ' ';
}

CsvReader *csv_reader_open(const char *path, const char *key_column, GError **error)
{
    FILE *stream = fopen(path, "rb");
    if (stream == NULL) {
        error_set(error, ERROR_INPUT, "cannot read '%s': %s", path, g_strerror(errno));
        return NULL;
    }
    g_autoptr(CsvReader) reader = g_new0(CsvReader, 1);
    reader->path = g_strdup(path);
    reader->stream = stream;
    reader->line = g_string_new(NULL);
    reader->row = g_malloc(CSV_ROW_BYTE_LIMIT);
    reader->starts = g_new0(uint32_t, CSV_ROW_BYTE_LIMIT + 1);
    reader->names = g_ptr_array_new_with_free_func(g_free);
    csv_init(&reader->parser, CSV_REPALL_NL);
    csv_set_space_func(&reader->parser, is_blank);
    return read_header(reader, key_column, error) ? g_steal_pointer(&reader) : NULL;
}

void csv_reader_close(CsvReader *reader)
{
    if (reader == NULL)
        return;
    (void)fclose(reader->stream);
    csv_free(&reader->parser);
    g_string_free(reader->line, TRUE);
    g_free(reader->row);
    g_free(reader->starts);
    g_ptr_array_unref(reader->names);
    g_clear_error(&reader->doubt);
    g_free(reader->path);
    g_free(reader);
}

int csv_reader_column_count(const CsvReader *reader)
{
    return (int)reader->names->len;
}

const char *csv_reader_column_name(const CsvReader *reader, int column)
{
    return column >= 0 && column < (int)reader->names->len ? reader->names->pdata[column] : "";
}

int csv_reader_find(const CsvReader *reader, const char *name)
{
    int found = CSV_NO_COLUMN;
    for (int column = 0; column < csv_reader_column_count(reader); column++) {
        const char *written = csv_reader_column_name(reader, column);
        if (strcmp(written, name) == 0)
            return column;
        if (found == CSV_NO_COLUMN && g_ascii_strcasecmp(written, name) == 0)
            found = column;
    }
    return found;
}

static bool read_row(CsvReader *reader, GError **error)
{
    start_row(reader, reader->line_number + 1);
    while (!reader->row_is_whole && read_line(reader, error))
        parse_line(reader);
    if (!reader->row_is_whole && reader->row_bytes > 0 && *error == NULL)
        csv_reader_fail(reader, reader->field_count, error, "the quote is never closed");
    return reader->row_is_whole;
}

static bool repeats_header(const CsvReader *reader)
{
    for (int column = 0; column < csv_reader_column_count(reader); column++) {
        if (strcmp(csv_reader_text(reader, column), csv_reader_column_name(reader, column)) != 0)
            return false;
    }
    return true;
}

bool csv_reader_next(CsvReader *reader, GError **error)
{
    do {
        if (read_row(reader, error))
            continue;
        if (*error == NULL && reader->decimal_mark == '\0')
            *error = g_steal_pointer(&reader->doubt);
        return false;
    } while (reader->filled_count == 0 || repeats_header(reader));
    if (reader->filled_count > csv_reader_column_count(reader))
        return csv_reader_fail(reader, reader->filled_count - 1, error,
                               "the header has only %d columns", csv_reader_column_count(reader));
    return true;
}

size_t csv_reader_line(const CsvReader *reader)
{
    return reader->row_line;
}

const char *csv_reader_text(const CsvReader *reader, int column)
{
    if (column < 0 || column >= reader->filled_count)
        return "";
    return reader->row + reader->starts[column];
}

static bool refuse_field(const CsvReader *reader, int column, const char *wanted, GError **error)
{
    const char *text = csv_reader_text(reader, column);
    if (*text == '\0')
        return csv_reader_fail(reader, column, error, "expected %s, but the field is empty",
                               wanted);
    return csv_reader_fail(reader, column, error, "expected %s, not '%.*s'", wanted,
                           SHOWN_CHARACTERS, text);
}

/* strtod would take most of the time of reading a log. Up to 15 digits and a power of ten are both
 * exact, so their quotient is the double that strtod would give. */
static bool read_short_decimal(const char *text, char mark, double *value)
{
    int64_t digits = 0;
    int digit_count = 0;
    double scale = 1;
    bool is_past_mark = false;
    const char *next = text + (*text == '-');
    for (; *next != '\0' && digit_count < DBL_DIG; next++) {
        if (*next == mark && !is_past_mark) {
            is_past_mark = true;
            continue;
        }
        if (!g_ascii_isdigit(*next))
            return false;
        digits = digits * 10 + (*next - '0');
        digit_count++;
        scale *= is_past_mark ? 10 : 1;
    }
    *value = (*text == '-' ? -(double)digits : (double)digits) / scale;
    return digit_count > 0 && *next == '\0';
}

/* As in "1,234", where the mark may part thousands. */
static bool could_group_thousands(const char *text, const char *mark)
{
    const char *digits = text + strspn(text, "+-");
    return mark > digits && mark - digits <= 3 && *digits != '0' && strlen(mark + 1) == 3 &&
           strspn(mark + 1, "0123456789") == 3;
}

static bool refuse_mark(const CsvReader *reader, int column, GError **error)
{
    return csv_reader_fail(reader, column, error,
                           "'%s' can be read in two ways; write all numbers with one decimal mark "
                           "and no thousands separator",
                           csv_reader_text(reader, column));
}

/* A file keeps to one decimal mark, so the other can only be parting thousands. Commas go with
 * semicolons, and points with the other separators; any other pairing needs a number to prove it.
 */
static bool check_decimal_mark(CsvReader *reader, int column, const char *mark, GError **error)
{
    char known = reader->decimal_mark != '\0' ? reader->decimal_mark : reader->doubtful_mark;
    if (known != '\0' && *mark != known)
        return refuse_mark(reader, column, error);
    bool is_usual = (*mark == ',') == (csv_get_delim(&reader->parser) == ';');
    if (is_usual || !could_group_thousands(csv_reader_text(reader, column), mark)) {
        reader->decimal_mark = *mark;
    } else if (known == '\0') {
        reader->doubtful_mark = *mark;
        refuse_mark(reader, column, &reader->doubt);
    }
    return true;
}

bool csv_reader_number(CsvReader *reader, int column, double *value, GError **error)
{
    const char *text = csv_reader_text(reader, column);
    if (read_short_decimal(text, reader->decimal_mark, value))
        return true;
    char plain[64];
    if (g_strlcpy(plain, text, sizeof plain) >= sizeof plain || strpbrk(plain, "xX") != NULL)
        return refuse_field(reader, column, "a decimal number", error);
    const char *mark = strpbrk(text, ".,");
    if (mark != NULL)
        plain[mark - text] = '.';
    char *end = NULL;
    *value = g_ascii_strtod(plain, &end);
    if (end == plain || *end != '\0')
        return refuse_field(reader, column, "a plain number", error);
    return mark == NULL || check_decimal_mark(reader, column, mark, error);
}

bool csv_reader_boolean(const CsvReader *reader, int column, bool *value, GError **error)
{
    static const char *const words[] = {"false", "true", "0", "1", "no", "yes"};
    for (size_t index = 0; index < G_N_ELEMENTS(words); index++) {
        if (g_ascii_strcasecmp(csv_reader_text(reader, column), words[index]) == 0) {
            *value = index % 2 == 1;
            return true;
        }
    }
    return refuse_field(reader, column, "true or false", error);
}
