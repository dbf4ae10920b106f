/* One job of a sweep: its process, and the record that it leaves. */
#ifndef BTQC_DRIVER_SWEEP_JOB_H
#define BTQC_DRIVER_SWEEP_JOB_H

#include <stdio.h>

#include "driver/sweep.h"

/* What the jobs of one process share. */
typedef struct {
    const SweepPlan *plan;
    GHashTable *checksums; /* by path, of each file that was read for a job's key */
} SweepShop;

typedef struct {
    GPid process; /* 0 unless it is running */
    FILE *report;
    char *folder;
    char *key; /* a checksum of all that the result depends on */
    SweepResult result;
} SweepJob;

/* False unless this very job, on these very files, was finished before. */
bool sweep_job_recall(const SweepShop *shop, size_t number, SweepResult *result);

/* A job that cannot be started is over at once, and has failed. */
void sweep_job_start(const SweepShop *shop, size_t number, int thread_count, SweepJob *job);

/* Never waits. Once it gives true, the job holds nothing but its result, which is pending if it was
 * interrupted. */
bool sweep_job_is_over(SweepJob *job);

#endif
