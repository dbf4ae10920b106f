/* Runs checked code at compile time, for constants and for folding. */
#ifndef BTQC_LANG_EVALUATE_H
#define BTQC_LANG_EVALUATE_H

#include "lang/code.h"

enum { ITERATION_LIMIT = 10000000 };

typedef struct Evaluator Evaluator;

typedef struct {
    Span span;
    const char *message;
} EvaluationFailure;

/* Values are made in `arena`. */
Evaluator *evaluator_new(Arena *arena);
void evaluator_free(Evaluator *evaluator);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Evaluator, evaluator_free)

/* For a value that must be known. `self` is the instance that `index` means, or NOBODY. */
bool evaluator_run(Evaluator *evaluator, const Expression *expression, int32_t self, Value *value,
                   EvaluationFailure *failure);

/* For a value that may as well be left to run time: gives up on an error, or on much work. */
bool evaluator_try(Evaluator *evaluator, const Expression *expression, Value *value);

#endif
