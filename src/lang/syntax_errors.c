/* Turns "the parser cannot take this token" into a sentence, with a hint at the likely slip. */
#include <string.h>

#include "base/suggest.h"
#include "lang/parsing.h"

#include "parser.h"

enum { SHOWN_TOKEN_BYTES = 40 };

static bool expects(Expected expected, const char *name)
{
    for (size_t index = 0; index < expected.count; index++) {
        if (strcmp(expected.names[index], name) == 0)
            return true;
    }
    return false;
}

static bool is_word(const Token *token)
{
    return token->text != NULL && token->kind != TOKEN_STRING && token->kind != TOKEN_INTEGER &&
           token->kind != TOKEN_FLOAT;
}

static bool is_reserved(const Token *token)
{
    return token->kind >= TOKEN_AND && token->kind <= TOKEN_BUCKETS && token->text != NULL;
}

/* The tokens worth naming: those that close or separate, rather than each operator. */
static const char *list_expected(Parser *parser, Expected expected)
{
    static const char *const closers[] = {",", ")", "]", "=>", "{", ":", ";", "}"};
    bool follows_value = expects(expected, "*");
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t index = 0; follows_value && index < G_N_ELEMENTS(closers); index++) {
        if (expects(expected, closers[index]))
            g_ptr_array_add(names, (char *)closers[index]);
    }
    for (size_t index = 0; !follows_value && index < expected.count; index++) {
        if (strcmp(expected.names[index], "string") != 0)
            g_ptr_array_add(names, (char *)expected.names[index]);
    }
    if (names->len == 0)
        return expects(expected, "=") ? "'='" : "'in'";
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint index = 0; index < names->len; index++) {
        const char *separator = index + 1 == names->len ? " or " : ", ";
        g_string_append_printf(list, "%s'%s'", index == 0 ? "" : separator,
                               (const char *)names->pdata[index]);
    }
    return arena_string(parser->arena, list->str, list->len);
}

static const char *describe_expected(Parser *parser, Expected expected)
{
    bool takes_name = expects(expected, "name");
    if (expects(expected, "let"))
        return "a statement";
    if (expects(expected, "fn") && expects(expected, "param"))
        return "a declaration";
    if (takes_name && expects(expected, "when"))
        return "a tree node";
    if (expects(expected, "integer"))
        return expects(expected, "not") || parser->previous.kind != TOKEN_COLON ? "a value"
                                                                                : "a type";
    return takes_name ? "a name" : list_expected(parser, expected);
}

static const char *describe_found(Parser *parser)
{
    const Token *token = &parser->current;
    if (token->kind == TOKEN_END_OF_FILE)
        return "the end of the file";
    if (token->kind == TOKEN_STRING)
        return "a string";
    return arena_printf(parser->arena, "'%.*s'",
                        (int)MIN(token->place.span.length, SHOWN_TOKEN_BYTES),
                        parser->diagnostics->source->text + token->place.span.offset);
}

/* For a statement that starts with a word from another language. */
static const char *hint_at_habit(const char *word)
{
    static const struct {
        const char *words;
        const char *hint;
    } habits[] = {
        {" elif elsif elseif ", "write 'else if'"},
        {" def func function fun void ", "a function is declared as 'fn name(a: int) -> int { }'"},
        {" int float bool double ", "a variable is declared as 'var name: int = 0;' in code, and "
                                    "as 'state name: int = 0;' outside it"},
        {" switch match case ", "there is no such statement; use 'if' and 'else if'"},
        {" loop do foreach ", "the loops are 'while test { }' and 'for i in 0..<n { }'"},
        {" fallback ", "that node is called 'selector'"},
    };
    g_autofree char *padded = g_strdup_printf(" %s ", word);
    for (size_t index = 0; index < G_N_ELEMENTS(habits); index++) {
        if (strstr(habits[index].words, padded) != NULL)
            return habits[index].hint;
    }
    return NULL;
}

static const char *hint_at_spelling(Parser *parser, Expected expected)
{
    static const char *const openers[] = {
        "while",    "return",   "reward",  "choose",   "when",    "else",   "check",
        "selector", "sequence", "sticky",  "reactive", "nearest", "random", "parallel",
        "invert",   "succeed",  "timeout", "cooldown", "repeat",  "retry",  "once"};
    Suggestion suggestion = {.written = parser->current.text};
    for (size_t index = 0; is_word(&parser->current) && index < expected.count; index++) {
        if (strlen(expected.names[index]) > 2 && !expects(expected, "name"))
            suggestion_offer(&suggestion, expected.names[index]);
    }
    if (suggestion.best == NULL && parser->opening.kind == TOKEN_NAME &&
        parser->opening.place.span.offset == parser->previous.place.span.offset) {
        suggestion.written = parser->opening.text;
        for (size_t index = 0; index < G_N_ELEMENTS(openers); index++)
            suggestion_offer(&suggestion, openers[index]);
    }
    return suggestion.best == NULL
               ? NULL
               : arena_printf(parser->arena, "did you mean '%s'?", suggestion.best);
}

