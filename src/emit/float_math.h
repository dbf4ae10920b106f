/* Arithmetic on floats that gives the same bits with every compiler, and needs no library. */
#ifndef BTQ_FLOAT_MATH_DEFINED
#define BTQ_FLOAT_MATH_DEFINED

#include <stdbool.h>
#include <stdint.h>

#if defined(__GNUC__) || defined(__clang__)
#define BTQ_MAYBE_UNUSED __attribute__((unused))
#else
#define BTQ_MAYBE_UNUSED
#endif

/* A product is stored, so that it is not fused with a sum and rounded differently. */
BTQ_MAYBE_UNUSED static inline float btq_product(float a, float b)
{
    volatile float product = a * b;
    return product;
}

BTQ_MAYBE_UNUSED static inline float btq_infinity(void)
{
    return btq_product(3e38f, 3e38f);
}

BTQ_MAYBE_UNUSED static inline bool btq_equal(float a, float b)
{
    return a <= b && b <= a;
}

BTQ_MAYBE_UNUSED static inline float btq_floor_quotient(float a, float b)
{
    double quotient = (double)a / (double)b;
    if (quotient > -4e15 && quotient < 4e15) {
        double cut = (double)(int64_t)quotient;
        quotient = cut > quotient ? cut - 1 : cut;
    }
    return (float)quotient;
}

/* Newton's method comes down to the root in doubles, close enough to round exactly. */
BTQ_MAYBE_UNUSED static inline float btq_square_root(float value)
{
    double root = 1, square = (double)value;
    if (!(value > 0 && value <= 3.4028235e38f))
        return value < 0 ? btq_infinity() * 0 : value;
    while (root * root > square)
        root /= 4;
    while (root * root < square)
        root *= 2;
    for (int step = 0; step < 7; step++)
        root = (root + square / root) / 2;
    return (float)root;
}
#endif
