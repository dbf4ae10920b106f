/* Decision tables: a row for each discrete state that was met, with how often it occurs and how
 * much worse than the best each action is there. Learning, planning and recorded play each fill
 * one, so that one synthesizer serves all three. Rows hold buckets rather than a state index, so
 * an interface may have any number of states. */
#ifndef BTQC_POLICY_DECISION_TABLE_H
#define BTQC_POLICY_DECISION_TABLE_H

#include "policy/maxq.h"

typedef struct {
    const Interface *interface;
    size_t row_count;
    int32_t *buckets; /* by row, then observation */
    /* By row, then action: 0 for every action that ties for the best, and INFINITY for one whose
     * `requires` is false. */
    float *costs;
    double *weights; /* a row of weight 0 may get any available action */

    size_t capacity;
    uint32_t *slots; /* a hash table of row numbers plus one, twice the capacity */
} DecisionTable;

#define NO_ROW SIZE_MAX

DecisionTable *decision_table_new(const Interface *interface);
DecisionTable *decision_table_copy(const DecisionTable *table);
void decision_table_free(DecisionTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DecisionTable, decision_table_free)

/* Weights are visits. An action that was never tried costs as much as the worst that was. */
DecisionTable *decision_table_from_qtable(const Interface *interface, const BtqStoredTable *stored);

/* Any other action than the table's costs 1. */
DecisionTable *decision_table_from_maxq(const MaxQTable *maxq);

/* NO_ROW if there is none with these buckets. */
size_t decision_table_find(const DecisionTable *table, const int32_t *buckets);

/* The row with these buckets. A new one has weight 0, and its available actions all cost 0. */
size_t decision_table_row(DecisionTable *table, const int32_t *buckets);

/* The same, for raw inputs. */
size_t decision_table_row_of_inputs(DecisionTable *table, const BtqValue *inputs);

/* Gives `table` a row of `source`, which has the same interface, and adds `weight` to it. */
size_t decision_table_add(DecisionTable *table, const DecisionTable *source, size_t row,
                          double weight);

/* Sets a row's costs from the values of its actions. `visits` is 0 where a value means nothing. */
void decision_table_set_values(DecisionTable *table, size_t row, const float *values,
                               const uint32_t *visits);

/* Fills `inputs` with a sample of each of the row's buckets. */
void decision_table_inputs(const DecisionTable *table, size_t row, BtqValue *inputs);

static inline const int32_t *decision_table_buckets(const DecisionTable *table, size_t row)
{
    return table->buckets + row * (size_t)table->interface->observation_count;
}

static inline float *decision_table_costs(const DecisionTable *table, size_t row)
{
    return table->costs + row * (size_t)table->interface->action_count;
}

/* The highest and the lowest cost above 0 of the row's available actions; 0 if it has none. */
float decision_table_worst_cost(const DecisionTable *table, size_t row);
float decision_table_least_cost(const DecisionTable *table, size_t row);

#endif
