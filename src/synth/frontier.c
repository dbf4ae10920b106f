/* Every comparison is of two candidates on the episodes that both have played, so that luck
 * cancels. The choice is cautious: a smaller candidate is taken only if its shortfall is within the
 * tolerance by a margin of its own error. */
#include "synth/frontier.h"

#include <math.h>

enum {
    FIRST_EPISODES = 8,
    EPISODE_LIMIT = 1 << 19,
    BATCH_EPISODES = 1 << 15,
    CONTENDER_LIMIT = 12
};

static const double DEFAULT_TOLERANCE = 0.005; /* of the best objective */
static const double AIM_RATE_TOLERANCE = 0.015;
static const double AIM_TOLERANCE = 0.01; /* of the span from the worst objective to the best */

/* Among rates, a signal this far behind needs no more episodes to show in the wins. */
static const double ROUT = 0.15;

/* In standard errors: enough to drop a candidate, and enough to choose one. */
static const double SURE = 2.5;
static const double LIKELY = 1.0;

typedef struct {
    Candidate *candidate;
    GArray *objectives, *signals; /* of float, by episode */
    Tally objective, signal;
} Entry;

struct Frontier {
    Contest *contest;
    GPtrArray *entries; /* of Entry, by rising bulk */
    Entry *best;
    uint32_t episodes;
};

/* How far a candidate falls short of what is wanted. */
typedef struct {
    double mean, error;
} Gap;

static bool is_rate(const Frontier *frontier)
{
    return frontier->contest->problem->judge->is_rate;
}

static void entry_free(void *pointer)
{
    Entry *entry = pointer;
    candidate_release(entry->candidate);
    g_array_unref(entry->objectives);
    g_array_unref(entry->signals);
    g_free(entry);
}

Frontier *frontier_new(Contest *contest, uint32_t episodes)
{
    Frontier *frontier = g_new(Frontier, 1);
    *frontier = (Frontier){contest, g_ptr_array_new_with_free_func(entry_free), NULL, episodes};
    return frontier;
}

void frontier_free(Frontier *frontier)
{
    g_ptr_array_unref(frontier->entries);
    g_free(frontier);
}

static void play_to(const Frontier *frontier, Entry *entry, uint32_t episodes)
{
    while (entry->objectives->len < episodes) {
        uint32_t count = MIN(episodes - entry->objectives->len, BATCH_EPISODES);
        g_autofree Verdict *verdicts = g_new(Verdict, count);
        Trial trial = {entry->candidate->drafts, entry->objectives->len, count, 1, verdicts};
        contest_play(frontier->contest, &trial, 1);
        for (uint32_t i = 0; i < count; i++) {
            float objective = (float)verdicts[i].objective;
            float signal = (float)verdicts[i].signal;
            g_array_append_val(entry->objectives, objective);
            g_array_append_val(entry->signals, signal);
            tally_add(&entry->objective, verdicts[i].objective);
            tally_add(&entry->signal, verdicts[i].signal);
        }
    }
}

static Gap gap_between(const Frontier *frontier, const Entry *ahead, const Entry *behind)
{
    Tally gap = {0};
    for (guint i = 0; i < MIN(ahead->objectives->len, behind->objectives->len); i++)
        tally_add(&gap, (double)g_array_index(ahead->objectives, float, i) -
                            g_array_index(behind->objectives, float, i));
    /* A run of equal results does not rule out a rare difference. */
    double rare = ahead == behind ? 0
                  : is_rate(frontier)
                      ? 1
                      : tally_error(&ahead->objective) * sqrt(ahead->objective.count);
    return (Gap){tally_mean(&gap), fmax(tally_error(&gap), rare / gap.count)};
}

static double signal_lead(const Entry *ahead, const Entry *behind)
{
    Tally lead = {0};
    for (guint i = 0; i < MIN(ahead->signals->len, behind->signals->len); i++)
        tally_add(&lead, (double)g_array_index(ahead->signals, float, i) -
                             g_array_index(behind->signals, float, i));
    return tally_mean(&lead);
}

