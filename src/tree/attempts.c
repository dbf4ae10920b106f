/* Each kind of node has a rule that makes its list of attempts from its children's, and the rule is
 * applied to whole diagrams. Whatever a plain list cannot say becomes one step, in words. */
#include "tree/attempts.h"

#include <string.h>

#include "base/numbers.h"
#include "tree/print.h"

struct AttemptFinder {
    DiagramSpace *space;
    Detail detail;
    GStringChunk *words;
    GHashTable *leaves; /* by their Attempts */
    const Interface *interface;
    GHashTable *subtrees; /* their diagrams, under that interface */
};

/* What a rule is told: the node, and the child that is being taken in. */
typedef struct {
    AttemptFinder *finder;
    const Node *node;
    size_t child;
} Place;

static guint hash_attempts(const void *key)
{
    const Attempts *attempts = key;
    guint hash = attempts->ending + 4 * (guint)attempts->successes;
    for (size_t step = 0; step < attempts->count; step++)
        hash = hash * 31 + g_direct_hash(attempts->steps[step]);
    return hash;
}

static gboolean are_equal_attempts(const void *key, const void *other_key)
{
    const Attempts *one = key;
    const Attempts *other = other_key;
    return one->count == other->count && one->ending == other->ending &&
           one->successes == other->successes &&
           (one->count == 0 || memcmp(one->steps, other->steps, one->count * sizeof(char *)) == 0);
}

AttemptFinder *attempt_finder_new(DiagramSpace *space, Detail detail)
{
    AttemptFinder *finder = g_new(AttemptFinder, 1);
    *finder = (AttemptFinder){.space = space,
                              .detail = detail,
                              .words = g_string_chunk_new(1024),
                              .leaves = g_hash_table_new(hash_attempts, are_equal_attempts),
                              .subtrees = g_hash_table_new(NULL, NULL)};
    return finder;
}

void attempt_finder_free(AttemptFinder *finder)
{
    g_string_chunk_free(finder->words);
    g_hash_table_unref(finder->leaves);
    g_hash_table_unref(finder->subtrees);
    g_free(finder);
}

static const Diagram *leaf_of(AttemptFinder *finder, Attempts attempts)
{
    DiagramSpace *space = finder->space;
    diagram_spend(space, attempts.count);
    const Diagram *leaf = g_hash_table_lookup(finder->leaves, &attempts);
    if (leaf == NULL) {
        diagram_spend(space, 16);
        attempts.steps = arena_copy(space->arena, attempts.steps, attempts.count, sizeof(char *));
        Attempts *kept = arena_copy(space->arena, &attempts, 1, sizeof attempts);
        leaf = diagram_leaf(space, kept);
        g_hash_table_insert(finder->leaves, kept, (void *)leaf);
    }
    return leaf;
}

static const Diagram *no_step(AttemptFinder *finder, Ending ending)
{
    return leaf_of(finder, (Attempts){.ending = ending});
}

static const char *intern_words(AttemptFinder *finder, const char *words)
{
    diagram_spend(finder->space, strlen(words) / 4);
    return g_string_chunk_insert_const(finder->words, words);
}

static const Diagram *one_step(AttemptFinder *finder, const char *words)
{
    if (finder->detail == KEEP_NO_STEP)
        return no_step(finder, ENDS_IN_STEPS_NOT_KEPT);
    const char *step = intern_words(finder, words);
    return leaf_of(finder, (Attempts){.steps = &step,
                                      .count = 1,
                                      .ending = finder->detail == KEEP_EVERY_STEP
                                                    ? ENDS_FAILING
                                                    : ENDS_IN_STEPS_NOT_KEPT});
}

/* In parentheses if it is more than a name. */
static void add_words(GString *out, const Attempts *attempts)
{
    static const char *const endings[] = {"fail", "succeed", "wait", "more"};
    bool shows_ending = attempts->count == 0 || attempts->ending == ENDS_SUCCEEDING ||
                        attempts->ending == ENDS_WAITING;
    bool is_name = attempts->count == 1 && !shows_ending && strchr(attempts->steps[0], ' ') == NULL;
    g_string_append(out, is_name ? "" : "(");
    for (size_t step = 0; step < attempts->count; step++)
        g_string_append_printf(out, "%s%s", step > 0 ? ", else " : "", attempts->steps[step]);
    if (shows_ending)
        g_string_append_printf(out, "%s%s", attempts->count > 0 ? ", else " : "",
                               endings[attempts->ending]);
    g_string_append(out, is_name ? "" : ")");
}

/* Null for a diagram that still branches. */
static const Attempts *attempts_at(const Diagram *diagram)
{
    return diagram->value;
}

static bool only_ends(const Attempts *attempts, Ending ending)
{
    return attempts != NULL && attempts->count == 0 && attempts->ending == ending;
}

static const Diagram *rule_guard(DiagramSpace *space, const Diagram *region, const Diagram *guarded,
                                 const void *user)
{
    if (!diagram_is_leaf(region))
        return NULL;
    return region == space->all ? guarded : user;
}

