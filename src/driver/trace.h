/* Recording play as a log: a CSV file with a row for each decision. */
#ifndef BTQC_DRIVER_TRACE_H
#define BTQC_DRIVER_TRACE_H

#include "driver/evaluate.h"

/* As `evaluate`, and logs the seats that would learn. An earlier file at `path` stays as it is
 * unless all goes well. */
bool evaluate_with_trace(const Session *session, const Game *game, const EvaluationPlan *plan,
                         const char *path, Evaluation *evaluation, GError **error);

#endif
