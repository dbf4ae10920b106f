/* The language's arithmetic as routines of the lowered form, so that no printer needs its rules and
 * no compiled tree needs a math library. They match runtime/btq_math.h bit for bit. */
#include "tree/lower_condition.h"

#include <math.h>

/* By operation, then for ints and for floats. */
struct Helpers {
    Routine *routines[OPERATION_SQRT + 1][2];
    Routine *scramble;
};

/* A routine being written, and its arguments. */
typedef struct {
    Vocabulary *vocabulary;
    Arena *arena;
    Cursor at;
    const Term *a, *b;
} Helper;

static const Term *number(const Helper *helper, int32_t value)
{
    return helper->a->type == TYPE_FLOAT ? term_float(helper->arena, (float)value)
                                         : term_int(helper->arena, value);
}

static const Term *apply(const Helper *helper, TermKind kind, const Term *left, const Term *right)
{
    return term_wrapping(helper->arena, kind, left, right);
}

static const Term *less(const Helper *helper, const Term *left, const Term *right)
{
    return apply(helper, TERM_LESS, left, right);
}

static const Term *equal(const Helper *helper, const Term *left, const Term *right)
{
    return apply(helper, TERM_EQUAL, left, right);
}

static const Term *choose(const Helper *helper, const Term *test, const Term *yes, const Term *no)
{
    return term_choose(helper->arena, test, yes, no);
}

static const Term *count(const Helper *helper, const Term *test)
{
    return term_unary(helper->arena, TERM_TO_INT, test);
}

static const Term *operate(const Helper *helper, Operation operation, const Term *operand)
{
    return lower_arithmetic(helper->vocabulary, operation, operand, operand);
}

static const Term *absolute(const Helper *helper)
{
    const Term *zero = number(helper, 0);
    return choose(helper, apply(helper, TERM_LESS_EQUAL, helper->a, zero),
                  apply(helper, TERM_SUBTRACT, zero, helper->a), helper->a);
}

static const Term *sign(const Helper *helper)
{
    const Term *a = helper->a;
    const Term *zero = number(helper, 0);
    return choose(helper, less(helper, zero, a), number(helper, 1),
                  choose(helper, less(helper, a, zero), number(helper, -1), a));
}

/* Whether a remainder that was cut toward zero lies on the other side from the divisor. */
static const Term *is_opposite(const Helper *helper, const Term *rest)
{
    const Term *zero = number(helper, 0);
    return choose(helper, less(helper, helper->b, zero), less(helper, zero, rest),
                  less(helper, rest, zero));
}

static const Term *floor_divide_int(const Helper *helper)
{
    const Term *a = helper->a;
    const Term *b = helper->b;
    const Term *is_trivial = term_within(helper->arena, b, -1, 0);
    const Term *divisor =
        build_let(helper->at, "divisor", choose(helper, is_trivial, number(helper, 1), b));
    const Term *cut = build_let(helper->at, "cut", apply(helper, TERM_DIVIDE, a, divisor));
    const Term *rest = build_let(
        helper->at, "rest", apply(helper, TERM_SUBTRACT, a, apply(helper, TERM_MULTIPLY, cut, b)));
    return choose(helper, is_trivial, apply(helper, TERM_MULTIPLY, a, b),
                  apply(helper, TERM_SUBTRACT, cut, count(helper, is_opposite(helper, rest))));
}

static const Term *modulo_int(const Helper *helper)
{
    const Term *quotient =
        lower_arithmetic(helper->vocabulary, OPERATION_FLOOR_DIVIDE, helper->a, helper->b);
    const Term *zero = number(helper, 0);
    return choose(
        helper, equal(helper, helper->b, zero), zero,
        apply(helper, TERM_SUBTRACT, helper->a, apply(helper, TERM_MULTIPLY, quotient, helper->b)));
}

