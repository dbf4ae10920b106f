/* Reads every field of a log as a number, by the CSV reader and by libcsv alone, which only splits
 * the fields. Prints the rows a second of each. */
#include <csv.h>
#include <time.h>

#include "base/csv.h"

static double seconds_since(clock_t start)
{
    return (double)(clock() - start) / CLOCKS_PER_SEC;
}

static void split_only(const char *path)
{
    struct csv_parser parser;
    csv_init(&parser, 0);
    FILE *stream = fopen(path, "rb");
    char piece[1 << 16];
    for (size_t length = 0; (length = fread(piece, 1, sizeof piece, stream)) > 0;)
        csv_parse(&parser, piece, length, NULL, NULL, NULL);
    csv_free(&parser);
    fclose(stream);
}

static size_t read_numbers(const char *path, GError **error)
{
    g_autoptr(CsvReader) reader = csv_reader_open(path, "action", error);
    size_t rows = 0;
    for (; reader != NULL && csv_reader_next(reader, error); rows++) {
        for (int column = 0; column < csv_reader_column_count(reader); column++) {
            double value = 0;
            if (!g_ascii_isalpha(*csv_reader_text(reader, column)) &&
                !csv_reader_number(reader, column, &value, error))
                return rows;
        }
    }
    return rows;
}

int main(int count, char **words)
{
    if (count != 2)
        return 2;
    g_autoptr(GError) error = NULL;
    clock_t start = clock();
    double millions = (double)read_numbers(words[1], &error) / 1e6;
    double reading = seconds_since(start);
    if (error != NULL) {
        fprintf(stderr, "%s\n", error->message);
        return 1;
    }
    start = clock();
    split_only(words[1]);
    printf("%.2f M rows/s with numbers read; libcsv alone splits %.2f M rows/s\n",
           millions / reading, millions / seconds_since(start));
    return 0;
}
