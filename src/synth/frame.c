/* Writes drafts the way that a person would: nested tests as `and`, neighbours with one action as
 * `or`, and no selector around a single child. */
#include "synth/frame.h"

#include <math.h>

/* Lines run on states, in looking for dead ones. */
static const double DEAD_LINE_WORK = 2e7;

const Node *frame_of_one_hole(Arena *arena)
{
    Node *hole = ARENA_NEW(arena, Node);
    hole->kind = NODE_LEARN;
    return hole;
}

size_t frame_hole_count(const Node *frame)
{
    size_t count = frame->kind == NODE_LEARN;
    for (size_t i = 0; i < frame->child_count; i++)
        count += frame_hole_count(frame->children[i]);
    return count;
}

static bool is_selector(const Node *node)
{
    return node->kind == NODE_SELECTOR || node->kind == NODE_STICKY_SELECTOR;
}

bool frame_has_fallback(const Node *frame, size_t hole)
{
    for (size_t i = 0; i < frame->child_count; i++) {
        size_t inside = frame_hole_count(frame->children[i]);
        if (hole < inside) {
            const Node *last = frame->children[frame->child_count - 1];
            return (is_selector(frame) && i + 1 < frame->child_count && last->kind != NODE_WHEN) ||
                   frame_has_fallback(frame->children[i], hole);
        }
        hole -= inside;
    }
    return false;
}

typedef struct {
    const Repertoire *repertoire;
    const BtqValue *inputs;
    bool *is_reached; /* moves on at each hole */
} Probe;

/* Gives whether the node may fail. What depends on more than the state is taken to go either way.
 */
static bool probe_node(Probe *probe, const Node *node, bool is_live)
{
    const Interface *interface = probe->repertoire->interface;
    if (node->kind == NODE_LEARN) {
        *probe->is_reached++ = is_live;
        return false;
    }
    if (node->kind == NODE_ACTION)
        return !interface_is_available(interface, probe->inputs, node->number) ||
               action_set_has(&probe->repertoire->may_fail, node->number);
    if (node->kind == NODE_SUBTREE)
        return !is_live || probe_node(probe, node->subtree->root, is_live);
    if (node->kind == NODE_WHEN) {
        bool is_known = condition_is_discrete(node->condition, interface);
        bool may_hold = !is_known || condition_holds(node->condition, interface, probe->inputs);
        return probe_node(probe, node->children[0], is_live && may_hold) || !is_known || !may_hold;
    }
    bool may_fail = true;
    for (size_t i = 0; i < node->child_count; i++) {
        bool child_may_fail = probe_node(probe, node->children[i], is_live && may_fail);
        may_fail = may_fail && (child_may_fail || node->kind != NODE_SELECTOR);
    }
    return may_fail;
}

void frame_reach(const Node *frame, const Repertoire *repertoire, const BtqValue *inputs,
                 bool *is_reached)
{
    probe_node(&(Probe){repertoire, inputs, is_reached}, frame, true);
}

size_t node_leaf_count(const Node *node)
{
    if (node->kind == NODE_SUBTREE)
        return node_leaf_count(node->subtree->root);
    size_t count = node->kind == NODE_ACTION;
    for (size_t i = 0; i < node->child_count; i++)
        count += node_leaf_count(node->children[i]);
    return count;
}

typedef struct {
    Arena *arena;
    const Interface *interface;
    const Draft *draft; /* moves on at each hole */
    const double *shares;
    size_t leaf;
} Filler;

static const Condition *condition_of(const Filler *filler, const BucketTest *test)
{
    const int32_t *cuts = filler->draft->cuts + test->first_cut;
    int32_t end = (int32_t)filler->interface->observations[test->observation].bucket_count;
    BucketRange *ranges = ARENA_ARRAY(filler->arena, BucketRange, (size_t)test->cut_count / 2 + 1);
    int32_t count = 0;
    for (int32_t i = test->starts_inside ? 0 : 1; i <= test->cut_count; i += 2)
        ranges[count++] =
            (BucketRange){i > 0 ? cuts[i - 1] : 0, (i < test->cut_count ? cuts[i] : end) - 1};
    return condition_in_buckets(filler->arena, filler->interface, test->observation, ranges, count);
}

/* The tests from `*line` down to an action or a fork, which `*line` is left at. */
static const Condition *read_guard(const Filler *filler, int32_t *line)
{
    const Line *lines = filler->draft->lines;
    int32_t end = lines[*line].end;
    const Condition *guard = condition_of(filler, &lines[(*line)++].test);
    for (; !line_is_action(&lines[*line]) && lines[*line].end == end; (*line)++)
        guard = condition_and(filler->arena, guard, condition_of(filler, &lines[*line].test));
    return guard;
}

