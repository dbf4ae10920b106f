/* Names for the generated C, and the places that its errors point to. */
#include <string.h>

#include "sim/generator.h"

/* Letters outside ASCII become hex, and a leading underscore would reach into the C library. */
static char *plain_name(const char *name)
{
    GString *plain = g_string_new(*name == '_' ? "u" : "");
    for (const char *next = name; *next != '\0'; next++) {
        if (g_ascii_isalnum(*next) || *next == '_')
            g_string_append_c(plain, *next);
        else
            g_string_append_printf(plain, "x%02X", (unsigned char)*next);
    }
    return g_string_free(plain, FALSE);
}

/* A name taken already gets a number after its underscore, where no name from a spec has one. */
static const char *claim(Arena *arena, GHashTable *taken, const char *name)
{
    g_autofree char *plain = plain_name(name);
    char *wanted = arena_printf(arena, "%s_", plain);
    guint count = GPOINTER_TO_UINT(g_hash_table_lookup(taken, wanted)) + 1;
    g_hash_table_insert(taken, wanted, GUINT_TO_POINTER(count));
    return count == 1 ? wanted : arena_printf(arena, "%s%u", wanted, count);
}

/* Names at file scope start with a capital and locals do not, so a local hides nothing. */
const char *generator_new_name(Generator *generator, const char *prefix, const char *name)
{
    g_autofree char *whole = prefix == NULL ? g_strdup(name) : g_strconcat(prefix, "_", name, NULL);
    g_autofree char *plain = plain_name(whole);
    *plain = g_ascii_toupper(*plain);
    return claim(generator->arena, generator->taken, plain);
}

const char *generator_name(Generator *generator, const void *declaration, const char *name)
{
    const char *known = g_hash_table_lookup(generator->names, declaration);
    if (known == NULL) {
        known = generator_new_name(generator, NULL, name);
        g_hash_table_insert(generator->names, (void *)declaration, (void *)known);
    }
    return known;
}

const char *generator_member_name(Generator *generator, const char *name)
{
    g_autofree char *plain = plain_name(name);
    bool was_changed = strcmp(plain, name) != 0;
    return arena_printf(generator->arena, "%s_%s", plain, was_changed ? "0" : "");
}

const char *routine_new_name(Routine *routine, const char *name)
{
    g_autofree char *plain = plain_name(name);
    *plain = g_ascii_tolower(*plain);
    return claim(routine->generator->arena, routine->taken, plain);
}

const char *routine_temporary(Routine *routine)
{
    return arena_printf(routine->generator->arena, "t%d", ++routine->temporary_count);
}

const char *generator_quote(Generator *generator, const char *text)
{
    g_autofree char *literal = writer_c_string(text);
    return arena_string(generator->arena, literal, strlen(literal));
}

uint32_t generator_place(Generator *generator, Span span)
{
    /* A reward row that is written out for several actions is still one place. */
    char *key = arena_printf(generator->arena, "%u+%u", span.offset, span.length);
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(generator->place_numbers, key));
    if (number == 0) {
        g_array_append_val(generator->places, span);
        number = generator->places->len;
        g_hash_table_insert(generator->place_numbers, key, GUINT_TO_POINTER(number));
    }
    return number - 1;
}
