/* One seat's turn, when it plays at random, by a table or by a tree. */
#ifndef BTQ_TURN_H
#define BTQ_TURN_H

BTQ_INLINE const BtqKind *btq_kind_of(int32_t seat)
{
    return &spec_kinds[BTQ_KIND_COUNT == 1 ? 0 : spec_seats[seat].kind];
}

BTQ_INLINE const BtqTraits *btq_traits_of(int32_t seat)
{
    return &spec_traits[BTQ_KIND_COUNT == 1 ? 0 : spec_seats[seat].kind];
}

/* `view` is null once an action has made it out of date. */
BTQ_INLINE BtqStatus btq_act(BtqGame *game, int32_t seat, int32_t action, const BtqView *view)
{
    BtqStatus status = spec_act(game, seat, action, view);
    if (BTQ_HAS_COMMITS) {
        bool holds =
            status == BTQ_RUNNING && btq_actions_has(btq_traits_of(seat)->committing, action);
        game->seats[seat].committed = holds ? action : BTQ_NO_ACTION;
    }
    return status;
}

BTQ_INLINE bool btq_is_committed(const BtqGame *game, int32_t seat)
{
    return BTQ_HAS_COMMITS && game->seats[seat].committed != BTQ_NO_ACTION;
}

BTQ_INLINE bool btq_view_survives(int32_t seat, int32_t action, BtqStatus status)
{
    return status == BTQ_FAILURE && btq_actions_has(btq_traits_of(seat)->failing_cleanly, action);
}

/* The unhurried way through a turn: all that an observer hears, and trees that need interpreting.
 */
typedef struct {
    BtqGame *game;
    int32_t seat;
    BtqView view;
    bool view_is_fresh;
    bool has_acted;
    int32_t known_failures; /* the tree's first actions, which have been run already */
} BtqTurn;

BTQ_APART BtqStatus btq_turn_run(void *user, int32_t action, int32_t leaf)
{
    BtqTurn *turn = user;
    BtqGame *game = turn->game;
    if (turn->known_failures > 0) {
        turn->known_failures--;
        return BTQ_FAILURE;
    }
    if (game->has_ended)
        return BTQ_RUNNING;
    const BtqObserver *observer = game->observer;
    BtqMove move = {game->now,
                    turn->seat,
                    turn->view.state,
                    turn->view.inputs,
                    action,
                    leaf,
                    btq_is_committed(game, turn->seat)};
    if (observer != NULL && observer->before_action != NULL)
        observer->before_action(observer->user, &move);
    BtqStatus status = BTQ_FAILURE;
    if (action != BTQ_NO_ACTION) {
        status = btq_act(game, turn->seat, action, turn->view_is_fresh ? &turn->view : NULL);
        turn->view_is_fresh = turn->view_is_fresh && btq_view_survives(turn->seat, action, status);
    }
    if (observer != NULL && observer->after_action != NULL)
        observer->after_action(observer->user, &move, status);
    turn->has_acted = true;
    return status;
}

static bool btq_turn_test(void *user, int32_t test)
{
    const BtqTurn *turn = user;
    return !turn->game->has_ended && spec_test(turn->game, turn->seat, test);
}

BTQ_APART void btq_interpret_turn(BtqTurn *turn)
{
    BtqGame *game = turn->game;
    BtqProgramHost host = {btq_turn_run, NULL, btq_turn_test, turn};
    game->services.tick_program(game->players[turn->seat].program,
                                game->seats[turn->seat].tree_memory, game->tree_words,
                                turn->view.inputs, &host);
    if (!turn->has_acted)
        btq_turn_run(turn, BTQ_NO_ACTION, -1);
}

static BtqStatus btq_memo_note(void *user, int32_t action, int32_t leaf)
{
    BtqMemo *memo = user;
    int32_t count = 0;
    (void)leaf;
    while (memo->actions[count] != BTQ_NO_ACTION)
        count++;
    memo->actions[count] = (int16_t)action;
    return BTQ_CAN_FAIL && count + 1 < BTQ_MEMO_ACTIONS ? BTQ_FAILURE : BTQ_SUCCESS;
}

/* Ticks the tree with no effect on the game, to learn what it would try. */
BTQ_APART void btq_memo_fill(BtqGame *game, int32_t seat, BtqView view, BtqMemo *memo)
{
    memo->stamp = game->seats[seat].memo_stamp;
    memo->state = view.state;
    for (int32_t index = 0; index < BTQ_MEMO_ACTIONS; index++)
        memo->actions[index] = BTQ_NO_ACTION;
    BtqProgramHost host = {btq_memo_note, NULL, NULL, memo};
    game->services.tick_program(game->players[seat].program, game->seats[seat].tree_memory,
                                game->tree_words, view.inputs, &host);
}

BTQ_INLINE BtqMemo *btq_memo_slot(BtqGame *game, uint32_t stamp, uint32_t state)
{
    return &game->memos[(state + stamp * 6151) % BTQ_MEMO_ENTRIES];
}

