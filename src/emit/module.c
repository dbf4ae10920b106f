/* Lists what an agent exports, and lowers a routine for each. The list depends on the interface and
 * on which trees there are, never on what a tree holds, so retraining leaves a header as it was. */
#include "emit/module.h"

#include <math.h>
#include <string.h>

#include "emit/cuts.h"
#include "emit/quick.h"
#include "emit/stamp.h"
#include "tree/bind.h"

typedef struct {
    Arena *arena;
    Vocabulary *vocabulary;
    GArray *exports;
    uint32_t memory_words;
    bool avoids_branches;
    int32_t instance;
    const char *origin; /* of the exports now being added */
} Listing;

bool observation_has_bucket_names(const Observation *observation)
{
    return observation_bucket_name(observation, 0) != NULL;
}

const char *export_numbered_name(Arena *arena, const Export *export)
{
    return export->instance == EVERY_INSTANCE
               ? export->word
               : arena_printf(arena, "%s_%d", export->word, export->instance);
}

/* The pointer lasts until the next is added. */
static Export *add(Listing *listing, const char *name, Signature signature, Routine *routine,
                   const char *doc)
{
    Export export = {.name = listing->instance == EVERY_INSTANCE
                                 ? name
                                 : arena_printf(listing->arena, "%d_%s", listing->instance, name),
                     .word = name,
                     .instance = listing->instance,
                     .origin = listing->origin != NULL
                                   ? listing->origin
                                   : arena_printf(listing->arena, "the function '%s'", name),
                     .doc = doc,
                     .signature = signature,
                     .parameter = routine->parameter_count > 0 ? routine->locals->name : NULL,
                     .routine = routine};
    g_array_append_val(listing->exports, export);
    return &g_array_index(listing->exports, Export, listing->exports->len - 1);
}

static Routine *giving(Arena *arena, const char *name, const Term *value)
{
    Cursor at = build_routine(arena, name, value->type);
    at.routine->is_one_term = true;
    build_return(at, value);
    return at.routine;
}

/* Gives `values[index]`, or `index + 1` where there are no values, or else `otherwise`. */
static Routine *looking_up(Arena *arena, const char *parameter, const int32_t *values, size_t count,
                           int32_t otherwise)
{
    Cursor at = build_routine(arena, "look_up", TYPE_INT);
    const Term *index = build_parameter(at, parameter, TYPE_INT);
    build_return(build_if(at, term_within(arena, index, 0, (int32_t)count - 1)),
                 values != NULL ? term_table(arena, "by_leaf", values, count, index)
                                : term_binary(arena, TERM_ADD, index, term_int(arena, 1)));
    build_return(at, term_int(arena, otherwise));
    return at.routine;
}

/* `texts` has room for an empty one before its `count` others. */
static void set_texts(Export *export, const char **texts, size_t count)
{
    texts[0] = "";
    export->texts = texts;
    export->text_count = count + 1;
}

static Routine *bucketing(Listing *listing, int32_t number)
{
    Arena *arena = listing->arena;
    const Interface *interface = listing->vocabulary->interface;
    const Observation *observation = &interface->observations[number];
    if (observation->edges == NULL)
        return giving(arena, "bucket",
                      term_wrapping(arena, TERM_SUBTRACT,
                                    lower_sanitized(listing->vocabulary, number),
                                    term_int(arena, observation->low)));
    /* An even bucket may be empty at either end of the range, where no input must reach it. */
    Ranks all = observation_ranks(observation);
    BtqValue *values = ARENA_ARRAY(arena, BtqValue, observation->bucket_count);
    Cuts cuts = {term_input(arena, interface, number), values, 0};
    int32_t passed = 0;
    for (int32_t bucket = 1; bucket < observation->bucket_count; bucket++) {
        int64_t start = observation_bucket_ranks(observation, bucket, bucket).first;
        if (start <= all.first)
            passed++;
        else if (start <= all.last)
            values[cuts.count++] = observation_value(observation, start);
    }
    Cursor at = build_routine(arena, "bucket", TYPE_INT);
    build_return(at, term_binary(arena, TERM_ADD, cuts_rank(listing->vocabulary, at, &cuts),
                                 term_int(arena, passed)));
    return at.routine;
}

