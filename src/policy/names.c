/* Accents are dropped, and any other character that a name cannot hold becomes an underscore. */
#include "policy/names.h"

#include <stdbool.h>

static bool is_reserved(const char *name)
{
    static const char *const words[] = {
        "and", "or", "not", "div", "in", "if", "else", "for", "while", "break", "let", "var", "fn",
        "reward", "end", "choose", "true", "false", "self", "nobody", "when", "return", "requires",
        "buckets", "continue",
        /* These are free as names, but have a meaning where such a name would stand. */
        "main", "learn", "index", "team", "int", NULL};
    return g_strv_contains(words, name);
}

char *name_from_text(Arena *arena, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autofree char *plain = g_str_to_ascii(valid, "C");
    g_strcanon(plain, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS, '_');
    bool needs_letter = *plain == '\0' || g_ascii_isdigit(*plain);
    return arena_printf(arena, "%s%s%s", needs_letter ? "n" : "", plain,
                        is_reserved(plain) ? "_" : "");
}
