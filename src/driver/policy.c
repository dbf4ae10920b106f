#include "driver/policy.h"

#include <string.h>

#include "base/suggest.h"
#include "tree/bind.h"
#include "tree/bytecode.h"

/* One agent's share of a policy, while its instances are seated. */
typedef struct {
    const Session *session;
    const Policy *policy;
    const Agent *agent;
    const Seat *seats;        /* the agent's, by index */
    int32_t *ranks;           /* by index: how many teammates of this kind come before */
    const Behavior *written;  /* null unless trees play */
    const Behavior *behavior; /* the same, fitted to the spec */
    GHashTable *prepared;     /* from a tree or a table to what the simulator plays of it */
} Casting;

/* A player points to the first member, from which the rest is found again. */
typedef struct {
    BtqProgram program;
    SeatTree source;
} SeatedProgram;

const SeatTree *seated_trees(Arena *arena, const Model *model, const BtqPlayer *players)
{
    SeatTree *trees = ARENA_ARRAY(arena, SeatTree, model->seat_count);
    for (int32_t seat = 0; seat < model->seat_count; seat++) {
        if (players[seat].kind == BTQ_PLAYS_TREE)
            trees[seat] = ((const SeatedProgram *)players[seat].program)->source;
    }
    return trees;
}

/* Gives the closest name of a tree, or of another policy that is no file; null if none is near. */
static const char *closest_name(const Spec *spec, const char *name)
{
    Suggestion suggestion = {.written = name};
    suggestion_offer(&suggestion, "random");
    for (int32_t agent = 0; agent < spec->trees->behavior_count; agent++) {
        const Behavior *behavior = &spec->trees->behaviors[agent];
        for (size_t tree = 0; tree < behavior->tree_count; tree++) {
            if (strcmp(behavior->trees[tree]->name, name) == 0)
                return name;
            suggestion_offer(&suggestion, behavior->trees[tree]->name);
        }
    }
    return suggestion.best;
}

bool policy_open(const Session *session, Spec *spec, const char *name, Policy *policy,
                 GError **error)
{
    *policy = (Policy){.name = name};
    if (strcmp(name, "random") == 0)
        return true;
    const char *closest = closest_name(spec, name);
    policy->is_spec_tree = g_strcmp0(closest, name) == 0;
    if (policy->is_spec_tree)
        return true;
    if (strpbrk(name, "./") == NULL && !g_file_test(name, G_FILE_TEST_EXISTS))
        return error_set(error, ERROR_INPUT, "'%s' is neither a tree of %s nor a file%s", name,
                         spec->model->source->path,
                         closest ? arena_printf(session->arena, "; did you mean '%s'?", closest)
                                 : "");
    if (!file_kind_is_table(file_kind(name))) {
        policy->trees = load_trees(session, name, NULL, error);
        return policy->trees != NULL;
    }
    g_auto(Tables) tables = {0};
    if (!load_tables(session, spec, name, &tables, error))
        return false;
    policy->tables = tables.maxq;
    return true;
}

/* A file's only agent may have any name where the spec has only one: imported trees bring none. */
static const Behavior *find_behavior(const Spec *spec, const TreeFile *trees, const Agent *agent)
{
    for (int32_t index = 0; index < trees->behavior_count; index++) {
        if (strcmp(trees->behaviors[index].interface->name, agent->name) == 0)
            return &trees->behaviors[index];
    }
    return trees->behavior_count == 1 && spec->model->agent_count == 1 ? trees->behaviors : NULL;
}

static bool cast_behavior(Casting *casting, const Spec *spec, GError **error)
{
    const Policy *policy = casting->policy;
    const Behavior *own = &spec->trees->behaviors[casting->agent->number];
    if (policy->is_spec_tree)
        casting->behavior = casting->written = own;
    if (policy->trees == NULL)
        return true;
    const Behavior *foreign = find_behavior(spec, policy->trees, casting->agent);
    if (foreign == NULL)
        return error_set(error, ERROR_INPUT, "'%s' has no agent '%s'", policy->name,
                         casting->agent->name);
    if (!tree_file_check_ships(policy->trees, error))
        return false;
    casting->written = foreign;
    casting->behavior =
        behavior_bind(casting->session->arena, foreign, own->interface, policy->name, error);
    return casting->behavior != NULL;
}

static void rank_instances(Casting *casting)
{
    int32_t count = casting->agent->instance_count;
    casting->ranks = ARENA_ARRAY(casting->session->arena, int32_t, count);
    for (int32_t index = 0; index < count; index++) {
        for (int32_t earlier = 0; earlier < index; earlier++)
            casting->ranks[index] += casting->seats[earlier].team == casting->seats[index].team;
    }
}

static const char *tree_name(const Policy *policy)
{
    return policy->is_spec_tree ? policy->name : "main";
}

