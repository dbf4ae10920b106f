#include "btq_transfer.h"

#include <math.h>
#include <stdlib.h>

#include "btq_random.h"

static const BtqSeat *seat_of(const BtqLearners *learners, uint32_t table)
{
    return &learners->simulator->seats[learners->first_seats[table]];
}

static int32_t rank_in_team(const BtqLearners *learners, uint32_t table)
{
    const BtqSeat *seat = seat_of(learners, table);
    int32_t rank = 0;
    for (uint32_t other = 0; other < table; other++)
        rank += seat_of(learners, other)->kind == seat->kind &&
                seat_of(learners, other)->team == seat->team;
    return rank;
}

/* A role is numbered as the kind's first table plus the rank, which is unique to the pair. */
static void assign_roles(BtqTransfer *transfer)
{
    const BtqLearners *learners = transfer->learners;
    for (uint32_t table = 0, first_of_kind = 0; table < learners->table_count; table++) {
        if (seat_of(learners, table)->kind != seat_of(learners, first_of_kind)->kind)
            first_of_kind = table;
        transfer->roles[table] = (int32_t)first_of_kind + rank_in_team(learners, table);
    }
}

bool btq_transfer_open(BtqTransfer *transfer, BtqLearners *learners, bool keeps_only_wins,
                       float chance)
{
    *transfer = (BtqTransfer){
        .learners = learners,
        .keeps_only_wins = keeps_only_wins,
        .follows_winner = learners->is_self_play && learners->has_separate_tables,
        .chance = chance,
        .high_score = -INFINITY,
    };
    if (!transfer->keeps_only_wins && !transfer->follows_winner)
        return true;
    transfer->results = calloc((size_t)learners->simulator->seat_count, sizeof *transfer->results);
    transfer->saved = calloc(learners->table_count, sizeof *transfer->saved);
    transfer->roles = calloc(learners->table_count, sizeof *transfer->roles);
    if (transfer->results == NULL || transfer->saved == NULL || transfer->roles == NULL)
        return false;
    assign_roles(transfer);
    for (uint32_t index = 0; keeps_only_wins && index < learners->table_count; index++) {
        const BtqTable *table = &learners->tables[index];
        if (!btq_table_open(&transfer->saved[index], table->state_count, table->action_count))
            return false;
    }
    return true;
}

void btq_transfer_close(BtqTransfer *transfer)
{
    for (uint32_t table = 0; transfer->saved && table < transfer->learners->table_count; table++)
        btq_table_close(&transfer->saved[table]);
    free(transfer->results);
    free(transfer->saved);
    free(transfer->roles);
}

void btq_transfer_keep(BtqTransfer *transfer)
{
    BtqLearners *learners = transfer->learners;
    for (uint32_t index = 0; transfer->keeps_only_wins && index < learners->table_count; index++) {
        BtqTable *table = &learners->tables[index];
        btq_table_copy_touched(&transfer->saved[index], table, table);
        if (!transfer->follows_winner)
            btq_table_forget_touches(table);
    }
}

static void fall_back(BtqTransfer *transfer)
{
    BtqLearners *learners = transfer->learners;
    for (uint32_t index = 0; index < learners->table_count; index++) {
        BtqTable *table = &learners->tables[index];
        btq_table_copy_touched(table, &transfer->saved[index], table);
        if (!transfer->follows_winner)
            btq_table_forget_touches(table);
    }
}

/* Tables of one role were equal when the touches were last forgotten. */
static void follow_winner(BtqTransfer *transfer, int32_t team)
{
    BtqLearners *learners = transfer->learners;
    for (uint32_t winner = 0; winner < learners->table_count; winner++) {
        if (seat_of(learners, winner)->team != team)
            continue;
        for (uint32_t loser = 0; loser < learners->table_count; loser++) {
            if (loser == winner || transfer->roles[loser] != transfer->roles[winner])
                continue;
            BtqTable *table = &learners->tables[loser];
            btq_table_copy_touched(table, &learners->tables[winner], table);
            btq_table_copy_touched(table, &learners->tables[winner], &learners->tables[winner]);
        }
    }
}

static void forget_settled_touches(BtqTransfer *transfer, int32_t team)
{
    BtqLearners *learners = transfer->learners;
    for (uint32_t winner = 0; winner < learners->table_count; winner++) {
        if (seat_of(learners, winner)->team != team)
            continue;
        for (uint32_t table = 0; table < learners->table_count; table++) {
            if (transfer->roles[table] == transfer->roles[winner])
                btq_table_forget_touches(&learners->tables[table]);
        }
    }
}

/* The learner with the best result. */
static int32_t leading_seat(const BtqTransfer *transfer)
{
    const BtqLearners *learners = transfer->learners;
    int32_t leader = learners->first_seats[0];
    for (int32_t seat = 0; seat < learners->simulator->seat_count; seat++) {
        if (learners->players[seat].kind == BTQ_LEARNS &&
            transfer->results[seat] > transfer->results[leader])
            leader = seat;
    }
    return leader;
}

static bool has_won(const BtqTransfer *transfer, int32_t leader)
{
    const BtqSimulator *simulator = transfer->learners->simulator;
    for (int32_t seat = 0; seat < simulator->seat_count; seat++) {
        if (simulator->seats[seat].team != simulator->seats[leader].team &&
            transfer->results[seat] >= transfer->results[leader])
            return false;
    }
    return simulator->objective == BTQ_BY_WINS;
}

void btq_transfer_after_episode(BtqTransfer *transfer, uint64_t seed, uint64_t episode)
{
    int32_t leader = leading_seat(transfer);
    bool is_win = has_won(transfer, leader);
    bool is_record = transfer->results[leader] > transfer->high_score;
    if (is_record)
        transfer->high_score = transfer->results[leader];
    BtqRandom random = btq_random_start(seed, BTQ_STREAM_TRANSFER, episode);
    bool is_lucky = btq_random_fraction(&random) < transfer->chance;
    if (transfer->keeps_only_wins && !is_win && !is_record && !is_lucky) {
        fall_back(transfer);
        return;
    }
    int32_t team = transfer->learners->simulator->seats[leader].team;
    if (transfer->follows_winner && is_win)
        follow_winner(transfer, team);
    btq_transfer_keep(transfer);
    if (transfer->follows_winner && is_win)
        forget_settled_touches(transfer, team);
}
