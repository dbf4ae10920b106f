/* Each row and action keeps a short list of the rows that have followed it. Values are swept in
 * place, and carry over from one solving to the next. */
#include "synth/dynamics.h"

#include <math.h>

/* A sample that would lengthen a list past this is left out. */
enum { SUCCESSOR_LIMIT = 96 };

/* Successors looked at in one solving. Values that have not settled by then still look far ahead.
 */
static const double SOLVING_WORK = 8e6;

typedef struct {
    uint32_t row, count;
    uint32_t next; /* in the same list, counting from 1 */
} Successor;

typedef struct {
    double reward;
    uint32_t tries;
    uint32_t first; /* counting from 1 */
} Cell;

struct Dynamics {
    size_t action_count;
    GArray *cells;      /* of Cell: by row, then action */
    GArray *successors; /* of Successor */
    GArray *values;     /* of double, by row */
    bool has_chance;
};

Dynamics *dynamics_new(int32_t action_count)
{
    Dynamics *dynamics = g_new(Dynamics, 1);
    *dynamics = (Dynamics){(size_t)action_count, g_array_new(false, true, sizeof(Cell)),
                           g_array_new(false, false, sizeof(Successor)),
                           g_array_new(false, true, sizeof(double)), false};
    return dynamics;
}

void dynamics_free(Dynamics *dynamics)
{
    if (dynamics == NULL)
        return;
    g_array_unref(dynamics->cells);
    g_array_unref(dynamics->successors);
    g_array_unref(dynamics->values);
    g_free(dynamics);
}

static Cell *cell_at(const Dynamics *dynamics, size_t row, size_t action)
{
    return &g_array_index(dynamics->cells, Cell, row * dynamics->action_count + action);
}

static Successor *successor_at(const Dynamics *dynamics, uint32_t number)
{
    return number == 0 ? NULL : &g_array_index(dynamics->successors, Successor, number - 1);
}

static bool count_successor(Dynamics *dynamics, Cell *cell, size_t row)
{
    size_t length = 0;
    for (Successor *known = successor_at(dynamics, cell->first); known != NULL;
         known = successor_at(dynamics, known->next), length++) {
        if (known->row == row) {
            known->count++;
            return true;
        }
    }
    if (length == SUCCESSOR_LIMIT)
        return false;
    dynamics->has_chance = dynamics->has_chance || cell->tries > 0;
    g_array_append_vals(dynamics->successors, &(Successor){(uint32_t)row, 1, cell->first}, 1);
    cell->first = dynamics->successors->len;
    return true;
}

void dynamics_add(Dynamics *dynamics, size_t row, int32_t action, double reward, size_t next)
{
    size_t rows = MAX(row, next == NO_ROW ? 0 : next) + 1;
    if (rows > dynamics->values->len) {
        g_array_set_size(dynamics->values, (guint)rows);
        g_array_set_size(dynamics->cells, (guint)(rows * dynamics->action_count));
    }
    Cell *cell = cell_at(dynamics, row, (size_t)action);
    if (next != NO_ROW && !count_successor(dynamics, cell, next))
        return;
    cell->reward += reward;
    cell->tries++;
}

uint32_t dynamics_tries(const Dynamics *dynamics, size_t row, int32_t action)
{
    return row < dynamics->values->len ? cell_at(dynamics, row, (size_t)action)->tries : 0;
}

bool dynamics_has_chance(const Dynamics *dynamics)
{
    return dynamics->has_chance;
}

/* The value of taking an action for as long as it stays in the row. That is how a tree acts, so a
 * step into a wall is seen to cost the whole episode and not one turn. */
static double lasting_value(const Dynamics *dynamics, size_t row, const Cell *cell, double discount)
{
    double sum = cell->reward;
    double leaving = cell->tries;
    for (const Successor *successor = successor_at(dynamics, cell->first); successor != NULL;
         successor = successor_at(dynamics, successor->next)) {
        if (successor->row == row)
            leaving -= discount * successor->count;
        else
            sum += discount * successor->count *
                   g_array_index(dynamics->values, double, successor->row);
    }
    return sum / leaving;
}

/* Gives whether any value moved by more than rounding. */
static bool sweep(const Dynamics *dynamics, double discount, bool is_backward)
{
    size_t count = dynamics->values->len;
    bool has_moved = false;
    for (size_t i = 0; i < count; i++) {
        size_t row = is_backward ? count - 1 - i : i;
        double best = -INFINITY;
        for (size_t action = 0; action < dynamics->action_count; action++) {
            const Cell *cell = cell_at(dynamics, row, action);
            double value = cell->tries > 0 ? lasting_value(dynamics, row, cell, discount) : best;
            best = value > best ? value : best;
        }
        double *value = &g_array_index(dynamics->values, double, row);
        if (isinf(best))
            continue;
        has_moved = has_moved || fabs(best - *value) > 1e-9 * fabs(best);
        *value = best;
    }
    return has_moved;
}

void dynamics_solve(Dynamics *dynamics, double discount, DecisionTable *table)
{
    double sweeps = SOLVING_WORK / (dynamics->cells->len + dynamics->successors->len + 1.0);
    for (int done = 0; done < MAX(sweeps, 20) && sweep(dynamics, discount, done % 2 == 0); done++)
        continue;
    for (size_t row = 0; row < dynamics->values->len; row++) {
        float values[ACTION_LIMIT];
        uint32_t tries[ACTION_LIMIT];
        for (size_t action = 0; action < dynamics->action_count; action++) {
            const Cell *cell = cell_at(dynamics, row, action);
            tries[action] = cell->tries;
            values[action] =
                cell->tries > 0 ? (float)lasting_value(dynamics, row, cell, discount) : 0;
        }
        decision_table_set_values(table, row, values, tries);
    }
}
