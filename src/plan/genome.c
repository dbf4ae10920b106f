#include "plan/genome.h"

enum { GREEDY_SEQUENCE_LIMIT = 6 };

/* The ways to cut at one gene: its subtree, itself alone, and each of its preconditions. */
enum { CUT_SUBTREE, CUT_GENE, CUT_PRECONDITION, CUT_KINDS = CUT_PRECONDITION + PRECONDITION_LIMIT };

static Gene *gene_at(const GArray *genome, guint at)
{
    return &g_array_index(genome, Gene, at);
}

static guint end_of(const GArray *genome, guint at)
{
    guint end = at + 1;
    while (end < genome->len && gene_at(genome, end)->depth > gene_at(genome, at)->depth)
        end++;
    return end;
}

static void indent(GArray *genome, guint first, guint end, int32_t levels)
{
    for (guint at = first; at < end; at++)
        gene_at(genome, at)->depth += levels;
}

static guint draw(Nature *nature, size_t count)
{
    return btq_random_below(&nature->random, count);
}

static void append(GArray *genome, NodeKind kind, int32_t depth, int32_t action)
{
    Gene gene = {.kind = kind, .depth = depth, .action = action};
    g_array_append_val(genome, gene);
}

/* By their shares, among those that are not yet taken. */
static size_t draw_ngram(Nature *nature, const NgramModel *model, const bool *is_taken)
{
    size_t picked = 0;
    double total = 0;
    for (size_t i = 0; i < model->count; i++) {
        double share = is_taken[i] ? 0 : model->characteristic[i].share;
        total += share;
        picked = btq_random_fraction(&nature->random) * total < share ? i : picked;
    }
    return picked;
}

GArray *genome_greedy(Nature *nature, const NgramModel *model, size_t size_limit)
{
    GArray *genome = g_array_new(false, false, sizeof(Gene));
    g_autofree bool *is_taken = g_new0(bool, model->count);
    size_t length = MIN(model->length, size_limit);
    size_t most = MIN(MIN(model->count, GREEDY_SEQUENCE_LIMIT), size_limit / length);
    append(genome, NODE_STICKY_SELECTOR, 0, 0);
    for (guint count = 1 + draw(nature, most); count > 0; count--) {
        size_t picked = draw_ngram(nature, model, is_taken);
        is_taken[picked] = true;
        append(genome, NODE_SEQUENCE, 1, 0);
        for (size_t i = 0; i < length; i++)
            append(genome, NODE_ACTION, 2, model->characteristic[picked].actions[i]);
    }
    return genome;
}

void genome_cross(Nature *nature, GArray *genome, const GArray *donor)
{
    guint at = draw(nature, genome->len);
    guint first = draw(nature, donor->len);
    guint length = end_of(donor, first) - first;
    int32_t levels = gene_at(genome, at)->depth - gene_at(donor, first)->depth;
    g_array_remove_range(genome, at, end_of(genome, at) - at);
    g_array_insert_vals(genome, at, gene_at(donor, first), length);
    indent(genome, at, at + length, levels);
}

/* The paper has only equality; a number may also be held above or below an edge. */
static void add_precondition(Nature *nature, Gene *gene)
{
    const Repertoire *repertoire = nature->repertoire;
    int32_t number = repertoire->testable[draw(nature, (size_t)repertoire->testable_count)];
    const Observation *observation = &repertoire->interface->observations[number];
    int32_t last = (int32_t)observation->bucket_count - 1;
    int32_t bucket = (int32_t)draw(nature, (size_t)observation->bucket_count);
    BucketRange buckets = {bucket, bucket};
    if (observation->type != TYPE_ENUM && bucket > 0 && bucket < last)
        buckets = (BucketRange[]){buckets, {0, bucket}, {bucket, last}}[draw(nature, 3)];
    int32_t place = 0;
    while (place < gene->precondition_count && gene->preconditions[place].observation != number)
        place++;
    place = MIN(place, PRECONDITION_LIMIT - 1);
    gene->preconditions[place] = (Precondition){number, buckets};
    gene->precondition_count = MAX(gene->precondition_count, place + 1);
}

/* Its children take its place. */
static void dissolve(GArray *genome, guint at)
{
    indent(genome, at + 1, end_of(genome, at), -1);
    g_array_remove_index(genome, at);
}

static void remove_precondition(GArray *genome, guint at, guint which)
{
    Gene *gene = gene_at(genome, at);
    gene->preconditions[which] = gene->preconditions[--gene->precondition_count];
    if (gene->precondition_count == 0)
        dissolve(genome, at);
}

