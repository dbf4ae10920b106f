/* Accents are dropped, and punctuation becomes underscores. A character of another script is
 * written by its number, as is a name of nothing but punctuation, so that such names stay apart. */
#include "policy/names.h"

#include <stdbool.h>
#include <string.h>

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

static char *in_ascii(const char *text)
{
    GString *plain = g_string_new(NULL);
    bool is_punctuation = strpbrk(text, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_") == NULL;
    for (const char *next = text; *next != '\0'; next = g_utf8_next_char(next)) {
        g_autofree char *character = g_strndup(next, (size_t)(g_utf8_next_char(next) - next));
        g_autofree char *spelled = g_str_to_ascii(character, "C");
        bool is_ascii = character[1] == '\0';
        if (is_ascii ? is_punctuation && *next != ' ' : *spelled == '?')
            g_string_append_printf(plain, "u%04X", (unsigned)g_utf8_get_char(next));
        else
            g_string_append(plain, spelled);
    }
    return g_string_free(plain, FALSE);
}

char *name_from_text(Arena *arena, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autofree char *plain = in_ascii(valid);
    g_strcanon(plain, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS, '_');
    bool needs_letter = *plain == '\0' || g_ascii_isdigit(*plain);
    return arena_printf(arena, "%s%s%s", needs_letter ? "n" : "", plain,
                        is_reserved(plain) ? "_" : "");
}
