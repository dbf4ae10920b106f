/* Trees of a ladder of sizes are fitted to some episodes and scored on the others; the rung that
 * does best there, or a smaller one that does about as well, is then fitted to all. Episodes are
 * held out whole, with all who played in them, since neighbouring rows give each other away. */
#include "mine/imitate.h"

#include <math.h>

#include "btq_random.h"
#include "mine/cutting.h"
#include "mine/history.h"
#include "mine/ladder.h"
#include "mine/trim.h"

enum {
    FOLD_COUNT = 5,
    NO_FOLD = FOLD_COUNT,
    LONE_MATCH_PARTS = 10,
    ENOUGH_ROWS = 500000,     /* episodes past so many rows would add time and little else */
    ENOUGH_HELD_ROWS = 10000, /* no more folds are run once so many rows have been scored */
    DEFAULT_SIZE_LIMIT = 1023,
    SIZE_LIMIT = 16383,
    RUNG_LIMIT = 64,
};

/* By default a smaller tree may make this share more mistakes than the best. */
static const double MISTAKE_TOLERANCE = 0.01;

/* From this accuracy up the player is taken to follow rules, even those seen in only one episode.
 */
static const double RULED_ACCURACY = 0.98;

typedef struct {
    Arena *arena;
    const Replay *replay;
    const SynthesisGoal *goal;
    size_t sizes[RUNG_LIMIT]; /* falling */
    size_t rung_count;
    uint32_t *folds;   /* by match */
    size_t fold_count; /* that are run */
    double *held;      /* by match: its rows, if it is in one of those folds */
} Study;

/* One way to see the game: with history, or without. */
typedef struct {
    const Interface *interface;
    Repertoire repertoire;
    double *rights; /* by rung, then match */
} View;

typedef struct {
    const View *view;
    size_t rung;
} Pick;

typedef struct {
    const Study *study;
    View *view;
    uint32_t fold;
} FoldJob;

/* Deals the matches out to the folds in a random order, until they have rows enough. */
static void draw_folds(Study *study)
{
    const Replay *replay = study->replay;
    size_t count = replay->match_count;
    BtqRandom random = btq_random_start(study->goal->seed, BTQ_STREAM_SEARCH, 0);
    g_autofree uint32_t *order = g_new0(uint32_t, count);
    for (uint32_t match = 0; match < count; match++) {
        uint32_t other = btq_random_below(&random, match + 1);
        order[match] = order[other];
        order[other] = match;
    }
    study->folds = ARENA_ARRAY(study->arena, uint32_t, count);
    study->held = ARENA_ARRAY(study->arena, double, count);
    for (size_t episode = 0; episode < replay->episode_count; episode++)
        study->held[replay->matches[episode]] += stretch_length(replay->episodes[episode]);
    double rows[FOLD_COUNT + 1] = {0};
    double dealt = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t fold = dealt < ENOUGH_ROWS || i < FOLD_COUNT ? i % FOLD_COUNT : NO_FOLD;
        study->folds[order[i]] = fold;
        rows[fold] += study->held[order[i]];
        dealt += study->held[order[i]];
    }
    for (double held = 0; held < ENOUGH_HELD_ROWS && study->fold_count < MIN(FOLD_COUNT, count);)
        held += rows[study->fold_count++];
    for (size_t match = 0; match < count; match++)
        study->held[match] *= study->folds[match] < study->fold_count;
}

/* By episode. */
static bool *all_but_fold(const Study *study, uint32_t fold)
{
    const Replay *replay = study->replay;
    bool *is_counted = g_new(bool, replay->episode_count);
    for (size_t episode = 0; episode < replay->episode_count; episode++) {
        uint32_t own = study->folds[replay->matches[episode]];
        is_counted[episode] = own != fold && own != NO_FOLD;
    }
    return is_counted;
}

static void score_fold(const FoldJob *job, const Draft *draft, double *rights)
{
    const Replay *replay = job->study->replay;
    const Interface *interface = job->view->interface;
    for (size_t episode = 0; episode < replay->episode_count; episode++) {
        uint32_t match = replay->matches[episode];
        Stretch rows = replay->episodes[episode];
        for (uint32_t row = rows.first; job->study->folds[match] == job->fold && row < rows.end;
             row++) {
            const BtqValue *inputs = replay_inputs(replay, row);
            int32_t buckets[OBSERVATION_LIMIT];
            for (int32_t i = 0; i < interface->observation_count; i++)
                buckets[i] = observation_bucket(&interface->observations[i], inputs[i]);
            int32_t line = draft_next_action(draft, buckets, 0);
            while (line != NO_LINE &&
                   !interface_is_available(interface, inputs, draft->lines[line].action))
                line = draft_next_action(draft, buckets, line + 1);
            rights[match] += line != NO_LINE && draft->lines[line].action == replay->actions[row];
        }
    }
}

