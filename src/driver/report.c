#include "driver/report.h"

#include <string.h>

#include "base/plural.h"

enum {
    USE_TURNS = 100000,
    REPLAY_TICKS = 2000,
    HAND_WRITTEN_LIMIT = 6,
    /* The spec's own trees together play this share of the training's steps, within these bounds
     * for each. */
    TRAINING_DIVISOR = 4,
    WINS_MULTIPLIER = 3,
    LEAST_TURNS = 100000,
    MOST_TURNS = 8000000
};

typedef struct {
    const Session *session;
    const Game *game;
    const Comparison *comparison;
    GArray *trees;   /* of PageTree */
    GArray *figures; /* of PageFigure */
} Gatherer;

bool record_episode(const Session *session, const Game *game, const BtqPlayer *players,
                    int32_t tick_limit, Recording *replay, GError **error)
{
    BtqMatch match = {.players = players,
                      .seed = session->seed,
                      .first_episode = BTQ_EVALUATION_EPISODES,
                      .tick_limit = tick_limit};
    bool is_played =
        recording_make(session->arena, game->simulator, &game->spec, match, replay, error);
    replay->trees = seated_trees(session->arena, game->spec.model, players);
    return is_played;
}

static PageTree *find_or_add_tree(const Gatherer *gatherer, SeatTree seated)
{
    for (guint index = 0; index < gatherer->trees->len; index++) {
        if (g_array_index(gatherer->trees, PageTree, index).tree == seated.tree)
            return &g_array_index(gatherer->trees, PageTree, index);
    }
    bool is_in_spec = false;
    const TreeFile *own = gatherer->game->spec.trees;
    for (int32_t agent = 0; agent < own->behavior_count; agent++)
        is_in_spec |= seated.tree == behavior_find_tree(&own->behaviors[agent], seated.tree->name,
                                                        seated.tree->instance);
    PageTree tree = {seated.interface, seated.tree,
                     .origin = is_in_spec ? "hand-written" : "opponent"};
    g_array_append_val(gatherer->trees, tree);
    return &g_array_index(gatherer->trees, PageTree, gatherer->trees->len - 1);
}

static void hear_status(void *user, const BtqMove *move, BtqStatus status)
{
    double **uses = user;
    if (uses[move->seat] != NULL && move->leaf >= 0 && status != BTQ_FAILURE)
        uses[move->seat][move->leaf]++;
}

/* Puts the line-up's trees on the page, and counts the leaves of those that have no counts yet. */
static bool count_uses(const Gatherer *gatherer, const BtqPlayer *players, GError **error)
{
    Arena *arena = gatherer->session->arena;
    const Model *model = gatherer->game->spec.model;
    const SeatTree *seated = seated_trees(arena, model, players);
    double **uses = ARENA_ARRAY(arena, double *, model->seat_count);
    g_autoptr(GHashTable) fresh = g_hash_table_new(NULL, NULL);
    for (int32_t seat = 0; seat < model->seat_count; seat++) {
        PageTree *tree =
            seated[seat].tree != NULL ? find_or_add_tree(gatherer, seated[seat]) : NULL;
        if (tree != NULL && tree->uses == NULL) {
            double *counts =
                ARENA_ARRAY(arena, double, outline_of(arena, tree->tree->root).leaf_count);
            g_hash_table_insert(fresh, (void *)tree->tree, counts);
            tree->uses = counts;
        }
        uses[seat] = g_hash_table_lookup(fresh, seated[seat].tree);
    }
    BtqObserver observer = {.after_action = hear_status, .user = uses};
    EvaluationPlan plan = {.players = players,
                           .episodes = evaluation_sample_size(gatherer->session),
                           .turn_budget = USE_TURNS,
                           .observer = &observer};
    return g_hash_table_size(fresh) == 0 ||
           evaluate(gatherer->session, gatherer->game, &plan, &(Evaluation){0}, error);
}

