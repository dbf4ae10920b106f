/* Threads with a stack of a chosen size, since a spec's local arrays may be megabytes. */
#ifndef BTQ_THREAD_H
#define BTQ_THREAD_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct {
    void (*work)(void *user);
    void *user;
    pthread_t handle;
} BtqThread;

/* `thread` must stay where it is until it has been joined. */
bool btq_thread_start(BtqThread *thread, size_t stack_bytes, void (*work)(void *user), void *user);
void btq_thread_join(BtqThread *thread);

/* Starts a thread and waits for it. */
bool btq_thread_run(size_t stack_bytes, void (*work)(void *user), void *user);

#endif
