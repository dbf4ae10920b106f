/* Decides the lines and their indentation. Each statement gets a line, unless its whole block was
 * written on one and still fits. Where a long statement breaks, and how far the rest hangs, is left
 * to its author, as are the columns of a table and the gap before a comment at the end of a line.
 */
#include "lang/format.h"

#include "lang/format_pieces.h"

enum { COLUMN_LIMIT = 100, INDENT_WIDTH = 2, HANGING_WIDTH = 4 };

/* How a statement's first line is indented, now and in the source. */
typedef struct {
    size_t indent;
    size_t written_indent;
} Margin;

typedef struct {
    bool is_block;
    bool is_open;  /* its items start on the line after the bracket */
    bool is_table; /* it is an open list, or inside one */
    size_t indent; /* of its closing bracket */
    Margin outer;
} Level;

typedef struct {
    const Source *source;
    const Piece *pieces;
    size_t count;
    GString *out;
    GArray *levels; /* of Level */
    Margin margin;
    size_t line_start;
    size_t line_indent;
    size_t written_indent; /* of the source line that the latest piece is on */
    bool has_code;         /* on this line */
    bool has_closed_open_block;
    size_t next_token; /* the first piece from here on that is no comment */
} Formatter;

static const Level *innermost(const Formatter *formatter)
{
    return &g_array_index(formatter->levels, Level, formatter->levels->len - 1);
}

static size_t item_indent(const Formatter *formatter)
{
    return formatter->levels->len == 1 ? 0 : innermost(formatter)->indent + INDENT_WIDTH;
}

static bool closes(const Piece *piece)
{
    return piece->kind == PIECE_CLOSES_BLOCK || piece->kind == PIECE_CLOSES_LIST;
}

/* Whether the block that opens at `first` stays on this line. */
static bool fits_on_line(const Formatter *formatter, size_t first)
{
    size_t column = formatter->out->len - formatter->line_start;
    size_t depth = 1;
    if (formatter->pieces[first + 1].kind == PIECE_CLOSES_BLOCK)
        return true;
    for (const Piece *piece = &formatter->pieces[first + 1]; depth > 0; piece++) {
        column += piece->is_spaced + piece->span.length;
        if (piece->line_ends > 0 || column > COLUMN_LIMIT)
            return false;
        depth += piece->kind == PIECE_OPENS_BLOCK;
        depth -= piece->kind == PIECE_CLOSES_BLOCK;
    }
    return true;
}

static bool starts_line(const Formatter *formatter, const Piece *piece)
{
    const Source *source = formatter->source;
    const Level *level = innermost(formatter);
    bool was_broken = piece->line_ends > 0;
    if (piece->kind == PIECE_CLOSES_BLOCK)
        return level->is_open;
    if (piece->starts_item)
        return was_broken || (level->is_open && formatter->has_code);
    if (piece_is_comment(piece) || piece_is_comment(piece - 1))
        return was_broken;
    if (piece_is(source, piece, "else"))
        return was_broken && !formatter->has_closed_open_block;
    return was_broken && piece->kind != PIECE_OPENS_BLOCK && !piece_is(source, piece, ";") &&
           !piece_is(source, piece, ",");
}

/* A comment is indented like the token after it. */
static size_t indent_of(const Formatter *formatter, const Piece *piece)
{
    const Level *level = innermost(formatter);
    const Margin *margin = &formatter->margin;
    if (formatter->next_token == formatter->count)
        return 0;
    const Piece *token = &formatter->pieces[formatter->next_token];
    if (closes(token))
        return token == piece ? level->indent : item_indent(formatter);
    if (token->starts_item || (!level->is_block && level->is_open))
        return item_indent(formatter);
    if (token->kind == PIECE_OPENS_BLOCK || piece_is(formatter->source, token, "else"))
        return margin->indent;
    if (formatter->written_indent < margin->written_indent + INDENT_WIDTH)
        return margin->indent + HANGING_WIDTH;
    return margin->indent + (formatter->written_indent - margin->written_indent);
}

static void add_spaces(Formatter *formatter, size_t count)
{
    for (size_t index = 0; index < count; index++)
        g_string_append_c(formatter->out, ' ');
}

