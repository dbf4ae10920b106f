/* Which of two sets of tables plays better. Both play the same fresh episodes, so most of the luck
 * cancels, and a table that was lucky once gains nothing from it. */
#ifndef BTQ_CONTEST_H
#define BTQ_CONTEST_H

#include "btq_learners.h"

typedef enum { BTQ_WORSE, BTQ_AS_GOOD, BTQ_BETTER } BtqVerdict;

typedef struct {
    const BtqLearners *learners;
    BtqGame *game;
    uint64_t seed;
    uint64_t next_episode; /* moves on with each episode played */
    uint64_t turns;        /* that each side may spend */
    BtqFault *fault;

    BtqVerdict verdict; /* on the challenger */
    bool has_played;    /* false if both choose the same actions anyway */
    double objective;   /* the challenger's */
    bool is_short_of_memory;
} BtqContest;

/* With no holder, it only measures the challenger. */
BtqResult btq_contest_run(BtqContest *contest, const BtqTableFile *challenger,
                          const BtqTableFile *holder);

#endif
