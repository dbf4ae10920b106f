/* Decides the spacing within a line. Most of it follows from the tokens alone; the syntax tree
 * tells a sign from a subtraction, a group from a call, and where each statement starts. */
#include "lang/format_pieces.h"

#include <string.h>

#include "lang/syntax.h"

/* What the tree says of the token that starts at a byte. */
typedef enum {
    MARK_STARTS_ITEM = 1 << 0,
    MARK_STARTS_VALUE = 1 << 1, /* a `(` or `[` that is no call and no index */
    MARK_SIGN = 1 << 2,
    MARK_ELEMENT_TYPE = 1 << 3,
    MARK_ENUM_NAME = 1 << 4
} Mark;

static bool holds_block(const Syntax *syntax)
{
    switch (syntax->kind) {
    case SYNTAX_BLOCK:
    case SYNTAX_CHOOSE:
    case SYNTAX_STRUCT:
    case SYNTAX_AGENT:
    case SYNTAX_EPISODE:
    case SYNTAX_TRAIN:
    case SYNTAX_TREE:
        return true;
    default:
        return syntax->kind == SYNTAX_NODE && syntax->node >= NODE_SELECTOR &&
               syntax->node <= NODE_NEAREST;
    }
}

static void mark_node(uint8_t *marks, const Syntax *syntax)
{
    SyntaxKind kind = syntax->kind;
    if (kind == SYNTAX_GROUP || kind == SYNTAX_ARRAY || kind == SYNTAX_ARRAY_TYPE)
        marks[syntax->span.offset] |= MARK_STARTS_VALUE;
    if (kind == SYNTAX_ARRAY_TYPE)
        marks[syntax->parts[1]->span.offset] |= MARK_ELEMENT_TYPE;
    if (kind == SYNTAX_UNARY && syntax->operation != OPERATION_NOT)
        marks[syntax->span.offset] |= MARK_SIGN;
    if (kind == SYNTAX_ENUM)
        marks[syntax->name.span.offset] |= MARK_ENUM_NAME;
}

static uint8_t *mark_file(const Source *source, const SyntaxFile *file)
{
    uint8_t *marks = g_malloc0(source->length + 1);
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    g_ptr_array_add(waiting, &(Syntax){.kind = SYNTAX_BLOCK, .items = file->declarations});
    while (waiting->len > 0) {
        const Syntax *syntax = g_ptr_array_steal_index(waiting, waiting->len - 1);
        mark_node(marks, syntax);
        for (size_t index = 0; index < G_N_ELEMENTS(syntax->parts); index++) {
            if (syntax->parts[index] != NULL)
                g_ptr_array_add(waiting, (void *)syntax->parts[index]);
        }
        for (const Syntax *item = syntax->items; item != NULL; item = item->next) {
            marks[item->span.offset] |= holds_block(syntax) ? MARK_STARTS_ITEM : 0;
            g_ptr_array_add(waiting, (void *)item);
        }
    }
    return marks;
}

bool piece_is(const Source *source, const Piece *piece, const char *text)
{
    return piece->span.length == strlen(text) &&
           memcmp(source->text + piece->span.offset, text, piece->span.length) == 0;
}

typedef struct {
    const Source *source;
    const uint8_t *marks;
    GString *brackets; /* that are open: `B` for a block, `S` for a set, `?` for a conditional */
    Piece before;      /* the latest token */
} Reader;

static char first_byte(const Reader *reader, const Piece *piece)
{
    return reader->source->text[piece->span.offset];
}

static char innermost(const Reader *reader)
{
    return reader->brackets->str[reader->brackets->len - 1];
}

static bool is_dotted(const Reader *reader, const Piece *piece)
{
    const Source *source = reader->source;
    return piece_is(source, piece, ".") || piece_is(source, piece, "..") ||
           piece_is(source, piece, "..<");
}

