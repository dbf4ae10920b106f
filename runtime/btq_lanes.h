/* The language's operations on many episodes at once, one to a vector lane. A bool is a mask: all
 * ones or all zeros. Each operation gives exactly what its scalar twin does, and is harmless on
 * the leftovers in a lane that is switched off.
 *
 * The number of lanes is fixed, and the processor only decides how many vectors they make, so the
 * results are the same on every one. */
#ifndef BTQ_LANES_H
#define BTQ_LANES_H

#define BTQ_FOUR_LANES(each, first) each(first), each(first + 1), each(first + 2), each(first + 3)
#if defined(__AVX512F__)
#define BTQ_WIDTH 16
#define BTQ_EACH_LANE(each)                                                                        \
    {                                                                                              \
        BTQ_FOUR_LANES(each, 0), BTQ_FOUR_LANES(each, 4), BTQ_FOUR_LANES(each, 8),                 \
            BTQ_FOUR_LANES(each, 12)                                                               \
    }
#elif defined(__AVX2__)
#define BTQ_WIDTH 8
#define BTQ_EACH_LANE(each)                                                                        \
    {                                                                                              \
        BTQ_FOUR_LANES(each, 0), BTQ_FOUR_LANES(each, 4)                                           \
    }
#else
#define BTQ_WIDTH 4
#define BTQ_EACH_LANE(each)                                                                        \
    {                                                                                              \
        BTQ_FOUR_LANES(each, 0)                                                                    \
    }
#endif

enum { BTQ_LANE_COUNT = 32, BTQ_GROUP_COUNT = BTQ_LANE_COUNT / BTQ_WIDTH };

typedef int32_t BtqInts __attribute__((vector_size(4 * BTQ_WIDTH)));
typedef uint32_t BtqBits __attribute__((vector_size(4 * BTQ_WIDTH)));
typedef float BtqFloats __attribute__((vector_size(4 * BTQ_WIDTH)));
typedef double BtqDoubles __attribute__((vector_size(8 * BTQ_WIDTH)));

/* Where one number of the world lies in a World. */
typedef struct {
    uint32_t offset;
    bool is_bool;
} BtqLeaf;

/* One vector's worth of episodes. */
typedef struct {
    BtqInts leaves[BTQ_LEAF_COUNT + 1];
    BtqInts counter, key; /* of the dice */
    BtqInts now;
    BtqInts has_ended, is_between_ticks;
    BtqFloats reward; /* of the latest tick */
    BtqDoubles earned;
} BtqLanes;

typedef struct {
    BtqInts inputs[BTQ_MOST_OBSERVATIONS];
    BtqInts state;
    BtqInts available[BTQ_MOST_ACTIONS];
} BtqLaneView;

BTQ_INLINE BtqInts btq_ints(int32_t value)
{
    return (BtqInts){0} + value;
}

BTQ_INLINE BtqFloats btq_floats(float value)
{
    return value - (BtqFloats){0};
}

/* Bit N is set where lane N's mask is. */
BTQ_INLINE uint32_t btq_lanes_bits(BtqInts mask)
{
#if BTQ_WIDTH == 8
    return (uint32_t)__builtin_ia32_movmskps256((BtqFloats)mask);
#elif BTQ_WIDTH == 4 && defined(__SSE__)
    return (uint32_t)__builtin_ia32_movmskps((BtqFloats)mask);
#elif BTQ_WIDTH == 16 && defined(__AVX512DQ__)
    return __builtin_ia32_cvtd2mask512(mask);
#else
    uint32_t bits = 0;
    for (int lane = 0; lane < BTQ_WIDTH; lane++)
        bits |= (uint32_t)mask[lane] & 1U << lane;
    return bits;
#endif
}

BTQ_INLINE BtqFloats btq_pick_floats(BtqInts mask, BtqFloats chosen, BtqFloats other)
{
#if BTQ_WIDTH == 8
    return __builtin_ia32_blendvps256(other, chosen, (BtqFloats)mask);
#else
    return (BtqFloats)((mask & (BtqInts)chosen) | (~mask & (BtqInts)other));
#endif
}

BTQ_INLINE BtqInts btq_pick_ints(BtqInts mask, BtqInts chosen, BtqInts other)
{
    return (BtqInts)btq_pick_floats(mask, (BtqFloats)chosen, (BtqFloats)other);
}

/* Writing one element in memory would stall the next load of the whole vector. */
BTQ_INLINE void btq_lanes_set(BtqInts *vector, int lane, int32_t value)
{
#define BTQ_NUMBER(each) each
    const BtqInts numbers = BTQ_EACH_LANE(BTQ_NUMBER);
#undef BTQ_NUMBER
    *vector = btq_pick_ints(numbers == lane, btq_ints(value), *vector);
}

