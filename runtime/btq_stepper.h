/* The entry points of btq_stepping.h. A step is a run of the ordinary episode loop in which the
 * seat's tree is a puppet, so a plan means exactly what play does. */
#ifndef BTQ_STEPPER_H
#define BTQ_STEPPER_H

typedef struct {
    BtqProgram program; /* first, so that the episode loop hands the puppet back */
    BtqGame *game;
    BtqStep *step;
    bool has_acted;
} BtqPuppet;

static BtqStatus btq_pull_strings(const BtqProgram *program, uint32_t *memory, uint32_t *scratch,
                                  const BtqValue *inputs, const BtqProgramHost *host)
{
    BtqPuppet *puppet = (BtqPuppet *)program;
    BtqGame *game = puppet->game;
    BtqStep *step = puppet->step;
    (void)memory;
    (void)scratch;
    (void)inputs;
    if (step->action < 0 || (puppet->has_acted && !btq_is_committed(game, BTQ_GOAL_SEAT)))
        return BTQ_FAILURE;
    uint32_t place = 0;
    float cost = spec_cost(game, step->action, &place);
    if (cost < 0) {
        step->cost = cost;
        btq_fail(game, place, "the cost is %g, and a plan needs costs that are not negative",
                 (double)cost);
    }
    btq_refuel(game);
    step->cost += cost;
    step->status = host->run(host->user, step->action, -1);
    if (step->status == BTQ_FAILURE) {
        step->left_traces = game->has_ended || puppet->has_acted ||
                            memcmp(&game->world, step->before, sizeof game->world) != 0;
        game->has_ended = true;
    }
    puppet->has_acted = true;
    return step->status;
}

BTQ_APART bool btq_has_choice(BtqGame *game, BtqStep *step)
{
    game->has_ended = btq_check_done(game, NULL, BTQ_GOAL_SEAT);
    btq_refuel(game);
    if (game->has_ended || btq_is_committed(game, BTQ_GOAL_SEAT) ||
        !spec_is_active(game, BTQ_GOAL_SEAT))
        return false;
    BtqView view;
    memset(&view, 0, sizeof view);
    spec_observe(game, BTQ_GOAL_SEAT, &view);
    spec_check_nevers(game, BTQ_GOAL_SEAT, &view);
    BtqActions available = spec_available(game, BTQ_GOAL_SEAT, &view);
    memcpy(step->inputs, view.inputs, sizeof view.inputs);
    memcpy(step->available, &available, sizeof available);
    return btq_actions_first(available) != BTQ_NO_ACTION;
}

/* False if the tick changed nothing, so that the next would not either. */
BTQ_APART bool btq_step_tick(BtqGame *game, bool is_waiting)
{
    World before;
    if (is_waiting)
        memcpy(&before, &game->world, sizeof before);
    btq_run_tick(game, NULL);
    return !is_waiting || BTQ_READS_CLOCK || memcmp(&before, &game->world, sizeof before) != 0;
}

typedef struct {
    int32_t part;
    uint64_t holding;
} BtqPartsSeen;

static void btq_look_at_part(BtqGame *game, void *user)
{
    BtqPartsSeen *seen = user;
    btq_refuel(game);
    seen->holding |= (uint64_t)spec_goal_part(game, seen->part) << seen->part;
}

/* Quietly, since one part may be there to keep the next from an error. */
static uint64_t btq_goal_parts(BtqGame *game, const BtqStep *step)
{
    BtqPartsSeen seen = {0, 0};
    memcpy(&game->world, step->before, sizeof game->world);
    game->now = step->now;
    for (; seen.part < BTQ_GOAL_PART_COUNT; seen.part++)
        btq_quietly(game, btq_look_at_part, &seen);
    return seen.holding;
}

static void btq_seat_puppet(BtqGame *game, BtqPlayer *players, const BtqPuppet *puppet)
{
    memset(players, 0, BTQ_SEAT_COUNT * sizeof *players);
    players[BTQ_GOAL_SEAT].kind = BTQ_PLAYS_TREE;
    players[BTQ_GOAL_SEAT].program = &puppet->program;
    game->observer = NULL;
    btq_seat_players(game, players);
    for (int32_t seat = 0; seat < BTQ_SEAT_COUNT; seat++) {
        game->seats[seat].committed = BTQ_NO_ACTION;
        game->seats[seat].is_done = false;
    }
}

static BtqStanding btq_reach_decision(BtqGame *game, BtqStep *step)
{
    while (!game->has_ended && game->now < BTQ_TICK_LIMIT && !btq_is_interrupted(game)) {
        if (btq_has_choice(game, step))
            return BTQ_DECIDING;
        if (game->has_ended || !btq_step_tick(game, true))
            break;
    }
    btq_refuel(game);
    return spec_is_at_goal(game, BTQ_GOAL_SEAT) ? BTQ_AT_GOAL : BTQ_STUCK;
}

BTQ_APART BtqResult btq_make_step(BtqGame *game, const void *order)
{
    BtqStep *step = *(BtqStep *const *)order;
    BtqPuppet puppet;
    BtqPlayer players[BTQ_SEAT_COUNT];
    memset(&puppet, 0, sizeof puppet);
    puppet.game = game;
    puppet.step = step;
    btq_seat_puppet(game, players, &puppet);
    memcpy(&game->world, step->before, sizeof game->world);
    game->now = step->now;
    game->has_ended = false;
    step->after = &game->world;
    step->cost = 0;
    step->status = BTQ_SUCCESS;
    if (step->action < 0)
        btq_check_goals(game);
    else
        btq_step_tick(game, false);
    step->standing = step->status == BTQ_FAILURE ? BTQ_STUCK : btq_reach_decision(game, step);
    step->now = game->now;
    return BTQ_FINISHED;
}

static BtqResult btq_step(BtqGame *game, BtqStep *step, BtqFault *fault)
{
    BtqServices services = game->services;
    game->services.tick_program = btq_pull_strings;
    BtqResult result = btq_catching_faults(game, btq_make_step, &step, fault);
    game->services = services;
    return result;
}

BTQ_APART BtqResult btq_make_start(BtqGame *game, const void *order)
{
    const BtqMatch *match = order;
    BtqPlayer players[BTQ_SEAT_COUNT];
    memset(players, 0, sizeof players);
    game->observer = NULL;
    btq_seat_players(game, players);
    btq_start_episode(game, match->seed, match->first_episode);
    return BTQ_FINISHED;
}

static bool btq_has_rolled(const BtqGame *game, uint64_t seed, uint64_t episode)
{
#if BTQ_HAS_GRIDS
    if (game->cell_random.counter != btq_random_start(seed, BTQ_STREAM_CELLS, episode).counter)
        return true;
#endif
    return game->dice.counter !=
           btq_dice_start(btq_random_key(seed, BTQ_STREAM_GAME), episode).counter;
}

static BtqResult btq_start(BtqGame *game, uint64_t seed, uint64_t episode, BtqScript *script,
                           BtqStep *step, BtqFault *fault)
{
    BtqMatch match = {.seed = seed, .first_episode = episode};
    if (script != NULL) {
        script->length = 0;
        script->probability = 1;
    }
    game->script = script;
    BtqResult result = btq_catching_faults(game, btq_make_start, &match, fault);
    game->script = NULL;
    if (script != NULL)
        script->is_whole = !btq_has_rolled(game, seed, episode);
    step->after = &game->world;
    return result;
}

const BtqStepper btq_stepper = {BTQ_READS_CLOCK, btq_start, btq_step, btq_goal_parts};

#endif
