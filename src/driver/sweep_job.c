#include "config.h"

#include "driver/sweep_job.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"
#include "base/json.h"

static const char RECORD_NAME[] = "result.json";
static const char LOG_NAME[] = "build.log";
enum { TEXT_LIMIT = 16 << 20, EXIT_INTERRUPTED = 130 };

static char *job_folder(const SweepPlan *plan, size_t number)
{
    g_autofree char *name = sweep_job_name(plan, number);
    return g_build_filename(plan->folder, name, NULL);
}

/* The flags that decide the job's result. */
static void add_flags(GPtrArray *words, const SweepPlan *plan, size_t number)
{
    for (size_t axis = 0; axis < plan->axis_count; axis++) {
        const char *value = sweep_value(plan, number / plan->seed_count, axis);
        g_ptr_array_add(words, g_strconcat(plan->axes[axis].flag, value != NULL ? "=" : NULL,
                                           plan->axes[axis].prefix, value, NULL));
    }
    g_ptr_array_add(words,
                    g_strdup_printf("--seed=%" PRIu64, plan->seeds[number % plan->seed_count]));
}

/* Empty unless the text names a file. */
static const char *checksum_of(const SweepShop *shop, const char *path)
{
    char *sum = g_hash_table_lookup(shop->checksums, path);
    if (sum != NULL)
        return sum;
    g_autoptr(GMappedFile) file =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new(path, FALSE, NULL) : NULL;
    g_autoptr(GBytes) bytes = file != NULL ? g_mapped_file_get_bytes(file) : NULL;
    sum = bytes != NULL ? g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes) : g_strdup("");
    g_hash_table_insert(shop->checksums, (char *)path, sum);
    return sum;
}

static char *job_key(const SweepShop *shop, size_t number)
{
    const SweepPlan *plan = shop->plan;
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(words, g_strdup(PACKAGE_VERSION));
    g_ptr_array_add(words, file_stem(plan->spec_path));
    g_ptr_array_add(words, g_strdup(checksum_of(shop, plan->spec_path)));
    add_flags(words, plan, number);
    for (size_t axis = 0; axis < plan->axis_count; axis++) {
        const char *value = sweep_value(plan, number / plan->seed_count, axis);
        if (value != NULL)
            g_ptr_array_add(words, g_strdup(checksum_of(shop, value)));
    }
    g_ptr_array_add(words, NULL);
    g_autofree char *all = g_strjoinv("\n", (char **)words->pdata);
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, all, -1);
}

/* Null if it cannot be read. */
static char *read_in(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    size_t length = 0;
    return file_read(path, TEXT_LIMIT, &length, NULL);
}

/* NaN if there is none. */
static double number_in(const cJSON *object, const char *key)
{
    return cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(object, key));
}

static const char *text_in(const cJSON *object, const char *key)
{
    const char *text = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(object, key));
    return text != NULL ? text : "";
}

bool sweep_job_recall(const SweepShop *shop, size_t number, SweepResult *result)
{
    g_autofree char *folder = job_folder(shop->plan, number);
    g_autofree char *text = read_in(folder, RECORD_NAME);
    g_autoptr(cJSON) record = cJSON_Parse(text);
    g_autofree char *key = job_key(shop, number);
    if (strcmp(text_in(record, "key"), key) != 0)
        return false;
    *result = (SweepResult){.state = SWEEP_DONE};
    g_strlcpy(result->objective_name, text_in(record, "objective_name"),
              sizeof result->objective_name);
    for (SweepFigure figure = 0; figure < SWEEP_FIGURE_COUNT; figure++)
        result->figures[figure] = number_in(record, sweep_figure_name(figure));
    return true;
}

static bool write_record(const SweepJob *job, GError **error)
{
    g_autoptr(cJSON) record = cJSON_CreateObject();
    json_add_text(record, "key", job->key);
    json_add_text(record, "objective_name", job->result.objective_name);
    for (SweepFigure figure = 0; figure < SWEEP_FIGURE_COUNT; figure++)
        json_add_number(record, sweep_figure_name(figure), job->result.figures[figure]);
    g_autofree char *path = g_build_filename(job->folder, RECORD_NAME, NULL);
    char *text = cJSON_Print(record);
    bool is_written = file_write(path, text, strlen(text), error);
    cJSON_free(text);
    return is_written;
}

/* Keeps the first line. */
static void fail(SweepJob *job, const char *problem)
{
    g_autofree char *line =
        g_utf8_make_valid(problem, MIN(strcspn(problem, "\n"), sizeof job->result.problem / 2));
    job->result = (SweepResult){.state = SWEEP_FAILED};
    g_strlcpy(job->result.problem, line, sizeof job->result.problem);
}

