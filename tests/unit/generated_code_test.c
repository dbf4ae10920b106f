/* Random functions are run twice: by the compiler's constant evaluator, and as generated C with
 * arguments that it cannot see. The two must agree on each value, and on each failure, which shows
 * that no check was left out where it was needed. */
#include <criterion/criterion.h>
#include <glib/gstdio.h>
#include <string.h>

#include "sim/simulator.h"

enum { FUNCTION_COUNT = 60, DEPTH = 3 };

typedef struct {
    GRand *random;
    GString *text;
} Author;

/* In a form, I stands for an int, F for a float, B for a bool and S for a statement. The first
 * `simple_count` forms have no parts. */
typedef struct {
    const char *const *forms;
    int count, simple_count;
} Grammar;

static Grammar grammar_of(char symbol)
{
    static const char *const ints[] = {"a",         "b",
                                       "n",         "r",
                                       "3",         "-7",
                                       "60000",     "box.k",
                                       "spot.y",    "v[1]",
                                       "(I + I)",   "(I - I)",
                                       "(I * I)",   "(I div I)",
                                       "(I % 5)",   "(I div 3)",
                                       "(I % I)",   "(-(I))",
                                       "abs(I)",    "min(I, I)",
                                       "max(I, I)", "clamp(I, I, 9)",
                                       "sign(I)",   "(B ? I : I)",
                                       "v[I % 4]",  "v[clamp(I, 0, 4)]",
                                       "floor(F)",  "round(F)",
                                       "int(F)",    "ceil(F)",
                                       "int(B)",    "sum([I, I, 1, I, 2])",
                                       "twice(I)"};
    static const char *const floats[] = {"x",           "0.5",        "-2.25",        "box.w",
                                         "(F + I)",     "(F * F)",    "(I / 4)",      "(F / F)",
                                         "(F % 1.5)",   "sin(F)",     "sqrt(abs(F))", "min(F, F)",
                                         "(B ? F : I)", "atan2(F, F)"};
    static const char *const bools[] = {"(a < b)",
                                        "(n != r)",
                                        "(I < I)",
                                        "(F >= F)",
                                        "(B and B)",
                                        "(B or B)",
                                        "(not B)",
                                        "(I in {1, 3, b})",
                                        "(I in -3..<b)",
                                        "(cell(I, 1) == spot)",
                                        "(v != [I, 2, 3, 4])",
                                        "(box == Box(I, 0.5))"};
    static const char *const statements[] = {"n += 1;",
                                             "n = I;",
                                             "n -= I;",
                                             "r = clamp(I, 0, 10);",
                                             "r = I % 10;",
                                             "x = F;",
                                             "v[I % 4] += I;",
                                             "box.k = I;",
                                             "spot = cell(I, I);",
                                             "if B { S } else if B { S } else { S S }",
                                             "for i in 0..<clamp(I, 0, 3) { n += v[i]; S }",
                                             "for e in v { e += I; if B { break; } }",
                                             "if B { let a = I; n = a + 1; }",
                                             "while n > 50 and B { n = n div 2; }",
                                             "if B { return I; }"};
    if (symbol == 'I')
        return (Grammar){ints, G_N_ELEMENTS(ints), 10};
    if (symbol == 'F')
        return (Grammar){floats, G_N_ELEMENTS(floats), 4};
    if (symbol == 'B')
        return (Grammar){bools, G_N_ELEMENTS(bools), 2};
    return (Grammar){statements, G_N_ELEMENTS(statements), 1};
}

static void expand(Author *author, const char *form, int depth)
{
    for (const char *next = form; *next != '\0'; next++) {
        if (strchr("IFBS", *next) == NULL || g_ascii_isalpha(next[1])) {
            g_string_append_c(author->text, *next);
            continue;
        }
        Grammar grammar = grammar_of(*next);
        int choice =
            g_rand_int_range(author->random, 0, depth > 0 ? grammar.count : grammar.simple_count);
        expand(author, grammar.forms[choice], depth - 1);
    }
}

