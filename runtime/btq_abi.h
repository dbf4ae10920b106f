/* The border between a compiled spec and the code that drives it. A simulator exports one symbol,
 * `btq_simulator`. It holds only what must be specialized to the spec: the game, the episode loop
 * and the learner's step. */
#ifndef BTQ_ABI_H
#define BTQ_ABI_H

#include <signal.h>
#include <stddef.h>

#include "btq_program.h"

#define BTQ_ABI_VERSION 1

/* Episodes are numbered in ranges kept apart by use, so no figure is measured on episodes that a
 * learner or a search has seen. */
#define BTQ_EVALUATION_EPISODES UINT64_C(0)
#define BTQ_TRAINING_EPISODES (UINT64_C(1) << 60)
#define BTQ_CHECKPOINT_EPISODES (UINT64_C(2) << 60)
#define BTQ_SEARCH_EPISODES (UINT64_C(3) << 60)

typedef struct BtqTable BtqTable;
typedef struct BtqLesson BtqLesson;

typedef enum { BTQ_PLAYS_RANDOM, BTQ_PLAYS_TABLE, BTQ_PLAYS_TREE, BTQ_LEARNS } BtqPlayerKind;

/* Who sits in one seat. */
typedef struct {
    BtqPlayerKind kind;
    /* Outcomes are seen from the judged seats. Where teams compete they are all of one team. */
    bool is_judged;
    /* By state: an action's number plus one, or 0 for the first available action. */
    const uint16_t *choices;
    const BtqProgram *program;
    BtqTable *table; /* of a learner */
} BtqPlayer;

typedef enum { BTQ_BY_RETURN, BTQ_BY_SCORE, BTQ_BY_WINS } BtqObjective;

/* One episode. */
typedef struct {
    double objective;    /* the return, the score, or 1 for a win and 0 for anything else */
    double total_reward; /* the mean over the judged seats */
    double score;        /* likewise; where teams compete, the judged team's */
    double rival_score;  /* the best of the other teams', where teams compete */
    uint64_t steps;      /* turns that the judged seats took */
    int32_t ticks;
    bool was_cut; /* by the time limit */
} BtqOutcome;

/* One action run. A tree that falls through runs several in a turn. */
typedef struct {
    int32_t tick;
    int32_t seat;
    uint32_t state;
    const BtqValue *inputs;
    int32_t action;    /* -1: the seat passed */
    int32_t leaf;      /* -1 unless a tree chose */
    bool is_committed; /* the action goes on with no new decision */
} BtqMove;

/* Hears an episode as it is played. Any function may be null. */
typedef struct {
    void (*before_action)(void *user, const BtqMove *move);
    void (*after_action)(void *user, const BtqMove *move, BtqStatus status);
    /* `place` is the reward's place in the spec; see BtqFault. */
    void (*reward)(void *user, int32_t seat, uint32_t place, double amount);
    /* The seat's `done when` has come true. */
    void (*seat_done)(void *user, int32_t seat);
    void (*episode_over)(void *user, uint64_t episode, const BtqOutcome *outcome);
    void *user;
    /* The state (sim/world.h) once the episode has started, and after each tick, even one that
     * `end` cuts off. The address holds for the whole match. */
    void (*world_changed)(void *user, int32_t ticks, const void *world);
} BtqObserver;

/* Some episodes with the same players. */
typedef struct {
    const BtqPlayer *players; /* one per seat */
    uint64_t seed;
    uint64_t first_episode;
    uint32_t episode_count;
    int32_t tick_limit;          /* 0: the spec's */
    BtqOutcome *outcomes;        /* one per episode, filled in */
    const BtqObserver *observer; /* may be null */
} BtqMatch;

/* A run-time error in the spec. */
typedef struct {
    uint32_t place; /* an index into the simulator's `places` */
    uint64_t seed;
    uint64_t episode;
    int32_t tick;
    char message[400];
} BtqFault;

typedef struct {
    uint32_t line;
    uint32_t offset, length; /* in the source */
} BtqPlace;

typedef struct {
    const char *name;
    uint64_t interface_hash;
    uint32_t state_count; /* 0 if it cannot have a table */
    int32_t action_count;
} BtqKind;

typedef struct {
    int32_t kind;
    int32_t index;
    int32_t team;
    int32_t team_slot; /* the teams numbered from 0 */
} BtqSeat;

typedef enum { BTQ_FINISHED, BTQ_FAULTED, BTQ_INTERRUPTED } BtqResult;

/* What a simulator needs from its host. */
typedef struct {
    void (*start_program)(const BtqProgram *program, uint32_t *memory, uint32_t seed);
    BtqStatus (*tick_program)(const BtqProgram *program, uint32_t *memory, uint32_t *scratch,
                              const BtqValue *inputs, const BtqProgramHost *host);
    const volatile sig_atomic_t *interrupted; /* may be null */
    void *memory; /* null, or `game_bytes` of zeros that the game is to live in */
} BtqServices;

/* One thread's copy of the game. */
typedef struct BtqGame BtqGame;

typedef struct {
    uint32_t abi_version;
    const BtqKind *kinds;
    int32_t kind_count;
    const BtqSeat *seats;
    int32_t seat_count;
    const BtqPlace *places;
    uint32_t place_count;
    BtqObjective objective;
    int32_t tick_limit;
    float largest_reward; /* of those that the spec gives as constants */
    size_t world_bytes;
    size_t game_bytes;
    size_t stack_bytes; /* that a thread needs to run it */

    BtqGame *(*create)(const BtqServices *services); /* null if memory is short */
    void (*destroy)(BtqGame *game);
    BtqResult (*play)(BtqGame *game, const BtqMatch *matches, size_t count, BtqFault *fault);
    BtqResult (*learn)(BtqGame *game, BtqLesson *lesson, BtqFault *fault);
    BtqResult (*pretrain)(BtqGame *game, const BtqLesson *lesson, int32_t seat, uint32_t passes,
                          BtqFault *fault);
    /* The seed, episode and tick that a game is at, and the place of its latest call to the host
     * game's code; true while it is playing. Another process that shares its memory may ask. */
    bool (*locate)(const BtqGame *game, BtqFault *place);
} BtqSimulator;

extern const BtqSimulator btq_simulator;

#endif
