/* Trees that are printed, exported or rebound must come out playing as they did. */
#include <criterion/criterion.h>
#include <string.h>

#include "emit/export.h"
#include "lang/format.h"
#include "random_tree.h"
#include "same_play.h"
#include "tree/bind.h"
#include "tree/import.h"
#include "tree/print.h"

static const TreeFile *read_back(Arena *arena, const char *text)
{
    g_autoptr(Diagnostics) diagnostics =
        diagnostics_new(source_new(arena, "back", text, strlen(text)));
    g_autoptr(GError) error = NULL;
    const TreeFile *file = tree_file_read(arena, diagnostics, NULL, &error);
    cr_assert_not_null(file, "%s\n%s", error->message, text);
    return file;
}

static TreeMeasure measure_main(const Behavior *behavior)
{
    return tree_measure(behavior_find_tree(behavior, "main", 0)->root);
}

static void expect_same_trees(const TreeFile *file, const TreeFile *back, uint32_t seed,
                              const char *text)
{
    cr_assert_eq(back->behavior_count, file->behavior_count);
    for (int32_t agent = 0; agent < file->behavior_count; agent++) {
        const Behavior *own = &file->behaviors[agent];
        const Behavior *other = &back->behaviors[agent];
        cr_assert_eq(interface_hash(own->interface), interface_hash(other->interface));
        cr_assert_eq(own->tree_count, other->tree_count);
        cr_assert_eq(measure_main(own).size, measure_main(other).size, "seed %u\n%s", seed, text);
        cr_assert(play_the_same(own, other, seed, false), "seed %u\n%s", seed, text);
    }
}

Test(print, source_reads_back_as_the_same_trees)
{
    for (uint32_t seed = 1; seed <= 150; seed++) {
        g_autoptr(Arena) arena = arena_new();
        const TreeFile *file =
            random_tree_file(arena, (RandomTrees){.seed = seed, .agent_count = 2});
        g_autofree char *text = tree_file_print(file);
        const TreeFile *back = read_back(arena, text);
        expect_same_trees(file, back, seed, text);
        g_autofree char *again = tree_file_print(back);
        cr_assert_str_eq(again, text, "seed %u", seed);
        g_autoptr(Diagnostics) diagnostics = diagnostics_new(back->source);
        g_autofree char *formatted = format_source(diagnostics, NULL);
        cr_assert_str_eq(formatted, text, "seed %u\n%s", seed, text);
    }
}

/* As a synthesizer makes them: every set of buckets of every kind of observation. */
Test(print, any_set_of_buckets_keeps_its_size)
{
    g_autoptr(Arena) arena = arena_new();
    const Interface *interface =
        read_back(arena,
                  "enum E { p, q, team, s, n } agent a { observe n: -1..3; observe e: E;"
                  "observe x: float buckets 5 in -1..1; observe i: int buckets 5 in 0..50;"
                  "observe h: float buckets { a < 0, b <= 1, x < 2, d < 3, e }; action go; }")
            ->behaviors[0]
            .interface;
    for (uint32_t choice = 0; choice < 5 * 32; choice++) {
        BucketRange ranges[3];
        int32_t count = 0;
        for (int32_t bucket = 0; bucket < 5; bucket++) {
            if ((choice >> bucket & 1) == 0)
                continue;
            if (count == 0 || ranges[count - 1].last != bucket - 1)
                ranges[count++].first = bucket;
            ranges[count - 1].last = bucket;
        }
        const Condition *test =
            condition_in_buckets(arena, interface, (int32_t)choice / 32, ranges, count);
        Tree tree = {.name = "main",
                     .instance = EVERY_INSTANCE,
                     .root = node_when(arena, test, node_action(arena, 0))};
        Behavior behavior = {interface, (const Tree *[]){&tree}, 1};
        TreeFile file = {.behaviors = &behavior, .behavior_count = 1};
        g_autofree char *text = tree_file_print(&file);
        expect_same_trees(&file, read_back(arena, text), choice, text);
    }
}

Test(print, keeps_the_layout_and_the_words_of_a_tidy_file)
{
    const char *text =
        "/// How it feels.\n"
        "enum Mood { calm, wary }\n"
        "\n"
        "/// Keeps the gate.\n"
        "///\n"
        "/// */ \"always\" \\\n"
        "agent guard[2] {\n"
        "  observe hp: 0..100 buckets { low < 33, hurt <= 66, fine };\n"
        "  /// In metres.\n"
        "  observe distance_to_the_nearest_raider: float buckets 20 in -1.2..0.6;\n"
        "  observe mood: Mood;\n"
        "  never hp == low and mood == calm;\n"
        "\n"
        "  action slam requires hp != low commits;\n"
        "  action rest;\n"
        "\n"
        "  tree main[1] {\n"
        "    selector \"Say \\\"halt\\\" <b> & \\\\\" {\n"
        "      when (hp == low and distance_to_the_nearest_raider > 0.5)\n"
        "          or (mood == wary and distance_to_the_nearest_raider < 0.125) => slam;\n"
        "      cooldown 3 invert rest;\n"
        "      random {\n"
        "        3: rest;\n"
        "        0.5: check hp <= hurt;\n"
        "      }\n"
        "      nearest {\n"
        "        near(hp = 40, mood = Mood.wary) => rest;\n"
        "      }\n"
        "    }\n"
        "  }\n"
        "}\n";
    g_autoptr(Arena) arena = arena_new();
    g_autofree char *printed = tree_file_print(read_back(arena, text));
    cr_assert_str_eq(printed, text, "%s", printed);
}

