/* A cluster of one. */
#include "driver/cluster.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

bool cluster_join(char *const *command_line, GError **error)
{
    if (cluster_launched_count() == 1)
        return true;
    g_autofree char *found = g_find_program_in_path(command_line[0]);
    char *self = found != NULL ? realpath(found, NULL) : NULL;
    g_autofree char *other = g_strconcat(self != NULL ? self : command_line[0], "-mpi", NULL);
    free(self);
    execv(other, command_line);
    return error_set(error, ERROR_INPUT,
                     "cannot run '%s': %s. To sweep with several processes, install MPICH and "
                     "build btqc again",
                     other, g_strerror(errno));
}

void cluster_leave(void)
{
}

int cluster_rank(void)
{
    return CLUSTER_LEADER;
}

int cluster_size(void)
{
    return 1;
}

int cluster_local_size(void)
{
    return 1;
}

void cluster_send(G_GNUC_UNUSED int rank, G_GNUC_UNUSED const void *bytes,
                  G_GNUC_UNUSED size_t length)
{
}

int cluster_poll(G_GNUC_UNUSED void *bytes, G_GNUC_UNUSED size_t length)
{
    return -1;
}
