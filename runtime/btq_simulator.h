/* The last thing that a generated simulator includes: the entry points of btq_abi.h, made from the
 * spec's `spec_` functions above and the loops below. */
#ifndef BTQ_SIMULATOR_H
#define BTQ_SIMULATOR_H

#include <float.h>

#include "btq_turn.h"

#include "btq_outcome.h"

#include "btq_learner.h"

#include "btq_foresight.h"

#include "btq_episode.h"

#if BTQ_HAS_LANES
#include "btq_lane_moves.h"

#include "btq_lane_learner.h"
#include "btq_lane_play.h"
#endif

BTQ_INLINE BtqResult btq_play_match(BtqGame *game, const BtqMatch *match)
{
    game->observer = match->observer;
    btq_seat_players(game, match->players);
    for (uint32_t index = 0; index < match->episode_count; index++) {
        btq_start_episode(game, match->seed, match->first_episode + index);
        btq_show_world(game, 0);
        if (!btq_play_rest(game, match, &match->outcomes[index]))
            return BTQ_INTERRUPTED;
        if (match->observer != NULL && match->observer->episode_over != NULL)
            match->observer->episode_over(match->observer->user, match->first_episode + index,
                                          &match->outcomes[index]);
    }
    return BTQ_FINISHED;
}

static BtqResult btq_play_queue(BtqGame *game, const void *order)
{
    BtqQueue queue = *(const BtqQueue *)order;
#if BTQ_HAS_LANES
    if (btq_lanes_can_play(queue.matches, queue.count))
        btq_quietly(game, btq_play_in_lanes, &queue);
#endif
    BtqResult result = BTQ_FINISHED;
    for (size_t index = 0; !queue.is_played && index < queue.count && result == BTQ_FINISHED;
         index++)
        result = btq_play_match(game, &queue.matches[index]);
    return result;
}

BTQ_APART void btq_report_results(BtqGame *game, void *user)
{
    double *results = user;
    BtqScores scores;
    btq_read_scores(game, &scores);
    for (int32_t seat = 0; seat < BTQ_SEAT_COUNT; seat++) {
        results[seat] = BTQ_OBJECTIVE == BTQ_BY_RETURN ? game->seats[seat].earned
                                                       : scores.teams[spec_seats[seat].team_slot];
    }
}

BTQ_INLINE void btq_finish_lesson_episode(BtqGame *game, BtqLearner *learner, bool is_whole)
{
    if (BTQ_LEARNS_FROM_SCORE && is_whole)
        btq_earn_scores(game, NULL);
    for (int32_t seat = 0; seat < BTQ_SEAT_COUNT; seat++) {
        if (!game->seats[seat].transition.is_open)
            continue;
        bool has_future = !game->has_ended && !game->seats[seat].is_done;
        float future = has_future ? btq_future_value(game, seat, learner->lesson.first_value) : 0;
        btq_close_transition(game, learner, seat, future);
    }
    if (learner->lesson.results != NULL && is_whole)
        btq_report_results(game, learner->lesson.results);
    learner->lesson.done.episodes++;
    learner->lesson.done.turns += ((uint64_t)game->now + BTQ_START_TICKS) * BTQ_SEAT_COUNT;
}

BTQ_APART BtqResult btq_learn_lesson(BtqGame *game, const void *order)
{
    BtqLesson *lesson = *(BtqLesson *const *)order;
    BtqLearner learner = {*lesson, 0, false};
    const BtqCounts *done = &learner.lesson.done;
    const BtqCounts *limit = &learner.lesson.limit;
    BtqResult result = BTQ_FINISHED;
    game->observer = NULL;
    btq_seat_players(game, lesson->players);
    while (done->steps < limit->steps && done->episodes < limit->episodes &&
           done->turns < limit->turns) {
        if (btq_is_interrupted(game)) {
            result = BTQ_INTERRUPTED;
            break;
        }
#if BTQ_HAS_LANES
        if (btq_lanes_suit(&learner.lesson)) {
            *lesson = learner.lesson;
            btq_learn_in_lanes(game, lesson);
            learner.lesson = *lesson;
            continue;
        }
#endif
        btq_start_episode(game, learner.lesson.seed, BTQ_TRAINING_EPISODES + done->episodes);
        if (BTQ_LEARNS_FROM_SCORE)
            btq_quietly(game, btq_earn_scores, NULL);
        bool is_whole = btq_run_ticks(game, &learner, BTQ_TICK_LIMIT) && !learner.is_out_of_steps;
        btq_finish_lesson_episode(game, &learner, is_whole);
    }
    *lesson = learner.lesson;
    return result;
}

typedef struct {
    const BtqLesson *lesson;
    int32_t seat;
    uint32_t passes;
} BtqPretraining;

