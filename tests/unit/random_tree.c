/* Writes random source. Numbers come from small sets, so that tests often meet at the same edge. */
#include "random_tree.h"

#include <math.h>
#include <string.h>

#include "tree/import.h"

typedef struct {
    GRand *random;
    GString *text;
    TreeFlavor flavor;
    int32_t subtree_count; /* that the tree now being written may name */
    int32_t count_low, count_high;
} Author;

static int32_t between(const Author *author, int32_t low, int32_t high)
{
    return g_rand_int_range(author->random, low, high + 1);
}

static bool one_in(const Author *author, int32_t odds)
{
    return between(author, 1, odds) == 1;
}

/* `choices` are parted by '|'. */
static void put_one_of(const Author *author, const char *choices)
{
    g_auto(GStrv) list = g_strsplit(choices, "|", -1);
    g_string_append(author->text, list[between(author, 0, (int32_t)g_strv_length(list) - 1)]);
}

static void put_form(const Author *author, const char *forms, int32_t depth);

static void put_int(const Author *author, int32_t depth)
{
    put_form(author,
             depth <= 0 ? "count|total|(level + 0)"
                        : "(I + I)|(I - i)|(I * I)|(I div I)|(I % I)|(I div k)|(I % k)|(-I)|abs(I)|"
                          "sign(I)|min(I, i)|max(I, I)|clamp(I, -3, 9)|floor(F)|ceil(F)|round(F)|"
                          "int(F)|(B ? I : i)|count|total",
             depth - 1);
}

static void put_float(const Author *author, int32_t depth)
{
    put_form(author,
             depth <= 0 ? "speed|angle"
                        : "(F + F)|(F - f)|(F * F)|(F * F + f)|(F / F)|(I / k)|(F div F)|(F % F)|"
                          "(F % 0.3)|(-F)|abs(F)|sign(F)|min(F, f)|max(F, F)|clamp(F, -1.0, 0.5)|"
                          "sqrt(F)|float(I)|(B ? F : f)|speed|angle",
             depth - 1);
}

static void put_bucket_test(const Author *author)
{
    put_form(
        author,
        "flag|not flag|alert|not alert|level ~ L|level ~ L|level in {L, L}|level not in {L, L}|"
        "mood ~ M|mood in {M, M}|speed ~ S|speed ~ S|speed in {slow, fast}|count ~ c|count ~ c|"
        "count in {c, c, c}",
        0);
}

static void put_condition(const Author *author, int32_t depth)
{
    if (depth > 0 && one_in(author, 3))
        put_form(author, "(B and B)|(B and B and B)|(B or B)|(not (B))", depth - 1);
    else if (author->flavor == TREES_SYNTHESIZED || !one_in(author, 3))
        put_bucket_test(author);
    else
        put_form(
            author,
            "total ~ i|level ~ i|angle ~ f|speed ~ f|i ~ total|total in -2..7|I ~ I|I ~ i|F ~ F|"
            "F ~ f|I ~ F|flag == alert|(B) != (B)|(B ? B : B)",
            MIN(depth, 2));
}

/* In a form, a letter that stands alone is replaced: B, I and F by an expression of that type, and
 * the others by a constant. '~' is a comparison. */
static void put_letter(const Author *author, char letter, int32_t depth)
{
    static const char *const constants[] = {['i'] = "0|1|2|(-1)|7|20|40|(-30)|100|2147483647",
                                            ['k'] = "1|2|3|(-2)|7|(-1)",
                                            ['f'] = "0.0|0.1|0.5|1.0|(-0.5)|2.5|(-1.0)|1e-3|3e9",
                                            ['L'] = "low|middle|high|top",
                                            ['M'] = "calm|wary|angry",
                                            ['S'] = "slow|brisk|fast",
                                            ['~'] = "==|!=|<|<=|>|>="};
    if (letter == 'B')
        put_condition(author, depth - 1);
    else if (letter == 'I')
        put_int(author, between(author, 0, MAX(depth, 0)));
    else if (letter == 'F')
        put_float(author, between(author, 0, MAX(depth, 0)));
    else if (letter == 'c')
        g_string_append_printf(author->text, "%d",
                               between(author, author->count_low, author->count_high));
    else
        put_one_of(author, constants[(int)letter]);
}

static void put_form(const Author *author, const char *forms, int32_t depth)
{
    g_auto(GStrv) list = g_strsplit(forms, "|", -1);
    const char *form = list[between(author, 0, (int32_t)g_strv_length(list) - 1)];
    for (const char *next = form; *next != '\0'; next++) {
        bool is_alone = (next == form || !g_ascii_isalnum(next[-1])) && !g_ascii_isalnum(next[1]);
        if (is_alone && strchr("BIFcikfLMS~", *next) != NULL)
            put_letter(author, *next, depth);
        else
            g_string_append_c(author->text, *next);
    }
}

static void put_node(const Author *author, int32_t size);

