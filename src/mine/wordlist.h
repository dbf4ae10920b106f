/* The distinct words of a log's column, as names. */
#ifndef BTQC_MINE_WORDLIST_H
#define BTQC_MINE_WORDLIST_H

#include "base/arena.h"
#include "base/csv.h"

typedef struct {
    Arena *arena;
    GHashTable *texts;     /* the set of those that were met */
    GHashTable *spellings; /* the first text for each name, by that name in lower case */
} Wordlist;

Wordlist wordlist_new(Arena *arena);
void wordlist_clear(Wordlist *words);

/* Texts that differ only in letter case or in what parts their words are one word; but `a` is not
 * `A`. Fails, naming the field, if two other texts would get the same name. */
bool wordlist_add(Wordlist *words, const CsvReader *csv, int column, GError **error);

static inline int32_t wordlist_count(const Wordlist *words)
{
    return (int32_t)g_hash_table_size(words->spellings);
}

/* In alphabetical order, so that the order of a log's rows does not change their numbers. */
const char **wordlist_names(const Wordlist *words);

#endif
