/* The checks that keep a spec from crashing or hanging. A failed one jumps straight out of the
 * episode, which spares the generated code an error test after every call. */
#ifndef BTQ_CHECKS_H
#define BTQ_CHECKS_H

#include <stdarg.h>
#include <stdio.h>

__attribute__((noreturn, cold, format(printf, 3, 4))) BTQ_APART void
btq_fail(BtqGame *game, uint32_t place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(game->fault.message, sizeof game->fault.message, format, arguments);
    va_end(arguments);
    game->fault.place = place;
    game->fault.tick = game->now;
    longjmp(*game->escape, 1);
}

BTQ_INLINE void btq_refuel(BtqGame *game)
{
    if (BTQ_HAS_LOOPS)
        game->fuel = BTQ_LOOP_LIMIT;
}

BTQ_INLINE void btq_iterate(BtqGame *game, uint32_t place)
{
    if (BTQ_RARELY(--game->fuel < 0))
        btq_fail(game, place,
                 "this does not end within the limit of 10 million loop iterations in "
                 "one turn");
}

BTQ_INLINE int32_t btq_fit(BtqGame *game, int64_t result, int32_t left, const char *symbol,
                           int32_t right, uint32_t place)
{
    if (BTQ_RARELY(result != (int32_t)result))
        btq_fail(game, place, "integer overflow: %d %s %d does not fit in 32 bits", left, symbol,
                 right);
    return (int32_t)result;
}

BTQ_INLINE int32_t btq_add(BtqGame *game, int32_t left, int32_t right, uint32_t place)
{
    return btq_fit(game, (int64_t)left + right, left, "+", right, place);
}

BTQ_INLINE int32_t btq_subtract(BtqGame *game, int32_t left, int32_t right, uint32_t place)
{
    return btq_fit(game, (int64_t)left - right, left, "-", right, place);
}

BTQ_INLINE int32_t btq_multiply(BtqGame *game, int32_t left, int32_t right, uint32_t place)
{
    return btq_fit(game, (int64_t)left * right, left, "*", right, place);
}

BTQ_INLINE int32_t btq_negate(BtqGame *game, int32_t value, uint32_t place)
{
    return btq_subtract(game, 0, value, place);
}

BTQ_INLINE int32_t btq_abs(BtqGame *game, int32_t value, uint32_t place)
{
    if (BTQ_RARELY(value == INT32_MIN))
        btq_fail(game, place, "integer overflow: abs(%d) does not fit in 32 bits", value);
    return abs(value);
}

BTQ_INLINE int32_t btq_div(BtqGame *game, int32_t left, int32_t right, uint32_t place)
{
    if (BTQ_RARELY(right == 0))
        btq_fail(game, place, "division by zero: %d div 0", left);
    if (BTQ_RARELY(right == -1))
        return btq_fit(game, -(int64_t)left, left, "div", right, place);
    return btq_floor_divide_int(left, right);
}

BTQ_INLINE int32_t btq_modulo(BtqGame *game, int32_t left, int32_t right, uint32_t place)
{
    if (BTQ_RARELY(right == 0))
        btq_fail(game, place, "division by zero: %d %% 0", left);
    return BTQ_RARELY(right == -1) ? 0 : btq_modulo_int(left, right);
}

BTQ_INLINE float btq_divisor(BtqGame *game, float left, const char *symbol, float right,
                             uint32_t place)
{
    if (BTQ_RARELY(right == 0))
        btq_fail(game, place, "division by zero: %g %s 0", (double)left, symbol);
    return right;
}

BTQ_INLINE float btq_divide(BtqGame *game, float left, float right, uint32_t place)
{
    return left / btq_divisor(game, left, "/", right, place);
}

BTQ_INLINE float btq_real_div(BtqGame *game, float left, float right, uint32_t place)
{
    return btq_floor_divide_float(left, btq_divisor(game, left, "div", right, place));
}

BTQ_INLINE float btq_real_modulo(BtqGame *game, float left, float right, uint32_t place)
{
    return btq_modulo_float(left, btq_divisor(game, left, "%", right, place));
}

BTQ_INLINE int32_t btq_to_int(BtqGame *game, float value, uint32_t place)
{
    if (BTQ_RARELY(!btq_fits_int(value)))
        btq_fail(game, place, "integer overflow: %g does not fit in an int", (double)value);
    return (int32_t)value;
}

BTQ_INLINE bool btq_in_range(int32_t value, int32_t low, int32_t high)
{
    return (value >= low) & (value <= high);
}

BTQ_INLINE int32_t btq_ranged(BtqGame *game, int32_t value, int32_t low, int32_t high,
                              const char *what, uint32_t place)
{
    if (BTQ_RARELY(value < low || value > high))
        btq_fail(game, place, "%s would be %d, which is outside its range %d..%d", what, value, low,
                 high);
    return value;
}

BTQ_INLINE int32_t btq_index(BtqGame *game, int32_t index, int32_t length, uint32_t place)
{
    if (BTQ_RARELY((uint32_t)index >= (uint32_t)length))
        btq_fail(game, place, "index %d is out of range 0..%d", index, length - 1);
    return index;
}

BTQ_INLINE int32_t btq_somebody(BtqGame *game, int32_t handle, uint32_t place)
{
    if (BTQ_RARELY(handle == BTQ_NOBODY))
        btq_fail(game, place, "this is nobody, where an agent is needed");
    return handle;
}

BTQ_INLINE float btq_observable(BtqGame *game, float value, const char *name, uint32_t place)
{
    if (BTQ_RARELY(isnan(value)))
        btq_fail(game, place, "the observation '%s' is NaN (not a number)", name);
    return value;
}

BTQ_INLINE float btq_finite_score(BtqGame *game, float value, uint32_t place)
{
    if (BTQ_RARELY(!isfinite(value)))
        btq_fail(game, place, "the score is %g, which is not finite", (double)value);
    return value;
}

#endif