static const char *share_comment(const Filler *filler, size_t first_leaf)
{
    if (filler->shares == NULL)
        return NULL;
    double share = 0;
    for (size_t leaf = first_leaf; leaf < filler->leaf; leaf++)
        share += filler->shares[leaf];
    if (share > 0 && share < 0.005)
        return "under 1% of decisions";
    return arena_printf(filler->arena, "%.0f%% of decisions", 100 * share);
}

static Node *build_list(Filler *filler, int32_t first, int32_t end);

/* The lines from `first` to `end` are one branch, or alternatives. */
static Node *build_branch(Filler *filler, int32_t first, int32_t end)
{
    const Line *lines = filler->draft->lines;
    size_t first_leaf = filler->leaf;
    Node *node = NULL;
    if (line_is_action(&lines[first])) {
        filler->leaf++;
        node = node_action(filler->arena, lines[first].action);
    } else {
        int32_t body = first;
        const Condition *guard = read_guard(filler, &body);
        for (int32_t other = lines[first].end; other < end; other++)
            guard = condition_or(filler->arena, guard, read_guard(filler, &other));
        Node *child = build_list(filler, body, lines[first].end);
        child->comment = NULL;
        node = child->kind != NODE_WHEN
                   ? node_when(filler->arena, guard, child)
                   : node_when(filler->arena, condition_and(filler->arena, guard, child->condition),
                               child->children[0]);
    }
    node->comment = share_comment(filler, first_leaf);
    return node;
}

static Node *build_list(Filler *filler, int32_t first, int32_t end)
{
    g_autoptr(GPtrArray) children = g_ptr_array_new();
    for (int32_t line = first; line < end;) {
        int32_t next = draft_alternatives_end(filler->draft, line);
        g_ptr_array_add(children, build_branch(filler, line, next));
        line = next;
    }
    if (children->len == 1)
        return children->pdata[0];
    return node_composite(filler->arena, NODE_SELECTOR, (const Node *const *)children->pdata,
                          children->len);
}

static const Node *fill_node(Filler *filler, const Node *node)
{
    if (node->kind == NODE_LEARN) {
        Node *filling = build_list(filler, 0, filler->draft->count);
        filler->draft++;
        return filling;
    }
    if (node->child_count == 0) {
        filler->leaf += filler->shares != NULL ? node_leaf_count(node) : 0;
        return node;
    }
    Node *copy = arena_copy(filler->arena, node, 1, sizeof *node);
    const Node **children = ARENA_ARRAY(filler->arena, const Node *, node->child_count);
    for (size_t i = 0; i < node->child_count; i++)
        children[i] = fill_node(filler, node->children[i]);
    copy->children = children;
    return copy;
}

const Node *frame_fill(Arena *arena, const Node *frame, const Interface *interface,
                       const Draft *drafts, const double *shares)
{
    return fill_node(&(Filler){arena, interface, drafts, shares, 0}, frame);
}

typedef struct {
    const Draft *draft;
    const Repertoire *repertoire;
    bool *is_reached;
} Census;

static void mark_reached(void *user, const int32_t *buckets, const ActionSet *available)
{
    const Census *census = user;
    ActionSet tried = {0};
    for (int32_t line = draft_next_action(census->draft, buckets, 0); line != NO_LINE;
         line = draft_next_action(census->draft, buckets, line + 1)) {
        int32_t action = census->draft->lines[line].action;
        if (!action_set_has(available, action) || action_set_has(&tried, action))
            continue;
        census->is_reached[line] = true;
        action_set_add(&tried, action);
        if (!action_set_has(&census->repertoire->may_fail, action))
            return;
    }
}

void draft_drop_dead(Draft *draft, const Repertoire *repertoire)
{
    uint64_t read = 0;
    for (int32_t i = 0; i < draft->count; i++) {
        if (!line_is_action(&draft->lines[i]))
            read |= UINT64_C(1) << draft->lines[i].test.observation;
    }
    g_autofree bool *is_reached = g_new0(bool, draft->count);
    Repertoire bare = *repertoire;
    bare.situation_count = 0;
    double limit = DEAD_LINE_WORK / (draft->count + 10.0 * repertoire->interface->action_count);
    if (interface_visit_states(repertoire->interface, read, limit, mark_reached,
                               &(Census){draft, repertoire, is_reached}))
        draft_keep(draft, &bare, is_reached);
}
