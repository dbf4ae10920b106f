/* Escapes keywords and finds collisions, for any language. */
#include "emit/names.h"

#include <string.h>

const char *name_escape(Arena *arena, const char *name, const char *keywords)
{
    g_autofree char *word = g_strconcat(" ", name, " ", NULL);
    return strstr(keywords, word) != NULL ? arena_printf(arena, "%s_", name) : name;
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