static void put_near(const Author *author)
{
    put_form(author,
             "near(count = c)|near(count = c, flag = true)|near(level = 20, mood = M)|"
             "near(speed = f)|near(angle = f, total = k, alert = false)|near(total = i, speed = f)",
             0);
    g_string_append(author->text, " => ");
}

static void put_composite(const Author *author, const char *kind, int32_t size)
{
    int32_t count = between(author, 1, size > 40 && one_in(author, 3) ? 40 : 4);
    count = CLAMP(count + (count == 1 && size > 3), 1, MAX(size - 1, 1));
    g_string_append(author->text, kind);
    if (strcmp(kind, "parallel") == 0)
        g_string_append_printf(author->text, " %d", between(author, 1, count));
    if (one_in(author, 4))
        put_one_of(author,
                   " \"Stay alive\"| \"a */ b\"| \"why?\?/\"| \"café <&>\"| \"100% $1 #2\"");
    g_string_append(author->text, " {\n");
    for (int32_t i = 0, left = size - 1; i < count; i++) {
        int32_t share = MAX(left / (count - i), 1);
        share = between(author, 1, 2 * share - 1);
        left -= share;
        if (strcmp(kind, "random") == 0)
            put_one_of(author, "1: |1: |3: |0.25: |10: ");
        if (strcmp(kind, "nearest") == 0)
            put_near(author);
        if (g_str_has_suffix(kind, "selector") && i + 1 < count && !one_in(author, 4)) {
            g_string_append(author->text, "when ");
            put_condition(author, 2);
            g_string_append(author->text, " => ");
        }
        put_node(author, share);
    }
    g_string_append(author->text, "}\n");
}

static void put_leaf(const Author *author)
{
    if (author->subtree_count > 0 && one_in(author, 6)) {
        g_string_append_printf(author->text, "part%d",
                               between(author, 0, author->subtree_count - 1));
    } else if (author->flavor != TREES_SYNTHESIZED && one_in(author, 5)) {
        g_string_append(author->text, "check ");
        put_condition(author, 2);
    } else {
        g_string_append_printf(author->text, "act%d", between(author, 0, RANDOM_ACTION_COUNT - 1));
    }
    g_string_append(author->text, ";\n");
}

static void put_node(const Author *author, int32_t size)
{
    static const char *const composites[] = {"selector", "selector",          "sequence",
                                             "sequence", "sticky selector",   "parallel",
                                             "random",   "reactive sequence", "nearest"};
    bool is_any = author->flavor == TREES_EVERY_NODE;
    if (size <= 1) {
        put_leaf(author);
    } else if (one_in(author, 6)) {
        g_string_append(author->text, "when ");
        put_condition(author, 2);
        g_string_append(author->text, " => ");
        put_node(author, size - 1);
    } else if (is_any && one_in(author, size < 6 ? 2 : 4)) {
        put_one_of(author,
                   "invert |succeed |invert |succeed |repeat 1 |repeat 2 |repeat 3 |retry 2 |"
                   "retry 4 |once |cooldown 1 |cooldown 3 |cooldown 70000 |timeout 1 |"
                   "timeout 2 |timeout 5 ");
        put_node(author, size - 1);
    } else {
        put_composite(author,
                      composites[is_any ? between(author, 0, G_N_ELEMENTS(composites) - 1) : 0],
                      size);
    }
}

static void put_interface(Author *author)
{
    GString *text = author->text;
    author->count_low = between(author, -3, 1);
    author->count_high = author->count_low + between(author, 1, 9);
    g_string_append_printf(text, "observe flag: bool;\nobserve count: %d..%d;\n", author->count_low,
                           author->count_high);
    put_one_of(author, "observe level: 0..100|observe level: -50..2000|observe level: int");
    put_one_of(author, " buckets { low < 1,| buckets { low <= 7,| buckets { low < 19,");
    put_one_of(author, " middle < 20, high <= 20, top };\n| middle <= 40, high < 66, top };\n");
    g_string_append(text, "observe total: int;\nobserve mood: Mood;\nobserve speed: float");
    put_one_of(author, " buckets { slow < 0.0,| buckets { slow <= 0.0,| buckets { slow < -0.5,");
    put_one_of(author, " brisk <= 0.1, fast };\n| brisk < 2.5, fast };\n");
    g_string_append_printf(text,
                           "observe angle: float buckets %d in -1.0..2.5;\nobserve alert: bool;\n",
                           between(author, 2, 24));
    for (int32_t i = 0; i < RANDOM_ACTION_COUNT; i++) {
        g_string_append_printf(text, "action act%d", i);
        if (one_in(author, 3)) {
            g_string_append(text, " requires ");
            put_bucket_test(author);
        }
        g_string_append(
            text, author->flavor == TREES_EVERY_NODE && one_in(author, 6) ? " commits;\n" : ";\n");
    }
}

static void put_rule_list(const Author *author)
{
    g_string_append(author->text, "selector {\n");
    for (int32_t rule = between(author, 15, 70); rule > 0; rule--) {
        put_form(
            author,
            "when B and B and B => |when B and B and B and B => |when angle ~ f and B and B => ",
            1);
        put_node(author, one_in(author, 8) ? 4 : 1);
    }
    g_string_append(author->text, "}\n");
}