static const Diagram *rule_select(G_GNUC_UNUSED DiagramSpace *space, const Diagram *left,
                                  const Diagram *right, const void *user)
{
    const Attempts *first = attempts_at(left);
    const Attempts *second = attempts_at(right);
    if ((first != NULL && first->ending != ENDS_FAILING) || only_ends(second, ENDS_FAILING))
        return left;
    if (only_ends(first, ENDS_FAILING))
        return right;
    if (first == NULL || second == NULL)
        return NULL;
    size_t count = first->count + second->count;
    g_autofree const char **steps = g_new(const char *, count);
    for (size_t step = 0; step < count; step++)
        steps[step] = step < first->count ? first->steps[step] : second->steps[step - first->count];
    return leaf_of(((const Place *)user)->finder,
                   (Attempts){.steps = steps, .count = count, .ending = second->ending});
}

static const Diagram *rule_follow(G_GNUC_UNUSED DiagramSpace *space, const Diagram *left,
                                  const Diagram *right, const void *user)
{
    const Place *place = user;
    const Attempts *first = attempts_at(left);
    const Attempts *second = attempts_at(right);
    if (only_ends(first, ENDS_SUCCEEDING))
        return right;
    if (first != NULL && (!attempts_act(first) || place->finder->detail != KEEP_EVERY_STEP))
        return left;
    if (first == NULL || second == NULL)
        return NULL;
    bool is_reactive = place->node->kind == NODE_REACTIVE_SEQUENCE;
    if (is_reactive && only_ends(second, ENDS_SUCCEEDING))
        return left;
    g_autoptr(GString) words = g_string_new(NULL);
    add_words(words, first);
    g_string_append(words, is_reactive ? " and at once " : " then ");
    if (second->count == 1 && second->ending == ENDS_FAILING)
        g_string_append(words, second->steps[0]);
    else
        add_words(words, second);
    return one_step(place->finder, words->str);
}

static void add_kind(GString *out, NodeKind kind, int32_t number)
{
    g_string_append_printf(out, "%s ", node_kind_name(kind));
    if (node_kind_has_number(kind))
        g_string_append_printf(out, "%d ", number);
}

static Ending decorated_ending(const Node *node, Ending ending)
{
    if (node->kind == NODE_INVERT && ending != ENDS_WAITING)
        return ending == ENDS_FAILING ? ENDS_SUCCEEDING : ENDS_FAILING;
    bool goes_again = (node->kind == NODE_REPEAT && ending == ENDS_SUCCEEDING) ||
                      (node->kind == NODE_RETRY && ending == ENDS_FAILING);
    return goes_again ? ENDS_WAITING : ending;
}

static const Diagram *rule_decorate(G_GNUC_UNUSED DiagramSpace *space, const Diagram *left,
                                    G_GNUC_UNUSED const Diagram *right, const void *user)
{
    const Place *place = user;
    const Node *node = place->node;
    const Attempts *inner = attempts_at(left);
    if (inner == NULL)
        return NULL;
    if (!attempts_act(inner))
        return no_step(place->finder, decorated_ending(node, inner->ending));
    if (place->finder->detail != KEEP_EVERY_STEP ||
        (node->kind == NODE_STICKY_SELECTOR && inner->count == 1))
        return left;
    g_autoptr(GString) words = g_string_new(NULL);
    add_kind(words, node->kind, node->number);
    add_words(words, inner);
    return one_step(place->finder, words->str);
}

static void add_chance(GString *out, const Place *place)
{
    if (place->node->kind == NODE_RANDOM)
        g_string_append_printf(out, "%s: ", number_float(place->node->weights[place->child]).text);
    if (place->node->kind != NODE_NEAREST)
        return;
    near_point_print(out, &place->node->points[place->child], place->finder->interface);
    g_string_append(out, " => ");
}

/* Lists the children of a `parallel`, a `random` or a `nearest` that have not failed outright, as
 * steps. The ending says whether any acts, or else waits. */
static const Diagram *rule_gather(G_GNUC_UNUSED DiagramSpace *space, const Diagram *left,
                                  const Diagram *right, const void *user)
{
    const Place *place = user;
    const Attempts *child = attempts_at(right);
    if (only_ends(child, ENDS_FAILING))
        return left;
    if (attempts_at(left) == NULL || child == NULL)
        return NULL;
    Attempts gathered = *attempts_at(left);
    if (only_ends(child, ENDS_SUCCEEDING) && place->node->kind == NODE_PARALLEL) {
        gathered.successes++;
        return leaf_of(place->finder, gathered);
    }
    gathered.ending =
        MAX(gathered.ending, attempts_act(child) ? ENDS_IN_STEPS_NOT_KEPT : child->ending);
    if (place->finder->detail == KEEP_NO_STEP && gathered.ending == ENDS_IN_STEPS_NOT_KEPT)
        return no_step(place->finder, gathered.ending);
    g_autoptr(GString) words = g_string_new(NULL);
    if (place->finder->detail != KEEP_NO_STEP) {
        add_chance(words, place);
        add_words(words, child);
    }
    g_autofree const char **steps = g_new(const char *, gathered.count + 1);
    for (size_t step = 0; step < gathered.count; step++)
        steps[step] = gathered.steps[step];
    steps[gathered.count++] = intern_words(place->finder, words->str);
    gathered.steps = steps;
    return leaf_of(place->finder, gathered);
}

