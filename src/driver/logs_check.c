/* Plays the spec with the choices that the logs made, state by state and as often, and sets what
 * follows beside what followed in the real game. The simulator's table players are fixed, so the
 * choice for a state is drawn again each time that it has been used. */
#include <string.h>

#include "btq_random.h"
#include "driver/logs.h"

enum {
    LEAST_EPISODES = 2000,
    /* The simulation aims at this many times the logs' rows, so that the doubt is mostly the logs'
       own. */
    ROW_FACTOR = 3,
    ROW_LIMIT = 5000000
};

/* The logs' way of choosing, for one kind of agent. */
typedef struct {
    const Experience *experience;
    uint16_t *choices;
} Imitation;

typedef struct {
    const Imitation *imitation; /* null for a seat that the logs say nothing of */
    LogRow row;                 /* its latest decision, which is still earning */
    bool has_row, is_done;
} Watched;

typedef struct {
    Recorder *recorder;
    Watched *seats;
    int32_t seat_count;
    BtqRandom random;
    uint64_t rows;
} Rehearsal;

/* The first step of the state, or of a later one. */
static size_t first_step(const Experience *experience, StateIndex state)
{
    size_t first = 0;
    for (size_t end = experience->steps->len; first < end;) {
        size_t middle = (first + end) / 2;
        if (g_array_index(experience->steps, Step, middle).choice /
                (uint32_t)experience->interface->action_count <
            state)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

/* In a state that the logs never met, any action will do. */
static void draw_choice(Rehearsal *rehearsal, const Imitation *imitation, StateIndex state)
{
    const Experience *experience = imitation->experience;
    uint32_t width = (uint32_t)experience->interface->action_count;
    uint32_t action = btq_random_below(&rehearsal->random, width);
    double total = 0;
    for (size_t number = first_step(experience, state); number < experience->steps->len; number++) {
        const Step *step = &g_array_index(experience->steps, Step, number);
        if (step->choice / width != state)
            break;
        total += step->count;
        if (btq_random_fraction(&rehearsal->random) * total < step->count)
            action = step->choice % width;
    }
    imitation->choices[state] = (uint16_t)(action + 1);
}

static void pass_row_on(Rehearsal *rehearsal, Watched *seat, LogOutcome outcome)
{
    if (!seat->has_row)
        return;
    seat->row.outcome = outcome;
    recorder_add(rehearsal->recorder, seat->imitation->experience->interface, EVERY_INSTANCE,
                 &seat->row);
    seat->row.reward = 0;
    seat->has_row = false;
    rehearsal->rows++;
}

static void hear_action(void *user, const BtqMove *move)
{
    Rehearsal *rehearsal = user;
    Watched *seat = &rehearsal->seats[move->seat];
    if (seat->imitation == NULL || move->action < 0 || move->is_committed)
        return;
    pass_row_on(rehearsal, seat, LOG_GOES_ON);
    seat->has_row = true;
    seat->row.trajectory = (size_t)move->seat;
    seat->row.action = move->action;
    seat->row.time = move->tick;
    memcpy(seat->row.inputs, move->inputs,
           (size_t)seat->imitation->experience->interface->observation_count * sizeof(BtqValue));
    draw_choice(rehearsal, seat->imitation, move->state);
}

static void hear_reward(void *user, int32_t seat, G_GNUC_UNUSED uint32_t place, double amount)
{
    ((Rehearsal *)user)->seats[seat].row.reward += amount;
}

static void hear_done(void *user, int32_t seat)
{
    ((Rehearsal *)user)->seats[seat].is_done = true;
}

static void hear_episode(void *user, G_GNUC_UNUSED uint64_t episode, const BtqOutcome *outcome)
{
    Rehearsal *rehearsal = user;
    for (Watched *seat = rehearsal->seats; seat < rehearsal->seats + rehearsal->seat_count;
         seat++) {
        pass_row_on(rehearsal, seat, outcome->was_cut && !seat->is_done ? LOG_IS_CUT : LOG_ENDS);
        seat->row.reward = 0;
        seat->is_done = false;
    }
}

static const Imitation *imitate(Arena *arena, Rehearsal *rehearsal, const Experience *experience)
{
    uint32_t width = (uint32_t)experience->interface->action_count;
    Imitation *imitation = ARENA_NEW(arena, Imitation);
    *imitation = (Imitation){
        experience, ARENA_ARRAY(arena, uint16_t, (size_t)experience->interface->state_count)};
    for (size_t first = 0; first < experience->steps->len;) {
        StateIndex state = g_array_index(experience->steps, Step, first).choice / width;
        draw_choice(rehearsal, imitation, state);
        first = first_step(experience, state + 1);
    }
    return imitation;
}

/* Learners that the logs say nothing of play at random. */
static const BtqPlayer *seat_imitators(Arena *arena, const Game *game, const GPtrArray *logged,
                                       Rehearsal *rehearsal)
{
    const Model *model = game->spec.model;
    BtqPlayer *players =
        arena_copy(arena, game->players, (size_t)model->seat_count, sizeof *players);
    for (guint number = 0; number < logged->len; number++) {
        const Imitation *imitation = imitate(arena, rehearsal, logged->pdata[number]);
        for (int32_t seat = 0; seat < model->seat_count; seat++) {
            if (players[seat].kind != BTQ_LEARNS ||
                strcmp(model->seats[seat].agent->name, imitation->experience->interface->name) != 0)
                continue;
            players[seat].kind = BTQ_PLAYS_TABLE;
            players[seat].choices = imitation->choices;
            rehearsal->seats[seat].imitation = imitation;
        }
    }
    for (int32_t seat = 0; seat < model->seat_count; seat++) {
        if (players[seat].kind == BTQ_LEARNS)
            players[seat].kind = BTQ_PLAYS_RANDOM;
    }
    return players;
}

static bool rehearse(const Session *session, const Game *game, const GPtrArray *logged,
                     Recorder *recorder, GError **error)
{
    int32_t seat_count = game->spec.model->seat_count;
    Rehearsal rehearsal = {recorder, ARENA_ARRAY(session->arena, Watched, seat_count), seat_count,
                           btq_random_start(session->seed, BTQ_STREAM_SEARCH, 0), 0};
    uint64_t episodes = 0;
    for (guint number = 0; number < logged->len; number++)
        episodes = MAX(episodes, ((const Experience *)logged->pdata[number])->episodes);
    episodes = MAX(episodes * ROW_FACTOR, LEAST_EPISODES);
    BtqOutcome outcome;
    BtqObserver observer = {.before_action = hear_action,
                            .reward = hear_reward,
                            .seat_done = hear_done,
                            .episode_over = hear_episode,
                            .user = &rehearsal};
    BtqMatch match = {.players = seat_imitators(session->arena, game, logged, &rehearsal),
                      .seed = session->seed,
                      .episode_count = 1,
                      .outcomes = &outcome,
                      .observer = &observer};
    for (; match.first_episode < episodes && rehearsal.rows < ROW_LIMIT; match.first_episode++) {
        if (!simulator_play(game->simulator, &match, 1, error))
            return false;
    }
    return true;
}

static LogCheck compare(Arena *arena, const Experience *logged, const GPtrArray *simulated,
                        bool has_rewards)
{
    LogCheck check = {logged->interface, logged->rows, logged->episodes,
                      .has_rewards = has_rewards};
    for (guint number = 0; number < simulated->len; number++) {
        const Experience *sides[] = {logged, simulated->pdata[number]};
        if (sides[1]->interface != logged->interface)
            continue;
        for (int side = 0; side < 2; side++) {
            check.mean_returns[side] = sides[side]->total_reward / (double)sides[side]->episodes;
            check.mean_lengths[side] = (double)sides[side]->rows / (double)sides[side]->episodes;
        }
        g_autoptr(GArray) found = find_disagreements(logged, sides[1], &check.compared);
        Disagreement *kept = ARENA_ARRAY(arena, Disagreement, found->len);
        for (guint place = 0; place < found->len; place++) {
            if (has_rewards || g_array_index(found, Disagreement, place).aspect != ASPECT_REWARD)
                kept[check.disagreement_count++] = g_array_index(found, Disagreement, place);
        }
        check.disagreements = kept;
    }
    return check;
}

GArray *logs_check(const Session *session, const char *spec_path, GError **error)
{
    g_auto(Game) game = {0};
    if (!game_open(session, spec_path, &game, error) || !spec_check_playable(&game.spec, error))
        return NULL;
    bool has_rewards = false;
    g_autoptr(Recorder) real = logs_read(session, &game, false, &has_rewards, error);
    if (real == NULL || !game_start(session, &game, error))
        return NULL;
    const GPtrArray *logged = recorder_finish(real);
    g_autoptr(Recorder) model = recorder_new();
    if (!rehearse(session, &game, logged, model, error))
        return NULL;
    const GPtrArray *simulated = recorder_finish(model);
    GArray *checks = g_array_new(FALSE, FALSE, sizeof(LogCheck));
    for (guint number = 0; number < logged->len; number++) {
        LogCheck check = compare(session->arena, logged->pdata[number], simulated, has_rewards);
        g_array_append_val(checks, check);
    }
    return checks;
}
