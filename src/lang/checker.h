/* What the files of the checker share. It declares every name first, then resolves each declaration
 * when it is first needed, which is what lets them come in any order and shows up cycles.
 *
 * A null expression or type means that an error has been reported. It passes through every function
 * here in silence, so that one mistake gives one message. */
#ifndef BTQC_LANG_CHECKER_H
#define BTQC_LANG_CHECKER_H

#include "base/suggest.h"
#include "lang/evaluate.h"
#include "lang/syntax.h"

enum {
    STATE_BYTE_LIMIT = 16 << 20,
    CALL_DEPTH_LIMIT = 1000,
    /* Of declarations that wait for later ones, with the blocks and expressions around each use. */
    WAITING_DEPTH_LIMIT = 3000
};

typedef struct AgentScope AgentScope;
typedef struct Local Local;
typedef struct Symbol Symbol;

typedef enum {
    SYMBOL_VARIABLE,
    SYMBOL_OBSERVATION,
    SYMBOL_FUNCTION,
    SYMBOL_TYPE,
    SYMBOL_AGENT
} SymbolKind;

/* Sets of symbol kinds. A name is looked up among the kinds that its place can take, so that
 * `let distance = distance(a, b);` works. */
enum {
    VALUE_SYMBOLS = 1 << SYMBOL_VARIABLE | 1 << SYMBOL_OBSERVATION | 1 << SYMBOL_AGENT,
    TYPE_SYMBOLS = 1 << SYMBOL_TYPE | 1 << SYMBOL_AGENT,
    CALLABLE_SYMBOLS = 1 << SYMBOL_FUNCTION | 1 << SYMBOL_TYPE,
    ALL_SYMBOLS = VALUE_SYMBOLS | CALLABLE_SYMBOLS
};

typedef enum { STAGE_DECLARED, STAGE_RESOLVING, STAGE_RESOLVED, STAGE_FAILED } Stage;

struct Symbol {
    SymbolKind kind;
    Stage stage;
    const Syntax *syntax;
    AgentScope *owner; /* null at the top level */
    Symbol *needed_by; /* while it is being resolved */
    const Type *type;  /* of a type or an agent */
    Variable *variable;
    Function *function;
    ModelObservation *observation;
    Symbol *observed_state; /* of an observation that has no value of its own */
    int32_t call_depth;     /* of an observation, which is called like a function */
    AgentScope *scope;      /* of an agent */
    const char *definition; /* of a param: the value that -D gives it */
};

/* One name of one owner. The owner is any address that stands for a list of names: the checker for
 * the top level, an AgentScope or one of its lists, an Enumeration, a Structure, or a
 * ModelObservation for its buckets. */
typedef struct {
    const void *owner;
    Word name;
    Symbol *symbol;
    int32_t number; /* of a member, a bucket, an action or a tree */
} Entry;

struct AgentScope {
    Agent *agent;
    Symbol *symbol;
    GPtrArray *observations; /* of Symbol */
    GPtrArray *actions;      /* of Syntax */
    GPtrArray *trees;        /* of Syntax */
    int32_t *teams;          /* by instance; null until they are known */
};

struct Local {
    Variable *variable;        /* its type is null after an error */
    const char *fixed_because; /* null if it may be assigned */
    Local *hidden;
    guint position;
    const Expression *array; /* that the variable is an element of */
};

/* Where the code being checked stands. */
typedef struct {
    AgentScope *agent;
    Symbol *symbol; /* that is being resolved */
    Function *function;
    bool is_action;
    bool prefers_observations; /* to the states that they observe */
    guint first_local;
    guint first_local_of_block;
    bool is_in_loop;
    bool has_break; /* that leaves the innermost loop */
    bool is_reachable;
    bool has_errors;
    int32_t raw_bucket_reads;
    int32_t call_depth;
    const Syntax *assigned_name;
} Context;

typedef struct {
    Arena *arena;
    Arena *scratch; /* freed when checking ends */
    Diagnostics *diagnostics;
    Diagnostics *file_diagnostics; /* the same, except while a -D value is checked */
    Evaluator *evaluator;
    Model *model;
    GHashTable *names;   /* of Entry */
    GPtrArray *entries;  /* the same, in order */
    GPtrArray *symbols;  /* in source order */
    GPtrArray *agents;   /* of AgentScope */
    GHashTable *members; /* a name to the enum type that has it, or to null if several do */
    GHashTable *types;   /* the ranges and arrays made so far */
    GHashTable *visible; /* a name to its innermost Local */
    GPtrArray *locals;
    GPtrArray *constants; /* of Variable, in the order that they were resolved */
    Context context;
    int32_t depth;
    bool is_too_deep;
    uint32_t variable_count;
    size_t constant_bytes;
    GError *define_error;
} Checker;

