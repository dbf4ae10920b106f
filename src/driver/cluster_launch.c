#include "driver/cluster.h"

int cluster_launched_count(void)
{
    /* Of MPICH, Open MPI and srun. */
    static const char *const variables[] = {"PMI_SIZE", "OMPI_COMM_WORLD_SIZE",
                                            "SLURM_STEP_NUM_TASKS"};
    for (size_t index = 0; index < G_N_ELEMENTS(variables); index++) {
        const char *text = g_getenv(variables[index]);
        guint64 count = 0;
        if (text != NULL && g_ascii_string_to_unsigned(text, 10, 1, G_MAXINT, &count, NULL))
            return (int)count;
    }
    return 1;
}
