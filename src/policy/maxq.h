/* Max-Q tables: the best action of each state that was met, in a form that people and other tools
 * can read and write. */
#ifndef BTQC_POLICY_MAXQ_H
#define BTQC_POLICY_MAXQ_H

#include "btq_qtable.h"
#include "policy/interface.h"

typedef struct {
    StateIndex state;
    int32_t action;
    float value;     /* NaN where a file gave none */
    uint64_t visits; /* of the state; 1 where a file gave none */
} MaxQRow;

typedef struct {
    const Interface *interface;
    int32_t instance;    /* or EVERY_INSTANCE */
    const MaxQRow *rows; /* by rising state, then action; a state is repeated only for ties */
    size_t row_count;
} MaxQTable;

typedef struct {
    const MaxQTable *tables;
    size_t table_count;
    /* States to which a file's rows gave several actions; the most common was kept, and of
     * those the most valuable. */
    size_t conflict_count;
} MaxQFile;

/* In both of these, `interfaces` are the spec's agents. Where one has an open `buckets auto`, the
 * table that maxq_read gives has an interface of its own, with the edges of the file. */

/* Fails if a table was trained for another agent or interface. `path` is for the message. */
const MaxQFile *maxq_from_qtable(Arena *arena, const BtqTableFile *file,
                                 const Interface *const *interfaces, size_t interface_count,
                                 const char *path, GError **error);

/* JSON or CSV, told apart by what the file holds. */
const MaxQFile *maxq_read(Arena *arena, const char *path, const Interface *const *interfaces,
                          size_t interface_count, GError **error);

bool maxq_write(const MaxQFile *file, const char *path, GError **error);

/* The instance's own table, or else the agent's shared one; null if there is neither. */
const MaxQTable *maxq_find(const MaxQFile *file, const char *agent, int32_t instance);

/* The `choices` of a BtqPlayer that plays the table. */
uint16_t *maxq_choices(Arena *arena, const MaxQTable *table);

#endif