static void add_figure(const Gatherer *gatherer, const char *name, const Evaluation *evaluation)
{
    PageFigure figure = {name, evaluation_objective(evaluation), evaluation_margin(evaluation),
                         arena_printf(gatherer->session->arena, "%s",
                                      count_text((double)evaluation->episodes, "episode").text)};
    g_array_append_val(gatherer->figures, figure);
}

static void list_whole_trees(const Behavior *behavior, GPtrArray *names)
{
    for (size_t index = 0; index < behavior->tree_count; index++) {
        const Tree *tree = behavior->trees[index];
        if (!tree_has_hole(tree) && names->len < HAND_WRITTEN_LIMIT &&
            !g_ptr_array_find_with_equal_func(names, tree->name, g_str_equal, NULL))
            g_ptr_array_add(names, (char *)tree->name);
    }
}

/* A tree that was written as part of another may not fit every seat, or may break the game's rules
 * when it plays alone. It is then left out. */
static bool score_own_trees(const Gatherer *gatherer, uint64_t turn_budget, GError **error)
{
    const Session *session = gatherer->session;
    const Game *game = gatherer->game;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (int32_t number = 0; number < game->spec.model->agent_count; number++) {
        const Agent *agent = game->spec.model->agents[number];
        bool is_judged = false;
        for (int32_t index = 0; index < agent->instance_count; index++)
            is_judged |= game->players[agent->first_seat + index].is_judged;
        if (is_judged)
            list_whole_trees(&game->spec.trees->behaviors[number], names);
    }
    for (guint index = 0; index < names->len; index++) {
        Policy policy = {.name = names->pdata[index], .is_spec_tree = true};
        uint64_t turns = turn_budget / names->len;
        EvaluationPlan plan = {.episodes = session->compared_episodes,
                               .turn_budget = CLAMP(turns, LEAST_TURNS, MOST_TURNS)};
        plan.players = comparison_line_up(session, game, gatherer->comparison, &policy, NULL);
        Evaluation evaluation;
        g_autoptr(GError) ignored = NULL;
        if (plan.players != NULL && evaluate(session, game, &plan, &evaluation, &ignored) &&
            count_uses(gatherer, plan.players, &ignored))
            add_figure(gatherer, arena_printf(session->arena, "%s (hand-written)", policy.name),
                       &evaluation);
    }
    return !progress_is_interrupted(session->simulator.progress) ||
           error_set(error, ERROR_INTERRUPTED, "interrupted");
}

static bool gather_play(const Gatherer *gatherer, const Training *training, Page *page,
                        GError **error)
{
    const Session *session = gatherer->session;
    const Comparison *comparison = gatherer->comparison;
    const BtqTableFile *qtable = training->tables.qtable;
    Recording *replay = ARENA_NEW(session->arena, Recording);
    page->replay = replay;
    uint64_t budget = qtable != NULL ? qtable->steps / TRAINING_DIVISOR : 0;
    /* A win rate needs many games, and a search for wins has played far more than these. */
    if (comparison->tree.objective == BTQ_BY_WINS && page->option_count > 0)
        budget = MAX(budget, WINS_MULTIPLIER * comparison->tree.turns);
    add_figure(gatherer, "The tree", &comparison->tree);
    add_figure(gatherer, "The table", &comparison->table);
    const BtqPlayer *players =
        comparison_line_up(session, gatherer->game, comparison, &comparison->rivals, error);
    if (players == NULL || !count_uses(gatherer, players, error) ||
        !rewards_measure(session, gatherer->game, players, &page->earnings, error) ||
        !record_episode(session, gatherer->game, players, REPLAY_TICKS, replay, error) ||
        !score_own_trees(gatherer, budget, error))
        return false;
    add_figure(gatherer, "Random play", &comparison->random);
    return true;
}

