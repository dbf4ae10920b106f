/* Before the search, the pupils explore the game around their tables. That shows which actions can
 * fail, where raw values lie and how scores vary; and it gives a model whose solution replaces the
 * table's advice if it plays at least as well. They explore as table players whose choice for a
 * state is drawn again each time that it is used. */
#include <math.h>

#include "driver/synthesize_pupil.h"
#include "synth/candidate.h"
#include "synth/dynamics.h"

/* Steps for one round of exploring, for comparing advice, and for weighing rows. */
static const double EXPLORING_STEPS = 2.5e5;
static const double COMPARING_STEPS = 1.5e6;
static const double WEIGHING_STEPS = 2.5e5;
static const double MOST_WEIGHING_STEPS = 1e7;

/* Of the decisions that were weighed: past this share in rows met only once, the sample is thin. */
static const double THIN_SHARE = 1e-4;

enum {
    EXPLORING_ROUNDS = 2,
    CHANCY_ROUNDS = 4,
    MODEL_VALUE_LIMIT = 100000, /* rows times actions; past it exploring would cover too little */
    SPARE_ROW_LIMIT = 8192,
    STEPS_PER_ROW = 200 /* of a large table, in exploring and in weighing */
};

/* What is kept for each pupil of the side. */
typedef struct {
    Pupil *pupil;
    DecisionTable *guide; /* whose best actions are followed */
    uint32_t *rows;       /* by state: its row in `guide`, counting from 1 */
    uint16_t *choices;
    Dynamics *dynamics; /* may be null */
    DecisionTable *met; /* may be null */
    ActionSet may_fail;
} Explorer;

/* A seat's decision whose consequences are not yet known. */
typedef struct {
    Explorer *explorer; /* null if there is none */
    size_t row;
    int32_t action;
    double reward;
} Pending;

typedef struct {
    Court *court;
    Arena *arena;
    Explorer *explorers;  /* by pupil */
    BtqPlayer *players;   /* by pupil */
    Pending *pending;     /* by seat */
    Sightings *sightings; /* by agent */
    BtqRandom random;
    bool is_exploring;
    double wander; /* the chance, in this episode, of the least tried action */
    Tally lead, points, reward, ticks;
} Expedition;

static Explorer *explorer_at(const Expedition *expedition, int32_t seat)
{
    const Pupil *pupil = court_pupil_at(expedition->court, seat);
    return pupil == NULL ? NULL : &expedition->explorers[pupil - expedition->court->school->pupils];
}

/* Any of the best actions, or now and then the least tried. */
static uint16_t draw_choice(Expedition *expedition, const Explorer *explorer, size_t row)
{
    const float *costs = decision_table_costs(explorer->guide, row);
    int32_t count = explorer->guide->interface->action_count;
    bool wanders =
        expedition->is_exploring && btq_random_fraction(&expedition->random) < expedition->wander;
    int32_t choice = NO_ACTION;
    uint64_t least = UINT64_MAX;
    for (int32_t action = 0; action < count; action++) {
        if (isinf(costs[action]))
            continue;
        uint64_t tries =
            explorer->dynamics != NULL ? dynamics_tries(explorer->dynamics, row, action) : 1;
        if (costs[action] > 0 && !wanders && (tries > 0 || !expedition->is_exploring))
            continue;
        uint64_t rank = (wanders ? tries << 32 : 0) + (btq_random_bits(&expedition->random) >> 32);
        if (rank < least) {
            least = rank;
            choice = action;
        }
    }
    return (uint16_t)(choice + 1);
}

static void close_pending(Pending *pending, size_t next)
{
    if (pending->explorer != NULL)
        dynamics_add(pending->explorer->dynamics, pending->row, pending->action, pending->reward,
                     next);
    pending->explorer = NULL;
}