static void add_observation(Listing *listing, int32_t number)
{
    Arena *arena = listing->arena;
    const Observation *observation = &listing->vocabulary->interface->observations[number];
    const char *name = observation->name;
    if (observation->bucket_count < 2 && !observation_has_bucket_names(observation))
        return;
    listing->origin = arena_printf(arena, "the observation '%s'", name);
    add(listing, arena_printf(arena, "%s_bucket", name), SIGNATURE_BUCKET,
        bucketing(listing, number),
        arena_printf(arena, "The number of the bucket that `%s` is in, from 0 to %lld.", name,
                     (long long)observation->bucket_count - 1));
    if (!observation_has_bucket_names(observation))
        return;
    size_t count = (size_t)observation->bucket_count;
    const char **names = ARENA_ARRAY(arena, const char *, count + 1);
    set_texts(add(listing, arena_printf(arena, "%s_bucket_name", name), SIGNATURE_TEXT,
                  looking_up(arena, "bucket", NULL, count, 0), NULL),
              names, count);
    for (int32_t bucket = 0; bucket < observation->bucket_count; bucket++) {
        const char *word = names[bucket + 1] = observation_bucket_name(observation, bucket);
        listing->origin = arena_printf(arena, "'%s' of the observation '%s'", word, name);
        add(listing, arena_printf(arena, "%s_is_%s", name, word), SIGNATURE_TEST,
            giving(arena, "guard", lower_bucket_range(listing->vocabulary, number, bucket, bucket)),
            NULL);
    }
}

static const Term *inputs_are_valid(Arena *arena, const Interface *interface)
{
    const Term *tests[OBSERVATION_LIMIT];
    for (int32_t i = 0; i < interface->observation_count; i++) {
        const Observation *observation = &interface->observations[i];
        const Term *input = term_input(arena, interface, i);
        if (observation->type == TYPE_FLOAT)
            tests[i] = term_binary(arena, TERM_LESS_EQUAL, input, term_float(arena, INFINITY));
        else if (observation->type == TYPE_BOOL)
            tests[i] = term_bool(true);
        else
            tests[i] = term_within(arena, input, observation->low, observation->high);
    }
    return term_join(arena, TERM_AND, tests, interface->observation_count);
}

static void add_interface(Listing *listing)
{
    Arena *arena = listing->arena;
    const Interface *interface = listing->vocabulary->interface;
    for (int32_t i = 0; i < interface->observation_count; i++)
        add_observation(listing, i);
    listing->origin = NULL;
    add(listing, "inputs_valid", SIGNATURE_TEST,
        giving(arena, "inputs_valid", inputs_are_valid(arena, interface)),
        "False if an input is outside its range or is a NaN. Everywhere else the first counts as\n"
        "the nearest value inside, and the second falls in the last bucket.");

    size_t count = (size_t)interface->action_count;
    const char **names = ARENA_ARRAY(arena, const char *, count + 1);
    for (size_t i = 0; i < count; i++)
        names[i + 1] = interface->actions[i].name;
    set_texts(add(listing, "action_name", SIGNATURE_ACTION_TEXT,
                  looking_up(arena, "action", NULL, count, 0),
                  "Like every text here, it is never null, and is empty for what has none."),
              names, count);

    add(listing, "memory_size", SIGNATURE_CONSTANT,
        giving(arena, "memory_size", term_int(arena, (int32_t)listing->memory_words * 4)),
        "The bytes of memory that the code was built for. Check it after loading a library.");

    Cursor at = build_routine(arena, "seed", TYPE_VOID);
    Slot *seed = ARENA_NEW(arena, Slot);
    *seed = (Slot){.name = "seed", .bits = 32, .word = SEED_WORD};
    build_store(at, seed, build_parameter(at, "seed", TYPE_INT));
    add(listing, "seed", SIGNATURE_UPDATE, at.routine,
        "Seeds the `random` nodes. Agents with the same seed make the same choices.");
}

