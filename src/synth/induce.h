/* A first tree from a decision table, grown greedily from the top. */
#ifndef BTQC_SYNTH_INDUCE_H
#define BTQC_SYNTH_INDUCE_H

#include "policy/decision_table.h"
#include "synth/draft.h"

typedef struct Induction Induction;

/* Splits the rows that have weight, the most useful split first, until all get a best action or
 * `split_limit` splits are made. The table and the repertoire must outlive the result. */
Induction *induction_new(const DecisionTable *table, const Repertoire *repertoire,
                         size_t split_limit);
void induction_free(Induction *induction);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Induction, induction_free)

size_t induction_split_count(const Induction *induction);

/* The tidy draft of the first `split_count` splits. */
void induction_draft(const Induction *induction, size_t split_count, Draft *draft);

/* A part of a large tree, and the rows that it must serve. It may be replaced by any draft that
 * serves them all as well. */
typedef struct {
    Draft draft;
    const uint32_t *rows;
    size_t row_count;
    uint32_t region;
} Piece;

/* The largest parts of at most `split_limit` splits, as an array of Piece that owns them. */
GArray *induction_pieces(const Induction *induction, size_t split_limit);

/* The tidy draft of all the splits, with these pieces in their places. */
void induction_assemble(const Induction *induction, const GArray *pieces, Draft *draft);

#endif
