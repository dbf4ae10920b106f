/* Sets the synthesizer its problems. With one learning team that is a single problem. In self-play
 * the sides take turns, each against the other's table and its earlier champions, so that beating
 * the latest opponent does not mean forgetting how to beat the ones before. */
#include <math.h>

#include "base/numbers.h"
#include "driver/synthesize_pupil.h"
#include "synth/candidate.h"

enum { SELF_PLAY_TURNS = 8, RIVAL_LIMIT = 8, JUDGED_TEAM_LIMIT = 4 };

/* Of the whole effort, for each turn of self-play but a side's last. */
static const double SPARRING_EFFORT = 0.25;

typedef struct {
    Court court;
    Part *parts;
    size_t *fixed_sizes;
    size_t tree_count;
    GPtrArray *tables;    /* by part */
    GPtrArray *champions; /* of arrays of Solution, oldest first */
} Side;

typedef struct {
    School *school;
    Side *sides;
    bool is_self_play;
    GPtrArray *rivals; /* of players by pupil, who take the learning seats that are not judged */
} Tournament;

static bool is_on_side(const School *school, int32_t seat, size_t side)
{
    return school->seated[seat] != NULL && school->seated[seat]->side == side;
}

static Scenario make_scenario(const School *school, const Matchup *matchup, int32_t team,
                              const BtqPlayer *rivals)
{
    size_t count = (size_t)school->model->seat_count;
    BtqPlayer *players = arena_copy(school->arena, matchup->players, count, sizeof *players);
    for (size_t seat = 0; seat < count; seat++) {
        const Pupil *pupil = school->seated[seat];
        if (players[seat].kind == BTQ_LEARNS)
            players[seat] = pupil != NULL ? rivals[pupil - school->pupils]
                                          : (BtqPlayer){.kind = BTQ_PLAYS_RANDOM};
        players[seat].is_judged = matchup->players[seat].kind == BTQ_LEARNS && pupil != NULL &&
                                  school->model->seats[seat].team == team;
    }
    return (Scenario){matchup, players};
}

/* The first few teams with a seat on the side. */
static size_t find_teams(const School *school, size_t side, int32_t *teams)
{
    size_t count = 0;
    for (int32_t seat = 0; seat < school->model->seat_count && count < JUDGED_TEAM_LIMIT; seat++) {
        size_t known = 0;
        while (known < count && teams[known] != school->model->seats[seat].team)
            known++;
        if (known == count && is_on_side(school, seat, side))
            teams[count++] = school->model->seats[seat].team;
    }
    return count;
}

static void set_scenarios(const Tournament *tournament, Court *court)
{
    const School *school = tournament->school;
    const SynthesisRequest *request = school->request;
    int32_t teams[JUDGED_TEAM_LIMIT];
    size_t team_count = find_teams(school, court->side, teams);
    size_t rival_count = MIN(tournament->rivals->len, RIVAL_LIMIT);
    court->scenario_count = request->matchup_count * team_count * rival_count;
    Scenario *scenarios = ARENA_ARRAY(school->arena, Scenario, court->scenario_count);
    for (size_t i = 0; i < court->scenario_count; i++) {
        size_t rest = i / request->matchup_count;
        scenarios[i] = make_scenario(
            school, &request->matchups[i % request->matchup_count], teams[rest / rival_count],
            tournament->rivals->pdata[tournament->rivals->len - 1 - rest % rival_count]);
    }
    court->scenarios = scenarios;
}

static void add_parts(const School *school, Side *side, Pupil *pupil, const DecisionTable *met)
{
    for (size_t hole = 0; hole < pupil->hole_count; hole++) {
        Repertoire *repertoire =
            arena_copy(school->arena, &pupil->repertoire, 1, sizeof *repertoire);
        if (frame_has_fallback(pupil->frame, hole))
            repertoire->situation_count = 0;
        DecisionTable *table = decision_table_new(repertoire->interface);
        side->parts[side->tables->len] = (Part){repertoire, table, side->tree_count};
        g_ptr_array_add(side->tables, table);
    }
    pupil_share_rows(pupil, met, (DecisionTable *const *)side->tables->pdata + pupil->first_part);
    side->fixed_sizes[side->tree_count++] = tree_measure(pupil->frame).size;
}

static bool open_side(Tournament *tournament, size_t number, GError **error)
{
    School *school = tournament->school;
    Side *side = &tournament->sides[number];
    side->court = (Court){.school = school, .side = number};
    for (size_t i = 0; i < school->pupil_count; i++)
        side->court.part_count +=
            school->pupils[i].side == number ? school->pupils[i].hole_count : 0;
    side->parts = ARENA_ARRAY(school->arena, Part, side->court.part_count);
    side->fixed_sizes = ARENA_ARRAY(school->arena, size_t, school->pupil_count);
    g_autofree DecisionTable **met = g_new0(DecisionTable *, school->pupil_count);
    bool is_played = school->request->matchup_count > 0;
    if (is_played)
        set_scenarios(tournament, &side->court);
    bool is_open = !is_played || advice_study(&side->court, met, error);
    for (size_t i = 0; i < school->pupil_count; i++) {
        Pupil *pupil = &school->pupils[i];
        if (!is_played)
            pupil->repertoire = repertoire_new(school->arena, pupil->advice->interface);
        if (is_open && pupil->side == number)
            add_parts(school, side, pupil, is_played ? met[i] : pupil->advice);
        decision_table_free(met[i]);
    }
    return is_open;
}

