/* Writes random trees, a script of calls and the reference interpreter's answers; see README.md. */
#include <stdio.h>
#include <string.h>

#include "base/files.h"
#include "random_tree.h"
#include "tree/interpret.h"

enum { ROUNDS = 75, ANSWER_COUNT = 8, MEMORY_BYTES = 512, NO_STATUS = 7 };

typedef struct {
    Arena *arena;
    GRand *random;
    GString *script, *expected;
    const Interface *interface;
    const Node *root;
    Interpreter *interpreter;
    BtqValue inputs[RANDOM_OBSERVATION_COUNT];
    int32_t answers[ANSWER_COUNT];
    int32_t answer_count; /* given in this tick */
} Session;

static bool one_in(const Session *session, int32_t odds)
{
    return g_rand_int_range(session->random, 0, odds) == 0;
}

static BtqStatus run(void *user, int32_t action, int32_t leaf)
{
    Session *session = user;
    g_string_append_printf(session->expected, " run %d %d", action, leaf);
    return (BtqStatus)session->answers[session->answer_count++ % ANSWER_COUNT];
}

static void halt(void *user, int32_t action)
{
    g_string_append_printf(((Session *)user)->expected, " halt %d", action);
}

static int32_t count_leaves(const Node *node)
{
    if (node->kind == NODE_SUBTREE)
        return count_leaves(node->subtree->root);
    int32_t count = node->kind == NODE_ACTION;
    for (size_t i = 0; i < node->child_count; i++)
        count += count_leaves(node->children[i]);
    return count;
}

static void start_afresh(Session *session, uint32_t seed)
{
    session->interpreter = interpreter_new(session->arena, session->interface, session->root, seed);
}

static void seed(Session *session)
{
    uint32_t value = g_rand_int(session->random);
    g_string_append_printf(session->script, "seed %d\n", (int32_t)value);
    interpreter_seed(session->interpreter, value);
}

static bool inputs_are_valid(const Session *session)
{
    for (int32_t i = 0; i < RANDOM_OBSERVATION_COUNT; i++) {
        BtqValue raw = session->inputs[i];
        if (observation_sanitize(&session->interface->observations[i], raw).integer != raw.integer)
            return false;
    }
    return true;
}

static int32_t ask(const Session *session)
{
    int32_t action = interpret_decide(session->interface, session->root, session->inputs);
    g_string_append(session->script, "ask\n");
    g_string_append_printf(session->expected, "ask %d %d", action, inputs_are_valid(session));
    g_autoptr(GString) guards = g_string_new(NULL);
    for (int32_t i = 0; i < RANDOM_OBSERVATION_COUNT; i++) {
        const Observation *observation = &session->interface->observations[i];
        if (observation->type == TYPE_BOOL || observation->bucket_count == 1)
            continue;
        int32_t bucket = observation_bucket(observation, session->inputs[i]);
        g_string_append_printf(session->expected, " %d", bucket);
        for (int32_t other = 0; other < observation->bucket_count; other++) {
            if (observation_bucket_name(observation, other) != NULL)
                g_string_append_c(guards, other == bucket ? '1' : '0');
        }
    }
    g_string_append_printf(session->expected, " %s\n", guards->str);
    return action;
}

/* `temper` sets how the answers lean: to failure, to running, or evenly. */
static void tick(Session *session, int32_t temper)
{
    bool hears_halts = !one_in(session, 10);
    g_string_append_printf(session->script, "tick %d", hears_halts);
    for (int32_t i = 0; i < ANSWER_COUNT; i++) {
        int32_t answer = g_rand_int_range(session->random, 0, 5);
        session->answers[i] = answer > BTQ_RUNNING ? temper : answer;
        if (one_in(session, 50))
            session->answers[i] = NO_STATUS;
        g_string_append_printf(session->script, " %d", session->answers[i]);
    }
    g_string_append_c(session->script, '\n');
    g_string_append(session->expected, "tick");
    session->answer_count = 0;
    BtqProgramHost host = {.run = run, .halt = hears_halts ? halt : NULL, .user = session};
    BtqStatus status = interpreter_tick(session->interpreter, session->inputs, &host);
    g_string_append_printf(session->expected, " = %d %d\n", status,
                           interpreter_leaf(session->interpreter).number);
}

