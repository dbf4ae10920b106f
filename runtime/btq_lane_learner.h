/* Learning from many episodes at once, on one table. Each tick all lanes read the table and then
 * all write to it, in lane order. Whatever is rare is left to the scalar code: starting an episode,
 * the future of one that is cut short, and the words of a run-time error. */
#ifndef BTQ_LANE_LEARNER_H
#define BTQ_LANE_LEARNER_H

enum {
    /* Early on, each episode should profit from the one before. */
    BTQ_SCALAR_TURNS = 200000,
    /* Starting an episode costs about this many ticks. */
    BTQ_SHORTEST_EPISODE = 5,
    /* The last episodes of a lesson leave lanes idle, so each lane should play several. */
    BTQ_EPISODES_PER_LANE = 8
};

typedef struct {
    BtqLanes lanes;
    BtqInts is_live;
    BtqInts index; /* of the value that the latest decision chose */
    BtqInts action;
    BtqInts is_fresh; /* the decision's episode is over, and another has begun */
    BtqInts epsilon;
    BtqInts counter, key; /* of the exploration's dice */
    BtqInts pending_index;
    BtqFloats target, alpha;
    int32_t visits[BTQ_WIDTH]; /* of `index` */
} BtqLearningGroup;

typedef struct {
    BtqLearningGroup groups[BTQ_GROUP_COUNT];
    uint64_t episodes[BTQ_LANE_COUNT];
    uint32_t live; /* a bit for each lane */
    BtqLesson lesson;
} BtqClassroom;

/* A table has room for one value past its last, where idle lanes write. */
BTQ_INLINE int32_t btq_spare_index(void)
{
    return (int32_t)spec_kinds[0].state_count * BTQ_MOST_ACTIONS;
}

/* Every episode under way must be able to run to its end. */
BTQ_INLINE bool btq_lanes_may_start(const BtqLesson *lesson)
{
    return lesson->done.turns < lesson->limit.turns &&
           lesson->done.episodes < lesson->limit.episodes &&
           lesson->limit.steps - lesson->done.steps > (uint64_t)BTQ_LANE_COUNT * BTQ_TICK_LIMIT;
}

/* It depends on nothing but the lesson, so an interrupted run makes the same choice. */
BTQ_INLINE bool btq_lanes_suit(const BtqLesson *lesson)
{
    const BtqCounts *done = &lesson->done;
    if (BTQ_LEARNS_FROM_SCORE || lesson->exploration == BTQ_EXPLORES_BY_UCB ||
        done->turns < BTQ_SCALAR_TURNS || done->steps < BTQ_SHORTEST_EPISODE * done->episodes ||
        !btq_lanes_may_start(lesson))
        return false;
    const uint64_t episodes = (uint64_t)BTQ_LANE_COUNT * BTQ_EPISODES_PER_LANE;
    return done->episodes >= episodes && lesson->limit.episodes - done->episodes >= episodes &&
           (lesson->limit.turns - done->turns) / episodes >= done->turns / done->episodes;
}

/* An episode that is over before its first turn just counts. */
BTQ_INLINE void btq_refill_lane(BtqGame *game, BtqClassroom *room, int lane)
{
    BtqLesson *lesson = &room->lesson;
    BtqLearningGroup *group = &room->groups[lane / BTQ_WIDTH];
    while (btq_lanes_may_start(lesson)) {
        room->episodes[lane] = BTQ_TRAINING_EPISODES + lesson->done.episodes++;
        lesson->done.turns += BTQ_START_TICKS;
        if (btq_start_in_lane(game, lesson->seed, room->episodes[lane], &group->lanes,
                              lane % BTQ_WIDTH)) {
            btq_lanes_set(&group->epsilon, lane % BTQ_WIDTH,
                          (int32_t)(btq_epsilon(game, lesson) >> 1));
            return;
        }
    }
    room->live &= ~(1U << lane);
    group->is_live[lane % BTQ_WIDTH] = 0;
}

/* Does in scalar code what the lane failed at, which does not return. */
__attribute__((cold)) BTQ_APART void btq_explain_lane(BtqGame *game, const BtqClassroom *room,
                                                      int first_lane, uint32_t failed)
{
    int lane = first_lane + __builtin_ctz(failed);
    const BtqLearningGroup *group = &room->groups[lane / BTQ_WIDTH];
    btq_leave_lane(game, &group->lanes, lane % BTQ_WIDTH);
    game->fault.episode = room->episodes[lane];
    BtqTurn turn = {.game = game, .view_is_fresh = true};
    btq_refuel(game);
    spec_observe(game, 0, &turn.view);
    spec_check_nevers(game, 0, &turn.view);
    (void)spec_available(game, 0, &turn.view);
    btq_turn_run(&turn, group->action[lane % BTQ_WIDTH], -1);
    btq_check_goals(game);
    if (!game->has_ended)
        btq_run_tick_blocks(game, NULL);
    btq_fail(game, 0, "btqc's vector code met an error that its scalar code did not");
}