BTQ_INLINE BtqInts btq_lanes_gather(const int32_t *table, uint32_t length, BtqInts index)
{
    BtqInts safe = index & ((BtqBits)index < length);
#define BTQ_ENTRY(lane) table[safe[lane]]
    return (BtqInts)BTQ_EACH_LANE(BTQ_ENTRY);
#undef BTQ_ENTRY
}

/* Integers wrap around here; the generated code asks separately whether they did. */

BTQ_INLINE BtqInts btq_lanes_add(BtqInts left, BtqInts right)
{
    return (BtqInts)((BtqBits)left + (BtqBits)right);
}

BTQ_INLINE BtqInts btq_lanes_subtract(BtqInts left, BtqInts right)
{
    return (BtqInts)((BtqBits)left - (BtqBits)right);
}

BTQ_INLINE BtqInts btq_lanes_multiply(BtqInts left, BtqInts right)
{
    return (BtqInts)((BtqBits)left * (BtqBits)right);
}

BTQ_INLINE BtqInts btq_lanes_add_fails(BtqInts left, BtqInts right)
{
    BtqInts sum = btq_lanes_add(left, right);
    return ((left ^ sum) & (right ^ sum)) >> 31;
}

BTQ_INLINE BtqInts btq_lanes_subtract_fails(BtqInts left, BtqInts right)
{
    return ((left ^ right) & (left ^ btq_lanes_subtract(left, right))) >> 31;
}

BTQ_HELPER BtqInts btq_lanes_multiply_fails(BtqInts left, BtqInts right)
{
    BtqInts fails = {0};
    for (int lane = 0; lane < BTQ_WIDTH; lane++) {
        int64_t product = (int64_t)left[lane] * right[lane];
        fails[lane] = -(product != (int32_t)product);
    }
    return fails;
}

BTQ_INLINE BtqInts btq_lanes_div_fails(BtqInts left, BtqInts right)
{
    return (right == 0) | ((right == -1) & (left == INT32_MIN));
}

BTQ_HELPER BtqInts btq_lanes_div(BtqInts left, BtqInts right)
{
    right = btq_pick_ints(btq_lanes_div_fails(left, right), btq_ints(1), right);
    for (int lane = 0; lane < BTQ_WIDTH; lane++)
        left[lane] = btq_floor_divide_int(left[lane], right[lane]);
    return left;
}

/* By a positive constant. */
BTQ_INLINE BtqInts btq_lanes_div_by(BtqInts left, uint32_t divisor)
{
    BtqInts flip = left >> 31;
    return (BtqInts)((BtqBits)(left ^ flip) / divisor) ^ flip;
}

BTQ_INLINE BtqInts btq_lanes_min(BtqInts left, BtqInts right)
{
    return btq_pick_ints(right < left, right, left);
}

BTQ_INLINE BtqInts btq_lanes_max(BtqInts left, BtqInts right)
{
    return btq_pick_ints(right > left, right, left);
}

BTQ_INLINE BtqInts btq_lanes_sign(BtqInts value)
{
    return (value < 0) - (value > 0);
}

BTQ_INLINE BtqFloats btq_lanes_widen(BtqInts value)
{
    return __builtin_convertvector(value, BtqFloats);
}

BTQ_INLINE BtqFloats btq_lanes_min_float(BtqFloats left, BtqFloats right)
{
    return btq_pick_floats(right < left, right, left);
}

BTQ_INLINE BtqFloats btq_lanes_max_float(BtqFloats left, BtqFloats right)
{
#if BTQ_WIDTH == 8
    return __builtin_ia32_maxps256(right, left);
#else
    return btq_pick_floats(right > left, right, left);
#endif
}

BTQ_INLINE BtqFloats btq_lanes_abs_float(BtqFloats value)
{
    return (BtqFloats)((BtqInts)value & INT32_MAX);
}

BTQ_INLINE BtqFloats btq_lanes_sign_float(BtqFloats value)
{
    return btq_pick_floats(value > 0, btq_floats(1),
                           btq_pick_floats(value < 0, btq_floats(-1), value));
}

BTQ_INLINE BtqInts btq_lanes_is_finite(BtqFloats value)
{
    return btq_lanes_abs_float(value) < INFINITY;
}

BTQ_INLINE BtqInts btq_lanes_is_nan(BtqFloats value)
{
    return ~(value <= INFINITY);
}

