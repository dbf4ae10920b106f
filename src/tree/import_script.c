/* Rewrites a condition from the scripting language of BehaviorTree.CPP, by recursive descent.
 * Scripts have no types, so a variable becomes a bool or a float by how it is first used, and a
 * comparison of one with a string becomes a bool of its own. */
#include <string.h>

#include "tree/import_draft.h"

enum { SCRIPT_DEPTH_LIMIT = 100, SCRIPT_OPERATOR_LIMIT = 10000 };

typedef enum { TERM_BOOL, TERM_NUMBER, TERM_VARIABLE, TERM_STRING } TermKind;

/* Any but a variable or a string is source that can stand as an operand. */
typedef struct {
    TermKind kind;
    const char *text;
} Term;

typedef struct {
    DraftAgent *agent;
    Arena *scratch;
    Span span;
    const char *next;
    int depth;
    int operators;
    const char *problem;
} Script;

static Term give_up(Script *script, const char *problem)
{
    if (script->problem == NULL)
        script->problem = problem;
    script->next = "";
    return (Term){TERM_BOOL, "false"};
}

static bool take(Script *script, const char *token)
{
    while (g_ascii_isspace(*script->next))
        script->next++;
    if (strncmp(script->next, token, strlen(token)) != 0)
        return false;
    script->next += strlen(token);
    return true;
}

static const char *as_kind(Script *script, Term term, TermKind kind)
{
    if (term.kind == TERM_STRING)
        return give_up(script, "a string can only be compared with a variable, by == or !=").text;
    if (term.kind == TERM_VARIABLE) {
        const Observation *observation =
            draft_observation(script->agent, term.text, NULL,
                              kind == TERM_BOOL ? TYPE_BOOL : TYPE_FLOAT, script->span);
        term = (Term){observation->type == TYPE_BOOL ? TERM_BOOL : TERM_NUMBER, observation->name};
        if (observation->type == TYPE_ENUM)
            term.text = arena_printf(script->scratch, "int(%s)", term.text);
    }
    if (term.kind == kind)
        return term.text;
    return arena_printf(script->scratch, kind == TERM_BOOL ? "(%s != 0)" : "int(%s)", term.text);
}

static Term read_choice(Script *script);

static Term read_number(Script *script)
{
    char *end = NULL;
    double value = g_ascii_strtod(script->next, &end);
    bool is_hex = g_ascii_strncasecmp(script->next, "0x", 2) == 0;
    bool is_whole = is_hex || strspn(script->next, G_CSET_DIGITS) == (size_t)(end - script->next);
    const char *text = arena_string(script->scratch, script->next, (size_t)(end - script->next));
    script->next = end;
    if (is_whole)
        text = arena_printf(script->scratch, value <= INT32_MAX ? "%.0f" : "%.0f.0", value);
    return (Term){TERM_NUMBER, text};
}