/* Evenly among the best actions, or among all that are available where the lane explores. */
BTQ_INLINE BtqInts btq_lanes_choose(BtqLearningGroup *group, const BtqLaneView *view,
                                    const BtqFloats *values, BtqFloats best)
{
    group->counter = btq_lanes_advance(group->counter, btq_ints(-1));
    BtqBits roll = (BtqBits)btq_lanes_roll(group->counter, group->key);
    BtqInts explores = (BtqInts)(roll >> 2) < group->epsilon;
    BtqInts so_far[BTQ_MOST_ACTIONS];
    BtqInts count = {0};
#pragma GCC unroll 16
    for (int action = 0; action < BTQ_MOST_ACTIONS; action++) {
        BtqInts is_candidate = explores | ~(values[action] < best);
        count -= BTQ_HAS_REQUIRES ? is_candidate & view->available[action] : is_candidate;
        so_far[action] = count;
    }
    BtqInts rank = (BtqInts)((roll & 0xFFFU) * (BtqBits)count >> 12);
    BtqInts chosen = {0};
#pragma GCC unroll 16
    for (int action = 0; action < BTQ_MOST_ACTIONS - 1; action++)
        chosen -= so_far[action] <= rank;
    return chosen;
}

/* Observes, works out what the last decision was worth, and makes the next. */
BTQ_INLINE void btq_lanes_decide(BtqGame *game, BtqClassroom *room, BtqTable *table, int first_lane)
{
    BtqLearningGroup *group = &room->groups[first_lane / BTQ_WIDTH];
    BtqLaneView view;
    uint32_t failed = btq_lanes_bits(spec_lanes_observe(&group->lanes, &view) & group->is_live);
    if (BTQ_RARELY(failed != 0))
        btq_explain_lane(game, room, first_lane, failed);
    BtqInts states = view.state & group->is_live;
    const float *rows[BTQ_WIDTH];
    uint32_t marks = BTQ_STATE_MET | BTQ_STATE_TOUCHED;
#pragma GCC unroll 16
    for (int lane = 0; lane < BTQ_WIDTH; lane++) {
        marks &= table->marks[(uint32_t)states[lane]];
        rows[lane] = table->values + (size_t)(uint32_t)states[lane] * BTQ_MOST_ACTIONS;
    }
    if (BTQ_RARELY(marks != (BTQ_STATE_MET | BTQ_STATE_TOUCHED))) {
        for (uint32_t live = btq_lanes_bits(group->is_live); live != 0; live &= live - 1)
            btq_meet_state(table, (uint32_t)states[__builtin_ctz(live)], room->lesson.first_value);
    }
    BtqFloats values[BTQ_MOST_ACTIONS];
    BtqFloats best = btq_floats(-INFINITY);
#pragma GCC unroll 16
    for (int action = 0; action < BTQ_MOST_ACTIONS; action++) {
#define BTQ_VALUE(lane) rows[lane][action]
        values[action] = (BtqFloats)BTQ_EACH_LANE(BTQ_VALUE);
#undef BTQ_VALUE
        BtqFloats open = values[action];
        if (BTQ_HAS_REQUIRES)
            open = btq_pick_floats(view.available[action], open, btq_floats(-INFINITY));
        best = action == 0 ? open : btq_lanes_max_float(best, open);
    }
    BtqFloats future = (BtqFloats)((BtqInts)best & ~group->is_fresh);
    group->target = group->lanes.reward + room->lesson.gamma * future;
    BtqInts visits;
    memcpy(&visits, group->visits, sizeof visits);
    group->alpha = BTQ_ALPHA(&room->lesson, btq_lanes_widen(visits));
    group->pending_index = group->index;
    group->action = btq_lanes_choose(group, &view, values, best);
    group->index = btq_pick_ints(group->is_live, states * BTQ_MOST_ACTIONS + group->action,
                                 btq_ints(btq_spare_index()));
}

/* Lanes may share a value, so its update and its count go lane by lane. A visit is counted when the
 * decision is made, a tick before its update, by when the counts can be read as a vector. */
