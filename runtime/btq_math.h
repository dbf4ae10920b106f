/* The arithmetic of a spec, on 32-bit integers and binary32. It uses only operations that IEEE 754
 * defines exactly, never the C library's own approximations, so a seed gives the same game with
 * every compiler and processor. Each function is a range reduction and a Taylor series, mostly in
 * double precision, and is within one unit in the last place. */
#ifndef BTQ_MATH_H
#define BTQ_MATH_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

/* A fused multiply-add rounds differently. This holds for the rest of the including file too. */
#if defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#elif defined(__GNUC__) && defined(__FP_FAST_FMAF)
#pragma GCC optimize("fp-contract=off")
#endif

#define BTQ_PI 3.14159265358979323846
#define BTQ_LN_2 0.69314718055994530942

typedef union {
    float real;
    uint32_t bits;
} BtqFloatBits;

typedef union {
    double real;
    uint64_t bits;
} BtqDoubleBits;

/* Integers. The caller has ruled out a divisor of zero, and INT32_MIN by -1. */

static inline int32_t btq_min_int(int32_t a, int32_t b)
{
    return b < a ? b : a;
}

static inline int32_t btq_max_int(int32_t a, int32_t b)
{
    return b > a ? b : a;
}

static inline int32_t btq_sign_int(int32_t value)
{
    return (value > 0) - (value < 0);
}

static inline int32_t btq_floor_divide_int(int32_t a, int32_t b)
{
    if (b > 0) {
        /* Complementing a negative dividend, and then the quotient, rounds down. */
        int32_t flip = -(int32_t)(a < 0);
        return (int32_t)((uint32_t)(a ^ flip) / (uint32_t)b) ^ flip;
    }
    return a / b - (a % b > 0);
}

/* Takes the sign of `b`. */
static inline int32_t btq_modulo_int(int32_t a, int32_t b)
{
    if (b > 0 && (b & (b - 1)) == 0)
        return a & (b - 1);
    return (int32_t)(a - (int64_t)btq_floor_divide_int(a, b) * b);
}

/* Exact operations on floats. */

static inline float btq_min_float(float a, float b)
{
    return b < a ? b : a;
}

static inline float btq_max_float(float a, float b)
{
    return b > a ? b : a;
}

static inline float btq_abs_float(float value)
{
    return fabsf(value);
}

/* A zero or a NaN stays what it is. */
static inline float btq_sign_float(float value)
{
    if (value > 0)
        return 1.0F;
    return value < 0 ? -1.0F : value;
}

/* Whether cutting toward zero gives a 32-bit integer. A NaN does not. */
static inline bool btq_fits_int(float value)
{
    return value >= -0x1p31F && value < 0x1p31F;
}

/* From 2^23 up every float is whole. A zero from these three is always positive. */
static inline float btq_floor(float value)
{
    if (!(fabsf(value) < 0x1p23F))
        return value;
    int32_t cut = (int32_t)value;
    return (float)(cut - ((float)cut > value));
}

static inline float btq_ceil(float value)
{
    if (!(fabsf(value) < 0x1p23F))
        return value;
    int32_t cut = (int32_t)value;
    return (float)(cut + ((float)cut < value));
}

/* Halves go away from zero. */
static inline float btq_round(float value)
{
    if (!(fabsf(value) < 0x1p23F))
        return value;
    int32_t cut = (int32_t)value;
    float rest = value - (float)cut;
    return (float)(cut + (rest >= 0.5F) - (rest <= -0.5F));
}

/* For a magnitude below 2^63. */
static inline double btq_floor_double(double value)
{
    int64_t cut = (int64_t)value;
    return (double)(cut - ((double)cut > value));
}

static inline float btq_floor_divide_float(float a, float b)
{
    double quotient = (double)a / b;
    return (float)(fabs(quotient) < 0x1p52 ? btq_floor_double(quotient) : quotient);
}

/* Takes the sign of `b` and is always nearer zero: a remainder that would round to `b` is 0. */
static inline float btq_modulo_float(float a, float b)
{
    double quotient = (double)a / b;
    float rest;
    if (fabs(quotient) < 0x1p24 && quotient != 0) {
        rest = (float)(a - btq_floor_double(quotient) * b);
    } else {
        rest = fmodf(a, b); /* exact in every C library */
        if (rest != 0 && (rest < 0) != (b < 0))
            rest += b;
    }
    return rest == b || rest == 0 ? 0.0F : rest;
}