static void start_line(Formatter *formatter, const Piece *piece)
{
    bool is_at_edge =
        closes(piece) || piece[-1].kind == PIECE_OPENS_BLOCK || piece[-1].kind == PIECE_OPENS_LIST;
    g_string_append(formatter->out, piece->line_ends > 1 && !is_at_edge ? "\n\n" : "\n");
    formatter->line_start = formatter->out->len;
    formatter->line_indent = indent_of(formatter, piece);
    formatter->has_code = false;
    add_spaces(formatter, formatter->line_indent);
}

/* The bytes between the piece and what is before it on its line in the source. */
static size_t written_gap(const Formatter *formatter, const Piece *piece)
{
    const char *text = formatter->source->text;
    uint32_t start = piece->span.offset;
    while (start > 0 && (text[start - 1] == ' ' || text[start - 1] == '\t'))
        start--;
    return piece->span.offset - start;
}

static bool is_in_column(const Formatter *formatter, const Piece *piece)
{
    return innermost(formatter)->is_table && !closes(piece) && piece->line_ends == 0 &&
           (piece_is(formatter->source, piece - 1, ",") ||
            piece_is(formatter->source, piece - 1, "["));
}

static void add_separation(Formatter *formatter, const Piece *piece)
{
    if (starts_line(formatter, piece))
        start_line(formatter, piece);
    else if (piece->kind == PIECE_LINE_COMMENT || is_in_column(formatter, piece))
        add_spaces(formatter, MAX(written_gap(formatter, piece), piece->is_spaced));
    else
        add_spaces(formatter, piece->is_spaced);
}

static void add_text(Formatter *formatter, const Piece *piece)
{
    const char *text = formatter->source->text + piece->span.offset;
    size_t length = piece->span.length;
    while (g_ascii_isspace(text[length - 1]))
        length--;
    g_string_append_len(formatter->out, text, (gssize)length);
    formatter->has_code |= !piece_is_comment(piece);
}

static void follow_brackets(Formatter *formatter, size_t index)
{
    const Piece *piece = &formatter->pieces[index];
    Level level = {.is_block = piece->kind == PIECE_OPENS_BLOCK, .outer = formatter->margin};
    if (closes(piece)) {
        level = *innermost(formatter);
        formatter->margin = level.outer;
        formatter->has_closed_open_block = level.is_open;
        g_array_set_size(formatter->levels, formatter->levels->len - 1);
    } else if (level.is_block) {
        level.is_open = !fits_on_line(formatter, index);
        level.indent = formatter->margin.indent;
        g_array_append_val(formatter->levels, level);
    } else if (piece->kind == PIECE_OPENS_LIST) {
        level.is_open = piece[1].line_ends > 0 || piece[1].kind == PIECE_LINE_COMMENT;
        level.is_table = level.is_open || innermost(formatter)->is_table;
        level.indent = formatter->line_indent;
        g_array_append_val(formatter->levels, level);
    }
}

static void add_piece(Formatter *formatter, size_t index)
{
    const Piece *piece = &formatter->pieces[index];
    formatter->next_token = MAX(formatter->next_token, index);
    while (formatter->next_token < formatter->count &&
           piece_is_comment(&formatter->pieces[formatter->next_token]))
        formatter->next_token++;
    if (index == 0 || piece->line_ends > 0)
        formatter->written_indent = written_gap(formatter, piece);
    if (index > 0)
        add_separation(formatter, piece);
    if (piece->starts_item)
        formatter->margin = (Margin){formatter->line_indent, formatter->written_indent};
    add_text(formatter, piece);
    follow_brackets(formatter, index);
}

char *format_source(Diagnostics *diagnostics, GError **error)
{
    g_autoptr(GArray) pieces = pieces_read(diagnostics);
    if (!diagnostics_pass(diagnostics, error))
        return NULL;
    g_autoptr(GArray) levels = g_array_new(FALSE, FALSE, sizeof(Level));
    Level file = {.is_block = true, .is_open = true};
    g_array_append_val(levels, file);
    Formatter formatter = {.source = diagnostics->source,
                           .pieces = (const Piece *)(void *)pieces->data,
                           .count = pieces->len,
                           .out = g_string_new(NULL),
                           .levels = levels};
    for (size_t index = 0; index < formatter.count; index++)
        add_piece(&formatter, index);
    if (formatter.count > 0)
        g_string_append_c(formatter.out, '\n');
    return g_string_free(formatter.out, FALSE);
}
