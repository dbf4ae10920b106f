/* The first step of lowering: expands subtrees, lowers conditions, notes what each node can do, and
 * cuts a large tree into parts. */
#include "base/numbers.h"
#include "tree/lower_internal.h"

/* Compilers take more than linear time over one function, and limit how deep its blocks nest. */
enum { PART_WEIGHT = 160, LEAST_PART_WEIGHT = 6, PART_HEIGHT = 12 };

typedef struct {
    Outline *outline;
    Arena *arena;
    bool is_split;
    Leaf *leaves;
    int32_t leaf_room;
    size_t node_count;
    int32_t roll_count;
    bool is_discrete;
    bool is_too_deep;
} Expansion;

/* What a node has from those above it. */
typedef struct {
    const char *label;
    const char *tree_name;
    int32_t depth;
} Lineage;

static void add_leaf(Expansion *expansion, Shape *shape, Lineage lineage)
{
    Outline *outline = expansion->outline;
    if (outline->leaf_count == expansion->leaf_room) {
        expansion->leaf_room = MAX(2 * expansion->leaf_room, 8);
        Leaf *leaves = ARENA_ARRAY(expansion->arena, Leaf, expansion->leaf_room);
        for (int32_t i = 0; i < outline->leaf_count; i++)
            leaves[i] = expansion->leaves[i];
        outline->leaves = expansion->leaves = leaves;
    }
    shape->leaf = outline->leaf_count++;
    expansion->leaves[shape->leaf] =
        (Leaf){shape->node->number, lineage.label != NULL ? lineage.label : lineage.tree_name,
               shape->node->line};
}

static void summarize_children(Shape *shape)
{
    bool is_all = shape->kind == NODE_SEQUENCE || shape->kind == NODE_REACTIVE_SEQUENCE;
    shape->acts_to_succeed = true;
    shape->ends_at_action = true;
    for (size_t i = 0; i < shape->child_count; i++) {
        Shape *child = shape->children[i];
        bool is_last = i + 1 == shape->child_count;
        child->can_pause_after = shape->kind == NODE_SEQUENCE && child->can_act && !is_last;
        shape->can_act |= child->can_act;
        shape->can_run |= child->can_run;
        shape->can_commit |= child->can_commit;
        shape->acts_to_succeed &= child->acts_to_succeed;
        shape->ends_at_action &= child->ends_at_action && !(is_all && child->can_act && !is_last);
        shape->weight += child->is_part ? 1 : child->weight;
        shape->height = MAX(shape->height, child->is_part ? 1 : child->height + 1);
    }
    if (is_all && shape->child_count == 0)
        shape->acts_to_succeed = false;
}

static bool resumes_past_first_child(const Shape *shape)
{
    for (size_t i = 0; i < shape->child_count; i++) {
        if (shape->children[i]->can_pause_after || (i > 0 && shape->children[i]->can_run))
            return true;
    }
    return false;
}

/* Gives whether the node needs memory. */
static bool summarize(Shape *shape, const Interface *interface)
{
    summarize_children(shape);
    switch (shape->kind) {
    case NODE_ACTION:
        shape->can_act = shape->can_run = true;
        shape->can_commit = interface->actions[shape->node->number].commits;
        return shape->can_commit;
    case NODE_CHECK:
    case NODE_SUCCEED:
        shape->acts_to_succeed = false;
        return false;
    case NODE_INVERT:
        shape->acts_to_succeed = false;
        shape->ends_at_action = !shape->can_act;
        return false;
    case NODE_SEQUENCE:
    case NODE_STICKY_SELECTOR:
        return resumes_past_first_child(shape);
    case NODE_REPEAT:
    case NODE_RETRY:
        shape->can_run = true;
        shape->acts_to_succeed &= shape->node->number > 0;
        return true;
    case NODE_PARALLEL:
        shape->acts_to_succeed = false;
        return true;
    case NODE_RANDOM:
    case NODE_NEAREST:
    case NODE_ONCE:
    case NODE_COOLDOWN:
    case NODE_TIMEOUT:
        return true;
    default:
        return false;
    }
}

/* A run of the children of one of these means the same inside another node of its kind. */
static bool can_group(NodeKind kind)
{
    return kind == NODE_SELECTOR || kind == NODE_SEQUENCE || kind == NODE_STICKY_SELECTOR ||
           kind == NODE_REACTIVE_SEQUENCE;
}

