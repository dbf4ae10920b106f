/* Folding exact repeats, in the manner of Re-Pair: the most common pairs of neighbours become new
 * symbols, again and again. Then the pairs that do not earn a subtree are written out where they
 * are used, which leaves longer runs. Nothing of the play is lost. */
#include <math.h>
#include <string.h>

#include "mine/script.h"

/* Pairs nearly as common as the commonest are replaced in the same pass, so passes are few. */
static const double PASS_SHARE = 0.9;

enum { GAP = -1 };

typedef struct {
    int32_t left, right;
    uint32_t count;
    int32_t symbol; /* 0 until it is chosen */
} Pair;

typedef struct {
    int32_t parts[2];
    size_t uses;
    size_t length;   /* in tokens, with the parts that are not kept written out */
    bool is_kept;    /* as a subtree */
    uint32_t symbol; /* the script's, once it is written; or 0 */
} Rule;

typedef struct {
    int32_t first_rule; /* lower symbols are the script's own */
    GArray *text;       /* of int32_t: all the passages, with a GAP after each */
    GArray *rules;      /* of Rule */
    Pair *pairs;
    size_t mask;
} Folding;

static void folding_clear(Folding *folding)
{
    g_array_unref(folding->text);
    g_array_unref(folding->rules);
    g_free(folding->pairs);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Folding, folding_clear)

/* `random` is null, or shuffles each passage. */
static Folding folding_new(const Script *script, BtqRandom *random)
{
    GArray *text = g_array_new(false, false, sizeof(int32_t));
    for (guint i = 0; i < script->passages->len; i++) {
        const Passage *passage = script->passages->pdata[i];
        guint first = text->len;
        g_array_set_size(text, first + (guint)passage->length + 1);
        int32_t *symbols = &g_array_index(text, int32_t, first);
        for (size_t at = 0; at < passage->length; at++) {
            size_t other = random != NULL ? btq_random_below(random, at + 1) : at;
            symbols[at] = other < at ? symbols[other] : GAP;
            symbols[other] = (int32_t)passage->tokens[at].symbol;
        }
        symbols[passage->length] = GAP;
    }
    size_t room = (size_t)2 << g_bit_storage(text->len);
    return (Folding){(int32_t)script->symbols->len, text, g_array_new(false, false, sizeof(Rule)),
                     g_new(Pair, room), 0};
}

static Pair *find_pair(const Folding *folding, int32_t left, int32_t right)
{
    size_t slot = btq_mix((uint64_t)left << 32 | (uint32_t)right) & folding->mask;
    Pair *pairs = folding->pairs;
    while (pairs[slot].count > 0 && (pairs[slot].left != left || pairs[slot].right != right))
        slot = (slot + 1) & folding->mask;
    return &pairs[slot];
}

/* Gives the highest count. */
static uint32_t count_pairs(Folding *folding)
{
    const int32_t *text = &g_array_index(folding->text, int32_t, 0);
    folding->mask = ((size_t)2 << g_bit_storage(folding->text->len)) - 1;
    memset(folding->pairs, 0, (folding->mask + 1) * sizeof(Pair));
    uint32_t highest = 0;
    for (guint at = 0; at + 1 < folding->text->len; at++) {
        if (text[at] == GAP || text[at + 1] == GAP)
            continue;
        Pair *pair = find_pair(folding, text[at], text[at + 1]);
        *pair = (Pair){text[at], text[at + 1], pair->count + 1, 0};
        highest = MAX(highest, pair->count);
        /* Three in a row hold one pair, not two. */
        at += text[at] == text[at + 1] && text[at] == text[at + 2];
    }
    return highest;
}

static void replace_pairs(Folding *folding, uint32_t least)
{
    int32_t *text = &g_array_index(folding->text, int32_t, 0);
    guint kept = 0;
    for (guint at = 0; at < folding->text->len; at++) {
        Pair *pair = text[at] == GAP || text[at + 1] == GAP
                         ? NULL
                         : find_pair(folding, text[at], text[at + 1]);
        if (pair == NULL || pair->count < least ||
            (text[at + 2] != GAP &&
             find_pair(folding, text[at + 1], text[at + 2])->count > pair->count)) {
            text[kept++] = text[at];
            continue;
        }
        if (pair->symbol == 0) {
            pair->symbol = folding->first_rule + (int32_t)folding->rules->len;
            g_array_append_vals(folding->rules, &(Rule){.parts = {pair->left, pair->right}}, 1);
        }
        text[kept++] = pair->symbol;
        at++;
    }
    g_array_set_size(folding->text, kept);
}

/* Null for a symbol of the script. */
static Rule *rule_of(const Folding *folding, int32_t symbol)
{
    return symbol < folding->first_rule
               ? NULL
               : &g_array_index(folding->rules, Rule, symbol - folding->first_rule);
}