static inline float btq_sqrt(float value)
{
    return value >= 0 ? sqrtf(value) : NAN;
}

/* Sine and cosine. */

/* An angle as whole quarter turns and at most an eighth of a turn more or less. */
typedef struct {
    uint32_t quarters;
    double rest;
} BtqAngle;

/* Multiplies by just those 96 bits of 2/pi that matter to a number of this size (Payne and Hanek).
 * The angle is finite and at least 2^19. */
static inline BtqAngle btq_reduce_huge_angle(float angle)
{
    static const uint32_t two_over_pi[] = {0x00000000, 0xA2F9836E, 0x4E441529, 0xFC2757D1,
                                           0xF534DDC0, 0xDB629599, 0x3C439041, 0xFE5163AB};
    BtqFloatBits parts = {angle};
    uint64_t mantissa = (parts.bits & 0x7FFFFF) | 0x800000;
    uint32_t first_bit = (parts.bits >> 23) - 120;
    uint64_t products[3];
    for (uint32_t i = 0; i < 3; i++) {
        const uint32_t *words = &two_over_pi[first_bit / 32 + i];
        uint64_t pair = (uint64_t)words[0] << 32 | words[1];
        products[i] = mantissa * (uint32_t)(pair >> (32 - first_bit % 32));
    }
    const uint64_t half = UINT64_C(1) << 61; /* of a quarter turn */
    uint64_t turns = (products[0] << 32) + products[1] + (products[2] >> 32) + half;
    int64_t rest = (int64_t)(turns & (2 * half - 1)) - (int64_t)half;
    BtqAngle reduced = {(uint32_t)(turns >> 62), (double)rest * (BTQ_PI * 0x1p-63)};
    return reduced;
}

/* The sine of `angle`, which is not negative, plus some quarter turns. */
static inline float btq_turned_sine(float angle, uint32_t quarters)
{
    BtqAngle reduced;
    if (angle < 0x1p19F) {
        /* Pi/2 is split so that the first product is exact. */
        int32_t whole = (int32_t)(angle * (2 / BTQ_PI) + 0.5);
        reduced.quarters = (uint32_t)whole;
        reduced.rest = (angle - whole * 0x1.921fb544p0) - whole * 0x1.0b4611a626331p-34;
    } else if (angle < INFINITY) {
        reduced = btq_reduce_huge_angle(angle);
    } else {
        return NAN;
    }
    /* A table picks the series, because a branch on the quadrant is hard to predict. */
    static const double series[2][5] = {
        {-1.0 / 6, 1.0 / 120, -1.0 / 5040, 1.0 / 362880, -1.0 / 39916800},
        {-1.0 / 2, 1.0 / 24, -1.0 / 720, 1.0 / 40320, -1.0 / 3628800}};
    static const double signs[2] = {1, -1};
    quarters += reduced.quarters;
    const double *terms = series[quarters & 1];
    const double leads[2] = {reduced.rest, 1};
    double square = reduced.rest * reduced.rest;
    double fourth = square * square;
    double tail = (terms[1] + square * terms[2]) + fourth * (terms[3] + square * terms[4]);
    double lead = leads[quarters & 1] * signs[quarters >> 1 & 1];
    return (float)(lead * ((1 + square * terms[0]) + fourth * tail));
}

/* Small angles, the common case in a physics step, need neither reduction nor doubles. */
#define BTQ_SMALL_ANGLE 0.3F

/* For a number or a vector. The sine's last term absorbs the next of the series. */
#define BTQ_SMALL_SINE(angle, square)                                                              \
    ((angle) - ((angle) * (square)) * (0.16666649F - (square)*0.00831538F))
#define BTQ_SMALL_COSINE(square)                                                                   \
    (1 - ((square)*0.5F - ((square) * (square)) * (1.0F / 24 - (square) * (1.0F / 720))))

static inline float btq_sin(float angle)
{
    if (fabsf(angle) < BTQ_SMALL_ANGLE) {
        return BTQ_SMALL_SINE(angle, angle * angle);
    }
    return btq_turned_sine(fabsf(angle), angle < 0 ? 2 : 0);
}

