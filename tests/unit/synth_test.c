/* The synthesizer without a simulator. Drafts are checked against the reference interpreter, on
 * every state of a small interface that has each kind of observation and of `requires`. */
#include <criterion/criterion.h>
#include <math.h>

#include "policy/edges.h"
#include "synth/dynamics.h"
#include "synth/frame.h"
#include "synth/mutate.h"
#include "synth/prevalence.h"
#include "synth/problem.h"
#include "synth/sheet.h"
#include "tree/interpret.h"
#include "tree/print.h"

static const Interface *make_interface(Arena *arena, const Observation *observations,
                                       int32_t observation_count, const Action *actions,
                                       int32_t action_count)
{
    Interface *interface = ARENA_NEW(arena, Interface);
    *interface = (Interface){
        .name = "agent",
        .is_lone = true,
        .instance_count = 1,
        .observations = observations,
        .observation_count = observation_count,
        .actions = arena_copy(arena, actions, (size_t)action_count, sizeof *actions),
        .action_count = action_count,
    };
    interface_complete(arena, interface);
    return interface;
}

static const Interface *mixed_interface(Arena *arena)
{
    static const char *const MOODS[] = {"calm", "wary", "angry", "afraid", "bored"};
    static const Enumeration MOOD = {.name = "Mood", .members = MOODS, .member_count = 5};
    Observation observations[] = {
        {.name = "armed", .type = TYPE_BOOL},
        {.name = "mood", .type = TYPE_ENUM, .enumeration = &MOOD},
        {.name = "gold", .type = TYPE_INT, .is_ranged = true, .low = -2, .high = 6},
        {.name = "speed", .type = TYPE_FLOAT, .clause = {BUCKETS_EVEN, 7, NULL, 0, 7}},
    };
    Action actions[] = {
        {.name = "shoot", .requirement = condition_buckets(arena, 0, &(BucketRange){1, 1}, 1)},
        {.name = "buy", .requirement = condition_buckets(arena, 2, &(BucketRange){4, 8}, 1)},
        {.name = "walk"},
        {.name = "wait"},
    };
    return make_interface(arena, observations, 4, actions, 4);
}

static DecisionTable *every_state(const Interface *interface)
{
    DecisionTable *table = decision_table_new(interface);
    for (StateIndex state = 0; state < interface->state_count; state++) {
        BtqValue inputs[OBSERVATION_LIMIT];
        interface_state_inputs(interface, state, inputs);
        size_t row = decision_table_row_of_inputs(table, inputs);
        table->weights[row] = 1;
    }
    return table;
}

/* Changes the draft at random, never past `size_limit`. */
static void wander(Draft *draft, const DecisionTable *table, const Repertoire *repertoire,
                   size_t size_limit, BtqRandom *random)
{
    size_t row = btq_random_below(random, table->row_count);
    Focus focus = {decision_table_buckets(table, row), decision_table_costs(table, row),
                   (int32_t)btq_random_below(random, (uint64_t)table->interface->action_count),
                   decision_table_buckets(table, btq_random_below(random, table->row_count)),
                   draft};
    g_auto(Draft) changed = {0};
    if (draft_mutate(&changed, draft, repertoire, &focus, random) &&
        draft_size(&changed) <= size_limit)
        draft_copy(draft, &changed);
}

static int32_t interpreted_action(const DecisionTable *table, size_t row, const Node *root)
{
    BtqValue inputs[OBSERVATION_LIMIT];
    decision_table_inputs(table, row, inputs);
    return interpret_decide(table->interface, root, inputs);
}

static const Node *node_of(Arena *arena, const Interface *interface, const Draft *draft)
{
    return frame_fill(arena, frame_of_one_hole(arena), interface, draft, NULL);
}

static void check_sheet(const Sheet *sheet, const Draft *draft)
{
    g_autofree Landing *landings = g_new(Landing, draft->count);
    size_t landed = 0;
    for (size_t block = 0; block < sheet->block_count; block++) {
        Bits unserved;
        int32_t count = sheet_run(sheet, block, draft, NULL, landings, &unserved);
        for (const Landing *landing = landings; landing < landings + count; landing++) {
            for (size_t bit = 0; bit < BLOCK_ROWS; bit++) {
                if ((landing->rows.words[bit / 64] >> (bit % 64) & 1) == 0)
                    continue;
                size_t row = sheet->rows[block * BLOCK_ROWS + bit];
                landed +=
                    landing->line == draft_decide(draft, decision_table_buckets(sheet->table, row),
                                                  decision_table_costs(sheet->table, row));
            }
        }
    }
    cr_assert_eq(landed, sheet->row_count);
}