static Term read_word(Script *script)
{
    const char *start = script->next;
    if (*start == '\'' || *start == '"') {
        const char *end = strchr(start + 1, *start);
        if (end == NULL)
            return give_up(script, "a string is not closed");
        script->next = end + 1;
        return (Term){TERM_STRING,
                      arena_string(script->scratch, start + 1, (size_t)(end - start - 1))};
    }
    start += *start == '@';
    size_t length = strspn(start, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_");
    if (length == 0)
        return give_up(script, "a value is missing");
    script->next = start + length;
    const char *word = arena_string(script->scratch, start, length);
    bool is_literal = strcmp(word, "true") == 0 || strcmp(word, "false") == 0;
    return (Term){is_literal ? TERM_BOOL : TERM_VARIABLE, word};
}

static Term read_operand(Script *script)
{
    if (script->depth == SCRIPT_DEPTH_LIMIT || ++script->operators > SCRIPT_OPERATOR_LIMIT)
        return give_up(script, "it is too long, or nests too deeply");
    Term term;
    script->depth++;
    if (take(script, "!")) {
        term = (Term){TERM_BOOL, arena_printf(script->scratch, "(not %s)",
                                              as_kind(script, read_operand(script), TERM_BOOL))};
    } else if (take(script, "-")) {
        term =
            (Term){TERM_NUMBER, arena_printf(script->scratch, "(-%s)",
                                             as_kind(script, read_operand(script), TERM_NUMBER))};
    } else if (take(script, "(")) {
        term = read_choice(script);
        if (!take(script, ")"))
            term = give_up(script, "a ')' is missing");
    } else {
        term = g_ascii_isdigit(*script->next) ? read_number(script) : read_word(script);
    }
    script->depth--;
    return term;
}

/* The operators of each level, loosest first: as a script writes each, and then as we do. */
static const char *const LEVELS[][13] = {
    {"||", "or"},
    {"&&", "and"},
    {"==", "==", "!=", "!=", "<=", "<=", ">=", ">=", "<", "<", ">", ">"},
    {"+", "+", "-", "-"},
    {"*", "*", "/", "/"}};
enum { COMPARISON_LEVEL = 2 };

static const char *take_operator(Script *script, size_t level)
{
    for (const char *const *pair = LEVELS[level]; *pair != NULL; pair += 2) {
        if (take(script, pair[0]))
            return pair[1];
    }
    return NULL;
}

static const char *compare(Script *script, Term left, const char *sign, Term right)
{
    bool is_equality = sign[0] == '=' || sign[0] == '!';
    if (left.kind == TERM_STRING && right.kind == TERM_VARIABLE && is_equality)
        return compare(script, right, sign, left);
    if (left.kind == TERM_VARIABLE && right.kind == TERM_STRING && is_equality) {
        const char *name = arena_printf(script->scratch, "%s_is_%s", left.text, right.text);
        return arena_printf(script->scratch, "%s%s", sign[0] == '!' ? "not " : "",
                            as_kind(script, (Term){TERM_VARIABLE, name}, TERM_BOOL));
    }
    bool are_bools = is_equality && left.kind != TERM_NUMBER && right.kind != TERM_NUMBER &&
                     (left.kind == TERM_BOOL || right.kind == TERM_BOOL);
    const char *left_text = as_kind(script, left, are_bools ? TERM_BOOL : TERM_NUMBER);
    return arena_printf(script->scratch, "%s %s %s", left_text, sign,
                        as_kind(script, right, are_bools ? TERM_BOOL : TERM_NUMBER));
}

static Term read_level(Script *script, size_t level)
{
    if (level == G_N_ELEMENTS(LEVELS))
        return read_operand(script);
    Term left = read_level(script, level + 1);
    const char *sign = take_operator(script, level);
    if (sign == NULL)
        return left;
    TermKind kind = level <= COMPARISON_LEVEL ? TERM_BOOL : TERM_NUMBER;
    g_autoptr(GString) text =
        g_string_new(level != COMPARISON_LEVEL ? as_kind(script, left, kind) : "");
    for (; sign != NULL; sign = take_operator(script, level)) {
        Term right = read_level(script, level + 1);
        if (level != COMPARISON_LEVEL)
            g_string_append_printf(text, " %s %s", sign, as_kind(script, right, kind));
        else /* `a < b < c` is both comparisons */
            g_string_append_printf(text, "%s%s", text->len > 0 ? " and " : "",
                                   compare(script, left, sign, right));
        left = right;
    }
    if (text->len > SOURCE_BYTE_LIMIT / 64)
        return give_up(script, "it is too long");
    return (Term){kind, arena_printf(script->scratch, "(%s)", text->str)};
}

static Term read_choice(Script *script)
{
    Term test = read_level(script, 0);
    if (!take(script, "?"))
        return test;
    const char *test_text = as_kind(script, test, TERM_BOOL);
    script->depth++;
    Term then = read_choice(script);
    Term otherwise = take(script, ":") ? read_choice(script) : give_up(script, "a ':' is missing");
    script->depth--;
    TermKind kind = then.kind != TERM_NUMBER && otherwise.kind != TERM_NUMBER &&
                            (then.kind == TERM_BOOL || otherwise.kind == TERM_BOOL)
                        ? TERM_BOOL
                        : TERM_NUMBER;
    const char *then_text = as_kind(script, then, kind);
    return (Term){kind, arena_printf(script->scratch, "(%s ? %s : %s)", test_text, then_text,
                                     as_kind(script, otherwise, kind))};
}

const Condition *import_script(DraftAgent *agent, const char *code, Span span)
{
    const char *source = g_hash_table_lookup(agent->sources, code);
    if (source != NULL)
        return draft_condition(agent, source);
    g_autoptr(Arena) scratch = arena_new();
    Script script = {.agent = agent, .scratch = scratch, .span = span, .next = code};
    source = as_kind(&script, read_choice(&script), TERM_BOOL);
    take(&script, ";");
    take(&script, "");
    if (*script.next != '\0')
        give_up(&script, "only comparisons, logic and arithmetic can be read, in one expression");
    if (script.problem == NULL)
        return draft_condition(agent, source);
    g_autofree char *shown = g_utf8_substring(code, 0, MIN(g_utf8_strlen(code, -1), 100));
    diagnostics_error(agent->draft->diagnostics, span, "cannot import the script '%s': %s", shown,
                      script.problem);
    return condition_constant(agent->draft->arena, false);
}
