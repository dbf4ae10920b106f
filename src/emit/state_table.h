/* A graph of choices as one table. The tests cut each input into a few classes, often far fewer
 * than its buckets; the classes make an index, and the table holds the result for each. */
#ifndef BTQC_EMIT_STATE_TABLE_H
#define BTQC_EMIT_STATE_TABLE_H

#include "emit/choices.h"
#include "emit/cuts.h"

typedef struct StateTable StateTable;

/* Null if the table would be too large to stay in a cache, or too slow to fill. */
const StateTable *state_table_new(Arena *arena, const Choices *choices);

Cost state_table_cost(const StateTable *table);

/* The look-up. Adds only steps that set locals. */
const Term *state_table_look_up(Vocabulary *vocabulary, Cursor at, const StateTable *table);

/* About how many instructions a term takes. */
size_t term_operation_count(const Term *term);

#endif
