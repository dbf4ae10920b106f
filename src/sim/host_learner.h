/* The learner as C for a game to call, for a spec that only the game can play. */
#ifndef BTQC_SIM_HOST_LEARNER_H
#define BTQC_SIM_HOST_LEARNER_H

#include "sim/training.h"

/* Writes AGENT_learner.h and AGENT_learner.c for each agent that learns, and the runtime that they
 * need. Every `buckets auto` must have its edges. */
bool host_learners_write(const Spec *spec, const TrainingPlan *plan, const char *folder,
                         GError **error);

#endif
