/* Random games must play the same in vector lanes as in scalar code, episode by episode, at every
 * vector width. A match with an observer is always scalar. */
#include <criterion/criterion.h>
#include <string.h>

#include "sim/generate.h"

enum { GAME_COUNT = 9, BATCH_COUNT = 30, EPISODE_COUNT = 24, DEPTH = 2 };

/* In a form, I stands for an int, F for a float, B for a bool and S for a statement. */
static const char *random_form(GRand *random, char symbol, bool is_simple)
{
    static const char *const ints[] = {"n",
                                       "r",
                                       "3",
                                       "-2",
                                       "now",
                                       "box.k",
                                       "random(-3..4)",
                                       "v[r % 3]",
                                       "(I + I)",
                                       "(I - I)",
                                       "(I * 7)",
                                       "(I div 3)",
                                       "(I % 5)",
                                       "(I % 4)",
                                       "(I div (r + 1))",
                                       "(I % (r - 12))",
                                       "(-(I))",
                                       "abs(I)",
                                       "min(I, I)",
                                       "clamp(I, I, 9)",
                                       "sign(I)",
                                       "(B ? I : I)",
                                       "wide[I % 12]",
                                       "floor(F)",
                                       "round(F)",
                                       "int(F)",
                                       "ceil(F)",
                                       "int(B)",
                                       "bump(I)",
                                       "random(r..<11)"};
    static const char *const floats[] = {"x",         "0.5",     "uniform(-1, 2)", "box.w",
                                         "(F + I)",   "(F * F)", "(I / 4)",        "(F / 3)",
                                         "(F % 1.5)", "sin(F)",  "cos(F / 64)",    "sqrt(abs(F))",
                                         "min(F, F)", "sign(F)", "(B ? F : I)",    "normal(F, 1)"};
    static const char *const bools[] = {
        "on",       "chance(0.4)", "(I < I)",          "(F >= F)",      "(B and B)",
        "(B or B)", "(not B)",     "(I in {1, 3, r})", "(I in -3..<r)", "(box == Box(I, 0.5))",
        "(on != B)"};
    static const char *const statements[] = {
        "n += 1;",
        "reward 2;",
        "n = I % 1000;",
        "r = clamp(I, 0, 9);",
        "x = clamp(F, -9, 9);",
        "v[I % 3] = I % 50;",
        "box = Box(I % 9, 0.5);",
        "on = B;",
        "if B { S } else if B { S } else { S }",
        "reward F;",
        "for i in 1..clamp(I, 0, 2) { if B { continue; } n += v[i]; }",
        "for e in v { e += 1; if B { break; } }",
        "choose { 1: { S } r + 0.5: { S } }",
        "if B and chance(0.3) { end; }",
        "if chance(0.004) { r = I + 8; }"};
    const char *const *forms = statements;
    int count = is_simple ? 2 : G_N_ELEMENTS(statements);
    if (symbol == 'I') {
        forms = ints;
        count = is_simple ? 8 : G_N_ELEMENTS(ints);
    } else if (symbol == 'F') {
        forms = floats;
        count = is_simple ? 4 : G_N_ELEMENTS(floats);
    } else if (symbol == 'B') {
        forms = bools;
        count = is_simple ? 2 : G_N_ELEMENTS(bools);
    }
    return forms[g_rand_int_range(random, 0, count)];
}

static void expand(GString *text, GRand *random, const char *form, int depth)
{
    for (const char *next = form; *next != '\0'; next++) {
        if (strchr("IFBS", *next) == NULL || g_ascii_isalpha(next[1]))
            g_string_append_c(text, *next);
        else
            expand(text, random, random_form(random, *next, depth < 0), depth - 1);
    }
}

static const char game_form[] =
    "struct Box { k: int; w: float; }\n"
    "const wide = [3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8];\n"
    "agent a {\n"
    "  state n = random(-9..9); state r: 0..9 = random(0..9); state x = uniform(-1, 1);\n"
    "  state v = [1, 2, 3]; state box = Box(1, 0.5); state on = chance(0.5);\n"
    "  observe r; observe on; observe x buckets 8 in -1.0..1.0;\n"
    "  fn bump(k: int) -> int { if k == 7 { end; } if k < 0 { return n; } n += 1; return k; }\n"
    "  fn move(k: int) { n += k; S }\n"
    "  action up { move(1); } action down requires on cost 0.25 { move(-1); }\n"
    "  action other { S if B { return failure; } S }\n"
    "  reward 1 for up, other on success when r < 5; reward x on failure;\n"
    "  tick { S } done when n > 40 or r + n == 13;\n"
    "  score n + r + x + v[0] + v[1] * 2 + v[2] * 3 + box.k + int(on) + now;\n"
    "}\n"
    "episode { ticks = 6; }\n";

