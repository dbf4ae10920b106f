/* Sends matches to a child, with all that their players point to, and takes back the outcomes. What
 * an observer should hear comes back as a stream of events, and is told to it here. */
#include "sim/child.h"
#include "sim/linked.h"

typedef struct {
    const Simulator *simulator;
    Child *child;
    bool has_failed;
    BtqFault failure;
} Remote;

typedef enum {
    EVENT_BEFORE_ACTION,
    EVENT_AFTER_ACTION,
    EVENT_REWARD,
    EVENT_SEAT_DONE,
    EVENT_EPISODE_OVER,
    EVENT_WORLD,
    EVENT_FINISHED
} EventKind;

/* A move's inputs, an outcome, or the world follows it. */
typedef struct {
    EventKind kind;
    int32_t number; /* a status, a seat, ticks or a result */
    uint32_t place;
    double amount;
    uint64_t episode;
    BtqMove move;
} Event;

/* The child's end, while it plays. */
typedef struct {
    const Simulator *simulator;
    Child *parent;
    Arena *arena;
    GPtrArray *blocks;
} Service;

static size_t input_bytes(const Simulator *simulator, int32_t seat)
{
    return (size_t)simulator->spec.model->seats[seat].agent->observation_count * sizeof(BtqValue);
}

static void tell(const Service *service, const Event *event, const void *more, size_t length)
{
    child_send(service->parent, event, sizeof *event);
    if (length > 0)
        child_send(service->parent, more, length);
}

static void tell_before(void *user, const BtqMove *move)
{
    const Service *service = user;
    tell(service, &(Event){EVENT_BEFORE_ACTION, .move = *move}, move->inputs,
         input_bytes(service->simulator, move->seat));
}

static void tell_after(void *user, const BtqMove *move, BtqStatus status)
{
    const Service *service = user;
    tell(service, &(Event){EVENT_AFTER_ACTION, .number = (int32_t)status, .move = *move},
         move->inputs, input_bytes(service->simulator, move->seat));
}

static void tell_reward(void *user, int32_t seat, uint32_t place, double amount)
{
    tell(user, &(Event){EVENT_REWARD, .number = seat, .place = place, .amount = amount}, NULL, 0);
}

static void tell_done(void *user, int32_t seat)
{
    tell(user, &(Event){EVENT_SEAT_DONE, .number = seat}, NULL, 0);
}

static void tell_episode(void *user, uint64_t episode, const BtqOutcome *outcome)
{
    tell(user, &(Event){EVENT_EPISODE_OVER, .episode = episode}, outcome, sizeof *outcome);
}

static void tell_world(void *user, int32_t ticks, const void *world)
{
    const Service *service = user;
    tell(service, &(Event){EVENT_WORLD, .number = ticks}, world,
         service->simulator->code->world_bytes);
}

/* A block goes once in a request however many point to it. True if this was the once. */
static bool send_block(Child *child, GHashTable *sent, const void *block, size_t length)
{
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(sent, block));
    bool is_new = number == 0;
    if (is_new) {
        number = g_hash_table_size(sent) + 1;
        g_hash_table_insert(sent, (void *)block, GUINT_TO_POINTER(number));
    }
    child_send(child, (size_t[]){number - 1, length}, sizeof(size_t[2]));
    if (is_new)
        child_send(child, block, length);
    return is_new;
}

static void *receive_block(const Service *service, bool *is_new)
{
    size_t heading[2] = {0};
    child_receive(service->parent, heading, sizeof heading);
    *is_new = heading[0] == service->blocks->len;
    if (*is_new) {
        g_ptr_array_add(service->blocks, arena_allocate(service->arena, heading[1], 1));
        child_receive(service->parent, service->blocks->pdata[heading[0]], heading[1]);
    }
    return service->blocks->pdata[heading[0]];
}

