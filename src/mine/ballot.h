/* Recorded play as a decision table. Each recorded decision is a vote for an action in its row, and
 * an action costs the share of the row's votes by which it trails the favourite. */
#ifndef BTQC_MINE_BALLOT_H
#define BTQC_MINE_BALLOT_H

#include "mine/replay.h"
#include "policy/decision_table.h"
#include "synth/draft.h"

typedef struct {
    uint32_t row;
    int32_t action;
    int32_t count;
} Vote;

typedef struct {
    DecisionTable *table;
    GArray *votes; /* of Vote: none for an action that is not available */
    size_t vote_total;
    bool has_requirements;
} Ballot;

/* `interface` has the replay's first observations, or all, cut in any way. `is_counted` is by
 * episode. */
Ballot ballot_new(const Replay *replay, const Interface *interface, const bool *is_counted);
void ballot_clear(Ballot *ballot);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Ballot, ballot_clear)

/* The line of the first available action from line `from` on, for the vote's row; or NO_LINE. */
int32_t ballot_decide(const Ballot *ballot, const Vote *vote, const Draft *draft, int32_t from);

/* The vote's count if the draft, entered at that line, takes its action; and otherwise 0. */
int32_t ballot_agreement(const Ballot *ballot, const Vote *vote, const Draft *draft, int32_t from);

/* The share of all the votes that it agrees with. */
double ballot_accuracy(const Ballot *ballot, const Draft *draft);

#endif