Test(synth, a_draft_its_sheet_and_its_tree_agree_and_always_act)
{
    g_autoptr(Arena) arena = arena_new();
    const Interface *interface = mixed_interface(arena);
    Repertoire repertoire = repertoire_new(arena, interface);
    g_autoptr(DecisionTable) table = every_state(interface);
    g_autoptr(Sheet) sheet = sheet_new(table, SIZE_MAX);
    BtqRandom random = {1};
    g_auto(Draft) draft = {0};
    draft_tidy(&draft, &repertoire);
    size_t largest = 0;
    for (int step = 0; step < 6000; step++) {
        wander(&draft, table, &repertoire, 40, &random);
        const Node *root = node_of(arena, interface, &draft);
        cr_assert_eq(tree_measure(root).size, draft_size(&draft));
        largest = MAX(largest, draft_size(&draft));
        if (step % 50 != 0)
            continue;
        check_sheet(sheet, &draft);
        g_auto(Draft) trimmed = {0};
        draft_copy(&trimmed, &draft);
        sheet_trim(sheet, &trimmed, &repertoire);
        draft_drop_dead(&trimmed, &repertoire);
        const Node *trimmed_root = node_of(arena, interface, &trimmed);
        size_t agreed = 0;
        for (size_t row = 0; row < table->row_count; row++) {
            int32_t line = draft_decide(&draft, decision_table_buckets(table, row),
                                        decision_table_costs(table, row));
            agreed += line != NO_LINE &&
                      draft.lines[line].action == interpreted_action(table, row, root) &&
                      draft.lines[line].action == interpreted_action(table, row, trimmed_root);
        }
        cr_assert_eq(agreed, table->row_count);
    }
    cr_assert_geq(largest, 20);
}

static void teach(DecisionTable *table, size_t row, int32_t best)
{
    for (int32_t action = 0; action < table->interface->action_count; action++)
        decision_table_costs(table, row)[action] += (float)(action != best);
}

static GArray *solve(const DecisionTable *table, const Repertoire *repertoire, const Judge *judge,
                     SynthesisGoal goal)
{
    size_t fixed = 0;
    Problem problem = {&(Part){repertoire, table, 0}, 1, &fixed, 1, judge, NULL, 0, goal};
    GArray *solutions = problem_solve(&problem, NULL);
    cr_assert_not_null(solutions);
    return solutions;
}

static size_t count_mistakes(Arena *arena, const DecisionTable *table, const Draft *draft)
{
    const Node *root = node_of(arena, table->interface, draft);
    size_t mistakes = 0;
    for (size_t row = 0; row < table->row_count; row++) {
        int32_t action = interpreted_action(table, row, root);
        mistakes += action == NO_ACTION || decision_table_costs(table, row)[action] > 0;
    }
    return mistakes;
}

Test(synth, a_planted_tree_comes_back_no_larger)
{
    g_autoptr(Arena) arena = arena_new();
    const Interface *interface = mixed_interface(arena);
    Repertoire repertoire = repertoire_new(arena, interface);
    for (uint64_t seed = 0; seed < 6; seed++) {
        g_autoptr(DecisionTable) table = every_state(interface);
        BtqRandom random = {btq_mix(seed)};
        g_auto(Draft) planted = {0};
        draft_tidy(&planted, &repertoire);
        while (draft_size(&planted) < 16)
            wander(&planted, table, &repertoire, 16, &random);
        const Node *root = node_of(arena, interface, &planted);
        for (size_t row = 0; row < table->row_count; row++)
            teach(table, row, interpreted_action(table, row, root));
        g_autoptr(GArray) solutions =
            solve(table, &repertoire, NULL, (SynthesisGoal){.effort = 0.03, .seed = seed});
        const Solution *chosen = solutions_choice(solutions);
        cr_assert_eq(count_mistakes(arena, table, chosen->drafts), 0);
        cr_assert_leq(chosen->trade_off.size, 16);
    }
}

