/* Play boiled down to counts: how often each action, in each state, led to each other state, and
 * for what reward. Its size follows the number of such steps, not the length of the play. */
#ifndef BTQC_POLICY_EXPERIENCE_H
#define BTQC_POLICY_EXPERIENCE_H

#include "btq_qtable.h"
#include "policy/log.h"

/* In place of a next state. */
static const StateIndex NEXT_IS_END = UINT32_MAX - 1;
static const StateIndex NEXT_IS_UNKNOWN = UINT32_MAX; /* the episode was cut short */

typedef struct {
    uint32_t choice; /* the state times the number of actions, plus the action */
    StateIndex next;
    uint32_t count;
    float time;    /* the mean, until the next decision */
    double reward; /* the mean */
    double spread; /* the sum of the squares of the rewards' distances from it */
} Step;

/* With the hash at hand, neither a miss nor growth has to fetch a step from a large table. */
typedef struct {
    uint32_t hash;
    uint32_t place; /* plus one; 0 in an empty slot */
} StepSlot;

typedef struct {
    const Interface *interface;
    int32_t instance; /* or EVERY_INSTANCE */
    GArray *steps;    /* of Step; once finished, sorted by choice and then by next state */
    StepSlot *slots;  /* a hash table of them */
    size_t slot_count;
    uint64_t rows, episodes;
    double total_reward;
} Experience;

/* Takes rows as they come, and joins each to the one before it of the same trajectory. */
typedef struct Recorder Recorder;

Recorder *recorder_new(void);
void recorder_free(Recorder *recorder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Recorder, recorder_free)

/* The interface must have states. False if the row's time is before that of the one that it
 * follows. */
bool recorder_add(Recorder *recorder, const Interface *interface, int32_t instance,
                  const LogRow *row);

/* Closes the trajectories that have had no outcome, so that their numbers can be used again. Where
 * the play marks no outcomes at all, each is taken to have ended, unless it is as long as a time
 * limit: `tick_limit`, or the greatest length, if several share that. Otherwise they are taken as
 * cut, and this gives their number. */
size_t recorder_close_trajectories(Recorder *recorder, int32_t tick_limit);

/* Of Experience, one for each agent and instance, sorted by name and then by that. They are the
 * recorder's. */
const GPtrArray *recorder_finish(Recorder *recorder);

/* Where the steps of the same choice as step `first` end. */
size_t experience_choice_end(const Experience *experience, size_t first);

/* The values that are best on this experience, with no visits for an action that it does not
 * support. False, with the values as far as they got, if they did not settle within the limit on
 * work. */
bool experience_solve(const Experience *experience, double gamma, BtqStoredTable *table);

#endif