static size_t written_length(const Folding *folding, int32_t symbol)
{
    const Rule *rule = rule_of(folding, symbol);
    return symbol == GAP ? 0 : rule == NULL || rule->is_kept ? 1 : rule->length;
}

static void count_use(const Folding *folding, int32_t symbol, size_t uses)
{
    if (symbol >= folding->first_rule)
        rule_of(folding, symbol)->uses += uses;
}

/* Keeps the rules that save nodes, by the uses and lengths that the last choice gave them, and
 * gives the nodes that are then written. */
static size_t choose_rules(const Folding *folding)
{
    int32_t end = folding->first_rule + (int32_t)folding->rules->len;
    for (int32_t symbol = folding->first_rule; symbol < end; symbol++)
        rule_of(folding, symbol)->uses = 0;
    for (guint at = 0; at < folding->text->len; at++)
        count_use(folding, g_array_index(folding->text, int32_t, at), 1);
    for (int32_t symbol = end - 1; symbol >= folding->first_rule; symbol--) {
        Rule *rule = rule_of(folding, symbol);
        rule->is_kept =
            rule->length == 0 ? rule->uses > 1 : rule->uses * (rule->length - 1) > rule->length + 1;
        count_use(folding, rule->parts[0], rule->is_kept ? 1 : rule->uses);
        count_use(folding, rule->parts[1], rule->is_kept ? 1 : rule->uses);
    }
    size_t nodes = 0;
    for (int32_t symbol = folding->first_rule; symbol < end; symbol++) {
        Rule *rule = rule_of(folding, symbol);
        rule->length =
            written_length(folding, rule->parts[0]) + written_length(folding, rule->parts[1]);
        nodes += rule->is_kept ? rule->length + 1 : 0;
    }
    for (guint at = 0; at < folding->text->len; at++)
        nodes += written_length(folding, g_array_index(folding->text, int32_t, at));
    return nodes;
}

/* Gives the nodes that are left. */
static size_t fold(Folding *folding)
{
    for (uint32_t highest; (highest = count_pairs(folding)) >= 2;)
        replace_pairs(folding, MAX((uint32_t)(PASS_SHARE * highest), 2));
    choose_rules(folding);
    choose_rules(folding);
    return choose_rules(folding);
}

typedef struct {
    const Folding *folding;
    Script *script;
    size_t tree_count;
} Unfolding;

static void write_symbol(Unfolding *unfolding, int32_t symbol, GArray *tokens);

static uint32_t write_rule(Unfolding *unfolding, const Rule *rule)
{
    g_autoptr(GArray) tokens = g_array_new(false, false, sizeof(Token));
    g_autoptr(GPtrArray) nodes = g_ptr_array_new();
    Script *script = unfolding->script;
    write_symbol(unfolding, rule->parts[0], tokens);
    write_symbol(unfolding, rule->parts[1], tokens);
    script_write_tokens(script, &g_array_index(tokens, Token, 0), tokens->len, true, nodes);
    return script_add_tree(script, "run", ++unfolding->tree_count,
                           node_of_steps(script->arena, nodes), NULL);
}

static void write_symbol(Unfolding *unfolding, int32_t symbol, GArray *tokens)
{
    Rule *rule = rule_of(unfolding->folding, symbol);
    if (rule != NULL && !rule->is_kept) {
        write_symbol(unfolding, rule->parts[0], tokens);
        write_symbol(unfolding, rule->parts[1], tokens);
        return;
    }
    if (rule != NULL && rule->symbol == 0)
        rule->symbol = write_rule(unfolding, rule);
    g_array_append_vals(tokens, &(Token){rule != NULL ? rule->symbol : (uint32_t)symbol, 0}, 1);
}

static void rewrite_passages(Script *script, const Folding *folding)
{
    Unfolding unfolding = {folding, script, 0};
    const int32_t *next = &g_array_index(folding->text, int32_t, 0);
    g_autoptr(GArray) tokens = g_array_new(false, false, sizeof(Token));
    for (guint i = 0; i < script->passages->len; i++, next++) {
        Passage *passage = script->passages->pdata[i];
        for (g_array_set_size(tokens, 0); *next != GAP; next++)
            write_symbol(&unfolding, *next, tokens);
        passage->tokens = arena_copy(script->arena, tokens->data, tokens->len, sizeof(Token));
        passage->length = tokens->len;
    }
}

bool script_fold(Script *script, BtqRandom *random)
{
    g_auto(Folding) real = folding_new(script, NULL);
    g_auto(Folding) shuffled = folding_new(script, random);
    double left = (double)fold(&real);
    double by_chance = (double)fold(&shuffled);
    if (left > 0.98 * by_chance - 2 * sqrt(by_chance))
        return false;
    rewrite_passages(script, &real);
    return true;
}