static void send_players(const Remote *remote, GHashTable *sent, const BtqPlayer *players)
{
    const BtqSimulator *code = remote->simulator->code;
    if (!send_block(remote->child, sent, players, (size_t)code->seat_count * sizeof *players))
        return;
    for (int32_t seat = 0; seat < code->seat_count; seat++) {
        const BtqProgram *program = players[seat].program;
        if (players[seat].kind == BTQ_PLAYS_TABLE)
            send_block(remote->child, sent, players[seat].choices,
                       code->kinds[code->seats[seat].kind].state_count * sizeof(uint16_t));
        else if (players[seat].kind == BTQ_PLAYS_TREE &&
                 send_block(remote->child, sent, program, sizeof *program))
            send_block(remote->child, sent, program->code, program->length * sizeof *program->code);
    }
}

static const BtqPlayer *receive_players(const Service *service)
{
    bool are_new = false;
    bool is_new = false;
    BtqPlayer *players = receive_block(service, &are_new);
    for (int32_t seat = 0; are_new && seat < service->simulator->code->seat_count; seat++) {
        if (players[seat].kind == BTQ_PLAYS_TABLE)
            players[seat].choices = receive_block(service, &is_new);
        if (players[seat].kind != BTQ_PLAYS_TREE)
            continue;
        BtqProgram *program = receive_block(service, &is_new);
        players[seat].program = program;
        if (is_new)
            program->code = receive_block(service, &is_new);
    }
    return players;
}

/* A grid is a pointer, which would mean nothing to the parent. */
static bool world_can_travel(const Model *model)
{
    bool holds_grid = false;
    for (size_t number = 0; number < model->state_count; number++)
        holds_grid |= model->states[number]->type->holds_grid;
    for (int32_t agent = 0; agent < model->agent_count; agent++) {
        for (size_t number = 0; number < model->agents[agent]->state_count; number++)
            holds_grid |= model->agents[agent]->states[number]->type->holds_grid;
    }
    return !holds_grid;
}

static BtqMatch receive_match(const Service *service, const BtqObserver *relays)
{
    BtqMatch match = {0};
    bool wants_world = false;
    child_receive(service->parent, &match, sizeof match);
    child_receive(service->parent, &wants_world, sizeof wants_world);
    match.players = receive_players(service);
    match.outcomes = ARENA_ARRAY(service->arena, BtqOutcome, match.episode_count);
    match.observer = match.observer != NULL ? &relays[wants_world] : NULL;
    return match;
}

/* A whole request is read before any answer is written, so the two sides never both wait to write.
 */
static void serve_request(Service *service, BtqGame *game, size_t count)
{
    BtqObserver relays[2] = {{.before_action = tell_before,
                              .after_action = tell_after,
                              .reward = tell_reward,
                              .seat_done = tell_done,
                              .episode_over = tell_episode,
                              .user = service}};
    relays[1] = relays[0];
    relays[1].world_changed = tell_world;
    BtqMatch *matches = ARENA_ARRAY(service->arena, BtqMatch, count);
    for (size_t number = 0; number < count; number++)
        matches[number] = receive_match(service, relays);
    BtqResult result = BTQ_FINISHED;
    for (const BtqMatch *match = matches; match < matches + count && result == BTQ_FINISHED;
         match++) {
        BtqFault fault = {0};
        result = service->simulator->code->play(game, match, 1, &fault);
        Event event = {EVENT_FINISHED, .number = (int32_t)result};
        if (result == BTQ_FINISHED)
            tell(service, &event, match->outcomes, match->episode_count * sizeof *match->outcomes);
        else
            tell(service, &event, &fault, sizeof fault);
    }
}

static void serve(Child *parent, BtqGame *game, void *user)
{
    for (size_t count = 0; child_receive(parent, &count, sizeof count);) {
        g_autoptr(Arena) arena = arena_new();
        g_autoptr(GPtrArray) blocks = g_ptr_array_new();
        serve_request(&(Service){user, parent, arena, blocks}, game, count);
    }
}

BtqGame *linked_create(const Simulator *simulator)
{
    Child *child = child_start(simulator, serve, (void *)simulator);
    if (child == NULL)
        return NULL;
    Remote *remote = g_new(Remote, 1);
    *remote = (Remote){.simulator = simulator, .child = child};
    return (BtqGame *)remote;
}

