/* Like CART, with three differences that keep trees small. A row votes for every action that ties
 * for its best. A test may pick any set of buckets. And a leaf is a list of actions, so `requires`
 * sorts rows without a test. The smaller side of a split goes under the test and the larger follows
 * it, so nesting grows only with the logarithm of the rows. */
#include "synth/induce.h"

#include <math.h>

/* Past this depth, splits that shave off a few rows would make the time quadratic. */
enum { LOPSIDED_DEPTH = 40 };

/* A set must be clearly better than a threshold to be worth reading. */
static const double SET_DISCOUNT = 0.9;

typedef struct {
    uint32_t first, count; /* its rows in `order` */
    uint32_t first_action, action_count;
    uint32_t depth;
    BucketTest test;
    double gain;
    uint32_t inside; /* the region under the test, with the other after it; 0 until it is split */
} Region;

/* The rows of a region that share a bucket. */
typedef struct {
    int32_t bucket;
    uint32_t count;
    uint32_t votes; /* where its votes start: one for each action, then the whole weight */
    double key;
} Group;

struct Induction {
    const DecisionTable *table;
    const Repertoire *repertoire;
    size_t action_count;
    uint32_t *order;
    float *stakes;   /* by row: how much it matters that it gets a best action */
    GArray *regions; /* of Region, in the order that they were made */
    GArray *actions; /* of int32_t: the regions' leaves */
    Draft pool;      /* holds only the cuts of the tests */
    GArray *groups;  /* of Group */
    GArray *votes;   /* of double */
    GHashTable *group_of_bucket;
};

static Region *region_at(const Induction *induction, size_t index)
{
    return &g_array_index(induction->regions, Region, index);
}

/* The action that does least harm to the rows that can take it, and of those the most good. */
static int32_t next_leaf_action(const Induction *induction, const uint32_t *rows, size_t count,
                                bool *is_harmless)
{
    double good[ACTION_LIMIT];
    double harm[ACTION_LIMIT];
    for (size_t action = 0; action < induction->action_count; action++)
        good[action] = harm[action] = 0;
    for (size_t i = 0; i < count; i++) {
        const float *costs = decision_table_costs(induction->table, rows[i]);
        double weight = induction->table->weights[rows[i]];
        for (size_t action = 0; action < induction->action_count; action++) {
            good[action] += isinf(costs[action]) ? 0 : weight;
            harm[action] += isinf(costs[action]) ? 0 : weight * costs[action];
        }
    }
    int32_t best = NO_ACTION;
    for (int32_t action = 0; action < (int32_t)induction->action_count; action++) {
        if (good[action] == 0)
            continue;
        double excess =
            best == NO_ACTION ? -1 : harm[action] / good[action] - harm[best] / good[best];
        if (excess < 0 || (excess == 0 && good[action] > good[best]))
            best = action;
    }
    *is_harmless = *is_harmless && (best == NO_ACTION || harm[best] == 0);
    return best;
}

/* Gives whether the leaf is right for all the region's rows. */
static bool choose_leaf(Induction *induction, Region *region)
{
    uint32_t *rows = induction->order + region->first;
    size_t count = region->count;
    bool is_harmless = true;
    region->first_action = induction->actions->len;
    while (count > 0) {
        int32_t action = next_leaf_action(induction, rows, count, &is_harmless);
        if (action == NO_ACTION)
            break;
        g_array_append_val(induction->actions, action);
        region->action_count++;
        size_t unserved = 0;
        for (size_t i = 0; i < count; i++) {
            uint32_t row = rows[i];
            if (isinf(decision_table_costs(induction->table, row)[action])) {
                rows[i] = rows[unserved];
                rows[unserved++] = row;
            }
        }
        count = unserved;
    }
    return is_harmless;
}

static double *votes_of(const Induction *induction, const Group *group)
{
    return &g_array_index(induction->votes, double, group->votes);
}

static guint add_group(Induction *induction, int32_t bucket)
{
    Group group = {.bucket = bucket, .votes = induction->votes->len};
    g_array_set_size(induction->votes, group.votes + (guint)induction->action_count + 1);
    g_array_append_val(induction->groups, group);
    return induction->groups->len;
}