static void hear_move(void *user, const BtqMove *move)
{
    Expedition *expedition = user;
    Explorer *explorer = explorer_at(expedition, move->seat);
    if (explorer == NULL || move->is_committed || move->action == NO_ACTION)
        return;
    if (explorer->rows[move->state] == 0)
        explorer->rows[move->state] =
            (uint32_t)decision_table_row_of_inputs(explorer->guide, move->inputs) + 1;
    size_t row = explorer->rows[move->state] - 1;
    if (explorer->met != NULL) {
        size_t own = decision_table_row_of_inputs(explorer->met, move->inputs);
        explorer->met->weights[own]++;
    } else {
        sightings_add(&expedition->sightings[explorer->pupil->agent->number],
                      explorer->guide->interface, move->inputs);
    }
    if (explorer->dynamics != NULL) {
        close_pending(&expedition->pending[move->seat], row);
        expedition->pending[move->seat] = (Pending){explorer, row, move->action, 0};
    }
    explorer->choices[move->state] = draw_choice(expedition, explorer, row);
}

static void hear_status(void *user, const BtqMove *move, BtqStatus status)
{
    if (status != BTQ_FAILURE || move->action == NO_ACTION)
        return;
    Explorer *explorer = explorer_at(user, move->seat);
    if (explorer != NULL)
        action_set_add(&explorer->may_fail, move->action);
}

static bool is_by_return(const Expedition *expedition)
{
    return expedition->court->scoring.objective == BTQ_BY_RETURN;
}

static void hear_reward(void *user, int32_t seat, uint32_t place G_GNUC_UNUSED, double amount)
{
    Expedition *expedition = user;
    if (is_by_return(expedition))
        expedition->pending[seat].reward += amount;
}

static void hear_done(void *user, int32_t seat)
{
    Expedition *expedition = user;
    if (is_by_return(expedition))
        close_pending(&expedition->pending[seat], NO_ROW);
}

static void hear_end(void *user, uint64_t episode, const BtqOutcome *outcome)
{
    static const double WANDERS[] = {0.02, 0.1, 0.05, 0.3, 0.1, 0.6};
    Expedition *expedition = user;
    for (int32_t seat = 0; seat < expedition->court->school->model->seat_count; seat++) {
        Pending *pending = &expedition->pending[seat];
        if (!is_by_return(expedition))
            pending->reward = court_signal(expedition->court, outcome);
        else if (outcome->was_cut)
            pending->explorer = NULL;
        close_pending(pending, NO_ROW);
    }
    expedition->wander = WANDERS[episode % G_N_ELEMENTS(WANDERS)];
    tally_add(&expedition->lead, outcome->score - outcome->rival_score);
    tally_add(&expedition->points, fabs(outcome->score) + fabs(outcome->rival_score));
    tally_add(&expedition->reward, outcome->total_reward);
    tally_add(&expedition->ticks, outcome->ticks);
}

static bool watch(Expedition *expedition, double steps, GError **error)
{
    BtqObserver observer = {.before_action = hear_move,
                            .after_action = hear_status,
                            .reward = hear_reward,
                            .seat_done = hear_done,
                            .episode_over = hear_end,
                            .user = expedition};
    return court_watch(expedition->court, expedition->players, &observer, steps, error);
}

/* Has the explorer follow a copy of the pupil's advice. */
static void equip(Expedition *expedition, Explorer *explorer)
{
    const DecisionTable *advice = explorer->pupil->advice;
    size_t state_count = (size_t)advice->interface->state_count;
    decision_table_free(explorer->guide);
    explorer->guide = decision_table_copy(advice);
    explorer->rows = ARENA_ARRAY(expedition->arena, uint32_t, state_count);
    explorer->choices = ARENA_ARRAY(expedition->arena, uint16_t, state_count);
    expedition->players[explorer - expedition->explorers] =
        (BtqPlayer){.kind = BTQ_PLAYS_TABLE, .choices = explorer->choices};
}

/* Sets every choice to a best action of the guide. */
static void follow_guide(Expedition *expedition, Explorer *explorer)
{
    const DecisionTable *guide = explorer->guide;
    bool was_exploring = expedition->is_exploring;
    expedition->is_exploring = false;
    for (size_t row = 0; row < guide->row_count; row++) {
        BtqValue inputs[OBSERVATION_LIMIT];
        decision_table_inputs(guide, row, inputs);
        explorer->choices[interface_state(guide->interface, inputs)] =
            draw_choice(expedition, explorer, row);
    }
    expedition->is_exploring = was_exploring;
}

