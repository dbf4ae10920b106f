/* Q-tables at work, and the orders that the trainer gives a simulator's learner. */
#ifndef BTQ_TABLE_H
#define BTQ_TABLE_H

#include "btq_abi.h"
#include "btq_qtable.h"

enum { BTQ_STATE_MET = 1, BTQ_STATE_TOUCHED = 2 };

/* The arrays are dense, but pages that are never written cost nothing, and everything else works
 * from the list of met states. A large table that is mostly unmet is therefore cheap. */
struct BtqTable {
    uint32_t state_count;
    int32_t action_count;
    float *values;    /* by state, then action */
    uint32_t *visits; /* likewise */
    uint8_t *marks;   /* by state */
    uint32_t *met;
    uint32_t met_count;
    uint32_t *touched; /* since btq_table_forget_touches */
    uint32_t touched_count;
};

typedef enum {
    BTQ_EXPLORES_VARIOUSLY, /* each episode draws its own epsilon */
    BTQ_EXPLORES_BY_EPSILON,
    BTQ_EXPLORES_BY_UCB
} BtqExploration;

typedef struct {
    uint64_t steps; /* decisions learned from */
    uint64_t episodes;
    uint64_t turns; /* the measure of work: seats times ticks, with a few more for each start */
} BtqCounts;

enum { BTQ_START_TICKS = 4 };

struct BtqLesson {
    const BtqPlayer *players;
    uint64_t seed;
    BtqCounts done;
    /* Learning stops in mid-episode at `steps`, and between episodes at the other two. */
    BtqCounts limit;

    /* The n-th update of a value moves it by `alpha_floor + alpha_span / (alpha_delay + n)`. */
    float alpha_floor, alpha_span, alpha_delay;
    float gamma;
    float first_value; /* of every action of a newly met state */

    BtqExploration exploration;
    float first_epsilon, last_epsilon;
    BtqCounts decay;    /* epsilon has fallen when either the steps or the episodes are done */
    float reward_scale; /* the largest reward seen, for UCB */

    double
        *results; /* null, or by seat: its team's score or else its return, in the last episode */
};

static inline void btq_table_touch(BtqTable *table, uint32_t state, float first_value)
{
    if (!(table->marks[state] & BTQ_STATE_MET)) {
        table->met[table->met_count++] = state;
        for (int32_t action = 0; action < table->action_count; action++)
            table->values[state * (uint32_t)table->action_count + (uint32_t)action] = first_value;
    }
    if (!(table->marks[state] & BTQ_STATE_TOUCHED))
        table->touched[table->touched_count++] = state;
    table->marks[state] = BTQ_STATE_MET | BTQ_STATE_TOUCHED;
}

/* False if memory is short; the table must be closed either way. */
bool btq_table_open(BtqTable *table, uint32_t state_count, int32_t action_count);
void btq_table_close(BtqTable *table);
void btq_table_clear(BtqTable *table);
void btq_table_forget_touches(BtqTable *table);

/* Makes `to` equal to `from` in each state that `guide` has touched. */
void btq_table_copy_touched(BtqTable *to, const BtqTable *from, const BtqTable *guide);

/* Fills in the shape and rows of `stored`; false if memory is short. */
bool btq_table_store(const BtqTable *table, BtqStoredTable *stored);
void btq_table_load(BtqTable *table, const BtqStoredTable *stored);

#endif
