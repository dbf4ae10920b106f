/* Learns offline by value iteration on the counted steps. Only actions that were seen to lead
 * somewhere take part, so no value rests on a guess. Among those, a lucky few tries must not beat a
 * well-known action, so each is marked down by its standard error before the best is picked; where
 * the game has no chance in it that is zero. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "btq_math.h"
#include "policy/experience.h"

/* In steps worked through: a few seconds. */
static const double WORK_LIMIT = 1.5e9;
/* The change in a sweep, beside the largest value. Small problems are solved as far as a float
 * shows, so that equal actions tie; in large ones what is left by then moves all values much alike.
 */
static const double SETTLED = 1e-9;
static const double NEARLY_SETTLED = 1e-3;
static const double PRECISE_WORK = 2e8;
enum { SWEEP_LIMIT = 20000, CAUTIOUS_ROUNDS = 3, TIME_SAMPLES = 100001 };

typedef struct {
    uint32_t row;
    float weight; /* its chance, discounted */
} Link;

/* An action in a state. */
typedef struct {
    uint32_t first_step;
    uint32_t first_link;
    float reward;
    float doubt;
} Choice;

typedef struct {
    const Experience *experience;
    const Step *steps;
    double gamma;
    double tick; /* the time that one tick takes in the log's units */
    BtqStoredTable *table;
    GArray *choices; /* those that are supported, and one more to mark the ends */
    GArray *links;
    uint32_t *first_choices; /* by row, and likewise */
    uint32_t *picks;         /* by row */
    double *values;          /* by row */
    double work;
} Solver;

static int compare_floats(const void *left, const void *right)
{
    return (*(const float *)left > *(const float *)right) -
           (*(const float *)left < *(const float *)right);
}

/* A log may count frames or seconds, so a tick is the usual short time between two decisions. */
static double find_tick(const Experience *experience)
{
    g_autoptr(GArray) times = g_array_new(FALSE, FALSE, sizeof(float));
    uint64_t stride = experience->rows / TIME_SAMPLES + 1;
    uint64_t passed = 0;
    for (guint number = 0; number < experience->steps->len; number++) {
        const Step *step = &g_array_index(experience->steps, Step, number);
        for (passed += step->time > 0 ? step->count : 0; passed >= stride; passed -= stride)
            g_array_append_val(times, step->time);
    }
    g_array_sort(times, compare_floats);
    return times->len > 0 ? g_array_index(times, float, times->len / 10) : 1;
}

static uint32_t row_of(const BtqStoredTable *table, StateIndex state)
{
    uint32_t row = 0;
    for (uint32_t span = table->row_count; span > 1; span -= span / 2)
        row += table->states[row + span / 2] <= state ? span / 2 : 0;
    return row;
}

static double discount_of(const Solver *solver, const Step *step)
{
    /* The standard pow is not the same everywhere, and most steps take one tick. */
    float ticks = (float)(step->time / solver->tick);
    return ticks <= 1 ? solver->gamma : btq_pow((float)solver->gamma, ticks);
}

/* Steps that were cut short say nothing of where a choice leads, and come last. */
static double known_count(const Step *steps, size_t first, size_t end)
{
    double count = 0;
    for (size_t number = first; number < end && steps[number].next != NEXT_IS_UNKNOWN; number++)
        count += steps[number].count;
    return count;
}

/* One that was only ever cut short is taken to leave the state as it is. */
static void add_choice(Solver *solver, uint32_t row, size_t first, size_t end)
{
    double known = known_count(solver->steps, first, end);
    double count = 0;
    double reward = 0;
    Choice choice = {.first_step = (uint32_t)first, .first_link = solver->links->len};
    for (const Step *step = &solver->steps[first]; step < &solver->steps[end]; step++) {
        count += step->count;
        reward += (step->reward - reward) * (step->count / count);
        Link link = {row, (float)solver->gamma};
        if (step->next < NEXT_IS_END)
            link = (Link){row_of(solver->table, step->next),
                          (float)(step->count / known * discount_of(solver, step))};
        if (step->next < NEXT_IS_END || known == 0)
            g_array_append_val(solver->links, link);
    }
    choice.reward = (float)reward;
    g_array_append_val(solver->choices, choice);
    size_t width = (size_t)solver->table->action_count;
    solver->table->visits[row * width + solver->steps[first].choice % width] =
        (uint32_t)MIN(count, UINT32_MAX);
}