Test(synth, noise_is_fitted_exactly_or_within_the_goal)
{
    g_autoptr(Arena) arena = arena_new();
    Observation observations[] = {
        {.name = "x", .type = TYPE_INT, .is_ranged = true, .high = 299},
        {.name = "y", .type = TYPE_FLOAT, .clause = {BUCKETS_EVEN, 10, NULL, 0, 1}},
    };
    const Interface *interface = make_interface(
        arena, observations, 2, (Action[]){{.name = "a"}, {.name = "b"}, {.name = "c"}}, 3);
    Repertoire repertoire = repertoire_new(arena, interface);
    g_autoptr(DecisionTable) table = every_state(interface);
    for (size_t row = 0; row < table->row_count; row++)
        teach(table, row, (int32_t)(btq_mix(row) % 3));

    g_autoptr(GArray) exact = solve(table, &repertoire, NULL, (SynthesisGoal){.effort = 0.02});
    cr_assert_eq(count_mistakes(arena, table, solutions_choice(exact)->drafts), 0);

    g_autoptr(GArray) small =
        solve(table, &repertoire, NULL, (SynthesisGoal){.effort = 0.02, .max_size = 9});
    const Solution *chosen = solutions_choice(small);
    cr_assert_leq(chosen->trade_off.size, 9);
    cr_assert_float_eq(chosen->trade_off.objective,
                       1 - (double)count_mistakes(arena, table, chosen->drafts) / 3000, 1e-9);

    g_autoptr(GArray) loose =
        solve(table, &repertoire, NULL,
              (SynthesisGoal){.effort = 0.02, .has_tolerance = true, .tolerance = 0.4});
    cr_assert_leq(count_mistakes(arena, table, solutions_choice(loose)->drafts), 1200);
    cr_assert_lt(solutions_choice(loose)->trade_off.size, solutions_choice(exact)->trade_off.size);
}

/* A game of one decision in a random state, which pays 1 for the best action by a table. */
static bool quiz_play(void *user, const Trial *trials, size_t count, double *steps,
                      GError **error G_GNUC_UNUSED)
{
    const DecisionTable *answers = user;
    for (const Trial *trial = trials; trial < trials + count; trial++) {
        for (uint32_t i = 0; i < trial->episode_count; i++) {
            size_t row = btq_mix(trial->first_episode + i) % answers->row_count;
            const float *costs = decision_table_costs(answers, row);
            int32_t line = draft_decide(trial->drafts, decision_table_buckets(answers, row), costs);
            double pay = costs[trial->drafts->lines[line].action] == 0;
            trial->verdicts[i] = (Verdict){.objective = pay, .signal = pay};
            *steps += 4;
        }
    }
    return true;
}

static bool quiz_survey(void *user, const Draft *drafts G_GNUC_UNUSED, double wanted G_GNUC_UNUSED,
                        DecisionTable *const *met, GError **error G_GNUC_UNUSED)
{
    const DecisionTable *answers = user;
    for (size_t row = 0; row < answers->row_count; row++) {
        size_t own = decision_table_row(met[0], decision_table_buckets(answers, row));
        met[0]->weights[own]++;
    }
    return true;
}

Test(synth, play_finds_what_a_misleading_table_hides)
{
    g_autoptr(Arena) arena = arena_new();
    const Interface *interface = mixed_interface(arena);
    Repertoire repertoire = repertoire_new(arena, interface);
    g_autoptr(DecisionTable) answers = every_state(interface);
    g_autoptr(DecisionTable) advice = every_state(interface);
    for (size_t row = 0; row < answers->row_count; row++) {
        const int32_t *buckets = decision_table_buckets(answers, row);
        teach(answers, row, buckets[0] == 1 && buckets[1] == 2 ? 0 : buckets[3] < 3 ? 2 : 3);
        teach(advice, row, 3);
    }
    Judge judge = {quiz_play, quiz_survey, answers, 4, false, false};
    g_autoptr(GArray) solutions =
        solve(advice, &repertoire, &judge, (SynthesisGoal){.effort = 0.3});
    cr_assert_eq(count_mistakes(arena, answers, solutions_choice(solutions)->drafts), 0);
    cr_assert_eq(solutions_choice(solutions)->trade_off.size, 5);
}

/* The states are pairs (x, y) of S1 to S5, and the actions A1 to A4, all counted from 1. */
static char *prevalence_text(const int32_t (*entries)[3], size_t count)
{
    static const char *const STATES[] = {"S1", "S2", "S3", "S4", "S5"};
    static const Enumeration STATE = {.name = "S", .members = STATES, .member_count = 5};
    g_autoptr(Arena) arena = arena_new();
    Observation observations[] = {{.name = "x", .type = TYPE_ENUM, .enumeration = &STATE},
                                  {.name = "y", .type = TYPE_ENUM, .enumeration = &STATE}};
    Action actions[] = {{.name = "A1"}, {.name = "A2"}, {.name = "A3"}, {.name = "A4"}};
    MaxQRow *rows = ARENA_ARRAY(arena, MaxQRow, count);
    for (size_t i = 0; i < count; i++)
        rows[i] =
            (MaxQRow){(StateIndex)(5 * entries[i][0] + entries[i][1] - 6), entries[i][2] - 1, 0, 1};
    MaxQTable table = {make_interface(arena, observations, 2, actions, 4), EVERY_INSTANCE, rows,
                       count};
    Tree tree = {
        .name = "main", .instance = EVERY_INSTANCE, .root = prevalence_tree(arena, &table)};
    g_autofree char *text = tree_print(&tree, table.interface);
    g_autoptr(GRegex) spaces = g_regex_new("\\s+", 0, 0, NULL);
    return g_regex_replace_literal(spaces, g_strstrip(text), -1, 0, " ", 0, NULL);
}

