/* The episode loop. It is compiled twice, with a learner and without, so that neither pays for the
 * other: `learner` is null in plain play. */
#ifndef BTQ_EPISODE_H
#define BTQ_EPISODE_H

/* A learner stops for Ctrl-C between episodes, where it can later go on exactly, unless the episode
 * is too long to wait for. */
enum { BTQ_POLL_TICKS = 1024, BTQ_PATIENT_TICKS = 1 << 20 };

BTQ_INLINE bool btq_is_interrupted(const BtqGame *game)
{
    return game->services.interrupted != NULL && *game->services.interrupted != 0;
}

BTQ_INLINE bool btq_learns(const BtqGame *game, const BtqLearner *learner, int32_t seat)
{
    return learner != NULL && (BTQ_SEAT_COUNT == 1 || game->players[seat].kind == BTQ_LEARNS);
}

BTQ_INLINE void btq_show_world(const BtqGame *game, int32_t ticks)
{
    if (BTQ_RARELY(game->observer != NULL) && game->observer->world_changed != NULL)
        game->observer->world_changed(game->observer->user, ticks, &game->world);
}

/* A goal is looked for at the start, after each turn and after each tick. */
BTQ_INLINE void btq_check_goals(BtqGame *game)
{
    for (int32_t seat = 0; BTQ_HAS_GOAL && seat < BTQ_SEAT_COUNT && !game->has_ended; seat++) {
        btq_refuel(game);
        game->has_ended = spec_is_at_goal(game, seat);
    }
}

BTQ_APART void btq_start_trees(BtqGame *game, uint64_t seed, uint64_t episode)
{
    BtqRandom random = btq_random_start(seed, BTQ_STREAM_TREES, episode);
    for (int32_t seat = 0; seat < BTQ_SEAT_COUNT; seat++) {
        uint32_t tree_seed = (uint32_t)btq_random_bits(&random);
        if (game->players[seat].kind == BTQ_PLAYS_TREE)
            game->services.start_program(game->players[seat].program, game->seats[seat].tree_memory,
                                         tree_seed);
    }
}

BTQ_HELPER void btq_start_grids(BtqGame *game)
{
#if BTQ_HAS_GRIDS
    btq_grids_start_episode(game->grids);
    game->cell_random = btq_random_start(game->fault.seed, BTQ_STREAM_CELLS, game->fault.episode);
    if (!game->constants.are_made) {
        spec_make_constants(game);
        btq_grids_keep_constants(game->grids);
        game->constants.are_made = true;
    }
#else
    (void)game;
#endif
}

BTQ_INLINE void btq_use_seed(BtqGame *game, uint64_t seed)
{
    if (game->fault.seed == seed && game->dice_stream != 0)
        return;
    game->fault.seed = seed;
    game->dice_stream = btq_random_key(seed, BTQ_STREAM_GAME);
    game->policy_stream = btq_random_key(seed, BTQ_STREAM_EXPLORATION);
}

/* All of an episode's start that a lane needs. */
BTQ_INLINE void btq_start_world(BtqGame *game, uint64_t seed, uint64_t episode)
{
    btq_use_seed(game, seed);
    game->fault.episode = episode;
    game->dice = btq_dice_start(game->dice_stream, episode);
    game->policy_random.counter = btq_mix(game->policy_stream + episode);
    game->now = 0;
    game->has_ended = false;
    for (int32_t seat = 0; seat < BTQ_SEAT_COUNT; seat++) {
        game->seats[seat].earned = 0;
        game->seats[seat].turns = 0;
        game->seats[seat].is_done = false;
    }
    btq_refuel(game);
    btq_start_grids(game);
    spec_start(game);
    btq_check_goals(game);
    game->is_between_ticks = game->has_ended;
}

BTQ_APART void btq_start_episode(BtqGame *game, uint64_t seed, uint64_t episode)
{
    if (BTQ_IS_SHUFFLED)
        game->order_random = btq_random_start(seed, BTQ_STREAM_TURN_ORDER, episode);
    bool needs_trees = false;
    for (int32_t seat = 0; seat < BTQ_SEAT_COUNT; seat++) {
        BtqSeatState *state = &game->seats[seat];
        state->committed = BTQ_NO_ACTION;
        memset(&state->transition, 0, sizeof state->transition);
        game->order[seat] = seat;
        needs_trees |= game->players[seat].kind == BTQ_PLAYS_TREE && state->memo_stamp == 0;
    }
    if (needs_trees)
        btq_start_trees(game, seed, episode);
    btq_start_world(game, seed, episode);
}

/* One draw serves several swaps: each takes the whole part of a multiple of it, and leaves the
 * fraction. It is renewed before the bias can pass 2^-32. */
BTQ_HELPER void btq_shuffle(BtqGame *game)
{
    enum { FRACTION_BITS = 48, CHOICES_PER_DRAW = 1 << 16 };
    uint64_t fraction = 0;
    int32_t choices = CHOICES_PER_DRAW;
    BTQ_UNROLL
    for (int32_t last = BTQ_SEAT_COUNT - 1; last > 0; last--) {
        choices *= last + 1;
        if (choices > CHOICES_PER_DRAW) {
            fraction = btq_random_bits(&game->order_random) >> (64 - FRACTION_BITS);
            choices = last + 1;
        }
        fraction *= (uint64_t)last + 1;
        uint64_t chosen = fraction >> FRACTION_BITS;
        fraction -= chosen << FRACTION_BITS;
        int32_t seat = game->order[chosen];
        game->order[chosen] = game->order[last];
        game->order[last] = seat;
    }
}