/* Gives where the next state's steps begin. A state with no well-founded choice makes do with
 * others. */
static size_t add_row(Solver *solver, uint32_t row, size_t first)
{
    const Experience *experience = solver->experience;
    const Interface *interface = experience->interface;
    uint32_t width = (uint32_t)interface->action_count;
    BtqValue inputs[OBSERVATION_LIMIT];
    interface_state_inputs(interface, solver->table->states[row], inputs);
    solver->picks[row] = solver->first_choices[row] = solver->choices->len;
    size_t next = first;
    for (int is_lenient = 0; is_lenient < 2 && solver->choices->len == solver->first_choices[row];
         is_lenient++) {
        for (next = first; next < experience->steps->len &&
                           solver->steps[next].choice / width == solver->table->states[row];) {
            size_t end = experience_choice_end(experience, next);
            if ((is_lenient != 0 || solver->steps[next].next != NEXT_IS_UNKNOWN) &&
                interface_is_available(interface, inputs,
                                       (int32_t)(solver->steps[next].choice % width)))
                add_choice(solver, row, next, end);
            next = end;
        }
    }
    return next;
}

static void list_states(const Experience *experience, BtqStoredTable *table)
{
    g_autoptr(GArray) states = g_array_new(FALSE, FALSE, sizeof(StateIndex));
    for (guint number = 0; number < experience->steps->len; number++) {
        StateIndex state =
            g_array_index(experience->steps, Step, number).choice / (uint32_t)table->action_count;
        if (states->len == 0 || g_array_index(states, StateIndex, states->len - 1) != state)
            g_array_append_val(states, state);
    }
    if (!btq_stored_table_reserve(table, states->len))
        g_error("there is not enough memory for the Q-table");
    for (; table->row_count < states->len; table->row_count++)
        table->states[table->row_count] = g_array_index(states, StateIndex, table->row_count);
}

static Choice *choice_at(const Solver *solver, uint32_t number)
{
    return &g_array_index(solver->choices, Choice, number);
}

static double value_of(const Solver *solver, const Choice *choice)
{
    double value = choice->reward;
    for (uint32_t number = choice->first_link; number < choice[1].first_link; number++) {
        Link link = g_array_index(solver->links, Link, number);
        value += link.weight * solver->values[link.row];
    }
    return value;
}

static double pick_best(Solver *solver, uint32_t row)
{
    double best = 0;
    double merit = -INFINITY;
    for (uint32_t number = solver->first_choices[row]; number < solver->first_choices[row + 1];
         number++) {
        const Choice *choice = choice_at(solver, number);
        double value = value_of(solver, choice);
        if (value - choice->doubt > merit) {
            merit = value - choice->doubt;
            best = value;
            solver->picks[row] = number;
        }
    }
    return best;
}

/* Sweeps until the values settle, either under the best choices or under those already picked. */
static bool settle(Solver *solver, bool picks_anew, double work_limit)
{
    uint32_t row_count = solver->table->row_count;
    for (int sweep = 0; sweep < SWEEP_LIMIT && solver->work < work_limit; sweep++) {
        double change = 0;
        double size = 0;
        for (uint32_t place = 0; place < row_count; place++) {
            uint32_t row = sweep % 2 == 0 ? place : row_count - 1 - place;
            if (solver->first_choices[row] == solver->first_choices[row + 1])
                continue;
            double value = picks_anew ? pick_best(solver, row)
                                      : value_of(solver, choice_at(solver, solver->picks[row]));
            change = MAX(change, fabs(value - solver->values[row]));
            size = MAX(size, fabs(value));
            solver->values[row] = value;
        }
        solver->work += (double)solver->links->len + solver->choices->len;
        if (change <= (solver->work < PRECISE_WORK ? SETTLED : NEARLY_SETTLED) * size)
            return true;
    }
    return false;
}

