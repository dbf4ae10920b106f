#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

#include "base/diagnostics.h"
#include "base/numbers.h"
#include "base/suggest.h"
#include "base/writer.h"

Test(diagnostics, carets_follow_display_width_under_any_line_ends)
{
    const char *bytes = "\xEF\xBB\xBF// one\r\n// two\r/* \xE7\x8C\xAB */ storng;\r\n";
    g_autoptr(Arena) arena = arena_new();
    const Source *source = source_new(arena, "a.btq", bytes, strlen(bytes));
    g_autoptr(Diagnostics) diagnostics = diagnostics_new(source);
    Span span = {(uint32_t)(strstr(source->text, "storng") - source->text), 6};
    diagnostics_error(diagnostics, span, "no bucket");
    diagnostics_help(diagnostics, "try another");
    g_autofree char *text = diagnostics_render(diagnostics);
    cr_assert_str_eq(text, "a.btq:3:9: error: no bucket\n"
                           "    3 | /* \xE7\x8C\xAB */ storng;\n"
                           "      |          ^~~~~~\n"
                           "help: try another\n");
}

Test(numbers, floats_are_short_and_read_back)
{
    cr_assert_str_eq(number_float(0.1F).text, "0.1");
    cr_assert_str_eq(number_float(100.0F).text, "100.0");
    cr_assert_str_eq(number_grouped(1234567).text, "1,234,567");
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int trial = 0; trial < 2000; trial++) {
        guint32 bits = g_rand_int(random);
        float value = 0;
        memcpy(&value, &bits, sizeof value);
        if (isfinite(value))
            cr_assert_eq(strtof(number_float(value).text, NULL), value);
    }
}

Test(suggest, offers_only_close_names)
{
    Suggestion suggestion = {.written = "storng"};
    suggestion_offer(&suggestion, "weak");
    cr_assert_null(suggestion.best);
    suggestion_offer(&suggestion, "strong");
    cr_assert_str_eq(suggestion.best, "strong");
}

Test(writer, comments_stay_comments)
{
    Writer writer = writer_new("    ");
    writer_c_comment(&writer, "a */ b\nc\\");
    g_autofree char *text = writer_finish(&writer);
    cr_assert_str_eq(text, "/* a * / b */\n/* c\\ */\n");
}
