/* Prints lowered steps and terms as source text. What languages have in common is here; a Dialect
 * gives the rest. */
#ifndef BTQC_EMIT_PRINTER_H
#define BTQC_EMIT_PRINTER_H

#include "base/writer.h"
#include "tree/lowered.h"

typedef struct Printer Printer;

/* A term as text. */
typedef struct {
    const char *text;
    enum { BINDS_TIGHTLY, BINDS_AS_COMPARISON, BINDS_LOOSELY } binding;
} Phrase;

/* The patterns are those of print_pattern. */
typedef struct {
    const char *negation;    /* "!$1" */
    const char *conjunction; /* " && " */
    const char *disjunction;
    const char *choice;  /* "$1 ? $2 : $3" */
    const char *if_line; /* "if (#1) {" */
    const char *else_line;
    const char *once_line, *after_once; /* "do {", "} while (0);" */
    const char *once_last;              /* a last step in the body, or null */
    const char *loop_line;
    const char *closing;    /* "}", or null where a block has no closing line */
    const char *terminator; /* ";" */

    /* Gives a null text to leave a term to the printer, which knows locals, TERM_WITHIN to
     * TERM_DIVIDE, TERM_BIT_AND and TERM_BIT_XOR in their usual forms. */
    Phrase (*term)(Printer *printer, const Term *term);
    /* Writes a STEP_SET_SLOT, a STEP_DO, a STEP_HALT or a STEP_COMMENT. */
    void (*step)(Printer *printer, const Step *step);
} Dialect;

struct Printer {
    const Dialect *dialect;
    Arena *arena;
    Writer *writer;
    const Interface *interface;
    const Routine *routine;
    void *user;
};

const char *print_local(Arena *arena, const Local *local);

/* With no parentheses around it. */
const char *print_term(Printer *printer, const Term *term);

/* In parentheses, unless it binds tightly. */
const char *print_operand(Printer *printer, const Term *term);

/* The pattern with the term's operands in it: $1 as by print_operand, and #1 as by print_term. */
const char *print_pattern(Printer *printer, const char *pattern, const Term *term);

void print_steps(Printer *printer, const Steps *steps);

#endif
