/* Facts: the single values that make up a world. A planner keeps millions of worlds, so it packs
 * each into a key of as few bits as the facts' types allow. */
#ifndef BTQC_PLAN_FACTS_H
#define BTQC_PLAN_FACTS_H

#include "base/error.h"
#include "lang/model.h"

/* The low bits of a key's first word are left to its owner. */
enum { KEY_SPARE_BITS = 2, FACT_LIMIT = 1 << 16 };

typedef struct {
    const char *name; /* as --start takes it: "wood", "doors[2].open" */
    const Variable *variable;
    const Type *type;
    size_t offset;     /* in the world */
    int32_t low, high; /* of the number that stands for it */
    uint32_t word, shift, mask;
} Fact;

typedef struct {
    const Fact *list;
    size_t count;
    size_t world_bytes;
    size_t key_words;
    const char *agent;  /* whose states need no prefix */
    GPtrArray *grids;   /* a lasting copy of each grid that was met; its number is its place here */
    GHashTable *places; /* those copies, to their numbers */
    size_t grid_bytes;
} Facts;

bool facts_open(Facts *facts, Arena *arena, const Model *model, const Agent *agent, GError **error);
void facts_clear(Facts *facts);

/* Fills in `key_words` words. */
void facts_pack(Facts *facts, const void *world, uint32_t *key);
void facts_unpack(const Facts *facts, const uint32_t *key, void *world);

static inline int32_t fact_read(const Fact *fact, const uint32_t *key)
{
    return (int32_t)((key[fact->word] >> fact->shift & fact->mask) + (uint32_t)fact->low);
}

/* Of anything but a grid. A float is given by its bits. */
void fact_write(const Fact *fact, int32_t value, void *world);

/* Whether its type says which values it can have. */
bool fact_is_bounded(const Fact *fact);

/* facts_text.c */

/* Sets facts from "NAME=VALUE,NAME=VALUE". */
bool facts_assign(const Facts *facts, const char *text, void *world, GError **error);

/* In that same form, the facts of `key` that `other` does not share; all if `other` is null. A long
 * list is cut short. */
char *facts_describe(const Facts *facts, const uint32_t *key, const uint32_t *other);

#endif