static void gather_groups(Induction *induction, const Region *region, int32_t observation)
{
    guint few[64] = {0}; /* the first buckets' groups, counting from 1, need no hash table */
    g_array_set_size(induction->groups, 0);
    g_array_set_size(induction->votes, 0);
    if (g_hash_table_size(induction->group_of_bucket) > 0)
        g_hash_table_remove_all(induction->group_of_bucket);
    for (uint32_t i = 0; i < region->count; i++) {
        uint32_t row = induction->order[region->first + i];
        int32_t bucket = decision_table_buckets(induction->table, row)[observation];
        bool is_few = bucket < (int32_t)G_N_ELEMENTS(few);
        void *key = GINT_TO_POINTER(bucket);
        guint number = is_few
                           ? few[bucket]
                           : GPOINTER_TO_UINT(g_hash_table_lookup(induction->group_of_bucket, key));
        if (number == 0 && is_few) {
            number = few[bucket] = add_group(induction, bucket);
        } else if (number == 0) {
            number = add_group(induction, bucket);
            g_hash_table_insert(induction->group_of_bucket, key, GUINT_TO_POINTER(number));
        }
        Group *group = &g_array_index(induction->groups, Group, number - 1);
        double *votes = votes_of(induction, group);
        const float *costs = decision_table_costs(induction->table, row);
        double stake = induction->stakes[row];
        for (size_t action = 0; action < induction->action_count; action++)
            votes[action] += costs[action] == 0 ? stake : 0;
        votes[induction->action_count] += stake;
        group->count++;
    }
}

static int compare_groups(const void *first, const void *second)
{
    const Group *left = first;
    const Group *right = second;
    if (left->key != right->key)
        return left->key < right->key ? -1 : 1;
    return (left->bucket > right->bucket) - (left->bucket < right->bucket);
}

/* The best place to part the groups as they now lie, by how far it lowers the variance of the
 * votes. Gives the number of groups before it. */
static guint best_parting(const Induction *induction, const Region *region, const double *total,
                          double *best_gain)
{
    size_t whole = induction->action_count;
    double before[ACTION_LIMIT + 1];
    memset(before, 0, (whole + 1) * sizeof *before);
    guint best = 0;
    double rows = 0;
    *best_gain = -1;
    for (guint i = 0; i + 1 < induction->groups->len; i++) {
        const Group *group = &g_array_index(induction->groups, Group, i);
        const double *votes = votes_of(induction, group);
        for (size_t action = 0; action <= whole; action++)
            before[action] += votes[action];
        rows += group->count;
        double after = total[whole] - before[whole];
        double gain = 0;
        for (size_t action = 0; action < whole && before[whole] > 0 && after > 0; action++) {
            double gap = before[action] / before[whole] - (total[action] - before[action]) / after;
            gain += gap * gap * before[whole] * after / total[whole];
        }
        /* Where no split helps by itself, as in a parity, the most even is taken. */
        double evenness = fmin(rows, region->count - rows) / region->count;
        gain += 1e-9 * total[whole] * evenness;
        gain *= region->depth > LOPSIDED_DEPTH ? evenness * evenness : 1;
        if (gain > *best_gain) {
            *best_gain = gain;
            best = i + 1;
        }
    }
    return best;
}

/* The test for the first `count` groups. It cuts halfway across buckets that no row has. */
static BucketTest test_of_groups(Induction *induction, int32_t observation, guint count)
{
    GArray *groups = induction->groups;
    g_autoptr(GArray) sides = g_array_copy(groups);
    for (guint i = 0; i < sides->len; i++) {
        g_array_index(sides, Group, i).key = 0;
        g_array_index(sides, Group, i).count = i < count;
    }
    g_array_sort(sides, compare_groups);
    g_autofree int32_t *cuts = g_new(int32_t, sides->len);
    int32_t cut_count = 0;
    const Group *side = &g_array_index(sides, Group, 0);
    for (guint i = 1; i < sides->len; i++) {
        if (side[i].count != side[i - 1].count)
            cuts[cut_count++] = side[i].bucket - (side[i].bucket - side[i - 1].bucket - 1) / 2;
    }
    return draft_test(&induction->pool, observation, side[0].count != 0, cuts, cut_count);
}

/* Tries the groups in the order of their share of votes for an action, or with NO_ACTION in the
 * order of their buckets. */
static void try_order(Induction *induction, Region *region, int32_t observation, int32_t action,
                      const double *total)
{
    for (guint i = 0; i < induction->groups->len; i++) {
        Group *group = &g_array_index(induction->groups, Group, i);
        const double *votes = votes_of(induction, group);
        double weight = votes[induction->action_count];
        group->key = action == NO_ACTION || weight == 0 ? 0 : votes[action] / weight;
    }
    g_array_sort(induction->groups, compare_groups);
    double gain = 0;
    guint count = best_parting(induction, region, total, &gain);
    gain *= action == NO_ACTION ? 1 : SET_DISCOUNT;
    if (gain <= region->gain)
        return;
    if (region->test.observation != NO_TEST)
        induction->pool.cut_count = region->test.first_cut;
    region->gain = gain;
    region->test = test_of_groups(induction, observation, count);
}

