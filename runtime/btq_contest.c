#include "btq_contest.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "btq_math.h" /* which turns off fused multiply-add */

enum { FEWEST_EPISODES = 8, LARGEST_BATCH = 512 };

/* A gain counts when it is this many standard errors and this share of the whole. A loss counts
 * sooner, since it costs only the keeping of an older table. */
#define GAIN_ERRORS 2.5
#define GAIN_SHARE 0.001
#define LOSS_ERRORS 1.0

typedef struct {
    BtqPlayer *players;
    uint16_t **choices; /* by table */
    BtqOutcome outcomes[LARGEST_BATCH];
} Side;

/* Of the differences between the sides, and of the challenger's own figure. */
typedef struct {
    double count, sum, squares, own_sum;
} Tally;

static uint16_t *greedy_choices(const BtqStoredTable *table)
{
    uint16_t *choices = calloc(table->state_count, sizeof *choices);
    size_t width = (size_t)table->action_count;
    for (size_t row = 0; choices != NULL && row < table->row_count; row++) {
        int32_t action = btq_best_action(table->values + row * width, table->visits + row * width,
                                         table->action_count);
        choices[table->states[row]] = (uint16_t)(action + 1);
    }
    return choices;
}

static bool side_open(Side *side, const BtqLearners *learners, const BtqTableFile *file)
{
    side->players = calloc((size_t)learners->simulator->seat_count, sizeof *side->players);
    side->choices = calloc(file->table_count, sizeof *side->choices);
    if (side->players == NULL || side->choices == NULL)
        return false;
    for (uint32_t table = 0; table < file->table_count; table++) {
        side->choices[table] = greedy_choices(&file->tables[table]);
        if (side->choices[table] == NULL)
            return false;
    }
    for (int32_t seat = 0; seat < learners->simulator->seat_count; seat++) {
        BtqPlayer *player = &side->players[seat];
        *player = learners->players[seat];
        if (player->kind == BTQ_LEARNS) {
            player->kind = BTQ_PLAYS_TABLE;
            player->choices = side->choices[player->table - learners->tables];
        }
    }
    return true;
}

static void side_close(Side *side, uint32_t table_count)
{
    for (uint32_t table = 0; side->choices != NULL && table < table_count; table++)
        free(side->choices[table]);
    free(side->choices);
    free(side->players);
}

static bool differ_in_states_of(const Side *sides, const BtqTableFile *file)
{
    for (uint32_t table = 0; table < file->table_count; table++) {
        for (uint32_t row = 0; row < file->tables[table].row_count; row++) {
            uint32_t state = file->tables[table].states[row];
            if (sides[0].choices[table][state] != sides[1].choices[table][state])
                return true;
        }
    }
    return false;
}

static void tally_add(Tally *tally, double own, double other)
{
    tally->count++;
    tally->sum += own - other;
    tally->squares += (own - other) * (own - other);
    tally->own_sum += own;
}

static BtqVerdict tally_verdict(const Tally *tally)
{
    double variance =
        (tally->squares - tally->sum * tally->sum / tally->count) / (tally->count - 1);
    double error = variance > 0 ? sqrt(variance * tally->count) : 0;
    if (tally->sum < -LOSS_ERRORS * error)
        return BTQ_WORSE;
    bool is_gain =
        tally->sum > GAIN_ERRORS * error && tally->sum > GAIN_SHARE * fabs(tally->own_sum);
    return is_gain ? BTQ_BETTER : BTQ_AS_GOOD;
}

/* Decides between tables with the same objective, as when both lose every game. */
static double second_figure(const BtqSimulator *simulator, const BtqOutcome *outcome)
{
    if (simulator->objective == BTQ_BY_WINS)
        return outcome->score - outcome->rival_score;
    return outcome->total_reward;
}

static BtqResult play_batch(BtqContest *contest, Side *sides, uint32_t count)
{
    for (int index = 0; index < 2 && sides[index].players != NULL; index++) {
        BtqMatch match = {
            .players = sides[index].players,
            .seed = contest->seed,
            .first_episode = BTQ_CHECKPOINT_EPISODES + contest->next_episode,
            .episode_count = count,
            .outcomes = sides[index].outcomes,
        };
        BtqResult result =
            contest->learners->simulator->play(contest->game, &match, 1, contest->fault);
        if (result != BTQ_FINISHED)
            return result;
    }
    contest->next_episode += count;
    return BTQ_FINISHED;
}

static BtqResult play_out(BtqContest *contest, Side *sides)
{
    const BtqSimulator *simulator = contest->learners->simulator;
    Tally first = {0, 0, 0, 0};
    Tally second = first;
    uint64_t turns = 0;
    while (turns < 2 * contest->turns) {
        int fewest = sides[1].players != NULL ? FEWEST_EPISODES : 2;
        uint32_t count = (uint32_t)fmin(fewest + floor(first.count / 2), LARGEST_BATCH);
        BtqResult result = play_batch(contest, sides, count);
        if (result != BTQ_FINISHED)
            return result;
        for (uint32_t episode = 0; episode < count; episode++) {
            const BtqOutcome *own = &sides[0].outcomes[episode];
            const BtqOutcome *other = &sides[1].outcomes[episode];
            tally_add(&first, own->objective, other->objective);
            tally_add(&second, second_figure(simulator, own), second_figure(simulator, other));
            turns += ((uint64_t)own->ticks + (uint64_t)other->ticks + BTQ_START_TICKS +
                      BTQ_START_TICKS) *
                     (uint64_t)simulator->seat_count;
        }
    }
    contest->has_played = true;
    contest->objective = first.own_sum / first.count;
    contest->verdict = tally_verdict(&first);
    if (contest->verdict == BTQ_AS_GOOD && first.sum >= 0)
        contest->verdict = tally_verdict(&second);
    return BTQ_FINISHED;
}

BtqResult btq_contest_run(BtqContest *contest, const BtqTableFile *challenger,
                          const BtqTableFile *holder)
{
    Side sides[2];
    memset(sides, 0, sizeof sides);
    contest->verdict = BTQ_AS_GOOD;
    contest->has_played = false;
    contest->is_short_of_memory =
        !side_open(&sides[0], contest->learners, challenger) ||
        (holder != NULL && !side_open(&sides[1], contest->learners, holder));
    BtqResult result = BTQ_FINISHED;
    if (!contest->is_short_of_memory && (holder == NULL || differ_in_states_of(sides, challenger) ||
                                         differ_in_states_of(sides, holder)))
        result = play_out(contest, sides);
    side_close(&sides[0], challenger->table_count);
    side_close(&sides[1], challenger->table_count);
    return result;
}
