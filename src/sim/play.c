/* Spreads matches over the threads. Each episode has its own random streams and its own slot for
 * the outcome, so who plays it makes no difference. */
#include <stdatomic.h>

#include "sim/loaded.h"

/* Pieces shrink as the work runs out, so that the threads finish together. */
enum { PIECES_PER_THREAD = 4 };

typedef struct {
    const BtqSimulator *code;
    const BtqMatch *pieces;
    size_t count;
    atomic_size_t next;
    GMutex lock;
    size_t first_stopped; /* `count` while no piece has stopped */
    BtqResult result;
    BtqFault fault;
} Batch;

static GArray *cut_into_pieces(const BtqMatch *matches, size_t count, size_t thread_count)
{
    uint64_t remaining = 0;
    for (size_t index = 0; index < count; index++)
        remaining += matches[index].episode_count;
    GArray *pieces = g_array_sized_new(FALSE, FALSE, sizeof(BtqMatch), (guint)count);
    for (size_t index = 0; index < count; index++) {
        BtqMatch rest = matches[index];
        while (rest.episode_count > 0) {
            BtqMatch piece = rest;
            if (rest.observer == NULL && thread_count > 1)
                piece.episode_count = (uint32_t)MIN(
                    rest.episode_count, remaining / (thread_count * PIECES_PER_THREAD) + 1);
            g_array_append_val(pieces, piece);
            rest.first_episode += piece.episode_count;
            rest.outcomes += piece.episode_count;
            rest.episode_count -= piece.episode_count;
            remaining -= piece.episode_count;
        }
    }
    return pieces;
}

/* Pieces are taken in order, so all before one that stops are played to their end. */
static void play_pieces(BtqGame *game, void *user)
{
    Batch *batch = user;
    size_t index = 0;
    while ((index = atomic_fetch_add(&batch->next, 1)) < batch->count) {
        BtqFault fault;
        BtqResult result = batch->code->play(game, &batch->pieces[index], &fault);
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
    g_autoptr(GArray) pieces = cut_into_pieces(matches, count, simulator->thread_count);
    if (pieces->len == 0)
        return true;
    Batch batch = {
        .code = simulator->code,
        .pieces = &g_array_index(pieces, BtqMatch, 0),
        .count = pieces->len,
        .first_stopped = pieces->len,
    };
    g_mutex_init(&batch.lock);
    bool has_run = workers_run(simulator->workers, batch.count, play_pieces, &batch, error);
    g_mutex_clear(&batch.lock);
    if (has_run && batch.result == BTQ_FAULTED)
        return simulator_fail(simulator, &batch.fault, error);
    if (has_run && batch.result == BTQ_INTERRUPTED)
        return error_set(error, ERROR_INTERRUPTED, "interrupted");
    return has_run;
}
