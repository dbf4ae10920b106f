/* Random expression trees are written with as few parentheses as the operator table allows, and
 * worked out here in wide arithmetic. The compiler must read the same tree back from the text, and
 * come to the same value or the same failure. */
#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

#include "lang/model.h"

enum { TRIAL_COUNT = 3000, DEPTH = 5 };

typedef enum {
    LEVEL_CONDITIONAL,
    LEVEL_OR,
    LEVEL_AND,
    LEVEL_NOT,
    LEVEL_COMPARISON,
    LEVEL_SUM,
    LEVEL_PRODUCT,
    LEVEL_SIGN,
    LEVEL_ATOM
} Level;

/* A value of NaN stands for a failure; no operation here makes a NaN of its own. */
typedef struct {
    const char *text;
    Level level;
    bool is_float;
    double value;
} Term;

typedef struct {
    Arena *arena;
    GRand *random;
} Author;

static Term number(const Author *author, int depth);
static Term truth(const Author *author, int depth);

static int pick(const Author *author, int count)
{
    return g_rand_int_range(author->random, 0, count);
}

static const char *as_operand(const Author *author, Term term, Level least)
{
    return term.level >= least ? term.text : arena_printf(author->arena, "(%s)", term.text);
}

static double held_as(bool is_float, double value)
{
    if (is_float)
        return (float)value;
    return value >= INT32_MIN && value <= INT32_MAX ? value : NAN;
}

static Term conditional(const Author *author, Term test, Term yes, Term no)
{
    bool is_float = yes.is_float || no.is_float;
    double value = test.value != 0 ? yes.value : no.value;
    return (Term){arena_printf(author->arena, "%s ? %s : %s", as_operand(author, test, LEVEL_OR),
                               yes.text, no.text),
                  LEVEL_CONDITIONAL, is_float, isnan(test.value) ? NAN : held_as(is_float, value)};
}

static Term arithmetic(const Author *author, Term left, Term right)
{
    static const char *const operators[] = {"+", "-", "*", "/", "div", "%"};
    bool is_float = left.is_float || right.is_float;
    int choice = pick(author, is_float ? 4 : 6);
    is_float |= choice == 3;
    double a = held_as(is_float, left.value);
    double b = held_as(is_float, right.value);
    double quotient = b == 0 ? NAN : a / b;
    double results[] = {a + b, a - b, a * b, quotient, floor(quotient), a - floor(quotient) * b};
    Level level = choice < 2 ? LEVEL_SUM : LEVEL_PRODUCT;
    return (Term){arena_printf(author->arena, "%s %s %s", as_operand(author, left, level),
                               operators[choice], as_operand(author, right, level + 1)),
                  level, is_float, held_as(is_float, results[choice])};
}

static Term number(const Author *author, int depth)
{
    static const Term atoms[] = {
        {"0", LEVEL_ATOM, false, 0},        {"2", LEVEL_ATOM, false, 2},
        {"7", LEVEL_ATOM, false, 7},        {"010", LEVEL_ATOM, false, 10},
        {"3", LEVEL_ATOM, false, 3},        {".5", LEVEL_ATOM, true, 0.5},
        {"50_000", LEVEL_ATOM, false, 5e4}, {"1e-1", LEVEL_ATOM, true, 0.1F}};
    int choice = depth == 0 ? 0 : pick(author, 8);
    if (choice == 0)
        return atoms[pick(author, G_N_ELEMENTS(atoms))];
    Term first = number(author, depth - 1);
    if (choice == 1)
        return (Term){arena_printf(author->arena, "-%s", as_operand(author, first, LEVEL_SIGN)),
                      LEVEL_SIGN, first.is_float, held_as(first.is_float, -first.value)};
    Term second = number(author, depth - 1);
    return choice == 2 ? conditional(author, truth(author, depth - 1), first, second)
                       : arithmetic(author, first, second);
}

static Term comparison(const Author *author, int depth)
{
    static const char *const operators[] = {
        "==", "!=", "<", "<=", ">", ">=", "in 0..", "not in 0..<"};
    Term left = number(author, depth);
    Term right = number(author, depth);
    double a = held_as(left.is_float || right.is_float, left.value);
    double b = held_as(left.is_float || right.is_float, right.value);
    bool results[] = {a == b,  a != b, (a < b),          a <= b,
                      (a > b), a >= b, a >= 0 && a <= b, a < 0 || a >= b};
    int choice = pick(author, G_N_ELEMENTS(operators));
    return (Term){arena_printf(author->arena, "%s %s%s", as_operand(author, left, LEVEL_SUM),
                               operators[choice], as_operand(author, right, LEVEL_SUM)),
                  LEVEL_COMPARISON, false, isnan(a) || isnan(b) ? NAN : (double)results[choice]};
}

static Term truth(const Author *author, int depth)
{
    int choice = depth == 0 ? 0 : pick(author, 4);
    if (choice == 0)
        return comparison(author, depth / 2);
    Term left = truth(author, depth - 1);
    if (choice == 1)
        return (Term){arena_printf(author->arena, "not %s", as_operand(author, left, LEVEL_NOT)),
                      LEVEL_NOT, false, 1 - left.value};
    Term right = truth(author, depth - 1);
    bool is_or = choice == 2;
    Level level = is_or ? LEVEL_OR : LEVEL_AND;
    return (Term){arena_printf(author->arena, "%s %s %s", as_operand(author, left, level),
                               is_or ? "or" : "and", as_operand(author, right, level + 1)),
                  level, false,
                  isnan(left.value) || left.value == is_or ? left.value : right.value};
}

Test(expressions, fold_to_what_their_trees_mean)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    int failures = 0;
    for (int trial = 0; trial < TRIAL_COUNT; trial++) {
        g_autoptr(Arena) arena = arena_new();
        Author author = {arena, random};
        Term term = trial % 2 == 0 ? number(&author, DEPTH) : truth(&author, DEPTH);
        const char *text = arena_printf(arena, "const c = %s; agent a { }", term.text);
        g_autoptr(Diagnostics) diagnostics =
            diagnostics_new(source_new(arena, "random.btq", text, strlen(text)));
        g_autoptr(GError) error = NULL;
        const Model *model = model_check(arena, diagnostics, NULL, &error);
        cr_assert_eq(model == NULL, isnan(term.value) != 0, "%s",
                     error != NULL ? error->message : text);
        if (model == NULL) {
            cr_assert(strstr(error->message, "by zero") != NULL ||
                          strstr(error->message, "overflow") != NULL,
                      "%s", error->message);
            failures++;
            continue;
        }
        const Variable *constant = model->constants[0];
        double value =
            term.is_float ? (double)constant->value->real : (double)constant->value->integer;
        cr_assert_eq(constant->type == &float_type, term.is_float, "%s", text);
        cr_assert_eq(value, term.value, "%s gives %g, not %g", text, value, term.value);
    }
    cr_assert(failures > 0 && failures < TRIAL_COUNT / 2, "%d failed", failures);
}