static void add_leaves(Listing *listing, const Outline *outline, const Tree *tree)
{
    Arena *arena = listing->arena;
    size_t count = (size_t)outline->leaf_count;
    int32_t *actions = ARENA_ARRAY(arena, int32_t, count);
    int32_t *lines = ARENA_ARRAY(arena, int32_t, count);
    int32_t *places = ARENA_ARRAY(arena, int32_t, count);
    const char **labels = ARENA_ARRAY(arena, const char *, count + 1);
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < count; i++) {
        const Leaf *leaf = &outline->leaves[i];
        const char *label = leaf->label != NULL ? leaf->label : tree->name;
        actions[i] = leaf->action;
        lines[i] = (int32_t)leaf->line;
        places[i] = GPOINTER_TO_INT(g_hash_table_lookup(known, label));
        if (places[i] == 0) {
            places[i] = (int32_t)g_hash_table_size(known) + 1;
            labels[places[i]] = label;
            g_hash_table_insert(known, (gpointer)label, GINT_TO_POINTER(places[i]));
        }
    }
    add(listing, "leaf_count", SIGNATURE_CONSTANT,
        giving(arena, "leaf_count", term_int(arena, outline->leaf_count)),
        "Leaves are numbered from 0 in reading order, a subtree's wherever it is used.");
    add(listing, "leaf_action", SIGNATURE_ACTION_OF,
        looking_up(arena, "leaf", actions, count, NO_ACTION), NULL);
    add(listing, "leaf_line", SIGNATURE_LOOK_UP, looking_up(arena, "leaf", lines, count, 0),
        "The leaf's line in the tree's source, or 0.");
    set_texts(add(listing, "leaf_label", SIGNATURE_TEXT,
                  looking_up(arena, "leaf", places, count, 0),
                  "The nearest label above the leaf, or else the name of the tree that it is in."),
              labels, g_hash_table_size(known));
}

static bool add_tree(Listing *listing, const Tree *tree, GError **error)
{
    Vocabulary *vocabulary = listing->vocabulary;
    const Outline *outline = lower_outline(vocabulary, tree->root, true, error);
    if (outline == NULL)
        return false;
    Routine *first_leaf = NULL;
    if (listing->avoids_branches && outline->is_priority_list)
        first_leaf = quick_probe(vocabulary, lower_probe(outline, PROBE_LEAF)).single;
    Ticker ticker =
        lower_for_game(outline, tree_stamp(vocabulary->interface, tree->root), first_leaf);
    if (ticker.memory_words > listing->memory_words)
        return error_set(error, ERROR_INPUT,
                         "the tree '%s' of '%s' needs %u bytes of memory and has %u; compile it "
                         "with --memory %u",
                         tree->name, vocabulary->interface->name, ticker.memory_words * 4,
                         listing->memory_words * 4, ticker.memory_words * 4);

    listing->instance = tree->instance;
    Routine *decide = lower_probe(outline, PROBE_ACTION);
    QuickProbe quick = listing->avoids_branches ? quick_probe(vocabulary, decide) : (QuickProbe){0};
    decide = quick.single != NULL ? quick.single : decide;
    add(listing, "decide", SIGNATURE_DECIDE, decide,
        "The first action that a fresh tick would try.");
    add(listing, "decide_many", SIGNATURE_DECIDE_MANY, decide, "The same for many agents at once.")
        ->wide = quick.wide;
    add(listing, "tick", SIGNATURE_TICK, ticker.tick,
        arena_printf(listing->arena,
                     "%s%sA full tick: runs actions through the host, falls through on failure and "
                     "halts what it\ninterrupts. It reads the inputs once, before any action runs.",
                     tree->doc != NULL ? tree->doc : "", tree->doc != NULL ? "\n" : ""));
    add(listing, "abort", SIGNATURE_ABORT, ticker.abort,
        "Halts whatever is running, even an action that commits. `once` and `cooldown` stay as "
        "they are.");
    add(listing, "elapse", SIGNATURE_UPDATE, ticker.elapse,
        "Lets time pass for `cooldown` and `timeout`. A tick itself counts as one.");
    add(listing, "leaf", SIGNATURE_RECALL, ticker.leaf,
        "The last leaf that the latest tick ran, or -1. While the host runs an action, that "
        "action's.");
    add_leaves(listing, outline, tree);
    return true;
}

