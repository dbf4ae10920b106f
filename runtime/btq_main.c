/* The stand-alone trainer that `btqc compile SPEC` writes. It needs neither btqc nor a library. */
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "btq_thread.h"
#include "btq_trainer.h"

enum { EXIT_USAGE = 2, EXIT_INTERRUPTED = 130 };

/* A signal handler has nowhere else to write. */
static volatile sig_atomic_t interrupted; // NOLINT(*-avoid-non-const-global-variables)

static void note_interruption(int number)
{
    (void)number;
    interrupted = 1;
}

static bool read_count(const char *text, uint64_t *count)
{
    char *end = NULL;
    errno = 0;
    *count = strtoull(text, &end, 10);
    return isdigit((unsigned char)*text) && *end == '\0' && errno == 0;
}

static bool read_option(const char *name, const char *value, BtqTrainingPlan *plan,
                        const char **folder)
{
    if (strcmp(name, "--steps") == 0)
        return read_count(value, &plan->steps);
    if (strcmp(name, "--episodes") == 0)
        return read_count(value, &plan->episodes);
    if (strcmp(name, "--seed") == 0)
        return read_count(value, &plan->seed);
    *folder = value;
    return strcmp(name, "-o") == 0 && *value != '\0';
}

static bool read_options(char **arguments, BtqTrainingPlan *plan, const char **folder)
{
    plan->steps = plan->episodes = BTQ_NO_LIMIT;
    while (*arguments != NULL) {
        char *name = *arguments++;
        char *value = strchr(name, '=');
        if (value != NULL)
            *value++ = '\0';
        else if ((value = *arguments++) == NULL)
            return false;
        if (!read_option(name, value, plan, folder))
            return false;
    }
    if (plan->steps == BTQ_NO_LIMIT && plan->episodes == BTQ_NO_LIMIT) {
        plan->steps = btq_plan.steps;
        plan->episodes = btq_plan.episodes;
    }
    return true;
}

/* Any that cannot be made shows when the file is opened. */
static void make_folders(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash != NULL; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        (void)mkdir(path, 0777);
        *slash = '/';
    }
}

static bool write_table(const BtqTableFile *file, FILE *stream)
{
    size_t length = 0;
    unsigned char *bytes = btq_table_file_encode(file, &length);
    bool is_written = bytes != NULL && fwrite(bytes, 1, length, stream) == length;
    free(bytes);
    return is_written;
}

static void report_failure(const BtqTraining *training)
{
    const BtqFault *fault = &training->fault;
    if (training->end != BTQ_TRAINING_FAULTED) {
        (void)fprintf(stderr, "error: %s\n", btq_training_problem(training));
        return;
    }
    (void)fprintf(stderr,
                  "%s:%" PRIu32 ": error: %s (tick %" PRId32 ", episode %" PRIu64 ", seed %" PRIu64
                  ")\n",
                  btq_spec_name, btq_simulator.places[fault->place].line, fault->message,
                  fault->tick, fault->episode % BTQ_TRAINING_EPISODES, fault->seed);
}

static int train_into(const BtqTrainingPlan *plan, const char *path, const char *draft)
{
    FILE *stream = fopen(draft, "wb");
    if (stream == NULL) {
        (void)fprintf(stderr, "error: cannot write '%s': %s\n", path, strerror(errno));
        return EXIT_FAILURE;
    }
    BtqServices services = {btq_program_start, btq_program_tick, &interrupted, NULL};
    BtqTraining training = {.simulator = &btq_simulator,
                            .game = btq_simulator.create(&services),
                            .plan = plan,
                            .end = BTQ_TRAINING_SHORT_OF_MEMORY};
    if (training.game != NULL)
        btq_thread_run(btq_simulator.stack_bytes, btq_train, &training);
    btq_simulator.destroy(training.game);
    bool is_written = training.file != NULL && write_table(training.file, stream);
    is_written = fclose(stream) == 0 && is_written && rename(draft, path) == 0;
    if (training.file == NULL)
        report_failure(&training);
    else if (!is_written)
        (void)fprintf(stderr, "error: cannot write '%s': %s\n", path, strerror(errno));
    else
        printf("trained for %" PRIu64 " steps in %" PRIu64 " episodes\nwrote %s\n",
               training.file->steps, training.file->episodes, path);
    btq_table_file_free(training.file);
    if (is_written)
        return training.end == BTQ_TRAINED ? EXIT_SUCCESS : EXIT_INTERRUPTED;
    (void)remove(draft);
    return EXIT_FAILURE;
}

int main(int count, char **arguments)
{
    BtqTrainingPlan plan = btq_plan;
    const char *folder = ".";
    if (count < 1 || !read_options(arguments + 1, &plan, &folder)) {
        (void)fprintf(stderr,
                      "Trains the agents of %s and writes DIR/%s.\n"
                      "Options: --steps N, --episodes N, --seed N, -o DIR\n",
                      btq_spec_name, btq_table_name);
        return EXIT_USAGE;
    }
    size_t size = strlen(folder) + strlen(btq_table_name) + sizeof "/.draft";
    char *path = malloc(2 * size);
    if (path == NULL)
        return EXIT_FAILURE;
    char *draft = path + size;
    (void)snprintf(path, size, "%s/%s", folder, btq_table_name);
    (void)snprintf(draft, size, "%s/%s.draft", folder, btq_table_name);
    make_folders(path);
    (void)signal(SIGINT, note_interruption);
    int status = train_into(&plan, path, draft);
    free(path);
    return status;
}