/* Large trees and long lists are compiled in other ways, so even a short run has one of each. */
static void put_agent(Author *author, int32_t number, RandomTrees trees)
{
    author->flavor = trees.flavor;
    bool is_large = trees.most_nodes == 0 && number % 25 == 1;
    bool is_list = trees.most_nodes == 0 && number % 25 == 2;
    if (trees.flavor == TREES_MIXED)
        author->flavor = (TreeFlavor)MIN(
            between(author, TREES_SYNTHESIZED, is_list ? TREES_RULES : 6), TREES_EVERY_NODE);
    if (trees.flavor == TREES_MIXED && number % 50 == 1)
        author->flavor = TREES_EVERY_NODE;
    int32_t most = trees.most_nodes != 0 ? trees.most_nodes : 30;
    g_string_append_printf(author->text, "agent case%d {\n", number);
    put_interface(author);
    int32_t subtree_count = between(author, 0, 2);
    for (author->subtree_count = 0; author->subtree_count < subtree_count;
         author->subtree_count++) {
        g_string_append_printf(author->text, "tree part%d {\n", author->subtree_count);
        put_node(author, between(author, 1, MIN(most, 6)));
        g_string_append(author->text, "}\n");
    }
    g_string_append(author->text, "tree main {\n");
    if (is_list)
        put_rule_list(author);
    else
        put_node(author, is_large ? 400 : between(author, (most + 3) / 4, most));
    g_string_append(author->text, "}\n}\n");
}

char *random_tree_source(RandomTrees trees)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(trees.seed);
    Author author = {.random = random, .text = g_string_new("enum Mood { calm, wary, angry }\n")};
    for (int32_t i = 0; i < trees.agent_count; i++)
        put_agent(&author, i, trees);
    return g_string_free(author.text, FALSE);
}

const TreeFile *tree_file_from_text(Arena *arena, const char *text)
{
    g_autoptr(Diagnostics) diagnostics =
        diagnostics_new(source_new(arena, "trees.bt", text, strlen(text)));
    g_autoptr(GError) error = NULL;
    const TreeFile *file = tree_file_read(arena, diagnostics, NULL, &error);
    if (file == NULL)
        g_error("%s", error->message);
    return file;
}

const TreeFile *random_tree_file(Arena *arena, RandomTrees trees)
{
    g_autofree char *text = random_tree_source(trees);
    return tree_file_from_text(arena, text);
}

static BtqValue unusual_input(GRand *random, const Observation *observation)
{
    static const float floats[] = {NAN,   -NAN,  INFINITY, -INFINITY, -0.0F,
                                   3e38F, -3e9F, 1e-42F,   8388607.5F};
    static const int32_t ints[] = {INT32_MIN, INT32_MAX, -1, 2001, 65536, -51};
    if (observation->type == TYPE_FLOAT)
        return (BtqValue){.real = floats[g_rand_int_range(random, 0, G_N_ELEMENTS(floats))]};
    return (BtqValue){ints[g_rand_int_range(random, 0, G_N_ELEMENTS(ints))]};
}

BtqValue random_input(GRand *random, const Observation *observation)
{
    static const float floats[] = {0, 0.1F, 0.5F, 1, -0.5F, 2.5F, -1, 1e-3F, 1.5F, -2.5F};
    static const int32_t ints[] = {0, 1, 2, -2, 7, 20, 40, -30, 100};
    bool is_float = observation->type == TYPE_FLOAT;
    int32_t way = g_rand_int_range(random, 0, 10);
    if (observation->type == TYPE_BOOL)
        return (BtqValue){way % 2};
    if (way == 0)
        return unusual_input(random, observation);
    if (way <= 2 && is_float)
        return (BtqValue){.real = (float)g_rand_double_range(random, -3, 3)};
    int64_t rank = ints[g_rand_int_range(random, 0, G_N_ELEMENTS(ints))];
    if (is_float)
        rank = observation_rank(
            observation,
            (BtqValue){.real = floats[g_rand_int_range(random, 0, G_N_ELEMENTS(floats))]});
    if (way > 4 && observation->bucket_count > 1) {
        int32_t bucket =
            g_rand_int_range(random, 1, (int32_t)MIN(observation->bucket_count, INT32_MAX));
        rank = observation_bucket_ranks(observation, bucket, bucket).first;
    }
    return observation_value(observation, rank + g_rand_int_range(random, -1, 2));
}

void random_change_inputs(GRand *random, const Interface *interface, BtqValue *inputs)
{
    static const double chances[] = {0, 0.1, 0.3, 1};
    double chance = chances[g_rand_int_range(random, 0, G_N_ELEMENTS(chances))];
    for (int32_t i = 0; i < interface->observation_count; i++) {
        if (g_rand_double(random) < chance)
            inputs[i] = random_input(random, &interface->observations[i]);
    }
}
