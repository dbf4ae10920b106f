/* The pipeline from a spec to one cheapest plan. */
#ifndef BTQC_DRIVER_PLAN_H
#define BTQC_DRIVER_PLAN_H

#include "driver/session.h"
#include "plan/planner.h"

/* That there is no plan is a result, and no failure. */
bool plan_from_file(const Session *session, const char *path, const PlanRequest *request,
                    Plan *plan, GError **error);

/* Fails on flags for teams, which a planner has none of. */
bool plan_check_session(const Session *session, GError **error);

#endif
