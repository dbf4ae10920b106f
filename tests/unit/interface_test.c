/* Buckets, states and conditions, through interfaces that are written as source. */
#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

#include "random_tree.h"
#include "tree/import.h"

static const Interface *interface_of(Arena *arena, const char *declarations)
{
    const char *text = arena_printf(arena, "agent a { %s action rest; }", declarations);
    return tree_file_from_text(arena, text)->behaviors[0].interface;
}

static int32_t bucket_of(const Observation *observation, float value)
{
    return observation_bucket(observation, (BtqValue){.real = value});
}

Test(interface, values_outside_even_buckets_join_the_ends)
{
    g_autoptr(Arena) arena = arena_new();
    const Observation *seen = interface_of(arena, "observe x: float buckets 4 in 0..1;"
                                                  "observe y: float buckets 6 in -2.4..2.4;")
                                  ->observations;
    cr_assert_eq(bucket_of(&seen[0], 1), 3);
    cr_assert_eq(bucket_of(&seen[0], 0.25F), 1);
    cr_assert_eq(bucket_of(&seen[0], nextafterf(0.25F, 0)), 0);
    cr_assert_eq(bucket_of(&seen[0], NAN), 3);
    cr_assert_eq(bucket_of(&seen[1], -2.42F), 0);
    cr_assert_eq(bucket_of(&seen[1], -INFINITY), 0);
    cr_assert_eq(bucket_of(&seen[1], -0.0F), 3);
}

Test(interface, even_edges_come_out_round)
{
    g_autoptr(Arena) arena = arena_new();
    const Observation *seen = interface_of(arena, "observe x: float buckets 18 in -1.2..0.6;"
                                                  "observe y: float buckets 4 in -0.1..0.3;"
                                                  "observe n: int buckets 3 in 0..10;")
                                  ->observations;
    for (int tenths = -11; tenths <= 5; tenths++)
        cr_assert_eq(seen[0].edges[tenths + 11], (float)(tenths / 10.0), "at %d tenths", tenths);
    cr_assert_eq(seen[1].edges[0], 0);
    cr_assert(seen[2].edges[0] == 4 && seen[2].edges[1] == 7);
}

Test(interface, an_included_edge_stays_in_the_lower_bucket)
{
    g_autoptr(Arena) arena = arena_new();
    const Observation *seen =
        interface_of(arena, "observe x: float buckets { a < 0.33, b <= 0.66, c };"
                            "observe n: 0..100 buckets { a < 33, b <= 66, c };")
            ->observations;
    cr_assert_eq(bucket_of(&seen[0], 0.33F), 1);
    cr_assert_eq(bucket_of(&seen[0], 0.66F), 1);
    cr_assert_eq(bucket_of(&seen[0], nextafterf(0.66F, 1)), 2);
    cr_assert_eq(observation_bucket(&seen[1], (BtqValue){.integer = 66}), 1);
    cr_assert_eq(observation_bucket(&seen[1], (BtqValue){.integer = 67}), 2);
    cr_assert_eq(observation_bucket(&seen[1], (BtqValue){.integer = INT32_MIN}), 0);
}

Test(interface, a_state_is_found_again_from_its_sample)
{
    g_autoptr(Arena) arena = arena_new();
    const Interface *interface = interface_of(
        arena, "observe x: float buckets 5 in -3..-1; observe b: bool; observe n: -2..2;"
               "observe m: int buckets { a < -5, b < 7, c }; observe y: float buckets auto;");
    interface = interface_with_edges(arena, interface, 4, (double[]){0.5, 2}, 2);
    cr_assert_eq(interface->state_count, 5 * 2 * 5 * 3 * 3);
    cr_assert_str_eq(observation_bucket_name(&interface->observations[4], 1), "medium");
    for (StateIndex state = 0; state < interface->state_count; state++) {
        BtqValue inputs[5];
        interface_state_inputs(interface, state, inputs);
        cr_assert_eq(interface_state(interface, inputs), state);
        cr_assert(isfinite(inputs[0].real) && isfinite(inputs[4].real));
    }
}

