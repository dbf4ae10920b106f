/* Shared by the two halves of turning checked code into a condition: the values, and the tests. */
#ifndef BTQC_POLICY_TRANSLATION_H
#define BTQC_POLICY_TRANSLATION_H

#include "policy/condition.h"

typedef struct {
    Arena *arena;
    const Interface *interface;
    const Agent *agent;
    size_t parts; /* made so far, with a shared one counted each time that it is used */
    int32_t depth;
    Span obstacle;
    const char *reason;
} Translation;

/* The locals of a function that is being worked in; null outside any. */
typedef struct Scope Scope;

/* These give null, having noted the obstacle, for what no condition can express. */
const Condition *translate_value(Translation *translation, const Expression *expression,
                                 const Scope *scope);
const Condition *translate_test(Translation *translation, const Expression *expression,
                                const Scope *scope);
const Condition *translation_stop(Translation *translation, const Expression *obstacle,
                                  const char *reason);

/* Counts parts against the limit; false once it is passed. */
bool translation_spend(Translation *translation, const Expression *expression, size_t parts);

/* Whether translate_test takes it: logic, a comparison or an `in`. */
bool expression_is_test(const Expression *expression);

/* Which of the agent's own observations the expression is, or -1. */
int32_t translation_observation(const Translation *translation, const Expression *expression,
                                const Scope *scope);

#endif
