/* An agent's trees. A subtree is checked when it is first named, which gives its height for the
 * nesting limit and shows up a tree that reaches itself. */
#include <string.h>

#include "lang/checker.h"

typedef struct {
    Stage stage;
    int32_t height; /* in nodes that have children, through subtrees */
} TreeProgress;

typedef struct {
    Checker *checker;
    AgentScope *scope;
    ModelTree *trees;
    TreeProgress *progress;
    const ModelTree *current;
    int32_t depth;
    int32_t deepest;
    bool is_too_deep;
} TreeChecker;

static const ModelNode *check_node(TreeChecker *walk, const Syntax *syntax);

/* An instance's own tree is entered under a name that no user could write. */
static char *instance_key(const char *name, int32_t instance)
{
    return g_strdup_printf("%s[%d]", name, instance);
}

const Entry *find_tree(const Checker *checker, const AgentScope *scope, const char *name,
                       int32_t instance)
{
    g_autofree char *key = instance_key(name, instance);
    const Entry *entry = names_find(checker, &scope->trees, key);
    return entry != NULL ? entry : names_find(checker, &scope->trees, name);
}

static bool reach_depth(TreeChecker *walk, int32_t depth, Span span)
{
    walk->deepest = MAX(walk->deepest, depth);
    if (depth > NESTING_LIMIT && !walk->is_too_deep) {
        ERROR_AT(walk->checker, span,
                 "with its subtrees, this tree is past the nesting limit of %d levels",
                 NESTING_LIMIT);
        HELP(walk->checker, "flatten it: a selector can hold any number of branches");
        walk->is_too_deep = true;
    }
    return depth <= NESTING_LIMIT;
}

static void check_tree(TreeChecker *walk, int32_t number)
{
    const Syntax *syntax = walk->scope->trees->pdata[number];
    TreeProgress *progress = &walk->progress[number];
    const ModelTree *outer = walk->current;
    int32_t outer_deepest = walk->deepest;
    progress->stage = STAGE_RESOLVING;
    walk->current = &walk->trees[number];
    walk->deepest = walk->depth;
    if (syntax->item_count != 1) {
        ERROR_AT(walk->checker, syntax->name.span, "a tree holds one node, but '%s' has %u",
                 syntax->name.text, syntax->item_count);
        if (syntax->item_count > 1)
            HELP(walk->checker, "put them in a 'selector { }' or a 'sequence { }'");
    }
    FOR_EACH_ITEM (item, syntax)
        walk->trees[number].root = check_node(walk, item);
    *progress = (TreeProgress){STAGE_RESOLVED, walk->deepest - walk->depth};
    walk->current = outer;
    walk->deepest = outer_deepest;
}

static void check_subtree(TreeChecker *walk, const Syntax *syntax, int32_t number)
{
    TreeProgress *progress = &walk->progress[number];
    if (progress->stage == STAGE_RESOLVING) {
        ERROR_AT(walk->checker, syntax->name.span, "the tree '%s' contains itself",
                 syntax->name.text);
        if (walk->current != &walk->trees[number])
            HELP(walk->checker, "the cycle goes through '%s'", walk->current->name);
        return;
    }
    walk->depth++;
    if (progress->stage == STAGE_DECLARED && reach_depth(walk, walk->depth, syntax->span))
        check_tree(walk, number);
    reach_depth(walk, walk->depth + progress->height, syntax->span);
    walk->depth--;
}

static void report_unknown_leaf(TreeChecker *walk, Word name)
{
    Checker *checker = walk->checker;
    ERROR_AT(checker, name.span, "'%s' has no action or tree '%s'", walk->scope->agent->name,
             name.text);
    Suggestion suggestion = {.written = name.text};
    names_offer(checker, &walk->scope->actions, &suggestion);
    names_offer(checker, &walk->scope->trees, &suggestion);
    help_with_suggestion(checker, &suggestion);
    if (names_find(checker, &walk->scope->observations, name.text) != NULL)
        HELP(checker, "it is an observation; to test it, write 'check %s;'", name.text);
}

static void check_leaf(TreeChecker *walk, const Syntax *syntax, ModelNode *node)
{
    Checker *checker = walk->checker;
    const char *name = syntax->name.text;
    const Entry *action = names_find(checker, &walk->scope->actions, name);
    const Entry *tree =
        action == NULL ? find_tree(checker, walk->scope, name, walk->current->instance) : NULL;
    if (action != NULL) {
        node->number = action->number;
    } else if (tree != NULL) {
        node->kind = NODE_SUBTREE;
        node->number = tree->number;
        check_subtree(walk, syntax, tree->number);
    } else if (strcmp(name, "learn") == 0) {
        node->kind = NODE_LEARN;
        if (strcmp(walk->current->name, "main") != 0)
            ERROR_AT(checker, syntax->name.span, "'learn' can stand only in 'tree main'");
    } else {
        report_unknown_leaf(walk, syntax->name);
    }
}

static double check_near_value(Checker *checker, const Syntax *syntax, const Type *type)
{
    const char *what = "a value of 'near'";
    double number = 0;
    if (type == &float_type) {
        check_number(checker, syntax, type, what, &number);
        return number;
    }
    const Expression *value =
        require_constant(checker, check_as(checker, syntax, type, NULL), what);
    return value != NULL ? value->value.integer : 0;
}

