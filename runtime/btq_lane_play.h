/* Playing many episodes at once. The lanes take them from a queue of matches, so a search's many
 * small matches, each with its own tree, fill them as well as one large match does. Every outcome
 * is exactly the scalar one. */
#ifndef BTQ_LANE_PLAY_H
#define BTQ_LANE_PLAY_H

enum {
    /* Two vectors hide each other's waiting; more would only idle at the end. */
    BTQ_PLAY_GROUPS = 2,
    BTQ_PLAY_LANES = BTQ_PLAY_GROUPS * BTQ_WIDTH,
    /* So few episodes go faster one by one. */
    BTQ_STRAGGLERS = BTQ_PLAY_LANES / 4
};

typedef struct {
    const BtqMatch *match;
    BtqOutcome *outcome;
    const uint16_t *choices; /* null for a tree */
    uint32_t memo_stamp;
} BtqLaneSeat;

typedef struct {
    BtqLanes lanes;
    BtqInts is_live, tick_limit;
} BtqPlayingGroup;

typedef struct {
    BtqPlayingGroup groups[BTQ_PLAY_GROUPS];
    BtqLaneSeat seats[BTQ_PLAY_LANES];
    uint32_t live;
    const BtqMatch *match, *end; /* the queue */
    uint32_t started;            /* of the match's episodes */
    uint32_t memo_stamp;         /* of the match's tree */
} BtqPitch;

BTQ_HELPER bool btq_lanes_can_play(const BtqMatch *matches, size_t count)
{
    uint64_t episodes = 0;
    for (const BtqMatch *match = matches; match < matches + count; match++) {
        const BtqPlayer *player = match->players;
        bool is_plain_tree = player->kind == BTQ_PLAYS_TREE && player->program->is_memoryless &&
                             !BTQ_CAN_FAIL && !BTQ_HAS_SPEC_TESTS;
        if (match->observer != NULL || (player->kind != BTQ_PLAYS_TABLE && !is_plain_tree))
            return false;
        episodes += match->episode_count;
    }
    return episodes > 2 * BTQ_STRAGGLERS;
}

/* The room for a tree's words only grows, so that of an earlier match still fits. */
BTQ_INLINE void btq_reseat(BtqGame *game, const BtqLaneSeat *seat)
{
    game->players = seat->match->players;
    game->seats[0].memo_stamp = seat->memo_stamp;
    if (seat->choices == NULL)
        game->seats[0].tree_memory = game->tree_words + game->players->program->scratch_words;
}

BTQ_APART void btq_fill_lane(BtqGame *game, BtqPitch *pitch, int lane)
{
    BtqPlayingGroup *group = &pitch->groups[lane / BTQ_WIDTH];
    BtqLaneSeat *seat = &pitch->seats[lane];
    while (pitch->match < pitch->end) {
        const BtqMatch *match = pitch->match;
        if (pitch->started == match->episode_count) {
            pitch->match++;
            pitch->started = 0;
            continue;
        }
        if (pitch->started == 0) {
            btq_seat_players(game, match->players);
            pitch->memo_stamp = game->seats[0].memo_stamp;
        }
        bool is_table = match->players->kind == BTQ_PLAYS_TABLE;
        *seat = (BtqLaneSeat){match, &match->outcomes[pitch->started],
                              is_table ? match->players->choices : NULL, pitch->memo_stamp};
        btq_reseat(game, seat);
        if (btq_start_in_lane(game, match->seed, match->first_episode + pitch->started++,
                              &group->lanes, lane % BTQ_WIDTH)) {
            group->lanes.earned[lane % BTQ_WIDTH] = game->seats[0].earned;
            group->tick_limit[lane % BTQ_WIDTH] = btq_tick_limit(match);
            group->is_live[lane % BTQ_WIDTH] = -1;
            pitch->live |= 1U << lane;
            return;
        }
        btq_play_rest(game, match, seat->outcome);
    }
    pitch->live &= ~(1U << lane);
    group->is_live[lane % BTQ_WIDTH] = 0;
}

BTQ_APART int32_t btq_ask_tree(BtqGame *game, const BtqLaneSeat *seat, const BtqLaneView *seen,
                               int lane)
{
    BtqView view = {.state = (uint32_t)seen->state[lane]};
    for (int input = 0; input < BTQ_MOST_OBSERVATIONS; input++)
        view.inputs[input].integer = seen->inputs[input][lane];
    btq_reseat(game, seat);
    BtqMemo unkept;
    BtqMemo *memo =
        seat->memo_stamp == 0 ? &unkept : btq_memo_slot(game, seat->memo_stamp, view.state);
    btq_memo_fill(game, 0, view, memo);
    return memo->actions[0];
}

