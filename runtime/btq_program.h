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
} BtqProgram;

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