static char *random_function(GRand *random, int number)
{
    Author author = {random, g_string_new(NULL)};
    g_string_printf(author.text, "fn f%d(a: -20..20, b: int) -> int {\n", number);
    expand(
        &author,
        "var n = b; var r: 0..9 = 4; var x = a / 8; var v = [1, 2, 3, 4]; var box = Box(a, 0.5);\n"
        "var spot = cell(a, 1);\nS\nS\nS\nreturn (n % 1000 + r + I % 1000 + sum([v[0] % 9, "
        "v[1] % 9, v[2] % 9, v[3] % 9, 0]));\n}\n",
        DEPTH);
    return g_string_free(author.text, FALSE);
}

static const char prelude[] =
    "struct Box { k: int; w: float; }\n"
    "fn sum(all: [5]int) -> int { var total = 0; for e in all { total += e; } return total; }\n"
    "fn twice(k: -100000..100000) -> int { return 2 * k; }\n";

static const Model *checked(Arena *arena, const char *text, GError **error)
{
    const Source *source = source_new(arena, "random.btq", text, strlen(text));
    g_autoptr(Diagnostics) diagnostics = diagnostics_new(source);
    return model_check(arena, diagnostics, NULL, error);
}

typedef struct {
    char *problem; /* null unless the function fails */
    int32_t value;
} Expected;

static Expected evaluate(const char *function, int number)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GError) error = NULL;
    const char *text = arena_printf(arena, "%s%sconst c = f%d(-5, 12);\nagent x { action y { } }",
                                    prelude, function, number);
    const Model *model = checked(arena, text, &error);
    if (model == NULL)
        return (Expected){g_strdup(error->message), 0};
    return (Expected){NULL, model->constants[0]->value->integer};
}

static char *random_spec(guint32 seed, Expected *expected)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GString) actions = g_string_new(NULL);
    GString *text = g_string_new(prelude);
    for (int number = 0; number < FUNCTION_COUNT; number++) {
        g_autofree char *function = random_function(random, number);
        expected[number] = evaluate(function, number);
        g_string_append(text, function);
        g_string_append_printf(actions, "action a%d { reward f%d(p, q) == %d ? 1 : 0; end; }\n",
                               number, number, expected[number].value);
    }
    g_string_append_printf(text, "agent x { state p = -5; state q = 12;\n%s}\n", actions->str);
    return g_string_free(text, FALSE);
}

static int compare_all(Simulator *simulator, Expected *expected)
{
    int failures = 0;
    for (int number = 0; number < FUNCTION_COUNT; number++) {
        uint16_t choice = (uint16_t)(number + 1);
        BtqPlayer player = {.kind = BTQ_PLAYS_TABLE, .is_judged = true, .choices = &choice};
        BtqOutcome outcome = {0};
        BtqMatch match = {.players = &player, .episode_count = 1, .outcomes = &outcome};
        g_autoptr(GError) error = NULL;
        g_autofree char *problem = expected[number].problem;
        bool has_played = simulator_play(simulator, &match, 1, &error);
        cr_expect_eq(has_played, problem == NULL, "f%d: %s", number,
                     error != NULL ? error->message : problem);
        cr_expect(!has_played || outcome.total_reward == 1, "f%d gives another value", number);
        failures += !has_played;
    }
    return failures;
}

Test(generated_code, agrees_with_the_constant_evaluator)
{
    /* With nowhere to cache, the simulator is built in a temporary folder. */
    g_setenv("XDG_CACHE_HOME", "/dev/null", TRUE);
    g_setenv("CFLAGS", "-O0 -fsanitize=undefined -fsanitize-undefined-trap-on-error", TRUE);
    const char *seed = g_getenv("BTQC_TEST_SEED");
    Expected expected[FUNCTION_COUNT];
    g_autofree char *text = random_spec(seed != NULL ? g_str_hash(seed) : 1, expected);
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GError) error = NULL;
    Spec spec = {.model = checked(arena, text, &error)};
    cr_assert_not_null(spec.model, "%s", error != NULL ? error->message : "");
    g_autoptr(Diagnostics) diagnostics = diagnostics_new(spec.model->source);
    spec.trees = tree_file_from_model(arena, spec.model, diagnostics);
    g_autoptr(Simulator) simulator = simulator_load(&spec, &(SimulatorOptions){0}, &error);
    cr_assert_not_null(simulator, "%s", error != NULL ? error->message : "");
    int failures = compare_all(simulator, expected);
    cr_assert(failures > 0 && failures < FUNCTION_COUNT * 2 / 3, "%d failed", failures);
}
