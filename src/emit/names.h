/* Names in generated code: a user's may be a keyword there, and two may come out the same. */
#ifndef BTQC_EMIT_NAMES_H
#define BTQC_EMIT_NAMES_H

#include "base/arena.h"
#include "base/error.h"

/* `name`, with an underscore after it if it is among `keywords`, which has a space on each side of
 * each word. */
const char *name_escape(Arena *arena, const char *name, const char *keywords);

/* "hp_is_low" gives "HpIsLow", or "hpIsLow". One that would start with a digit keeps a '_'. */
const char *name_in_camel_case(Arena *arena, const char *name, bool is_capitalized);

const char *name_in_capitals(Arena *arena, const char *name);

/* The names in one scope of generated code. */
typedef struct {
    const char *language;
    GHashTable *origins;
    GError *collision; /* the first */
} NameScope;

NameScope name_scope_new(const char *language);

/* `origin` says what the name stands for: "the action 'fire' of 'guard'". Both must outlive the
 * scope. */
void name_scope_add(NameScope *scope, const char *name, const char *origin);

/* Frees the scope. Fails if two of its names were the same. */
bool name_scope_close(NameScope *scope, GError **error);

#endif
