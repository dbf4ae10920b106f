/* Building, joining and writing passages. */
#include "mine/script.h"

#include "mine/interfaces.h"

enum { LEAST_REPEAT = 3, JOIN_NODES = 2 };

static void passage_free(void *data)
{
    Passage *passage = data;
    g_array_unref(passage->entries);
    g_ptr_array_unref(passage->branches);
}

static Passage *add_passage(Script *script, Token *tokens, size_t length)
{
    Passage *passage = ARENA_NEW(script->arena, Passage);
    *passage =
        (Passage){tokens, length, g_array_new(false, false, sizeof(uint32_t)), g_ptr_array_new()};
    g_ptr_array_add(script->passages, passage);
    return passage;
}

Script *script_new(Arena *arena, const Replay *replay)
{
    Script *script = g_new(Script, 1);
    *script = (Script){arena,
                       replay,
                       g_ptr_array_new(),
                       g_ptr_array_new(),
                       g_ptr_array_new_with_free_func(passage_free),
                       NULL,
                       false};
    for (int32_t action = 0; action < replay->interface->action_count; action++)
        g_ptr_array_add(script->symbols, node_action(arena, action));
    Token *tokens = ARENA_ARRAY(arena, Token, replay->row_count);
    for (uint32_t row = 0; row < replay->row_count; row++)
        tokens[row] = (Token){(uint32_t)replay->actions[row], row};
    script->root = add_passage(script, NULL, 0);
    for (size_t i = 0; i < replay->episode_count; i++) {
        Stretch episode = replay->episodes[i];
        Passage *passage = add_passage(script, tokens + episode.first, stretch_length(episode));
        g_array_append_val(passage->entries, episode.first);
        g_ptr_array_add(script->root->branches, passage);
    }
    return script;
}

void script_free(Script *script)
{
    if (script == NULL)
        return;
    g_ptr_array_unref(script->symbols);
    g_ptr_array_unref(script->trees);
    g_ptr_array_unref(script->passages);
    g_free(script);
}

uint32_t script_add_tree(Script *script, const char *stem, size_t number, const Node *root,
                         const char *doc)
{
    const char *name = interface_free_name(script->arena, script->replay->interface,
                                           arena_printf(script->arena, "%s_%zu", stem, number));
    Tree *tree = ARENA_NEW(script->arena, Tree);
    *tree = (Tree){.name = name, .doc = doc, .instance = EVERY_INSTANCE, .root = root};
    g_ptr_array_add(script->trees, tree);
    g_ptr_array_add(script->symbols, node_subtree(script->arena, tree));
    return script->symbols->len - 1;
}

void script_replace(Script *script, const uint32_t *symbols, const uint32_t *ends)
{
    for (guint i = 0; i < script->passages->len; i++) {
        Passage *passage = script->passages->pdata[i];
        size_t kept = 0;
        for (size_t at = 0; at < passage->length;) {
            Token token = passage->tokens[at];
            bool is_site = ends[token.row] > 0;
            passage->tokens[kept++] = is_site ? (Token){symbols[token.row], token.row} : token;
            at += is_site ? ends[token.row] - token.row : 1;
        }
        passage->length = kept;
    }
}

static int compare_beginnings(const void *first, const void *second)
{
    uint32_t left = (*(const Passage *const *)first)->tokens[0].symbol;
    uint32_t right = (*(const Passage *const *)second)->tokens[0].symbol;
    return (left > right) - (left < right);
}

/* How far the passages run alike. One that just ends differs from none. */
static size_t shared_length(Passage *const *group, size_t count, const Passage **longest)
{
    *longest = group[0];
    for (size_t i = 1; i < count; i++)
        *longest = group[i]->length > (*longest)->length ? group[i] : *longest;
    for (size_t at = 0; at < (*longest)->length; at++) {
        for (size_t i = 0; i < count; i++) {
            if (at < group[i]->length &&
                group[i]->tokens[at].symbol != (*longest)->tokens[at].symbol)
                return at;
        }
    }
    return (*longest)->length;
}

