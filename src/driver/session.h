/* What every pipeline takes from the command line, and the memory that its results live in. */
#ifndef BTQC_DRIVER_SESSION_H
#define BTQC_DRIVER_SESSION_H

#include "sim/simulator.h"

typedef struct {
    Arena *arena;
    const char *const *defines; /* "NAME=VALUE"; ends with a null; may be null */
    const char *profile;        /* may be null */
    TrainingSettings settings;  /* from flags */
    const char *const *logs;    /* of the real game; ends with a null; may be null */
    uint64_t seed;
    uint64_t compared_episodes; /* for each policy in a comparison; 0 leaves that to a budget */
    SimulatorOptions simulator; /* threads, linked files and progress */
    GPtrArray *inputs;          /* the paths that were read, which no output may replace */
    /* Hears warnings as they arise, as whole lines ready to show. May be null. */
    void (*warn)(void *user, const char *lines);
    void *user;
} Session;

/* One sentence, with no "warning:" before it. */
void session_warn(const Session *session, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Fails on any error in `diagnostics`; otherwise passes its warnings on. */
bool session_report(const Session *session, const Diagnostics *diagnostics, GError **error);

static inline bool session_has_logs(const Session *session)
{
    return session->logs != NULL && session->logs[0] != NULL;
}

void session_add_input(const Session *session, const char *path);

#endif
