/* What each node does, with answers taken from the language's own words and from faults that other
 * tools have had. Each case runs on the reference interpreter and on the bytecode; the conformance
 * suite holds the compiled forms to the first. */
#include <criterion/criterion.h>
#include <string.h>

#include "random_tree.h"
#include "tree/bytecode.h"
#include "tree/interpret.h"
#include "tree/lower.h"

static const char AGENT[] = "agent test { observe x: bool; observe y: bool; observe hp: 0..100;"
                            " action a; action b; action c; action d requires y;"
                            " action e requires y commits; %s }";
static const char STATUS_LETTERS[] = "SFR";

typedef struct {
    GString *trace;
    const char *answers;
} Stage;

static BtqStatus run(void *user, int32_t action, int32_t leaf)
{
    (void)leaf;
    Stage *stage = user;
    g_string_append_printf(stage->trace, "%c ", 'a' + action);
    const char *letter = strchr(STATUS_LETTERS, *stage->answers);
    cr_assert(letter != NULL && *letter != '\0', "one action too many: %s", stage->trace->str);
    stage->answers++;
    return (BtqStatus)(letter - STATUS_LETTERS);
}

static void halt(void *user, int32_t action)
{
    g_string_append_printf(((Stage *)user)->trace, "-%c ", 'a' + action);
}

static const Behavior *behavior_with(Arena *arena, const char *trees)
{
    g_autofree char *text = g_strdup_printf(AGENT, trees);
    return tree_file_from_text(arena, text)->behaviors;
}

/* A tick is the inputs that are true (x, y, and h for full health), a colon, and the actions'
 * answers. In the trace a letter is a run, -letter a halt, and a capital the tick's status. */
static void expect(const char *node, const char *script, const char *wanted)
{
    g_autoptr(Arena) arena = arena_new();
    const Behavior *behavior = behavior_with(arena, arena_printf(arena, "tree main { %s }", node));
    const Node *root = behavior->trees[0]->root;
    Interpreter *interpreter = interpreter_new(arena, behavior->interface, root, 0);
    const BtqProgram *program = bytecode_from_tree(arena, behavior->interface, root, NULL);
    uint32_t *memory = ARENA_ARRAY(arena, uint32_t, program->memory_words);
    uint32_t *scratch = ARENA_ARRAY(arena, uint32_t, program->scratch_words);
    g_auto(GStrv) ticks = g_strsplit(script, " ", -1);
    for (int is_bytecode = 0; is_bytecode < 2; is_bytecode++) {
        g_autoptr(GString) trace = g_string_new(NULL);
        for (char **tick = ticks; *tick != NULL; tick++) {
            BtqValue inputs[] = {{strchr(*tick, 'x') != NULL},
                                 {strchr(*tick, 'y') != NULL},
                                 {strchr(*tick, 'h') != NULL ? 100 : 0}};
            Stage stage = {trace, strchr(*tick, ':') + 1};
            BtqProgramHost host = {run, halt, NULL, &stage};
            BtqStatus status = is_bytecode
                                   ? btq_program_tick(program, memory, scratch, inputs, &host)
                                   : interpreter_tick(interpreter, inputs, &host);
            g_string_append_printf(trace, "%c%s", STATUS_LETTERS[status],
                                   tick[1] != NULL ? ", " : "");
        }
        cr_expect_str_eq(trace->str, wanted, "%s gives %s, not %s", node, trace->str, wanted);
    }
}

Test(semantics, a_higher_branch_halts_the_old_action_before_its_own_runs)
{
    expect("selector { when x => a; b; }", ":R x:R", "b R, -b a R");
    expect("selector { when x => a; sequence { b; c; } }", ":S :R x:FS", "b R, c R, -c a b R");
    expect("reactive sequence { when x => a; b; }", "x:SR x:R", "a b R, -b a R");
}

Test(semantics, a_higher_branch_that_runs_nothing_halts_nothing)
{
    expect("selector { when x => a; d; b; }", ":R :R :S", "b R, b R, b S");
    expect("selector { repeat 2 check x; repeat 3 a; }", ":S :S :S", "a R, a R, a S");
    expect("selector { check x; b; }", ":R x: x:", "b R, -b S, S");
}

Test(semantics, a_guard_that_turns_false_halts_once)
{
    expect("when x => a;", "x:R : :", "a R, -a F, F");
    expect("selector { d; a; }", "y:R :S", "d R, -d a S");
}

Test(semantics, a_sequence_takes_one_step_a_tick_and_halts_no_finished_child)
{
    expect("sequence { a; b; }", ":R :S :S :F", "a R, a R, b S, a F");
    expect("sequence { check x; a; check y; b; }", "x:S y:S", "a R, b S");
    expect("sequence { selector { check x; a; } b; }", "x:S :S :S", "b S, a R, b S");
    expect("when x => sequence { a; b; }", "x:S : x:R", "a R, F, a R");
    expect("reactive sequence { a; b; }", ":SS :SF", "a b S, a b F");
}

