#include "btq_table.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

bool btq_table_open(BtqTable *table, uint32_t state_count, int32_t action_count)
{
    size_t value_count = (size_t)state_count * (size_t)action_count;
    *table = (BtqTable){.state_count = state_count, .action_count = action_count};
    /* The value past the last is where idle lanes write. */
    table->values = calloc(value_count + 1, sizeof *table->values);
    table->visits = calloc(value_count + 1, sizeof *table->visits);
    table->marks = calloc(state_count, sizeof *table->marks);
    table->met = calloc(state_count, sizeof *table->met);
    table->touched = calloc(state_count, sizeof *table->touched);
    return table->values && table->visits && table->marks && table->met && table->touched;
}

void btq_table_close(BtqTable *table)
{
    free(table->values);
    free(table->visits);
    free(table->marks);
    free(table->met);
    free(table->touched);
}

void btq_table_clear(BtqTable *table)
{
    size_t width = (size_t)table->action_count;
    for (uint32_t row = 0; row < table->met_count; row++) {
        uint32_t state = table->met[row];
        memset(table->values + state * width, 0, width * sizeof *table->values);
        memset(table->visits + state * width, 0, width * sizeof *table->visits);
        table->marks[state] = 0;
    }
    table->met_count = 0;
    table->touched_count = 0;
}

void btq_table_forget_touches(BtqTable *table)
{
    for (uint32_t row = 0; row < table->touched_count; row++)
        table->marks[table->touched[row]] = BTQ_STATE_MET;
    table->touched_count = 0;
}

static void set_row(BtqTable *table, uint32_t state, const float *values, const uint32_t *visits)
{
    size_t width = (size_t)table->action_count;
    btq_table_touch(table, state, 0);
    memcpy(table->values + state * width, values, width * sizeof *values);
    memcpy(table->visits + state * width, visits, width * sizeof *visits);
}

void btq_table_copy_touched(BtqTable *to, const BtqTable *from, const BtqTable *guide)
{
    size_t width = (size_t)to->action_count;
    for (uint32_t row = 0; row < guide->touched_count; row++) {
        uint32_t state = guide->touched[row];
        set_row(to, state, from->values + state * width, from->visits + state * width);
    }
}

static int compare_states(const void *first, const void *second)
{
    uint32_t left = *(const uint32_t *)first;
    uint32_t right = *(const uint32_t *)second;
    return (left > right) - (left < right);
}

/* Finite rewards can still add up past the largest float. */
static float finite_value(float value)
{
    if (isnan(value))
        return 0;
    return isinf(value) ? copysignf(FLT_MAX, value) : value;
}

static bool was_tried(const BtqTable *table, uint32_t state)
{
    const uint32_t *visits = table->visits + (size_t)state * (size_t)table->action_count;
    for (int32_t action = 0; action < table->action_count; action++) {
        if (visits[action] > 0)
            return true;
    }
    return false;
}

bool btq_table_store(const BtqTable *table, BtqStoredTable *stored)
{
    size_t width = (size_t)table->action_count;
    stored->state_count = table->state_count;
    stored->action_count = table->action_count;
    if (!btq_stored_table_reserve(stored, table->met_count))
        return false;
    for (uint32_t row = 0; row < table->met_count; row++) {
        if (was_tried(table, table->met[row]))
            stored->states[stored->row_count++] = table->met[row];
    }
    qsort(stored->states, stored->row_count, sizeof *stored->states, compare_states);
    for (size_t row = 0; row < stored->row_count; row++) {
        size_t first = stored->states[row] * width;
        for (size_t action = 0; action < width; action++) {
            stored->values[row * width + action] = finite_value(table->values[first + action]);
            stored->visits[row * width + action] = table->visits[first + action];
        }
    }
    return true;
}

void btq_table_load(BtqTable *table, const BtqStoredTable *stored)
{
    size_t width = (size_t)table->action_count;
    for (size_t row = 0; row < stored->row_count; row++)
        set_row(table, stored->states[row], stored->values + row * width,
                stored->visits + row * width);
}