static Draft *latest_drafts(const Side *side)
{
    return solutions_choice(side->champions->pdata[side->champions->len - 1])->drafts;
}

/* Whether one side's drafts can be played by the other, as in a game of equal teams. */
static bool sides_match(const Side *side, const Side *other)
{
    if (side->court.part_count != other->court.part_count)
        return false;
    for (size_t part = 0; part < side->court.part_count; part++) {
        if (side->parts[part].repertoire->interface != other->parts[part].repertoire->interface)
            return false;
    }
    return true;
}

/* The champions so far that the side could play, tidied to its own rules. */
static GArray *gather_starts(const Tournament *tournament, const Side *side)
{
    GArray *starts = drafts_new();
    for (const Side *other = tournament->sides;
         other < tournament->sides + tournament->school->side_count; other++) {
        for (guint i = 0; i < other->champions->len && sides_match(side, other); i++) {
            for (size_t part = 0; part < side->court.part_count; part++) {
                Draft draft = {0};
                draft_copy(&draft, &solutions_choice(other->champions->pdata[i])->drafts[part]);
                draft_tidy(&draft, side->parts[part].repertoire);
                g_array_append_val(starts, draft);
            }
        }
    }
    return starts;
}

/* The newest rivals, with the side's new champion in every side that can play it. */
static bool add_rivals(Tournament *tournament, const Side *side, GError **error)
{
    School *school = tournament->school;
    GPtrArray *rivals = tournament->rivals;
    BtqPlayer *next = arena_copy(school->arena, rivals->pdata[rivals->len - 1], school->pupil_count,
                                 sizeof *next);
    for (size_t number = 0; number < school->side_count; number++) {
        if (!sides_match(side, &tournament->sides[number]))
            continue;
        const BtqPlayer *players =
            court_tree_players(school->arena, school, number, latest_drafts(side), error);
        if (players == NULL)
            return false;
        for (size_t i = 0; i < school->pupil_count; i++)
            next[i] = school->pupils[i].side == number ? players[i] : next[i];
    }
    g_ptr_array_add(rivals, next);
    return true;
}

/* Gives every part of the whole problem the one draft that was chosen. */
static GArray *spread_solution(const Problem *whole, const GArray *solutions)
{
    const Solution *choice = solutions_choice(solutions);
    g_autofree Draft *drafts = g_new(Draft, whole->part_count);
    for (size_t part = 0; part < whole->part_count; part++)
        drafts[part] = choice->drafts[0];
    GArray *spread = solutions_new();
    solutions_add(spread, whole, drafts, choice->trade_off);
    return spread;
}

static GArray *solve(const Side *side, const Problem *whole, GError **error)
{
    if (!side->court.is_uniform)
        return problem_solve(whole, error);
    Problem one = *whole;
    one.part_count = one.tree_count = 1;
    one.start_count *= whole->part_count;
    g_autoptr(GArray) solutions = problem_solve(&one, error);
    return solutions != NULL ? spread_solution(whole, solutions) : NULL;
}

static bool take_turn(Tournament *tournament, Side *side, SynthesisGoal goal, GError **error)
{
    bool is_played = tournament->school->request->matchup_count > 0;
    if (is_played)
        set_scenarios(tournament, &side->court);
    Judge judge = is_played ? court_judge(&side->court) : (Judge){0};
    g_autoptr(GArray) starts = gather_starts(tournament, side);
    Problem problem = {
        .parts = side->parts,
        .part_count = side->court.part_count,
        .fixed_sizes = side->fixed_sizes,
        .tree_count = side->tree_count,
        .judge = is_played ? &judge : NULL,
        .starts = (const Draft *)(const void *)starts->data,
        .start_count = starts->len / side->court.part_count,
        .goal = goal,
    };
    GArray *solutions = solve(side, &problem, error);
    if (solutions == NULL)
        return false;
    g_ptr_array_add(side->champions, solutions);
    for (guint i = 0; i < solutions->len; i++) {
        Solution *solution = &g_array_index(solutions, Solution, i);
        for (size_t part = 0; part < problem.part_count; part++)
            draft_drop_dead(&solution->drafts[part], side->parts[part].repertoire);
        solution->trade_off.size = problem_size(&problem, solution->drafts);
    }
    return !tournament->is_self_play || add_rivals(tournament, side, error);
}

