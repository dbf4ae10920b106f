/* Spreads matches over the threads. Each episode has its own random streams and its own slot for
 * the outcome, so who plays it makes no difference. */
#include <stdatomic.h>

#include "sim/linked.h"

/* Shares shrink as the work runs out, so that the threads finish together. A share may span many
 * small matches, which lets a simulator play them side by side. */
enum { SHARES_PER_THREAD = 2 };

typedef struct {
    GArray *pieces; /* of BtqMatch: the matches, cut where a share ends */
    GArray *starts; /* of guint: each share's first piece, and then the number of pieces */
} Shares;

typedef struct {
    const Simulator *simulator;
    Shares shares;
    size_t count;
    atomic_size_t next;
    GMutex lock;
    size_t first_stopped; /* `count` while no share has stopped */
    BtqResult result;
    BtqFault fault;
} Batch;

static void share_out(Shares shares, const BtqMatch *matches, size_t count, size_t thread_count)
{
    uint64_t remaining = 0;
    for (size_t index = 0; index < count; index++)
        remaining += matches[index].episode_count;
    uint64_t room = 0;
    for (size_t index = 0; index < count; index++) {
        for (BtqMatch rest = matches[index]; rest.episode_count > 0;) {
            if (room == 0) {
                room = thread_count == 1 ? remaining
                                         : remaining / (thread_count * SHARES_PER_THREAD) + 1;
                g_array_append_val(shares.starts, shares.pieces->len);
            }
            BtqMatch piece = rest;
            if (rest.observer == NULL)
                piece.episode_count = (uint32_t)MIN(rest.episode_count, room);
            g_array_append_val(shares.pieces, piece);
            rest.first_episode += piece.episode_count;
            rest.outcomes += piece.episode_count;
            rest.episode_count -= piece.episode_count;
            remaining -= piece.episode_count;
            room -= MIN(room, piece.episode_count);
        }
    }
    g_array_append_val(shares.starts, shares.pieces->len);
}

/* Shares are taken in order, so all before one that stops are played to their end. */
static void play_shares(BtqGame *game, void *user)
{
    Batch *batch = user;
    size_t index = 0;
    while ((index = atomic_fetch_add(&batch->next, 1)) < batch->count) {
        BtqFault fault;
        const guint *start = &g_array_index(batch->shares.starts, guint, index);
        BtqResult result =
            (batch->simulator->is_linked ? linked_play : batch->simulator->code->play)(
                game, &g_array_index(batch->shares.pieces, BtqMatch, *start), start[1] - *start,
                &fault);
        if (result == BTQ_FINISHED)
            continue;
        atomic_store(&batch->next, batch->count);
        g_mutex_lock(&batch->lock);
        if (index < batch->first_stopped) {
            batch->first_stopped = index;
            batch->result = result;
            if (result == BTQ_FAULTED)
                batch->fault = fault;
        }
        g_mutex_unlock(&batch->lock);
    }
}

bool simulator_play(Simulator *simulator, const BtqMatch *matches, size_t count, GError **error)
{
    g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(BtqMatch));
    g_autoptr(GArray) starts = g_array_new(FALSE, FALSE, sizeof(guint));
    Batch batch = {.simulator = simulator, .shares = {pieces, starts}};
    share_out(batch.shares, matches, count, simulator->thread_count);
    batch.count = batch.first_stopped = starts->len - 1;
    if (batch.count == 0)
        return true;
    g_mutex_init(&batch.lock);
    bool has_run = workers_run(simulator->workers, batch.count, play_shares, &batch, error);
    g_mutex_clear(&batch.lock);
    if (has_run && batch.result == BTQ_FAULTED)
        return simulator_fail(simulator, &batch.fault, error);
    if (has_run && batch.result == BTQ_INTERRUPTED)
        return error_set(error, ERROR_INTERRUPTED, "interrupted");
    return has_run;
}
