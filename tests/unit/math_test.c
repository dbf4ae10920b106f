/* The spec's arithmetic against the C library in double precision. */
#include <criterion/criterion.h>
#include <float.h>

#include "btq_math.h"
#include "btq_random.h"

static const float special_values[] = {
    0.0F,       -0.0F,   1,       -1,          2,        -2,        3,
    -3,         0.5F,    -0.5F,   1.5F,        -2.5F,    10,        0x1p-149F,
    -0x1p-149F, FLT_MIN, FLT_MAX, -FLT_MAX,    0x1p23F,  -0x1p24F,  88.72F,
    89,         -103.9F, 0x1p19F, 0.49999997F, INFINITY, -INFINITY, NAN};
enum { SPECIAL_COUNT = sizeof special_values / sizeof *special_values, SAMPLE_COUNT = 200000 };

/* The special values first; then by turns any bit pattern, a game-sized number and a small one. */
static float sample(BtqRandom *random, int number)
{
    if (number < SPECIAL_COUNT)
        return special_values[number];
    BtqFloatBits any = {.bits = (uint32_t)btq_random_bits(random)};
    double centred = 2 * btq_random_fraction(random) - 1;
    return number % 3 == 0 ? any.real : (float)(centred * (number % 3 == 1 ? 100 : 1));
}

static bool is_within(float actual, double exact, double units)
{
    float rounded = (float)exact;
    if (isnan(exact) || isinf(rounded))
        return isnan(exact) ? isnan(actual) : actual == rounded;
    double unit = fmax(ldexp(1, ilogb(fmax(fabs(exact), FLT_MIN)) - 23), 0x1p-149);
    return fabs(actual - exact) <= units * unit;
}

static void check_unary(float (*ours)(float), double (*exact)(double), double units)
{
    BtqRandom random = {1};
    for (int i = 0; i < SAMPLE_COUNT; i++) {
        float x = sample(&random, i);
        if (!is_within(ours(x), exact(x), units))
            cr_assert_fail("at %a: %a, not %a", x, ours(x), exact(x));
    }
}

static void check_binary(float (*ours)(float, float), double (*exact)(double, double), double units)
{
    BtqRandom random = {2};
    for (int i = 0; i < SAMPLE_COUNT; i++) {
        float a = sample(&random, i / SPECIAL_COUNT);
        float b = sample(&random, i % (4 * SPECIAL_COUNT));
        if (!is_within(ours(a, b), exact(a, b), units))
            cr_assert_fail("at %a, %a: %a, not %a", a, b, ours(a, b), exact(a, b));
    }
}

Test(math, sine_and_cosine_are_within_one_unit)
{
    check_unary(btq_sin, sin, 1);
    check_unary(btq_cos, cos, 1);
}

Test(math, powers_logarithms_and_angles_are_nearly_always_the_nearest_float)
{
    check_unary(btq_exp, exp, 0.51);
    check_unary(btq_log, log, 0.51);
    check_unary(btq_sqrt, sqrt, 0.5);
    check_binary(btq_pow, pow, 0.51);
    check_binary(btq_atan2, atan2, 0.51);
}

Test(math, whole_powers_are_exact)
{
    for (int base = -15; base <= 15; base++) {
        int32_t product = 1;
        for (int power = 0; power <= 6; power++, product *= base)
            cr_assert_eq(btq_pow((float)base, (float)power), (float)product);
    }
}

Test(math, rounding_is_exact)
{
    check_unary(btq_floor, floor, 0);
    check_unary(btq_ceil, ceil, 0);
    check_unary(btq_round, round, 0);
}

static double floored_remainder(double a, double b)
{
    double rest = fmod(a, b);
    if (rest != 0 && (rest < 0) != (b < 0))
        rest += b;
    return (float)rest == b ? 0 : rest;
}

static double floored_quotient(double a, double b)
{
    return floor(a / b);
}

Test(math, float_division_rounds_down)
{
    check_binary(btq_modulo_float, floored_remainder, 0.5);
    check_binary(btq_floor_divide_float, floored_quotient, 0.5);
    cr_assert_eq(btq_modulo_float(-1e-10F, 360), 0);
}

Test(math, integer_division_rounds_down)
{
    const int32_t values[] = {INT32_MIN, INT32_MIN + 1, -9,       -8, -7, -2, -1, 0, 1, 2, 3, 7, 8,
                              9,         1 << 30,       INT32_MAX};
    const size_t count = sizeof values / sizeof *values;
    for (size_t i = 0; i < count * count; i++) {
        int32_t a = values[i / count];
        int32_t b = values[i % count];
        if (b == 0 || (a == INT32_MIN && b == -1))
            continue;
        double quotient = floored_quotient(a, b);
        cr_assert_eq(btq_floor_divide_int(a, b), quotient, "%d div %d", a, b);
        cr_assert_eq(btq_modulo_int(a, b), a - quotient * b, "%d %% %d", a, b);
    }
}

Test(math, only_numbers_in_range_fit_an_integer)
{
    cr_assert(btq_fits_int(-0x1p31F));
    cr_assert(btq_fits_int(nextafterf(0x1p31F, 0)));
    cr_assert_not(btq_fits_int(0x1p31F));
    cr_assert_not(btq_fits_int(nextafterf(-0x1p31F, -INFINITY)));
    cr_assert_not(btq_fits_int(NAN));
}

Test(math, a_nan_is_not_hidden_by_sign_or_by_a_bound)
{
    cr_assert(isnan(btq_sign_float(NAN)));
    cr_assert(isnan(btq_min_float(NAN, 1)));
    cr_assert(isnan(btq_max_float(NAN, 1)));
    cr_assert_eq(btq_sign_float(-0.25F), -1);
    cr_assert_eq(btq_sign_int(INT32_MIN), -1);
}