BTQ_INLINE int32_t btq_lane_choice(BtqGame *game, const BtqLaneSeat *seat, const BtqLaneView *view,
                                   int lane)
{
    uint32_t state = (uint32_t)view->state[lane];
    if (seat->choices == NULL) {
        const BtqMemo *memo = btq_memo_slot(game, seat->memo_stamp, state);
        bool is_known = memo->stamp == seat->memo_stamp && memo->state == state;
        return is_known && seat->memo_stamp != 0 ? memo->actions[0]
                                                 : btq_ask_tree(game, seat, view, lane);
    }
    int32_t action = seat->choices[state] - 1;
    if (BTQ_RARELY(action < 0 || (BTQ_HAS_REQUIRES && view->available[action][lane] == 0))) {
        for (action = 0; view->available[action][lane] == 0;)
            action++;
    }
    return action;
}

/* Sets the lanes whose episodes are over; false on a run-time error. */
BTQ_INLINE bool btq_play_lane_tick(BtqGame *game, BtqPitch *pitch, uint32_t *over)
{
    BtqInts actions[BTQ_PLAY_GROUPS] = {{0}};
    for (int number = 0; number < BTQ_PLAY_GROUPS; number++) {
        const BtqPlayingGroup *group = &pitch->groups[number];
        BtqLaneView view;
        if (btq_lanes_bits(spec_lanes_observe(&group->lanes, &view) & group->is_live) != 0)
            return false;
        for (uint32_t live = btq_lanes_bits(group->is_live); live != 0; live &= live - 1) {
            int lane = __builtin_ctz(live);
            actions[number][lane] =
                btq_lane_choice(game, &pitch->seats[number * BTQ_WIDTH + lane], &view, lane);
        }
    }
    for (int number = 0; number < BTQ_PLAY_GROUPS; number++) {
        BtqPlayingGroup *group = &pitch->groups[number];
        if (spec_lanes_tick(&group->lanes, actions[number], group->is_live, true) != 0)
            return false;
        BtqInts is_over = group->lanes.has_ended | (group->lanes.now >= group->tick_limit);
        *over |= btq_lanes_bits(is_over & group->is_live) << number * BTQ_WIDTH;
    }
    return true;
}

BTQ_APART void btq_judge_lane(BtqGame *game, const BtqPitch *pitch, int lane, bool is_over)
{
    const BtqLanes *lanes = &pitch->groups[lane / BTQ_WIDTH].lanes;
    btq_reseat(game, &pitch->seats[lane]);
    btq_leave_lane(game, lanes, lane % BTQ_WIDTH);
    game->has_ended = is_over && lanes->has_ended[lane % BTQ_WIDTH] != 0;
    game->is_between_ticks = lanes->is_between_ticks[lane % BTQ_WIDTH] != 0;
    game->seats[0].turns += game->has_ended && !game->is_between_ticks;
    if (!is_over)
        game->is_between_ticks = false;
    btq_play_rest(game, pitch->seats[lane].match, pitch->seats[lane].outcome);
}

/* Leaves the queue unplayed on a run-time error or Ctrl-C, for the scalar code to meet in order. */
BTQ_APART void btq_play_in_lanes(BtqGame *game, void *user)
{
    BtqQueue *queue = user;
    BtqPitch pitch = {.match = queue->matches, .end = queue->matches + queue->count};
    game->observer = NULL;
    for (int lane = 0; lane < BTQ_PLAY_LANES; lane++)
        btq_fill_lane(game, &pitch, lane);
    while (__builtin_popcount(pitch.live) > BTQ_STRAGGLERS) {
        uint32_t over = 0;
        if (btq_is_interrupted(game) || !btq_play_lane_tick(game, &pitch, &over))
            return;
        for (; over != 0; over &= over - 1) {
            btq_judge_lane(game, &pitch, __builtin_ctz(over), true);
            btq_fill_lane(game, &pitch, __builtin_ctz(over));
        }
    }
    for (; pitch.live != 0; pitch.live &= pitch.live - 1)
        btq_judge_lane(game, &pitch, __builtin_ctz(pitch.live), false);
    queue->is_played = !btq_is_interrupted(game);
}

#endif