static const char *hint_at_statement(const Parser *parser, Expected expected)
{
    int found = parser->current.kind;
    bool follows_opening = parser->opening.place.span.offset == parser->previous.place.span.offset;
    switch (parser->opening.kind) {
    case TOKEN_FOR:
        return "a loop is written 'for i in 0..<n { }' or 'for item in array { }'";
    case TOKEN_IF:
    case TOKEN_ELSE:
    case TOKEN_WHILE:
        return expects(expected, "{") ? "the body always goes in braces" : NULL;
    case TOKEN_LET:
    case TOKEN_VAR:
        return expects(expected, "param") ? "outside code, declare a 'const' or a 'state'" : NULL;
    case TOKEN_CONST:
    case TOKEN_STATE:
        return follows_opening && expects(expected, "+=") ? "in code, declare with 'let' or 'var'"
                                                          : NULL;
    case TOKEN_ACTION:
        return found == TOKEN_OPEN_PARENTHESIS ? "an action takes no arguments" : NULL;
    case TOKEN_FN:
        return expects(expected, ":") ? "each parameter needs a type, as in 'amount: int'" : NULL;
    case TOKEN_PARALLEL:
        return follows_opening ? "say how many children must succeed: 'parallel 2 { }'" : NULL;
    default:
        return NULL;
    }
}

static const char *hint_at_token(Parser *parser, Expected expected)
{
    const Token *found = &parser->current;
    if (found->kind == TOKEN_ASSIGN && expects(expected, "==") && !expects(expected, "+="))
        return "to compare, write '=='";
    if (found->kind == TOKEN_THEN && expects(expected, ">=") && parser->opening.kind != TOKEN_WHEN)
        return "for 'at least', write '>='";
    if (found->kind == TOKEN_OPEN_BRACE && expects(expected, "when") && expects(expected, "name"))
        return "to group nodes, write 'sequence { }' or 'selector { }'";
    if (found->kind == TOKEN_OPEN_BRACE && expects(expected, "[") && expects(expected, "integer") &&
        parser->previous.kind == TOKEN_ASSIGN)
        return "an array is written in square brackets: [1, 2, 3]";
    if (found->kind == TOKEN_NOT && expects(expected, "integer"))
        return "'not' binds loosely; put it and its operand in parentheses";
    if (found->kind == TOKEN_STRING && expects(expected, "integer"))
        return "strings serve only as labels of tree nodes and as rows of a grid";
    if (is_reserved(found) && expects(expected, "name") && !expects(expected, "let") &&
        !expects(expected, "when") && !found->starts_line)
        return arena_printf(parser->arena, "'%s' is a reserved word, so it cannot be a name",
                            found->text);
    return NULL;
}

static const char *find_hint(Parser *parser, Expected expected)
{
    const char *hint = is_word(&parser->opening) ? hint_at_habit(parser->opening.text) : NULL;
    if (hint == NULL)
        hint = hint_at_token(parser, expected);
    if (hint == NULL)
        hint = hint_at_spelling(parser, expected);
    return hint != NULL ? hint : hint_at_statement(parser, expected);
}

static bool lacks_semicolon(const Parser *parser, Expected expected)
{
    const Token *found = &parser->current;
    if (!expects(expected, ";") || expects(expected, "name") || expects(expected, "param"))
        return false;
    return found->kind == TOKEN_CLOSE_BRACE || found->kind == TOKEN_END_OF_FILE ||
           (found->starts_line && found->text != NULL);
}

void syntax_error_note(Parser *parser, Expected expected)
{
    const Token *found = &parser->current;
    Span after_previous = {parser->previous.place.span.offset + parser->previous.place.span.length,
                           0};
    SyntaxError error = {found->kind == TOKEN_END_OF_FILE ? after_previous : found->place.span,
                         NULL, NULL};
    bool is_repeat = parser->has_failed && parser->failed_at == found->place.span.offset;
    bool closes_list = found->kind == TOKEN_CLOSE_BRACE && found->open_sets == 0;
    parser->is_broken = parser->has_failed = true;
    parser->failed_at = found->place.span.offset;
    parser->recovery = closes_list && !is_repeat ? RECOVERY_RESUME_HERE : RECOVERY_SKIP_STATEMENT;
    if (is_repeat || parser->is_stopped || found->kind == TOKEN_STRAY)
        return;
    if (lacks_semicolon(parser, expected)) {
        error.span = after_previous;
        error.message =
            arena_printf(parser->arena, "missing ';' before %s", describe_found(parser));
        parser->recovery = RECOVERY_RESUME_HERE;
    } else if (closes_list && expects(expected, "end of file")) {
        error.message = "this '}' closes nothing";
    } else {
        error.message = arena_printf(parser->arena, "expected %s, but found %s",
                                     describe_expected(parser, expected), describe_found(parser));
        error.help = find_hint(parser, expected);
    }
    g_array_append_val(parser->errors, error);
}

void syntax_errors_report(Parser *parser)
{
    uint32_t trusted_end = UINT32_MAX;
    if (parser->braces->len > 0 && !parser->is_stopped) {
        Span brace = parser->unclosed;
        if (brace.length == 0)
            brace = g_array_index(parser->braces, OpenBrace, parser->braces->len - 1).span;
        diagnostics_error(parser->diagnostics, brace, "this '{' is never closed");
        diagnostics_help(parser->diagnostics, "add the '}' that ends it");
        trusted_end = brace.offset;
    }
    for (guint index = 0; index < parser->errors->len; index++) {
        const SyntaxError *error = &g_array_index(parser->errors, SyntaxError, index);
        if (error->span.offset > trusted_end)
            break;
        diagnostics_error(parser->diagnostics, error->span, "%s", error->message);
        if (error->help != NULL)
            diagnostics_help(parser->diagnostics, "%s", error->help);
    }
}
