/* The CSV reader, on one table saved in many ways. */
#include <criterion/criterion.h>
#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

#include "base/csv.h"
#include "base/files.h"

static bool summarize(const char *path, GString *summary, GError **error)
{
    g_autoptr(CsvReader) reader = csv_reader_open(path, "action", error);
    if (reader == NULL)
        return false;
    while (csv_reader_next(reader, error)) {
        double hp = 0;
        if (!csv_reader_number(reader, csv_reader_find(reader, "hp"), &hp, error))
            return false;
        g_string_append_printf(summary, "%.17g %s|", hp,
                               csv_reader_text(reader, csv_reader_find(reader, "action")));
    }
    return *error == NULL;
}

/* The rows as "hp action|", or else the error. */
static char *read_bytes(const char *bytes, size_t length)
{
    g_autofree char *path = NULL;
    close(g_file_open_tmp(NULL, &path, NULL));
    cr_assert(file_write(path, bytes, length, NULL));
    g_autoptr(GError) error = NULL;
    GString *summary = g_string_new(NULL);
    if (!summarize(path, summary, &error))
        g_string_assign(summary, error->message);
    g_unlink(path);
    return g_string_free(summary, FALSE);
}

Test(csv, every_way_of_saving_gives_the_same_rows)
{
    const char *const files[] = {
        "hp,action\n1.5,flee\n-20,rest\n",
        "\xEF\xBB\xBFHP,Action\r\n1.5,flee\r\n-20,rest",
        "hp,action\r1.5,flee\r-20,rest\r",
        "sep=;\nhp;action;\n1,5;flee;\n;;\n-20,0;rest;\n",
        "hp;action\n1.500;flee\n-20.0;rest\n",
        "note\thp\taction\n\t1,5\tflee\nx\t-20\trest\n",
        "Action,,\nThe \"first\" try\n\naction, hp\n\"flee \", +1.5\n\n rest,-2e1\n\n",
        "hp,action,note\n1.5,flee,\"two\nlines, here\"\nhp,action,note\n-20\xC2\xA0,rest\n",
    };
    for (size_t index = 0; index < G_N_ELEMENTS(files); index++) {
        g_autofree char *rows = read_bytes(files[index], strlen(files[index]));
        cr_expect_str_eq(rows, "1.5 flee|-20 rest|", "file %zu: %s", index, rows);
    }
}

Test(csv, a_bad_row_is_named_by_line_and_column)
{
    const char *const cases[][2] = {
        {"title\r\nhp,action\r\n\r\n1,a\r\nlots,b\r\n", "line 5, column 1 ('hp'): expected a"},
        {"hp,action\n1,\"a\nb\"\n,c\n", "line 4, column 1 ('hp'): expected a plain number, but"},
        {"hp,action\n1,5,a\n", "line 2, column 3: the header has only 2 columns"},
        {"hp,action\n1,\"a\n2,b\n", "line 2, column 2 ('action'): the quote is never closed"},
        {"hp,action\n\"1,234\",a\n", "'1,234' can be read in two ways"},
        {"hp;action\n0,5;a\n1.234;a\n", "line 3, column 1 ('hp'): '1.234' can be read in two"},
        {"hp;action\n900;a\n1.200;a\n", "line 3, column 1 ('hp'): '1.200' can be read in two"},
        {"hp;action\n1.200;a\n0,5;a\n", "'0,5' can be read in two"},
        {"hp,action\n0x10,a\n", "expected a decimal number, not '0x10'"},
        {"hp,action,hp\n", "line 1, column 3 ('hp'): an earlier column has the same name"},
        {"hp,move\n1,a\n", "found no header"},
        {"", "found no header"},
    };
    for (size_t index = 0; index < G_N_ELEMENTS(cases); index++) {
        g_autofree char *message = read_bytes(cases[index][0], strlen(cases[index][0]));
        cr_expect(strstr(message, cases[index][1]) != NULL, "case %zu: %s", index, message);
    }
}

Test(csv, utf16_is_refused_by_name)
{
    g_autofree char *message = read_bytes("\xFF\xFEh\0p\0", 6);
    cr_assert(strstr(message, "not UTF-8") != NULL, "%s", message);
}

Test(csv, rows_are_whole_across_the_pieces_that_are_read)
{
    g_autoptr(GString) file = g_string_new("hp,action\r\n");
    g_autoptr(GString) expected = g_string_new(NULL);
    for (int row = 0; row < 100000; row++) {
        g_string_append_printf(file, "%d,a%d\r\n", row, row % 13);
        g_string_append_printf(expected, "%d a%d|", row, row % 13);
    }
    g_autofree char *rows = read_bytes(file->str, file->len);
    cr_assert(strcmp(rows, expected->str) == 0);
    g_string_append(file, "x,y");
    g_autofree char *message = read_bytes(file->str, file->len);
    cr_assert(strstr(message, "line 100002,") != NULL, "%s", message);
}

Test(csv, numbers_are_those_of_strtod)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GString) file = g_string_new("hp,action\n");
    g_autoptr(GString) expected = g_string_new(NULL);
    for (int row = 0; row < 20000; row++) {
        g_autofree char *number =
            g_strdup_printf("%.*f", row % 18, g_rand_double_range(random, -1000, 1000));
        g_string_append_printf(file, "%s,a\n", number);
        g_string_append_printf(expected, "%.17g a|", g_ascii_strtod(number, NULL));
    }
    g_autofree char *rows = read_bytes(file->str, file->len);
    cr_assert(strcmp(rows, expected->str) == 0);
}

Test(csv, a_row_at_the_limit_is_read_and_a_longer_one_refused)
{
    g_autofree char *commas = g_strnfill(CSV_ROW_BYTE_LIMIT - strlen("1,a\n"), ',');
    g_autofree char *longest = g_strconcat("hp,action\n1,a", commas, "\n", NULL);
    g_autofree char *rows = read_bytes(longest, strlen(longest));
    cr_assert_str_eq(rows, "1 a|");
    g_autofree char *longer = g_strconcat("hp,action\n10,a", commas, "\n", NULL);
    g_autofree char *message = read_bytes(longer, strlen(longer));
    cr_assert(strstr(message, "line 2: the row is longer than the limit") != NULL, "%s", message);
}