static void try_observation(Induction *induction, Region *region, int32_t observation)
{
    gather_groups(induction, region, observation);
    if (induction->groups->len < 2)
        return;
    size_t whole = induction->action_count;
    double total[ACTION_LIMIT + 1];
    memset(total, 0, (whole + 1) * sizeof *total);
    for (guint i = 0; i < induction->votes->len; i++)
        total[i % (whole + 1)] += g_array_index(induction->votes, double, i);
    try_order(induction, region, observation, NO_ACTION, total);
    if (induction->groups->len < 3 ||
        !observation_allows_sets(&induction->table->interface->observations[observation]))
        return;
    /* The three actions on which the rows are most divided. */
    double division[ACTION_LIMIT];
    for (size_t action = 0; action < whole; action++)
        division[action] = total[action] * (total[whole] - total[action]);
    for (size_t turn = 0; turn < MIN(3, whole); turn++) {
        size_t most = 0;
        for (size_t action = 1; action < whole; action++)
            most = division[action] > division[most] ? action : most;
        if (division[most] > 0)
            try_order(induction, region, observation, (int32_t)most, total);
        division[most] = 0;
    }
}

static int compare_gains(const void *first, const void *second, void *user)
{
    guint left = GPOINTER_TO_UINT(first);
    guint right = GPOINTER_TO_UINT(second);
    double excess = region_at(user, left)->gain - region_at(user, right)->gain;
    if (excess != 0)
        return excess > 0 ? -1 : 1;
    return (left > right) - (left < right);
}

static void add_region(Induction *induction, GSequence *queue, Region region)
{
    region.test.observation = NO_TEST;
    region.gain = -1;
    if (!choose_leaf(induction, &region)) {
        for (int32_t i = 0; i < induction->repertoire->testable_count; i++)
            try_observation(induction, &region, induction->repertoire->testable[i]);
    }
    g_array_append_val(induction->regions, region);
    if (region.test.observation != NO_TEST)
        g_sequence_insert_sorted(queue, GUINT_TO_POINTER(induction->regions->len - 1),
                                 compare_gains, induction);
}

static void split(Induction *induction, GSequence *queue, guint index)
{
    Region *region = region_at(induction, index);
    uint32_t *rows = induction->order + region->first;
    uint32_t inside = 0;
    for (uint32_t i = 0; i < region->count; i++) {
        uint32_t row = rows[i];
        const int32_t *buckets = decision_table_buckets(induction->table, row);
        if (test_holds(&induction->pool, &region->test, buckets[region->test.observation])) {
            rows[i] = rows[inside];
            rows[inside++] = row;
        }
    }
    Region sides[] = {
        {.first = region->first, .count = inside, .depth = region->depth + 1},
        {.first = region->first + inside,
         .count = region->count - inside,
         .depth = region->depth + 1},
    };
    bool is_swapped = sides[0].count > sides[1].count;
    region->test = is_swapped ? test_negated(region->test) : region->test;
    region->inside = induction->regions->len;
    add_region(induction, queue, sides[is_swapped]);
    add_region(induction, queue, sides[!is_swapped]);
}

Induction *induction_new(const DecisionTable *table, const Repertoire *repertoire,
                         size_t split_limit)
{
    Induction *induction = g_new(Induction, 1);
    *induction = (Induction){
        .table = table,
        .repertoire = repertoire,
        .action_count = (size_t)table->interface->action_count,
        .order = g_new(uint32_t, table->row_count + 1),
        .stakes = g_new0(float, table->row_count),
        .regions = g_array_new(false, false, sizeof(Region)),
        .actions = g_array_new(false, false, sizeof(int32_t)),
        .groups = g_array_new(false, false, sizeof(Group)),
        .votes = g_array_new(false, true, sizeof(double)),
        .group_of_bucket = g_hash_table_new(NULL, NULL),
    };
    Region all = {0};
    for (size_t row = 0; row < table->row_count; row++) {
        if (table->weights[row] <= 0)
            continue;
        induction->order[all.count++] = (uint32_t)row;
        double loss =
            decision_table_least_cost(table, row) + decision_table_worst_cost(table, row) / 16.0;
        induction->stakes[row] = (float)fmin(table->weights[row] * loss, G_MAXFLOAT);
    }
    g_autoptr(GSequence) queue = g_sequence_new(NULL);
    add_region(induction, queue, all);
    while (!g_sequence_is_empty(queue) && induction_split_count(induction) < split_limit) {
        GSequenceIter *best = g_sequence_get_begin_iter(queue);
        guint index = GPOINTER_TO_UINT(g_sequence_get(best));
        g_sequence_remove(best);
        split(induction, queue, index);
    }
    return induction;
}

