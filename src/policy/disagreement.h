/* Where two bodies of play disagree about what actions do, by more than chance explains. */
#ifndef BTQC_POLICY_DISAGREEMENT_H
#define BTQC_POLICY_DISAGREEMENT_H

#include "policy/experience.h"

/* What follows an action: one of these, or else the bucket of the observation of that number. */
enum { ASPECT_REWARD = -2, ASPECT_END = -1 };

typedef struct {
    int32_t action;
    int32_t aspect;
    double evidence; /* minus the logarithm of a bound on the chance that it is luck */
    /* Here and below, for the log and then the simulation: the mean reward, the share that end, or
     * the mean number of buckets moved. Both are weighted by the log's states. */
    double overall[2];
    uint64_t rows; /* of the log, behind `overall` */
    /* The state in which it is plainest. For an observation, `there` is the share that reach
     * `bucket`. */
    StateIndex state;
    int32_t bucket;
    double there[2];
    uint64_t rows_there;
} Disagreement;

/* Of Disagreement, the best attested first. Both are of one interface. `compared` gets the number
 * of the log's rows whose state and action the simulation met too. */
GArray *find_disagreements(const Experience *log, const Experience *simulation, uint64_t *compared);

#endif
