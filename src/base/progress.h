/* How long work tells its caller how far it is, and learns that the user has had enough. */
#ifndef BTQC_BASE_PROGRESS_H
#define BTQC_BASE_PROGRESS_H

#include <signal.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct {
    void (*show)(void *user, const char *line); /* null where nobody is watching */
    void *user;
    const volatile sig_atomic_t *interrupted; /* may be null */
} Progress;

static inline bool progress_is_interrupted(const Progress *progress)
{
    return progress != NULL && progress->interrupted != NULL && *progress->interrupted != 0;
}

static inline void progress_show(const Progress *progress, const char *line)
{
    if (progress != NULL && progress->show != NULL)
        progress->show(progress->user, line);
}

#endif
