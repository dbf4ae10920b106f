/* The inside of the second printer, which writes a tick for many episodes at once.
 *
 * It runs the spec's code symbolically. Calls are expanded, loops unrolled, and arrays and structs
 * taken apart into their numbers, the leaves. Both arms of a branch run, each under a mask of the
 * lanes that take it. What comes out is one straight line of vector operations, each defining a new
 * value; the same operation is written once, and unused ones are dropped. A spec that would make
 * that line too long, or needs what it cannot express, is refused and runs in scalar code. */
#ifndef BTQC_SIM_LANES_H
#define BTQC_SIM_LANES_H

#include "sim/generator.h"

/* A mask is the text of a bool. Null is no lane at all, and ALL_LANES every one. */
typedef const char *Mask;
#define ALL_LANES "btq_ints(-1)"

/* A value of any type, or the present contents of a variable. */
typedef struct {
    Code *leaves;
    int32_t count;
} Leaves;

/* Part of a variable, or of a constant's table. */
typedef struct {
    Leaves whole;
    const char *table; /* instead of leaves */
    const Type *type;
    int32_t first;         /* the first leaf, apart from `shift` */
    const char *shift;     /* what the indices that differ by lane add to it; may be null */
    const int32_t *shifts; /* all that it can be */
    int32_t shift_count;
} LanePlace;

/* The function or action being expanded. */
typedef struct {
    Mask returned, broken, continued;
    Leaves result;
    bool is_action;
} Frame;

typedef struct {
    Generator *generator;
    Arena *arena;
    GPtrArray *operations; /* of LaneOperation */
    GHashTable *known;     /* an operation's text, to its name */
    GHashTable *variables; /* a variable, to its LanePlace */
    size_t effort;
    int depth;
    bool is_refused;

    Mask mask; /* the lanes that run the present code */
    Mask failed, ended;
    Mask by_status[3]; /* the lanes whose action returned each */
    const char *counter;
    Code now;
    Leaves target;
    Frame *frame;
    GArray *rewards; /* of Code, each zero in the lanes that do not earn it */
    bool has_whole_rewards;
} Lanes;

/* lanes_values.c */
Lanes lanes_begin(Generator *generator);
/* Writes the operations that `ending` needs and then `ending`; gives their cost. */
int lanes_finish(Lanes *lanes, Writer *out, const char *ending);
const Type *lanes_type(TypeKind kind);
/* `cost` is about the number of instructions. */
Code lanes_define(Lanes *lanes, const Type *type, int cost, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
Code lanes_literal(Lanes *lanes, const Type *type, Value value);
Code lanes_integer(Lanes *lanes, int64_t value);
/* Marks the spec as one for scalar code, and gives a value to carry on with. */
Code lanes_refuse(Lanes *lanes);
/* Counts a step of the expansion; false once the spec has been refused. */
bool lanes_spend(Lanes *lanes);
Mask mask_of(Code condition);
Code mask_code(Mask mask);
Mask mask_and(Lanes *lanes, Mask first, Mask second);
Mask mask_or(Lanes *lanes, Mask first, Mask second);
Mask mask_without(Lanes *lanes, Mask first, Mask second);
Code lanes_pick(Lanes *lanes, Mask mask, Code chosen, Code other);
/* A run-time error in those of the running lanes where `format`, a bool, holds. */
void lanes_fail_where(Lanes *lanes, int cost, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* lanes_places.c */
int64_t leaf_count(const Type *type);
const Type *leaf_type(const Type *type, int32_t leaf, size_t *offset);
Leaves leaves_new(Lanes *lanes, const Type *type);
Leaves leaves_of(Lanes *lanes, Code code);
LanePlace place_of(const Type *type, Leaves leaves);
LanePlace lanes_place(Lanes *lanes, const Expression *expression);
LanePlace place_element(Lanes *lanes, LanePlace array, Code index);
Leaves place_read(Lanes *lanes, LanePlace place);
void place_write(Lanes *lanes, LanePlace place, Leaves value);
void lanes_bind(Lanes *lanes, const Variable *variable, LanePlace place);

/* lanes_expression.c */
Leaves lanes_evaluate(Lanes *lanes, const Expression *expression);
Code lanes_scalar(Lanes *lanes, const Expression *expression);
void lanes_check_handle(Lanes *lanes, const Expression *handle);
Code lanes_observation(Lanes *lanes, const ModelObservation *observation);
Code lanes_bucket(Lanes *lanes, const ModelObservation *observation, Code value);
Mask lanes_equal(Lanes *lanes, Leaves left, Leaves right);
Leaves lanes_call(Lanes *lanes, const Function *function, const Leaves *arguments);

/* lanes_operation.c */
Code lanes_operation(Lanes *lanes, Operation operation, const Type *type, const Code *operands);
Code lanes_roll(Lanes *lanes);

/* lanes_statement.c */
/* Leaves the mask at the lanes that reach the block's end. */
void lanes_run(Lanes *lanes, const Block *block);
/* As a function or an action: the lanes that return come back. */
void lanes_run_frame(Lanes *lanes, const Block *block, Frame *frame);
void lanes_reward(Lanes *lanes, Mask mask, Code amount, const Expression *source);

#endif