static Gap shortfall(const Frontier *frontier, const Entry *entry)
{
    const Contest *contest = frontier->contest;
    if (!contest->is_aiming)
        return gap_between(frontier, frontier->best, entry);
    return (Gap){fabs(tally_mean(&entry->objective) - contest->problem->goal.aim),
                 fmax(tally_error(&entry->objective), is_rate(frontier) / entry->objective.count)};
}

static double span_of(const Frontier *frontier)
{
    double low = INFINITY;
    double high = -INFINITY;
    for (guint i = 0; i < frontier->entries->len; i++) {
        double mean = tally_mean(&((const Entry *)frontier->entries->pdata[i])->objective);
        low = fmin(low, mean);
        high = fmax(high, mean);
    }
    return high - low;
}

static double tolerance_of(const Frontier *frontier)
{
    const Problem *problem = frontier->contest->problem;
    const SynthesisGoal *goal = &problem->goal;
    if (goal->has_tolerance && goal->has_aim == frontier->contest->is_aiming)
        return goal->tolerance;
    if (frontier->contest->is_aiming)
        return problem->judge->is_rate
                   ? AIM_RATE_TOLERANCE
                   : AIM_TOLERANCE *
                         fmin(span_of(frontier), 2 * fabs(goal->aim) + span_of(frontier) / 10);
    return goal->max_size > 0 ? 0
                              : DEFAULT_TOLERANCE * fabs(tally_mean(&frontier->best->objective));
}

static void set_resolution(const Frontier *frontier)
{
    Contest *contest = frontier->contest;
    double scale = is_rate(frontier) ? 1 : fabs(tally_mean(&frontier->best->objective));
    double usual = DEFAULT_TOLERANCE * fmax(scale, span_of(frontier) / 100);
    contest->resolution = fmax(fmax(tolerance_of(frontier), usual / 4), 1e-12);
    if (is_rate(frontier))
        contest->resolution = fmax(contest->resolution, usual);
}

static bool is_ahead(const Frontier *frontier, const Entry *entry, const Entry *other)
{
    if (frontier->contest->is_aiming)
        return shortfall(frontier, entry).mean < shortfall(frontier, other).mean;
    Gap lead = gap_between(frontier, entry, other);
    /* A few wins more or less say less than the margins do. */
    if (is_rate(frontier))
        return lead.mean + signal_lead(entry, other) * fmin(50 * lead.error, 2) > 0;
    return lead.mean != 0 ? lead.mean > 0 : entry->candidate->bulk < other->candidate->bulk;
}

static bool is_out(const Frontier *frontier, const Entry *entry, double tolerance)
{
    Gap gap = shortfall(frontier, entry);
    if (frontier->contest->is_aiming)
        tolerance = fmax(tolerance, shortfall(frontier, frontier->best).mean);
    else if (is_rate(frontier) && (gap.mean > tolerance || entry->objective.sum == 0) &&
             tally_mean(&frontier->best->signal) - tally_mean(&entry->signal) >
                 ROUT + SURE * (tally_error(&entry->signal) + tally_error(&frontier->best->signal)))
        return true;
    return gap.mean - SURE * gap.error > tolerance;
}

static Entry *find_entry(const Frontier *frontier, const Candidate *candidate)
{
    for (guint i = 0; i < frontier->entries->len; i++) {
        Entry *entry = frontier->entries->pdata[i];
        if (entry->candidate->hash == candidate->hash)
            return entry;
    }
    return NULL;
}

static Entry *add_entry(Frontier *frontier, Candidate *candidate)
{
    Entry *entry = g_new0(Entry, 1);
    entry->candidate = candidate_share(candidate);
    entry->objectives = g_array_new(false, false, sizeof(float));
    entry->signals = g_array_new(false, false, sizeof(float));
    guint place = 0;
    while (place < frontier->entries->len &&
           ((const Entry *)frontier->entries->pdata[place])->candidate->bulk <= candidate->bulk)
        place++;
    g_ptr_array_insert(frontier->entries, (gint)place, entry);
    return entry;
}

