/* A draft's energy, in lines, is its bulk, a price on its excess cost, and a fine for each start
 * that it loses. The price follows the target, and a start's fine grows for as long as it stays
 * lost. */
#include "plan/repair.h"

#include <math.h>

#include "btq_math.h"
#include "plan/lookout.h"
#include "synth/mutate.h"
#include "synth/sheet.h"

enum { PERIOD_MOVES = 40, FOCUS_MOVES = 3 };

/* In lines. A start of a sample stands for many, so its fine is higher. */
static const double FIRST_TEMPERATURE = 0.6;
static const double LAST_TEMPERATURE = 0.1;
static const double LEAST_FINE = 0.2;
static const double LEAST_SAMPLE_FINE = 3;
static const double FINE_RISE = 0.05;

/* In lines, for an excess of one mean plan. */
static const double FIRST_PRICE = 1000;
static const double MOST_PRICE = 1e7;

/* A proposal is given up when its harm is this many squared errors, or would take this share of
 * the remaining burden to undo. */
static const double SURE_HARM = 3;
static const double LEEWAY = 0.3;

/* How a draft does from one start. Where it is lost, the excess stands for how far it got, so that
 * the search has a slope to follow. */
typedef struct {
    double excess;
    bool is_lost;
} Outcome;

struct Chain {
    const Chart *chart;
    const Repertoire *repertoire;
    Walker *walker;
    BtqRandom random;
    Draft current, next, best;
    double price;

    /* Of the stretch: */
    const Stretch *stretch;
    Lookout *lookout;
    Outcome *outcomes, *next_outcomes; /* by start */
    double *fines;
    GArray *lost;  /* the numbers of the starts that are */
    Merit merit;   /* of the current draft */
    double burden; /* its energy but for its bulk */
};

bool target_is_met(Target target, Merit merit)
{
    return merit.lost_count == 0 && (target.size_limit == 0 || merit.size <= target.size_limit);
}

bool target_prefers(Target target, Merit first, Merit second)
{
    if (first.lost_count != second.lost_count)
        return first.lost_count < second.lost_count;
    if (target.size_limit != 0 && MAX(first.size, second.size) > target.size_limit &&
        first.size != second.size)
        return first.size < second.size;
    double excess = fmax(first.excess, target.allowance);
    double rival = fmax(second.excess, target.allowance);
    if (excess != rival && target.line_worth > 0)
        return excess + first.bulk * target.line_worth < rival + second.bulk * target.line_worth;
    if (excess != rival)
        return excess < rival;
    return first.bulk != second.bulk ? first.bulk < second.bulk : first.excess < second.excess;
}

Chain *chain_new(const Chart *chart, const Repertoire *repertoire, const Draft *start,
                 uint64_t seed)
{
    Chain *chain = g_new0(Chain, 1);
    chain->chart = chart;
    chain->repertoire = repertoire;
    chain->walker = walker_new(chart);
    chain->random = btq_random_start(seed, BTQ_STREAM_SEARCH, 2);
    chain->price = FIRST_PRICE / fmax(chart->mean_cost, 1e-9);
    chain->lost = g_array_new(false, false, sizeof(size_t));
    chain_restart(chain, start);
    return chain;
}

void chain_free(Chain *chain)
{
    walker_free(chain->walker);
    draft_clear(&chain->current);
    draft_clear(&chain->next);
    draft_clear(&chain->best);
    g_array_unref(chain->lost);
    g_free(chain);
}

void chain_restart(Chain *chain, const Draft *draft)
{
    draft_copy(&chain->current, draft);
}

Walker *chain_walker(const Chain *chain)
{
    return chain->walker;
}

static size_t draw(Chain *chain, size_t count)
{
    return btq_random_below(&chain->random, count);
}

static Outcome outcome_of(Chain *chain, size_t start)
{
    const Chart *chart = chain->chart;
    uint32_t state = chain->stretch->starts[start].state;
    Fate fate = walker_follow(chain->walker, state);
    if (isinf(fate.cost))
        return (Outcome){3 * chart->mean_cost + 2 * chart->remaining[fate.last_state].cost, true};
    return (Outcome){fate.cost - chart->remaining[state].cost, false};
}

static double burden_of(const Chain *chain, size_t start, Outcome outcome)
{
    return chain->price * chain->stretch->starts[start].weight * outcome.excess +
           (outcome.is_lost ? chain->fines[start] : 0);
}

