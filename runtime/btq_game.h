/* One thread's game: the spec's World, and all that the runtime keeps beside it. */
#ifndef BTQ_GAME_H
#define BTQ_GAME_H

/* The frame of a turn is inlined, which keeps the view in registers. With one seat the whole step
 * is a single loop; with more, the compiler knows best about the rest. */
#ifdef BTQ_IS_LARGE
#define BTQ_TURN BTQ_HELPER
#else
#define BTQ_TURN BTQ_INLINE
#endif
#if BTQ_SEAT_COUNT == 1
#define BTQ_STEP BTQ_TURN
#else
#define BTQ_STEP BTQ_HELPER
#endif

enum { BTQ_ACTION_WORDS = (BTQ_MOST_ACTIONS + 63) / 64 };

typedef struct {
    uint64_t words[BTQ_ACTION_WORDS];
} BtqActions;

/* Of a kind of agent. */
typedef struct {
    BtqActions committing;
    BtqActions failing_cleanly; /* that change nothing before they fail */
    bool has_score;
    bool can_pretrain;
} BtqTraits;

/* What a seat observes at the start of its turn. */
typedef struct {
    BtqValue inputs[BTQ_MOST_OBSERVATIONS];
    uint32_t state;
} BtqView;

/* A learner's transition, open since its last decision. */
typedef struct {
    bool is_open;
    uint32_t state;
    int32_t action;
    double mark;    /* the seat's earnings when `reward` was last brought up to date */
    float reward;   /* discounted to the tick of the decision */
    float discount; /* of the present tick */
} BtqTransition;

typedef struct {
    double earned;
    uint64_t turns;
    int32_t committed; /* an action, or BTQ_NO_ACTION */
    bool is_done;
    BtqTransition transition;
    uint32_t *tree_memory;
    uint32_t memo_stamp; /* 0 unless its tree follows the state */
} BtqSeatState;

enum { BTQ_MEMO_ENTRIES = 1 << 14, BTQ_MEMO_ACTIONS = 4 };

/* The first actions that some tree tries in some state. */
typedef struct {
    uint32_t stamp;
    uint32_t state;
    int16_t actions[BTQ_MEMO_ACTIONS];
} BtqMemo;

struct BtqGame {
    BtqDice dice;
    int32_t now;
    int32_t fuel; /* loop iterations left in this turn */
    bool has_ended;
    bool is_between_ticks; /* it ended with no tick under way */
    const BtqObserver *observer;
    const BtqPlayer *players;
    BtqRandom policy_random;
    BtqRandom order_random;
    BtqSeatState seats[BTQ_SEAT_COUNT];
    int32_t order[BTQ_SEAT_COUNT];
    World world;
#if BTQ_HAS_GRIDS
    BtqGrids *grids;
    BtqRandom cell_random;
    GridConstants constants;
#endif

    uint64_t dice_stream, policy_stream; /* of the seed in `fault` */
    BtqServices services;
    BtqScript *script; /* null unless a planner is listing the starts */
    jmp_buf *escape;   /* where a run-time error goes */
    BtqFault fault;
    uint32_t *tree_words; /* scratch, then each seat's memory */
    size_t tree_word_count;
    uint32_t memo_stamp;
    BtqMemo memos[BTQ_MEMO_ENTRIES];
};

BTQ_INLINE int32_t btq_clamp_int(int32_t value, int32_t low, int32_t high)
{
    return btq_min_int(btq_max_int(value, low), high);
}

BTQ_INLINE float btq_clamp_float(float value, float low, float high)
{
    return btq_min_float(btq_max_float(value, low), high);
}

#include "btq_actions.h"
#include "btq_checks.h"

#include "btq_buckets.h"
#include "btq_chance.h"

BTQ_INLINE bool btq_same_cell(BtqCell first, BtqCell second)
{
    return (first.x == second.x) & (first.y == second.y);
}

BTQ_INLINE void btq_reward(BtqGame *game, int32_t seat, float amount, uint32_t place)
{
    if (BTQ_RARELY(!isfinite(amount)))
        btq_fail(game, place, "the reward is %g, which is not finite", (double)amount);
    if (BTQ_HAS_DONE && game->seats[seat].is_done)
        return;
    game->seats[seat].earned += amount;
    if (BTQ_RARELY(game->observer != NULL) && game->observer->reward != NULL)
        game->observer->reward(game->observer->user, seat, place, amount);
}

BTQ_STEP void btq_reward_everyone(BtqGame *game, float amount, uint32_t place)
{
    for (int32_t seat = 0; seat < BTQ_SEAT_COUNT; seat++)
        btq_reward(game, seat, amount, place);
}

BTQ_HELPER void btq_reward_team(BtqGame *game, int32_t team, float amount, uint32_t place)
{
    bool has_members = false;
    for (int32_t seat = 0; seat < BTQ_SEAT_COUNT; seat++) {
        if (spec_seats[seat].team == team) {
            btq_reward(game, seat, amount, place);
            has_members = true;
        }
    }
    if (!has_members)
        btq_fail(game, place, "there is no team %d to reward", team);
}

#if BTQ_HAS_GRIDS
#include "btq_checked_grid.h"
#endif

#endif