/* Among those who never win there is nothing to measure closely. */
static bool is_hopeless(const Frontier *frontier, const Entry *entry)
{
    return is_rate(frontier) && !frontier->contest->is_aiming && entry->objective.sum == 0 &&
           entry->objective.count >= frontier->episodes / 8.0 &&
           !is_ahead(frontier, entry, frontier->best);
}

void frontier_offer(Frontier *frontier, Candidate *candidate)
{
    size_t limit = frontier->contest->problem->goal.max_size;
    if (limit > 0 && candidate->largest_tree > limit)
        return;
    Entry *entry = find_entry(frontier, candidate);
    entry = entry != NULL ? entry : add_entry(frontier, candidate);
    uint32_t episodes = MAX(FIRST_EPISODES, frontier->episodes / 32);
    play_to(frontier, entry, episodes);
    frontier->best = frontier->best != NULL ? frontier->best : entry;
    /* A new best must have played as much as the old, and the old may yet prove poor. */
    while (entry != frontier->best && !is_out(frontier, entry, tolerance_of(frontier)) &&
           !is_hopeless(frontier, entry)) {
        bool has_caught_up = episodes >= frontier->best->objectives->len;
        Gap lead = gap_between(frontier, entry, frontier->best);
        bool is_clear = episodes >= frontier->episodes || frontier_is_winless(frontier) ||
                        (!frontier->contest->is_aiming && lead.mean > 2 * SURE * lead.error);
        if (has_caught_up && is_clear && is_ahead(frontier, entry, frontier->best))
            frontier->best = entry;
        else if (episodes >= frontier->episodes && !is_ahead(frontier, entry, frontier->best))
            break;
        else
            episodes = MIN(2 * episodes, MAX(frontier->episodes, frontier->best->objectives->len));
        play_to(frontier, entry, episodes);
        play_to(frontier, frontier->best, episodes);
    }
    set_resolution(frontier);
}

Candidate *frontier_best(const Frontier *frontier)
{
    return frontier->best->candidate;
}

/* The least burdened of those whose shortfall is within the tolerance by `caution` errors. */
static Entry *choose(const Frontier *frontier, double caution)
{
    double tolerance = tolerance_of(frontier);
    Entry *choice = frontier->best;
    for (guint i = 0; i < frontier->entries->len; i++) {
        Entry *entry = frontier->entries->pdata[i];
        if (contest_burden(frontier->contest, entry->candidate) >=
                contest_burden(frontier->contest, choice->candidate) ||
            entry->objectives->len < MIN(frontier->episodes, frontier->best->objectives->len))
            continue;
        Gap gap = shortfall(frontier, entry);
        bool is_as_good = gap.mean <= 0 &&
                          entry->objectives->len >= frontier->best->objectives->len &&
                          signal_lead(frontier->best, entry) <= frontier->contest->resolution;
        /* Half the size is worth the benefit of the doubt, except where a few losses are all. */
        double saving = 1 - entry->candidate->bulk / choice->candidate->bulk;
        bool is_lenient = caution < SURE && !is_rate(frontier) && !frontier->contest->is_aiming;
        double errors = is_lenient ? caution * fmax(1 - 2 * saving, 0) : caution;
        if (is_as_good || gap.mean + errors * gap.error <= tolerance)
            choice = entry;
    }
    return choice;
}

Candidate *frontier_choice(const Frontier *frontier)
{
    return choose(frontier, LIKELY)->candidate;
}

bool frontier_outclasses(const Frontier *frontier, const Candidate *candidate)
{
    const Entry *entry = find_entry(frontier, candidate);
    return entry != NULL && is_out(frontier, entry, tolerance_of(frontier));
}

double frontier_best_objective(const Frontier *frontier)
{
    return tally_mean(&frontier->best->objective);
}

bool frontier_is_winless(const Frontier *frontier)
{
    return is_rate(frontier) && frontier->best->objective.sum == 0;
}

bool frontier_is_unbeaten(const Frontier *frontier)
{
    return is_rate(frontier) && !frontier->contest->is_aiming &&
           frontier->best->objective.count >= 200 &&
           frontier->best->objective.sum == frontier->best->objective.count;
}