Test(synth, prevalence_gives_the_tree_of_table_4_1)
{
    static const int32_t TABLE[][3] = {{1, 2, 1}, {1, 3, 1}, {1, 4, 1},
                                       {1, 5, 3}, {2, 5, 2}, {3, 5, 2}};
    g_autofree char *text = prevalence_text(TABLE, G_N_ELEMENTS(TABLE));
    cr_assert_str_eq(text,
                     "tree main { selector { when x == S1 => A1; when y == S5 => A2; A3; } }");
}

Test(synth, prevalence_merges_units_that_share_a_guard)
{
    static const int32_t TABLE[][3] = {{1, 1, 1}, {1, 2, 1}, {1, 3, 1},
                                       {1, 4, 2}, {1, 5, 2}, {3, 3, 3}};
    g_autofree char *text = prevalence_text(TABLE, G_N_ELEMENTS(TABLE));
    cr_assert_str_eq(
        text,
        "tree main { selector { selector { when x == S1 => A1; when y == S4 => A2; } A3; } }");
}

Test(synth, values_become_costs_with_ties_and_no_trust_in_the_untried)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(DecisionTable) table = decision_table_new(mixed_interface(arena));
    size_t row = decision_table_row(table, (int32_t[]){1, 0, 8, 0});
    decision_table_set_values(table, row, (float[]){-3, 0, -1, nextafterf(-1, -2)},
                              (uint32_t[]){1, 0, 1, 1});
    cr_assert_arr_eq(decision_table_costs(table, row), ((float[]){2, 2, 0, 0}), 4 * sizeof(float));
    row = decision_table_row(table, (int32_t[]){0, 0, 0, 0});
    cr_assert_arr_eq(decision_table_costs(table, row), ((float[]){INFINITY, INFINITY, 0, 0}),
                     4 * sizeof(float));
}

Test(synth, a_model_ties_two_roads_and_charges_a_wall_for_ever)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(DecisionTable) table = decision_table_new(mixed_interface(arena));
    g_autoptr(Dynamics) dynamics = dynamics_new(4);
    for (int32_t mood = 0; mood < 3; mood++)
        decision_table_row(table, (int32_t[]){1, mood, 8, 0});
    dynamics_add(dynamics, 0, 0, -1, 1);
    dynamics_add(dynamics, 0, 1, -1, 2);
    dynamics_add(dynamics, 0, 2, -1, 0);
    dynamics_add(dynamics, 0, 3, 5, NO_ROW);
    dynamics_add(dynamics, 1, 0, 10, NO_ROW);
    dynamics_add(dynamics, 2, 3, 10, NO_ROW);
    dynamics_solve(dynamics, 0.9, table);
    static const float EXPECTED[] = {0, 0, 18, 3};
    for (int action = 0; action < 4; action++)
        cr_assert_float_eq(decision_table_costs(table, 0)[action], EXPECTED[action], 1e-4);
}

Test(synth, edges_are_the_roundest_numbers_in_their_gaps)
{
    Observation real = {.type = TYPE_FLOAT};
    Observation whole = {.type = TYPE_INT};
    cr_assert_eq(edge_between(&real, -0.3, 7), 0);
    cr_assert_eq(edge_between(&real, 0.4873, 0.53), 0.5);
    cr_assert_eq(edge_between(&real, -0.0213, -0.0191), -0.02F);
    cr_assert_eq(edge_between(&whole, 930, 1200), 1000);
    cr_assert_eq(edge_between(&whole, 36, 37), 37);
    BtqRandom random = {7};
    for (int i = 0; i < 2000; i++) {
        float low = ldexpf((float)btq_random_fraction(&random) - 0.5F,
                           (int)btq_random_below(&random, 200) - 100);
        float high = i % 2 == 0 ? nextafterf(low, INFINITY) : low + fabsf(low) / 8;
        double edge = edge_between(&real, low, high);
        cr_assert(edge > low && edge <= high && edge == (float)edge);
    }
}