static void ask_for_leaf(const Session *session)
{
    FiredLeaf leaf = interpreter_leaf(session->interpreter);
    g_string_append(session->script, "leaf\n");
    if (leaf.number < 0)
        g_string_append(session->expected, "leaf -1 0 -1 <> <>\n");
    else
        g_string_append_printf(session->expected, "leaf %d %u %d <%s> <%s>\n", leaf.number,
                               leaf.node->line, leaf.node->number,
                               session->interface->actions[leaf.node->number].name,
                               leaf.label != NULL ? leaf.label : "main");
}

static void interfere(Session *session)
{
    static const uint32_t spans[] = {0, 1, 1, 2, 3, 69998, 70000, UINT32_MAX};
    if (one_in(session, 5))
        ask_for_leaf(session);
    if (one_in(session, 25)) {
        g_string_append(session->script, "abort\n");
        g_string_append(session->expected, "abort");
        interpreter_abort(session->interpreter, &(BtqProgramHost){.halt = halt, .user = session});
        g_string_append_c(session->expected, '\n');
    }
    if (one_in(session, 12)) {
        uint32_t ticks = spans[g_rand_int_range(session->random, 0, G_N_ELEMENTS(spans))];
        g_string_append_printf(session->script, "elapse %d\n", (int32_t)ticks);
        interpreter_elapse(session->interpreter, ticks);
    }
    if (one_in(session, 40)) {
        g_string_append(session->script, "clear\n");
        start_afresh(session, 0);
    }
    if (one_in(session, 40))
        seed(session);
}

/* The agent finds the memory that the one before it left, as after a hot reload. */
static void play(Session *session, int32_t number)
{
    g_string_append_printf(session->script, "agent %d\n", number);
    g_string_append_printf(session->expected, "agent %d %d %d\n", number, MEMORY_BYTES,
                           count_leaves(session->root));
    start_afresh(session, 0);
    seed(session);
    int32_t temper = g_rand_int_range(session->random, 0, 3);
    g_autoptr(GString) decisions = g_string_new("many");
    for (int32_t round = 0; round < ROUNDS; round++) {
        interfere(session);
        random_change_inputs(session->random, session->interface, session->inputs);
        g_string_append(session->script, "inputs");
        for (int32_t i = 0; i < RANDOM_OBSERVATION_COUNT; i++)
            g_string_append_printf(session->script, " %d", session->inputs[i].integer);
        g_string_append_c(session->script, '\n');
        g_string_append_printf(decisions, " %d", ask(session));
        tick(session, temper);
    }
    g_string_append(session->script, "many\n");
    g_string_append_printf(session->expected, "%s\n", decisions->str);
}

static bool write_text(const char *folder, const char *name, const char *text, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return file_write(path, text, strlen(text), error);
}

int main(int count, char **arguments)
{
    guint64 agent_count = 0;
    guint64 first_seed = 0;
    if (count != 4 ||
        !g_ascii_string_to_unsigned(arguments[2], 10, 1, 100000, &agent_count, NULL) ||
        !g_ascii_string_to_unsigned(arguments[3], 10, 0, UINT32_MAX, &first_seed, NULL)) {
        fputs("usage: conformance-cases DIR COUNT SEED\n", stderr);
        return 2;
    }
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GRand) random = g_rand_new_with_seed((uint32_t)first_seed);
    g_autoptr(GString) script = g_string_new(NULL);
    g_autoptr(GString) expected = g_string_new(NULL);
    g_autofree char *source = random_tree_source(
        (RandomTrees){.seed = (uint32_t)first_seed, .agent_count = (int32_t)agent_count});
    const TreeFile *file = tree_file_from_text(arena, source);
    Session session = {.arena = arena, .random = random, .script = script, .expected = expected};
    for (int32_t i = 0; i < file->behavior_count; i++) {
        session.interface = file->behaviors[i].interface;
        session.root = behavior_find_tree(&file->behaviors[i], "main", EVERY_INSTANCE)->root;
        play(&session, i);
    }
    g_autoptr(GError) error = NULL;
    if (write_text(arguments[1], "cases.bt", source, &error) &&
        write_text(arguments[1], "script.txt", script->str, &error) &&
        write_text(arguments[1], "expected.txt", expected->str, &error))
        return 0;
    fprintf(stderr, "%s\n", error->message);
    return 1;
}
