/* Moving one episode between the scalar game and a lane. */
#ifndef BTQ_LANE_MOVES_H
#define BTQ_LANE_MOVES_H

/* False if the episode is over before its first turn; it is then still in the scalar game. */
BTQ_INLINE bool btq_start_in_lane(BtqGame *game, uint64_t seed, uint64_t episode, BtqLanes *lanes,
                                  int lane)
{
    btq_start_world(game, seed, episode);
    btq_refuel(game);
    if (BTQ_RARELY(game->has_ended || spec_is_done(game, 0)))
        return false;
    const char *world = (const char *)&game->world;
#pragma GCC unroll 16
    for (int leaf = 0; leaf < BTQ_LEAF_COUNT; leaf++) {
        int32_t bits = 0;
        if (spec_leaves[leaf].is_bool)
            bits = -world[spec_leaves[leaf].offset];
        else
            memcpy(&bits, world + spec_leaves[leaf].offset, sizeof bits);
        btq_lanes_set(&lanes->leaves[leaf], lane, bits);
    }
    btq_lanes_set(&lanes->counter, lane, (int32_t)game->dice.counter);
    btq_lanes_set(&lanes->key, lane, (int32_t)game->dice.key);
    btq_lanes_set(&lanes->now, lane, 0);
    return true;
}

BTQ_APART void btq_leave_lane(BtqGame *game, const BtqLanes *lanes, int lane)
{
    char *world = (char *)&game->world;
    for (int leaf = 0; leaf < BTQ_LEAF_COUNT; leaf++) {
        int32_t bits = lanes->leaves[leaf][lane];
        if (spec_leaves[leaf].is_bool)
            world[spec_leaves[leaf].offset] = (char)(bits != 0);
        else
            memcpy(world + spec_leaves[leaf].offset, &bits, sizeof bits);
    }
    game->dice.counter = (uint32_t)lanes->counter[lane];
    game->dice.key = (uint32_t)lanes->key[lane];
    game->now = lanes->now[lane];
    game->has_ended = false;
    game->is_between_ticks = false;
    game->seats[0].is_done = false;
    game->seats[0].earned = lanes->earned[lane];
    game->seats[0].turns = (uint64_t)game->now;
}

#endif