static void link_agent(Arena *arena, ModuleAgent *agent, Export *exports)
{
    g_autoptr(Unit) unit = unit_new(arena);
    for (size_t i = 0; i < agent->export_count; i++)
        unit_link(unit, agent->exports[i].routine);
    agent->routine_count = unit->routines->len;
    agent->table_count = unit->tables->len;
    for (size_t i = 0; i < agent->export_count; i++) {
        if (exports[i].wide == NULL)
            continue;
        unit_link(unit, exports[i].wide);
        /* The remainder of two floats takes a loop. */
        if ((exports[i].wide->uses & USES_BRANCHES) != 0)
            exports[i].wide = NULL;
    }
    agent->wide_table_count = unit->tables->len - agent->table_count;
    agent->routines =
        arena_copy(arena, unit->routines->pdata, agent->routine_count, sizeof(void *));
    agent->tables = arena_copy(arena, unit->tables->pdata, unit->tables->len, sizeof(void *));
    agent->term_count = unit->term_count;
}

static bool is_main(const Tree *tree)
{
    return strcmp(tree->name, "main") == 0;
}

static bool has_main(const Behavior *behavior)
{
    for (size_t i = 0; i < behavior->tree_count; i++) {
        if (is_main(behavior->trees[i]))
            return true;
    }
    return false;
}

static bool list_agent(const EmitJob *job, const Behavior *behavior, Listing listing,
                       ModuleAgent *agent, GError **error)
{
    Vocabulary *vocabulary = ARENA_NEW(job->arena, Vocabulary);
    *vocabulary = (Vocabulary){.arena = job->arena, .interface = behavior->interface};
    g_autoptr(GArray) exports = g_array_new(FALSE, FALSE, sizeof(Export));
    listing.vocabulary = vocabulary;
    listing.exports = exports;
    add_interface(&listing);
    for (size_t i = 0; i < behavior->tree_count; i++) {
        const Tree *tree = behavior->trees[i];
        if (is_main(tree) &&
            !(tree_check_ships(job->file, tree, error) && add_tree(&listing, tree, error)))
            return false;
    }
    agent->interface = behavior->interface;
    Export *kept = arena_copy(job->arena, exports->data, exports->len, sizeof(Export));
    agent->exports = kept;
    agent->export_count = exports->len;
    link_agent(job->arena, agent, kept);
    return true;
}

static const Module *make_module(const EmitJob *job, bool avoids_branches, GError **error)
{
    const TreeFile *file = job->file;
    ModuleAgent *agents = ARENA_ARRAY(job->arena, ModuleAgent, file->behavior_count);
    Module *module = ARENA_NEW(job->arena, Module);
    module->agents = agents;
    uint32_t bytes = job->options->memory_bytes;
    module->memory_words = ((bytes != 0 ? bytes : DEFAULT_MEMORY_BYTES) + 3) / 4;
    if (file->source != NULL) {
        g_autofree char *name = g_filename_display_basename(file->source->path);
        module->source_name = arena_string(job->arena, name, strlen(name));
    }
    Listing listing = {.arena = job->arena,
                       .memory_words = module->memory_words,
                       .avoids_branches = avoids_branches,
                       .instance = EVERY_INSTANCE};
    for (int32_t i = 0; i < file->behavior_count; i++) {
        if (has_main(&file->behaviors[i]) &&
            !list_agent(job, &file->behaviors[i], listing, &agents[module->agent_count++], error))
            return NULL;
    }
    if (module->agent_count > 0)
        return module;
    error_set(error, ERROR_INPUT,
              "there is nothing to compile: no agent%s%s has a 'tree main'; write one, or have "
              "'btqc build' learn one",
              file->source != NULL ? " in " : "", file->source != NULL ? file->source->path : "");
    return NULL;
}

const Module *module_new(const EmitJob *job, GError **error)
{
    return make_module(job, true, error);
}

const Module *module_new_with_branches(const EmitJob *job, GError **error)
{
    return make_module(job, false, error);
}