static bool is_spaced(const Reader *reader, const Piece *piece)
{
    const Piece *before = &reader->before;
    unsigned marks = reader->marks[piece->span.offset];
    char first = first_byte(reader, piece);
    char previous = first_byte(reader, before);
    /* Joined, these would read as other tokens. */
    if ((reader->marks[before->span.offset] & marks & MARK_SIGN) ||
        (g_ascii_isdigit(previous) && piece_is(reader->source, piece, ".")))
        return true;
    if (reader->marks[before->span.offset] & MARK_SIGN || marks & MARK_ELEMENT_TYPE ||
        is_dotted(reader, before) || is_dotted(reader, piece) || strchr("([", previous) != NULL ||
        strchr(",;)]", first) != NULL)
        return false;
    if (innermost(reader) == 'S' && (previous == '{' || first == '}'))
        return false;
    if (first == '(' || first == '[')
        return marks & MARK_STARTS_VALUE || piece_is(reader->source, before, "for");
    return first != ':' || innermost(reader) == '?';
}

static char bracket_of_brace(const Reader *reader)
{
    if (piece_is(reader->source, &reader->before, "in"))
        return 'S';
    bool is_list = piece_is(reader->source, &reader->before, "buckets") ||
                   reader->marks[reader->before.span.offset] & MARK_ENUM_NAME;
    return is_list ? '{' : 'B';
}

static PieceKind pass_token(Reader *reader, char first)
{
    GString *brackets = reader->brackets;
    char inside = innermost(reader);
    if (strchr("([{?", first) != NULL)
        g_string_append_c(brackets, first == '{' ? bracket_of_brace(reader) : first);
    else if (strchr(")]}", first) != NULL || (first == ':' && inside == '?'))
        g_string_truncate(brackets, brackets->len - 1);
    if (strchr("([{", first) != NULL)
        return innermost(reader) == 'B' ? PIECE_OPENS_BLOCK : PIECE_OPENS_LIST;
    if (strchr(")]}", first) != NULL)
        return inside == 'B' ? PIECE_CLOSES_BLOCK : PIECE_CLOSES_LIST;
    return PIECE_PLAIN;
}

static Piece read_piece(Reader *reader, Span span, uint32_t gap_start)
{
    const char *text = reader->source->text + span.offset;
    Piece piece = {span, .starts_item = reader->marks[span.offset] & MARK_STARTS_ITEM,
                   .is_spaced = true};
    for (uint32_t offset = gap_start; offset < span.offset; offset++)
        piece.line_ends += reader->source->text[offset] == '\n';
    if (text[0] == '/' && (text[1] == '/' || text[1] == '*')) {
        piece.kind = text[1] == '/' ? PIECE_LINE_COMMENT : PIECE_BLOCK_COMMENT;
        return piece;
    }
    bool follows_comment = gap_start != reader->before.span.offset + reader->before.span.length;
    piece.is_spaced = follows_comment ? strchr(",;)]", text[0]) == NULL : is_spaced(reader, &piece);
    piece.kind = pass_token(reader, text[0]);
    reader->before = piece;
    return piece;
}

GArray *pieces_read(Diagnostics *diagnostics)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GArray) spans = g_array_new(FALSE, FALSE, sizeof(Span));
    const SyntaxFile *file = syntax_parse(arena, arena, diagnostics, spans);
    if (file == NULL || diagnostics->error_count > 0)
        return NULL;
    g_autofree uint8_t *marks = mark_file(diagnostics->source, file);
    g_autoptr(GString) brackets = g_string_new("B");
    Reader reader = {diagnostics->source, marks, brackets, .before = {.kind = PIECE_PLAIN}};
    GArray *pieces = g_array_sized_new(FALSE, FALSE, sizeof(Piece), spans->len);
    uint32_t gap_start = 0;
    for (guint index = 0; index < spans->len; index++) {
        Span span = g_array_index(spans, Span, index);
        Piece piece = read_piece(&reader, span, gap_start);
        g_array_append_val(pieces, piece);
        gap_start = span.offset + span.length;
    }
    return pieces;
}
