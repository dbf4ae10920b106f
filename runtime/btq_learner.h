/* Q-learning's step. A transition runs from one of a seat's decisions to its next, however many
 * ticks lie between, and is discounted tick by tick. */
#ifndef BTQ_LEARNER_H
#define BTQ_LEARNER_H

/* Where one seat decides on every tick, a transition needs no bookkeeping between decisions. */
#define BTQ_ALWAYS_DECIDES                                                                         \
    (BTQ_SEAT_COUNT == 1 && !BTQ_HAS_COMMITS && !BTQ_HAS_ACTIVE && !BTQ_HAS_REQUIRES)

/* The lesson, copied to where stores to a table cannot seem to change it. */
typedef struct {
    BtqLesson lesson;
    uint32_t epsilon; /* as a share of 2^31 */
    bool is_out_of_steps;
} BtqLearner;

typedef struct {
    float value;
    BtqActions actions; /* all that have it */
} BtqBest;

BTQ_INLINE BtqBest btq_best(const float *values, BtqActions available, int32_t action_count)
{
    static const float handicaps[2] = {-INFINITY, 0};
    float open[BTQ_MOST_ACTIONS];
    BtqBest best = {-INFINITY, {{0}}};
#pragma GCC unroll 12
    for (int32_t action = 0; action < action_count; action++) {
        open[action] = values[action];
        if (BTQ_HAS_REQUIRES)
            open[action] += handicaps[btq_actions_has(available, action)];
        best.value = action == 0 ? open[0] : btq_max_float(best.value, open[action]);
    }
#pragma GCC unroll 12
    for (int32_t action = 0; action < action_count; action++)
        btq_actions_put(&best.actions, action, !(open[action] < best.value));
    for (int32_t word = 0; BTQ_HAS_REQUIRES && word < BTQ_ACTION_WORDS; word++)
        best.actions.words[word] &= available.words[word];
    return best;
}

/* For a number of visits or a vector of them. */
#define BTQ_ALPHA(lesson, visits)                                                                  \
    ((lesson)->alpha_floor + (lesson)->alpha_span / ((lesson)->alpha_delay + (visits)))

BTQ_INLINE uint32_t btq_count_visit(uint32_t *visits)
{
    if (!BTQ_RARELY(*visits >= INT32_MAX))
        ++*visits;
    return *visits;
}

BTQ_INLINE void btq_move_value(float *value, float alpha, float target)
{
    *value += alpha * (target - *value);
}

BTQ_INLINE void btq_update(const BtqLesson *lesson, BtqTable *table, size_t index, float target)
{
    float visits = (float)btq_count_visit(&table->visits[index]);
    btq_move_value(&table->values[index], BTQ_ALPHA(lesson, visits), target);
}

BTQ_INLINE void btq_gather_reward(BtqSeatState *seat)
{
    BtqTransition *transition = &seat->transition;
    transition->reward += transition->discount * (float)(seat->earned - transition->mark);
    transition->mark = seat->earned;
}

BTQ_INLINE void btq_age_transition(const BtqLearner *learner, BtqSeatState *seat)
{
    if (BTQ_ALWAYS_DECIDES)
        return;
    btq_gather_reward(seat);
    /* Arithmetic on numbers too small to matter is very slow. */
    float discount = seat->transition.discount * learner->lesson.gamma;
    seat->transition.discount = discount < 1e-20F ? 0 : discount;
}

BTQ_INLINE void btq_close_transition(BtqGame *game, BtqLearner *learner, int32_t seat, float future)
{
    BtqTransition *transition = &game->seats[seat].transition;
    if (!transition->is_open)
        return;
    float reward = (float)(game->seats[seat].earned - transition->mark);
    float discount = learner->lesson.gamma;
    if (!BTQ_ALWAYS_DECIDES) {
        reward = transition->reward + transition->discount * reward;
        discount = transition->discount;
    }
    if (BTQ_RARELY(btq_abs_float(reward) > learner->lesson.reward_scale))
        learner->lesson.reward_scale = btq_abs_float(reward);
    size_t row = (size_t)transition->state * (size_t)btq_kind_of(seat)->action_count;
    btq_update(&learner->lesson, game->players[seat].table, row + (size_t)transition->action,
               reward + discount * future);
    transition->is_open = false;
}

BTQ_INLINE void btq_open_transition(BtqSeatState *seat, uint32_t state, int32_t action)
{
    seat->transition.is_open = true;
    seat->transition.state = state;
    seat->transition.action = action;
    seat->transition.mark = seat->earned;
    if (!BTQ_ALWAYS_DECIDES) {
        seat->transition.reward = 0;
        seat->transition.discount = 1;
    }
}

BTQ_APART void btq_meet_state(BtqTable *table, uint32_t state, float first_value)
{
    btq_table_touch(table, state, first_value);
}

