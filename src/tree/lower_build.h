/* Builds the lowered form. Constant tests are decided on the spot and unreachable steps are left
 * out, so a lowering can spell out the general case and leave the special ones to fall away.
 *
 * A null slot is one that is not kept: it reads as zero, and nothing is written to it. */
#ifndef BTQC_TREE_LOWER_BUILD_H
#define BTQC_TREE_LOWER_BUILD_H

#include "tree/lowered.h"

/* Where the next step goes. Passed by value: a nested list of steps has its own. */
typedef struct {
    Arena *arena;
    Routine *routine;
    Steps *steps;
    Step *exit;      /* the innermost STEP_ONCE or STEP_LOOP */
    bool *is_broken; /* whether a break leaves it */
} Cursor;

Term *term_new(Arena *arena, TermKind kind, TypeKind type, const Term *const *operands,
               int32_t count);
const Term *term_bool(bool value);
const Term *term_int(Arena *arena, int32_t value);
const Term *term_float(Arena *arena, float value);
const Term *term_meaning(Arena *arena, Meaning meaning, int32_t value);
const Term *term_input(Arena *arena, const Interface *interface, int32_t observation);
const Term *term_local(Arena *arena, Local *local);
const Term *term_slot(Arena *arena, const Slot *slot);

/* `values` must live as long as the arena. */
Table *table_new(Arena *arena, const char *name, TypeKind type, const int32_t *values,
                 size_t count);
const Term *term_entry(Arena *arena, Table *table, const Term *index);

/* An entry of a new table of ints. */
const Term *term_table(Arena *arena, const char *name, const int32_t *values, size_t count,
                       const Term *index);
const Term *term_call(Arena *arena, Routine *routine, const Term *const *arguments);
const Term *term_within(Arena *arena, const Term *value, int32_t low, int32_t high);
const Term *term_is(Arena *arena, const Term *value, int32_t wanted);
const Term *term_not(Arena *arena, const Term *operand);

/* A TERM_AND or a TERM_OR, of any number of operands. */
const Term *term_join(Arena *arena, TermKind kind, const Term *const *operands, int32_t count);
const Term *term_and(Arena *arena, const Term *left, const Term *right);
const Term *term_or(Arena *arena, const Term *left, const Term *right);
const Term *term_choose(Arena *arena, const Term *test, const Term *yes, const Term *no);

/* TERM_EQUAL to TERM_SHIFT_RIGHT. */
const Term *term_binary(Arena *arena, TermKind kind, const Term *left, const Term *right);

/* The same, where ints may overflow. */
const Term *term_wrapping(Arena *arena, TermKind kind, const Term *left, const Term *right);

/* TERM_SQUARE_ROOT, TERM_TO_FLOAT or TERM_TO_INT. */
const Term *term_unary(Arena *arena, TermKind kind, const Term *operand);

/* Whether it is that constant int or bool. */
static inline bool term_is_always(const Term *term, int32_t value)
{
    return term->kind == TERM_CONSTANT && term->value.integer == value;
}

/* The start of a new routine's body. */
Cursor build_routine(Arena *arena, const char *name, TypeKind type);

/* Parameters are added before any other local. */
const Term *build_parameter(Cursor at, const char *name, TypeKind type);
const Term *build_local(Cursor at, const char *name, TypeKind type);

/* A new local that starts with this value. */
const Term *build_variable(Cursor at, const char *name, const Term *value);

/* The value as it is now: a constant, or else a local that is not set again. */
const Term *build_let(Cursor at, const char *name, const Term *value);

void build_set(Cursor at, const Term *local, const Term *value);
void build_store(Cursor at, const Slot *slot, const Term *value);

/* Calls a routine of no type and no parameters; a null one does nothing. */
void build_call(Cursor at, Routine *routine);
void build_halt(Cursor at, const Term *action);
void build_break(Cursor at);
void build_return(Cursor at, const Term *value);
void build_comment(Cursor at, const char *text);

/* Where to put the steps for when `test` holds. */
Cursor build_if(Cursor at, const Term *test);

typedef struct {
    Cursor yes, no;
} Branches;

/* Call build_join once both branches are written, if both may end in a break or a return. */
Branches build_if_else(Cursor at, const Term *test);
void build_join(Cursor at, Branches branches);

/* The body of a STEP_ONCE or a STEP_LOOP, to be ended with build_end. */
Cursor build_begin(Cursor at, StepKind kind);
void build_end(Cursor at, Cursor body);

#endif