void genome_mutate_node(Nature *nature, GArray *genome)
{
    guint at = draw(nature, genome->len);
    Gene *gene = gene_at(genome, at);
    int32_t action_count = nature->repertoire->interface->action_count;
    if (gene->kind == NODE_ACTION)
        gene->action =
            (gene->action + 1 + (int32_t)draw(nature, (size_t)action_count - 1)) % action_count;
    else if (gene->kind != NODE_WHEN)
        gene->kind = gene->kind == NODE_SEQUENCE ? NODE_STICKY_SELECTOR : NODE_SEQUENCE;
    else if (draw(nature, 2) == 0)
        add_precondition(nature, gene);
    else
        remove_precondition(genome, at, draw(nature, (size_t)gene->precondition_count));
}

void genome_mutate_conditions(Nature *nature, GArray *genome)
{
    guint at = draw(nature, genome->len);
    if (gene_at(genome, at)->kind == NODE_WHEN) {
        dissolve(genome, at);
    } else if (nature->repertoire->testable_count > 0) {
        Gene gene = {.kind = NODE_WHEN, .depth = gene_at(genome, at)->depth};
        do
            add_precondition(nature, &gene);
        while (draw(nature, 3) == 0);
        indent(genome, at, end_of(genome, at), 1);
        g_array_insert_val(genome, at, gene);
    }
}

static guint child_count(const GArray *genome, guint at)
{
    guint count = 0;
    for (guint child = at + 1, end = end_of(genome, at); child < end; child = end_of(genome, child))
        count++;
    return count;
}

/* Null for the root. */
static const Gene *parent_of(const GArray *genome, guint at, guint *place)
{
    for (*place = at; (*place)-- > 0;) {
        if (gene_at(genome, *place)->depth < gene_at(genome, at)->depth)
            return gene_at(genome, *place);
    }
    return NULL;
}

size_t genome_cut_count(const GArray *genome)
{
    return (size_t)genome->len * CUT_KINDS;
}

static bool can_cut(const GArray *genome, guint at, guint kind)
{
    const Gene *gene = gene_at(genome, at);
    guint place = 0;
    const Gene *parent = parent_of(genome, at, &place);
    if (kind == CUT_SUBTREE)
        return parent != NULL && child_count(genome, place) > 1;
    if (kind == CUT_GENE)
        return node_kind_is_composite(gene->kind) &&
               (child_count(genome, at) == 1 || (parent != NULL && parent->kind == gene->kind));
    return (int32_t)(kind - CUT_PRECONDITION) < gene->precondition_count;
}

GArray *genome_cut(const GArray *genome, size_t cut)
{
    guint at = (guint)(cut % genome->len);
    guint kind = (guint)(cut / genome->len);
    if (!can_cut(genome, at, kind))
        return NULL;
    GArray *copy = g_array_copy((GArray *)genome);
    if (kind == CUT_SUBTREE)
        g_array_remove_range(copy, at, end_of(copy, at) - at);
    else if (kind == CUT_GENE)
        dissolve(copy, at);
    else
        remove_precondition(copy, at, kind - CUT_PRECONDITION);
    return copy;
}

size_t genome_test_count(const GArray *genome)
{
    size_t count = 0;
    for (guint at = 0; at < genome->len; at++)
        count += (size_t)gene_at(genome, at)->precondition_count;
    return count;
}

size_t genome_size(const GArray *genome)
{
    size_t size = genome_test_count(genome);
    for (guint at = 0; at < genome->len; at++)
        size += gene_at(genome, at)->kind == NODE_ACTION;
    return size;
}

static const Node *build_node(Arena *arena, const Interface *interface, const GArray *genome,
                              guint at)
{
    const Gene *gene = gene_at(genome, at);
    if (gene->kind == NODE_ACTION)
        return node_action(arena, gene->action);
    guint count = child_count(genome, at);
    const Node **children = ARENA_ARRAY(arena, const Node *, count);
    for (guint i = 0, child = at + 1; i < count; i++, child = end_of(genome, child))
        children[i] = build_node(arena, interface, genome, child);
    if (gene->kind != NODE_WHEN)
        return node_composite(arena, gene->kind, children, count);
    const Condition *tests[PRECONDITION_LIMIT];
    for (int32_t i = 0; i < gene->precondition_count; i++)
        tests[i] = condition_in_buckets(arena, interface, gene->preconditions[i].observation,
                                        &gene->preconditions[i].buckets, 1);
    return node_when(arena,
                     condition_join(arena, OPERATION_AND, tests, (size_t)gene->precondition_count),
                     children[0]);
}

const Node *genome_tree(Arena *arena, const Interface *interface, const GArray *genome)
{
    return build_node(arena, interface, genome, 0);
}