static NearPoint check_near(TreeChecker *walk, const Syntax *syntax)
{
    Checker *checker = walk->checker;
    NearValue *values = ARENA_ARRAY(checker->arena, NearValue, syntax->item_count);
    NearPoint point = {values, 0};
    const Syntax *given[OBSERVATION_LIMIT] = {NULL};
    FOR_EACH_ITEM (item, syntax) {
        const Entry *entry = names_require(checker, &walk->scope->observations, item->name,
                                           walk->scope->agent->name, "observation");
        const ModelObservation *observation = entry != NULL ? entry->symbol->observation : NULL;
        if (observation != NULL && observation->number < OBSERVATION_LIMIT &&
            claim_once(checker, &given[observation->number], item, observation->name))
            values[point.count++] = (NearValue){
                observation->number, check_near_value(checker, item->parts[0], observation->type)};
    }
    return point;
}

static float check_weight(Checker *checker, const Syntax *syntax)
{
    double weight = 1;
    if (check_number(checker, syntax, &float_type, "a weight", &weight) && weight <= 0)
        ERROR_AT(checker, syntax->span, "a weight must be above 0");
    return (float)weight;
}

static void check_children(TreeChecker *walk, const Syntax *syntax, ModelNode *node)
{
    Arena *arena = walk->checker->arena;
    size_t count = syntax->item_count;
    const ModelNode **children = ARENA_ARRAY(arena, const ModelNode *, count);
    float *weights = node->kind == NODE_RANDOM ? ARENA_ARRAY(arena, float, count) : NULL;
    NearPoint *points = node->kind == NODE_NEAREST ? ARENA_ARRAY(arena, NearPoint, count) : NULL;
    node->children = children;
    node->weights = weights;
    node->points = points;
    if (count == 0)
        ERROR_AT(walk->checker, syntax->span, "this node is empty; it needs at least one child");
    if (!reach_depth(walk, walk->depth + 1, syntax->span))
        return;
    walk->depth++;
    FOR_EACH_ITEM (item, syntax) {
        if (weights != NULL)
            weights[node->child_count] = check_weight(walk->checker, item->parts[0]);
        if (points != NULL)
            points[node->child_count] = check_near(walk, item->parts[0]);
        children[node->child_count++] =
            check_node(walk, item->kind == SYNTAX_BRANCH ? item->parts[1] : item);
    }
    walk->depth--;
}

static void check_count(Checker *checker, const Syntax *syntax, ModelNode *node)
{
    static const char *const counts[] = {[NODE_PARALLEL] = "the N of 'parallel'",
                                         [NODE_REPEAT] = "the N of 'repeat'",
                                         [NODE_RETRY] = "the N of 'retry'",
                                         [NODE_COOLDOWN] = "the N of 'cooldown'",
                                         [NODE_TIMEOUT] = "the N of 'timeout'"};
    if (check_integer(checker, syntax->parts[0], counts[node->kind], node->kind != NODE_COOLDOWN,
                      INT32_MAX, &node->number) &&
        node->kind == NODE_PARALLEL && syntax->item_count > 0 &&
        (uint32_t)node->number > syntax->item_count)
        ERROR_AT(checker, syntax->parts[0]->span, "'parallel %d' can never succeed with only %u %s",
                 node->number, syntax->item_count, syntax->item_count == 1 ? "child" : "children");
}

static const ModelNode *check_node(TreeChecker *walk, const Syntax *syntax)
{
    Checker *checker = walk->checker;
    ModelNode *node = ARENA_NEW(checker->arena, ModelNode);
    *node = (ModelNode){.kind = syntax->node, .span = syntax->span};
    if (node->kind == NODE_ACTION) {
        check_leaf(walk, syntax, node);
        return node;
    }
    node->label = syntax->name.text;
    if (node->kind == NODE_CHECK || node->kind == NODE_WHEN)
        node->condition = check_condition(checker, syntax->parts[0],
                                          node->kind == NODE_WHEN ? "'when'" : "'check'");
    else if (syntax->parts[0] != NULL)
        check_count(checker, syntax, node);
    if (node->kind != NODE_CHECK)
        check_children(walk, syntax, node);
    return node;
}

static void declare_tree(TreeChecker *walk, int32_t number)
{
    Checker *checker = walk->checker;
    const AgentScope *scope = walk->scope;
    const Syntax *syntax = scope->trees->pdata[number];
    ModelTree *tree = &walk->trees[number];
    *tree = (ModelTree){syntax->name.text, syntax->doc, syntax->name.span, EVERY_INSTANCE, NULL};
    int32_t last =
        scope->symbol->stage == STAGE_RESOLVED ? scope->agent->instance_count - 1 : INT32_MAX;
    if (syntax->parts[0] != NULL &&
        !check_integer(checker, syntax->parts[0], "a tree's instance", 0, last, &tree->instance))
        return;
    if (names_find(checker, &scope->actions, tree->name) != NULL && strcmp(tree->name, "main") != 0)
        ERROR_AT(checker, tree->span, "'%s' is already declared as an action", tree->name);
    g_autofree char *key = instance_key(tree->name, tree->instance);
    Word name = syntax->name;
    if (tree->instance != EVERY_INSTANCE)
        name.text = arena_string(checker->scratch, key, strlen(key));
    Entry *entry = names_add(checker, &scope->trees, name);
    if (entry != NULL)
        entry->number = number;
}

void check_trees(Checker *checker, AgentScope *scope)
{
    int32_t count = (int32_t)scope->trees->len;
    TreeChecker walk = {.checker = checker,
                        .scope = scope,
                        .trees = ARENA_ARRAY(checker->arena, ModelTree, (size_t)count),
                        .progress = ARENA_ARRAY(checker->scratch, TreeProgress, (size_t)count)};
    for (int32_t number = 0; number < count; number++)
        declare_tree(&walk, number);
    for (int32_t number = 0; number < count; number++) {
        if (walk.progress[number].stage == STAGE_DECLARED)
            check_tree(&walk, number);
    }
    scope->agent->trees = walk.trees;
    scope->agent->tree_count = (size_t)count;
}
