/* Where play diverges, the tree takes the branch whose recorded observations are most like the
 * present ones. Branches that began from the same observations are left to chance, by how many
 * episodes took each. A fork with very many branches is written as a fork of forks, each of which
 * holds branches that began alike. */
#include "mine/script.h"

typedef struct {
    const Node *node;
    float weight;
    double *point; /* by observation */
} Prong;

typedef struct {
    Arena *arena;
    int32_t observation_count;
    int32_t leading; /* the observation that orders branches first */
} Forking;

bool fork_is_flat(size_t branch_count, int32_t words)
{
    return branch_count <= (size_t)WORD_BRANCHES * (size_t)MAX(words * 2 / 5, 1);
}

int32_t fork_words(size_t branch_count, int32_t words)
{
    if (branch_count < 2)
        return 0;
    size_t groups = (branch_count + WORD_BRANCHES - 1) / WORD_BRANCHES;
    return fork_is_flat(branch_count, words) ? (int32_t)groups : 1 + fork_words(groups, 0);
}

static int compare_numbers(const void *first, const void *second, void *user G_GNUC_UNUSED)
{
    double left = *(const double *)first;
    double right = *(const double *)second;
    return (left > right) - (left < right);
}

/* A value that was seen, so it is whole where it must be; and finite, so that it can be written. */
static double median(double *values, size_t count)
{
    g_qsort_with_data(values, (int)count, sizeof *values, compare_numbers, NULL);
    return CLAMP(values[(count - 1) / 2], -G_MAXFLOAT, G_MAXFLOAT);
}

static Prong branch_of_passage(const Script *script, const Passage *passage, const Node *node)
{
    int32_t count = script->replay->interface->observation_count;
    const GArray *entries = passage->entries;
    Prong branch = {node, (float)entries->len, ARENA_ARRAY(script->arena, double, (size_t)count)};
    g_autofree double *values = g_new(double, entries->len);
    for (int32_t number = 0; number < count; number++) {
        for (guint i = 0; i < entries->len; i++)
            values[i] = replay_number(script->replay, g_array_index(entries, uint32_t, i), number);
        branch.point[number] = median(values, entries->len);
    }
    return branch;
}

static Prong branch_of_group(const Forking *forking, const Prong *group, size_t count)
{
    Prong branch = {NULL, 0,
                    ARENA_ARRAY(forking->arena, double, (size_t)forking->observation_count)};
    g_autofree double *values = g_new(double, count);
    for (int32_t number = 0; number < forking->observation_count; number++) {
        for (size_t i = 0; i < count; i++)
            values[i] = group[i].point[number];
        branch.point[number] = median(values, count);
    }
    for (size_t i = 0; i < count; i++)
        branch.weight += group[i].weight;
    return branch;
}

static int compare_points(const void *first, const void *second, void *user)
{
    const Forking *forking = user;
    int order = 0;
    for (int32_t i = 0; i < forking->observation_count && order == 0; i++) {
        int32_t number = (forking->leading + i) % forking->observation_count;
        order = compare_numbers(&((const Prong *)first)->point[number],
                                &((const Prong *)second)->point[number], NULL);
    }
    return order;
}

/* How many branches differ from the one before in this observation. */
static size_t count_changes(const Prong *branches, size_t count, int32_t number)
{
    size_t changes = 0;
    for (size_t i = 1; i < count; i++)
        changes += branches[i].point[number] != branches[i - 1].point[number];
    return changes;
}

static void sort_branches(Forking forking, Prong *branches, size_t count)
{
    size_t most = 0;
    for (int32_t number = 0; number < forking.observation_count; number++) {
        size_t changes = count_changes(branches, count, number);
        forking.leading = changes > most ? number : forking.leading;
        most = MAX(most, changes);
    }
    g_qsort_with_data(branches, (int)count, sizeof *branches, compare_points, &forking);
}

static Node *fork_node(Arena *arena, NodeKind kind, const Prong *branches, size_t count)
{
    g_autofree const Node **children = g_new(const Node *, count);
    for (size_t i = 0; i < count; i++)
        children[i] = branches[i].node;
    return node_composite(arena, kind, children, count);
}

static const Node *write_random(Arena *arena, const Prong *branches, size_t count)
{
    if (count == 1)
        return branches[0].node;
    Node *node = fork_node(arena, NODE_RANDOM, branches, count);
    float *weights = ARENA_ARRAY(arena, float, count);
    for (size_t i = 0; i < count; i++)
        weights[i] = branches[i].weight;
    node->weights = weights;
    return node;
}

/* The points name only the observations in which they differ. */
static const Node *write_nearest(const Forking *forking, const Prong *branches, size_t count)
{
    if (count == 1)
        return branches[0].node;
    int32_t telling[OBSERVATION_LIMIT];
    int32_t telling_count = 0;
    for (int32_t number = 0; number < forking->observation_count; number++) {
        if (count_changes(branches, count, number) > 0)
            telling[telling_count++] = number;
    }
    NearPoint *points = ARENA_ARRAY(forking->arena, NearPoint, count);
    for (size_t i = 0; i < count; i++) {
        NearValue *values = ARENA_ARRAY(forking->arena, NearValue, (size_t)telling_count);
        for (int32_t at = 0; at < telling_count; at++)
            values[at] = (NearValue){telling[at], branches[i].point[telling[at]]};
        points[i] = (NearPoint){values, telling_count};
    }
    Node *node = fork_node(forking->arena, NODE_NEAREST, branches, count);
    node->points = points;
    return node;
}

static const Node *write_flat(Forking *forking, Prong *branches, size_t count)
{
    size_t distinct = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && compare_points(&branches[first], &branches[end], forking) == 0)
            end++;
        Prong alike = {write_random(forking->arena, branches + first, end - first), 0,
                       branches[first].point};
        branches[distinct++] = alike;
    }
    return write_nearest(forking, branches, distinct);
}

static const Node *write_branches(Forking *forking, Prong *branches, size_t count, int32_t words)
{
    sort_branches(*forking, branches, count);
    if (fork_is_flat(count, words))
        return write_flat(forking, branches, count);
    size_t group_count = (count + WORD_BRANCHES - 1) / WORD_BRANCHES;
    g_autofree Prong *groups = g_new(Prong, group_count);
    for (size_t i = 0; i < group_count; i++) {
        size_t first = i * count / group_count;
        size_t size = (i + 1) * count / group_count - first;
        groups[i] = branch_of_group(forking, branches + first, size);
        groups[i].node = write_flat(forking, branches + first, size);
    }
    return write_branches(forking, groups, group_count, 0);
}

const Node *fork_write(const Script *script, const GPtrArray *passages, const Node *const *nodes,
                       int32_t words)
{
    g_autofree Prong *branches = g_new(Prong, passages->len);
    for (guint i = 0; i < passages->len; i++)
        branches[i] = branch_of_passage(script, passages->pdata[i], nodes[i]);
    Forking forking = {script->arena,
                       script->is_joined ? script->replay->interface->observation_count : 0, 0};
    return write_branches(&forking, branches, passages->len, words);
}