/* Whether the proposal adds at most `room` to the burden. The starts are in random order, so it
 * gives up once those so far show that the rest are unlikely to make up for them. */
static bool proposal_fits(Chain *chain, const uint64_t *affected, double room)
{
    double rise = 0;
    double squares = 0;
    double refundable = chain->burden;
    for (size_t i = 0; i < chain->stretch->start_count; i++) {
        bool is_affected = (affected[i / 64] >> i % 64 & 1) != 0;
        chain->next_outcomes[i] = is_affected ? outcome_of(chain, i) : chain->outcomes[i];
        if (!is_affected)
            continue;
        double before = burden_of(chain, i, chain->outcomes[i]);
        double change = burden_of(chain, i, chain->next_outcomes[i]) - before;
        rise += change;
        squares += change * change;
        refundable -= before;
        bool is_harmful = rise > fmax(room, 0) && rise * rise > SURE_HARM * squares;
        if (is_harmful || rise - room > LEEWAY * fmax(refundable, 0))
            return false;
    }
    return rise <= room;
}

static void total_up(Chain *chain)
{
    const Stretch *stretch = chain->stretch;
    g_array_set_size(chain->lost, 0);
    chain->burden = 0;
    chain->merit.excess = 0;
    for (size_t i = 0; i < stretch->start_count; i++) {
        chain->burden += burden_of(chain, i, chain->outcomes[i]);
        if (chain->outcomes[i].is_lost)
            g_array_append_val(chain->lost, i);
        else
            chain->merit.excess += stretch->starts[i].weight * chain->outcomes[i].excess;
    }
    chain->merit.lost_count = chain->lost->len;
    chain->walker->work += (double)stretch->start_count / 8;
}

static void measure(const Chain *chain, const Draft *draft, Merit *merit)
{
    merit->size = draft_size(draft);
    merit->bulk = (double)merit->size + draft_clutter(draft, chain->chart->interface);
}

static void adopt_outcomes(Chain *chain)
{
    Outcome *before = chain->outcomes;
    chain->outcomes = chain->next_outcomes;
    chain->next_outcomes = before;
    total_up(chain);
}

/* A start that is lost, or the dearest of a few. */
static size_t draw_start(Chain *chain)
{
    if (chain->lost->len > 0 && draw(chain, 2) == 0)
        return g_array_index(chain->lost, size_t, draw(chain, chain->lost->len));
    size_t start = draw(chain, chain->stretch->start_count);
    for (size_t rivals = draw(chain, 4); rivals > 0; rivals--) {
        size_t rival = draw(chain, chain->stretch->start_count);
        if (burden_of(chain, rival, chain->outcomes[rival]) >
            burden_of(chain, start, chain->outcomes[start]))
            start = rival;
    }
    return start;
}

/* One of the states on the current draft's way from a start, mostly where it makes a mistake. */
static uint32_t draw_state(Chain *chain)
{
    const Chart *chart = chain->chart;
    uint32_t state = chain->stretch->starts[draw_start(chain)].state;
    uint32_t picked = state;
    double total = 0;
    walker_use(chain->walker, &chain->current);
    for (uint32_t steps = chart_patience(chart, state); steps > 0; steps--) {
        Edge edge;
        int32_t line = walker_decide(chain->walker, state, &edge);
        bool is_wrong =
            line == NO_LINE || chart_regret(chart, state, chain->current.lines[line].action) > 0;
        double weight = is_wrong ? 1 : 0.05;
        total += weight;
        picked = btq_random_fraction(&chain->random) * total < weight ? state : picked;
        chain->walker->work += 4;
        if (!chart_goes_on(chart, edge))
            break;
        state = edge_state(edge);
    }
    return picked;
}

static Focus draw_focus(Chain *chain)
{
    const Chart *chart = chain->chart;
    uint32_t state = draw_state(chain);
    size_t action_count = (size_t)chart->interface->action_count;
    double tolerated = draw(chain, 4) == 0 ? G_MAXDOUBLE : 0;
    size_t action = draw(chain, action_count);
    for (size_t tries = 1;
         tries < action_count && chart_regret(chart, state, (int32_t)action) > tolerated; tries++)
        action = (action + 1) % action_count;
    uint32_t contrast = lookout_row(chain->lookout, btq_random_bits(&chain->random));
    return (Focus){decision_table_buckets(chart->table, chart->rows[state]),
                   decision_table_costs(chart->table, chart->rows[state]), (int32_t)action,
                   decision_table_buckets(chart->table, contrast), &chain->current};
}

