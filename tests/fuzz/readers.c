/* What each reader promises, beyond not crashing. */
#include "readers.h"

#include <string.h>

#include "driver/load.h"
#include "lang/format.h"
#include "policy/log.h"
#include "sim/generate.h"
#include "tree/analysis.h"
#include "tree/bind.h"
#include "tree/import.h"
#include "tree/print.h"

static Diagnostics *diagnostics_on(Arena *arena, const char *bytes, size_t length)
{
    return diagnostics_new(source_new(arena, "fuzz.btq", bytes, length));
}

/* Gives `is_accepted`. */
static bool explained(bool is_accepted, const GError *error)
{
    g_assert_true(is_accepted == (error == NULL));
    g_assert_true(is_accepted || error->message[0] != '\0');
    return is_accepted;
}

static char *formatted(const char *bytes, size_t length)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(Diagnostics) diagnostics = diagnostics_on(arena, bytes, length);
    return format_source(diagnostics, NULL);
}

static char *without_spaces(const char *text)
{
    GString *kept = g_string_new(NULL);
    for (; *text != '\0'; text++) {
        if (g_ascii_isgraph(*text))
            g_string_append_c(kept, *text);
    }
    return g_string_free(kept, FALSE);
}

static bool is_sound(const char *text)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(Diagnostics) diagnostics = diagnostics_on(arena, text, strlen(text));
    return model_check(arena, diagnostics, NULL, NULL) != NULL;
}

static void check_formatting(const Source *source, bool has_model)
{
    g_autofree char *once = formatted(source->text, source->length);
    g_assert_true(once != NULL || !has_model);
    if (once == NULL)
        return;
    g_autofree char *twice = formatted(once, strlen(once));
    g_assert_cmpstr(once, ==, twice);
    g_autofree char *before = without_spaces(source->text);
    g_autofree char *after = without_spaces(once);
    g_assert_cmpstr(before, ==, after);
    g_assert_true(!has_model || is_sound(once));
}

bool fuzz_spec(const char *bytes, size_t length)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(Diagnostics) diagnostics = diagnostics_on(arena, bytes, length);
    g_autoptr(GError) error = NULL;
    Spec spec = {.model = model_check(arena, diagnostics, NULL, &error)};
    check_formatting(diagnostics->source, spec.model != NULL);
    if (!explained(spec.model != NULL, error))
        return false;
    spec.trees = tree_file_from_model(arena, spec.model, diagnostics);
    if (spec.trees == NULL)
        return explained(diagnostics_pass(diagnostics, &error), error);
    tree_file_analyze(spec.trees, diagnostics);
    g_autofree char *code =
        spec_check_playable(&spec, &error) ? generate_simulator(&spec, "fuzz.c", &error) : NULL;
    explained(code != NULL, error);
    return true;
}

bool fuzz_tree(const char *bytes, size_t length)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(Diagnostics) diagnostics = diagnostics_on(arena, bytes, length);
    g_autoptr(GError) error = NULL;
    const TreeFile *file = tree_file_read(arena, diagnostics, NULL, &error);
    if (!explained(file != NULL, error) || !tree_file_check_ships(file, NULL))
        return false;
    tree_file_analyze(file, diagnostics);
    g_autofree char *text = tree_file_print(file);
    g_autoptr(Diagnostics) again = diagnostics_on(arena, text, strlen(text));
    if (tree_file_read(arena, again, NULL, &error) == NULL)
        g_error("a printed tree does not read back: %s", error->message);
    return true;
}

bool fuzz_qtable(const char *bytes, size_t length)
{
    g_autoptr(GByteArray) whole =
        g_byte_array_append(g_byte_array_new(), (const guint8 *)bytes, (guint)length);
    uint64_t checksum = UINT64_C(0xCBF29CE484222325);
    for (size_t index = 0; index < length; index++)
        checksum = (checksum ^ (unsigned char)bytes[index]) * UINT64_C(0x100000001B3);
    checksum = GUINT64_TO_LE(checksum);
    g_byte_array_append(whole, (const guint8 *)&checksum, sizeof checksum);
    const char *problem = NULL;
    g_auto(Tables) tables = {.qtable = btq_table_file_decode(whole->data, whole->len, &problem)};
    if (tables.qtable == NULL)
        return false;
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GError) error = NULL;
    Session session = {.arena = arena};
    const TreeFile *interfaces =
        load_table_interfaces(&session, tables.qtable, "fuzz.qtable", &error);
    return explained(interfaces != NULL &&
                         tables_derive_maxq(&session, interfaces, &tables, "fuzz.qtable", &error),
                     error);
}

static const Interface *guard_interface(Arena *arena)
{
    static const char text[] =
        "agent guard {\n"
        "  observe hp: 0..100 buckets { low < 33, hurt < 66, fine };\n"
        "  observe armed: bool;\n"
        "  observe threat: 0..60 buckets { none < 1, weak < 30, strong };\n"
        "  action shoot requires armed; action restock; action rest; action flee;\n"
        "}\n";
    g_autoptr(Diagnostics) diagnostics = diagnostics_on(arena, text, strlen(text));
    return tree_file_read(arena, diagnostics, NULL, NULL)->behaviors[0].interface;
}

bool fuzz_maxq(const char *path)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GError) error = NULL;
    const Interface *interface = guard_interface(arena);
    const MaxQFile *file = maxq_read(arena, path, &interface, 1, &error);
    for (size_t index = 0; file != NULL && index < file->table_count; index++)
        maxq_choices(arena, &file->tables[index]);
    return explained(file != NULL, error);
}

bool fuzz_log(const char *path)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GError) error = NULL;
    const Interface *interface = guard_interface(arena);
    g_autoptr(LogReader) log = log_open(path, &interface, 1, &error);
    if (!explained(log != NULL, error))
        return false;
    for (const LogRow *row = NULL; (row = log_next(log, &error)) != NULL;) {
        g_assert_true(row->action >= 0 && row->action < interface->action_count);
        g_assert_true(interface_state(interface, row->inputs) < interface->state_count);
    }
    return error == NULL;
}