Test(interface, the_hash_follows_edges_but_not_comments)
{
    g_autoptr(Arena) arena = arena_new();
    uint64_t hash = interface_hash(interface_of(arena, "observe n: 0..9 buckets { a < 5, b };"));
    cr_assert_eq(hash, interface_hash(
                           interface_of(arena, "\n/// N\nobserve n: 0..9 buckets { a <= 4, b };")));
    cr_assert_neq(hash,
                  interface_hash(interface_of(arena, "observe n: 0..9 buckets { a < 6, b };")));
    cr_assert_neq(hash,
                  interface_hash(interface_of(arena, "observe m: 0..9 buckets { a < 5, b };")));
}

Test(interface, valid_states_match_enumeration)
{
    static const char *const rules[] = {"n + m > 9",
                                        "n * m == 6 and b",
                                        "h == low and n > 2",
                                        "(h != high) != b",
                                        "abs(n - m) <= 1",
                                        "n % 3 == m div 2",
                                        "b ? n < m : h == mid",
                                        "n / 2 > m - 0.5",
                                        "m in {0, 2, 5}",
                                        "min(n, m) in 1..<3 or h >= mid"};
    for (size_t first = 0; first < G_N_ELEMENTS(rules); first++) {
        for (size_t second = 0; second <= first; second++) {
            g_autoptr(Arena) arena = arena_new();
            const Interface *interface = interface_of(
                arena, arena_printf(
                           arena,
                           "observe n: -2..7; observe b: bool; observe x: float buckets 3 in 0..1;"
                           "observe h: 0..99 buckets { low < 9, mid < 50, high };"
                           "observe m: 0..6; never %s; never %s;",
                           rules[first], rules[second]));
            double valid = 0;
            for (StateIndex state = 0; state < interface->state_count; state++) {
                BtqValue inputs[5];
                interface_state_inputs(interface, state, inputs);
                valid += interface_is_valid(interface, inputs);
            }
            cr_assert_eq(interface_count_valid_states(interface), valid, "%s; %s", rules[first],
                         rules[second]);
        }
    }
}

Test(interface, valid_states_are_counted_in_huge_spaces)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GString) chain = g_string_new("observe b0: bool;");
    for (int number = 1; number < 64; number++)
        g_string_append_printf(chain, "observe b%d: bool; never b%d and b%d;", number, number - 1,
                               number);
    /* Strings of 64 bits with no two ones together: the 66th Fibonacci number. */
    cr_assert_eq(interface_count_valid_states(interface_of(arena, chain->str)), 27777890035288.0);
    const char *pair = "observe x: 1..10000; observe y: 1..1000000; never x > y;";
    cr_assert_eq(interface_count_valid_states(interface_of(arena, pair)), 1e10 - 49995000);
}

static const char *const SPEC =
    "enum Mood { calm, wary, angry }\n"
    "struct Stance { reach: int; bold: bool; }\n"
    "const stances = [Stance(1, false), Stance(4, false), Stance(9, true)];\n"
    "const walls = [[true, false], [false, false], [true, true]];\n"
    "state night: bool;\n"
    "fn weak(points: int) -> bool { let limit = 30 + 3; return points < limit; }\n"
    "fn bonus(m: Mood) -> int { var sum = 1; if m == angry { sum += 5; } return sum; }\n"
    "agent a {\n"
    "  state hp: 0..100 = 100;\n"
    "  observe hp buckets { low < 33, hurt < 66, fine };\n"
    "  observe n: 0..9; observe x: float buckets 4 in 0..1; observe mood: Mood; observe b: bool;\n"
    "  fn hurting() -> bool { return hp < 66; }\n"
    "  action rest;\n"
    "  tree main { when %s => rest; }\n"
    "}\n";

