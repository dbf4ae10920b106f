/* Trees as the simulator runs them: the lowered form flattened to instructions, so that a scripted
 * team or a candidate in a search needs no C compiler. */
#ifndef BTQ_PROGRAM_H
#define BTQ_PROGRAM_H

#include <stdbool.h>
#include <stdint.h>

typedef enum { BTQ_SUCCESS, BTQ_FAILURE, BTQ_RUNNING } BtqStatus;

/* One observation's raw value. A bool or an enum is an integer. */
typedef union {
    int32_t integer;
    float real;
} BtqValue;

/* Plain data, so that generated C can hold one. */
typedef struct {
    const int32_t *code;
    uint32_t length;
    uint32_t memory_words;  /* kept between ticks */
    uint32_t scratch_words; /* needed within one tick */
    /* The actions that a tick tries, and their order, depend only on the discrete state, and the
     * tick stops at the first that does not fail. The simulator then remembers the first. */
    bool follows_state;
    /* No tick depends on another. Memory then serves only to report halts, so with a host that has
     * no `halt` a tick may be left out, or its first action run without it. */
    bool is_memoryless;
} BtqProgram;

/* An instruction is its code and then its operands, a word each. A place is an index times four,
 * plus its bank; a target is an index into the code. */
typedef enum { BTQ_BANK_INPUTS, BTQ_BANK_SCRATCH, BTQ_BANK_MEMORY } BtqBank;

typedef enum {
    BTQ_FINISH,         /* place: the tick's status */
    BTQ_JUMP,           /* target */
    BTQ_JUMP_WITHIN,    /* place, low, high minus low, target */
    BTQ_JUMP_OUTSIDE,   /* likewise */
    BTQ_JUMP_BELOW,     /* place, the bits of a float, target */
    BTQ_JUMP_NOT_BELOW, /* likewise */
    BTQ_RUN,            /* to, action, leaf */
    BTQ_RUN_OR_FINISH,  /* likewise, and the tick ends unless the action fails */
    BTQ_HALT,           /* place */
    BTQ_TEST,           /* to, the number of a spec test */
    BTQ_CALL,           /* to: where the way back is kept; target */
    BTQ_RETURN,         /* place: the way back */
    BTQ_SET,            /* to, bits */
    BTQ_LOOK_UP,        /* to, place: the index; target: the table */
    /* The rest: to, place, place. One that takes one value ignores the second. */
    BTQ_MOVE,
    BTQ_EQUAL,
    BTQ_LESS,
    BTQ_LESS_EQUAL,
    BTQ_ADD,
    BTQ_SUBTRACT,
    BTQ_MULTIPLY,
    BTQ_DIVIDE,
    BTQ_BIT_AND,
    BTQ_BIT_XOR,
    BTQ_SHIFT_RIGHT,
    BTQ_TO_FLOAT,
    BTQ_FLOAT_EQUAL,
    BTQ_FLOAT_LESS,
    BTQ_FLOAT_LESS_EQUAL,
    BTQ_FLOAT_ADD,
    BTQ_FLOAT_SUBTRACT,
    BTQ_FLOAT_MULTIPLY,
    BTQ_FLOAT_DIVIDE,
    BTQ_FLOAT_FLOOR_DIVIDE,
    BTQ_FLOAT_SQUARE_ROOT,
    BTQ_FLOAT_TO_INT
} BtqInstruction;

typedef struct {
    /* `leaf` numbers the tree's action leaves in reading order, with subtrees expanded. */
    BtqStatus (*run)(void *user, int32_t action, int32_t leaf);
    void (*halt)(void *user, int32_t action); /* may be null */
    bool (*test)(void *user, int32_t spec_test);
    void *user;
} BtqProgramHost;

/* Readies memory for an episode; `seed` drives the tree's `random` nodes. */
void btq_program_start(const BtqProgram *program, uint32_t *memory, uint32_t seed);

/* One tick. The inputs are within their ranges, and none is a NaN. */
BtqStatus btq_program_tick(const BtqProgram *program, uint32_t *memory, uint32_t *scratch,
                           const BtqValue *inputs, const BtqProgramHost *host);

#endif
