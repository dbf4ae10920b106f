/* Conditions on an agent's observations, for `requires`, `never` and trees. They are immutable and
 * may share parts. They cannot fail: ints wrap around, an int divided by zero is zero, and a float
 * that does not fit an int becomes the nearest one that does (a NaN, zero). */
#ifndef BTQC_POLICY_CONDITION_H
#define BTQC_POLICY_CONDITION_H

#include "policy/interface.h"

/* Buckets `first` to `last`, both included. */
typedef struct {
    int32_t first, last;
} BucketRange;

typedef enum {
    CONDITION_CONSTANT, /* `value` */
    /* `observation` is in one of `ranges`, which rise and neither touch nor overlap. Every test of
     * one observation that cuts only at bucket edges takes this form. */
    CONDITION_BUCKETS,
    CONDITION_INPUT, /* the sanitized raw value of `observation`; a bool is always a bucket test */
    /* OPERATION_OR to OPERATION_SQRT. `and` and `or` have two operands or more. */
    CONDITION_OPERATION,
    CONDITION_CONDITIONAL, /* [0] ? [1] : [2] */
    CONDITION_WIDEN,       /* an int to a float */
    /* Only in a tree inside a spec: a test that reads more than observations. The simulator has it
     * compiled, as test number `spec_test`. */
    CONDITION_SPEC_TEST
} ConditionKind;

/* The parts of a condition may be numbers; the whole is a bool. */
struct Condition {
    ConditionKind kind;
    TypeKind type; /* bool, int or float; an enum is an int */
    Operation operation;
    BtqValue value;
    int32_t observation;
    const BucketRange *ranges;
    int32_t range_count;
    const Condition *const *operands;
    int32_t operand_count;
    int32_t spec_test;
    const char *spec_text; /* the spec test as it was written */
    /* Part of a test that counts once in a tree's size, as the `or` of `hp in {3, 70}` is. */
    bool is_one_test;
};

/* Gathers the tests that only the simulator can make. */
typedef struct {
    const Agent *agent;
    const Expression *expression;
    Span obstacle;      /* the part that no condition can express */
    const char *reason; /* why, to follow "it": "calls the game's own code" */
} SpecTest;

/* Translates a checked bool expression, with constants and simple function calls worked in. Parts
 * that read more than observations are appended to `spec_tests` (of SpecTest); where that is null
 * they are diagnosed, and the result is null. */
const Condition *condition_from_expression(Arena *arena, const Interface *interface,
                                           const Agent *agent, const Expression *expression,
                                           GArray *spec_tests, Diagnostics *diagnostics);

const Condition *condition_constant(Arena *arena, bool value);
const Condition *condition_buckets(Arena *arena, int32_t observation, const BucketRange *ranges,
                                   int32_t range_count);

/* The same test in a form whose size survives printing: a constant for no bucket or all, and an
 * `or` of ranges where the language has no one test for the set. */
const Condition *condition_in_buckets(Arena *arena, const Interface *interface, int32_t observation,
                                      const BucketRange *ranges, int32_t range_count);

/* The observation has one of these values. The ranks rise, and may pass its range. */
const Condition *condition_in_ranks(Arena *arena, const Interface *interface, int32_t observation,
                                    const Ranks *ranks, size_t count);

/* The same if that is a constant or one bucket test; otherwise null. */
const Condition *condition_at_edges(Arena *arena, const Interface *interface, int32_t observation,
                                    const Ranks *ranks, size_t count);

/* The ranks of each range of a bucket test, to be freed; that of empty buckets is empty. */
Ranks *condition_bucket_ranks(const Condition *test, const Observation *observation);

/* The ranks for which `OPERATION value` holds; gives how many ranges that takes. */
size_t comparison_ranks(Operation operation, int64_t value, Ranks ranks[2]);

/* `observation OPERATION value`, as a bucket test if it cuts at an edge. */
const Condition *condition_compare(Arena *arena, const Interface *interface, int32_t observation,
                                   Operation operation, BtqValue value);
const Condition *condition_not(Arena *arena, const Condition *operand);
const Condition *condition_and(Arena *arena, const Condition *left, const Condition *right);
const Condition *condition_or(Arena *arena, const Condition *left, const Condition *right);

/* An `and` or an `or` of any number of operands. Like the three above, it works constants out. */
const Condition *condition_join(Arena *arena, Operation operation, const Condition *const *operands,
                                size_t count);

/* The numbers inside a condition, and comparisons of them. */
const Condition *condition_number(Arena *arena, TypeKind type, BtqValue value);
const Condition *condition_input(Arena *arena, const Interface *interface, int32_t observation);

/* `shape` with these operands, which are copied; a constant if they all are. */
const Condition *condition_apply(Arena *arena, Condition shape, const Condition *const *operands,
                                 int32_t count);

/* A comparison of two numbers as it stands, with no search for a bucket's edge. */
const Condition *condition_relate(Arena *arena, Operation operation, const Condition *left,
                                  const Condition *right);
const Condition *condition_choose(Arena *arena, const Condition *test, const Condition *then,
                                  const Condition *otherwise);

/* An `and` of two bounds or an `or` of equalities, all on one subject, as a single `in`. */
const Condition *condition_as_one_test(Arena *arena, const Condition *condition);

static inline bool condition_is_operation(const Condition *condition, Operation operation)
{
    return condition->kind == CONDITION_OPERATION && condition->operation == operation;
}

static inline bool operation_compares(Operation operation)
{
    return operation >= OPERATION_EQUAL && operation <= OPERATION_GREATER_EQUAL;
}

/* What any part of a condition comes to; a bool is 0 or 1. A constant needs no interface. */
BtqValue condition_evaluate(const Condition *condition, const Interface *interface,
                            const BtqValue *inputs);

/* What one part, other than an `and` or an `or`, makes of its operands' values; there are always
 * three. */
BtqValue condition_operate(const Condition *condition, const BtqValue *operands);

/* Whether a test gives the same answer for all inputs within `box`, which has the ranks of each
 * observation, and if so which. It may fail to see that, but never for a single input. */
bool condition_is_settled(const Condition *test, const Interface *interface, const Ranks *box,
                          bool *holds);

/* Bit N is set if it reads observation N. */
uint64_t condition_observations(const Condition *condition);

/* `inputs` are raw, one per observation. There must be no spec test inside. */
bool condition_holds(const Condition *condition, const Interface *interface,
                     const BtqValue *inputs);

/* Whether the discrete state alone decides it. */
bool condition_is_discrete(const Condition *condition, const Interface *interface);

/* Its share of a tree's size. */
size_t condition_test_count(const Condition *condition);

/* As .bt source, in the words that a person would choose: `hp <= hurt`, `not armed`, `x in 2..4`.
 */
void condition_print(GString *out, const Condition *condition, const Interface *interface);

/* Fills `rest`, which has room for one range more, with the other buckets; gives how many ranges.
 */
int32_t buckets_complement(const Observation *observation, const BucketRange *ranges, int32_t count,
                           BucketRange *rest);

/* Whether the language has one test for just these buckets. */
bool buckets_are_one_test(const Observation *observation, const BucketRange *ranges, int32_t count);

#endif
