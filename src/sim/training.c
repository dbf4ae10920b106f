/* The runtime's trainer, on one of the simulator's threads or, with linked code, in a child. */
#include "base/numbers.h"
#include "sim/linked.h"
#include "sim/plan.h"

typedef struct {
    const Progress *progress;
    GArray *curve;
} Audience;

static void plot(void *user, uint64_t steps, double objective)
{
    CurvePoint point = {steps, objective};
    g_array_append_val(((Audience *)user)->curve, point);
}

static void report(void *user, const BtqCounts *done, const double *objective)
{
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "training: %s steps, %s episodes", number_grouped(done->steps).text,
                    number_grouped(done->episodes).text);
    if (objective != NULL)
        g_string_append_printf(line, ", best so far %.4g", *objective);
    progress_show(((Audience *)user)->progress, line->str);
}

static void train(BtqGame *game, void *user)
{
    BtqTraining *training = user;
    training->game = game;
    btq_train(training);
}

static bool explain(const Simulator *simulator, const TrainingPlan *plan,
                    const BtqTraining *training, GError **error)
{
    if (training->end == BTQ_TRAINING_FAULTED)
        return simulator_fail(simulator, &training->fault, error);
    if (training->end == BTQ_TRAINING_CANNOT_RESUME)
        return error_set(error, ERROR_INPUT, "cannot resume from '%s': %s", plan->resumed_path,
                         btq_training_problem(training));
    return error_set(error, ERROR_INPUT, "%s", btq_training_problem(training));
}

bool training_run(Simulator *simulator, const TrainingPlan *plan, TrainingResult *result,
                  GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    BtqTrainingPlan runtime_plan;
    if (!plan_for_runtime(arena, &simulator->spec, plan, &runtime_plan, error))
        return false;
    Audience audience = {simulator->progress, plan->curve};
    BtqTraining training = {
        .simulator = simulator->code,
        .plan = &runtime_plan,
        .resumed = plan->resumed,
        .report = report,
        .plot = plan->curve != NULL ? plot : NULL,
        .user = &audience,
    };
    gint64 start = g_get_monotonic_time();
    if (simulator->is_linked)
        linked_train(simulator, &training);
    else if (!workers_run(simulator->workers, 1, train, &training, error))
        return false;
    result->file = training.file;
    if (training.file == NULL || training.end == BTQ_TRAINING_FAULTED)
        return explain(simulator, plan, &training, error);
    *result = (TrainingResult){
        .file = training.file,
        .was_interrupted = training.end == BTQ_TRAINING_INTERRUPTED,
        .chose_length = runtime_plan.steps == BTQ_NO_LIMIT && runtime_plan.episodes == BTQ_NO_LIMIT,
        .seconds = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC,
    };
    for (uint32_t table = 0; table < training.file->table_count; table++)
        result->states_visited += training.file->tables[table].row_count;
    return true;
}