static double promise_of(const Frontier *frontier, const Entry *entry)
{
    bool is_smooth = is_rate(frontier) && !frontier->contest->is_aiming;
    return is_smooth ? signal_lead(entry, frontier->best) : -shortfall(frontier, entry).mean;
}

/* Keeps the `count` most promising, the most promising first. */
static void keep_promising(const Frontier *frontier, GPtrArray *entries, size_t count)
{
    g_autofree double *promises = g_new(double, entries->len + 1);
    for (guint i = 0; i < entries->len; i++)
        promises[i] = promise_of(frontier, entries->pdata[i]);
    for (guint i = 1; i < entries->len; i++) {
        void *entry = entries->pdata[i];
        double promise = promises[i];
        guint place = i;
        for (; place > 0 && promises[place - 1] < promise; place--) {
            promises[place] = promises[place - 1];
            entries->pdata[place] = entries->pdata[place - 1];
        }
        promises[place] = promise;
        entries->pdata[place] = entry;
    }
    g_ptr_array_set_size(entries, (gint)MIN(count, entries->len));
}

void frontier_add_best(const Frontier *frontier, Bounds bounds, size_t count, GPtrArray *field)
{
    g_autoptr(GPtrArray) admitted = g_ptr_array_new();
    for (guint i = 0; i < frontier->entries->len; i++) {
        Entry *entry = frontier->entries->pdata[i];
        if (bounds_admit(bounds, entry->candidate))
            g_ptr_array_add(admitted, entry);
    }
    keep_promising(frontier, admitted, count);
    for (guint i = 0; i < admitted->len; i++)
        candidates_add(field, ((Entry *)admitted->pdata[i])->candidate);
}

/* Whether more play could make the entry the choice, or move the mark that the choice must meet. */
static bool is_contender(const Frontier *frontier, const Entry *entry, const Entry *choice,
                         double tolerance)
{
    if (entry == choice || entry == frontier->best)
        return true;
    const Contest *contest = frontier->contest;
    if (contest_burden(contest, entry->candidate) < contest_burden(contest, choice->candidate))
        return !is_out(frontier, entry, tolerance);
    if (contest->is_aiming)
        return choice == frontier->best && !is_out(frontier, entry, tolerance);
    Gap lead = gap_between(frontier, entry, choice);
    return lead.mean + SURE * lead.error > fmax(tolerance, contest->resolution) &&
           !is_out(frontier, entry, 0);
}

static GPtrArray *find_contenders(const Frontier *frontier, size_t limit)
{
    double tolerance = tolerance_of(frontier);
    Entry *choice = choose(frontier, SURE);
    GPtrArray *contenders = g_ptr_array_new();
    for (guint i = 0; i < frontier->entries->len; i++) {
        Entry *entry = frontier->entries->pdata[i];
        if (!is_contender(frontier, entry, choice, tolerance))
            continue;
        /* Of two at a size, one that is behind on as many episodes has had its chance. */
        size_t betters = 0;
        for (guint j = 0; j < frontier->entries->len; j++) {
            const Entry *other = frontier->entries->pdata[j];
            betters += other->candidate->size <= entry->candidate->size &&
                       other->objectives->len >= entry->objectives->len && other != entry &&
                       is_ahead(frontier, other, entry);
        }
        if (betters <= limit / 4 || entry == choice)
            g_ptr_array_add(contenders, entry);
    }
    keep_promising(frontier, contenders, limit);
    if (!g_ptr_array_find(contenders, frontier->best, NULL))
        g_ptr_array_add(contenders, frontier->best);
    return contenders;
}

/* Whether the contenders are only the best and a choice that is surely close enough. */
static bool is_settled(const Frontier *frontier, const GPtrArray *contenders)
{
    if (frontier->best->objectives->len < frontier->episodes)
        return false;
    const Entry *choice = choose(frontier, SURE);
    Gap gap = shortfall(frontier, choice);
    if (frontier->contest->is_aiming && SURE * gap.error > tolerance_of(frontier))
        return false;
    return contenders->len <= (choice == frontier->best ? 1U : 2U);
}