/* A Tree or a MaxQTable. */
static const void *find_own_part(const Casting *casting, int32_t index)
{
    if (casting->behavior != NULL)
        return behavior_find_tree(casting->behavior, tree_name(casting->policy), index);
    return maxq_find(casting->policy->tables, casting->agent->name, index);
}

static const void *find_part(const Casting *casting, int32_t index)
{
    const void *part = find_own_part(casting, index);
    for (int32_t other = 0; part == NULL && other < casting->agent->instance_count; other++) {
        if (casting->ranks[other] == casting->ranks[index])
            part = find_own_part(casting, other);
    }
    return part;
}

static bool refuse_seat(const Casting *casting, int32_t index, GError **error)
{
    const Policy *policy = casting->policy;
    const char *seat = seat_name(casting->session->arena, &casting->seats[index]);
    if (policy->is_spec_tree)
        return error_set(error, ERROR_INPUT, "'%s' of team %d has no tree '%s'", seat,
                         casting->seats[index].team, policy->name);
    return error_set(error, ERROR_INPUT, "'%s' has no %s for '%s'", policy->name,
                     policy->tables != NULL ? "table" : "`tree main`", seat);
}

static void note_hole(const Node *node, void *has_hole)
{
    *(bool *)has_hole |= node->kind == NODE_LEARN;
}

bool tree_has_hole(const Tree *tree)
{
    bool has_hole = false;
    g_autoptr(GHashTable) entered = g_hash_table_new(NULL, NULL);
    node_visit(tree->root, entered, note_hole, &has_hole);
    return has_hole;
}

static const BtqProgram *prepare_tree(const Casting *casting, const Tree *tree, GError **error)
{
    if (tree_has_hole(tree)) {
        error_set(error, ERROR_INPUT,
                  "tree '%s' of '%s' has a `learn` hole, so it cannot play; use the .bt file that "
                  "'btqc build' writes",
                  tree->name, casting->agent->name);
        return NULL;
    }
    Arena *arena = casting->session->arena;
    const BtqProgram *program =
        bytecode_from_tree(arena, casting->behavior->interface, tree->root, error);
    if (program == NULL)
        return NULL;
    SeatedProgram *seated = ARENA_NEW(arena, SeatedProgram);
    *seated = (SeatedProgram){*program,
                              {behavior_find_tree(casting->written, tree->name, tree->instance),
                               casting->written->interface}};
    return &seated->program;
}

/* A BtqProgram or a table's choices, made once however many instances share it. */
static const void *prepare_part(const Casting *casting, const void *part, GError **error)
{
    const void *prepared = g_hash_table_lookup(casting->prepared, part);
    if (prepared != NULL)
        return prepared;
    if (casting->behavior != NULL)
        prepared = prepare_tree(casting, part, error);
    else
        prepared = maxq_choices(casting->session->arena, part);
    g_hash_table_insert(casting->prepared, (void *)part, (void *)prepared);
    return prepared;
}

static bool seat_instance(const Casting *casting, int32_t index, BtqPlayer *player, GError **error)
{
    const void *part = find_part(casting, index);
    if (part == NULL)
        return refuse_seat(casting, index, error);
    const void *prepared = prepare_part(casting, part, error);
    if (casting->behavior != NULL) {
        player->kind = BTQ_PLAYS_TREE;
        player->program = prepared;
    } else {
        player->kind = BTQ_PLAYS_TABLE;
        player->choices = prepared;
    }
    return prepared != NULL;
}

static bool seat_agent(Casting *casting, const Spec *spec, const bool *is_wanted,
                       BtqPlayer *players, GError **error)
{
    const Policy *policy = casting->policy;
    bool is_random = !policy->is_spec_tree && policy->trees == NULL && policy->tables == NULL;
    for (int32_t index = 0; index < casting->agent->instance_count; index++) {
        if (!is_wanted[index])
            continue;
        players[index] =
            (BtqPlayer){.kind = BTQ_PLAYS_RANDOM, .is_judged = players[index].is_judged};
        if (is_random || casting->agent->action_count == 0)
            continue;
        if (casting->ranks == NULL) {
            rank_instances(casting);
            if (!cast_behavior(casting, spec, error))
                return false;
        }
        if (!seat_instance(casting, index, &players[index], error))
            return false;
    }
    return true;
}

bool policy_seat(const Session *session, const Spec *spec, const Policy *policy,
                 const bool *is_wanted, BtqPlayer *players, GError **error)
{
    g_autoptr(GHashTable) prepared = g_hash_table_new(NULL, NULL);
    for (int32_t number = 0; number < spec->model->agent_count; number++) {
        const Agent *agent = spec->model->agents[number];
        int32_t first = agent->first_seat;
        Casting casting = {.session = session,
                           .policy = policy,
                           .agent = agent,
                           .seats = spec->model->seats + first,
                           .prepared = prepared};
        if (!seat_agent(&casting, spec, is_wanted + first, players + first, error))
            return false;
    }
    return true;
}
