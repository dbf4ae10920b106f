/* Successive halving on common random numbers: everyone in a heat plays the same episodes, so luck
 * largely cancels, and a third go on to the next. Long episodes are cut short in early heats. */
#include "synth/race.h"

#include <math.h>

enum {
    HEAT_LIMIT = 3,
    SURVIVAL_RATIO = 3,
    TWIN_LIMIT = 2,
    REMEMBERED_HEATS = 8,
    SETBACK_LIMIT = 256,
    SETBACK_BATCH = 128
};

static const double NEWCOMER_DOUBT = 0.3;

/* How many of the resolution a line of size is worth. Small, since size is mostly held down by
 * limits; it only keeps lines that do nothing from piling up. */
static const double LINE_PRICE = 0.1;

typedef struct {
    Candidate *candidate;
    guint place; /* in the field */
    Tally signal, objective, drive;
    double merit;
    uint64_t trace;
    const Verdict *latest;
} Runner;

static double merit_of(const Contest *contest, const Runner *runner, double mean)
{
    double play = contest->is_aiming ? -fabs(mean - contest->problem->goal.aim) : mean;
    return play - LINE_PRICE * contest->resolution * contest_burden(contest, runner->candidate);
}

static int compare_runners(const void *first, const void *second)
{
    const Runner *left = first;
    const Runner *right = second;
    if (left->merit != right->merit)
        return left->merit > right->merit ? -1 : 1;
    /* The newer of equals goes ahead, so that a search can drift across a plateau. */
    return left->place > right->place ? -1 : 1;
}

/* Sends to the back those who played just as the `allowed` before them did. Most changes make no
 * difference, and they would crowd out those that do. */
static void demote_twins(Runner *runners, size_t count, size_t allowed)
{
    for (size_t i = 1, end = count; i < end;) {
        size_t twins = 0;
        for (size_t j = 0; j < i; j++)
            twins += runners[j].trace == runners[i].trace && runners[i].trace != 0;
        if (twins < allowed) {
            i++;
            continue;
        }
        Runner twin = runners[i];
        memmove(runners + i, runners + i + 1, (count - i - 1) * sizeof *runners);
        runners[count - 1] = twin;
        end--;
    }
}

static void rank(Runner *runners, size_t count)
{
    qsort(runners, count, sizeof *runners, compare_runners);
    demote_twins(runners, count, TWIN_LIMIT);
}

/* The runs of episodes that make up a heat: some setbacks one by one, then fresh episodes. */
static GArray *plan_legs(Contest *contest, Trial heat)
{
    GArray *legs = g_array_new(false, false, sizeof(Trial));
    const GArray *setbacks = contest->setbacks;
    uint32_t replays = MIN(setbacks->len, heat.episode_count / 2);
    uint32_t first = replays > 0 ? btq_random_below(&contest->random, setbacks->len) : 0;
    for (uint32_t i = 0; i < replays; i++) {
        uint64_t episode = g_array_index(setbacks, uint64_t, (first + i) % setbacks->len);
        g_array_append_vals(legs, &(Trial){NULL, episode, 1, heat.shortening, NULL}, 1);
    }
    heat.episode_count -= replays;
    heat.first_episode = contest->next_episode;
    contest->next_episode += heat.episode_count;
    return g_array_append_val(legs, heat);
}

/* Plays the runners. Gives the verdicts that their `latest` point into. */
static Verdict *run_heat(Contest *contest, Runner *runners, size_t count, Trial heat)
{
    Verdict *verdicts = g_new(Verdict, count * heat.episode_count + 1);
    g_autoptr(GArray) legs = plan_legs(contest, heat);
    g_autofree Trial *trials = g_new(Trial, count * legs->len + 1);
    Verdict *next = verdicts;
    for (size_t i = 0; i < count * legs->len; i++) {
        trials[i] = g_array_index(legs, Trial, i % legs->len);
        trials[i].drafts = runners[i / legs->len].candidate->drafts;
        trials[i].verdicts = next;
        next += trials[i].episode_count;
    }
    contest_play(contest, trials, count * legs->len);
    for (size_t i = 0; i < count; i++) {
        Runner *runner = &runners[i];
        runner->latest = verdicts + i * heat.episode_count;
        for (uint32_t episode = 0; episode < heat.episode_count; episode++) {
            const Verdict *verdict = &runner->latest[episode];
            tally_add(&runner->signal, contest->is_aiming ? verdict->objective : verdict->signal);
            tally_add(&runner->objective, verdict->objective);
            tally_add(&runner->drive, verdict->drive);
            runner->trace = btq_mix(runner->trace + verdict->trace);
        }
        runner->merit = merit_of(contest, runner, tally_mean(&runner->signal));
    }
    return verdicts;
}

/* A side that cannot yet win finds that doing nothing loses least, and would stay there. So until
 * it wins, a third of those who go on are the ones who achieve the most. */
static void promote_bold(const Contest *contest, Runner *runners, size_t count, size_t going_on)
{
    if (!contest->problem->judge->is_rate || contest->is_aiming || going_on >= count ||
        tally_mean(&runners[0].objective) > 0)
        return;
    for (size_t place = going_on - going_on / 3; place < going_on; place++) {
        size_t boldest = place;
        for (size_t i = place + 1; i < count; i++) {
            if (tally_mean(&runners[i].drive) > tally_mean(&runners[boldest].drive))
                boldest = i;
        }
        Runner bold = runners[boldest];
        memmove(runners + place + 1, runners + place, (boldest - place) * sizeof *runners);
        runners[place] = bold;
    }
}