void frontier_settle(Frontier *frontier, double steps)
{
    Contest *contest = frontier->contest;
    double end = contest->steps + steps;
    double episode_steps = contest->problem->judge->episode_steps;
    uint32_t episodes = frontier->best->objectives->len;
    for (size_t limit = CONTENDER_LIMIT; !contest_is_over(contest); limit = MAX(limit - 2, 4)) {
        g_autoptr(GPtrArray) contenders = find_contenders(frontier, limit);
        double played = 0;
        for (guint i = 0; i < contenders->len; i++)
            played += ((const Entry *)contenders->pdata[i])->objectives->len;
        double affordable = (played + (end - contest->steps) / episode_steps) / contenders->len;
        double next =
            fmin(fmin(affordable, EPISODE_LIMIT), fmax(2.0 * episodes, frontier->episodes));
        if (is_settled(frontier, contenders) || next < 1.1 * episodes)
            break;
        episodes = (uint32_t)next;
        double before = contest->steps;
        for (guint i = 0; i < contenders->len; i++)
            play_to(frontier, contenders->pdata[i], episodes);
        episode_steps =
            fmax((contest->steps - before) / ((double)episodes * contenders->len - played), 1);
        for (guint i = 0; i < contenders->len; i++) {
            if (is_ahead(frontier, contenders->pdata[i], frontier->best))
                frontier->best = contenders->pdata[i];
        }
    }
    set_resolution(frontier);
}

/* Measured against the best where it can be, which takes out most of the luck of the episodes. */
static TradeOff trade_off_of(const Frontier *frontier, const Entry *entry)
{
    TradeOff own = {entry->candidate->size, tally_mean(&entry->objective),
                    2 * tally_error(&entry->objective), false};
    Gap gap = gap_between(frontier, frontier->best, entry);
    double margin = 2 * (gap.error + tally_error(&frontier->best->objective));
    if (margin < own.margin)
        return (TradeOff){own.size, tally_mean(&frontier->best->objective) - gap.mean, margin,
                          false};
    return own;
}

/* Of the entries of a size, the one to show. */
static Entry *pick_at_size(const Frontier *frontier, size_t size, Entry *choice)
{
    Entry *picked = NULL;
    double most = -INFINITY;
    for (guint i = 0; i < frontier->entries->len && size != choice->candidate->size; i++) {
        Entry *entry = frontier->entries->pdata[i];
        Gap gap = entry->candidate->size == size ? shortfall(frontier, entry) : (Gap){INFINITY, 0};
        if (-gap.mean - gap.error > most) {
            most = -gap.mean - gap.error;
            picked = entry;
        }
    }
    return size == choice->candidate->size ? choice : picked;
}

GArray *frontier_solutions(Frontier *frontier)
{
    const Contest *contest = frontier->contest;
    Entry *choice = choose(frontier, LIKELY);
    GArray *solutions = solutions_new();
    double least = INFINITY;
    size_t largest = MAX(choice->candidate->size, frontier->best->candidate->size);
    for (size_t size = 1; size <= largest; size++) {
        Entry *entry = pick_at_size(frontier, size, choice);
        if (entry == NULL || (entry != choice && shortfall(frontier, entry).mean >= least))
            continue;
        play_to(frontier, entry, MAX(frontier->episodes / 4, 2 * FIRST_EPISODES));
        double gap = shortfall(frontier, entry).mean;
        /* One that only seems to beat the choice, on fewer episodes, would puzzle the reader. */
        bool is_doubtful = entry->objectives->len < choice->objectives->len &&
                           gap <= fmax(shortfall(frontier, choice).mean, tolerance_of(frontier));
        if (entry != choice && (gap >= least || is_doubtful))
            continue;
        least = gap;
        TradeOff trade_off = trade_off_of(frontier, entry);
        trade_off.is_chosen = entry == choice;
        solutions_add(solutions, contest->problem, entry->candidate->drafts, trade_off);
    }
    return solutions;
}