static void add_learned_trees(const Gatherer *gatherer, const TreeFile *file, const MaxQFile *maxq)
{
    size_t count = 0;
    PageTree *trees = page_main_trees(gatherer->session->arena, file, &count);
    for (PageTree *tree = trees; tree < trees + count; tree++)
        tree->table = maxq_find(maxq, tree->interface->name, tree->tree->instance);
    g_array_append_vals(gatherer->trees, trees, (guint)count);
}

static void add_options(Arena *arena, const Synthesis *synthesis, Page *page)
{
    PageOption *options = ARENA_ARRAY(arena, PageOption, synthesis->option_count);
    for (size_t index = 0; index < synthesis->option_count; index++) {
        const TradeOff *option = &synthesis->options[index].trade_off;
        options[index] = (PageOption){option->size, option->objective, option->margin,
                                      option->is_chosen, synthesis->options[index].trees};
    }
    page->options = options;
    page->option_count = synthesis->option_count;
}

static void add_curve(Arena *arena, const GArray *curve, Page *page)
{
    PagePoint *points = ARENA_ARRAY(arena, PagePoint, curve->len);
    for (guint index = 0; index < curve->len; index++) {
        CurvePoint point = g_array_index(curve, CurvePoint, index);
        points[index] = (PagePoint){(double)point.steps, point.value};
    }
    page->curve =
        (PageCurve){"Learning",
                    "steps of training",
                    arena_printf(arena, "The table's %s as it learned, from short trials.",
                                 page->objective_name),
                    page->is_rate,
                    points,
                    curve->len};
}

static void add_notes(Arena *arena, const TreeResult *result, Page *page)
{
    const char **notes = ARENA_ARRAY(arena, const char *, result->synthesis.note_count + 1);
    if (result->comparison.rewards_mislead)
        notes[page->note_count++] =
            arena_printf(arena,
                         "The rewards mislead: training raised the return, but the table's %s "
                         "stayed near that of random play.",
                         page->objective_name);
    for (size_t index = 0; index < result->synthesis.note_count; index++)
        notes[page->note_count++] = result->synthesis.notes[index];
    page->notes = notes;
}

static const char *subtitle(const Session *session, const BtqTableFile *qtable)
{
    g_autoptr(GString) text = g_string_new(NULL);
    if (qtable != NULL)
        g_string_printf(text, "Trained for %s in %s. ",
                        count_text((double)qtable->steps, "step").text,
                        count_text((double)qtable->episodes, "episode").text);
    g_string_append_printf(text, "Seed %llu", (unsigned long long)session->seed);
    if (session->profile != NULL)
        g_string_append_printf(text, ", profile %s", session->profile);
    for (const char *const *define = session->defines; define && *define != NULL; define++)
        g_string_append_printf(text, ", %s", *define);
    return arena_printf(session->arena, "%s.", text->str);
}

bool report_write(const Session *session, const Game *game, const Training *training,
                  const TreeResult *result, const char *path, GError **error)
{
    Arena *arena = session->arena;
    g_autoptr(GArray) trees = g_array_new(FALSE, FALSE, sizeof(PageTree));
    g_autoptr(GArray) figures = g_array_new(FALSE, FALSE, sizeof(PageFigure));
    g_autofree char *title = g_path_get_basename(game->path);
    Gatherer gatherer = {session, game, &result->comparison, trees, figures};
    Page page = {.title = title,
                 .subtitle = subtitle(session, training->tables.qtable),
                 .objective_name = result->synthesis.objective_name,
                 .is_rate = objective_is_rate(result->synthesis.objective_name)};
    add_learned_trees(&gatherer, result->written, training->tables.maxq);
    add_options(arena, &result->synthesis, &page);
    add_notes(arena, result, &page);
    if (training->curve != NULL)
        add_curve(arena, training->curve, &page);
    if (result->was_played && !gather_play(&gatherer, training, &page, error))
        return false;
    page.trees = (const PageTree *)(void *)trees->data;
    page.tree_count = trees->len;
    page.figures = (const PageFigure *)(void *)figures->data;
    page.figure_count = figures->len;
    return page_write(&page, path, error);
}