/* With the reward table alone, and the state leading to itself. */
static void btq_pretrain_state(BtqGame *game, const BtqPretraining *pretraining, uint32_t state)
{
    int32_t seat = pretraining->seat;
    BtqView view = {{{0}}, state};
    btq_refuel(game);
    spec_imagine(game, seat, &view);
    BtqActions available = spec_available(game, seat, &view);
    if (!spec_is_possible(game, seat, &view) || btq_actions_first(available) == BTQ_NO_ACTION)
        return;
    BtqTable *table = pretraining->lesson->players[seat].table;
    int32_t action_count = btq_kind_of(seat)->action_count;
    size_t row = (size_t)state * (size_t)action_count;
    btq_meet_state(table, state, 0);
    for (uint32_t pass = 0; pass < pretraining->passes && !btq_is_interrupted(game); pass++) {
        float future = btq_best(table->values + row, available, action_count).value;
        for (int32_t action = 0; action < action_count; action++) {
            btq_refuel(game);
            if (btq_actions_has(available, action))
                btq_update(pretraining->lesson, table, row + (size_t)action,
                           spec_table_reward(game, seat, action, &view) +
                               pretraining->lesson->gamma * future);
        }
    }
}

__attribute__((cold)) static BtqResult btq_pretrain_seat(BtqGame *game, const void *order)
{
    const BtqPretraining *pretraining = order;
    if (!btq_traits_of(pretraining->seat)->can_pretrain)
        return BTQ_FINISHED;
    game->observer = NULL;
    btq_seat_players(game, pretraining->lesson->players);
    btq_start_episode(game, pretraining->lesson->seed, BTQ_TRAINING_EPISODES);
    for (uint32_t state = 0; state < btq_kind_of(pretraining->seat)->state_count; state++)
        btq_pretrain_state(game, pretraining, state);
    return btq_is_interrupted(game) ? BTQ_INTERRUPTED : BTQ_FINISHED;
}

BTQ_APART BtqResult btq_catching_faults(BtqGame *game, BtqResult (*work)(BtqGame *, const void *),
                                        const void *order, BtqFault *fault)
{
    jmp_buf escape;
    game->escape = &escape;
    if (setjmp(escape) != 0) {
        *fault = game->fault;
        game->escape = NULL;
        return BTQ_FAULTED;
    }
    BtqResult result = work(game, order);
    game->escape = NULL;
    return result;
}

static BtqResult btq_play(BtqGame *game, const BtqMatch *matches, size_t count, BtqFault *fault)
{
    BtqQueue queue = {matches, count, false};
    return btq_catching_faults(game, btq_play_queue, &queue, fault);
}

static BtqResult btq_learn(BtqGame *game, BtqLesson *lesson, BtqFault *fault)
{
    return btq_catching_faults(game, btq_learn_lesson, &lesson, fault);
}

static BtqResult btq_pretrain(BtqGame *game, const BtqLesson *lesson, int32_t seat, uint32_t passes,
                              BtqFault *fault)
{
    BtqPretraining pretraining = {lesson, seat, passes};
    return btq_catching_faults(game, btq_pretrain_seat, &pretraining, fault);
}

static void btq_destroy(BtqGame *game)
{
    if (game == NULL)
        return;
#if BTQ_HAS_GRIDS
    btq_grids_destroy(game->grids);
#endif
    free(game->tree_words);
    if (game->services.memory == NULL)
        free(game);
}

static BtqGame *btq_create(const BtqServices *services)
{
    BtqGame *game = services->memory != NULL ? services->memory : calloc(1, sizeof *game);
    if (game == NULL)
        return NULL;
    game->services = *services;
#if BTQ_HAS_GRIDS
    game->grids = btq_grids_create();
    if (game->grids == NULL) {
        if (services->memory == NULL)
            free(game);
        return NULL;
    }
#endif
    return game;
}

static bool btq_locate(const BtqGame *game, BtqFault *place)
{
    place->place = game->fault.place;
    place->seed = game->fault.seed;
    place->episode = game->fault.episode;
    place->tick = game->now;
    return game->escape != NULL;
}

const BtqSimulator btq_simulator = {
    .abi_version = BTQ_ABI_VERSION,
    .kinds = spec_kinds,
    .kind_count = BTQ_KIND_COUNT,
    .seats = spec_seats,
    .seat_count = BTQ_SEAT_COUNT,
    .places = spec_places,
    .place_count = sizeof spec_places / sizeof spec_places[0],
    .objective = BTQ_OBJECTIVE,
    .tick_limit = BTQ_TICK_LIMIT,
    .largest_reward = BTQ_LARGEST_REWARD,
    .world_bytes = sizeof(World),
    .game_bytes = sizeof(BtqGame),
    .stack_bytes = BTQ_STACK_BYTES,
    .create = btq_create,
    .destroy = btq_destroy,
    .play = btq_play,
    .learn = btq_learn,
    .pretrain = btq_pretrain,
    .locate = btq_locate,
};

#if BTQ_HAS_GOAL
#include "btq_stepper.h"
#endif

#endif
