/* What the evaluator's two halves, for expressions and for statements, share. */
#ifndef BTQC_LANG_EVALUATOR_H
#define BTQC_LANG_EVALUATOR_H

#include "lang/evaluate.h"
#include "lang/values.h"

typedef enum { FLOW_ON, FLOW_BREAK, FLOW_CONTINUE, FLOW_RETURN, FLOW_FAILED } Flow;

struct Evaluator {
    Arena *arena;
    Arena *storage;
    GPtrArray *homes;       /* of Number, by a variable's number */
    GPtrArray *temporaries; /* of Number; a stack */
    GPtrArray *chain;       /* of Expression; a stack of operations that wait for their left side */
    GHashTable *flattened;  /* a constant's items to its numbers */
    int64_t required_steps;
    int64_t folding_steps;

    int64_t steps;
    int32_t iterations;
    int32_t depth;
    int32_t self;
    const Number *target;
    EvaluationFailure *failure; /* null while folding */
};

bool evaluator_fail(Evaluator *evaluator, Span span, const char *format, ...) G_GNUC_PRINTF(3, 4);
bool evaluator_spend(Evaluator *evaluator, Span span, size_t steps);
Number *evaluator_new_temporary(Evaluator *evaluator, size_t count);
void evaluator_drop_temporaries(Evaluator *evaluator, guint count);
void **evaluator_home_of(Evaluator *evaluator, const Variable *variable);
Number *evaluator_house(Evaluator *evaluator, const Variable *variable);
/* Where the value is: in a variable, or else in a new temporary. Null on failure. */
Number *evaluator_locate(Evaluator *evaluator, const Expression *expression);
bool evaluator_descend(Evaluator *evaluator, Span span, size_t steps);
bool evaluate_expression(Evaluator *evaluator, const Expression *expression, Number *result);
Flow evaluate_block(Evaluator *evaluator, const Block *block, Number *result);

#endif
