/* Lists are broken into lines, and text is escaped. */
#include "sim/c_data.h"

#include <string.h>

#include "base/files.h"

enum { NUMBERS_PER_LINE = 16 };

static void write_numbers(Writer *out, const int32_t *code, const uint16_t *choices, size_t count)
{
    g_autoptr(GString) line = g_string_new(NULL);
    for (size_t index = 0; index < count; index++) {
        g_string_append_printf(line, " %d,", code != NULL ? code[index] : choices[index]);
        if ((index + 1) % NUMBERS_PER_LINE == 0 || index + 1 == count) {
            writer_line(out, "%s", line->str + 1);
            g_string_truncate(line, 0);
        }
    }
    writer_close(out, "};");
}

void c_data_choices(Writer *out, const char *name, const uint16_t *choices, size_t count)
{
    writer_open(out, "static const uint16_t %s[] = {", name);
    write_numbers(out, NULL, choices, count);
}

void c_data_program(Writer *out, const char *name, const BtqProgram *program)
{
    writer_open(out, "static const int32_t %s_code[] = {", name);
    write_numbers(out, program->code, NULL, program->length);
    writer_line(out, "static const BtqProgram %s = {%s_code, %u, %u, %u, %s, %s};", name, name,
                program->length, program->memory_words, program->scratch_words,
                program->follows_state ? "true" : "false",
                program->is_memoryless ? "true" : "false");
}

void c_data_text(Writer *out, const char *declaration, const char *text)
{
    writer_gap(out);
    writer_open(out, "%s =", declaration);
    while (*text != '\0') {
        size_t length = strcspn(text, "\n");
        length += text[length] == '\n';
        g_autofree char *line = g_strndup(text, length);
        g_autofree char *literal = writer_c_string(line);
        text += length;
        writer_line(out, "%s%s", literal, *text == '\0' ? ";" : "");
    }
    out->depth--;
}

bool c_data_write_file(const char *folder, const char *name, const char *text, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return file_write(path, text, strlen(text), error);
}
