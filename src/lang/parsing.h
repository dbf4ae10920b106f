/* What the scanner, the parser and the code between them share. That code (parse.c) passes tokens
 * on, keeps track of braces, and after a syntax error skips to where parsing can start again. */
#ifndef BTQC_LANG_PARSING_H
#define BTQC_LANG_PARSING_H

#include "lang/syntax.h"

/* Where a token or a rule stands, and the `///` comment before it. */
typedef struct {
    Span span;
    const char *doc;
} Place;

typedef struct {
    int kind;
    Place place;
    const char *text; /* of a word, a number or a string */
    bool starts_line;
    uint32_t indent;  /* of its line */
    size_t open_sets; /* the braces around it that hold a list with commas */
} Token;

typedef struct {
    Span span;
    uint32_t indent; /* of the line where its statement starts */
} OpenBrace;

typedef struct {
    Span span;
    const char *message;
    const char *help; /* may be null */
} SyntaxError;

typedef enum { RECOVERY_NONE, RECOVERY_RESUME_HERE, RECOVERY_SKIP_STATEMENT } Recovery;

typedef struct {
    Arena *arena;
    Arena *text_arena;
    Diagnostics *diagnostics;
    void *scanner;
    GHashTable *texts;
    GArray *pieces; /* of Span; may be null */
    GString *doc;   /* the `///` lines since the last token */

    Span scanned;             /* by the scanner's latest rule */
    const char *scanned_text; /* likewise */
    uint32_t line_start;
    uint32_t indent;
    bool is_line_fresh;

    Token current; /* the latest that was scanned */
    Token previous;
    Token opening;     /* the first of the statement or declaration that `current` is in */
    bool is_put_back;  /* the parser is to get `current` again */
    size_t open_sets;  /* after `current` */
    GArray *braces;    /* of OpenBrace */
    Span unclosed;     /* the first `{` that seems, by indentation, to have lost its `}` */
    GArray *errors;    /* of SyntaxError; held until it is known whether a lost `}` caused them */
    Recovery recovery; /* what to do before the next token */
    bool has_failed;
    uint32_t failed_at; /* the offset of the latest token that the parser refused */
    bool is_broken;     /* the tree is not to be trusted */
    bool is_stopped;    /* nothing more is read or reported */

    const Syntax *declarations;
} Parser;

/* The names, as the grammar spells them, of the tokens that could have come next. */
typedef struct {
    const char *const *names;
    size_t count;
} Expected;

/* parse.c */
Token parser_next_token(Parser *parser);
void parser_stop_at_nesting(Parser *parser, Span span);

/* scan.c: the scanner's actions. */
void scan_advance(Parser *parser, size_t length);
void scan_line_end(Parser *parser);
void scan_keep_piece(Parser *parser);
void scan_doc_comment(Parser *parser, const char *text);
void scan_word(Parser *parser, const char *text);
void scan_number(Parser *parser, const char *text);
void scan_string(Parser *parser, const char *text);
/* An error after which the tokens still say what was meant. */
void scan_slip(Parser *parser, const char *text, const char *help);
void scan_fault(Parser *parser, const char *message, const char *help);
void scan_stray_character(Parser *parser, const char *text);
bool scan_check_encoding(Diagnostics *diagnostics);

/* syntax.c: the parser's actions. */
Syntax *syntax_new(Parser *parser, Place place, Syntax shape);
SyntaxList syntax_append(SyntaxList list, Syntax *item);

/* syntax_errors.c */
void syntax_error_note(Parser *parser, Expected expected);
void syntax_errors_report(Parser *parser);

#endif
