/* The synthesizer's judge: drafts become programs for the simulator, and outcomes become verdicts.
 */
#include <math.h>

#include "btq_random.h"
#include "driver/synthesize_pupil.h"
#include "tree/bytecode.h"

/* What starting an episode and compiling a line of a tree cost, in steps. */
enum { EPISODE_OVERHEAD = 6, LINE_OVERHEAD = 40 };

/* An episode of more ticks than this is long enough for its start to tell. */
enum { LONG_EPISODE_TICKS = 3000 };

enum { SHARE_STEPS = 200000, WATCHED_BATCH = 256 };

/* Apart from the episodes of races and of the frontier. */
#define FIRST_WATCHED_EPISODE (UINT64_C(1) << 48)

BtqPlayer *court_table_players(Arena *arena, const School *school)
{
    BtqPlayer *players = ARENA_ARRAY(arena, BtqPlayer, school->pupil_count);
    for (size_t i = 0; i < school->pupil_count; i++) {
        const uint16_t *choices = school->pupils[i].choices;
        players[i] = (BtqPlayer){.kind = choices != NULL ? BTQ_PLAYS_TABLE : BTQ_PLAYS_RANDOM,
                                 .choices = choices};
    }
    return players;
}

static const BtqProgram *program_of(Arena *arena, const Pupil *pupil, const Draft *drafts,
                                    GError **error)
{
    const Interface *interface = pupil->repertoire.interface;
    const Node *root = frame_fill(arena, pupil->frame, interface, drafts, NULL);
    const BtqProgram *program = bytecode_from_tree(arena, interface, root, error);
    if (program == NULL || interface == pupil->advice->interface)
        return program;
    /* It cuts between the simulator's buckets, so the simulator's states do not decide it. */
    BtqProgram *copy = arena_copy(arena, program, 1, sizeof *program);
    copy->follows_state = false;
    return copy;
}

BtqPlayer *court_tree_players(Arena *arena, const School *school, size_t side, const Draft *drafts,
                              GError **error)
{
    BtqPlayer *players = ARENA_ARRAY(arena, BtqPlayer, school->pupil_count);
    for (size_t i = 0; i < school->pupil_count; i++) {
        const Pupil *pupil = &school->pupils[i];
        if (pupil->side != side)
            continue;
        players[i].kind = BTQ_PLAYS_TREE;
        players[i].program = program_of(arena, pupil, drafts + pupil->first_part, error);
        if (players[i].program == NULL)
            return NULL;
    }
    return players;
}

static const BtqPlayer *seat_players(Arena *arena, const Court *court, const Scenario *scenario,
                                     const BtqPlayer *by_pupil)
{
    const School *school = court->school;
    size_t count = (size_t)school->model->seat_count;
    BtqPlayer *players = arena_copy(arena, scenario->players, count, sizeof *players);
    for (size_t seat = 0; seat < count; seat++) {
        if (!players[seat].is_judged)
            continue;
        players[seat] = by_pupil[school->seated[seat] - school->pupils];
        players[seat].is_judged = true;
    }
    return players;
}

static double steps_of(const Court *court, const BtqOutcome *outcome)
{
    return EPISODE_OVERHEAD + (double)outcome->ticks * court->school->model->seat_count;
}

static double squash(double value)
{
    return value / (1 + fabs(value));
}

double court_signal(const Court *court, const BtqOutcome *outcome)
{
    const Scoring *scoring = &court->scoring;
    double guide = 0;
    if (scoring->is_flat && scoring->reward_spread > 0)
        guide = squash((outcome->total_reward - scoring->usual_reward) / scoring->reward_spread);
    else if (scoring->is_flat && outcome->score < outcome->rival_score)
        guide = squash(outcome->ticks / scoring->usual_ticks - 1);
    if (scoring->objective != BTQ_BY_WINS)
        return outcome->objective + guide * scoring->unit / 8;
    /* A lead counts in proportion to the luck in such scores, and a safe win for little more than
     * a clear one. */
    double points = (fabs(outcome->score) + fabs(outcome->rival_score)) / scoring->unit;
    double lead =
        ((outcome->score - outcome->rival_score) / scoring->unit - 0.5) / sqrt(points + 4);
    double comfort = lead > 0 ? lead / sqrt(1.5 + lead * lead) : squash(lead / 2);
    return 0.15 * outcome->objective + 0.85 * (1 + comfort) / 2 + guide / 8;
}

