#include "sim/workers.h"

#include "btq_thread.h"

typedef struct {
    Workers *workers;
    BtqThread thread;
    BtqGame *game;
    bool has_task;
} Worker;

struct Workers {
    GameSource source;
    Worker *all;
    size_t count, limit;
    GMutex lock;
    GCond wake, rest;
    WorkerTask task;
    void *user;
    size_t busy_count;
    bool is_closing;
};

Workers *workers_new(GameSource source, int limit)
{
    Workers *workers = g_new0(Workers, 1);
    workers->source = source;
    workers->limit = (size_t)MAX(limit, 1);
    workers->all = g_new0(Worker, workers->limit);
    g_mutex_init(&workers->lock);
    g_cond_init(&workers->wake);
    g_cond_init(&workers->rest);
    return workers;
}

static void work(void *user)
{
    Worker *worker = user;
    Workers *workers = worker->workers;
    g_mutex_lock(&workers->lock);
    while (!workers->is_closing) {
        if (!worker->has_task) {
            g_cond_wait(&workers->wake, &workers->lock);
            continue;
        }
        g_mutex_unlock(&workers->lock);
        workers->task(worker->game, workers->user);
        g_mutex_lock(&workers->lock);
        worker->has_task = false;
        if (--workers->busy_count == 0)
            g_cond_signal(&workers->rest);
    }
    g_mutex_unlock(&workers->lock);
}

static bool hire(Workers *workers)
{
    Worker *worker = &workers->all[workers->count];
    *worker = (Worker){.workers = workers, .game = workers->source.create(workers->source.user)};
    if (worker->game == NULL ||
        !btq_thread_start(&worker->thread, workers->source.stack_bytes, work, worker)) {
        workers->source.destroy(worker->game);
        return false;
    }
    workers->count++;
    return true;
}

bool workers_run(Workers *workers, size_t count, WorkerTask task, void *user, GError **error)
{
    while (workers->count < MIN(count, workers->limit) && hire(workers))
        continue;
    if (workers->count == 0)
        return error_set(error, ERROR_INPUT, "there is not enough memory to run the simulator");
    g_mutex_lock(&workers->lock);
    workers->task = task;
    workers->user = user;
    workers->busy_count = MIN(count, workers->count);
    for (size_t index = 0; index < workers->busy_count; index++)
        workers->all[index].has_task = true;
    g_cond_broadcast(&workers->wake);
    while (workers->busy_count > 0)
        g_cond_wait(&workers->rest, &workers->lock);
    g_mutex_unlock(&workers->lock);
    return true;
}

void workers_free(Workers *workers)
{
    if (workers == NULL)
        return;
    g_mutex_lock(&workers->lock);
    workers->is_closing = true;
    g_cond_broadcast(&workers->wake);
    g_mutex_unlock(&workers->lock);
    for (size_t index = 0; index < workers->count; index++) {
        btq_thread_join(&workers->all[index].thread);
        workers->source.destroy(workers->all[index].game);
    }
    g_mutex_clear(&workers->lock);
    g_cond_clear(&workers->wake);
    g_cond_clear(&workers->rest);
    g_free(workers->all);
    g_free(workers);
}