static inline float btq_cos(float angle)
{
    if (fabsf(angle) < BTQ_SMALL_ANGLE) {
        return BTQ_SMALL_COSINE(angle * angle);
    }
    return btq_turned_sine(fabsf(angle), 1);
}

/* Powers and logarithms. */

static inline float btq_exp_double(double power)
{
    if (!(power < 89))
        return power > 0 ? INFINITY : NAN;
    if (power < -105)
        return 0;
    int32_t twos = (int32_t)(power * (1 / BTQ_LN_2) + 256.5) - 256;
    double rest = power - twos * BTQ_LN_2;
    double square = rest * rest;
    double low = (1 + rest) + square * (1.0 / 2 + rest * (1.0 / 6));
    double middle = (1.0 / 24 + rest * (1.0 / 120)) + square * (1.0 / 720 + rest * (1.0 / 5040));
    double high = 1.0 / 40320 + rest * (1.0 / 362880);
    double fourth = square * square;
    BtqDoubleBits scale = {.bits = (uint64_t)(twos + 1023) << 52};
    return (float)((low + fourth * (middle + fourth * high)) * scale.real);
}

/* 1 + s/3 + s^2/5 + ..., which serves both the logarithm and the arctangent; |s| < 0.04. */
static inline double btq_odd_reciprocal_series(double s)
{
    double square = s * s;
    double low = (1 + s * (1.0 / 3)) + square * (1.0 / 5 + s * (1.0 / 7));
    double high = (1.0 / 9 + s * (1.0 / 11)) + square * (1.0 / 13 + s * (1.0 / 15));
    return low + (square * square) * high;
}

static inline double btq_log_double(float value)
{
    if (!(value > 0))
        return value == 0 ? -INFINITY : NAN;
    if (value == INFINITY)
        return INFINITY;
    /* Takes out a power of two, leaving a number between the square roots of 1/2 and 2. */
    const uint64_t root_of_half = UINT64_C(0x3FE6A09E667F3BCD);
    BtqDoubleBits parts = {value};
    int32_t twos = (int32_t)((parts.bits + (UINT64_C(1023) << 52) - root_of_half) >> 52) - 1023;
    parts.bits -= (uint64_t)twos << 52;
    double ratio = (parts.real - 1) / (parts.real + 1);
    return twos * BTQ_LN_2 + 2 * ratio * btq_odd_reciprocal_series(ratio * ratio);
}

static inline float btq_exp(float power)
{
    return btq_exp_double(power);
}

static inline float btq_log(float value)
{
    return (float)btq_log_double(value);
}

/* The special cases are those of C. */
static inline float btq_pow(float base, float power)
{
    if (power == 2)
        return base * base;
    if (power == 0 || base == 1 || (base == -1 && fabsf(power) == INFINITY))
        return 1;
    float size = btq_exp_double(power * btq_log_double(fabsf(base)));
    if (!signbit(base))
        return size;
    if (btq_floor(power) != power)
        return base == 0 || base == -INFINITY ? size : NAN;
    bool is_odd = fabsf(power) < 0x1p24F && (int32_t)power % 2 != 0;
    return is_odd ? -size : size;
}

/* The arctangent of small / large, where 0 <= small <= large. */
static inline double btq_octant_angle(double small, double large)
{
    if (large == 0 || large == INFINITY)
        return small == INFINITY ? BTQ_PI / 4 : 0;
    /* Turns back by the nearest of 0, pi/8 and pi/4, whose tangents these are. */
    static const double tangents[3] = {0, 0.41421356237309504880, 1};
    int32_t eighths = (small > 0.198912 * large) + (small > 0.668179 * large);
    double ratio = (small - tangents[eighths] * large) / (large + tangents[eighths] * small);
    return eighths * (BTQ_PI / 8) + ratio * btq_odd_reciprocal_series(-ratio * ratio);
}

static inline float btq_atan2(float y, float x)
{
    if (isnan(x) || isnan(y))
        return NAN;
    float across = fabsf(x);
    float up = fabsf(y);
    double angle = btq_octant_angle(btq_min_float(across, up), btq_max_float(across, up));
    if (up > across)
        angle = BTQ_PI / 2 - angle;
    if (signbit(x))
        angle = BTQ_PI - angle;
    return (float)(signbit(y) ? -angle : angle);
}

#endif
