/* A round merges one motif. Rounds come in passes, which share one count of the seeds; a pass that
 * merges nothing is the last.
 *
 * In the paper, whatever followed any site may follow the merged sequence, wherever it is reached.
 * That loses which continuation went with which beginning, and each round multiplies the tree's
 * expanded size. Here a motif is a subtree that returns to its caller, and continuations are
 * gathered under one selector only where all that went before is shared too. */
#include "mine/reduce.h"

#include <math.h>

#include "base/numbers.h"
#include "mine/discover.h"
#include "mine/ranges.h"
#include "mine/recall.h"
#include "mine/script.h"
#include "tree/lower.h"

enum { PASS_SEEDS = 32 };

/* The threshold is measured again once the free rows are down to this share. */
static const double THRESHOLD_SHARE = 0.6;

typedef struct {
    Arena *arena;
    const ReductionGoal *goal;
    Corpus *corpus;
    Script *script;
    Aligner *aligner;
    BtqRandom random;
    const Ranks *whole;
    GHashTable *spent;        /* the keys of seeds that came to nothing */
    GArray *motifs;           /* of Motif */
    uint32_t *symbols, *ends; /* for script_replace */
    Threshold threshold;
    size_t threshold_rows; /* how many were free when it was measured */
    size_t nodes, lost, added;
    /* How much more the tree may grow, with subtrees expanded, and still be compiled. */
    int64_t expansion_room;
} Reducer;

/* What merging some sites comes to. */
typedef struct {
    size_t saved, lost, added;
    int64_t expansion;
} Balance;

/* Drops the sites that would lose more than they save, or more than may still be lost. */
static Balance select_sites(const Reducer *reducer, const Node *root, GArray *sites)
{
    const Replay *replay = reducer->corpus->replay;
    size_t allowed = (size_t)((1 - reducer->goal->least_fidelity) * (double)replay->row_count);
    int64_t nodes = (int64_t)tree_measure(root).nodes;
    Balance balance = {0};
    guint kept = 0;
    for (guint i = 0; i < sites->len; i++) {
        Site site = g_array_index(sites, Site, i);
        uint32_t length = stretch_length(site.rows);
        Recall recall = recall_rows(replay, root, site.rows);
        size_t lost = length - recall.kept;
        int64_t expansion = balance.expansion + 1 + nodes - length;
        if (recall.kept < 2 || lost + recall.added > recall.kept ||
            reducer->lost + balance.lost + lost > allowed || expansion > reducer->expansion_room)
            continue;
        balance = (Balance){balance.saved + length - 1, balance.lost + lost,
                            balance.added + recall.added, expansion};
        g_array_index(sites, Site, kept++) = site;
    }
    g_array_set_size(sites, kept);
    return balance;
}

static const char *join_texts(Arena *arena, const Merger *merger)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < merger->step_count; i++)
        g_string_append_printf(text, "%s%s", i > 0 ? " " : "", merger->steps[i].text);
    return arena_string(arena, text->str, text->len);
}

static void record_motif(Reducer *reducer, const Merger *merger, const GArray *sites,
                         Balance balance, double score)
{
    Arena *arena = reducer->arena;
    const char *doc = arena_printf(arena, "Played %s times.", number_grouped(sites->len).text);
    uint32_t symbol =
        script_add_tree(reducer->script, "motif", reducer->motifs->len + 1, merger->root, doc);
    const Stretch *episodes = reducer->corpus->replay->episodes;
    g_autofree Stretch *rows = g_new(Stretch, sites->len);
    MotifSite *places = ARENA_ARRAY(arena, MotifSite, sites->len);
    for (guint i = 0, episode = 0; i < sites->len; i++) {
        rows[i] = g_array_index(sites, Site, i).rows;
        while (episodes[episode].end < rows[i].end)
            episode++;
        uint32_t start = episodes[episode].first;
        places[i] = (MotifSite){episode, {rows[i].first - start, rows[i].end - start}};
        reducer->symbols[rows[i].first] = symbol;
        reducer->ends[rows[i].first] = rows[i].end;
    }
    corpus_take(reducer->corpus, rows, sites->len);
    reducer->nodes = reducer->nodes + tree_measure(merger->root).nodes - balance.saved;
    reducer->lost += balance.lost;
    reducer->added += balance.added;
    reducer->expansion_room -= balance.expansion;
    const Node *call = reducer->script->symbols->pdata[symbol];
    Motif motif = {call->subtree->name,
                   join_texts(arena, merger),
                   merger->steps,
                   merger->step_count,
                   places,
                   sites->len,
                   score,
                   reducer->threshold.score,
                   reducer->nodes,
                   balance.lost,
                   g_get_monotonic_time()};
    g_array_append_val(reducer->motifs, motif);
}

static bool merge_discovery(Reducer *reducer, const Discovery *discovery)
{
    const Corpus *corpus = reducer->corpus;
    g_autoptr(GArray) sites = g_array_new(false, false, sizeof(Site));
    pattern_align(reducer->aligner, &discovery->pattern, corpus, corpus->free, sites);
    Merger merger = {0};
    Balance balance = {0};
    /* The second time, the weights and ranges are those of the sites that were selected. */
    for (guint turn = 0, merged = 0; turn < 2 && merged != sites->len; turn++) {
        merged = sites->len;
        merger =
            merge_sites(reducer->arena, corpus, reducer->whole, discovery->pattern.width, sites);
        balance = select_sites(reducer, merger.root, sites);
    }
    if (sites->len < 2 || balance.saved <= tree_measure(merger.root).nodes)
        return false;
    record_motif(reducer, &merger, sites, balance, discovery->score);
    return true;
}