static bool spawn(SweepJob *job, char **words, GError **error)
{
    g_autofree char *record = g_build_filename(job->folder, RECORD_NAME, NULL);
    g_autofree char *log_path = g_build_filename(job->folder, LOG_NAME, NULL);
    /* The record must not outlive the files that it describes. */
    (void)g_unlink(record);
    if (!file_write(log_path, "", 0, error))
        return false;
    job->report = tmpfile();
    int log = job->report != NULL ? g_open(log_path, O_WRONLY, 0) : -1;
    if (log < 0)
        return error_set(error, ERROR_INPUT, "cannot keep the job's output: %s", g_strerror(errno));
    bool has_started =
        g_spawn_async_with_fds(NULL, words, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD,
                               NULL, NULL, &job->process, -1, fileno(job->report), log, error);
    close(log);
    return has_started;
}

void sweep_job_start(const SweepShop *shop, size_t number, int thread_count, SweepJob *job)
{
    const SweepPlan *plan = shop->plan;
    *job = (SweepJob){.folder = job_folder(plan, number), .key = job_key(shop, number)};
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(words, g_strdup(plan->program));
    g_ptr_array_add(words, g_strdup("build"));
    g_ptr_array_add(words, g_strdup("--json"));
    g_ptr_array_add(words, g_strdup("--no-report"));
    g_ptr_array_add(words, g_strdup_printf("--jobs=%d", thread_count));
    g_ptr_array_add(words, g_strdup_printf("--output=%s", job->folder));
    if (plan->force)
        g_ptr_array_add(words, g_strdup("--force"));
    add_flags(words, plan, number);
    g_ptr_array_add(words, g_strdup("--"));
    g_ptr_array_add(words, g_strdup(plan->spec_path));
    g_ptr_array_add(words, NULL);
    g_autoptr(GError) error = NULL;
    if (!spawn(job, (char **)words->pdata, &error)) {
        job->process = 0;
        fail(job, error->message);
    }
}

static double main_tree_size(const cJSON *report)
{
    double size = 0;
    const cJSON *tree = NULL;
    cJSON_ArrayForEach(tree, cJSON_GetObjectItemCaseSensitive(report, "trees"))
    {
        if (strcmp(text_in(tree, "name"), "main") == 0)
            size += number_in(tree, "size");
    }
    return size;
}

static bool read_report(SweepJob *job, GError **error)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(fileno(job->report), FALSE, error);
    if (file == NULL)
        return false;
    g_autoptr(cJSON) report =
        cJSON_ParseWithLength(g_mapped_file_get_contents(file), g_mapped_file_get_length(file));
    const cJSON *tree = cJSON_GetObjectItemCaseSensitive(report, "tree");
    if (tree == NULL)
        return error_set(error, ERROR_INPUT, "the build gave no score");
    double *figures = job->result.figures;
    figures[SWEEP_OBJECTIVE] = number_in(tree, "objective");
    figures[SWEEP_MARGIN] = number_in(tree, "objective_ci95");
    figures[SWEEP_RETURN] = number_in(tree, "mean_return");
    figures[SWEEP_TABLE_OBJECTIVE] =
        number_in(cJSON_GetObjectItemCaseSensitive(report, "table"), "objective");
    figures[SWEEP_RANDOM_OBJECTIVE] =
        number_in(cJSON_GetObjectItemCaseSensitive(report, "random"), "objective");
    figures[SWEEP_TREE_SIZE] = main_tree_size(report);
    figures[SWEEP_STEPS] = number_in(report, "steps");
    g_strlcpy(job->result.objective_name, text_in(report, "objective_name"),
              sizeof job->result.objective_name);
    job->result.state = SWEEP_DONE;
    return true;
}

/* The log's first error, which may follow warnings. */
static void fail_as_logged(SweepJob *job)
{
    static const char OWN[] = "btqc: error: ";
    g_autofree char *log = read_in(job->folder, LOG_NAME);
    const char *line = log != NULL ? strstr(log, " error: ") : NULL;
    if (line == NULL) {
        fail(job, "the build failed; see its build.log");
        return;
    }
    while (line > log && line[-1] != '\n')
        line--;
    fail(job, g_str_has_prefix(line, OWN) ? line + strlen(OWN) : line);
}

static void settle(SweepJob *job, int status)
{
    if (WIFSIGNALED(status) ? WTERMSIG(status) == SIGINT || WTERMSIG(status) == SIGTERM
                            : WEXITSTATUS(status) == EXIT_INTERRUPTED)
        return;
    g_autoptr(GError) error = NULL;
    if (WIFSIGNALED(status))
        error_set(&error, ERROR_INPUT, "the build was stopped by signal %d", WTERMSIG(status));
    else if (WEXITSTATUS(status) != 0)
        fail_as_logged(job);
    else if (read_report(job, &error))
        (void)write_record(job, &error);
    if (error != NULL)
        fail(job, error->message);
}

bool sweep_job_is_over(SweepJob *job)
{
    if (job->process != 0) {
        int status = 0;
        if (waitpid(job->process, &status, WNOHANG) == 0)
            return false;
        job->process = 0;
        settle(job, status);
    }
    if (job->report != NULL)
        fclose(g_steal_pointer(&job->report));
    g_clear_pointer(&job->folder, g_free);
    g_clear_pointer(&job->key, g_free);
    return true;
}
