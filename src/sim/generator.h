/* The inside of the C generator, shared by the generate_*.c files.
 *
 * The generator writes only what is particular to the spec; runtime/ has the rest. Types, constants
 * and functions are written when first used, so each stands before its users and none is unused.
 * Every name from the spec ends in an underscore, which no keyword, library or runtime name does.
 */
#ifndef BTQC_SIM_GENERATOR_H
#define BTQC_SIM_GENERATOR_H

#include "base/writer.h"
#include "sim/simulator.h"

typedef struct {
    Arena *arena;
    const Spec *spec;
    const Model *model;
    const char *quoted_path;
    Writer types;
    Writer data;
    Writer code;               /* the spec's own code, under #line marks */
    Writer glue;               /* what joins it to the runtime */
    Writer lanes;              /* the same game in vector form */
    GHashTable *lane_tables;   /* a constant's items, to the name of its leaves */
    GHashTable *taken;         /* each name at file scope, to how often it was asked for */
    GHashTable *names;         /* a declaration, to its name */
    GHashTable *arrays;        /* the array types that are defined */
    GHashTable *callees;       /* a function or an observation, to its Callee */
    GHashTable *variables;     /* a local, to its Code */
    GHashTable *place_numbers; /* a span as text, to its index plus one */
    GArray *places;            /* of Span */
    size_t stack_bytes;
    float largest_reward;
    bool is_large;
    bool has_loops;
    bool has_rewards;
    bool has_grids;
    bool has_lanes;
    bool can_fail; /* an action may; false only where that is known */
    bool reads_clock;
} Generator;

/* A C expression. Statements that must run before it are already in the routine's body. */
typedef struct {
    const char *text;
    const Type *type;
    int64_t low, high; /* all that is known of an integer, which spares many checks */
    Effects effects;
    bool may_fail;
    bool is_settled;  /* a literal or a temporary: the same whenever it is read */
    bool is_compound; /* needs parentheses as an operand */
    bool is_place;
    bool is_read_only;
    int depth;
} Code;

/* Where a routine finds the agent's own observations. */
typedef enum { VIEW_NEVER, VIEW_ALWAYS, VIEW_IF_FRESH } ViewUse;

/* A C function being written. */
typedef struct {
    Generator *generator;
    Writer body;
    const Agent *agent;
    ViewUse view;
    const char *leaving; /* the statement that leaves it once the episode has ended */
    bool is_action;
    Code target; /* of the assignment being written */
    GHashTable *taken;
    int temporary_count;
    double calls; /* that one run of it can make outside loops */
    bool changes_grids;
    uint32_t marked_line; /* the spec's line at `marked_length`; 0 to write no marks */
    size_t marked_length;
} Routine;

typedef struct {
    const char *name;
    double calls;
    bool changes_grids;
} Callee;

/* generate_names.c */
const char *generator_new_name(Generator *generator, const char *prefix, const char *name);
const char *generator_name(Generator *generator, const void *declaration, const char *name);
const char *generator_member_name(Generator *generator, const char *name);
const char *routine_new_name(Routine *routine, const char *name);
const char *routine_temporary(Routine *routine);
const char *generator_quote(Generator *generator, const char *text);
uint32_t generator_place(Generator *generator, Span span);

/* generate_types.c */
const char *generate_type(Generator *generator, const Type *type);
const char *generate_declarator(Generator *generator, const Type *type, const char *name);
const char *generate_zero(Generator *generator, const Type *type);
const char *generate_float(Generator *generator, float value);
const char *generate_integer(Generator *generator, int64_t value);
Code generate_constant(Routine *routine, const Expression *expression);
bool type_is_aggregate(const Type *type);

/* generate_aggregates.c */
/* The place holds zeros already. */
void generate_default(Routine *routine, const char *place, const Type *type);
Code generate_equality(Routine *routine, Code left, Code right);
Code generate_conversion(Routine *routine, Code value, const Type *type, const char *what,
                         Span span);

/* generate_code.c */
Code code_of(const Type *type, const char *text);
Code code_from(Routine *routine, const Type *type, const Code *operands, int32_t count,
               const char *format, ...) G_GNUC_PRINTF(5, 6);
/* A call of a runtime function that takes the game first and the place last, and may fail. */
Code code_checked(Routine *routine, const Type *type, const char *function, const Code *operands,
                  int32_t count, Span span);
const char *code_list(Routine *routine, const Code *operands, int32_t count);
const char *code_operand(Routine *routine, Code code);
Code code_settle(Routine *routine, Code code);
/* C compilers warn of comparing a thing with itself, which a spec may do. */
Code code_unlike(Routine *routine, Code code, Code other);
Code code_settle_place(Routine *routine, Code place);
/* The value as another owner may keep it. */
Code code_copy(Routine *routine, Code code);
void code_discard(Routine *routine, Code code);
/* Left to right. With `first_is_place` the first stays a place. */
Code *generate_operands(Routine *routine, const Expression *const *operands, int32_t count,
                        bool first_is_place);