Test(semantics, a_halted_repeat_starts_again)
{
    expect("when x => repeat 3 a;", "x:S x:S : x:S x:S x:S", "a R, a R, F, a R, a R, a S");
    expect("repeat 3 a;", ":S :F", "a R, a F");
    expect("retry 2 a;", ":F :F :F :S", "a R, a F, a R, a S");
}

Test(semantics, halting_passes_through_a_cooldown_and_does_not_reset_it)
{
    expect("when x => cooldown 2 sequence { a; b; }", "x:S x:R : x:R", "a R, b R, -b F, a R");
    expect("when x => cooldown 2 a;", "x:S x: : x:F x:S", "a S, F, F, a F, a S");
    expect("when x => once a;", "x:F x:S : x:", "a F, a S, F, F");
}

Test(semantics, a_timeout_halts_every_child_of_a_parallel)
{
    expect("timeout 2 parallel 2 { a; sequence { b; c; } }", ":RS :RR : :RR",
           "a b R, a c R, -a -c F, a b R");
}

Test(semantics, a_parallel_ticks_the_unfinished_and_halts_the_rest)
{
    expect("parallel 2 { a; b; c; }", ":SRR :SR", "a b c R, b c -c S");
    expect("parallel 2 { a; b; c; }", ":FRR :RF", "a b c R, b c -b F");
}

Test(semantics, a_sticky_selector_leaves_its_first_child_alone)
{
    expect("sticky selector { a; b; c; }", ":FR :R :FS :S", "a b R, b R, b c S, a S");
}

Test(semantics, decorators_change_only_the_status)
{
    expect("invert a;", ":S :F :R", "a F, a S, a R");
    expect("succeed a;", ":S :F :R", "a S, a S, a R");
}

Test(semantics, nothing_interrupts_an_action_that_commits)
{
    expect("selector { when x => a; timeout 1 when y => e; b; }", "y:R x:R x:FS x:S",
           "e R, e R, e b S, a S");
    expect("parallel 1 { a; b; e; }", "y:SRR :R :F", "a b e -b R, e R, e S");
}

Test(semantics, nearest_tries_the_most_alike_first)
{
    const char *node =
        "nearest { near(hp = 90, x = true) => a; near(hp = 10) => b; near(hp = 60) => c; }";
    expect(node, "xh:FFF :FFF h:R :FFS", "a c b F, b c a F, c R, c b a S");
}

static BtqStatus count_and_fail(void *user, int32_t action, int32_t leaf)
{
    (void)leaf;
    int32_t *order = user;
    *order = *order * 10 + action + 1;
    return BTQ_FAILURE;
}

Test(semantics, random_tries_each_child_once_in_weighted_order)
{
    g_autoptr(Arena) arena = arena_new();
    const Behavior *behavior = behavior_with(arena, "tree main { random { 6: a; 3: b; 1: c; } }");
    enum { TRIALS = 20000 };
    int32_t counts[400] = {0};
    for (uint32_t seed = 0; seed < TRIALS / 100; seed++) {
        Interpreter *interpreter =
            interpreter_new(arena, behavior->interface, behavior->trees[0]->root, seed);
        for (int tick = 0; tick < 100; tick++) {
            int32_t order = 0;
            interpreter_tick(interpreter, (BtqValue[3]){{0}},
                             &(BtqProgramHost){.run = count_and_fail, .user = &order});
            counts[order]++;
        }
    }
    const int32_t orders[] = {123, 132, 213, 231, 312, 321};
    const double chances[] = {0.6 * 3 / 4, 0.6 / 4, 0.3 * 6 / 7, 0.3 / 7, 0.1 * 6 / 9, 0.1 * 3 / 9};
    for (size_t i = 0; i < G_N_ELEMENTS(orders); i++)
        cr_expect_float_eq((double)counts[orders[i]] / TRIALS, chances[i], 0.012);
}

static char *complaint_about_chain(int32_t length, size_t width)
{
    g_autoptr(Arena) arena = arena_new();
    const Behavior *behavior = behavior_with(arena, "tree main { a; }");
    const Node *node = behavior->trees[0]->root;
    for (int32_t i = 0; i < length; i++)
        node = node_composite(arena, NODE_SELECTOR, (const Node *[]){node, node}, width);
    g_autoptr(GError) error = NULL;
    return bytecode_from_tree(arena, behavior->interface, node, &error) != NULL
               ? NULL
               : g_strdup(error->message);
}

Test(semantics, a_tree_that_expands_past_a_limit_is_refused)
{
    cr_expect_null(complaint_about_chain(16, 2));
    cr_expect_null(complaint_about_chain(EXPANDED_DEPTH_LIMIT - 1, 1));
    g_autofree char *wide = complaint_about_chain(60, 2);
    g_autofree char *deep = complaint_about_chain(EXPANDED_DEPTH_LIMIT, 1);
    cr_expect_not_null(strstr(wide, "250,000 nodes"));
    cr_expect_not_null(strstr(deep, "1,024 levels"));
}