BTQ_INLINE void btq_lanes_update(BtqClassroom *room, const BtqTable *table)
{
    uint32_t *visits = table->visits;
    float *values = table->values;
    for (int number = 0; number < BTQ_GROUP_COUNT; number++) {
        BtqLearningGroup *group = &room->groups[number];
#pragma GCC unroll 16
        for (int lane = 0; lane < BTQ_WIDTH; lane++) {
            btq_move_value(&values[(uint32_t)group->pending_index[lane]], group->alpha[lane],
                           group->target[lane]);
            group->visits[lane] = (int32_t)btq_count_visit(&visits[(uint32_t)group->index[lane]]);
        }
    }
}

BTQ_APART void btq_add_future(BtqGame *game, BtqClassroom *room, int lane)
{
    BtqLanes *lanes = &room->groups[lane / BTQ_WIDTH].lanes;
    btq_leave_lane(game, lanes, lane % BTQ_WIDTH);
    lanes->reward[lane % BTQ_WIDTH] +=
        room->lesson.gamma * btq_future_value(game, 0, room->lesson.first_value);
}

/* Gives the lanes whose episodes are over. */
BTQ_INLINE uint32_t btq_lanes_act(BtqGame *game, BtqClassroom *room, BtqFloats *reward_scale)
{
    uint32_t over = 0;
    for (int first = 0; first < BTQ_LANE_COUNT; first += BTQ_WIDTH) {
        BtqLearningGroup *group = &room->groups[first / BTQ_WIDTH];
        uint32_t failed = spec_lanes_tick(&group->lanes, group->action, group->is_live, false);
        if (BTQ_RARELY(failed != 0))
            btq_explain_lane(game, room, first, failed);
        *reward_scale =
            btq_lanes_max_float(*reward_scale, btq_lanes_abs_float(group->lanes.reward));
        group->is_fresh = group->lanes.has_ended | (group->lanes.now >= BTQ_TICK_LIMIT);
        over |= btq_lanes_bits(group->is_fresh & group->is_live) << first;
    }
    return over;
}

BTQ_INLINE void btq_open_classroom(BtqGame *game, BtqClassroom *room)
{
    btq_use_seed(game, room->lesson.seed);
    uint64_t stream = btq_mix(game->policy_stream + room->lesson.done.episodes);
    room->live = UINT32_MAX;
    for (int lane = 0; lane < BTQ_LANE_COUNT; lane++) {
        BtqLearningGroup *group = &room->groups[lane / BTQ_WIDTH];
        BtqDice dice = btq_dice_start(stream, (uint64_t)lane);
        group->counter[lane % BTQ_WIDTH] = (int32_t)dice.counter;
        group->key[lane % BTQ_WIDTH] = (int32_t)dice.key;
        group->is_live[lane % BTQ_WIDTH] = -1;
        group->index[lane % BTQ_WIDTH] = btq_spare_index();
        group->visits[lane % BTQ_WIDTH] = 1;
        group->lanes.has_ended[lane % BTQ_WIDTH] = -1;
    }
}

BTQ_APART void btq_learn_in_lanes(BtqGame *game, BtqLesson *lesson)
{
    BtqClassroom room = {.lesson = *lesson};
    BtqTable *table = lesson->players[0].table;
    BtqFloats reward_scale = btq_floats(lesson->reward_scale);
    btq_open_classroom(game, &room);
    for (uint32_t over = room.live;;) {
        for (; over != 0; over &= over - 1) {
            int lane = __builtin_ctz(over);
            if (BTQ_RARELY(room.groups[lane / BTQ_WIDTH].lanes.has_ended[lane % BTQ_WIDTH] == 0))
                btq_add_future(game, &room, lane);
            btq_refill_lane(game, &room, lane);
        }
        for (int first = 0; first < BTQ_LANE_COUNT; first += BTQ_WIDTH)
            btq_lanes_decide(game, &room, table, first);
        btq_lanes_update(&room, table);
        uint32_t stepped = room.live;
        if (stepped == 0)
            break;
        over = btq_lanes_act(game, &room, &reward_scale);
        room.lesson.done.steps += (uint64_t)__builtin_popcount(stepped);
        room.lesson.done.turns += (uint64_t)__builtin_popcount(stepped);
    }
    *lesson = room.lesson;
    for (int lane = 0; lane < BTQ_WIDTH; lane++)
        lesson->reward_scale = btq_max_float(lesson->reward_scale, reward_scale[lane]);
}

#endif