BTQ_INLINE BtqInts btq_lanes_fits_int(BtqFloats value)
{
    return (value >= -0x1p31F) & (value < 0x1p31F);
}

BTQ_INLINE BtqInts btq_lanes_truncate(BtqFloats value)
{
    return __builtin_convertvector((BtqFloats)((BtqInts)value & btq_lanes_fits_int(value)),
                                   BtqInts);
}

BTQ_INLINE BtqInts btq_lanes_floor(BtqFloats value)
{
    BtqInts cut = btq_lanes_truncate(value);
    return cut + (btq_lanes_widen(cut) > value);
}

BTQ_INLINE BtqInts btq_lanes_ceil(BtqFloats value)
{
    BtqInts cut = btq_lanes_truncate(value);
    return cut - (btq_lanes_widen(cut) < value);
}

BTQ_INLINE BtqInts btq_lanes_round(BtqFloats value)
{
    BtqInts cut = btq_lanes_truncate(value);
    BtqFloats rest = value - btq_lanes_widen(cut);
    return cut - (rest >= 0.5F) + (rest <= -0.5F);
}

/* The long functions go lane by lane. Their calls overlap, which one episode's cannot. */

BTQ_INLINE BtqFloats btq_lanes_map(float (*function)(float), BtqFloats value)
{
    for (int lane = 0; lane < BTQ_WIDTH; lane++)
        value[lane] = function(value[lane]);
    return value;
}

BTQ_INLINE BtqFloats btq_lanes_map_pair(float (*function)(float, float), BtqFloats left,
                                        BtqFloats right)
{
    for (int lane = 0; lane < BTQ_WIDTH; lane++)
        left[lane] = function(left[lane], right[lane]);
    return left;
}

BTQ_INLINE bool btq_lanes_are_small_angles(BtqFloats angle)
{
    return btq_lanes_bits(~(btq_lanes_abs_float(angle) < BTQ_SMALL_ANGLE)) == 0;
}

BTQ_APART BtqFloats btq_lanes_any_sine(BtqFloats angle)
{
    return btq_lanes_map(btq_sin, angle);
}

BTQ_APART BtqFloats btq_lanes_any_cosine(BtqFloats angle)
{
    return btq_lanes_map(btq_cos, angle);
}

BTQ_INLINE BtqFloats btq_lanes_sin(BtqFloats angle)
{
    return btq_lanes_are_small_angles(angle) ? BTQ_SMALL_SINE(angle, angle * angle)
                                             : btq_lanes_any_sine(angle);
}

BTQ_INLINE BtqFloats btq_lanes_cos(BtqFloats angle)
{
    return btq_lanes_are_small_angles(angle) ? BTQ_SMALL_COSINE(angle * angle)
                                             : btq_lanes_any_cosine(angle);
}

/* Dice. Only the lanes that roll move their counter on. */

BTQ_INLINE BtqInts btq_lanes_advance(BtqInts counter, BtqInts rolling)
{
    return (BtqInts)((BtqBits)counter + ((BtqBits)rolling & BTQ_DICE_STEP));
}

BTQ_INLINE BtqInts btq_lanes_roll(BtqInts counter, BtqInts key)
{
    BtqBits bits = (BtqBits)counter;
    BTQ_SCRAMBLE(bits, (BtqBits)key);
    return (BtqInts)bits;
}

BTQ_INLINE BtqInts btq_lanes_below(BtqInts roll, BtqInts count)
{
    return (BtqInts)BTQ_SCALE((BtqBits)roll, (BtqBits)count);
}

BTQ_INLINE BtqFloats btq_lanes_fraction(BtqInts roll)
{
    return btq_lanes_widen((BtqInts)((BtqBits)roll >> 8)) * 0x1p-24F;
}

BTQ_INLINE BtqInts btq_lanes_chance(BtqInts roll, BtqFloats probability)
{
    BtqFloats share =
        btq_lanes_min_float(btq_lanes_max_float(btq_floats(0), probability), btq_floats(1));
    return (BtqInts)((BtqBits)roll >> 2) < __builtin_convertvector(share * 0x1p30F, BtqInts);
}

BTQ_APART BtqFloats btq_lanes_standard_normal(BtqInts first, BtqInts second)
{
    BtqFloats result = {0};
    for (int lane = 0; lane < BTQ_WIDTH; lane++)
        result[lane] = btq_standard_normal((uint32_t)first[lane], (uint32_t)second[lane]);
    return result;
}

BTQ_INLINE void btq_lanes_earn(BtqLanes *lanes, BtqFloats amount)
{
    lanes->earned += __builtin_convertvector(amount, BtqDoubles);
}

#endif
