/* The votes move down the draft together, each waiting in the queue of the next line that it will
 * meet. So a line is tuned on just the votes that reach it past the lines already tuned. */
#include <math.h>

#include "mine/trim.h"

enum { NO_VOTE = -1, TUNED_BUCKET_LIMIT = 4096 };

/* Among so many tests one will always win a few votes by luck. So a new test, a second edge and
 * each member that a set names must win a margin, which grows with the votes that the test loses.
 */
static const double LUCK = 0.3;
static const double LEAST_MARGIN = 0.01;
static const double MEMBER_MARGIN_LIMIT = 3;

typedef struct {
    Draft *draft;
    const Ballot *ballot;
    const Repertoire *repertoire;
    int32_t *queues;    /* by line: its first vote */
    int32_t *followers; /* by vote: the next in its queue */
    /* By observation, then bucket: how many more votes are won if the test holds there. */
    int32_t *gains[OBSERVATION_LIMIT];
} Tuning;

typedef struct {
    int32_t observation;
    double gain;
    int32_t first, last; /* the buckets inside, or with `is_negated` outside */
    bool is_negated;
    /* If above 0 it is a set instead, which names the members that win or lose more than this. */
    double member_margin;
} Choice;

static const Vote *vote_at(const Tuning *tuning, int32_t number)
{
    return &g_array_index(tuning->ballot->votes, Vote, number);
}

static const Observation *observation_at(const Tuning *tuning, int32_t number)
{
    return &tuning->repertoire->interface->observations[number];
}

static bool is_available(const Tuning *tuning, const Vote *vote, int32_t action)
{
    return !tuning->ballot->has_requirements ||
           !isinf(decision_table_costs(tuning->ballot->table, vote->row)[action]);
}

/* Only among actions that cannot fail, so that no vote goes another way. */
static void tune_action(const Tuning *tuning, int32_t at)
{
    Line *line = &tuning->draft->lines[at];
    if (!repertoire_is_final(tuning->repertoire, line->action))
        return;
    int64_t counts[ACTION_LIMIT] = {0};
    for (int32_t next = tuning->queues[at]; next != NO_VOTE; next = tuning->followers[next])
        counts[vote_at(tuning, next)->action] += vote_at(tuning, next)->count;
    for (int32_t action = 0; action < tuning->repertoire->interface->action_count; action++) {
        if (counts[action] > counts[line->action] &&
            repertoire_is_final(tuning->repertoire, action))
            line->action = action;
    }
}

/* Fills in the gains, and gives that of the line's test as it is. `lost` gets the votes that
 * it loses and that its opposite would win. */
static double gather_gains(const Tuning *tuning, int32_t at, double *lost)
{
    const Draft *draft = tuning->draft;
    const Line *line = &draft->lines[at];
    int32_t observation_count = tuning->repertoire->interface->observation_count;
    for (int32_t number = 0; number < observation_count; number++) {
        if (tuning->gains[number] != NULL)
            memset(tuning->gains[number], 0,
                   (size_t)observation_at(tuning, number)->bucket_count * sizeof(int32_t));
    }
    double present = 0;
    for (int32_t next = tuning->queues[at]; next != NO_VOTE; next = tuning->followers[next]) {
        const Vote *vote = vote_at(tuning, next);
        int32_t gain = ballot_agreement(tuning->ballot, vote, draft, at + 1) -
                       ballot_agreement(tuning->ballot, vote, draft, line->end);
        const int32_t *buckets = decision_table_buckets(tuning->ballot->table, vote->row);
        for (int32_t number = 0; gain != 0 && number < observation_count; number++) {
            if (tuning->gains[number] != NULL)
                tuning->gains[number][buckets[number]] += gain;
        }
        bool holds = gain != 0 && test_holds(draft, &line->test, buckets[line->test.observation]);
        present += holds ? gain : 0;
        *lost += holds == (gain < 0) ? abs(gain) : 0;
    }
    return present;
}

static void offer(Choice *best, Choice choice)
{
    if (choice.gain > best->gain)
        *best = choice;
}

/* `margin` is what a second edge must win. */
static void offer_ranges(const Tuning *tuning, int32_t number, double margin, Choice *best)
{
    const int32_t *gains = tuning->gains[number];
    int32_t count = (int32_t)observation_at(tuning, number)->bucket_count;
    double total = 0;
    for (int32_t bucket = 0; bucket < count; bucket++)
        total += gains[bucket];
    double below = 0;
    double lowest = 0;
    double highest = 0;
    int32_t after_lowest = 0;
    int32_t after_highest = 0;
    for (int32_t last = 0; last + 1 < count; last++) {
        below += gains[last];
        offer(best, (Choice){number, below, 0, last, false, 0});
        offer(best, (Choice){number, total - below, 0, last, true, 0});
        offer(best, (Choice){number, below - lowest - margin, after_lowest, last, false, 0});
        offer(best,
              (Choice){number, total - below + highest - margin, after_highest, last, true, 0});
        after_lowest = below < lowest ? last + 1 : after_lowest;
        after_highest = below > highest ? last + 1 : after_highest;
        lowest = fmin(lowest, below);
        highest = fmax(highest, below);
    }
}