/* Long division, in which every subtraction is exact. */
static void reduce(const Helper *helper, const Term *rest, const Term *size)
{
    const Term *two = number(helper, 2);
    const Term *chunk = build_variable(helper->at, "chunk", size);
    Cursor loop = build_begin(helper->at, STEP_LOOP);
    const Term *doubled = apply(helper, TERM_ADD, chunk, chunk);
    build_break(build_if(loop, less(helper, rest, doubled)));
    build_set(loop, chunk, doubled);
    build_end(helper->at, loop);

    loop = build_begin(helper->at, STEP_LOOP);
    build_break(build_if(loop, less(helper, rest, size)));
    build_set(build_if(loop, apply(helper, TERM_LESS_EQUAL, chunk, rest)), rest,
              apply(helper, TERM_SUBTRACT, rest, chunk));
    build_set(loop, chunk, apply(helper, TERM_DIVIDE, chunk, two));
    build_end(helper->at, loop);
}

static const Term *modulo_float(const Helper *helper)
{
    Arena *arena = helper->arena;
    Cursor at = helper->at;
    const Term *zero = number(helper, 0);
    const Term *rest = build_variable(at, "rest", operate(helper, OPERATION_ABS, helper->a));
    const Term *size = build_let(at, "size", operate(helper, OPERATION_ABS, helper->b));
    const Term *is_defined =
        term_and(arena, less(helper, rest, term_float(arena, INFINITY)), less(helper, zero, size));
    build_return(build_if(at, term_not(arena, is_defined)),
                 term_unary(arena, TERM_SQUARE_ROOT, number(helper, -1)));
    reduce(helper, rest, size);
    build_set(build_if(at, less(helper, helper->a, zero)), rest,
              apply(helper, TERM_SUBTRACT, zero, rest));
    build_set(build_if(at, is_opposite(helper, rest)), rest,
              apply(helper, TERM_ADD, rest, helper->b));
    return choose(helper, equal(helper, rest, helper->b), zero, rest);
}

/* The nearest int for a float that does not fit, and zero for a NaN. */
static const Term *truncate_float(const Helper *helper)
{
    Arena *arena = helper->arena;
    const Term *a = helper->a;
    const Term *top = term_float(arena, 0x1p31F);
    const Term *fits = less(helper, operate(helper, OPERATION_ABS, a), top);
    const Term *cut = term_unary(arena, TERM_TO_INT, choose(helper, fits, a, number(helper, 0)));
    return choose(helper, apply(helper, TERM_LESS_EQUAL, top, a), term_int(arena, INT32_MAX),
                  choose(helper, apply(helper, TERM_LESS_EQUAL, a, term_float(arena, -0x1p31F)),
                         term_int(arena, INT32_MIN), cut));
}

static const Term *round_float(const Helper *helper, Operation operation)
{
    Arena *arena = helper->arena;
    const Term *a = helper->a;
    const Term *zero = number(helper, 0);
    const Term *cut = build_let(helper->at, "cut", operate(helper, OPERATION_TRUNCATE, a));
    const Term *has_fraction =
        less(helper, operate(helper, OPERATION_ABS, a), term_float(arena, 0x1p23F));
    const Term *fraction = apply(helper, TERM_SUBTRACT, a, term_unary(arena, TERM_TO_FLOAT, cut));
    const Term *rest = build_let(helper->at, "rest", choose(helper, has_fraction, fraction, zero));
    if (operation == OPERATION_FLOOR)
        return apply(helper, TERM_SUBTRACT, cut, count(helper, less(helper, rest, zero)));
    if (operation == OPERATION_CEIL)
        return apply(helper, TERM_ADD, cut, count(helper, less(helper, zero, rest)));
    const Term *up = apply(helper, TERM_LESS_EQUAL, term_float(arena, 0.5F), rest);
    const Term *down = apply(helper, TERM_LESS_EQUAL, rest, term_float(arena, -0.5F));
    return apply(helper, TERM_SUBTRACT, apply(helper, TERM_ADD, cut, count(helper, up)),
                 count(helper, down));
}

static const Term *helper_result(const Helper *helper, Operation operation)
{
    switch (operation) {
    case OPERATION_FLOOR_DIVIDE:
        return floor_divide_int(helper);
    case OPERATION_MODULO:
        return helper->a->type == TYPE_FLOAT ? modulo_float(helper) : modulo_int(helper);
    case OPERATION_MIN:
        return choose(helper, less(helper, helper->b, helper->a), helper->b, helper->a);
    case OPERATION_MAX:
        return choose(helper, less(helper, helper->a, helper->b), helper->b, helper->a);
    case OPERATION_ABS:
        return absolute(helper);
    case OPERATION_SIGN:
        return sign(helper);
    case OPERATION_TRUNCATE:
        return truncate_float(helper);
    default:
        return round_float(helper, operation);
    }
}

