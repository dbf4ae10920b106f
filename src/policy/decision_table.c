/* The rows are flat arrays under an open-addressed index, which keeps a million of them small and
 * lets the synthesizer sweep them quickly. */
#include "policy/decision_table.h"

#include <math.h>

#include "btq_random.h"

enum { FIRST_CAPACITY = 64 };

/* The slot that holds these buckets' row, or else the empty one where it would go. */
static uint32_t *find_slot(const DecisionTable *table, const int32_t *buckets)
{
    size_t width = (size_t)table->interface->observation_count;
    uint64_t hash = 0;
    for (size_t i = 0; i < width; i++)
        hash = (hash + (uint32_t)buckets[i]) * UINT64_C(0x9E3779B97F4A7C15);
    size_t mask = 2 * table->capacity - 1;
    size_t slot = btq_mix(hash) & mask;
    while (table->slots[slot] != 0 && memcmp(decision_table_buckets(table, table->slots[slot] - 1),
                                             buckets, width * sizeof *buckets) != 0)
        slot = (slot + 1) & mask;
    return &table->slots[slot];
}

static void reserve(DecisionTable *table, size_t capacity)
{
    const Interface *interface = table->interface;
    table->capacity = capacity;
    table->buckets =
        g_renew(int32_t, table->buckets, capacity * (size_t)interface->observation_count + 1);
    table->costs = g_renew(float, table->costs, capacity *(size_t)interface->action_count + 1);
    table->weights = g_renew(double, table->weights, capacity);
    g_free(table->slots);
    table->slots = g_new0(uint32_t, 2 * capacity);
    for (size_t row = 0; row < table->row_count; row++)
        *find_slot(table, decision_table_buckets(table, row)) = (uint32_t)row + 1;
}

DecisionTable *decision_table_new(const Interface *interface)
{
    DecisionTable *table = g_new0(DecisionTable, 1);
    table->interface = interface;
    reserve(table, FIRST_CAPACITY);
    return table;
}

void decision_table_free(DecisionTable *table)
{
    if (table == NULL)
        return;
    g_free(table->buckets);
    g_free(table->costs);
    g_free(table->weights);
    g_free(table->slots);
    g_free(table);
}

size_t decision_table_find(const DecisionTable *table, const int32_t *buckets)
{
    return (size_t)*find_slot(table, buckets) - 1;
}

/* Leaves the costs to the caller. */
static size_t append_row(DecisionTable *table, const int32_t *buckets)
{
    if (table->row_count == table->capacity)
        reserve(table, 2 * table->capacity);
    size_t row = table->row_count++;
    size_t width = (size_t)table->interface->observation_count;
    *find_slot(table, buckets) = (uint32_t)row + 1;
    memcpy(table->buckets + row * width, buckets, width * sizeof *buckets);
    table->weights[row] = 0;
    return row;
}

void decision_table_inputs(const DecisionTable *table, size_t row, BtqValue *inputs)
{
    const int32_t *buckets = decision_table_buckets(table, row);
    for (int32_t i = 0; i < table->interface->observation_count; i++)
        inputs[i] = observation_sample(&table->interface->observations[i], buckets[i]);
}

size_t decision_table_row(DecisionTable *table, const int32_t *buckets)
{
    size_t row = decision_table_find(table, buckets);
    if (row != NO_ROW)
        return row;
    row = append_row(table, buckets);
    BtqValue inputs[OBSERVATION_LIMIT];
    decision_table_inputs(table, row, inputs);
    float *costs = decision_table_costs(table, row);
    for (int32_t action = 0; action < table->interface->action_count; action++)
        costs[action] = interface_is_available(table->interface, inputs, action) ? 0 : INFINITY;
    return row;
}

size_t decision_table_row_of_inputs(DecisionTable *table, const BtqValue *inputs)
{
    int32_t buckets[OBSERVATION_LIMIT];
    for (int32_t i = 0; i < table->interface->observation_count; i++)
        buckets[i] = observation_bucket(&table->interface->observations[i], inputs[i]);
    return decision_table_row(table, buckets);
}