/* `done when` is judged before the seat's turn and after each tick, and once true it stays so. */
BTQ_INLINE bool btq_check_done(BtqGame *game, BtqLearner *learner, int32_t seat)
{
    if (!BTQ_HAS_DONE)
        return false;
    if (game->seats[seat].is_done)
        return true;
    btq_refuel(game);
    if (!spec_is_done(game, seat))
        return false;
    game->seats[seat].is_done = true;
    /* A seat that learns from the score hears its last word when the episode is over. */
    if (!BTQ_LEARNS_FROM_SCORE && btq_learns(game, learner, seat))
        btq_close_transition(game, learner, seat, 0);
    if (game->observer != NULL && game->observer->seat_done != NULL)
        game->observer->seat_done(game->observer->user, seat);
    return true;
}

BTQ_INLINE void btq_take_turn(BtqGame *game, BtqLearner *learner, int32_t seat)
{
    if (btq_check_done(game, learner, seat))
        return;
    btq_refuel(game);
    if (!spec_is_active(game, seat))
        return;
    BtqView view;
    spec_observe(game, seat, &view);
    spec_check_nevers(game, seat, &view);
    if (btq_learns(game, learner, seat)) {
        btq_learn_turn(game, learner, seat, &view);
    } else {
        game->seats[seat].turns++;
        btq_play_turn(game, seat, &view);
    }
    btq_check_goals(game);
}

BTQ_INLINE void btq_finish_tick(BtqGame *game, BtqLearner *learner)
{
    game->now++;
    if (BTQ_LEARNS_FROM_SCORE && learner != NULL)
        btq_quietly(game, btq_earn_scores, NULL);
    bool all_are_done = true;
    for (int32_t seat = 0; seat < BTQ_SEAT_COUNT; seat++) {
        if (btq_learns(game, learner, seat))
            btq_age_transition(learner, &game->seats[seat]);
        all_are_done &= btq_check_done(game, learner, seat);
    }
    if (all_are_done)
        game->has_ended = true;
    btq_check_goals(game);
#if BTQ_HAS_GRIDS
    btq_grids_collect(game->grids, &game->world, sizeof game->world);
#endif
}

/* False once the episode is over. */
BTQ_INLINE bool btq_run_tick_blocks(BtqGame *game, BtqLearner *learner)
{
    for (int32_t seat = 0; seat < BTQ_SEAT_COUNT; seat++) {
        if (BTQ_HAS_DONE && game->seats[seat].is_done)
            continue;
        btq_refuel(game);
        spec_tick_seat(game, seat);
        if (game->has_ended)
            return false;
    }
    btq_refuel(game);
    spec_tick_world(game);
    if (game->has_ended)
        return false;
    btq_finish_tick(game, learner);
    game->is_between_ticks = game->has_ended;
    return !game->has_ended;
}

/* False once the episode, or the lesson, is over. */
BTQ_INLINE bool btq_run_tick(BtqGame *game, BtqLearner *learner)
{
    if (BTQ_IS_SHUFFLED)
        btq_shuffle(game);
    for (int32_t turn = 0; turn < BTQ_SEAT_COUNT; turn++) {
        btq_take_turn(game, learner, BTQ_IS_SHUFFLED ? game->order[turn] : turn);
        if (game->has_ended || (learner != NULL && learner->is_out_of_steps))
            return false;
    }
    return btq_run_tick_blocks(game, learner);
}

/* Plays on from where the game stands; false if it was abandoned for Ctrl-C. */
BTQ_INLINE bool btq_run_ticks(BtqGame *game, BtqLearner *learner, int32_t tick_limit)
{
    while (!game->has_ended && game->now < tick_limit) {
        if (btq_is_interrupted(game) && (learner == NULL || game->now >= BTQ_PATIENT_TICKS))
            return false;
        if (learner != NULL)
            learner->epsilon = btq_epsilon(game, &learner->lesson);
        int32_t pause = game->now + btq_min_int(tick_limit - game->now, BTQ_POLL_TICKS);
        while (game->now < pause) {
            int32_t tick = game->now;
            bool goes_on = btq_run_tick(game, learner);
            if (learner == NULL)
                btq_show_world(game, tick + 1);
            if (!goes_on)
                return true;
        }
    }
    return true;
}

typedef struct {
    const BtqMatch *matches;
    size_t count;
    bool is_played;
} BtqQueue;

BTQ_INLINE int32_t btq_tick_limit(const BtqMatch *match)
{
    return match->tick_limit > 0 ? btq_min_int(match->tick_limit, BTQ_TICK_LIMIT) : BTQ_TICK_LIMIT;
}

BTQ_APART bool btq_play_rest(BtqGame *game, const BtqMatch *match, BtqOutcome *outcome)
{
    if (!btq_run_ticks(game, NULL, btq_tick_limit(match)))
        return false;
    btq_judge(game, outcome);
    return true;
}

#endif