#define FOR_EACH_EXPLORER(explorer, expedition)                                                    \
    for (Explorer *explorer = (expedition)->explorers;                                             \
         explorer < (expedition)->explorers + (expedition)->court->school->pupil_count;            \
         explorer++)                                                                               \
        if (explorer->pupil != NULL)

static double spread_of(const Tally *tally)
{
    return tally_error(tally) * sqrt(tally->count);
}

static void set_scoring(const Expedition *expedition)
{
    Scoring *scoring = &expedition->court->scoring;
    double points = tally_mean(&expedition->points);
    scoring->unit = points > 100 ? points / 100 : points > 0 && points < 4 ? points / 4 : 1;
    scoring->is_flat = !is_by_return(expedition) && spread_of(&expedition->lead) <= 1e-6 * points;
    scoring->usual_reward = tally_mean(&expedition->reward);
    scoring->reward_spread = spread_of(&expedition->reward);
    scoring->usual_ticks = fmax(tally_mean(&expedition->ticks), 1);
}

static bool explore(Expedition *expedition, GError **error)
{
    const School *school = expedition->court->school;
    double discount = 1 - 1 / CLAMP((double)school->model->ticks, 100, 1000);
    double steps = EXPLORING_STEPS * fmax(goal_effort(&school->request->goal), 1);
    FOR_EACH_EXPLORER(explorer, expedition)
    {
        if (explorer->dynamics != NULL)
            steps = fmax(steps, STEPS_PER_ROW * (double)explorer->guide->row_count);
    }
    bool goes_on = true;
    expedition->is_exploring = true;
    for (int round = 1; goes_on; round++) {
        if (!watch(expedition, steps, error))
            return false;
        set_scoring(expedition);
        goes_on = false;
        FOR_EACH_EXPLORER(explorer, expedition)
        {
            if (explorer->dynamics == NULL)
                continue;
            dynamics_solve(explorer->dynamics, discount, explorer->guide);
            follow_guide(expedition, explorer);
            goes_on = round <
                      (dynamics_has_chance(explorer->dynamics) ? CHANCY_ROUNDS : EXPLORING_ROUNDS);
        }
    }
    expedition->is_exploring = false;
    expedition->court->episode_steps = expedition->court->watched_episode_steps;
    return true;
}

/* Takes the models' advice unless the tables play better. */
static bool choose_advice(Expedition *expedition, GError **error)
{
    const Court *court = expedition->court;
    uint32_t episodes = (uint32_t)CLAMP(COMPARING_STEPS / court->episode_steps, 4, 40000);
    const BtqPlayer *players[] = {court_table_players(expedition->arena, court->school),
                                  expedition->players};
    Trial trials[2];
    for (size_t i = 0; i < 2; i++)
        trials[i] = (Trial){NULL, UINT64_C(1) << 40, episodes, 1,
                            ARENA_ARRAY(expedition->arena, Verdict, episodes)};
    double steps = 0;
    if (!court_play(court, trials, players, 2, &steps, error))
        return false;
    Tally gain = {0};
    for (uint32_t i = 0; i < episodes; i++)
        tally_add(&gain, trials[1].verdicts[i].signal - trials[0].verdicts[i].signal);
    FOR_EACH_EXPLORER(explorer, expedition)
    {
        if (explorer->dynamics != NULL && tally_mean(&gain) >= -1e-9) {
            decision_table_free(explorer->pupil->advice);
            explorer->pupil->advice = g_steal_pointer(&explorer->guide);
        }
        g_clear_pointer(&explorer->dynamics, dynamics_free);
    }
    return true;
}

/* Pupils of one agent share its interface in the written file, so the first to be studied sets it.
 */
