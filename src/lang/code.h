/* Checked code: a small typed IR with names resolved, constants folded and every conversion and
 * range check spelled out, so that a printer needs no rules of the language but evaluation order,
 * which is left to right. */
#ifndef BTQC_LANG_CODE_H
#define BTQC_LANG_CODE_H

#include "lang/types.h"

typedef struct Expression Expression;
typedef struct Function Function;
typedef struct ModelObservation ModelObservation;
typedef struct Statement Statement;

/* What running some code may do, through everything that it calls. */
typedef enum {
    EFFECT_READS_LOCAL = 1 << 0,       /* of the function that the code stands in */
    EFFECT_READS_OBSERVATION = 1 << 1, /* of `self`, in the code itself; adds no other effect */
    EFFECT_READS_STATE = 1 << 2,       /* also `now`, `self`, and any other observation */
    EFFECT_WRITES_STATE = 1 << 3,
    EFFECT_DRAWS_CHANCE = 1 << 4,
    EFFECT_REWARDS = 1 << 5,
    EFFECT_ENDS = 1 << 6,
    EFFECT_CALLS_EXTERN = 1 << 7,
    EFFECT_USES_GRID = 1 << 8,
    EFFECTS_IMPURE = EFFECT_WRITES_STATE | EFFECT_DRAWS_CHANCE | EFFECT_REWARDS | EFFECT_ENDS
} Effect;
typedef unsigned Effects;

typedef enum {
    VARIABLE_CONSTANT, /* a `const` or a `param` */
    VARIABLE_WORLD_STATE,
    VARIABLE_AGENT_STATE,
    VARIABLE_LOCAL,  /* `let`, `var`, an argument, or the variable of a loop over numbers or agents
                      */
    VARIABLE_ELEMENT /* the variable of a loop over an array: another name for the element */
} VariableKind;

typedef struct {
    VariableKind kind;
    uint32_t number; /* no other variable of the model has it; names may repeat */
    const char *name;
    const char *doc;
    Span span;
    const Type *type;
    const Expression *initializer; /* null: the type's default */
    /* A constant's value. Null for one that needs a grid: the simulator runs its initializer. */
    const Value *value;
    bool is_param;
    bool is_read;
    bool is_written; /* after its declaration, in whole or in part */
} Variable;

/* Operands of arithmetic and of comparisons have one type; an int has been widened if need be. */
typedef enum {
    OPERATION_OR,
    OPERATION_AND,
    OPERATION_NOT,
    OPERATION_EQUAL, /* of any two values that hold no grid */
    OPERATION_NOT_EQUAL,
    OPERATION_LESS,
    OPERATION_LESS_EQUAL,
    OPERATION_GREATER,
    OPERATION_GREATER_EQUAL,
    OPERATION_ADD,
    OPERATION_SUBTRACT,
    OPERATION_MULTIPLY,
    OPERATION_DIVIDE,       /* floats */
    OPERATION_FLOOR_DIVIDE, /* ints, or floats giving a float */
    OPERATION_MODULO,       /* likewise */
    OPERATION_NEGATE,
    OPERATION_MIN, /* two operands; longer calls are nested */
    OPERATION_MAX,
    OPERATION_CLAMP,
    OPERATION_ABS,
    OPERATION_SIGN,  /* of its operand's type */
    OPERATION_FLOOR, /* this and the next three: a float to an int */
    OPERATION_CEIL,
    OPERATION_ROUND,
    OPERATION_TRUNCATE,
    OPERATION_SQRT,
    OPERATION_POW,
    OPERATION_EXP,
    OPERATION_LOG,
    OPERATION_SIN,
    OPERATION_COS,
    OPERATION_ATAN2,
    OPERATION_NOW,
    OPERATION_INDEX, /* of a handle */
    OPERATION_TEAM,  /* of a handle */
    OPERATION_CHANCE,
    OPERATION_RANDOM,       /* low, high: a..b */
    OPERATION_RANDOM_BELOW, /* low, end: a..<b */
    OPERATION_UNIFORM,
    OPERATION_NORMAL,
    OPERATION_GRID,  /* width, height, and always the neighbours: 4 or 8 */
    OPERATION_BLOCK, /* this and the next are void, and their first operand is a place */
    OPERATION_UNBLOCK,
    OPERATION_BLOCKED,
    OPERATION_FREE_CELL,
    OPERATION_DISTANCE,
    OPERATION_REACHABLE,
    OPERATION_PATH_LENGTH,
    OPERATION_STEP_TOWARD,
    OPERATION_SEES
} Operation;