#define ERROR_AT(checker, span, ...) diagnostics_error((checker)->diagnostics, span, __VA_ARGS__)
#define WARN_AT(checker, span, ...) diagnostics_warning((checker)->diagnostics, span, __VA_ARGS__)
#define HELP(checker, ...) diagnostics_help((checker)->diagnostics, __VA_ARGS__)
#define FOR_EACH_ITEM(item, parent)                                                                \
    for (const Syntax *item = (parent)->items; item != NULL; item = item->next)

/* names.c */
GHashTable *names_new(void);
/* Null, with an error, if the owner has that name already. */
Entry *names_add(Checker *checker, const void *owner, Word name);
Entry *names_find(const Checker *checker, const void *owner, const char *name);
void names_offer(const Checker *checker, const void *owner, Suggestion *suggestion);
/* Finds a name, or reports "'guard' has no action 'shot'" with what it does have. */
Entry *names_require(Checker *checker, const void *owner, Word name, const char *owner_name,
                     const char *noun);
void help_with_suggestion(Checker *checker, const Suggestion *suggestion);
/* Reports the second of two things where there may be one. True if `*first` was still null. */
bool claim_once(Checker *checker, const Syntax **first, const Syntax *syntax, const char *what);
Symbol *lookup_symbol(const Checker *checker, const char *name, unsigned kinds);
Local *lookup_local(const Checker *checker, const char *name);
Local *local_declare(Checker *checker, Variable *variable);
/* Starts a block of locals; what it gives goes to scope_close. */
guint scope_open(Checker *checker);
void scope_close(Checker *checker, guint outer_block);
Variable *variable_new(Checker *checker, Word name, VariableKind kind);
void report_unknown(Checker *checker, Word name, unsigned kinds);
/* Starts afresh, outside any function. The caller puts back what this gives. */
Context context_enter(Checker *checker, AgentScope *agent);

/* declare.c */
void declare_all(Checker *checker, const Syntax *declarations);

/* resolve.c. `use` is where the symbol is needed. */
bool resolve(Checker *checker, Symbol *symbol, Span use);
void check_state_initializer(Checker *checker, Symbol *symbol);

/* check_type.c */
GHashTable *types_new(void);
const Type *check_type(Checker *checker, const Syntax *syntax);
/* The type or agent that a bare name means, unless a variable has that name; may be null. */
Symbol *named_type(const Checker *checker, const Syntax *syntax);
const Type *range_type(Checker *checker, int32_t low, int32_t high);
const Type *array_type(Checker *checker, Span span, const Type *element, int32_t length);
bool check_type_size(Checker *checker, Span span, const Type *type);
/* The type of a variable that is declared with this value and no type. */
const Type *inferred_type(Checker *checker, const Syntax *syntax, const Expression *value);
/* One that both convert to, without ranges unless they agree; null, in silence, if there is none.
 */
const Type *common_type(Checker *checker, const Type *first, const Type *second);
const Type *unranged(const Type *type);
/* "an int", "a Mood". */
const char *a_type(Checker *checker, const Type *type);

/* build.c */
const Expression *build(Checker *checker, Expression shape);
const Expression *build_constant(Checker *checker, Span span, const Type *type, Value value);
const Expression *build_integer(Checker *checker, Span span, const Type *type, int32_t integer);
const Expression *build_self(Checker *checker, Span span);
/* Checks `value` against the type's bounds, whatever its own type. */
const Expression *build_conversion(Checker *checker, const Expression *value, const Type *type,
                                   const Variable *destination);
/* The conversions that need no asking; reports any other. `destination` may be null. */
const Expression *coerce(Checker *checker, const Expression *value, const Type *type,
                         const Variable *destination);
/* Coerces all to their common type, and gives it. `verb` is for the error: "compare". */
const Type *unify(Checker *checker, const Expression **values, int32_t count, const char *verb);

#define OPERANDS(...)                                                                              \
    .operands = (const Expression *const[]){__VA_ARGS__},                                          \
    .operand_count = (int32_t)(sizeof((const Expression *const[]){__VA_ARGS__}) / sizeof(void *))
