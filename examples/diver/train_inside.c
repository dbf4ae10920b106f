/* Trains inside the game, with the learner that `btqc compile interface.btq` writes, and saves the
 * table to the path that it is given. */
#include <stdio.h>

#include "diver.h"
#include "diver_learner.h"

enum { GAMES = 40000 };

static diver_inputs look(void)
{
    diver_inputs in = {diver_depth(), diver_air(), diver_pearls(), diver_sees_shark()};
    return in;
}

static void play(diver_learner *learner, diver_pupil *pupil)
{
    for (int tick = 0; tick < TICKS_PER_GAME; tick++) {
        diver_inputs in = look();
        /* The spec lists its actions in the order of the game's moves. */
        diver_action action = diver_learner_choose(learner, pupil, &in);
        diver_learner_reward(pupil, diver_step(action));
        if (diver_has_drowned()) {
            diver_learner_end(learner, pupil);
            return;
        }
    }
    diver_inputs in = look();
    diver_learner_cut(learner, pupil, &in);
}

int main(int count, char **arguments)
{
    const char *path = count > 1 ? arguments[1] : "diver.qtable";
    diver_learner *learner = diver_learner_create(1);
    diver_pupil pupil = {{0}};
    if (learner == NULL)
        return 1;
    for (int game = 0; game < GAMES; game++) {
        diver_reset(game);
        play(learner, &pupil);
    }
    const char *problem = diver_learner_save(learner, path);
    if (problem != NULL)
        (void)fprintf(stderr, "%s %s\n", path, problem);
    diver_learner_destroy(learner);
    return problem != NULL;
}
