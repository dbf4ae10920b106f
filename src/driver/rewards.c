#include "driver/rewards.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MEASURED_TURNS = 200000, SHOWN_CHARACTERS = 70 };

/* What counts as near random play: a gain of so much in win rate, or of so many standard deviations
 * in score. The score must also have gained far less, in deviations, than the return. */
static const double NEAR_WIN_RATE = 0.15;
static const double NEAR_DEVIATIONS = 0.5;
static const double NEAR_SHARE_OF_RETURN_GAIN = 0.25;

static double pooled_deviation(const Statistic *first, const Statistic *second)
{
    return hypot(statistic_deviation(first), statistic_deviation(second)) / G_SQRT2;
}

bool rewards_mislead(const Evaluation *learned, const Evaluation *random)
{
    const Statistic *after = &learned->total_reward;
    const Statistic *before = &random->total_reward;
    double return_gain = after->mean - before->mean;
    double return_deviation = pooled_deviation(after, before);
    if (learned->objective == BTQ_BY_RETURN ||
        return_gain <= 2 * hypot(statistic_margin(after), statistic_margin(before)) ||
        return_gain <= NEAR_DEVIATIONS * return_deviation)
        return false;
    double greatest_gain = evaluation_objective(learned) - evaluation_objective(random) +
                           hypot(evaluation_margin(learned), evaluation_margin(random));
    if (learned->objective == BTQ_BY_WINS)
        return greatest_gain <= NEAR_WIN_RATE && evaluation_objective(learned) < 1 - NEAR_WIN_RATE;
    double deviation = pooled_deviation(&learned->score, &random->score);
    return greatest_gain <= NEAR_DEVIATIONS * deviation &&
           greatest_gain * return_deviation <= NEAR_SHARE_OF_RETURN_GAIN * return_gain * deviation;
}

typedef struct {
    const Model *model;
    const BtqPlayer *players;
    GArray *rewards; /* of Earner, by place */
    Earner *actions; /* by agent, then action, with ACTION_LIMIT to an agent */
    Earner **latest; /* by seat: its last action in this episode, or null */
} Ledger;

static void hear_action(void *user, const BtqMove *move)
{
    Ledger *ledger = user;
    if (!ledger->players[move->seat].is_judged || move->action < 0)
        return;
    const Agent *agent = ledger->model->seats[move->seat].agent;
    ledger->latest[move->seat] = &ledger->actions[agent->number * ACTION_LIMIT + move->action];
    ledger->latest[move->seat]->times++;
}

static void hear_reward(void *user, int32_t seat, uint32_t place, double amount)
{
    Ledger *ledger = user;
    if (!ledger->players[seat].is_judged)
        return;
    if (place >= ledger->rewards->len)
        g_array_set_size(ledger->rewards, place + 1);
    Earner *reward = &g_array_index(ledger->rewards, Earner, place);
    reward->amount += amount;
    reward->times++;
    if (ledger->latest[seat] != NULL)
        ledger->latest[seat]->amount += amount;
}

static void hear_episode(void *user, uint64_t episode, const BtqOutcome *outcome)
{
    (void)episode;
    (void)outcome;
    Ledger *ledger = user;
    for (int32_t seat = 0; seat < ledger->model->seat_count; seat++)
        ledger->latest[seat] = NULL;
}

/* The first line of the span, cut short if it is long. */
static const char *excerpt(Arena *arena, const Source *source, Span span)
{
    const char *start = source->text + span.offset;
    g_autofree char *text = g_utf8_make_valid(start, MIN(span.length, strcspn(start, "\n")));
    bool is_long = g_utf8_strlen(text, -1) > SHOWN_CHARACTERS;
    if (is_long)
        *g_utf8_offset_to_pointer(text, SHOWN_CHARACTERS) = '\0';
    return arena_printf(arena, "%s%s", text, is_long ? "..." : "");
}

static void name_earners(Arena *arena, const Game *game, Ledger *ledger)
{
    const Model *model = ledger->model;
    for (guint place = 0; place < ledger->rewards->len; place++) {
        Earner *reward = &g_array_index(ledger->rewards, Earner, place);
        if (reward->times == 0)
            continue;
        Span span = simulator_place(game->simulator, place);
        reward->name = excerpt(arena, model->source, span);
        reward->line = source_line(model->source, span.offset);
    }
    for (int32_t number = 0; number < model->agent_count; number++) {
        const Agent *agent = model->agents[number];
        for (int32_t action = 0; action < agent->action_count; action++) {
            const char *name = agent->actions[action].name;
            ledger->actions[number * ACTION_LIMIT + action].name =
                model->agent_count > 1 ? arena_printf(arena, "%s.%s", agent->name, name) : name;
        }
    }
}

static int compare_earners(const void *left, const void *right)
{
    const Earner *first = left;
    const Earner *second = right;
    if (first->amount != second->amount)
        return first->amount > second->amount ? -1 : 1;
    if (first->line != second->line)
        return first->line < second->line ? -1 : 1;
    return strcmp(first->name, second->name);
}

/* Those that were met, as means, in order. */
static const Earner *rank_earners(Arena *arena, const Earner *totals, size_t total_count,
                                  double divisor, size_t *count)
{
    Earner *ranked = ARENA_ARRAY(arena, Earner, total_count);
    *count = 0;
    for (const Earner *total = totals; total < totals + total_count; total++) {
        if (total->times > 0)
            ranked[(*count)++] =
                (Earner){total->name, total->line, total->amount / divisor, total->times / divisor};
    }
    qsort(ranked, *count, sizeof *ranked, compare_earners);
    return ranked;
}

bool rewards_measure(const Session *session, const Game *game, const BtqPlayer *players,
                     Earnings *earnings, GError **error)
{
    Arena *arena = session->arena;
    const Model *model = game->spec.model;
    size_t action_count = (size_t)model->agent_count * ACTION_LIMIT;
    g_autoptr(GArray) rewards = g_array_sized_new(FALSE, TRUE, sizeof(Earner), 1);
    Ledger ledger = {model, players, rewards, ARENA_ARRAY(arena, Earner, action_count),
                     ARENA_ARRAY(arena, Earner *, model->seat_count)};
    BtqObserver observer = {.before_action = hear_action,
                            .reward = hear_reward,
                            .episode_over = hear_episode,
                            .user = &ledger};
    EvaluationPlan plan = {.players = players,
                           .episodes = evaluation_sample_size(session),
                           .turn_budget = MEASURED_TURNS,
                           .observer = &observer};
    Evaluation played;
    if (!evaluate(session, game, &plan, &played, error))
        return false;
    double divisor = 0;
    for (int32_t seat = 0; seat < model->seat_count; seat++)
        divisor += players[seat].is_judged ? (double)played.episodes : 0;
    name_earners(arena, game, &ledger);
    earnings->rewards = rank_earners(arena, &g_array_index(rewards, Earner, 0), rewards->len,
                                     divisor, &earnings->reward_count);
    earnings->actions =
        rank_earners(arena, ledger.actions, action_count, divisor, &earnings->action_count);
    return true;
}
