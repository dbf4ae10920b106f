/* Who plays which seat. A line-up is one BtqPlayer per seat, in the session's arena. */
#ifndef BTQC_DRIVER_SEATING_H
#define BTQC_DRIVER_SEATING_H

#include "driver/session.h"

/* The spec's `train` block, then the profile (may be null), then the flags. */
bool settings_resolve(const Session *session, const Model *model, const char *profile,
                      const TrainingSettings *flags, TrainingSettings *settings, GError **error);

/* The line-up for training: the teams that `settings` names play as it says, and the other seats
 * are BTQ_LEARNS. A table that plays may fix the spec's `buckets auto` edges, so this comes before
 * the simulator is loaded. The judged seats are set as by seating_judge. */
BtqPlayer *seating_new(const Session *session, Spec *spec, const TrainingSettings *settings,
                       GError **error);

/* Judges the seats that learn: where teams compete, only those of the lowest such team. */
void seating_judge(const Spec *spec, BtqPlayer *players);

/* A copy of `players` in which the seats that learn play a policy: "random", the name of a tree in
 * the spec, or the path of a tree file or a table. Likewise comes before the simulator. */
BtqPlayer *seating_with_named(const Session *session, Spec *spec, const BtqPlayer *players,
                              const char *policy, GError **error);

#endif
