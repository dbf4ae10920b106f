/* A run of evolution. Races are short while gains are large. When they stop bringing any they are
 * made three times as long, until they can tell apart what matters or the steps run out. */
#include <math.h>

#include "synth/race.h"
#include "synth/stages.h"

enum {
    CHILDREN = 54,
    PATIENT_RACES = 3,
    OFFERED_LEADERS = 2,
    RACE_EPISODES = 250, /* in all, for each episode of the first heat */
    HEAT_EPISODE_LIMIT = 10000,
    STEPS_PER_WATCHED_STEP = 25
};

/* Less play than this would cost less than making the candidate. */
static const double FIRST_HEAT_STEPS = 400;

static const double LEAST_WATCH_STEPS = 20000;

void search_offer_leaders(Search *search)
{
    for (guint i = 0; i < MIN(OFFERED_LEADERS, search->population->len); i++)
        frontier_offer(search->frontier, search->population->pdata[i]);
}

/* Breeds and races until `patience` steps bring no clear gain, or the end. Gives the error with
 * which the leaders were told apart. */
static double evolve(Search *search, Bounds bounds, uint32_t episodes, double patience, double end)
{
    Contest *contest = &search->contest;
    const Judge *judge = search->problem->judge;
    breeder_forget(search->breeder);
    for (guint i = 0; i < search->population->len; i++)
        ((Candidate *)search->population->pdata[i])->evidence = 0;
    double watch_steps = fmax(2 * judge->episode_steps, LEAST_WATCH_STEPS);
    double watched = -INFINITY;
    double last_gain = contest->steps;
    double error = 0;
    for (int idle = 0; contest->steps < end && !contest_is_over(contest); idle++) {
        if (idle >= PATIENT_RACES && contest->steps - last_gain > patience)
            break;
        if (contest->steps - watched > STEPS_PER_WATCHED_STEP * watch_steps) {
            breeder_watch(search->breeder, search->population->pdata[0], watch_steps);
            watched = contest->steps;
        }
        size_t parent_count = search->population->len;
        breeder_add_children(search->breeder, search->population,
                             judge->can_shorten ? 2 * CHILDREN : CHILDREN, bounds);
        RaceResult result = race(contest, search->population, parent_count, PARENTS, episodes);
        error = idle == 0 ? result.error : (error + result.error) / 2;
        if (result.is_upset) {
            last_gain = contest->steps;
            idle = -1;
        }
    }
    return error;
}

void search_run(Search *search, Bounds bounds, double share, Start start)
{
    Contest *contest = &search->contest;
    const Judge *judge = search->problem->judge;
    double steps = share * search->budget;
    double end = contest->steps + steps;
    uint32_t first = (uint32_t)ceil(FIRST_HEAT_STEPS / judge->episode_steps);
    if (start == START_CLOSELY && judge->can_shorten)
        first *= 2;
    for (uint32_t episodes = first; episodes < HEAT_EPISODE_LIMIT && !contest_is_over(contest);
         episodes *= 3) {
        if (start != START_ALONE)
            frontier_add_best(search->frontier, bounds,
                              episodes == first ? PARENTS : OFFERED_LEADERS, search->population);
        if (search->population->len == 0)
            return;
        double error = evolve(search, bounds, episodes, steps / 4, end);
        search_offer_leaders(search);
        bool is_sharp = error < contest->resolution / 2 && episodes > first;
        if (is_sharp ||
            contest->steps + 3.0 * episodes * RACE_EPISODES * judge->episode_steps > end)
            return;
    }
}
