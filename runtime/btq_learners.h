/* The tables of a training run, and which seat learns in which. */
#ifndef BTQ_LEARNERS_H
#define BTQ_LEARNERS_H

#include "btq_table.h"

typedef struct {
    const BtqSimulator *simulator;
    BtqPlayer *players; /* by seat */
    BtqTable *tables;
    int32_t *first_seats; /* by table */
    uint32_t table_count;
    bool has_separate_tables;
    bool is_self_play; /* competing teams both learn */
} BtqLearners;

/* False if memory is short; they must be closed either way. */
bool btq_learners_open(BtqLearners *learners, const BtqSimulator *simulator,
                       const BtqPlayer *players, bool has_separate_tables);
void btq_learners_close(BtqLearners *learners);

/* A file with only the tables filled in; null if memory is short. */
BtqTableFile *btq_learners_store(const BtqLearners *learners);

/* Whether the file has exactly these tables. */
bool btq_learners_match(const BtqLearners *learners, const BtqTableFile *file);
void btq_learners_load(BtqLearners *learners, const BtqTableFile *file);

/* How many values the met states have between them. */
uint64_t btq_learners_met_values(const BtqLearners *learners);

#endif
