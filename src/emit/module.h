/* All that compiled trees offer a game, in no particular language: for each agent a list of
 * exported functions, and the lowered routines behind them. Every back end that makes code prints
 * a Module. */
#ifndef BTQC_EMIT_MODULE_H
#define BTQC_EMIT_MODULE_H

#include "emit/emit.h"
#include "tree/lower.h"

/* What an export takes and gives. Its routine has a parameter only for an int or a count. */
typedef enum {
    SIGNATURE_TEST,        /* bool (inputs) */
    SIGNATURE_BUCKET,      /* int (inputs) */
    SIGNATURE_DECIDE,      /* action (inputs) */
    SIGNATURE_DECIDE_MANY, /* (columns, count, actions): the routine, for each agent */
    /* status (memory, inputs, host). The host may change its inputs while it runs an action; the
     * routine must go on seeing them as they were. */
    SIGNATURE_TICK,
    SIGNATURE_ABORT,      /* (memory, host) */
    SIGNATURE_UPDATE,     /* (memory, unsigned count): the routine takes the count's 32 bits */
    SIGNATURE_RECALL,     /* int (memory), which it does not change */
    SIGNATURE_CONSTANT,   /* int () */
    SIGNATURE_LOOK_UP,    /* int (int) */
    SIGNATURE_ACTION_OF,  /* action (int) */
    SIGNATURE_TEXT,       /* text (int): the routine gives a place in `texts` */
    SIGNATURE_ACTION_TEXT /* text (action): likewise */
} Signature;

typedef struct {
    /* In C it follows the agent's name and an underscore: "hp_is_low", "decide", "1_decide". */
    const char *name;
    const char *word;   /* the same, without an instance's number */
    int32_t instance;   /* whose own tree it belongs to, or EVERY_INSTANCE */
    const char *origin; /* for a message: "the bucket 'low' of 'hp'" */
    const char *doc;    /* may be null, or have several lines */
    Signature signature;
    const char *parameter; /* the name of its int or count */
    Routine *routine;
    /* Of SIGNATURE_DECIDE_MANY, or null: an equal routine with no branch, for vectors. */
    Routine *wide;
    const char *const *texts; /* UTF-8; the first is empty */
    size_t text_count;
} Export;

typedef struct {
    const Interface *interface;
    const Export *exports;
    size_t export_count;
    /* Linked. A routine that only a `wide` one reaches is not among these. */
    const Routine *const *routines;
    size_t routine_count;
    const Table *const *tables; /* those of `routines` first */
    size_t table_count;
    size_t wide_table_count; /* after those */
    size_t term_count;
} ModuleAgent;

typedef struct {
    const ModuleAgent *agents; /* those that have a `main` tree */
    size_t agent_count;
    uint32_t memory_words;
    const char *source_name; /* the base name of the trees' file; may be null */
} Module;

/* Fails if the trees cannot ship, pass a limit or need more memory than the job allows. */
const Module *module_new(const EmitJob *job, GError **error);

/* The same for an interpreted language, in which a branch costs no more than any other step. */
const Module *module_new_with_branches(const EmitJob *job, GError **error);

/* For a language in which it follows no agent's name: "decide", "decide_1". */
const char *export_numbered_name(Arena *arena, const Export *export);

/* Whether each of the observation's buckets has a name. */
bool observation_has_bucket_names(const Observation *observation);

#endif
