/* The cluster through MPI. It is polled, since a blocking receive spins on a core that a job needs.
 */
#include "driver/cluster.h"

#include <mpi.h>

bool cluster_join(G_GNUC_UNUSED char *const *command_line, GError **error)
{
    MPI_Init(NULL, NULL);
    if (cluster_size() >= cluster_launched_count())
        return true;
    cluster_leave();
    return error_set(error, ERROR_INPUT,
                     "the %d processes cannot find each other; start them with the mpirun of the "
                     "MPI that btqc was built with, or give srun --mpi=pmi2",
                     cluster_launched_count());
}

void cluster_leave(void)
{
    MPI_Finalize();
}

int cluster_rank(void)
{
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    return rank;
}

int cluster_size(void)
{
    int size = 0;
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    return size;
}

int cluster_local_size(void)
{
    MPI_Comm machine;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    int size = 0;
    MPI_Comm_size(machine, &size);
    MPI_Comm_free(&machine);
    return size;
}

void cluster_send(int rank, const void *bytes, size_t length)
{
    MPI_Send(bytes, (int)length, MPI_BYTE, rank, 0, MPI_COMM_WORLD);
}

int cluster_poll(void *bytes, size_t length)
{
    int has_come = 0;
    MPI_Status status;
    MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &has_come, &status);
    if (!has_come)
        return -1;
    MPI_Recv(bytes, (int)length, MPI_BYTE, status.MPI_SOURCE, 0, MPI_COMM_WORLD, &status);
    return status.MPI_SOURCE;
}
