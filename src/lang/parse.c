/* Runs the scanner and the parser, and stands between them. Seeing every brace, it can skip exactly
 * the statement that has an error, and tell which brace was left open. */
#include "lang/parsing.h"

#include "parser.h"
#include "scanner.h"

void parser_stop_at_nesting(Parser *parser, Span span)
{
    if (parser->is_stopped)
        return;
    diagnostics_error(parser->diagnostics, span, "this is past the nesting limit of %d levels",
                      NESTING_LIMIT);
    diagnostics_help(parser->diagnostics, "flatten it, or move a part into a function or a tree");
    parser->is_stopped = true;
}

static void open_brace(Parser *parser)
{
    OpenBrace brace = {parser->current.place.span, parser->opening.indent};
    g_array_append_val(parser->braces, brace);
    if (parser->open_sets > 0 || parser->previous.kind == TOKEN_IN ||
        parser->previous.kind == TOKEN_BUCKETS || parser->opening.kind == TOKEN_ENUM)
        parser->open_sets++;
}

static void close_brace(Parser *parser)
{
    GArray *braces = parser->braces;
    if (braces->len == 0)
        return;
    OpenBrace brace = g_array_index(braces, OpenBrace, braces->len - 1);
    g_array_set_size(braces, braces->len - 1);
    if (parser->current.starts_line && parser->current.indent < brace.indent &&
        parser->unclosed.length == 0)
        parser->unclosed = brace.span;
    if (parser->open_sets > 0)
        parser->open_sets--;
}

static const char *take_doc(Parser *parser)
{
    if (parser->doc->len == 0)
        return NULL;
    const char *doc = arena_string(parser->text_arena, parser->doc->str, parser->doc->len - 1);
    g_string_truncate(parser->doc, 0);
    return doc;
}

static bool opens_statement(const Parser *parser)
{
    int before = parser->previous.kind;
    if (before == TOKEN_OPEN_BRACE || before == TOKEN_CLOSE_BRACE)
        return parser->open_sets == 0;
    return before == TOKEN_SEMICOLON || before == TOKEN_THEN || before == TOKEN_END_OF_FILE;
}

static void advance(Parser *parser)
{
    parser->scanned_text = NULL;
    int kind = parser->is_stopped ? TOKEN_END_OF_FILE : btq_lex(parser->scanner);
    if (kind != TOKEN_END_OF_FILE)
        scan_keep_piece(parser);
    if (parser->is_line_fresh)
        parser->indent = parser->scanned.offset - parser->line_start;
    parser->previous = parser->current;
    parser->current = (Token){.kind = kind,
                              .place = {parser->scanned, take_doc(parser)},
                              .text = parser->scanned_text,
                              .starts_line = parser->is_line_fresh,
                              .indent = parser->indent,
                              .open_sets = parser->open_sets};
    parser->is_line_fresh = false;
    if (opens_statement(parser))
        parser->opening = parser->current;
    if (kind == TOKEN_OPEN_BRACE)
        open_brace(parser);
    else if (kind == TOKEN_CLOSE_BRACE)
        close_brace(parser);
}

/* Leaves `current` at the first token after the statement, or at the `}` around it. */
static void skip_statement(Parser *parser)
{
    size_t depth = parser->current.open_sets;
    while (parser->current.kind != TOKEN_END_OF_FILE) {
        int kind = parser->current.kind;
        if (kind == TOKEN_CLOSE_BRACE && depth == 0)
            return;
        depth += kind == TOKEN_OPEN_BRACE;
        depth -= kind == TOKEN_CLOSE_BRACE;
        advance(parser);
        bool goes_on = parser->current.kind == TOKEN_ELSE || !parser->current.starts_line;
        if (depth == 0 && (kind == TOKEN_SEMICOLON || (kind == TOKEN_CLOSE_BRACE && !goes_on)))
            return;
    }
}

static Token recover(Parser *parser)
{
    if (parser->recovery == RECOVERY_SKIP_STATEMENT && parser->current.kind == TOKEN_CLOSE_BRACE &&
        parser->current.open_sets == 0)
        advance(parser);
    else if (parser->recovery == RECOVERY_SKIP_STATEMENT)
        skip_statement(parser);
    parser->recovery = RECOVERY_NONE;
    parser->opening = parser->current;
    parser->is_put_back = true;
    return (Token){.kind = TOKEN_RESUME, .place = parser->current.place};
}

Token parser_next_token(Parser *parser)
{
    if (parser->recovery != RECOVERY_NONE)
        return recover(parser);
    if (!parser->is_put_back)
        advance(parser);
    parser->is_put_back = false;
    /* With errors enough, all that is still wanted is whether the braces match. */
    while (parser->errors->len > DIAGNOSTIC_LIMIT && parser->current.kind != TOKEN_END_OF_FILE)
        advance(parser);
    return parser->current;
}

static const SyntaxFile *finish(Parser *parser)
{
    syntax_errors_report(parser);
    if (parser->is_broken || parser->is_stopped)
        return NULL;
    SyntaxFile *file = ARENA_NEW(parser->arena, SyntaxFile);
    file->declarations = parser->declarations;
    return file;
}

const SyntaxFile *syntax_parse(Arena *arena, Arena *text_arena, Diagnostics *diagnostics,
                               GArray *pieces)
{
    if (!scan_check_encoding(diagnostics))
        return NULL;
    g_autoptr(GHashTable) texts = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GArray) braces = g_array_new(FALSE, FALSE, sizeof(OpenBrace));
    g_autoptr(GArray) errors = g_array_new(FALSE, FALSE, sizeof(SyntaxError));
    g_autoptr(GString) doc = g_string_new(NULL);
    Parser parser = {.arena = arena,
                     .text_arena = text_arena,
                     .diagnostics = diagnostics,
                     .texts = texts,
                     .pieces = pieces,
                     .doc = doc,
                     .is_line_fresh = true,
                     .braces = braces,
                     .errors = errors};
    if (btq_lex_init_extra(&parser, &parser.scanner) != 0)
        g_error("out of memory");
    btq__scan_bytes(diagnostics->source->text, (int)diagnostics->source->length, parser.scanner);
    if (grammar_parse(&parser) != 0)
        parser.is_broken = true;
    btq_lex_destroy(parser.scanner);
    return finish(&parser);
}
