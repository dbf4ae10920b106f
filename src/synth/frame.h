/* From drafts to trees. A frame is a hand-written tree with `learn` holes; a tree with no
 * hand-written part has the frame that is one hole. Holes are numbered in reading order. */
#ifndef BTQC_SYNTH_FRAME_H
#define BTQC_SYNTH_FRAME_H

#include "synth/draft.h"
#include "tree/tree.h"

const Node *frame_of_one_hole(Arena *arena);

size_t frame_hole_count(const Node *frame);

/* Whether something hand-written takes over when the hole has no action. */
bool frame_has_fallback(const Node *frame, size_t hole);

/* Sets, by hole, whether a tick on these inputs may come to it. */
void frame_reach(const Node *frame, const Repertoire *repertoire, const BtqValue *inputs,
                 bool *is_reached);

/* The frame with a draft in each hole. `shares` may be null; otherwise it gives, by the leaf
 * numbers of the result, the share of all decisions, and the drafts' branches get them as comments.
 */
const Node *frame_fill(Arena *arena, const Node *frame, const Interface *interface,
                       const Draft *drafts, const double *shares);

/* Its action leaves, with subtrees expanded. */
size_t node_leaf_count(const Node *node);

/* Drops the actions that no valid state can reach, where the states are few enough to try. The
 * search keeps a fallback for every case, and some tests may have left it none. */
void draft_drop_dead(Draft *draft, const Repertoire *repertoire);

#endif
