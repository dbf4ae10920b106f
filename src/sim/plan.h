/* A training plan in the runtime's terms. */
#ifndef BTQC_SIM_PLAN_H
#define BTQC_SIM_PLAN_H

#include "btq_trainer.h"
#include "sim/training.h"

/* Fails if nobody learns, or if a learner cannot have a table. */
bool plan_for_runtime(Arena *arena, const Spec *spec, const TrainingPlan *plan,
                      BtqTrainingPlan *result, GError **error);

#endif
