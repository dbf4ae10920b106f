/* A spec beside logs of the real game: learning from them, and checking the spec against them. */
#ifndef BTQC_DRIVER_LOGS_H
#define BTQC_DRIVER_LOGS_H

#include "driver/game.h"
#include "policy/disagreement.h"

/* Reads the session's logs, keeping the rows of the agents that learn. It first gives `buckets
 * auto` edges from their values. Without `needs_rewards` a log may have no such column, and
 * `has_rewards` then says whether all had one. */
Recorder *logs_read(const Session *session, Game *game, bool needs_rewards, bool *has_rewards,
                    GError **error);

/* How much of the choice that the met states offer is backed by the logs. */
typedef struct {
    uint64_t available; /* actions, summed over the states that were met */
    uint64_t supported;
    uint64_t well_supported; /* by at least WELL_SUPPORTED_ROWS rows */
} Coverage;

enum { WELL_SUPPORTED_ROWS = 10 };

/* The tables are the caller's to free. */
BtqTableFile *logs_learn(const Session *session, Game *game, Coverage *coverage, GError **error);

/* One agent's play in the logs, beside the spec's under the same choices. */
typedef struct {
    const Interface *interface;
    uint64_t rows, episodes;
    uint64_t compared; /* the rows whose state and action the simulation met too */
    bool has_rewards;
    double mean_returns[2]; /* of the logs, and of the simulation */
    double mean_lengths[2];
    const Disagreement *disagreements;
    size_t disagreement_count;
} LogCheck;

/* Of LogCheck. */
GArray *logs_check(const Session *session, const char *spec_path, GError **error);

#endif
