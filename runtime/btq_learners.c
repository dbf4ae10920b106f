#include "btq_learners.h"

#include <stdlib.h>
#include <string.h>

static const BtqKind *kind_of_table(const BtqLearners *learners, uint32_t table)
{
    const BtqSimulator *simulator = learners->simulator;
    return &simulator->kinds[simulator->seats[learners->first_seats[table]].kind];
}

static int32_t instance_of_table(const BtqLearners *learners, uint32_t table)
{
    int32_t seat = learners->first_seats[table];
    return learners->has_separate_tables ? learners->simulator->seats[seat].index : -1;
}

/* Seats of one kind are neighbours, so a table to share can only be the latest. */
static bool seat_learner(BtqLearners *learners, int32_t seat)
{
    const BtqSimulator *simulator = learners->simulator;
    const BtqKind *kind = &simulator->kinds[simulator->seats[seat].kind];
    uint32_t count = learners->table_count;
    if (count > 0 && !learners->has_separate_tables && kind_of_table(learners, count - 1) == kind) {
        learners->players[seat].table = &learners->tables[count - 1];
        return true;
    }
    learners->table_count++;
    learners->first_seats[count] = seat;
    learners->players[seat].table = &learners->tables[count];
    return btq_table_open(&learners->tables[count], kind->state_count, kind->action_count);
}

/* Checkpoints are judged by the learners, or by the lowest learning team where teams compete. */
static void choose_judged(BtqLearners *learners)
{
    const BtqSimulator *simulator = learners->simulator;
    int32_t lowest_team = INT32_MAX;
    for (int32_t seat = 0; seat < simulator->seat_count; seat++) {
        if (learners->players[seat].kind == BTQ_LEARNS && simulator->seats[seat].team < lowest_team)
            lowest_team = simulator->seats[seat].team;
    }
    for (int32_t seat = 0; seat < simulator->seat_count; seat++) {
        bool learns = learners->players[seat].kind == BTQ_LEARNS;
        bool is_rival =
            simulator->objective == BTQ_BY_WINS && simulator->seats[seat].team != lowest_team;
        learners->players[seat].is_judged = learns && !is_rival;
        learners->is_self_play |= learns && is_rival;
    }
}

bool btq_learners_open(BtqLearners *learners, const BtqSimulator *simulator,
                       const BtqPlayer *players, bool has_separate_tables)
{
    size_t seat_count = (size_t)simulator->seat_count;
    *learners = (BtqLearners){.simulator = simulator, .has_separate_tables = has_separate_tables};
    learners->players = calloc(seat_count, sizeof *learners->players);
    learners->tables = calloc(seat_count, sizeof *learners->tables);
    learners->first_seats = calloc(seat_count, sizeof *learners->first_seats);
    if (learners->players == NULL || learners->tables == NULL || learners->first_seats == NULL)
        return false;
    for (int32_t seat = 0; seat < simulator->seat_count; seat++) {
        learners->players[seat] = players[seat];
        if (players[seat].kind == BTQ_LEARNS && !seat_learner(learners, seat))
            return false;
    }
    choose_judged(learners);
    return true;
}

void btq_learners_close(BtqLearners *learners)
{
    for (uint32_t table = 0; table < learners->table_count; table++)
        btq_table_close(&learners->tables[table]);
    free(learners->players);
    free(learners->tables);
    free(learners->first_seats);
}

static bool store_table(const BtqLearners *learners, uint32_t table, BtqStoredTable *stored)
{
    const BtqKind *kind = kind_of_table(learners, table);
    stored->agent = btq_copy_text(kind->name, strlen(kind->name));
    stored->instance = instance_of_table(learners, table);
    stored->interface_hash = kind->interface_hash;
    return stored->agent != NULL && btq_table_store(&learners->tables[table], stored);
}

BtqTableFile *btq_learners_store(const BtqLearners *learners)
{
    BtqTableFile *file = calloc(1, sizeof *file);
    if (file == NULL)
        return NULL;
    file->table_count = learners->table_count;
    file->tables = calloc((size_t)file->table_count + 1, sizeof *file->tables);
    file->interface_source = btq_copy_text("", 0);
    bool is_whole = file->tables != NULL && file->interface_source != NULL;
    for (uint32_t table = 0; is_whole && table < file->table_count; table++)
        is_whole = store_table(learners, table, &file->tables[table]);
    if (is_whole)
        return file;
    btq_table_file_free(file);
    return NULL;
}

bool btq_learners_match(const BtqLearners *learners, const BtqTableFile *file)
{
    if (file->table_count != learners->table_count)
        return false;
    for (uint32_t table = 0; table < file->table_count; table++) {
        const BtqStoredTable *stored = &file->tables[table];
        const BtqKind *kind = kind_of_table(learners, table);
        if (strcmp(stored->agent, kind->name) != 0 ||
            stored->instance != instance_of_table(learners, table) ||
            stored->interface_hash != kind->interface_hash ||
            stored->state_count != kind->state_count || stored->action_count != kind->action_count)
            return false;
    }
    return true;
}

void btq_learners_load(BtqLearners *learners, const BtqTableFile *file)
{
    for (uint32_t table = 0; table < file->table_count; table++)
        btq_table_load(&learners->tables[table], &file->tables[table]);
}

uint64_t btq_learners_met_values(const BtqLearners *learners)
{
    uint64_t count = 0;
    for (uint32_t index = 0; index < learners->table_count; index++) {
        const BtqTable *table = &learners->tables[index];
        count += (uint64_t)table->met_count * (uint64_t)table->action_count;
    }
    return count;
}
