/* Who plays which seat. A line-up is one BtqPlayer per seat, in the session's arena. Since a table
 * that plays may settle the spec's `buckets auto`, line-ups that name one come before the
 * simulator is loaded. */
#ifndef BTQC_DRIVER_SEATING_H
#define BTQC_DRIVER_SEATING_H

#include "driver/policy.h"

/* Whether the seat has actions, and its team is left to learn. */
bool seat_learns(const Seat *seat, const TrainingSettings *settings);

/* The line-up for training: the teams that `settings` names play as it says, and the other seats
 * are BTQ_LEARNS. Those are the judged seats; where teams compete, only the lowest such team's. */
const BtqPlayer *seating_new(const Session *session, Spec *spec, const TrainingSettings *settings,
                             GError **error);

/* The team of the lowest learners, or -1 if no seat learns. */
int32_t seating_lowest_team(const Model *model, const BtqPlayer *players);

/* Each of the rest gives a changed copy of `players`. */

/* The learners that are not judged play as `settings` says, where it names their team. */
const BtqPlayer *seating_script_rivals(const Session *session, Spec *spec, const BtqPlayer *players,
                                       const TrainingSettings *settings, GError **error);

/* `policy` plays the judged learners, and `rivals` the other learners. */
const BtqPlayer *seating_fill(const Session *session, const Spec *spec, const BtqPlayer *players,
                              const Policy *policy, const Policy *rivals, GError **error);

/* `opponent` plays every seat outside the lowest team that learns. */
const BtqPlayer *seating_against(const Session *session, const Spec *spec, const BtqPlayer *players,
                                 const Policy *opponent, GError **error);

#endif
