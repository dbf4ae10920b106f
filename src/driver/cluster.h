/* The processes that mpirun or Slurm started together. btqc links cluster_alone.c, and where MPI is
 * installed a second program, btqc-mpi, links cluster_mpi.c in its place. They are kept apart
 * because an MPI library slows every start, and takes over signals as soon as it is loaded. */
#ifndef BTQC_DRIVER_CLUSTER_H
#define BTQC_DRIVER_CLUSTER_H

#include "base/error.h"

enum { CLUSTER_LEADER = 0 };

/* How many processes the launcher says that it started; 1 without a launcher. */
int cluster_launched_count(void);

/* In btqc, where several were launched, this turns the process into btqc-mpi with the same
 * `command_line`, which ends with a null. */
bool cluster_join(char *const *command_line, GError **error);
void cluster_leave(void);

int cluster_rank(void);
int cluster_size(void);

/* How many of the processes share this machine. */
int cluster_local_size(void);

void cluster_send(int rank, const void *bytes, size_t length);

/* Takes a message of this length if one has come, and gives its sender; otherwise -1. */
int cluster_poll(void *bytes, size_t length);

#endif