static uint64_t trace_of(const BtqOutcome *outcome)
{
    /* Where scores decide, two ways to the same scores are alike, whatever they earn. */
    double figures[] = {outcome->objective, outcome->score, outcome->rival_score, outcome->ticks};
    uint64_t trace = 1;
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++) {
        uint64_t bits = 0;
        memcpy(&bits, &figures[i], sizeof bits);
        trace = btq_mix(trace ^ bits);
    }
    return trace;
}

/* A trial's episodes in one scenario: every `scenario_count`th, from the one that it gives. */
static uint32_t first_in_scenario(const Court *court, const Trial *trial, size_t scenario)
{
    size_t count = court->scenario_count;
    return (uint32_t)((scenario + count - trial->first_episode % count) % count);
}

static BtqMatch match_of(Arena *arena, const Court *court, const Trial *trial,
                         const BtqPlayer *players, size_t scenario)
{
    uint32_t stride = (uint32_t)court->scenario_count;
    uint32_t first = first_in_scenario(court, trial, scenario);
    uint32_t count = (trial->episode_count + stride - 1 - first) / stride;
    int32_t ticks = court->school->model->ticks;
    /* Scenarios may share an opponent or a map, and must not share their luck too. */
    uint64_t episode = ((uint64_t)scenario << 50) + (trial->first_episode + first) / stride;
    return (BtqMatch){
        .players = seat_players(arena, court, &court->scenarios[scenario], players),
        .seed = court->school->request->goal.seed,
        .first_episode = BTQ_SEARCH_EPISODES + episode,
        .episode_count = count,
        .tick_limit = trial->shortening > 1 ? MAX(ticks / trial->shortening, 1) : 0,
        .outcomes = ARENA_ARRAY(arena, BtqOutcome, count),
    };
}

bool court_play(const Court *court, const Trial *trials, const BtqPlayer *const *players,
                size_t count, double *steps, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    BtqMatch *matches = ARENA_ARRAY(arena, BtqMatch, count);
    for (size_t scenario = 0; scenario < court->scenario_count; scenario++) {
        for (size_t i = 0; i < count; i++)
            matches[i] = match_of(arena, court, &trials[i], players[i], scenario);
        if (!simulator_play(court->scenarios[scenario].matchup->simulator, matches, count, error))
            return false;
        for (size_t i = 0; i < count; i++) {
            Verdict *verdicts = trials[i].verdicts;
            size_t at = first_in_scenario(court, &trials[i], scenario);
            for (uint32_t episode = 0; episode < matches[i].episode_count; episode++) {
                const BtqOutcome *outcome = &matches[i].outcomes[episode];
                verdicts[at + episode * court->scenario_count] =
                    (Verdict){outcome->objective, court_signal(court, outcome), outcome->score,
                              trace_of(outcome)};
                *steps += steps_of(court, outcome);
            }
        }
    }
    return true;
}

bool court_watch(Court *court, const BtqPlayer *players, const BtqObserver *observer, double steps,
                 GError **error)
{
    School *school = court->school;
    g_autoptr(Arena) arena = arena_new();
    BtqOutcome outcomes[WATCHED_BATCH];
    double done = 0;
    double episodes = 0;
    do {
        court->watched = &court->scenarios[court->next_scenario++ % court->scenario_count];
        double share = fmin(steps - done, steps / (double)court->scenario_count / 2);
        double wanted = episodes == 0 ? 1 : fmin(share * episodes / done, 4 * episodes);
        BtqMatch match = {
            .players = seat_players(arena, court, court->watched, players),
            .seed = school->request->goal.seed,
            .first_episode = BTQ_SEARCH_EPISODES + FIRST_WATCHED_EPISODE + school->next_episode,
            .episode_count = (uint32_t)CLAMP(wanted, 1, WATCHED_BATCH),
            .outcomes = outcomes,
            .observer = observer,
        };
        if (!simulator_play(court->watched->matchup->simulator, &match, 1, error))
            return false;
        school->next_episode += match.episode_count;
        episodes += match.episode_count;
        for (uint32_t i = 0; i < match.episode_count; i++)
            done += steps_of(court, &outcomes[i]);
    } while (done < steps);
    court->watched_episode_steps = done / episodes;
    return true;
}

