/* Scores, and how an episode turned out. */
#ifndef BTQ_OUTCOME_H
#define BTQ_OUTCOME_H

typedef struct {
    double seats[BTQ_SEAT_COUNT]; /* a seat with no score of its own has its team's */
    double teams[BTQ_TEAM_COUNT]; /* the mean over the members that have one */
    int32_t scorers[BTQ_TEAM_COUNT];
} BtqScores;

BTQ_APART void btq_read_scores(BtqGame *game, BtqScores *scores)
{
    memset(scores, 0, sizeof *scores);
    for (int32_t seat = 0; seat < BTQ_SEAT_COUNT; seat++) {
        if (!btq_traits_of(seat)->has_score)
            continue;
        btq_refuel(game);
        scores->seats[seat] = spec_score(game, seat);
        scores->teams[spec_seats[seat].team_slot] += scores->seats[seat];
        scores->scorers[spec_seats[seat].team_slot]++;
    }
    for (int32_t slot = 0; slot < BTQ_TEAM_COUNT; slot++)
        scores->teams[slot] /= btq_max_int(scores->scorers[slot], 1);
    for (int32_t seat = 0; seat < BTQ_SEAT_COUNT; seat++) {
        if (!btq_traits_of(seat)->has_score)
            scores->seats[seat] = scores->teams[spec_seats[seat].team_slot];
    }
}

BTQ_HELPER double btq_rival_score(const BtqScores *scores, int32_t own_slot)
{
    double best = -INFINITY;
    for (int32_t slot = 0; slot < BTQ_TEAM_COUNT; slot++) {
        if (slot != own_slot && scores->scorers[slot] > 0 && scores->teams[slot] > best)
            best = scores->teams[slot];
    }
    return best;
}

BTQ_HELPER void btq_judge_scores(BtqGame *game, BtqOutcome *outcome)
{
    BtqScores scores;
    btq_read_scores(game, &scores);
    int32_t scorers = 0;
    for (int32_t seat = 0; seat < BTQ_SEAT_COUNT; seat++) {
        if (!game->players[seat].is_judged)
            continue;
        int32_t slot = spec_seats[seat].team_slot;
        if (BTQ_OBJECTIVE == BTQ_BY_WINS) {
            outcome->score = scores.teams[slot];
            outcome->rival_score = btq_rival_score(&scores, slot);
            outcome->objective = outcome->score > outcome->rival_score;
            return;
        }
        outcome->score += scores.seats[seat];
        scorers += scores.scorers[slot] > 0;
    }
    if (scorers > 0)
        outcome->objective = outcome->score /= scorers;
}

BTQ_INLINE void btq_judge(BtqGame *game, BtqOutcome *outcome)
{
    memset(outcome, 0, sizeof *outcome);
    int32_t judged = 0;
    for (int32_t seat = 0; seat < BTQ_SEAT_COUNT; seat++) {
        if (game->players[seat].is_judged) {
            outcome->total_reward += game->seats[seat].earned;
            outcome->steps += game->seats[seat].turns;
            judged++;
        }
    }
    if (judged > 1)
        outcome->total_reward /= judged;
    outcome->objective = outcome->total_reward;
    outcome->ticks = game->now + (game->has_ended && !game->is_between_ticks);
    outcome->was_cut = !game->has_ended;
    if (BTQ_OBJECTIVE != BTQ_BY_RETURN)
        btq_judge_scores(game, outcome);
}

#endif