Test(measure, counts_a_subtree_once_however_often_it_is_named)
{
    g_autoptr(Arena) arena = arena_new();
    const Node *node = node_when(arena, condition_buckets(arena, 0, &(BucketRange){1, 1}, 1),
                                 node_action(arena, 0));
    for (int level = 0; level < 100; level++) {
        Tree *tree = ARENA_NEW(arena, Tree);
        tree->root = node;
        node = node_composite(
            arena, NODE_SELECTOR,
            (const Node *[]){node_subtree(arena, tree), node_subtree(arena, tree)}, 2);
    }
    TreeMeasure measure = tree_measure(node);
    cr_assert(measure.size == 2 && measure.nodes == 302 && measure.depth == 102);
}

Test(bind, a_rebound_tree_plays_as_on_its_own_interface)
{
    int bound_count = 0;
    for (uint32_t seed = 1; seed <= 150; seed++) {
        g_autoptr(Arena) arena = arena_new();
        const TreeFile *file =
            random_tree_file(arena, (RandomTrees){.seed = seed, .agent_count = 2});
        /* The other agent's observations and actions, backward, with nothing required. */
        Interface target = *file->behaviors[1].interface;
        Observation observations[RANDOM_OBSERVATION_COUNT];
        Action actions[RANDOM_ACTION_COUNT];
        for (int number = 0; number < RANDOM_OBSERVATION_COUNT; number++)
            observations[number] = target.observations[RANDOM_OBSERVATION_COUNT - 1 - number];
        for (int number = 0; number < RANDOM_ACTION_COUNT; number++)
            actions[number] =
                (Action){.name = target.actions[RANDOM_ACTION_COUNT - 1 - number].name};
        target.observations = observations;
        target.actions = actions;
        g_autoptr(GError) error = NULL;
        const Behavior *bound = behavior_bind(arena, file->behaviors, &target, "a.bt", &error);
        cr_assert(bound != NULL || strstr(error->message, "'nearest'") != NULL, "%s",
                  error->message);
        cr_assert(bound == NULL || play_the_same(file->behaviors, bound, seed, true), "seed %u",
                  seed);
        bound_count += bound != NULL;
    }
    cr_assert_gt(bound_count, 75);
}

Test(bind, says_what_the_spec_lacks)
{
    static const char *const cases[][2] = {
        {"observe helth: int; action go;",
         "has the observation 'helth', but agent 'a' of the spec does not; did you mean 'health'?"},
        {"observe health: float; action go;", "is float in a.bt, but 0..9 in the spec"},
        {"action fly;", "has the action 'fly'"}};
    for (size_t number = 0; number < G_N_ELEMENTS(cases); number++) {
        g_autoptr(Arena) arena = arena_new();
        const TreeFile *spec = read_back(arena, "agent a { observe health: 0..9; action go; }");
        const TreeFile *file =
            read_back(arena, arena_printf(arena, "agent a { %s }", cases[number][0]));
        g_autoptr(GError) error = NULL;
        cr_assert_null(
            behavior_bind(arena, file->behaviors, spec->behaviors[0].interface, "a.bt", &error));
        cr_assert_not_null(strstr(error->message, cases[number][1]), "%s", error->message);
    }
}

/* Gives how many of the files the format could express. */
static int round_trips(char *(*export)(const TreeFile *, GString *, GError **), TreeFlavor flavor,
                       int32_t most_nodes, int count)
{
    int expressed = 0;
    for (uint32_t seed = 1; seed <= (uint32_t)count; seed++) {
        g_autoptr(Arena) arena = arena_new();
        const TreeFile *file = random_tree_file(
            arena, (RandomTrees){seed, flavor == TREES_SYNTHESIZED ? 2 : 1, flavor, most_nodes});
        g_autoptr(GError) error = NULL;
        g_autofree char *text = export(file, NULL, &error);
        if (text != NULL)
            expect_same_trees(file, read_back(arena, text), seed, text);
        expressed += text != NULL;
    }
    return expressed;
}

Test(exchange, json_comes_back_the_same)
{
    cr_assert_eq(round_trips(export_json, TREES_SYNTHESIZED, 0, 60), 60);
    cr_assert_eq(round_trips(export_json, TREES_RULES, 0, 60), 60);
}

Test(exchange, xml_comes_back_the_same)
{
    cr_assert_eq(round_trips(export_xml, TREES_SYNTHESIZED, 0, 60), 60);
    cr_assert_gt(round_trips(export_xml, TREES_RULES, 6, 100), 20);
    cr_assert_gt(round_trips(export_xml, TREES_EVERY_NODE, 6, 400), 40);
}
