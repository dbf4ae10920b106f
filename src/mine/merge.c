/* A column becomes an action, or a `random` of its actions weighted by how many sites had each. An
 * optional one is guarded where the observations tell when it was taken, and is otherwise left to
 * chance as well. A transposition becomes a `parallel`. */
#include "mine/merge.h"

#include "mine/ranges.h"
#include "mine/recall.h"
#include "mine/transpose.h"

typedef struct {
    Arena *arena;
    const Corpus *corpus;
    const GArray *sites;
    int32_t width;
    GArray *takers;   /* of uint32_t: the rows at which the step in hand was taken */
    GArray *skippers; /* likewise, those at which it would have been */
    GString *text;
} Merging;

static void add_name(const Merging *merging, const char *before, uint8_t letter)
{
    g_string_append_printf(merging->text, "%s%s", before,
                           merging->corpus->replay->interface->actions[letter].name);
}

static Node *word_node(const Merging *merging, const char *before, const Word *word)
{
    Node *actions[WORD_LIMIT] = {0};
    for (int32_t i = 0; i < word->length; i++) {
        actions[i] = node_action(merging->arena, word->letters[i]);
        add_name(merging, i == 0 ? before : " ", word->letters[i]);
    }
    return word->length == 1 ? actions[0]
                             : node_composite(merging->arena, NODE_SEQUENCE,
                                              (const Node *const *)actions, (size_t)word->length);
}

static Node *merge_transposition(const Merging *merging, const Transposition *transposition)
{
    for (guint i = 0; i < merging->sites->len; i++) {
        Stretch rows = site_rows_in(&g_array_index(merging->sites, Site, i), transposition->first,
                                    transposition->end);
        for (uint32_t row = rows.first; row < rows.end; row++)
            g_array_append_val(merging->takers, row);
    }
    const Node *children[2];
    children[0] = word_node(merging, "{", &transposition->mover);
    children[1] = word_node(merging, ", ", &transposition->rest);
    g_string_append_c(merging->text, '}');
    Node *node = node_composite(merging->arena, NODE_PARALLEL, children, 2);
    node->number = 2;
    return node;
}

static void sort_sites(const Merging *merging, int32_t number, const Column *column)
{
    const Corpus *corpus = merging->corpus;
    for (guint i = 0; i < merging->sites->len; i++) {
        const Site *site = &g_array_index(merging->sites, Site, i);
        uint32_t row = site_rows_in(site, number, number + 1).first;
        row = row_within_episode(corpus->replay, site->rows, row);
        if (site->places[number] == SKIPPED)
            g_array_append_val(merging->skippers, row);
        else if (memchr(column->letters, corpus->letters[row], (size_t)column->count) != NULL)
            g_array_append_val(merging->takers, row);
    }
}

/* `pass_count` is the weight of doing nothing. */
static Node *choice_node(const Merging *merging, const Column *column, const uint32_t *counts,
                         size_t pass_count)
{
    Arena *arena = merging->arena;
    Node *children[CHOICE_LIMIT + 1] = {0};
    float weights[CHOICE_LIMIT + 1];
    size_t count = 0;
    for (; count < (size_t)column->count; count++) {
        children[count] = node_action(arena, column->letters[count]);
        weights[count] = (float)counts[column->letters[count]];
    }
    if (pass_count > 0) {
        children[count] = node_check(arena, condition_constant(arena, true));
        weights[count++] = (float)pass_count;
    }
    if (count == 1)
        return children[0];
    Node *node = node_composite(arena, NODE_RANDOM, (const Node *const *)children, count);
    node->weights = arena_copy(arena, weights, count, sizeof *weights);
    return node;
}

/* Null unless it errs less often on the sites than a weighted coin would. */
static const Condition *find_guard(const Merging *merging)
{
    const Replay *replay = merging->corpus->replay;
    size_t missed = 0;
    const Condition *guard = ranges_separate(
        merging->arena, replay, ranges_of_rows(merging->arena, replay, merging->takers),
        merging->skippers, &missed);
    double takers = merging->takers->len;
    double skippers = merging->skippers->len;
    return (double)missed < 2 * takers * skippers / (takers + skippers) ? guard : NULL;
}

/* Null if too few sites have anything there. */
static Node *merge_column(const Merging *merging, int32_t number)
{
    uint32_t counts[ACTION_LIMIT];
    size_t skip_count =
        sites_count_column(merging->corpus, merging->sites, number, merging->width, counts);
    Column column = column_from_counts(merging->corpus, counts, skip_count);
    if (column.count == 0)
        return NULL;
    sort_sites(merging, number, &column);
    for (int32_t i = 0; i < column.count; i++)
        add_name(merging, i > 0 ? "|" : column.count > 1 ? "(" : "", column.letters[i]);
    g_string_append_printf(merging->text, "%s%s", column.count > 1 ? ")" : "",
                           column.skipping > 0 ? "?" : "");
    if (column.skipping == 0)
        return choice_node(merging, &column, counts, 0);
    const Condition *guard = find_guard(merging);
    if (guard == NULL)
        return choice_node(merging, &column, counts, skip_count);
    const Node *guarded =
        node_when(merging->arena, guard, choice_node(merging, &column, counts, 0));
    return node_composite(merging->arena, NODE_SUCCEED, &guarded, 1);
}

Merger merge_sites(Arena *arena, const Corpus *corpus, const Ranks *whole, int32_t width,
                   const GArray *sites)
{
    g_autoptr(GArray) takers = g_array_new(false, false, sizeof(uint32_t));
    g_autoptr(GArray) skippers = g_array_new(false, false, sizeof(uint32_t));
    g_autoptr(GString) text = g_string_new(NULL);
    Merging merging = {arena, corpus, sites, width, takers, skippers, text};
    MotifStep *steps = ARENA_ARRAY(arena, MotifStep, (size_t)width);
    const Node *nodes[WIDTH_LIMIT];
    size_t count = 0;
    for (int32_t column = 0; column < width;) {
        g_array_set_size(takers, 0);
        g_array_set_size(skippers, 0);
        g_string_truncate(text, 0);
        Transposition transposition;
        bool is_moved = transposition_find(corpus, sites, column, width, &transposition);
        Node *node = is_moved ? merge_transposition(&merging, &transposition)
                              : merge_column(&merging, column);
        column = is_moved ? transposition.end : column + 1;
        if (node == NULL)
            continue;
        const Ranks *ranges = ranges_of_rows(arena, corpus->replay, takers);
        node->comment = ranges_describe(arena, corpus->replay->interface, ranges, whole);
        nodes[count] = node;
        steps[count++] = (MotifStep){node, arena_string(arena, text->str, text->len), ranges};
    }
    return (Merger){count == 1 ? nodes[0] : node_composite(arena, NODE_SEQUENCE, nodes, count),
                    steps, count};
}