/* Whether the side has several trees, which could all be the same. */
static bool may_be_uniform(const Side *side)
{
    for (size_t part = 1; part < side->court.part_count; part++) {
        if (side->parts[part].repertoire->interface != side->parts[0].repertoire->interface)
            return false;
    }
    return side->tree_count > 1 && side->tree_count == side->court.part_count;
}

static bool play_turns(Tournament *tournament, GError **error)
{
    const School *school = tournament->school;
    const SynthesisGoal *wanted = &school->request->goal;
    size_t sides = school->side_count;
    size_t turns = !tournament->is_self_play || school->request->maxq == NULL
                       ? sides
                       : MAX(SELF_PLAY_TURNS / sides, 2) * sides;
    /* The first side, whose figures are reported, has the last word. */
    for (size_t left = turns; left-- > 0;) {
        SynthesisGoal goal = *wanted;
        goal.seed += left;
        if (left >= sides)
            goal = (SynthesisGoal){.is_rough = true,
                                   .effort = goal_effort(wanted) * SPARRING_EFFORT,
                                   .seed = goal.seed,
                                   .thread_count = goal.thread_count,
                                   .progress = goal.progress};
        else if (left > 0)
            goal.effort = goal_effort(wanted) * SPARRING_EFFORT;
        /* Specialists soon all look alike. A team of all-rounders is another kind of opponent. */
        Side *side = &tournament->sides[left % sides];
        side->court.is_uniform = left >= sides && (turns - left) % 3 != 0 && may_be_uniform(side);
        if (!take_turn(tournament, side, goal, error))
            return false;
    }
    return true;
}

/* Says how the choice does in each matchup, since the search saw only their mean. */
static bool note_matchups(const Tournament *tournament, const Side *side, GError **error)
{
    School *school = tournament->school;
    const SynthesisRequest *request = school->request;
    const Court *court = &side->court;
    if (request->matchup_count < 2)
        return true;
    g_autoptr(Arena) arena = arena_new();
    uint32_t each =
        (uint32_t)CLAMP(8e6 / court->episode_steps / (double)court->scenario_count, 40, 10000);
    uint32_t count = each * (uint32_t)court->scenario_count;
    Trial trial = {NULL, (uint64_t)count << 20, count, 1, ARENA_ARRAY(arena, Verdict, count)};
    const BtqPlayer *players =
        court_tree_players(arena, school, court->side, latest_drafts(side), error);
    double steps = 0;
    if (players == NULL || !court_play(court, &trial, &players, 1, &steps, error))
        return false;
    for (size_t matchup = 0; matchup < request->matchup_count; matchup++) {
        Tally tally = {0};
        for (size_t i = matchup; i < count; i += request->matchup_count)
            tally_add(&tally, trial.verdicts[i].objective);
        school_note(school, "The objective %s%s is %.4g, over %s episodes.",
                    g_str_has_prefix(request->matchups[matchup].name, "against ") ? "" : "with ",
                    request->matchups[matchup].name, tally_mean(&tally),
                    number_grouped((unsigned long long)tally.count).text);
    }
    return true;
}

static bool run_tournament(Tournament *tournament, GError **error)
{
    School *school = tournament->school;
    for (size_t side = 0; side < school->side_count; side++) {
        if (!open_side(tournament, side, error))
            return false;
    }
    if (!play_turns(tournament, error))
        return false;
    for (Pupil *pupil = school->pupils; pupil < school->pupils + school->pupil_count; pupil++)
        pupil->drafts = latest_drafts(&tournament->sides[pupil->side]) + pupil->first_part;
    for (Side *side = tournament->sides; side < tournament->sides + school->side_count; side++) {
        if (school->request->matchup_count > 0 &&
            !court_count_shares(&side->court, latest_drafts(side), error))
            return false;
    }
    return note_matchups(tournament, tournament->sides, error);
}

GPtrArray *rounds_play(School *school, GError **error)
{
    int32_t teams[JUDGED_TEAM_LIMIT];
    Tournament tournament = {
        .school = school,
        .sides = ARENA_ARRAY(school->arena, Side, school->side_count),
        .is_self_play = school->request->matchup_count > 0 &&
                        (school->side_count > 1 || find_teams(school, 0, teams) > 1),
        .rivals = g_ptr_array_new(),
    };
    g_ptr_array_add(tournament.rivals, court_table_players(school->arena, school));
    for (Side *side = tournament.sides; side < tournament.sides + school->side_count; side++) {
        side->tables = g_ptr_array_new_with_free_func((GDestroyNotify)decision_table_free);
        side->champions = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    }
    bool is_done = run_tournament(&tournament, error);
    GPtrArray *result =
        is_done ? g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref) : NULL;
    for (Side *side = tournament.sides; side < tournament.sides + school->side_count; side++) {
        if (is_done)
            g_ptr_array_add(result, g_array_ref(side->champions->pdata[side->champions->len - 1]));
        g_ptr_array_unref(side->tables);
        g_ptr_array_unref(side->champions);
    }
    g_ptr_array_unref(tournament.rivals);
    return result;
}