Pupil *court_pupil_at(const Court *court, int32_t seat)
{
    return court->watched->players[seat].is_judged ? court->school->seated[seat] : NULL;
}

/* One for each part. */
static const Draft *spread_drafts(Arena *arena, const Court *court, const Draft *drafts)
{
    if (!court->is_uniform)
        return drafts;
    Draft *copies = ARENA_ARRAY(arena, Draft, court->part_count);
    for (size_t part = 0; part < court->part_count; part++)
        copies[part] = drafts[0];
    return copies;
}

static bool judge_play(void *user, const Trial *trials, size_t count, double *steps, GError **error)
{
    const Court *court = user;
    g_autoptr(Arena) arena = arena_new();
    const BtqPlayer **players = ARENA_ARRAY(arena, const BtqPlayer *, count);
    for (size_t i = 0; i < count; i++) {
        const Draft *drafts = spread_drafts(arena, court, trials[i].drafts);
        players[i] = court_tree_players(arena, court->school, court->side, drafts, error);
        if (players[i] == NULL)
            return false;
        for (size_t part = 0; part < court->part_count; part++)
            *steps += LINE_OVERHEAD * (drafts[part].count + 4.0);
    }
    return court_play(court, trials, players, count, steps, error);
}

void pupil_share_rows(const Pupil *pupil, const DecisionTable *met, DecisionTable *const *by_hole)
{
    const Interface *coarse = pupil->advice->interface;
    g_autofree bool *is_reached = g_new(bool, pupil->hole_count);
    for (size_t row = 0; row < met->row_count; row++) {
        BtqValue inputs[OBSERVATION_LIMIT];
        int32_t buckets[OBSERVATION_LIMIT];
        decision_table_inputs(met, row, inputs);
        for (int32_t i = 0; i < coarse->observation_count; i++)
            buckets[i] = observation_bucket(&coarse->observations[i], inputs[i]);
        size_t advised = decision_table_find(pupil->advice, buckets);
        frame_reach(pupil->frame, &pupil->repertoire, inputs, is_reached);
        for (size_t hole = 0; hole < pupil->hole_count; hole++) {
            if (!is_reached[hole])
                continue;
            size_t own = decision_table_add(by_hole[hole], met, row, met->weights[row]);
            if (advised != NO_ROW)
                memcpy(decision_table_costs(by_hole[hole], own),
                       decision_table_costs(pupil->advice, advised),
                       (size_t)coarse->action_count * sizeof(float));
        }
    }
}

/* Hears trees play. A turn may try several actions, and counts once. */
typedef struct {
    const Court *court;
    DecisionTable **met; /* by pupil */
    double **leaves;     /* by pupil, then leaf: the turns that it settled */
    double *turns;       /* by pupil */
    int32_t seat, tick;  /* of the latest move */
} Surveyor;

static void survey_move(void *user, const BtqMove *move)
{
    Surveyor *surveyor = user;
    const Pupil *pupil = court_pupil_at(surveyor->court, move->seat);
    bool is_new = move->seat != surveyor->seat || move->tick != surveyor->tick;
    surveyor->seat = move->seat;
    surveyor->tick = move->tick;
    if (pupil == NULL || !is_new || move->is_committed)
        return;
    size_t number = (size_t)(pupil - surveyor->court->school->pupils);
    surveyor->turns[number]++;
    if (surveyor->met != NULL) {
        size_t row = decision_table_row_of_inputs(surveyor->met[number], move->inputs);
        surveyor->met[number]->weights[row]++;
    }
}