/* The sum of the squares of the distances of the choice's outcomes from its value. */
static double scatter_of(const Solver *solver, const Choice *choice, double *count)
{
    size_t end = experience_choice_end(solver->experience, choice->first_step);
    double known = *count = known_count(solver->steps, choice->first_step, end);
    double mean = value_of(solver, choice);
    double scatter = 0;
    uint32_t number = choice->first_link;
    for (const Step *step = &solver->steps[choice->first_step];
         step < &solver->steps[end] && step->next != NEXT_IS_UNKNOWN; step++) {
        double outcome = (float)step->reward;
        if (step->next != NEXT_IS_END) {
            Link link = g_array_index(solver->links, Link, number++);
            outcome += link.weight * (known / step->count) * solver->values[link.row];
        }
        scatter += step->spread + step->count * (outcome - mean) * (outcome - mean);
    }
    return scatter;
}

/* A choice with few tries borrows the scatter that is usual in the game. False if there is none. */
static bool weigh_doubts(Solver *solver)
{
    double total = 0;
    double freedom = 0;
    double count = 0;
    for (guint number = 0; number + 1 < solver->choices->len; number++) {
        total += scatter_of(solver, choice_at(solver, number), &count);
        freedom += MAX(count - 1, 0);
    }
    double usual = total / MAX(freedom, 1);
    for (guint number = 0; number + 1 < solver->choices->len; number++) {
        Choice *choice = choice_at(solver, number);
        double scatter = scatter_of(solver, choice, &count);
        choice->doubt = (float)(sqrt(scatter + usual) / MAX(count, 1));
    }
    return usual > 0;
}

/* A state in which only unavailable actions were taken has no row. */
static void store_values(const Solver *solver)
{
    BtqStoredTable *table = solver->table;
    size_t width = (size_t)table->action_count;
    uint32_t kept = 0;
    for (uint32_t row = 0; row < table->row_count; row++) {
        table->states[kept] = table->states[row];
        for (size_t action = 0; action < width; action++)
            table->visits[kept * width + action] = table->visits[row * width + action];
        for (uint32_t number = solver->first_choices[row]; number < solver->first_choices[row + 1];
             number++) {
            const Choice *choice = choice_at(solver, number);
            table->values[kept * width + solver->steps[choice->first_step].choice % width] =
                (float)CLAMP(value_of(solver, choice) - choice->doubt, -FLT_MAX, FLT_MAX);
        }
        kept += solver->first_choices[row + 1] > solver->first_choices[row];
    }
    table->row_count = kept;
}

bool experience_solve(const Experience *experience, double gamma, BtqStoredTable *table)
{
    const Interface *interface = experience->interface;
    *table = (BtqStoredTable){.agent = btq_copy_text(interface->name, strlen(interface->name)),
                              .instance = experience->instance,
                              .interface_hash = interface_hash(interface),
                              .state_count = (uint32_t)interface->state_count,
                              .action_count = interface->action_count};
    list_states(experience, table);
    g_autoptr(GArray) choices = g_array_new(FALSE, FALSE, sizeof(Choice));
    g_autoptr(GArray) links = g_array_new(FALSE, FALSE, sizeof(Link));
    g_autofree uint32_t *first_choices = g_new0(uint32_t, table->row_count + 1);
    g_autofree uint32_t *picks = g_new0(uint32_t, table->row_count);
    g_autofree double *values = g_new0(double, table->row_count);
    Solver solver = {experience, &g_array_index(experience->steps, Step, 0),
                     gamma,      find_tick(experience),
                     table,      choices,
                     links,      first_choices,
                     picks,      values,
                     0};
    size_t next = 0;
    for (uint32_t row = 0; row < table->row_count; row++)
        next = add_row(&solver, row, next);
    first_choices[table->row_count] = choices->len;
    Choice last = {.first_link = links->len};
    g_array_append_val(choices, last);
    bool has_settled = settle(&solver, true, WORK_LIMIT / 2);
    /* Picking by one measure and valuing by another need not settle, so this goes by whole rounds.
     */
    for (int round = 0; round < CAUTIOUS_ROUNDS && weigh_doubts(&solver); round++) {
        for (uint32_t row = 0; row < table->row_count; row++)
            pick_best(&solver, row);
        settle(&solver, false, solver.work + WORK_LIMIT / 2 / CAUTIOUS_ROUNDS);
    }
    store_values(&solver);
    return has_settled;
}
