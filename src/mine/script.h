/* The body of a motif tree while it is being reduced: passages of actions and subtrees, which fork
 * where play diverges. It starts as the maximally specific tree, with a passage for each episode.
 */
#ifndef BTQC_MINE_SCRIPT_H
#define BTQC_MINE_SCRIPT_H

#include "btq_random.h"
#include "mine/replay.h"
#include "tree/tree.h"

/* An action or a subtree, and the first row that it stands for. */
typedef struct {
    uint32_t symbol;
    uint32_t row;
} Token;

typedef struct Passage Passage;
struct Passage {
    Token *tokens;
    size_t length;
    GArray *entries;     /* of uint32_t: the row at which each episode that takes it comes in */
    GPtrArray *branches; /* of Passage: what may follow it; none, or two or more */
};

typedef struct {
    Arena *arena;
    const Replay *replay;
    GPtrArray *symbols;  /* of Node: the actions, and then calls of subtrees */
    GPtrArray *trees;    /* of Tree: the subtrees */
    GPtrArray *passages; /* all of them, which it owns */
    Passage *root;       /* has no tokens, and may have one branch */
    bool is_joined;      /* until then it picks among the episodes at random */
} Script;

Script *script_new(Arena *arena, const Replay *replay);
void script_free(Script *script);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Script, script_free)

/* Adds a subtree called `stem`_`number`, or something like it that is free, and gives its symbol.
 */
uint32_t script_add_tree(Script *script, const char *stem, size_t number, const Node *root,
                         const char *doc);

/* Puts one token in the place of each site. `symbols` and `ends` are by row: at a site's first, its
 * symbol and the row after it; elsewhere `ends` is 0. Only before passages are joined. */
void script_replace(Script *script, const uint32_t *symbols, const uint32_t *ends);

/* Makes episodes that begin alike share their beginning. */
void script_join(Script *script);

/* Moves runs that recur exactly into subtrees, if that saves clearly more nodes than it would with
 * each passage shuffled. Gives whether it did. */
bool script_fold(Script *script, BtqRandom *random);

/* With `counts_runs`, three or more of a token in a row are written as a `repeat`. */
const Node *script_write(const Script *script, bool counts_runs);

/* Appends the nodes of the tokens to `nodes`, likewise. */
void script_write_tokens(const Script *script, const Token *tokens, size_t length, bool counts_runs,
                         GPtrArray *nodes);

/* A sequence of the nodes, or the one node that there is. */
const Node *node_of_steps(Arena *arena, const GPtrArray *nodes);

/* A fork keeps a bit of a tree's memory for each branch. So that the default memory is enough,
 * forks have few branches, and few forks lie on any one path. */
enum { FORK_WORDS = 10, WORD_BRANCHES = 32 };

/* Otherwise it is written as a fork of forks. */
bool fork_is_flat(size_t branch_count, int32_t words);

/* The words that a fork of so many branches takes, where `words` are left. */
int32_t fork_words(size_t branch_count, int32_t words);

/* A `nearest` or a `random` of the passages (of Passage), which are written as `nodes`. */
const Node *fork_write(const Script *script, const GPtrArray *passages, const Node *const *nodes,
                       int32_t words);

#endif