BTQ_INLINE const BtqMemo *btq_memo_find(BtqGame *game, int32_t seat, const BtqView *view)
{
    uint32_t stamp = game->seats[seat].memo_stamp;
    BtqMemo *memo = btq_memo_slot(game, stamp, view->state);
    if (BTQ_RARELY(memo->stamp != stamp || memo->state != view->state))
        btq_memo_fill(game, seat, *view, memo);
    return memo;
}

/* For a random or a table player. */
BTQ_INLINE int32_t btq_plain_choice(BtqGame *game, int32_t seat, const BtqView *view)
{
    if (btq_is_committed(game, seat))
        return game->seats[seat].committed;
    BtqActions available = spec_available(game, seat, view);
    const BtqPlayer *player = &game->players[seat];
    if (player->kind != BTQ_PLAYS_TABLE)
        return btq_actions_pick(available, (uint32_t)btq_random_bits(&game->policy_random));
    int32_t action = player->choices[view->state] - 1;
    if (BTQ_RARELY(action < 0 || !btq_actions_has(available, action)))
        return btq_actions_first(available);
    return action;
}

BTQ_APART void btq_unhurried_turn(BtqGame *game, int32_t seat, BtqView view, bool view_is_fresh,
                                  int32_t known_failures)
{
    BtqTurn turn = {game, seat, view, view_is_fresh, false, known_failures};
    if (game->players[seat].kind == BTQ_PLAYS_TREE)
        btq_interpret_turn(&turn);
    else
        btq_turn_run(&turn, btq_plain_choice(game, seat, &view), -1);
}

BTQ_TURN void btq_play_turn(BtqGame *game, int32_t seat, const BtqView *view)
{
    bool is_tree = game->players[seat].kind == BTQ_PLAYS_TREE;
    if (BTQ_RARELY(game->observer != NULL || (is_tree && game->seats[seat].memo_stamp == 0))) {
        btq_unhurried_turn(game, seat, *view, true, 0);
        return;
    }
    const BtqMemo *memo = is_tree ? btq_memo_find(game, seat, view) : NULL;
    int32_t action = is_tree ? memo->actions[0] : btq_plain_choice(game, seat, view);
    bool is_fresh = true;
    for (int32_t tried = 1; action != BTQ_NO_ACTION; action = memo->actions[tried++]) {
        BtqStatus status = btq_act(game, seat, action, is_fresh ? view : NULL);
        if (status != BTQ_FAILURE || !is_tree || game->has_ended)
            return;
        is_fresh = is_fresh && btq_view_survives(seat, action, status);
        if (tried == BTQ_MEMO_ACTIONS) {
            btq_unhurried_turn(game, seat, *view, is_fresh, tried);
            return;
        }
    }
}

static bool btq_reserve_tree_words(BtqGame *game, size_t count)
{
    if (count <= game->tree_word_count)
        return true;
    free(game->tree_words);
    game->tree_words = calloc(count, sizeof *game->tree_words);
    game->tree_word_count = game->tree_words == NULL ? 0 : count;
    return game->tree_words != NULL;
}

/* A fresh stamp puts all that is remembered of earlier trees out of reach. */
static void btq_stamp_memos(BtqGame *game)
{
    if (game->memo_stamp > UINT32_MAX - BTQ_SEAT_COUNT) {
        memset(game->memos, 0, sizeof game->memos);
        game->memo_stamp = 0;
    }
    const BtqProgram *previous = NULL;
    for (int32_t seat = 0; seat < BTQ_SEAT_COUNT; seat++) {
        const BtqPlayer *player = &game->players[seat];
        game->seats[seat].memo_stamp = 0;
        if (player->kind != BTQ_PLAYS_TREE || !player->program->follows_state ||
            btq_kind_of(seat)->state_count == 0)
            continue;
        game->memo_stamp += player->program != previous;
        game->seats[seat].memo_stamp = game->memo_stamp;
        previous = player->program;
    }
}

static void btq_seat_players(BtqGame *game, const BtqPlayer *players)
{
    size_t scratch = 1;
    size_t memory = 0;
    for (int32_t seat = 0; seat < BTQ_SEAT_COUNT; seat++) {
        if (players[seat].kind != BTQ_PLAYS_TREE)
            continue;
        memory += players[seat].program->memory_words;
        if (players[seat].program->scratch_words > scratch)
            scratch = players[seat].program->scratch_words;
    }
    if (!btq_reserve_tree_words(game, scratch + memory))
        btq_fail(game, 0, "there is not enough memory for the trees");
    uint32_t *next = game->tree_words + scratch;
    for (int32_t seat = 0; seat < BTQ_SEAT_COUNT; seat++) {
        game->seats[seat].tree_memory = next;
        if (players[seat].kind == BTQ_PLAYS_TREE)
            next += players[seat].program->memory_words;
    }
    game->players = players;
    btq_stamp_memos(game);
}

#endif