static Helpers *helpers_of(Vocabulary *vocabulary)
{
    if (vocabulary->helpers == NULL)
        vocabulary->helpers = ARENA_NEW(vocabulary->arena, Helpers);
    return vocabulary->helpers;
}

static Routine *helper_routine(Vocabulary *vocabulary, Operation operation, TypeKind type)
{
    static const char *const names[] = {
        [OPERATION_FLOOR_DIVIDE] = "floor_divide",
        [OPERATION_MODULO] = "modulo",
        [OPERATION_MIN] = "least",
        [OPERATION_MAX] = "greatest",
        [OPERATION_ABS] = "magnitude",
        [OPERATION_SIGN] = "sign",
        [OPERATION_FLOOR] = "floor",
        [OPERATION_CEIL] = "ceil",
        [OPERATION_ROUND] = "round",
        [OPERATION_TRUNCATE] = "truncate",
    };
    Routine **routine = &helpers_of(vocabulary)->routines[operation][type == TYPE_FLOAT];
    if (*routine != NULL)
        return *routine;
    Cursor at = build_routine(vocabulary->arena, names[operation],
                              operation >= OPERATION_FLOOR ? TYPE_INT : type);
    Helper helper = {vocabulary, vocabulary->arena, at, build_parameter(at, "a", type), NULL};
    if (operation <= OPERATION_MAX)
        helper.b = build_parameter(at, "b", type);
    build_return(at, helper_result(&helper, operation));
    *routine = at.routine;
    return at.routine;
}

const Term *lower_arithmetic(Vocabulary *vocabulary, Operation operation, const Term *left,
                             const Term *right)
{
    Arena *arena = vocabulary->arena;
    bool is_float = left->type == TYPE_FLOAT;
    switch (operation) {
    case OPERATION_ADD:
        return term_wrapping(arena, TERM_ADD, left, right);
    case OPERATION_SUBTRACT:
        return term_wrapping(arena, TERM_SUBTRACT, left, right);
    case OPERATION_MULTIPLY:
        return term_wrapping(arena, TERM_MULTIPLY, left, right);
    case OPERATION_DIVIDE:
        return term_binary(arena, TERM_DIVIDE, left, right);
    case OPERATION_NEGATE:
        return term_wrapping(arena, TERM_MULTIPLY, left,
                             is_float ? term_float(arena, -1) : term_int(arena, -1));
    case OPERATION_SQRT:
        return term_unary(arena, TERM_SQUARE_ROOT, left);
    default:
        if (operation == OPERATION_FLOOR_DIVIDE && is_float)
            return term_binary(arena, TERM_FLOOR_DIVIDE, left, right);
        return term_call(arena, helper_routine(vocabulary, operation, left->type),
                         (const Term *[]){left, right});
    }
}

static void fold_high_bits(Cursor at, const Term *bits, int32_t shift, int32_t factor)
{
    const Term *high = term_binary(at.arena, TERM_SHIFT_RIGHT, bits, term_int(at.arena, shift));
    build_set(at, bits,
              term_wrapping(at.arena, TERM_MULTIPLY,
                            term_binary(at.arena, TERM_BIT_XOR, bits, high),
                            term_int(at.arena, factor)));
}

/* The finalizer of MurmurHash3. */
const Term *lower_scramble(Vocabulary *vocabulary, const Term *bits)
{
    Helpers *helpers = helpers_of(vocabulary);
    if (helpers->scramble == NULL) {
        Cursor at = build_routine(vocabulary->arena, "scramble", TYPE_INT);
        const Term *mixed = build_variable(at, "mixed", build_parameter(at, "bits", TYPE_INT));
        fold_high_bits(at, mixed, 16, (int32_t)0x85EBCA6BU);
        fold_high_bits(at, mixed, 13, (int32_t)0xC2B2AE35U);
        fold_high_bits(at, mixed, 16, 1);
        build_return(at, mixed);
        helpers->scramble = at.routine;
    }
    return term_call(vocabulary->arena, helpers->scramble, &bits);
}
