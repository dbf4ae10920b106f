/* Threads that each own a copy of the game, and wait for work. A search plays hundreds of small
 * batches a second, so they outlive any one of them. */
#ifndef BTQC_SIM_WORKERS_H
#define BTQC_SIM_WORKERS_H

#include "base/error.h"
#include "btq_abi.h"

typedef struct Workers Workers;
typedef void (*WorkerTask)(BtqGame *game, void *user);

/* Where the threads' games come from. */
typedef struct {
    BtqGame *(*create)(const void *user); /* null if there is no room for one */
    void (*destroy)(BtqGame *game);
    const void *user;
    size_t stack_bytes;
} GameSource;

Workers *workers_new(GameSource source, int limit);
void workers_free(Workers *workers);

/* Runs the task once on each of up to `count` threads, and waits. Fails if there is not even one.
 */
bool workers_run(Workers *workers, size_t count, WorkerTask task, void *user, GError **error);

#endif