static bool play(Simulator *simulator, BtqMatch match, BtqOutcome *outcomes, char **problem)
{
    g_autoptr(GError) error = NULL;
    match.outcomes = outcomes;
    bool has_played = simulator_play(simulator, &match, 1, &error);
    *problem = g_strdup(error != NULL ? error->message : "");
    return has_played;
}

static bool same_outcome(const BtqOutcome *first, const BtqOutcome *second)
{
    return first->total_reward == second->total_reward && first->score == second->score &&
           first->steps == second->steps && first->ticks == second->ticks &&
           first->was_cut == second->was_cut;
}

/* Gives how many batches were played to the end. */
static int compare(Simulator *simulator, GRand *random, const char *text)
{
    int played = 0;
    for (int batch = 0; batch < BATCH_COUNT; batch++) {
        uint16_t choices[10 * 2 * 8];
        for (size_t state = 0; state < G_N_ELEMENTS(choices); state++)
            choices[state] = (uint16_t)g_rand_int_range(random, 0, 4);
        BtqPlayer player = {.kind = BTQ_PLAYS_TABLE, .is_judged = true, .choices = choices};
        BtqMatch match = {
            .players = &player, .seed = (uint64_t)batch, .episode_count = EPISODE_COUNT};
        BtqOutcome outcomes[2][EPISODE_COUNT];
        g_autofree char *lane_problem = NULL;
        g_autofree char *scalar_problem = NULL;
        play(simulator, match, outcomes[0], &lane_problem);
        match.observer = &(BtqObserver){0};
        bool has_played = play(simulator, match, outcomes[1], &scalar_problem);
        cr_assert_str_eq(lane_problem, scalar_problem, "%s%s", scalar_problem, text);
        for (int episode = 0; has_played && episode < EPISODE_COUNT; episode++)
            cr_assert(same_outcome(&outcomes[0][episode], &outcomes[1][episode]),
                      "batch %d, episode %d of\n%s", batch, episode, text);
        played += has_played;
    }
    return played;
}

/* -1 for a game that does not suit lanes. */
static int try_game(GRand *random)
{
    g_autoptr(GString) text = g_string_new(NULL);
    expand(text, random, game_form, DEPTH);
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GError) error = NULL;
    g_autoptr(Diagnostics) diagnostics =
        diagnostics_new(source_new(arena, "random.btq", text->str, text->len));
    Spec spec = {.model = model_check(arena, diagnostics, NULL, &error)};
    cr_assert_not_null(spec.model, "%s", error != NULL ? error->message : "");
    spec.trees = tree_file_from_model(arena, spec.model, diagnostics);
    g_autofree char *source = generate_simulator(&spec, "random.c", &error);
    if (strstr(source, "#define BTQ_HAS_LANES 1") == NULL)
        return -1;
    g_autoptr(Simulator) simulator = simulator_load(&spec, &(SimulatorOptions){0}, &error);
    cr_assert_not_null(simulator, "%s", error != NULL ? error->message : "");
    return compare(simulator, random, text->str);
}

Test(lanes, play_as_scalar_code_does)
{
    static const char *const widths[] = {
#ifdef __x86_64__
        "-O0 -march=x86-64",
#endif
        "-O0"};
    g_setenv("XDG_CACHE_HOME", "/dev/null", TRUE);
    const char *seed = g_getenv("BTQC_TEST_SEED");
    g_autoptr(GRand) random = g_rand_new_with_seed(seed != NULL ? g_str_hash(seed) : 1);
    int games = 0;
    int played = 0;
    for (int attempt = 0; attempt < 20 * GAME_COUNT && games < GAME_COUNT; attempt++) {
        g_setenv("CFLAGS", widths[(size_t)games % G_N_ELEMENTS(widths)], TRUE);
        int batches = try_game(random);
        games += batches >= 0;
        played += MAX(batches, 0);
    }
    cr_assert_eq(games, GAME_COUNT);
    cr_assert_gt(played, GAME_COUNT * BATCH_COUNT / 2);
}