/* An exponential draw, by our own logarithm, which is the same on every machine. */
static double draw_slack(Chain *chain)
{
    return -btq_log((float)(1 - btq_random_fraction(&chain->random)));
}

static bool try_move(Chain *chain, const Focus *focus, double temperature)
{
    chain->walker->work += 10 + chain->current.count;
    if (!draft_mutate(&chain->next, &chain->current, chain->repertoire, focus, &chain->random) ||
        !sheet_can_run(&chain->next))
        return false;
    Merit merit = chain->merit;
    measure(chain, &chain->next, &merit);
    double room = temperature * draw_slack(chain) - (merit.bulk - chain->merit.bulk);
    if (room < -chain->burden)
        return false;
    const uint64_t *affected = lookout_propose(chain->lookout, &chain->next);
    bool is_taken = affected == NULL ? room >= 0 : proposal_fits(chain, affected, room);
    lookout_settle(chain->lookout, is_taken);
    if (!is_taken)
        return false;
    Draft previous = chain->current;
    chain->current = chain->next;
    chain->next = previous;
    chain->merit = merit;
    if (affected != NULL)
        adopt_outcomes(chain);
    return true;
}

static double least_fine(const Chain *chain)
{
    return chain->stretch->start_count == chain->chart->starts->len ? LEAST_FINE
                                                                    : LEAST_SAMPLE_FINE;
}

static void adjust_prices(Chain *chain)
{
    Target target = chain->stretch->target;
    bool is_too_large = target.size_limit != 0 && chain->merit.size > target.size_limit;
    bool is_raised = !is_too_large && chain->merit.excess > target.allowance;
    double unit = 1 / fmax(chain->chart->mean_cost, 1e-9);
    double most = target.line_worth > 0 ? 1 / target.line_worth : MOST_PRICE * unit;
    chain->price = CLAMP(chain->price * (is_raised ? 1.02 : 0.98), unit, most);
    for (size_t i = 0; i < chain->stretch->start_count; i++) {
        double *fine = &chain->fines[i];
        *fine += chain->outcomes[i].is_lost ? FINE_RISE : (least_fine(chain) - *fine) / 200;
    }
    total_up(chain);
}

static void post_lookout(Chain *chain)
{
    g_clear_pointer(&chain->lookout, lookout_free);
    chain->lookout = lookout_new(chain->walker, &chain->current, chain->stretch->starts,
                                 chain->stretch->start_count);
}

static void begin_stretch(Chain *chain, const Stretch *stretch)
{
    chain->stretch = stretch;
    chain->outcomes = g_new0(Outcome, stretch->start_count);
    chain->next_outcomes = g_new(Outcome, stretch->start_count);
    chain->fines = g_new(double, stretch->start_count);
    for (size_t i = 0; i < stretch->start_count; i++)
        chain->fines[i] = least_fine(chain);
    post_lookout(chain);
    for (size_t i = 0; i < stretch->start_count; i++)
        chain->next_outcomes[i] = outcome_of(chain, i);
    measure(chain, &chain->current, &chain->merit);
    adopt_outcomes(chain);
    draft_copy(&chain->best, &chain->current);
}

static void end_stretch(Chain *chain)
{
    g_clear_pointer(&chain->lookout, lookout_free);
    g_free(chain->outcomes);
    g_free(chain->next_outcomes);
    g_free(chain->fines);
}

const Draft *chain_run(Chain *chain, const Stretch *stretch)
{
    begin_stretch(chain, stretch);
    Merit best = chain->merit;
    Walker *walker = chain->walker;
    walker->work = 0;
    Focus focus = {0};
    for (uint64_t move = 0;
         walker->work < stretch->work && !progress_is_interrupted(stretch->progress); move++) {
        double share = stretch->first_share +
                       (stretch->last_share - stretch->first_share) * walker->work / stretch->work;
        double temperature = FIRST_TEMPERATURE + (LAST_TEMPERATURE - FIRST_TEMPERATURE) * share;
        if (move % FOCUS_MOVES == 0)
            focus = draw_focus(chain);
        if (try_move(chain, &focus, temperature) &&
            target_prefers(stretch->target, chain->merit, best)) {
            best = chain->merit;
            draft_copy(&chain->best, &chain->current);
        }
        if (move % PERIOD_MOVES == 0)
            adjust_prices(chain);
        if (lookout_is_stale(chain->lookout))
            post_lookout(chain);
    }
    end_stretch(chain);
    return &chain->best;
}