static void set_repertoire(const Expedition *expedition, const Explorer *explorer)
{
    const School *school = expedition->court->school;
    Pupil *pupil = explorer->pupil;
    for (size_t i = 0; i < school->pupil_count && pupil->repertoire.interface == NULL; i++) {
        if (school->pupils[i].agent == pupil->agent)
            pupil->repertoire = school->pupils[i].repertoire;
    }
    if (pupil->repertoire.interface == NULL)
        pupil->repertoire = repertoire_new(
            school->arena, edges_refine(school->arena, pupil->advice->interface,
                                        &expedition->sightings[pupil->agent->number]));
    for (size_t word = 0; word < G_N_ELEMENTS(explorer->may_fail.words); word++)
        pupil->repertoire.may_fail.words[word] |= explorer->may_fail.words[word];
}

/* Adds the advice's other rows. With no weight they do not bind a fit, and only tell the search
 * what else can happen. But where many rows were met just once, many were not met at all; then
 * every row gets a little weight, so that an exact fit plays as the table does. */
static void add_spare_rows(DecisionTable *met, const DecisionTable *advice)
{
    double total = 0;
    double singles = 0;
    for (size_t row = 0; row < met->row_count; row++) {
        total += met->weights[row];
        singles += met->weights[row] == 1;
    }
    bool is_thin = singles > THIN_SHARE * total;
    if (met->interface != advice->interface || (!is_thin && advice->row_count > SPARE_ROW_LIMIT))
        return;
    for (size_t row = 0; row < advice->row_count; row++)
        decision_table_add(met, advice, row, is_thin ? 0.1 : 0);
}

static bool weigh(Expedition *expedition, DecisionTable **met, GError **error)
{
    Court *court = expedition->court;
    double steps = WEIGHING_STEPS * fmax(goal_effort(&court->school->request->goal), 1);
    FOR_EACH_EXPLORER(explorer, expedition)
    {
        const Pupil *pupil = explorer->pupil;
        set_repertoire(expedition, explorer);
        equip(expedition, explorer);
        follow_guide(expedition, explorer);
        explorer->met = met[explorer - expedition->explorers] =
            decision_table_new(pupil->repertoire.interface);
        steps = fmax(steps,
                     fmin(STEPS_PER_ROW * (double)pupil->advice->row_count, MOST_WEIGHING_STEPS));
    }
    if (!watch(expedition, steps, error))
        return false;
    court->episode_steps = court->watched_episode_steps;
    FOR_EACH_EXPLORER(explorer, expedition)
    {
        add_spare_rows(explorer->met, explorer->pupil->advice);
    }
    return true;
}

bool advice_study(Court *court, DecisionTable **met, GError **error)
{
    School *school = court->school;
    g_autoptr(Arena) arena = arena_new();
    Expedition expedition = {
        .court = court,
        .arena = arena,
        .explorers = ARENA_ARRAY(arena, Explorer, school->pupil_count),
        .players = ARENA_ARRAY(arena, BtqPlayer, school->pupil_count),
        .pending = ARENA_ARRAY(arena, Pending, (size_t)school->model->seat_count),
        .sightings = ARENA_ARRAY(arena, Sightings, (size_t)school->model->agent_count),
        .random = btq_random_start(school->request->goal.seed, BTQ_STREAM_SEARCH, 2),
        .wander = 0.1,
    };
    court->scoring = (Scoring){.objective = spec_objective(school->request->spec), .unit = 1};
    for (size_t i = 0; i < school->pupil_count; i++) {
        if (school->pupils[i].side == court->side)
            expedition.explorers[i].pupil = &school->pupils[i];
    }
    FOR_EACH_EXPLORER(explorer, &expedition)
    {
        const DecisionTable *advice = explorer->pupil->advice;
        equip(&expedition, explorer);
        follow_guide(&expedition, explorer);
        if (advice->row_count * (size_t)advice->interface->action_count <= MODEL_VALUE_LIMIT)
            explorer->dynamics = dynamics_new(advice->interface->action_count);
    }
    bool is_done = explore(&expedition, error) && choose_advice(&expedition, error) &&
                   weigh(&expedition, met, error);
    FOR_EACH_EXPLORER(explorer, &expedition)
    {
        decision_table_free(explorer->guide);
        dynamics_free(explorer->dynamics);
    }
    for (int32_t agent = 0; agent < school->model->agent_count; agent++)
        sightings_clear(&expedition.sightings[agent]);
    return is_done;
}