/* The passage that they share, with the rest of each as a branch; null if that saves nothing. */
static Passage *join_group(Script *script, Passage *const *group, size_t count, bool may_fork)
{
    const Passage *longest = NULL;
    size_t length = shared_length(group, count, &longest);
    size_t shared = 0;
    for (size_t i = 0; i < count; i++)
        shared += MIN(length, group[i]->length);
    if (length < longest->length && (!may_fork || shared - length <= JOIN_NODES))
        return NULL;
    Passage *trunk = add_passage(script, longest->tokens, length);
    for (size_t i = 0; i < count; i++) {
        Passage *passage = group[i];
        g_array_append_vals(trunk->entries, passage->entries->data, 1);
        passage->tokens += MIN(length, passage->length);
        passage->length -= MIN(length, passage->length);
        if (passage->length > 0) {
            g_array_index(passage->entries, uint32_t, 0) = passage->tokens[0].row;
            g_ptr_array_add(trunk->branches, passage);
        }
    }
    return trunk;
}

static void join_branches(Script *script, Passage *passage, int32_t words)
{
    g_autoptr(GPtrArray) apart = passage->branches;
    g_ptr_array_sort(apart, compare_beginnings);
    Passage **all = (Passage **)apart->pdata;
    passage->branches = g_ptr_array_new();
    for (guint first = 0, end = 0; first < apart->len; first = end) {
        while (end < apart->len && all[end]->tokens[0].symbol == all[first]->tokens[0].symbol)
            end++;
        bool may_fork = words - fork_words(apart->len, words) >= fork_words(end - first, 0);
        Passage *trunk =
            end - first > 1 ? join_group(script, all + first, end - first, may_fork) : NULL;
        for (guint i = first; i < (trunk != NULL ? first + 1 : end); i++)
            g_ptr_array_add(passage->branches, trunk != NULL ? trunk : all[i]);
    }
    words -= fork_words(passage->branches->len, words);
    for (guint i = 0; i < passage->branches->len; i++)
        join_branches(script, passage->branches->pdata[i], words);
}

void script_join(Script *script)
{
    join_branches(script, script->root, FORK_WORDS);
    script->is_joined = true;
}

void script_write_tokens(const Script *script, const Token *tokens, size_t length, bool counts_runs,
                         GPtrArray *nodes)
{
    for (size_t at = 0; at < length;) {
        const Node *node = script->symbols->pdata[tokens[at].symbol];
        size_t run = 1;
        while (counts_runs && at + run < length && tokens[at + run].symbol == tokens[at].symbol)
            run++;
        if (run >= LEAST_REPEAT) {
            Node *repeat = node_composite(script->arena, NODE_REPEAT, &node, 1);
            repeat->number = (int32_t)run;
            node = repeat;
        }
        g_ptr_array_add(nodes, (Node *)node);
        at += run >= LEAST_REPEAT ? run : 1;
    }
}

const Node *node_of_steps(Arena *arena, const GPtrArray *nodes)
{
    return nodes->len == 1 ? nodes->pdata[0]
                           : node_composite(arena, NODE_SEQUENCE, (const Node *const *)nodes->pdata,
                                            nodes->len);
}

static const Node *write_passage(const Script *script, const Passage *passage, bool counts_runs,
                                 int32_t words)
{
    g_autoptr(GPtrArray) nodes = g_ptr_array_new();
    script_write_tokens(script, passage->tokens, passage->length, counts_runs, nodes);
    guint count = passage->branches->len;
    if (count > 0) {
        g_autofree const Node **branches = g_new(const Node *, count);
        for (guint i = 0; i < count; i++)
            branches[i] = write_passage(script, passage->branches->pdata[i], counts_runs,
                                        words - fork_words(count, words));
        g_ptr_array_add(nodes, (Node *)fork_write(script, passage->branches, branches, words));
    }
    return node_of_steps(script->arena, nodes);
}

const Node *script_write(const Script *script, bool counts_runs)
{
    return write_passage(script, script->root, counts_runs, FORK_WORDS);
}
