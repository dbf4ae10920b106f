/* The first thing that a generated simulator includes. The order of the rest is: the spec's types,
 * btq_game.h, the spec's code, btq_simulator.h. All of it is one translation unit, so the C
 * compiler fits the episode loop and the learner to the spec. */
#ifndef BTQ_PRELUDE_H
#define BTQ_PRELUDE_H

/* First, since it turns off fused multiply-add for all that follows. */
#include "btq_math.h"

#include <math.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#include "btq_dice.h"
#include "btq_grid.h"
#include "btq_random.h"
#include "btq_stepping.h"
#include "btq_table.h"

/* A C compiler's time grows much faster than the size of a function. So a large spec's functions
 * are kept apart, and one that is huge on its own is not optimized. */
#ifdef BTQ_IS_LARGE
#define BTQ_HELPER static __attribute__((noinline, unused))
#define BTQ_INLINE static inline __attribute__((unused))
#else
#define BTQ_HELPER static inline __attribute__((unused))
#define BTQ_INLINE static inline __attribute__((always_inline, unused))
#endif
#ifdef __clang__
#define BTQ_HUGE __attribute__((optnone, noinline))
#else
#define BTQ_HUGE __attribute__((optimize("O0", "fp-contract=off"), noinline))
#endif
#define BTQ_APART static __attribute__((noinline, unused))
/* Clang unrolls short loops by itself, and warns where it is asked to and cannot. */
#ifdef __clang__
#define BTQ_UNROLL
#else
#define BTQ_UNROLL _Pragma("GCC unroll 4")
#endif
#define BTQ_RARELY(condition) __builtin_expect(!!(condition), 0)

/* Binds a declaration to the game's own symbol, whatever the C library calls by that name. */
#define BTQ_QUOTE(text) #text
#define BTQ_PREFIXED(prefix, name) BTQ_QUOTE(prefix) name
#define BTQ_SYMBOL(name) __asm__(BTQ_PREFIXED(__USER_LABEL_PREFIX__, name))

enum { BTQ_NOBODY = -1, BTQ_NO_ACTION = -1, BTQ_LOOP_LIMIT = 10000000 };

#endif
