/* The pipeline from a spec, through the planner or another teacher, to a tree file. */
#ifndef BTQC_DRIVER_DISTILL_H
#define BTQC_DRIVER_DISTILL_H

#include "driver/session.h"
#include "plan/evolve.h"

typedef struct {
    const char *path;        /* to write */
    const char *report_path; /* may be null */
    bool force;
    bool evolves;
    StartsKind starts;
    uint64_t state_limit; /* 0: the default */
    SynthesisGoal goal;
    EvolveSettings evolution;
    const char *teacher; /* a policy, as `eval` takes it; null for the planner */
} DistillRequest;

/* The tree beside the planner. */
typedef struct {
    StartsKind kind;
    bool is_sample;
    bool counts_steps; /* no action has a cost */
    size_t state_count, start_count, hopeless_count;
    Audit audit;
} PlannerCheck;

typedef struct {
    Spec spec;
    const TreeFile *trees; /* with their comments */
    const TreeFile *written;
    const double *shares; /* of the decisions, by leaf; may be null */
    PlannerCheck check;   /* if the planner taught */
    Evolution evolution;  /* if the tree evolved */
} Distillation;

bool distill_file(const Session *session, const char *spec_path, const DistillRequest *request,
                  Distillation *result, GError **error);

/* Writes the request's report, if it asks for one. `verdict` is whole lines. */
bool distill_report(const Session *session, const DistillRequest *request,
                    const Distillation *result, const char *verdict, GError **error);

#endif