/* For an expression that runs only sometimes: its statements come back apart, `deeper` levels in.
 */
Code generate_apart(Routine *routine, const Expression *expression, int deeper,
                    const char **statements);

/* generate_expression.c */
Code generate_expression(Routine *routine, const Expression *expression);
Code generate_handle(Routine *routine, Code handle, Span span);
const char *generate_self(const Agent *agent);
const char *generate_state_place(Routine *routine, const Variable *state, const Agent *agent);
const char *generate_view_input(Generator *generator, const ModelObservation *observation);

/* generate_operation.c */
typedef struct {
    int64_t low, high;
} Bounds;

/* Of an integer result; past 32 bits where the operation may fail. */
Bounds operation_bounds(Operation operation, const Code *operands, const Type *type);
Code generate_operation(Routine *routine, const Expression *expression);

/* generate_distance.c */
#define GAP_LENGTH ".length"
/* The BtqGap whose length this is, or null. */
const char *code_gap(Routine *routine, Code code);
/* False unless it compares a distance with a constant. */
bool generate_range_test(Routine *routine, const Expression *expression, const Code *operands,
                         Code *test);

/* generate_buckets.c */
const char *generate_edge(Generator *generator, const Observation *observation, int64_t edge);
Code generate_bucket(Routine *routine, const ModelObservation *observation, Code value);
/* The raw value that stands for the bucket `number`. */
const char *generate_bucket_sample(Generator *generator, const ModelObservation *observation,
                                   const char *number);
const Observation *generator_observation(const Generator *generator,
                                         const ModelObservation *observation);

/* generate_statement.c */
const char *generate_status(Status status);
void generate_block(Routine *routine, const Block *block);
void generate_store(Routine *routine, const char *place, Code value);
/* Keeps track of the largest reward that the spec names. */
void generator_note_reward(Generator *generator, const Expression *amount);
void generate_reward(Routine *routine, Code handle, Code amount, Span span);

/* generate_routine.c */
Routine routine_begin(Generator *generator, const Agent *agent, const char *leaving);
void routine_mark_line(Routine *routine, Span span);
/* `parameters` are those after the game and the instance, or "". */
void routine_finish(Routine *routine, Writer *section, const char *head, const char *parameters);
/* `game`, and the instance unless the agent has only one. */
const char *routine_context(Routine *routine, const Agent *agent, const char *instance);
const Callee *generate_function(Generator *generator, const Function *function);
const Callee *generate_observation(Generator *generator, const ModelObservation *observation);
const char *generate_action(Generator *generator, const Agent *agent, const ModelAction *action);
/* Each gives the new function's name, or null if there is nothing to run. */
const char *generate_procedure(Generator *generator, const Agent *agent, const char *name,
                               const Block *block);
const char *generate_question(Generator *generator, const Agent *agent, const char *name,
                              const Expression *expression);
bool parameter_is_borrowed(const Function *function, const Variable *parameter);

/* What the runtime asks of each kind of agent. */
typedef enum {
    HOOK_OBSERVE,
    HOOK_CHECK_NEVERS,
    HOOK_AVAILABLE,
    HOOK_ACT,
    HOOK_IS_ACTIVE,
    HOOK_IS_DONE,
    HOOK_IS_AT_GOAL,
    HOOK_TICK_SEAT,
    HOOK_SCORE,
    HOOK_TEST,
    HOOK_IMAGINE,
    HOOK_IS_POSSIBLE,
    HOOK_TABLE_REWARD,
    HOOK_COUNT
} Hook;

/* generate_view.c and generate_act.c: each gives a function's name, or null for the default. */
const char *generate_observe(Generator *generator, const Agent *agent);
const char *generate_check_nevers(Generator *generator, const Agent *agent);
const char *generate_is_possible(Generator *generator, const Agent *agent);
const char *generate_available(Generator *generator, const Agent *agent);
const char *generate_imagine(Generator *generator, const Agent *agent);
const char *generate_act(Generator *generator, const Agent *agent);
const char *generate_table_reward(Generator *generator, const Agent *agent);
/* Whether a failure of the action always comes before it has changed any state. */
bool action_fails_cleanly(const Agent *agent, const ModelAction *action);

/* generate_hooks.c */
const char *hook_finish(Routine *routine, Hook hook);
void generate_hooks(Generator *generator);

/* generate_plan.c */
void generate_plan(Generator *generator);

/* generate_world.c: last, since it must know whether any code uses a grid. */
void generate_world(Generator *generator);

/* lanes.c: after all the rest. It writes nothing for a spec that does not suit lanes. */
void generate_lanes(Generator *generator);

#endif
