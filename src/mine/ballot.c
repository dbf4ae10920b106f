/* The table's costs first count the votes, and are then turned into costs where they stand. */
#include "mine/ballot.h"

#include <math.h>

static void close_row(Ballot *ballot, uint32_t row)
{
    float *counts = decision_table_costs(ballot->table, row);
    int32_t action_count = ballot->table->interface->action_count;
    float total = 0;
    float most = 0;
    for (int32_t action = 0; action < action_count; action++) {
        if (isinf(counts[action]) || counts[action] == 0)
            continue;
        g_array_append_vals(ballot->votes, &(Vote){row, action, (int32_t)counts[action]}, 1);
        total += counts[action];
        most = MAX(most, counts[action]);
    }
    ballot->table->weights[row] = total;
    ballot->vote_total += (size_t)total;
    for (int32_t action = 0; action < action_count && total > 0; action++)
        counts[action] = isinf(counts[action]) ? INFINITY : (most - counts[action]) / total;
}

Ballot ballot_new(const Replay *replay, const Interface *interface, const bool *is_counted)
{
    Ballot ballot = {decision_table_new(interface), g_array_new(false, false, sizeof(Vote)), 0,
                     false};
    for (int32_t action = 0; action < interface->action_count; action++)
        ballot.has_requirements |= interface->actions[action].requirement != NULL;
    for (size_t episode = 0; episode < replay->episode_count; episode++) {
        Stretch rows = replay->episodes[episode];
        for (uint32_t row = rows.first; is_counted[episode] && row < rows.end; row++) {
            size_t place = decision_table_row_of_inputs(ballot.table, replay_inputs(replay, row));
            decision_table_costs(ballot.table, place)[replay->actions[row]]++;
        }
    }
    for (uint32_t row = 0; row < ballot.table->row_count; row++)
        close_row(&ballot, row);
    return ballot;
}

void ballot_clear(Ballot *ballot)
{
    decision_table_free(ballot->table);
    g_array_unref(ballot->votes);
}

int32_t ballot_decide(const Ballot *ballot, const Vote *vote, const Draft *draft, int32_t from)
{
    const int32_t *buckets = decision_table_buckets(ballot->table, vote->row);
    int32_t line = draft_next_action(draft, buckets, from);
    while (ballot->has_requirements && line != NO_LINE &&
           isinf(decision_table_costs(ballot->table, vote->row)[draft->lines[line].action]))
        line = draft_next_action(draft, buckets, line + 1);
    return line;
}

int32_t ballot_agreement(const Ballot *ballot, const Vote *vote, const Draft *draft, int32_t from)
{
    int32_t line = ballot_decide(ballot, vote, draft, from);
    return line != NO_LINE && draft->lines[line].action == vote->action ? vote->count : 0;
}

double ballot_accuracy(const Ballot *ballot, const Draft *draft)
{
    double won = 0;
    for (guint i = 0; i < ballot->votes->len; i++)
        won += ballot_agreement(ballot, &g_array_index(ballot->votes, Vote, i), draft, 0);
    return won / (double)MAX(ballot->vote_total, 1);
}