static void run_fold(void *data, void *user G_GNUC_UNUSED)
{
    const FoldJob *job = data;
    const Study *study = job->study;
    g_autofree bool *is_counted = all_but_fold(study, job->fold);
    g_auto(Ballot) ballot = ballot_new(study->replay, job->view->interface, is_counted);
    SynthesisGoal alone = {
        .seed = study->goal->seed, .thread_count = 1, .progress = study->goal->progress};
    g_auto(Ladder) ladder = {&ballot, &job->view->repertoire, &alone, {0}};
    g_auto(Draft) draft = {0};
    ladder_start(&ladder, study->sizes[0], CARE_BRIEF, &draft);
    for (size_t rung = 0; rung < study->rung_count && !progress_is_interrupted(alone.progress);
         rung++) {
        ladder_descend(&ladder, study->sizes[rung], CARE_BRIEF, &draft);
        score_fold(job, &draft, job->view->rights + rung * study->replay->match_count);
    }
}

static void validate(const Study *study, View *views, size_t view_count)
{
    FoldJob jobs[2 * FOLD_COUNT];
    GThreadPool *pool =
        g_thread_pool_new(run_fold, NULL, MAX(study->goal->thread_count, 1), true, NULL);
    for (size_t i = 0; i < view_count * study->fold_count; i++) {
        jobs[i] = (FoldJob){study, &views[i % view_count], (uint32_t)(i / view_count)};
        g_thread_pool_push(pool, &jobs[i], NULL);
    }
    g_thread_pool_free(pool, false, true);
}

/* The pick's accuracy less that of `rival`, which may be null; `spread` gets its standard error. */
static double compare(const Study *study, Pick pick, const Pick *rival, double *spread)
{
    size_t count = study->replay->match_count;
    g_autofree double *gaps = g_new(double, count);
    double gap = 0;
    double rows = 0;
    for (size_t match = 0; match < count; match++) {
        gaps[match] = pick.view->rights[pick.rung * count + match] -
                      (rival != NULL ? rival->view->rights[rival->rung * count + match] : 0);
        gap += gaps[match];
        rows += study->held[match];
    }
    double squares = 0;
    for (size_t match = 0; match < count; match++) {
        double residue = gaps[match] - gap / rows * study->held[match];
        squares += residue * residue;
    }
    *spread = sqrt(squares) / rows;
    return gap / rows;
}

static double accuracy(const Study *study, Pick pick)
{
    double spread = 0;
    return compare(study, pick, NULL, &spread);
}

/* Of equals, the smallest. */
static Pick best_rung(const Study *study, const View *view)
{
    Pick best = {view, 0};
    for (Pick pick = best; pick.rung < study->rung_count; pick.rung++)
        best = accuracy(study, pick) >= accuracy(study, best) ? pick : best;
    return best;
}

static Pick choose(const Study *study, const View *views, size_t view_count)
{
    Pick best = best_rung(study, &views[0]);
    Pick remembering = best_rung(study, &views[view_count - 1]);
    double spread = 0;
    double gain = compare(study, remembering, &best, &spread);
    if (gain > 2 * spread && gain > MISTAKE_TOLERANCE * (1 - accuracy(study, best)))
        best = remembering;
    const SynthesisGoal *goal = study->goal;
    for (Pick pick = {best.view, study->rung_count - 1}; pick.rung > best.rung; pick.rung--) {
        double loss = -compare(study, pick, &best, &spread);
        if (goal->has_tolerance
                ? loss <= goal->tolerance
                : goal->max_size == 0 &&
                      loss <= fmax(spread, MISTAKE_TOLERANCE * (1 - accuracy(study, best))))
            return pick;
    }
    return best;
}