static void survey_result(void *user, const BtqMove *move, BtqStatus status)
{
    const Surveyor *surveyor = user;
    const Pupil *pupil = court_pupil_at(surveyor->court, move->seat);
    if (pupil != NULL && status != BTQ_FAILURE && move->leaf >= 0 && !move->is_committed)
        surveyor->leaves[pupil - surveyor->court->school->pupils][move->leaf]++;
}

static void survey_end(void *user, uint64_t episode G_GNUC_UNUSED,
                       const BtqOutcome *outcome G_GNUC_UNUSED)
{
    ((Surveyor *)user)->seat = -1;
}

static bool survey(Arena *arena, Court *court, const Draft *drafts, double steps,
                   Surveyor *surveyor, GError **error)
{
    surveyor->court = court;
    surveyor->seat = -1;
    surveyor->turns = ARENA_ARRAY(arena, double, court->school->pupil_count);
    BtqObserver observer = {.before_action = survey_move,
                            .after_action = surveyor->leaves != NULL ? survey_result : NULL,
                            .episode_over = survey_end,
                            .user = surveyor};
    const BtqPlayer *players = court_tree_players(arena, court->school, court->side, drafts, error);
    return players != NULL && court_watch(court, players, &observer, steps, error);
}

static bool judge_survey(void *user, const Draft *drafts, double wanted, DecisionTable *const *met,
                         GError **error)
{
    Court *court = user;
    const School *school = court->school;
    g_autoptr(Arena) arena = arena_new();
    Surveyor surveyor = {.met = ARENA_ARRAY(arena, DecisionTable *, school->pupil_count)};
    for (size_t i = 0; i < school->pupil_count; i++) {
        if (school->pupils[i].side == court->side)
            surveyor.met[i] = decision_table_new(school->pupils[i].repertoire.interface);
    }
    bool is_played =
        survey(arena, court, spread_drafts(arena, court, drafts), wanted, &surveyor, error);
    DecisionTable **by_part = ARENA_ARRAY(arena, DecisionTable *, court->part_count);
    for (size_t part = 0; part < court->part_count; part++)
        by_part[part] = met[court->is_uniform ? 0 : part];
    for (size_t i = 0; i < school->pupil_count; i++) {
        if (surveyor.met[i] != NULL)
            pupil_share_rows(&school->pupils[i], surveyor.met[i],
                             by_part + school->pupils[i].first_part);
        decision_table_free(surveyor.met[i]);
    }
    return is_played;
}

Judge court_judge(Court *court)
{
    const Model *model = court->school->model;
    double ticks = court->episode_steps / model->seat_count;
    return (Judge){judge_play,
                   judge_survey,
                   court,
                   court->episode_steps,
                   ticks >= LONG_EPISODE_TICKS && ticks >= model->ticks / 2.0 &&
                       !court->scoring.is_flat,
                   court->scoring.objective == BTQ_BY_WINS};
}

bool court_count_shares(Court *court, const Draft *drafts, GError **error)
{
    const School *school = court->school;
    g_autoptr(Arena) arena = arena_new();
    Surveyor surveyor = {.leaves = ARENA_ARRAY(arena, double *, school->pupil_count)};
    size_t *counts = ARENA_ARRAY(arena, size_t, school->pupil_count);
    for (size_t i = 0; i < school->pupil_count; i++) {
        Pupil *pupil = &school->pupils[i];
        if (pupil->side != court->side)
            continue;
        counts[i] = node_leaf_count(frame_fill(arena, pupil->frame, pupil->repertoire.interface,
                                               drafts + pupil->first_part, NULL));
        pupil->shares = surveyor.leaves[i] = ARENA_ARRAY(school->arena, double, counts[i]);
    }
    if (!survey(arena, court, drafts, fmax(SHARE_STEPS, 16 * court->episode_steps), &surveyor,
                error))
        return false;
    for (size_t i = 0; i < school->pupil_count; i++) {
        for (size_t leaf = 0; leaf < counts[i]; leaf++)
            surveyor.leaves[i][leaf] /= fmax(surveyor.turns[i], 1);
    }
    return true;
}
