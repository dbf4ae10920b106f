/* The cuts that some tests make. They part each input into a few classes, often far fewer than its
 * buckets, and an input's rank is its class. A test that is more than a cut, such as `x < y`, is an
 * axis of its own, with the ranks 0 and 1. */
#ifndef BTQC_EMIT_AXES_H
#define BTQC_EMIT_AXES_H

#include "emit/cuts.h"

enum { AXIS_LIMIT = 96 };

typedef struct {
    Cuts cuts; /* their `input` may be a test */
    GArray *gathered;
    int32_t rank;
    BtqValue sample; /* a value of that rank */
} Axis;

/* Start from all zero. */
typedef struct {
    Axis list[AXIS_LIMIT];
    int32_t count;
    Axis *by_input[OBSERVATION_LIMIT];
    bool has_overflowed;
    size_t tests_made; /* by axes_hold */
} Axes;

/* Adds the cuts of each test that `not`, `and` and `or` join in this one. */
void axes_gather(Axes *axes, const Term *test);

/* The input that alone decides the test, through cuts; null if there is none. */
const Term *axes_sole_input(const Term *test);

/* Makes the whole test one axis. */
void axes_add_test(Axes *axes, const Term *test);

/* Must follow the gathering, and sets every rank to 0. False if there were too many axes. */
bool axes_complete(Arena *arena, Axes *axes);

/* `subject` is an input or a test; null if it is no axis. */
Axis *axes_find(Axes *axes, const Term *subject);

void axis_set_rank(Axis *axis, int32_t rank);

/* Whether a gathered test holds at the axes' present ranks. */
bool axes_hold(Axes *axes, const Term *test);

/* Of working out every rank. */
Cost axes_cost(const Axes *axes);

/* About how many instructions a term takes. */
size_t term_operation_count(const Term *term);

#endif
