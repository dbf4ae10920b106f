/* Builds over a grid of flags and seeds. Each job is a `btqc build` in a process and a folder of
 * its own, so a crash costs one job, and a finished job leaves a record by which it is skipped when
 * the sweep is run again. No result depends on which process ran what, or when. */
#ifndef BTQC_DRIVER_SWEEP_H
#define BTQC_DRIVER_SWEEP_H

#include "driver/evaluate.h"

enum { SWEEP_JOB_LIMIT = 100000 };

/* One flag of `build`, and the values that it takes in turn. */
typedef struct {
    const char *flag;          /* "--define" */
    const char *prefix;        /* before each value: "damage=" */
    const char *name;          /* of its column; null unless it may vary */
    const char *const *values; /* a flag without a value has the one value null */
    size_t count;
} SweepAxis;

bool sweep_axis_is_param(const SweepAxis *axis);

typedef struct {
    const char *program; /* btqc itself */
    const char *spec_path;
    const char *folder;
    const SweepAxis *axes;
    size_t axis_count;
    const uint64_t *seeds;
    size_t seed_count;
    bool force;
    int thread_count; /* for this process's jobs together */
} SweepPlan;

/* A point is one value of every axis. The last axis runs fastest, and in jobs the seed faster. */
size_t sweep_point_count(const SweepPlan *plan);
size_t sweep_job_count(const SweepPlan *plan);
const char *sweep_value(const SweepPlan *plan, size_t point, size_t axis);

/* "damage=10,alpha=0.1/seed-3", within the sweep's folder. */
char *sweep_job_name(const SweepPlan *plan, size_t job);

typedef enum {
    SWEEP_OBJECTIVE,
    SWEEP_MARGIN,
    SWEEP_TABLE_OBJECTIVE,
    SWEEP_RANDOM_OBJECTIVE,
    SWEEP_RETURN,
    SWEEP_TREE_SIZE,
    SWEEP_STEPS,
    SWEEP_FIGURE_COUNT
} SweepFigure;

/* Its column, and its key in a job's record. */
const char *sweep_figure_name(SweepFigure figure);

typedef enum { SWEEP_PENDING, SWEEP_DONE, SWEEP_FAILED } SweepState;

/* Plain bytes, since it travels between machines. */
typedef struct {
    SweepState state;
    double figures[SWEEP_FIGURE_COUNT];
    char objective_name[16];
    char problem[400];
} SweepResult;

/* One point, over its seeds. */
typedef struct {
    Statistic objective, tree_size;
    double margin; /* over the seeds; with only one, over its episodes */
    size_t failure_count;
} SweepSummary;

typedef struct {
    const SweepResult *results;    /* by job; null if the sweep did not finish, and on all but one
                                      of several MPI processes */
    const SweepSummary *summaries; /* by point */
    size_t reused_count;
    const char *jobs_path, *summary_path;
} Sweep;

/* Jobs that fail are no error: their results say so. The cluster has been joined. */
bool sweep_run(const Session *session, const SweepPlan *plan, Sweep *sweep, GError **error);

/* Fills in the summaries, and writes both tables. */
bool sweep_tabulate(const Session *session, const SweepPlan *plan, Sweep *sweep, GError **error);

#endif