static void offer_sets(const Tuning *tuning, int32_t number, double margin, Choice *best)
{
    const int32_t *gains = tuning->gains[number];
    Choice inside = {.observation = number, .gain = margin, .member_margin = margin};
    Choice outside = inside;
    outside.is_negated = true;
    for (int32_t bucket = 0; bucket < observation_at(tuning, number)->bucket_count; bucket++) {
        inside.gain += fmax(gains[bucket] - margin, 0);
        outside.gain += fmax(gains[bucket], -margin);
    }
    offer(best, inside);
    offer(best, outside);
}

static bool is_inside(const Tuning *tuning, const Choice *choice, int32_t bucket)
{
    int32_t gain = tuning->gains[choice->observation][bucket];
    if (choice->member_margin > 0)
        return choice->is_negated ? gain >= -choice->member_margin : gain > choice->member_margin;
    return (bucket >= choice->first && bucket <= choice->last) != choice->is_negated;
}

static BucketTest test_of_choice(const Tuning *tuning, const Choice *choice)
{
    int32_t cuts[TUNED_BUCKET_LIMIT];
    int32_t count = 0;
    for (int32_t bucket = 1; bucket < observation_at(tuning, choice->observation)->bucket_count;
         bucket++) {
        if (is_inside(tuning, choice, bucket) != is_inside(tuning, choice, bucket - 1))
            cuts[count++] = bucket;
    }
    return draft_test(tuning->draft, choice->observation, is_inside(tuning, choice, 0), cuts,
                      count);
}

static bool has_members(const Tuning *tuning, int32_t number)
{
    return tuning->gains[number] != NULL && observation_at(tuning, number)->type == TYPE_ENUM;
}

static void tune_test(const Tuning *tuning, int32_t at)
{
    double lost = 0;
    Choice best = {.observation = NO_TEST, .gain = gather_gains(tuning, at, &lost)};
    double margin = LUCK * sqrt(lost) + LEAST_MARGIN;
    double member_margin = fmin(2 * margin, MEMBER_MARGIN_LIMIT);
    int32_t tested = tuning->draft->lines[at].test.observation;
    /* A set is always written afresh, which rids it of the members that came in by chance. */
    if (has_members(tuning, tested)) {
        best.gain = -INFINITY;
        offer_sets(tuning, tested, member_margin, &best);
    }
    best.gain += margin;
    for (int32_t number = 0; number < tuning->repertoire->interface->observation_count; number++) {
        if (has_members(tuning, number))
            offer_sets(tuning, number, member_margin, &best);
        else if (tuning->gains[number] != NULL)
            offer_ranges(tuning, number, margin, &best);
    }
    if (best.observation != NO_TEST) {
        BucketTest test = test_of_choice(tuning, &best);
        tuning->draft->lines[at].test = test;
    }
}

static void move_votes_on(const Tuning *tuning, int32_t at)
{
    const Line *line = &tuning->draft->lines[at];
    for (int32_t next = tuning->queues[at], after; next != NO_VOTE; next = after) {
        after = tuning->followers[next];
        const Vote *vote = vote_at(tuning, next);
        if (line_is_action(line) && is_available(tuning, vote, line->action))
            continue;
        const int32_t *buckets = decision_table_buckets(tuning->ballot->table, vote->row);
        int32_t target = line_is_action(line) || test_holds(tuning->draft, &line->test,
                                                            buckets[line->test.observation])
                             ? at + 1
                             : line->end;
        tuning->followers[next] = tuning->queues[target];
        tuning->queues[target] = next;
    }
}

void draft_retune(Draft *draft, const Ballot *ballot, const Repertoire *repertoire)
{
    g_autoptr(Arena) arena = arena_new();
    int32_t vote_count = (int32_t)ballot->votes->len;

    Tuning tuning = {.draft = draft,
                     .ballot = ballot,
                     .repertoire = repertoire,
                     .queues = ARENA_ARRAY(arena, int32_t, (size_t)draft->count + 1),
                     .followers = ARENA_ARRAY(arena, int32_t, (size_t)vote_count)};
    for (int32_t i = 0; i < repertoire->testable_count; i++) {
        int64_t count = observation_at(&tuning, repertoire->testable[i])->bucket_count;
        if (count <= TUNED_BUCKET_LIMIT)
            tuning.gains[repertoire->testable[i]] = ARENA_ARRAY(arena, int32_t, (size_t)count);
    }
    for (int32_t at = 0; at <= draft->count; at++)
        tuning.queues[at] = at == 0 && vote_count > 0 ? 0 : NO_VOTE;
    for (int32_t vote = 0; vote < vote_count; vote++)
        tuning.followers[vote] = vote + 1 < vote_count ? vote + 1 : NO_VOTE;
    for (int32_t at = 0; at < draft->count; at++) {
        if (line_is_action(&draft->lines[at]))
            tune_action(&tuning, at);
        else
            tune_test(&tuning, at);
        move_votes_on(&tuning, at);
    }
    draft_tidy(draft, repertoire);
}