#define BUILD(checker, KIND, place, result, ...)                                                   \
    build(checker,                                                                                 \
          (Expression){.kind = EXPRESSION_##KIND, .span = (place), .type = (result), __VA_ARGS__})

const Expression *build_unary(Checker *checker, Operation operation, Span span, const Type *type,
                              const Expression *operand);
const Expression *build_binary(Checker *checker, Operation operation, Span span, const Type *type,
                               const Expression *left, const Expression *right);

/* check_constant.c */
/* `what` starts the error's sentence: "an observation". */
const Expression *require_pure(Checker *checker, const Expression *value, const char *what);
const Expression *forbid_effects(Checker *checker, const Expression *value, Effects forbidden,
                                 const char *what);
/* The innermost part of `value` that has one of the effects. */
const Expression *find_effect(const Expression *value, Effects effects);
/* Gives an EXPRESSION_CONSTANT. */
const Expression *require_constant(Checker *checker, const Expression *value, const char *what);
const Expression *evaluate_now(Checker *checker, const Expression *value, int32_t self);
bool check_integer(Checker *checker, const Syntax *syntax, const char *what, int32_t least,
                   int32_t most, int32_t *integer);
/* A finite int or float. A `type` of float widens an int. */
bool check_number(Checker *checker, const Syntax *syntax, const Type *type, const char *what,
                  double *number);
/* The rows of `const level = ["..#", "..."];`, which is no value but serves `grid`; else null. */
const Syntax *constant_rows(const Symbol *symbol);
void check_constant(Checker *checker, Symbol *symbol);
void match_defines(Checker *checker, const char *const *defines);

/* check_expression.c. `hint` is the type that the place wants, if that is known. */
const Expression *check_expression(Checker *checker, const Syntax *syntax, const Type *hint);
/* As that, but it may be a call that gives no value. */
const Expression *check_any_expression(Checker *checker, const Syntax *syntax, const Type *hint);
const Expression *check_as(Checker *checker, const Syntax *syntax, const Type *type,
                           const Variable *destination);
const Expression *check_arithmetic(Checker *checker, Operation operation, Span span,
                                   const Expression *left, const Expression *right);
bool require_number(Checker *checker, const Expression *value);

/* check_name.c */
const Expression *check_name(Checker *checker, const Syntax *syntax, const Type *hint);
const Expression *check_member(Checker *checker, const Syntax *syntax);
const Expression *check_index(Checker *checker, const Syntax *syntax);
const Expression *read_variable(Checker *checker, Symbol *symbol, const Expression *handle,
                                Span span);
const Expression *read_observation(Checker *checker, Symbol *symbol, const Expression *handle,
                                   Span span);
/* Null, with an error, for `nobody` or what is not a handle. */
AgentScope *scope_of_handle(Checker *checker, const Expression *handle);
bool is_builtin_value(const Checker *checker, const char *name);
/* Whether it is a bare name that only a bucket or an enum's member could explain. */
bool needs_context(const Checker *checker, const Syntax *syntax);

/* check_comparison.c */
const Expression *check_comparison(Checker *checker, const Syntax *syntax);
const Expression *check_membership(Checker *checker, const Syntax *syntax);
/* The observation with named buckets that `value` reads, or whose state it reads; may be null. */
Symbol *bucketed_observation(const Checker *checker, const Expression *value);
/* `hp.low` on its own, which tests the bucket. */
const Expression *check_bucket_test(Checker *checker, const Syntax *syntax,
                                    const Expression *subject);

/* check_call.c and check_builtin.c */
const Expression *check_call(Checker *checker, const Syntax *syntax);
bool check_argument_count(Checker *checker, const Syntax *call, uint32_t least, uint32_t most);
const Expression *check_construction(Checker *checker, const Syntax *call, const Type *type);
bool is_builtin_function(const char *name);
void offer_builtin_functions(Suggestion *suggestion);
const Expression *check_builtin(Checker *checker, const Syntax *call);

/* check_statement.c */
Block check_block(Checker *checker, const Syntax *syntax);
/* Checks a place that is about to be written, and adds what writing it does to `effects`. */
const Expression *check_target(Checker *checker, const Syntax *syntax, Effects *effects);
/* Fills in the type and initializer from `name: TYPE = VALUE`. */
bool check_variable(Checker *checker, const Syntax *syntax, Variable *variable);

/* check_observation.c */
bool check_observation(Checker *checker, Symbol *symbol);
/* A `requires` or a `never`. */
const Expression *check_interface_condition(Checker *checker, const Syntax *syntax,
                                            const char *what);

/* check_agent.c */
/* By instance. The agent must have been resolved. */
const int32_t *check_teams(Checker *checker, AgentScope *scope);
void check_agent(Checker *checker, AgentScope *scope);
/* The `start` and `tick` among the declarations of an agent, or of the world if `scope` is null. */
void check_events(Checker *checker, AgentScope *scope, const Syntax *declarations, Block *start,
                  Block *tick);
/* A pure bool in which names mean observations where they can. */
const Expression *check_condition(Checker *checker, const Syntax *syntax, const char *what);
bool status_from_name(Checker *checker, Word name, Status *status);

/* check_tree.c */
void check_trees(Checker *checker, AgentScope *scope);
/* The instance's own tree of that name, or else the agent's; may be null. */
const Entry *find_tree(const Checker *checker, const AgentScope *scope, const char *name,
                       int32_t instance);

/* check_settings.c */
void check_settings(Checker *checker, const Syntax *declarations);

#endif