size_t decision_table_add(DecisionTable *table, const DecisionTable *source, size_t row,
                          double weight)
{
    const int32_t *buckets = decision_table_buckets(source, row);
    size_t own = decision_table_find(table, buckets);
    if (own == NO_ROW) {
        own = append_row(table, buckets);
        memcpy(decision_table_costs(table, own), decision_table_costs(source, row),
               (size_t)table->interface->action_count * sizeof(float));
    }
    table->weights[own] += weight;
    return own;
}

DecisionTable *decision_table_copy(const DecisionTable *table)
{
    DecisionTable *copy = decision_table_new(table->interface);
    reserve(copy, table->capacity);
    for (size_t row = 0; row < table->row_count; row++)
        decision_table_add(copy, table, row, table->weights[row]);
    return copy;
}

void decision_table_set_values(DecisionTable *table, size_t row, const float *values,
                               const uint32_t *visits)
{
    int32_t action_count = table->interface->action_count;
    int32_t best = btq_best_action(values, visits, action_count);
    if (best < 0)
        return;
    float *costs = decision_table_costs(table, row);
    float worst = 0;
    for (int32_t action = 0; action < action_count; action++) {
        if (visits[action] == 0 || isinf(costs[action]))
            continue;
        bool is_tied = btq_values_tie(values[action], values[best]);
        costs[action] = is_tied ? 0 : CLAMP(values[best] - values[action], 0, G_MAXFLOAT);
        worst = fmaxf(worst, costs[action]);
    }
    if (worst == 0)
        worst = values[best] != 0 ? fabsf(values[best]) / 8 : 1;
    for (int32_t action = 0; action < action_count; action++) {
        if (visits[action] == 0 && !isinf(costs[action]))
            costs[action] = worst;
    }
}

static size_t row_of_state(DecisionTable *table, StateIndex state)
{
    int32_t buckets[OBSERVATION_LIMIT];
    for (int32_t i = 0; i < table->interface->observation_count; i++)
        buckets[i] = interface_state_bucket(table->interface, state, i);
    return decision_table_row(table, buckets);
}

DecisionTable *decision_table_from_qtable(const Interface *interface, const BtqStoredTable *stored)
{
    DecisionTable *table = decision_table_new(interface);
    size_t width = (size_t)stored->action_count;
    for (size_t i = 0; i < stored->row_count; i++) {
        size_t row = row_of_state(table, stored->states[i]);
        decision_table_set_values(table, row, stored->values + i * width,
                                  stored->visits + i * width);
        for (size_t action = 0; action < width; action++)
            table->weights[row] += stored->visits[i * width + action];
    }
    return table;
}

DecisionTable *decision_table_from_maxq(const MaxQTable *maxq)
{
    DecisionTable *table = decision_table_new(maxq->interface);
    for (size_t i = 0; i < maxq->row_count; i++) {
        size_t row = row_of_state(table, maxq->rows[i].state);
        float *costs = decision_table_costs(table, row);
        bool is_new = table->weights[row] == 0;
        for (int32_t action = 0; is_new && action < maxq->interface->action_count; action++)
            costs[action] += 1;
        costs[maxq->rows[i].action] = 0;
        table->weights[row] += (double)maxq->rows[i].visits;
    }
    return table;
}

float decision_table_worst_cost(const DecisionTable *table, size_t row)
{
    const float *costs = decision_table_costs(table, row);
    float worst = 0;
    for (int32_t action = 0; action < table->interface->action_count; action++) {
        if (costs[action] > worst && !isinf(costs[action]))
            worst = costs[action];
    }
    return worst;
}

float decision_table_least_cost(const DecisionTable *table, size_t row)
{
    const float *costs = decision_table_costs(table, row);
    float least = INFINITY;
    for (int32_t action = 0; action < table->interface->action_count; action++) {
        if (costs[action] > 0 && costs[action] < least)
            least = costs[action];
    }
    return isinf(least) ? 0 : least;
}
