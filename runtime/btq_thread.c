#include "btq_thread.h"

enum { STACK_UNIT = 1 << 16 };

static void *enter(void *pointer)
{
    BtqThread *thread = pointer;
    thread->work(thread->user);
    return NULL;
}

bool btq_thread_start(BtqThread *thread, size_t stack_bytes, void (*work)(void *user), void *user)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    thread->work = work;
    thread->user = user;
    bool has_started =
        pthread_attr_setstacksize(&attributes, (stack_bytes / STACK_UNIT + 1) * STACK_UNIT) == 0 &&
        pthread_create(&thread->handle, &attributes, enter, thread) == 0;
    pthread_attr_destroy(&attributes);
    return has_started;
}

void btq_thread_join(BtqThread *thread)
{
    pthread_join(thread->handle, NULL);
}

bool btq_thread_run(size_t stack_bytes, void (*work)(void *user), void *user)
{
    BtqThread thread;
    if (!btq_thread_start(&thread, stack_bytes, work, user))
        return false;
    btq_thread_join(&thread);
    return true;
}
