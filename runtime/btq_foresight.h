/* Looks that the learner takes at the game outside any turn. A spec need not be ready for them (its
 * score may divide by a count that is still zero), so an error here only means "no answer". */
#ifndef BTQ_FORESIGHT_H
#define BTQ_FORESIGHT_H

BTQ_APART bool btq_quietly(BtqGame *game, void (*look)(BtqGame *game, void *user), void *user)
{
    jmp_buf escape;
    jmp_buf *outer = game->escape;
    game->escape = &escape;
    if (setjmp(escape) != 0) {
        game->escape = outer;
        return false;
    }
    look(game, user);
    game->escape = outer;
    return true;
}

/* With no rewards in the spec, each change of the score stands in for one. */
BTQ_APART void btq_earn_scores(BtqGame *game, void *unused)
{
    BtqScores scores;
    (void)unused;
    btq_read_scores(game, &scores);
    for (int32_t seat = 0; seat < BTQ_SEAT_COUNT; seat++) {
        int32_t slot = spec_seats[seat].team_slot;
        game->seats[seat].earned = BTQ_OBJECTIVE == BTQ_BY_WINS
                                       ? scores.teams[slot] - btq_rival_score(&scores, slot)
                                       : scores.seats[seat];
    }
}

typedef struct {
    int32_t seat;
    float first_value;
    float value;
} BtqFuture;

/* What a seat can count on when the episode is only cut short. One that could not decide now is
 * taken to fare as it would have from its last decision. */
static void btq_foresee(BtqGame *game, void *user)
{
    BtqFuture *future = user;
    int32_t seat = future->seat;
    const BtqTable *table = game->players[seat].table;
    int32_t action_count = btq_kind_of(seat)->action_count;
    const BtqTransition *transition = &game->seats[seat].transition;
    future->value =
        table
            ->values[(size_t)transition->state * (size_t)action_count + (size_t)transition->action];
    btq_refuel(game);
    if (btq_is_committed(game, seat) || !spec_is_active(game, seat))
        return;
    BtqView view;
    spec_observe(game, seat, &view);
    BtqActions available = spec_available(game, seat, &view);
    const float *values = table->values + (size_t)view.state * (size_t)action_count;
    if (btq_actions_first(available) == BTQ_NO_ACTION)
        future->value = 0;
    else if (table->marks[view.state] == 0)
        future->value = future->first_value;
    else
        future->value = btq_best(values, available, action_count).value;
}

BTQ_APART float btq_future_value(BtqGame *game, int32_t seat, float first_value)
{
    BtqFuture future = {seat, first_value, 0};
    return btq_quietly(game, btq_foresee, &future) ? future.value : 0;
}

#endif
