/* A file as the formatter sees it: tokens and comments, with what the syntax tree says of each. */
#ifndef BTQC_LANG_FORMAT_PIECES_H
#define BTQC_LANG_FORMAT_PIECES_H

#include "base/diagnostics.h"

typedef enum {
    PIECE_PLAIN,
    PIECE_LINE_COMMENT,
    PIECE_BLOCK_COMMENT,
    PIECE_OPENS_BLOCK, /* a brace around statements, declarations or nodes */
    PIECE_CLOSES_BLOCK,
    PIECE_OPENS_LIST, /* any other bracket */
    PIECE_CLOSES_LIST
} PieceKind;

typedef struct {
    Span span;
    PieceKind kind;
    uint32_t line_ends; /* between it and the piece before */
    bool starts_item;   /* of a block or of the file */
    bool is_spaced;     /* from the piece before, when they share a line */
} Piece;

/* Of Piece. Null if the source has a syntax error. */
GArray *pieces_read(Diagnostics *diagnostics);

bool piece_is(const Source *source, const Piece *piece, const char *text);

static inline bool piece_is_comment(const Piece *piece)
{
    return piece->kind == PIECE_LINE_COMMENT || piece->kind == PIECE_BLOCK_COMMENT;
}

#endif