static double error_between(const Runner *first, const Runner *second, uint32_t episodes)
{
    Tally gap = {0};
    for (uint32_t i = 0; i < episodes; i++)
        tally_add(&gap, first->latest[i].signal - second->latest[i].signal);
    return tally_error(&gap);
}

/* Adds a last heat to the records, and sets the merits from those. One heat is too short to tell
 * good candidates apart, and without records a lucky newcomer would oust a proven parent. The luck
 * that all had is taken out by comparing with those who have records already. */
static void rate(const Contest *contest, Runner *runners, size_t count, double episodes)
{
    Tally luck = {0};
    Tally usual = {0};
    for (const Runner *runner = runners; runner < runners + count; runner++) {
        if (runner->candidate->evidence > 0 && !contest->is_aiming) {
            tally_add(&luck, tally_mean(&runner->signal) - runner->candidate->rating);
            tally_add(&usual, runner->candidate->rating);
        }
    }
    for (Runner *runner = runners; runner < runners + count; runner++) {
        Candidate *candidate = runner->candidate;
        double seen = tally_mean(&runner->signal) - tally_mean(&luck);
        /* A newcomer is presumed no better than its parents. */
        if (candidate->evidence == 0 && usual.count > 0 && seen > tally_mean(&usual))
            seen -= (seen - tally_mean(&usual)) * NEWCOMER_DOUBT;
        double evidence = fmin(candidate->evidence, REMEMBERED_HEATS * episodes);
        candidate->rating =
            (candidate->rating * evidence + seen * episodes) / (evidence + episodes);
        candidate->evidence = evidence + episodes;
        runner->merit = merit_of(contest, runner, candidate->rating);
    }
}

static RaceResult judge_finish(const Contest *contest, const Runner *runners, size_t count,
                               uint32_t episodes)
{
    RaceResult result = {0};
    size_t compared = MIN(count, 6);
    for (size_t i = 1; i < count; i++) {
        double error = contest->is_aiming ? tally_error(&runners[i].signal)
                                          : error_between(&runners[0], &runners[i], episodes);
        result.error += i < compared ? error / (double)(compared - 1) : 0;
        if (runners[i].place == 0)
            result.is_upset = runners[0].merit - runners[i].merit >
                              1.5 * error + LINE_PRICE * contest->resolution / 2;
    }
    return result;
}

RaceResult race(Contest *contest, GPtrArray *field, size_t favourite_count, size_t keep,
                uint32_t episodes)
{
    g_autofree Runner *runners = g_new0(Runner, field->len + 1);
    for (guint i = 0; i < field->len; i++)
        runners[i] = (Runner){.candidate = field->pdata[i], .place = i};
    Runner *challengers = runners + favourite_count;
    size_t count = field->len - favourite_count;
    bool is_short = contest->problem->judge->can_shorten && !contest->is_aiming;
    int32_t last_shortening = is_short && episodes <= 2 ? 4 - (int32_t)episodes : 1;
    for (int heat = 1; heat < HEAT_LIMIT; heat++) {
        Trial trial = {.episode_count = episodes, .shortening = !is_short ? 1 : heat == 1 ? 8 : 4};
        if (count > keep) {
            g_free(run_heat(contest, challengers, count, trial));
            rank(challengers, count);
            size_t going_on = MAX(count / (SURVIVAL_RATIO + is_short), keep);
            promote_bold(contest, challengers, count, going_on);
            count = going_on;
        }
        episodes *= is_short ? 2 : SURVIVAL_RATIO;
    }
    /* What the challengers did to get here was partly luck, and does not count. */
    count += favourite_count;
    for (size_t i = 0; i < count; i++)
        runners[i] = (Runner){.candidate = runners[i].candidate, .place = runners[i].place};
    g_autofree Verdict *verdicts = run_heat(
        contest, runners, count, (Trial){.episode_count = episodes, .shortening = last_shortening});
    rate(contest, runners, count, episodes);
    rank(runners, count);
    RaceResult result = judge_finish(contest, runners, count, episodes);

    promote_bold(contest, runners, count, keep);
    count = MIN(count, keep);
    for (size_t i = 0; i < count; i++)
        candidate_share(runners[i].candidate);
    g_ptr_array_set_size(field, 0);
    for (size_t i = 0; i < count; i++)
        g_ptr_array_add(field, runners[i].candidate);
    return result;
}

void race_find_setbacks(Contest *contest, const Candidate *candidate, double steps)
{
    const Judge *judge = contest->problem->judge;
    /* Where it can, it plays on only the episodes that are not won early. */
    int32_t shortening = judge->can_shorten ? 6 : 1;
    double end = contest->steps + steps;
    g_array_set_size(contest->setbacks, 0);
    while (contest->steps < end && contest->setbacks->len < SETBACK_LIMIT &&
           !contest_is_over(contest)) {
        Verdict verdicts[SETBACK_BATCH];
        Trial doubtful[SETBACK_BATCH];
        Trial batch = {candidate->drafts, contest->next_episode, SETBACK_BATCH, shortening,
                       verdicts};
        contest->next_episode += SETBACK_BATCH;
        contest_play(contest, &batch, 1);
        size_t count = 0;
        for (uint32_t i = 0; i < SETBACK_BATCH; i++) {
            if (verdicts[i].objective == 0)
                doubtful[count++] =
                    (Trial){candidate->drafts, batch.first_episode + i, 1, 1, &verdicts[i]};
        }
        contest_play(contest, doubtful, shortening > 1 ? count : 0);
        for (size_t i = 0; i < count; i++) {
            if (doubtful[i].verdicts->objective == 0)
                g_array_append_val(contest->setbacks, doubtful[i].first_episode);
        }
    }
}