static const Diagram *rule_sum_up(G_GNUC_UNUSED DiagramSpace *space, const Diagram *left,
                                  G_GNUC_UNUSED const Diagram *right, const void *user)
{
    const Place *place = user;
    const Attempts *gathered = attempts_at(left);
    if (gathered == NULL)
        return NULL;
    int32_t needed = place->node->number - gathered->successes;
    if (gathered->ending != ENDS_IN_STEPS_NOT_KEPT) {
        if (place->node->kind != NODE_PARALLEL)
            return no_step(place->finder, gathered->ending);
        if (needed <= 0)
            return no_step(place->finder, ENDS_SUCCEEDING);
        return no_step(place->finder,
                       (size_t)needed > gathered->count ? ENDS_FAILING : ENDS_WAITING);
    }
    g_autoptr(GString) words = g_string_new(NULL);
    add_kind(words, place->node->kind, MAX(needed, 0));
    for (size_t step = 0; step < gathered->count; step++)
        g_string_append_printf(words, "%s %s", step > 0 ? ";" : "{", gathered->steps[step]);
    return one_step(place->finder, g_string_append(words, " }")->str);
}

static const Diagram *find(AttemptFinder *finder, const Node *node);

static const Diagram *guarded(AttemptFinder *finder, const Condition *condition,
                              const Diagram *diagram)
{
    const Region *region = region_of(finder->space, condition);
    return diagram_combine(finder->space, region, diagram, rule_guard,
                           no_step(finder, ENDS_FAILING));
}

static const Diagram *find_from_children(AttemptFinder *finder, const Node *node,
                                         const Diagram *const *children)
{
    DiagramSpace *space = finder->space;
    Place place = {finder, node, 0};
    const Diagram *result = children[node->child_count - 1];
    switch (node->kind) {
    case NODE_WHEN:
        return guarded(finder, node->condition, result);
    case NODE_SELECTOR:
        return diagram_fold(space, children, node->child_count, rule_select, &place);
    case NODE_STICKY_SELECTOR:
        result = diagram_fold(space, children, node->child_count, rule_select, &place);
        return diagram_combine(space, result, space->none, rule_decorate, &place);
    case NODE_SEQUENCE:
    case NODE_REACTIVE_SEQUENCE:
        for (size_t child = node->child_count - 1; child > 0; child--)
            result = diagram_combine(space, children[child - 1], result, rule_follow, &place);
        return result;
    case NODE_PARALLEL:
    case NODE_RANDOM:
    case NODE_NEAREST:
        result = no_step(finder, ENDS_FAILING);
        for (; place.child < node->child_count; place.child++)
            result = diagram_combine(space, result, children[place.child], rule_gather, &place);
        return diagram_combine(space, result, space->none, rule_sum_up, &place);
    case NODE_SUCCEED:
        return diagram_combine(space, result, no_step(finder, ENDS_SUCCEEDING), rule_select,
                               &place);
    default:
        if ((node->kind == NODE_REPEAT || node->kind == NODE_RETRY) && node->number == 1)
            return result;
        return diagram_combine(space, result, space->none, rule_decorate, &place);
    }
}

static const Diagram *find_subtree(AttemptFinder *finder, const Tree *subtree)
{
    const Diagram *diagram = g_hash_table_lookup(finder->subtrees, subtree);
    if (diagram == NULL) {
        diagram = find(finder, subtree->root);
        g_hash_table_insert(finder->subtrees, (void *)subtree, (void *)diagram);
    }
    return diagram;
}

static const Diagram *find(AttemptFinder *finder, const Node *node)
{
    if (!diagram_spend(finder->space, 1))
        return finder->space->none;
    if (node->kind == NODE_ACTION) {
        const Action *action = &finder->interface->actions[node->number];
        return guarded(finder, action->requirement, one_step(finder, action->name));
    }
    if (node->kind == NODE_CHECK)
        return guarded(finder, node->condition, no_step(finder, ENDS_SUCCEEDING));
    if (node->kind == NODE_SUBTREE)
        return find_subtree(finder, node->subtree);
    if (node->kind == NODE_LEARN)
        return one_step(finder, "learn");
    if (node->child_count == 0)
        return no_step(finder, node_kind_is_sequence(node->kind) ? ENDS_SUCCEEDING : ENDS_FAILING);
    g_autofree const Diagram **children = g_new0(const Diagram *, node->child_count);
    for (size_t child = 0; child < node->child_count; child++)
        children[child] = find(finder, node->children[child]);
    return find_from_children(finder, node, children);
}

const Diagram *attempts_of(AttemptFinder *finder, const Interface *interface, const Node *root)
{
    finder->interface = interface;
    g_hash_table_remove_all(finder->subtrees);
    return find(finder, root);
}