/* UCB1, with its bonus in units of the largest reward. An untried action comes first. */
BTQ_APART BtqActions btq_most_promising(const BtqTable *table, uint32_t state, BtqActions available,
                                        float reward_scale)
{
    size_t row = (size_t)state * (size_t)table->action_count;
    float total = 1;
    for (int32_t action = 0; action < table->action_count; action++)
        total += (float)table->visits[row + (size_t)action];
    float spread = 2 * btq_log(total);
    float bounds[BTQ_MOST_ACTIONS] = {0};
    for (int32_t action = 0; action < table->action_count; action++) {
        float visits = (float)table->visits[row + (size_t)action];
        float bonus = reward_scale > 0 ? reward_scale : 1;
        bounds[action] =
            visits == 0 ? FLT_MAX
                        : table->values[row + (size_t)action] + bonus * btq_sqrt(spread / visits);
    }
    return btq_best(bounds, available, btq_min_int(table->action_count, BTQ_MOST_ACTIONS)).actions;
}

BTQ_INLINE int32_t btq_explore(BtqGame *game, const BtqLearner *learner, const BtqTable *table,
                               uint32_t state, BtqActions available, BtqActions best)
{
    uint64_t bits = btq_random_bits(&game->policy_random);
    if (BTQ_RARELY(learner->lesson.exploration == BTQ_EXPLORES_BY_UCB))
        best = btq_most_promising(table, state, available, learner->lesson.reward_scale);
    if (bits >> 33 < learner->epsilon)
        return btq_actions_pick(available, (uint32_t)bits);
    if (BTQ_ACTION_WORDS == 1 && (best.words[0] & (best.words[0] - 1)) == 0)
        return __builtin_ctzll(best.words[0]);
    return btq_actions_pick(best, (uint32_t)bits);
}

/* Learns from the seat's last decision and makes its next. */
BTQ_STEP int32_t btq_decide(BtqGame *game, BtqLearner *learner, int32_t seat, const BtqView *view)
{
    BtqActions available = spec_available(game, seat, view);
    if (btq_actions_first(available) == BTQ_NO_ACTION)
        return BTQ_NO_ACTION;
    BtqTable *table = game->players[seat].table;
    if (BTQ_RARELY(table->marks[view->state] != (BTQ_STATE_MET | BTQ_STATE_TOUCHED)))
        btq_meet_state(table, view->state, learner->lesson.first_value);
    int32_t action_count = btq_kind_of(seat)->action_count;
    const float *values = table->values + (size_t)view->state * (size_t)action_count;
    BtqBest best = btq_best(values, available, action_count);
    int32_t action = btq_explore(game, learner, table, view->state, available, best.actions);
    btq_close_transition(game, learner, seat, best.value);
    if (BTQ_RARELY(learner->lesson.done.steps >= learner->lesson.limit.steps)) {
        learner->is_out_of_steps = true;
        return BTQ_NO_ACTION;
    }
    learner->lesson.done.steps++;
    btq_open_transition(&game->seats[seat], view->state, action);
    return action;
}

BTQ_STEP void btq_learn_turn(BtqGame *game, BtqLearner *learner, int32_t seat, const BtqView *view)
{
    int32_t action = btq_is_committed(game, seat) ? game->seats[seat].committed
                                                  : btq_decide(game, learner, seat, view);
    if (action != BTQ_NO_ACTION)
        btq_act(game, seat, action, view);
}

static double btq_share(uint64_t done, uint64_t whole)
{
    return done >= whole ? 1 : (double)done / (double)whole;
}

/* Bold episodes find new states, and careful ones get far into the game and show what the greedy
 * policy is worth. A mix of both needs no schedule and suits games of any length. */
BTQ_INLINE uint32_t btq_epsilon(BtqGame *game, const BtqLesson *lesson)
{
    static const float mix[8] = {0.6F, 0.3F, 0.2F, 0.1F, 0.1F, 0.05F, 0.02F, 0.01F};
    double epsilon = lesson->exploration == BTQ_EXPLORES_BY_UCB ? 0 : lesson->first_epsilon;
    if (lesson->exploration == BTQ_EXPLORES_VARIOUSLY) {
        epsilon = mix[btq_random_bits(&game->policy_random) >> 61];
    } else if (lesson->exploration == BTQ_EXPLORES_BY_EPSILON &&
               lesson->last_epsilon != lesson->first_epsilon) {
        double by_steps = btq_share(lesson->done.steps, lesson->decay.steps);
        double by_episodes = btq_share(lesson->done.episodes, lesson->decay.episodes);
        epsilon +=
            (lesson->last_epsilon - epsilon) * (by_steps > by_episodes ? by_steps : by_episodes);
    }
    return (uint32_t)(epsilon * 0x1p31);
}

#endif
