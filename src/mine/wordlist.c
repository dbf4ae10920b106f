/* The rules are those by which the log reader then finds each word's name again. */
#include "mine/wordlist.h"

#include <string.h>

#include "policy/names.h"

Wordlist wordlist_new(Arena *arena)
{
    return (Wordlist){arena, g_hash_table_new(g_str_hash, g_str_equal),
                      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
}

void wordlist_clear(Wordlist *words)
{
    g_hash_table_unref(words->texts);
    g_hash_table_unref(words->spellings);
}

static char *plain_spelling(const char *text)
{
    g_autofree char *plain = g_str_to_ascii(text, "C");
    return g_strdelimit(g_ascii_strdown(plain, -1), " -", '_');
}

static bool is_same_word(const char *text, const char *other)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autofree char *other_valid = g_utf8_make_valid(other, -1);
    g_autofree char *plain = plain_spelling(valid);
    g_autofree char *other_plain = plain_spelling(other_valid);
    return strcmp(plain, other_plain) == 0;
}

bool wordlist_add(Wordlist *words, const CsvReader *csv, int column, GError **error)
{
    const char *field = csv_reader_text(csv, column);
    if (*field == '\0' || g_hash_table_contains(words->texts, field))
        return true;
    char *text = arena_string(words->arena, field, strlen(field));
    g_hash_table_add(words->texts, text);
    const char *name = name_from_text(words->arena, text);
    g_autofree char *key = name[1] == '\0' ? g_strdup(name) : g_ascii_strdown(name, -1);
    const char *first = g_hash_table_lookup(words->spellings, key);
    if (first == NULL)
        g_hash_table_insert(words->spellings, g_steal_pointer(&key), text);
    return first == NULL || is_same_word(first, text) ||
           csv_reader_fail(csv, column, error,
                           "'%.40s' and '%.40s' would both be named '%.40s'; rename one of them",
                           first, text, name);
}

static int compare_names(const void *first, const void *second)
{
    const char *left = *(const char *const *)first;
    const char *right = *(const char *const *)second;
    int order = g_ascii_strcasecmp(left, right);
    return order != 0 ? order : strcmp(left, right);
}

const char **wordlist_names(const Wordlist *words)
{
    size_t count = 0;
    const char **names = ARENA_ARRAY(words->arena, const char *, (size_t)wordlist_count(words) + 1);
    GHashTableIter next;
    g_hash_table_iter_init(&next, words->spellings);
    for (void *text; g_hash_table_iter_next(&next, NULL, &text);)
        names[count++] = name_from_text(words->arena, text);
    qsort(names, count, sizeof *names, compare_names);
    return names;
}