static void group_children(Expansion *expansion, Shape *shape)
{
    Shape **groups = ARENA_ARRAY(expansion->arena, Shape *, shape->child_count);
    size_t group_count = 0;
    size_t weight = 0;
    for (size_t i = 0; i < shape->child_count; i++) {
        const Shape *child = shape->children[i];
        size_t more = child->is_part ? 1 : child->weight;
        if (i == 0 || weight + more > PART_WEIGHT) {
            Shape *group = groups[group_count++] = ARENA_NEW(expansion->arena, Shape);
            *group = (Shape){.kind = shape->kind, .children = &shape->children[i], .is_part = true};
            weight = 0;
        }
        groups[group_count - 1]->child_count++;
        weight += more;
    }
    for (size_t i = 0; i < group_count; i++)
        summarize(groups[i], expansion->outline->vocabulary->interface);
    shape->children = groups;
    shape->child_count = group_count;
}

static size_t weight_of_children(const Shape *shape)
{
    size_t weight = 0;
    for (size_t i = 0; i < shape->child_count; i++)
        weight += shape->children[i]->is_part ? 1 : shape->children[i]->weight;
    return weight;
}

static void split(Expansion *expansion, Shape *shape)
{
    while (can_group(shape->kind) && weight_of_children(shape) > PART_WEIGHT)
        group_children(expansion, shape);
    bool is_heavy = weight_of_children(shape) > PART_WEIGHT;
    for (size_t i = 0; i < shape->child_count; i++) {
        Shape *child = shape->children[i];
        child->is_part |=
            child->height >= PART_HEIGHT || (is_heavy && child->weight >= LEAST_PART_WEIGHT);
    }
}

static void set_guard(Expansion *expansion, Shape *shape, const Condition *condition)
{
    Vocabulary *vocabulary = expansion->outline->vocabulary;
    shape->guard = lower_condition(vocabulary, condition);
    if (condition == NULL)
        return;
    expansion->is_discrete =
        expansion->is_discrete && condition_is_discrete(condition, vocabulary->interface);
    if (expansion->is_split)
        shape->weight += condition_test_count(condition);
}

/* Null once a limit is passed. */
static Shape *expand(Expansion *expansion, const Node *node, Lineage lineage)
{
    expansion->is_too_deep = ++lineage.depth > EXPANDED_DEPTH_LIMIT;
    if (expansion->is_too_deep || ++expansion->node_count > EXPANDED_NODE_LIMIT)
        return NULL;
    if (node->kind == NODE_SUBTREE) {
        lineage.tree_name = node->subtree->name;
        Shape *shape = expand(expansion, node->subtree->root, lineage);
        if (shape != NULL && shape->title == NULL)
            shape->title = node->subtree->name;
        return shape;
    }
    const Interface *interface = expansion->outline->vocabulary->interface;
    Shape *shape = ARENA_NEW(expansion->arena, Shape);
    *shape = (Shape){.kind = node->kind, .node = node, .title = node->label, .weight = 1};
    if (node->label != NULL)
        lineage.label = node->label;
    if (node->kind == NODE_ACTION)
        add_leaf(expansion, shape, lineage);
    if (node->kind == NODE_RANDOM) {
        shape->first_roll = expansion->roll_count;
        expansion->roll_count += (int32_t)node->child_count;
    }
    set_guard(expansion, shape,
              node->kind == NODE_ACTION ? interface->actions[node->number].requirement
                                        : node->condition);
    shape->child_count = node->child_count;
    if (node->child_count > 0)
        shape->children = ARENA_ARRAY(expansion->arena, Shape *, node->child_count);
    for (size_t i = 0; i < node->child_count; i++) {
        if ((shape->children[i] = expand(expansion, node->children[i], lineage)) == NULL)
            return NULL;
    }
    if (expansion->is_split)
        split(expansion, shape);
    expansion->outline->needs_memory |= summarize(shape, interface);
    return shape;
}

const Outline *lower_outline(Vocabulary *vocabulary, const Node *root, bool is_split,
                             GError **error)
{
    Outline *outline = ARENA_NEW(vocabulary->arena, Outline);
    outline->vocabulary = vocabulary;
    Expansion expansion = {
        .outline = outline, .arena = vocabulary->arena, .is_split = is_split, .is_discrete = true};
    outline->root = expand(&expansion, root, (Lineage){0});
    if (outline->root == NULL) {
        error_set(
            error, ERROR_INPUT,
            "with each subtree counted wherever it is used, a tree of '%s' passes the limit "
            "of %s %s; use its subtrees in fewer places",
            vocabulary->interface->name,
            number_grouped(expansion.is_too_deep ? EXPANDED_DEPTH_LIMIT : EXPANDED_NODE_LIMIT).text,
            expansion.is_too_deep ? "levels" : "nodes");
        return NULL;
    }
    outline->is_priority_list = !outline->needs_memory && outline->root->ends_at_action;
    outline->follows_state = outline->is_priority_list && expansion.is_discrete;
    return outline;
}
