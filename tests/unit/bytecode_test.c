/* The simulator's bytecode against the reference interpreter, on random trees. */
#include <criterion/criterion.h>

#include "random_tree.h"
#include "tree/bytecode.h"
#include "tree/interpret.h"

enum { ROUNDS = 60 };

/* A host whose answers follow from its seed, and which writes down its calls. */
typedef struct {
    GString *calls;
    uint32_t dice;
} Recorder;

static BtqStatus run(void *user, int32_t action, int32_t leaf)
{
    Recorder *recorder = user;
    recorder->dice = recorder->dice * 1664525 + 1013904223;
    BtqStatus status = (BtqStatus)((recorder->dice >> 16) % 3);
    g_string_append_printf(recorder->calls, "run %d at %d = %d, ", action, leaf, status);
    return status;
}

static void halt(void *user, int32_t action)
{
    g_string_append_printf(((Recorder *)user)->calls, "halt %d, ", action);
}

static void compare_ticks(GRand *random, const Behavior *behavior, bool hears_halts)
{
    g_autoptr(Arena) arena = arena_new();
    const Interface *interface = behavior->interface;
    const Node *root = behavior_find_tree(behavior, "main", EVERY_INSTANCE)->root;
    const BtqProgram *program = bytecode_from_tree(arena, interface, root, NULL);
    g_autofree uint32_t *memory = g_new(uint32_t, program->memory_words);
    g_autofree uint32_t *scratch = g_new(uint32_t, program->scratch_words);
    uint32_t seed = g_rand_int(random);
    btq_program_start(program, memory, seed);
    Interpreter *interpreter = interpreter_new(arena, interface, root, seed);
    g_autoptr(GString) wanted = g_string_new(NULL);
    g_autoptr(GString) got = g_string_new(NULL);
    Recorder reference = {wanted, seed};
    Recorder subject = {got, seed};
    BtqValue inputs[RANDOM_OBSERVATION_COUNT] = {{0}};
    for (int round = 0; round < ROUNDS; round++) {
        random_change_inputs(random, interface, inputs);
        for (int32_t i = 0; i < RANDOM_OBSERVATION_COUNT; i++)
            inputs[i] = observation_sanitize(&interface->observations[i], inputs[i]);
        BtqProgramHost host = {run, hears_halts ? halt : NULL, NULL, &reference};
        BtqStatus status = interpreter_tick(interpreter, inputs, &host);
        g_string_append_printf(wanted, "%d\n", status);
        host.user = &subject;
        status = btq_program_tick(program, memory, scratch, inputs, &host);
        g_string_append_printf(got, "%d\n", status);
    }
    cr_assert_str_eq(got->str, wanted->str, "%s:\n%s\nnot\n%s", interface->name, got->str,
                     wanted->str);
}

Test(bytecode, ticks_as_the_reference_does)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    const TreeFile *file = random_tree_file(arena, (RandomTrees){.seed = 11, .agent_count = 1000});
    for (int32_t i = 0; i < file->behavior_count; i++) {
        compare_ticks(random, &file->behaviors[i], true);
        compare_ticks(random, &file->behaviors[i], false);
    }
}

static bool follows_state(const char *node)
{
    g_autoptr(Arena) arena = arena_new();
    g_autofree char *text =
        g_strdup_printf("agent a { observe x: 0..99 buckets { low < 9, high }; observe y: bool;"
                        " action p; action q requires y; action slow commits; tree main { %s } }",
                        node);
    const Behavior *behavior = tree_file_from_text(arena, text)->behaviors;
    return bytecode_from_tree(arena, behavior->interface, behavior->trees[0]->root, NULL)
        ->follows_state;
}

Test(bytecode, knows_which_trees_follow_the_state)
{
    cr_expect(follows_state("selector { when x == low and y => p; q; }"));
    cr_expect(follows_state("selector { when x < 9 => succeed p; check y; q; }"));
    cr_expect(follows_state("reactive sequence { invert check y; check x == low; p; }"));
    cr_expect_not(follows_state("when x < 20 => p;"));
    cr_expect_not(follows_state("sequence { check y; p; }"));
    cr_expect_not(follows_state("reactive sequence { p; q; }"));
    cr_expect_not(follows_state("selector { invert p; q; }"));
    cr_expect_not(follows_state("sticky selector { q; p; }"));
    cr_expect_not(follows_state("selector { q; slow; }"));
    cr_expect_not(follows_state("cooldown 2 p;"));
}
