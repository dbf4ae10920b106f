/* The lowered form: a tree's meaning as a few small functions of tests, branches, loops, memory
 * slots and host calls, with no goto. Every back end prints this form and knows nothing of nodes.
 *
 * Terms cannot fail, and only a TERM_RUN or a call has an effect; those two stand alone in a step,
 * unless the function called is pure. Ints have 32 bits and wrap around. Floats are binary32, and
 * each operation rounds its own result. No function calls itself, even through another. */
#ifndef BTQC_TREE_LOWERED_H
#define BTQC_TREE_LOWERED_H

#include "tree/tree.h"

/* A number kept in an agent's memory: `bits` bits of a word, from bit `shift` up. It starts at
 * zero, reads as unsigned unless it fills the word, and is only given values that fit. */
typedef struct {
    const char *name;
    uint32_t bits;
    uint32_t word;
    uint32_t shift;
} Slot;

static inline uint32_t slot_mask(const Slot *slot)
{
    return UINT32_MAX >> (32 - slot->bits);
}

/* A variable of one routine. It is set before it is read. */
typedef struct Local Local;
struct Local {
    const char *name; /* a word that no target reserves; unique with `number` after it, if not 0 */
    int32_t number;
    TypeKind type;
    int32_t place; /* among its routine's locals */
    bool is_read;
    Local *next;
};

/* Constant ints or floats. An index is always within it. */
typedef struct {
    const char *name;
    TypeKind type;
    const int32_t *values; /* of floats, their bits */
    size_t count;
    bool is_linked;
    int32_t place;     /* once linked: in the unit's list */
    int32_t low, high; /* once linked: the bounds of the values, to choose a narrow type by */
} Table;

/* Of the narrowest signed int that holds a linked table's values: 8, 16 or 32. */
unsigned table_bits(const Table *table);

typedef struct Routine Routine;

typedef enum {
    TERM_CONSTANT, /* `value`; a float may be infinite */
    /* Observation `number` as it was when the host called: raw, so perhaps out of range or a NaN.
     * An enum is an int. */
    TERM_INPUT,
    TERM_LOCAL, /* `local` */
    TERM_SLOT,  /* `slot` */
    TERM_TABLE, /* `table` at [0] */
    TERM_CALL,  /* `routine`, with the operands as its arguments */
    /* The host runs action [0] and gives its answer, which may be any int. [1] is the leaf's
     * number, which only the simulator is told. */
    TERM_RUN,
    TERM_SPEC_TEST, /* the simulator makes test `number`; never in a tree that ships */
    TERM_WITHIN,    /* the int [0] is from `low` to `high`; INT32_MIN or INT32_MAX for no bound */
    TERM_NOT,       /* never to be folded into a comparison of floats */
    TERM_AND,       /* this and the next have two operands or more */
    TERM_OR,
    TERM_CHOOSE, /* [0] ? [1] : [2] */
    TERM_EQUAL,  /* of bools, ints or floats */
    TERM_LESS,   /* from here to TERM_DIVIDE: of ints or floats */
    TERM_LESS_EQUAL,
    TERM_ADD,
    TERM_SUBTRACT,
    TERM_MULTIPLY,
    TERM_DIVIDE,       /* an int is cut toward zero, and its divisor is never 0 or -1 */
    TERM_FLOOR_DIVIDE, /* of floats: the quotient in binary64, rounded down, then to binary32 */
    TERM_BIT_AND,
    TERM_BIT_XOR,
    TERM_SHIFT_RIGHT, /* brings in zeros; [1] is a constant from 1 to 31 */
    TERM_SQUARE_ROOT,
    TERM_TO_FLOAT, /* of an int */
    TERM_TO_INT    /* of a bool, or of a float that fits, cut toward zero */
} TermKind;

/* What an int constant stands for, so that a printer can name it. */
typedef enum { MEANS_NUMBER, MEANS_STATUS, MEANS_ACTION } Meaning;

typedef struct Term Term;
struct Term {
    TermKind kind;
    TypeKind type; /* void, bool, int or float */
    Meaning meaning;
    bool may_wrap; /* of a sum, difference or product of ints; without it, the result fits */
    int32_t operand_count;
    const Term *const *operands;
    union {
        BtqValue value;
        int32_t number;
        struct {
            int32_t low, high;
        };
        Local *local;
        const Slot *slot;
        Table *table;
        Routine *routine;
    };
};

typedef enum {
    STEP_SET_LOCAL, /* `local` = `term` */
    STEP_SET_SLOT,  /* `slot` = `term` */
    STEP_DO,        /* `term`, a call or a run, for its effect */
    STEP_HALT,      /* tells the host, if it listens, that action `term` is halted */
    STEP_IF,        /* `term` ? `body` : `otherwise`; either may be empty */
    STEP_ONCE,      /* `body`, which a break leaves early */
    STEP_LOOP,      /* `body`, again and again until a break */
    STEP_BREAK,     /* leaves the innermost STEP_ONCE or STEP_LOOP */
    STEP_RETURN,    /* `term`, which is null in a routine of no type */
    STEP_COMMENT    /* `text`, which a user wrote */
} StepKind;

typedef struct Step Step;

typedef struct {
    Step *first, *last;
    bool is_closed; /* its end is never reached; no step in the form is unreachable */
} Steps;

struct Step {
    StepKind kind;
    const Term *term;
    union {
        Local *local;
        const Slot *slot;
        const char *text;
    };
    Steps body, otherwise;
    Step *next;
};

/* What a routine needs besides its parameters, through all that it calls. */
typedef enum {
    USES_MEMORY = 1 << 0,
    USES_INPUTS = 1 << 1,
    USES_HOST = 1 << 2,
    CHANGES_MEMORY = 1 << 3,
    USES_BRANCHES = 1 << 4 /* without it, the body only sets locals and then returns */
} Use;

struct Routine {
    const char *name;
    TypeKind type;
    Local *locals; /* the parameters first; once linked, no other that is never read */
    Local *last_local;
    int32_t local_count;
    int32_t parameter_count;
    Steps body;
    bool is_kept_apart; /* a part of a large tree, not to be merged with the others */
    bool
        is_one_term; /* an export's that only returns a term, which is printed in place of a call */
    bool only_clears; /* its stores must not become a call of memset */
    /* The rest is filled in by linking. */
    bool is_linked;
    int32_t place; /* in the unit's list */
    unsigned uses;
    uint64_t inputs_read; /* a bit per observation */
};

static inline bool routine_reads(const Routine *routine, int32_t observation)
{
    return (routine->inputs_read >> observation & 1) != 0;
}

/* The routines and tables that some entry points reach, each routine after those that it calls. */
typedef struct {
    Arena *arena;
    GPtrArray *routines;
    GPtrArray *tables;
    size_t term_count;
} Unit;

Unit *unit_new(Arena *arena);
void unit_free(Unit *unit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Unit, unit_free)

/* Adds `entry` and all that it reaches, drops what is never read, and puts a number after each
 * name, so that it is unique in the unit. */
void unit_link(Unit *unit, Routine *entry);

#endif
