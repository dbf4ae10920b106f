/* Prints lowered steps and terms as source text. What languages have in common is here; a Dialect
 * gives the rest. */
#ifndef BTQC_EMIT_PRINTER_H
#define BTQC_EMIT_PRINTER_H

#include "base/writer.h"
#include "emit/module.h"

typedef struct Printer Printer;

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
    const char *nothing;    /* a step for a body that has none, or null */
    const char *terminator; /* ";" */

    /* Both give what needs no parentheses, or null. A term for which neither has anything is left
     * to the printer, which knows locals, TERM_WITHIN to TERM_DIVIDE, TERM_BIT_AND and TERM_BIT_XOR
     * in their usual forms. */
    const char *(*text)(Printer *printer, const Term *term);
    const char *(*pattern)(const Term *term);
    /* Writes a STEP_SET_SLOT, a STEP_DO, a STEP_HALT or a STEP_COMMENT. */
    void (*step)(Printer *printer, const Step *step);
} Dialect;

/* The part of a Dialect that C and C# share. */
#define BRACED_SYNTAX                                                                              \
    .negation = "!$1", .conjunction = " && ", .disjunction = " || ", .choice = "$1 ? $2 : $3",     \
    .if_line = "if (#1) {", .else_line = "} else {", .loop_line = "for (;;) {", .closing = "}",    \
    .terminator = ";"

struct Printer {
    const Dialect *dialect;
    Arena *arena;
    Writer *writer;
    const Interface *interface;
};

const char *print_local(Arena *arena, const Local *local);

/* With no parentheses around it. */
const char *print_term(Printer *printer, const Term *term);

/* In parentheses, unless it binds tightly. */
const char *print_operand(Printer *printer, const Term *term);

/* The pattern with the term's operands in it: $1 as by print_operand, and #1 as by print_term. */
const char *print_pattern(Printer *printer, const char *pattern, const Term *term);

/* The operands as by print_term. */
const char *const *print_arguments(Printer *printer, const Term *call);

/* What a routine takes, with commas between: those of `contexts` (for memory, inputs and the host)
 * that it uses and that are not null, and then one of `own` for each parameter. */
const char *print_list(Arena *arena, const Routine *routine, const char *const contexts[3],
                       const char *const *own);

void print_steps(Printer *printer, const Steps *steps);

/* Each entry as its constant, with a comma after it, several to a line. */
void print_entries(Printer *printer, const Table *table);

/* "void", "bool", "int" or "float", as most languages have it. */
const char *print_type(TypeKind type);

typedef bool ClassWriter(Printer *printer, const ModuleAgent *agent, const char *name,
                         uint32_t memory_words, GError **error);

/* Writes a class for each agent. That of `guard` is GuardTree, since a game has a Guard of its own.
 * `taken` is as for name_escape. */
bool print_classes(Printer *printer, const Module *module, const char *language, const char *taken,
                   ClassWriter *write, GError **error);

/* A user's text, with `mark` before each line. Null writes nothing. */
void print_comment(Writer *writer, const char *mark, const char *text);

/* A user's text as a string literal of C#, GDScript or JavaScript. */
const char *print_string(Arena *arena, const char *text);

/* For the first line of a file: where it came from. */
const char *print_notice(Arena *arena, const char *source_name);

#endif