static void report_trade_offs(const Study *study, Pick chosen, Imitation *imitation)
{
    TradeOff *trade_offs = ARENA_ARRAY(study->arena, TradeOff, study->rung_count);
    size_t count = 0;
    for (Pick pick = {chosen.view, study->rung_count}; pick.rung-- > 0;) {
        TradeOff next = {.size = study->sizes[pick.rung], .is_chosen = pick.rung == chosen.rung};
        next.objective = compare(study, pick, NULL, &next.margin);
        next.margin *= 1.96;
        if (count == 0 || next.is_chosen || next.objective != trade_offs[count - 1].objective)
            trade_offs[count++] = next;
    }
    imitation->trade_offs = trade_offs;
    imitation->trade_off_count = count;
}

static void fit_all(const Study *study, Pick pick, bool follows_rules, Draft *draft)
{
    g_autofree bool *is_counted = all_but_fold(study, NO_FOLD);
    g_auto(Ballot) ballot = ballot_new(study->replay, pick.view->interface, is_counted);
    g_auto(Ladder) ladder = {&ballot, &pick.view->repertoire, study->goal, {0}};
    size_t roomy = MIN(2 * study->sizes[pick.rung] + 4, study->sizes[0]);
    bool is_exact = ladder_start(&ladder, roomy, CARE_FULL, draft);
    if (is_exact && follows_rules && draft_size(draft) <= roomy)
        return;
    for (size_t rung = 0; rung <= pick.rung; rung++)
        ladder_descend(&ladder, study->sizes[rung], rung < pick.rung ? CARE_BRIEF : CARE_FULL,
                       draft);
    size_t size = draft_size(draft);
    draft_weed(draft, &ballot, ladder.repertoire);
    draft_prune(draft, &ballot, ladder.repertoire, size);
}

static View view_new(const Study *study, const Interface *interface)
{
    return (View){
        interface, repertoire_new(study->arena, interface),
        ARENA_ARRAY(study->arena, double, study->rung_count * study->replay->match_count)};
}

/* Odd, as the size of a tree of plain rules is. */
static size_t next_size(size_t size)
{
    return size > 18 ? (size * 7 / 10 - 1) | 1 : size > 1 ? (size - 2) | 1 : 0;
}

/* With only one match, stretches of it stand in for matches. The rows are shared. */
static const Replay *cut_into_matches(Arena *arena, const Replay *replay)
{
    Replay *cut = arena_copy(arena, replay, 1, sizeof *replay);
    cut->match_count = LONE_MATCH_PARTS;
    cut->episode_count = replay->episode_count * LONE_MATCH_PARTS;
    cut->episodes = ARENA_ARRAY(arena, Stretch, cut->episode_count);
    cut->matches = ARENA_ARRAY(arena, uint32_t, cut->episode_count);
    for (size_t i = 0; i < cut->episode_count; i++) {
        Stretch whole = replay->episodes[i / LONE_MATCH_PARTS];
        uint32_t part = cut->matches[i] = i % LONE_MATCH_PARTS;
        cut->episodes[i] =
            (Stretch){whole.first + stretch_length(whole) * part / LONE_MATCH_PARTS,
                      whole.first + stretch_length(whole) * (part + 1) / LONE_MATCH_PARTS};
    }
    return cut;
}

Imitation imitate(Arena *arena, const Replay *replay, int32_t depth, const SynthesisGoal *goal)
{
    if (replay->match_count == 1)
        replay = cut_into_matches(arena, replay);
    Study study = {.arena = arena, .replay = replay, .goal = goal};
    for (size_t size = goal->max_size > 0 ? MIN(goal->max_size, SIZE_LIMIT) : DEFAULT_SIZE_LIMIT;
         size > 0; size = next_size(size))
        study.sizes[study.rung_count++] = size;
    draw_folds(&study);
    progress_show(goal->progress, "finding bucket edges");
    g_autofree bool *is_counted = all_but_fold(&study, NO_FOLD);
    const Interface *interface = cutting_find_edges(arena, replay, is_counted);
    View views[] = {
        view_new(&study, depth > 0 ? history_with_depth(arena, interface, 0) : interface),
        view_new(&study, interface)};
    Imitation imitation = {0};
    progress_show(goal->progress, "trying sizes on episodes that are held out");
    validate(&study, views, depth > 0 ? 2 : 1);
    Pick pick = choose(&study, views, depth > 0 ? 2 : 1);
    report_trade_offs(&study, pick, &imitation);
    progress_show(goal->progress, "fitting the tree to all the episodes");
    fit_all(&study, pick, !goal->has_tolerance && accuracy(&study, pick) >= RULED_ACCURACY,
            &imitation.draft);
    imitation.interface = pick.view->interface;
    return imitation;
}