void linked_destroy(BtqGame *game)
{
    Remote *remote = (Remote *)game;
    if (remote != NULL)
        child_stop(remote->child);
    g_free(remote);
}

static bool hear_move(const Remote *remote, const BtqObserver *observer, Event *event)
{
    BtqValue inputs[OBSERVATION_LIMIT];
    if (!child_receive(remote->child, inputs, input_bytes(remote->simulator, event->move.seat)))
        return false;
    event->move.inputs = inputs;
    if (event->kind == EVENT_BEFORE_ACTION && observer->before_action != NULL)
        observer->before_action(observer->user, &event->move);
    if (event->kind == EVENT_AFTER_ACTION && observer->after_action != NULL)
        observer->after_action(observer->user, &event->move, (BtqStatus)event->number);
    event->move.inputs = NULL;
    return true;
}

static bool hear(const Remote *remote, const BtqObserver *observer, Event *event, void *world)
{
    BtqOutcome outcome;
    if (event->kind <= EVENT_AFTER_ACTION)
        return hear_move(remote, observer, event);
    if (event->kind == EVENT_REWARD && observer->reward != NULL)
        observer->reward(observer->user, event->number, event->place, event->amount);
    if (event->kind == EVENT_SEAT_DONE && observer->seat_done != NULL)
        observer->seat_done(observer->user, event->number);
    if (event->kind == EVENT_EPISODE_OVER) {
        if (!child_receive(remote->child, &outcome, sizeof outcome))
            return false;
        if (observer->episode_over != NULL)
            observer->episode_over(observer->user, event->episode, &outcome);
    }
    if (event->kind == EVENT_WORLD) {
        if (!child_receive(remote->child, world, remote->simulator->code->world_bytes))
            return false;
        observer->world_changed(observer->user, event->number, world);
    }
    return true;
}

/* False if the child is lost. */
static bool await_match(const Remote *remote, const BtqMatch *match, BtqResult *result,
                        BtqFault *fault)
{
    g_autofree void *world =
        match->observer != NULL ? g_malloc(remote->simulator->code->world_bytes) : NULL;
    Event event;
    while (child_receive(remote->child, &event, sizeof event)) {
        if (event.kind == EVENT_FINISHED) {
            *result = (BtqResult)event.number;
            if (*result != BTQ_FINISHED)
                return child_receive(remote->child, fault, sizeof *fault);
            return child_receive(remote->child, match->outcomes,
                                 match->episode_count * sizeof *match->outcomes);
        }
        if (match->observer == NULL || !hear(remote, match->observer, &event, world))
            break;
    }
    return false;
}

static void send_request(const Remote *remote, const BtqMatch *matches, size_t count)
{
    g_autoptr(GHashTable) sent = g_hash_table_new(NULL, NULL);
    child_send(remote->child, &count, sizeof count);
    for (const BtqMatch *match = matches; match < matches + count; match++) {
        bool wants_world = match->observer != NULL && match->observer->world_changed != NULL &&
                           world_can_travel(remote->simulator->spec.model);
        child_send(remote->child, match, sizeof *match);
        child_send(remote->child, &wants_world, sizeof wants_world);
        send_players(remote, sent, match->players);
    }
}

BtqResult linked_play(BtqGame *game, const BtqMatch *matches, size_t count, BtqFault *fault)
{
    Remote *remote = (Remote *)game;
    BtqResult result = BTQ_FINISHED;
    if (!remote->has_failed)
        send_request(remote, matches, count);
    for (size_t number = 0; number < count && result == BTQ_FINISHED && !remote->has_failed;
         number++) {
        remote->has_failed = !await_match(remote, &matches[number], &result, fault);
        if (remote->has_failed)
            child_explain(remote->child, &remote->failure);
    }
    if (!remote->has_failed)
        return result;
    *fault = remote->failure;
    return BTQ_FAULTED;
}