Test(condition, is_printed_as_a_person_would_write_it)
{
    static const struct {
        const char *written, *printed;
        size_t tests, spec_tests;
    } cases[] = {
        {"hp < 33", "hp == low", 1, 0},
        {"hp in {low, hurt}", "hp <= hurt", 1, 0},
        {"not hp == low", "hp != low", 1, 0},
        {"20 > hp", "hp < 20", 1, 0},
        {"hp in 3..70", "hp in 3..70", 1, 0},
        {"hp not in {3, 70}", "hp not in {3, 70}", 1, 0},
        {"hp == low or hp == fine", "hp == low or hp == fine", 2, 0},
        {"n in {4, 2, 3}", "n in 2..4", 1, 0},
        {"n != 0 and b == false", "n > 0 and not b", 2, 0},
        {"x >= 0.25 and x < 0.3", "x >= 0.25 and x < 0.3", 2, 0},
        {"x not in 0.25..<0.75", "x not in 0.25..<0.75", 1, 0},
        {"mood in {calm, angry}", "mood != wary", 1, 0},
        {"n - (n - 1) * -2 > x", "n - (n - 1) * -2 > x", 1, 0},
        {"(mood == calm) != (n == 3)", "(mood == calm) != (n == 3)", 2, 0},
        {"weak(hp) or hurting()", "hp == low or hp <= hurt", 2, 0},
        {"stances[mood].bold", "mood == angry", 1, 0},
        {"walls[mood][0]", "mood != wary", 1, 0},
        {"bonus(mood) > n", "(mood == angry ? 6 : 1) > n", 2, 0},
        {"b and not (night or hp == low)", "b and not ((night) or hp == low)", 3, 1},
        {"sin(x) > 0 and now > 3", "(sin(x) > 0) and (now > 3)", 2, 2},
    };
    for (size_t number = 0; number < G_N_ELEMENTS(cases); number++) {
        g_autoptr(Arena) arena = arena_new();
        g_auto(GStrv) halves = g_strsplit(SPEC, "%s", 2);
        g_autofree char *text = g_strjoinv(cases[number].written, halves);
        const TreeFile *file = tree_file_from_text(arena, text);
        const Condition *condition = file->behaviors[0].trees[0]->root->condition;
        g_autoptr(GString) printed = g_string_new(NULL);
        condition_print(printed, condition, file->behaviors[0].interface);
        cr_expect_str_eq(printed->str, cases[number].printed, "%s gave %s", cases[number].written,
                         printed->str);
        cr_expect_eq(condition_test_count(condition), cases[number].tests, "%s",
                     cases[number].written);
        cr_expect_eq(file->spec_test_count, cases[number].spec_tests, "%s", cases[number].written);
    }
}

Test(condition, a_constant_table_is_looked_up_by_observations)
{
    g_autoptr(Arena) arena = arena_new();
    const Interface *interface =
        tree_file_from_text(arena,
                            "const cost = [[3, 1, 4, 1, 5], [9, 2, 6, 5, 3], [5, 8, 9, 7, 9]];"
                            "agent a { observe i: 0..2; observe j: 0..4; observe gold: 0..9;"
                            "action buy requires cost[i][j] <= gold; }")
            ->behaviors[0]
            .interface;
    for (StateIndex state = 0; state < 150; state++) {
        BtqValue inputs[3];
        interface_state_inputs(interface, state, inputs);
        int32_t cost = "314159265358979"[state / 10] - '0';
        cr_assert_eq(interface_is_available(interface, inputs, 0), cost <= inputs[2].integer);
    }
}

Test(condition, calls_that_double_at_each_level_are_refused_quickly)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GString) text = g_string_new("fn f0(v: int) -> int { return v + v; }\n");
    for (int level = 1; level < 60; level++)
        g_string_append_printf(text, "fn f%d(v: int) -> int { return f%d(v) + f%d(v); }\n", level,
                               level - 1, level - 1);
    g_string_append(text, "agent a { observe n: 0..3; action go requires f59(n) > 2; }");
    g_autoptr(Diagnostics) diagnostics =
        diagnostics_new(source_new(arena, "a.btq", text->str, text->len));
    g_autoptr(GError) error = NULL;
    cr_assert_null(tree_file_read(arena, diagnostics, NULL, &error));
    cr_assert_not_null(strstr(error->message, "too large"), "%s", error->message);
}
