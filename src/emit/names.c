/* Escapes keywords and finds collisions, for any language. */
#include "emit/names.h"

#include <string.h>

const char *name_escape(Arena *arena, const char *name, const char *keywords)
{
    g_autofree char *word = g_strconcat(" ", name, " ", NULL);
    return strstr(keywords, word) != NULL ? arena_printf(arena, "%s_", name) : name;
}

const char *name_in_camel_case(Arena *arena, const char *name, bool is_capitalized)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (const char *next = name; *next != '\0'; next++) {
        bool starts_word = text->len == 0 ? is_capitalized : next[-1] == '_';
        if (*next != '_')
            g_string_append_c(text, starts_word ? g_ascii_toupper(*next) : *next);
    }
    return arena_printf(arena, "%s%s", g_ascii_isalpha(text->str[0]) ? "" : "_", text->str);
}

const char *name_in_capitals(Arena *arena, const char *name)
{
    g_autofree char *capitals = g_ascii_strup(name, -1);
    return arena_string(arena, capitals, strlen(capitals));
}

NameScope name_scope_new(const char *language)
{
    return (NameScope){language, g_hash_table_new(g_str_hash, g_str_equal), NULL};
}

void name_scope_add(NameScope *scope, const char *name, const char *origin)
{
    const char *other = g_hash_table_lookup(scope->origins, name);
    if (other != NULL && scope->collision == NULL)
        error_set(&scope->collision, ERROR_INPUT,
                  "%s and %s would collide: both are '%s' in %s; rename one", other, origin, name,
                  scope->language);
    g_hash_table_insert(scope->origins, (gpointer)name, (gpointer)origin);
}

bool name_scope_close(NameScope *scope, GError **error)
{
    g_hash_table_unref(scope->origins);
    if (scope->collision == NULL)
        return true;
    g_propagate_error(error, scope->collision);
    return false;
}