void induction_free(Induction *induction)
{
    if (induction == NULL)
        return;
    g_free(induction->order);
    g_free(induction->stakes);
    g_array_unref(induction->regions);
    g_array_unref(induction->actions);
    g_array_unref(induction->groups);
    g_array_unref(induction->votes);
    g_hash_table_unref(induction->group_of_bucket);
    draft_clear(&induction->pool);
    g_free(induction);
}

size_t induction_split_count(const Induction *induction)
{
    return induction->regions->len / 2;
}

typedef struct {
    const Induction *induction;
    size_t split_count;
    const Draft *const *replacements; /* by region; may be null */
    Draft *draft;
} Scribe;

static void write_region(const Scribe *scribe, uint32_t index, int32_t depth)
{
    const Induction *induction = scribe->induction;
    Draft *draft = scribe->draft;
    for (;;) {
        const Region *region = region_at(induction, index);
        const Draft *replacement =
            scribe->replacements != NULL ? scribe->replacements[index] : NULL;
        if (replacement != NULL) {
            draft_graft(draft, draft->count, depth, replacement, 0, replacement->count);
            return;
        }
        if (region->inside == 0 || region->inside / 2 >= scribe->split_count) {
            for (uint32_t i = 0; i < region->action_count; i++) {
                int32_t action =
                    g_array_index(induction->actions, int32_t, region->first_action + i);
                draft_insert(draft, draft->count, line_of_action(action, depth));
            }
            return;
        }
        BucketTest test =
            draft_test(draft, region->test.observation, region->test.starts_inside,
                       induction->pool.cuts + region->test.first_cut, region->test.cut_count);
        draft_insert(draft, draft->count, line_of_test(test, depth));
        write_region(scribe, region->inside, depth + 1);
        index = region->inside + 1;
    }
}

static void write_draft(const Scribe *scribe, uint32_t index)
{
    draft_clear(scribe->draft);
    write_region(scribe, index, 0);
    draft_tidy(scribe->draft, scribe->induction->repertoire);
}

void induction_draft(const Induction *induction, size_t split_count, Draft *draft)
{
    write_draft(&(Scribe){induction, split_count, NULL, draft}, 0);
}

static void piece_clear(void *piece)
{
    draft_clear(&((Piece *)piece)->draft);
}

GArray *induction_pieces(const Induction *induction, size_t split_limit)
{
    guint count = induction->regions->len;
    g_autofree size_t *splits = g_new0(size_t, count);
    for (guint i = count; i-- > 0;) {
        uint32_t inside = region_at(induction, i)->inside;
        splits[i] = inside == 0 ? 0 : 1 + splits[inside] + splits[inside + 1];
    }
    GArray *pieces = g_array_new(false, false, sizeof(Piece));
    g_array_set_clear_func(pieces, piece_clear);
    g_autofree bool *is_exposed = g_new0(bool, count);
    is_exposed[0] = true;
    for (guint i = 0; i < count; i++) {
        const Region *region = region_at(induction, i);
        if (!is_exposed[i] || splits[i] < 2)
            continue;
        if (splits[i] > split_limit) {
            is_exposed[region->inside] = is_exposed[region->inside + 1] = true;
            continue;
        }
        Piece piece = {{0}, induction->order + region->first, region->count, i};
        write_draft(&(Scribe){induction, SIZE_MAX, NULL, &piece.draft}, i);
        g_array_append_val(pieces, piece);
    }
    return pieces;
}

void induction_assemble(const Induction *induction, const GArray *pieces, Draft *draft)
{
    g_autofree const Draft **replacements = g_new0(const Draft *, induction->regions->len);
    for (guint i = 0; i < pieces->len; i++) {
        const Piece *piece = &g_array_index(pieces, Piece, i);
        replacements[piece->region] = &piece->draft;
    }
    write_draft(&(Scribe){induction, SIZE_MAX, replacements, draft}, 0);
}