static bool is_over(const Reducer *reducer)
{
    const ReductionGoal *goal = reducer->goal;
    return progress_is_interrupted(goal->progress) ||
           (goal->round_limit > 0 && reducer->motifs->len >= goal->round_limit);
}

static void show_progress(const Reducer *reducer)
{
    g_autofree char *line = g_strdup_printf("merged %u motifs, %s nodes left", reducer->motifs->len,
                                            number_grouped(reducer->nodes).text);
    progress_show(reducer->goal->progress, line);
}

/* Gives whether it merged any motif. */
static bool run_pass(Reducer *reducer)
{
    Corpus *corpus = reducer->corpus;
    corpus_refresh(corpus, &reducer->random);
    size_t free_rows = stretches_length(corpus->free);
    if ((double)free_rows <= THRESHOLD_SHARE * (double)reducer->threshold_rows) {
        reducer->threshold = (Threshold){0};
        reducer->threshold_rows = free_rows;
    }
    guint before = reducer->motifs->len;
    g_autoptr(GArray) seeds = seeds_find(corpus, reducer->spent, PASS_SEEDS);
    for (guint i = 0; i < seeds->len && !is_over(reducer); i++) {
        const Seed *seed = &g_array_index(seeds, Seed, i);
        Discovery discovery = discover_from_seed(reducer->aligner, corpus, seed, &reducer->random);
        if (threshold_is_passed(&reducer->threshold, discovery.score, reducer->aligner, corpus,
                                &reducer->random) &&
            merge_discovery(reducer, &discovery))
            show_progress(reducer);
        else if (isfinite(discovery.score))
            g_hash_table_add(reducer->spent, g_memdup2(&seed->key, sizeof seed->key));
    }
    return reducer->motifs->len > before;
}

static const Ranks *ranges_of_replay(Arena *arena, const Replay *replay)
{
    g_autoptr(GArray) rows = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t row = 0; row < replay->row_count; row++)
        g_array_append_val(rows, row);
    return ranges_of_rows(arena, replay, rows);
}

/* A log too long for any such tree to be compiled puts no bound on it. */
static int64_t room_to_expand(size_t initial_nodes)
{
    int64_t room = EXPANDED_NODE_LIMIT - (int64_t)(initial_nodes + initial_nodes / 2);
    return room > 0 ? room : INT64_MAX;
}

static Behavior write_behavior(Arena *arena, const Script *script, const Node *root)
{
    const Tree **trees = ARENA_ARRAY(arena, const Tree *, script->trees->len + 1);
    trees[0] = arena_copy(arena, &(Tree){.name = "main", .instance = EVERY_INSTANCE, .root = root},
                          1, sizeof(Tree));
    for (guint i = 0; i < script->trees->len; i++)
        trees[i + 1] = script->trees->pdata[i];
    return (Behavior){script->replay->interface, trees, script->trees->len + 1};
}

static size_t count_expanded(const Node *node)
{
    if (node->kind == NODE_SUBTREE)
        return 1 + count_expanded(node->subtree->root);
    size_t count = 1;
    for (size_t i = 0; i < node->child_count; i++)
        count += count_expanded(node->children[i]);
    return count;
}

static void finish(Reducer *reducer, Reduction *reduction)
{
    Script *script = reducer->script;
    script_replace(script, reducer->symbols, reducer->ends);
    /* Many episodes must be grouped somehow, and by their beginnings it costs no nodes. */
    if (reducer->motifs->len > 0 || !fork_is_flat(script->root->branches->len, FORK_WORDS))
        script_join(script);
    const Node *root = script_write(script, false);
    reduction->joined_nodes = tree_measure(root).nodes;
    if (!is_over(reducer) && script_fold(script, &reducer->random))
        root = script_write(script, true);
    reduction->behavior = write_behavior(reducer->arena, script, root);
    reduction->expanded_nodes = count_expanded(root);
    reduction->motifs =
        arena_copy(reducer->arena, reducer->motifs->data, reducer->motifs->len, sizeof(Motif));
    reduction->motif_count = reducer->motifs->len;
    reduction->lost = reducer->lost;
    reduction->added = reducer->added;
    double kept = (double)(script->replay->row_count - reducer->lost);
    reduction->fidelity = kept / (double)script->replay->row_count;
    reduction->precision = kept / (kept + (double)reducer->added);
}

Reduction reduce_by_motifs(Arena *arena, const Replay *replay, const ReductionGoal *goal)
{
    Reduction reduction = {0};
    g_autoptr(Corpus) corpus = corpus_new(replay, goal->likeness);
    g_autoptr(Script) script = script_new(arena, replay);
    g_autoptr(Aligner) aligner = aligner_new();
    g_autoptr(GHashTable) spent = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    g_autoptr(GArray) motifs = g_array_new(false, false, sizeof(Motif));
    Reducer reducer = {
        .arena = arena,
        .goal = goal,
        .corpus = corpus,
        .script = script,
        .aligner = aligner,
        .random = btq_random_start(goal->seed, BTQ_STREAM_SEARCH, 0),
        .whole = ranges_of_replay(arena, replay),
        .spent = spent,
        .motifs = motifs,
        .symbols = ARENA_ARRAY(arena, uint32_t, replay->row_count),
        .ends = ARENA_ARRAY(arena, uint32_t, replay->row_count),
        .threshold_rows = SIZE_MAX,
        .nodes = replay_node_count(replay),
        .expansion_room = room_to_expand(replay_node_count(replay)),
    };
    while (!is_over(&reducer) && run_pass(&reducer))
        continue;
    finish(&reducer, &reduction);
    return reduction;
}
