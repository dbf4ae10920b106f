/* A decision table sliced into bits, so that a draft decides hundreds of rows in one pass over its
 * lines. Only rows with weight are on the sheet. */
#ifndef BTQC_SYNTH_SHEET_H
#define BTQC_SYNTH_SHEET_H

#include "policy/decision_table.h"
#include "synth/draft.h"

enum { BLOCK_WORDS = 8, BLOCK_ROWS = 64 * BLOCK_WORDS, SHEET_DEPTH_LIMIT = 24 };

/* One bit for each row of a block. */
typedef struct {
    uint64_t words[BLOCK_WORDS];
} Bits;

/* An observation's bits: for each level, the rows at or above it. */
typedef struct {
    int32_t *levels; /* the buckets that rows have, rising */
    int32_t level_count;
    bool is_dense; /* every bucket is a level */
    Bits *above;   /* by block, then level; one more level than there are, with no rows */
} Slices;

typedef struct {
    const DecisionTable *table;
    size_t *rows; /* the table's row for each of the sheet's */
    size_t row_count;
    size_t block_count;
    Slices *slices;  /* by observation */
    Bits *available; /* by block, then action */
    Bits *open;      /* by block: the rows in which some action is available */
} Sheet;

/* The table must not lose rows or change which actions are available while the sheet lives. Past
 * `row_limit` the sheet takes a sample, which favours the heavy rows. */
Sheet *sheet_new(const DecisionTable *table, size_t row_limit);
void sheet_free(Sheet *sheet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sheet, sheet_free)

/* An action's line and the rows that try it. */
typedef struct {
    int32_t line;
    Bits rows;
} Landing;

/* Fills `landings`, which needs room for one a line, for the lines that rows of the block reach,
 * and gives their number. Rows go on past the actions in `passing`, which may be null. `unserved`
 * gets the rows that nothing stops. The draft is no deeper than SHEET_DEPTH_LIMIT. */
int32_t sheet_run(const Sheet *sheet, size_t block, const Draft *draft, const ActionSet *passing,
                  Landing *landings, Bits *unserved);

bool sheet_can_run(const Draft *draft);

/* Drops the actions that no row reaches, and gives a hash of what the draft does in every row. */
uint64_t sheet_trim(const Sheet *sheet, Draft *draft, const Repertoire *repertoire);

#endif
