/* What is carried from one episode to the next, where that is not simply everything: a lost game's
 * lessons may be dropped, and in self-play the winner's tables replace the losers'. Only the states
 * that an episode touched are copied. */
#ifndef BTQ_TRANSFER_H
#define BTQ_TRANSFER_H

#include "btq_learners.h"

typedef struct {
    BtqLearners *learners;
    bool keeps_only_wins;
    bool follows_winner;
    float chance;      /* of keeping a game that was not won */
    double high_score; /* a game that beats it is kept too */
    double *results;   /* for the lesson to fill in; null if everything is carried on */
    BtqTable *saved;   /* the tables as they were before the episode */
    int32_t *roles;    /* by table: the first table of the same kind and rank within its team */
} BtqTransfer;

/* False if memory is short; it must be closed either way. */
bool btq_transfer_open(BtqTransfer *transfer, BtqLearners *learners, bool keeps_only_wins,
                       float chance);
void btq_transfer_close(BtqTransfer *transfer);

/* Makes the tables as they stand the ones to fall back to. */
void btq_transfer_keep(BtqTransfer *transfer);
void btq_transfer_after_episode(BtqTransfer *transfer, uint64_t seed, uint64_t episode);

#endif