typedef enum {
    EXPRESSION_CONSTANT,    /* `value`; `variable` too if it is a named constant, which it always is
                               when a whole named array or struct is meant */
    EXPRESSION_VARIABLE,    /* `variable`: anything but agent state or a constant with a value */
    EXPRESSION_AGENT_STATE, /* `variable` of the handle [0] */
    EXPRESSION_MEMBER,      /* number `member` of the struct or cell [0] */
    EXPRESSION_ELEMENT,     /* [0][[1]] */
    EXPRESSION_TARGET,      /* what the assignment's target holds now, for `+=` and its kin */
    EXPRESSION_SELF,
    EXPRESSION_INSTANCE,    /* the handle of instance [0] of `type->agent`, checked */
    EXPRESSION_OBSERVATION, /* the raw value of `observation` for the handle [0] */
    EXPRESSION_BUCKET,      /* the bucket's number, for the EXPRESSION_OBSERVATION [0] */
    EXPRESSION_AGGREGATE,   /* an array, a struct or a cell from its parts */
    EXPRESSION_GRID_ROWS,   /* `rows`, all of one length, with [0] neighbours */
    EXPRESSION_CALL,        /* `function`; for an agent's function [0] is the handle */
    EXPRESSION_OPERATION,
    EXPRESSION_CONDITIONAL,    /* [0] ? [1] : [2] */
    EXPRESSION_IN_SET,         /* [0] is one of the rest */
    EXPRESSION_IN_RANGE,       /* [0] in [1]..[2] */
    EXPRESSION_IN_RANGE_BELOW, /* [0] in [1]..<[2] */
    EXPRESSION_WIDEN,          /* an int to a float */
    /* [0] as `type`. A bool, int or enum is checked against the type's bounds; an array is
     * converted element by element, by widening or by this rule. `variable` names where the value
     * is going, if that is known. */
    EXPRESSION_CONVERT
} ExpressionKind;

struct Expression {
    ExpressionKind kind;
    Operation operation;
    Effects effects;
    Span span;
    const Type *type;
    const Expression *const *operands;
    int32_t operand_count;
    int32_t member;
    Value value;
    const Variable *variable;
    const Function *function;
    const ModelObservation *observation;
    const char *const *rows; /* ends with a null; one byte a cell */
};

typedef struct {
    const Statement *const *statements;
    size_t count;
    Effects effects;
} Block;

typedef enum { STATUS_SUCCESS, STATUS_FAILURE, STATUS_RUNNING } Status;

typedef enum {
    STATEMENT_DECLARE,   /* `variable`, with its initializer */
    STATEMENT_ASSIGN,    /* `target` = `value`; the target's place is worked out first */
    STATEMENT_EVALUATE,  /* `value` */
    STATEMENT_IF,        /* the first of `branches` whose test holds; `else` has a null test */
    STATEMENT_CHOOSE,    /* one of `branches`; each test is a float weight */
    STATEMENT_WHILE,     /* `value`, `body` */
    STATEMENT_FOR_RANGE, /* `variable` from `value` to `limit`, both worked out once */
    STATEMENT_FOR_ARRAY, /* `variable` over `value`, which may or may not be a place */
    STATEMENT_FOR_AGENT, /* `variable` over the instances of its type's agent */
    STATEMENT_BREAK,
    STATEMENT_CONTINUE,
    STATEMENT_RETURN, /* `value`, or null; in an action, `status` */
    STATEMENT_END,
    STATEMENT_REWARD,      /* the float `value` to the handle `target`; null: to everyone */
    STATEMENT_REWARD_TEAM, /* the float `value` to team number `target` */
} StatementKind;

typedef struct {
    const Expression *test;
    Block body;
} Branch;

struct Statement {
    StatementKind kind;
    Span span;
    Effects effects;
    const Variable *variable;
    const Expression *target;
    const Expression *value;
    const Expression *limit;
    bool includes_limit;
    Status status;
    Block body;
    const Branch *branches;
    size_t branch_count;
};

struct Function {
    const char *name;
    const char *doc;
    Span span;
    const Agent *agent; /* null at the top level */
    const Variable *const *parameters;
    int32_t parameter_count;
    const Type *result; /* every path returns a value, unless this is void or the episode ends */
    bool is_extern;
    Block body;
    Effects effects;        /* as a caller sees them */
    int32_t call_depth;     /* the longest chain of calls that starts with a call to it */
    bool reads_raw_buckets; /* reads a bucketed observation other than by bucket name */
};

#endif
