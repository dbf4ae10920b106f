/* The whole training run takes place in one child, at full speed. It sends its progress and each
 * checkpoint back, so the last of those outlives a crash. */
#include <stdlib.h>

#include "sim/child.h"
#include "sim/linked.h"

typedef enum { NEWS_PROGRESS, NEWS_POINT, NEWS_TABLES, NEWS_END } NewsKind;

typedef struct {
    NewsKind kind;
    BtqCounts done;
    bool has_objective;
    double objective;
    size_t length; /* of the encoded tables that follow */
    BtqTrainingEnd end;
    BtqFault fault;
} News;

static void send_news(Child *parent, News news)
{
    child_send(parent, &news, sizeof news);
    child_flush(parent);
}

static void send_progress(void *user, const BtqCounts *done, const double *objective)
{
    send_news(user, (News){NEWS_PROGRESS, .done = *done, .has_objective = objective != NULL,
                           .objective = objective != NULL ? *objective : 0});
}

static void send_point(void *user, uint64_t steps, double objective)
{
    send_news(user, (News){NEWS_POINT, .done.steps = steps, .objective = objective});
}

static bool send_tables(Child *parent, const BtqTableFile *file)
{
    size_t length = 0;
    unsigned char *bytes = btq_table_file_encode(file, &length);
    if (bytes == NULL)
        return false;
    send_news(parent, (News){NEWS_TABLES, .length = length});
    child_send(parent, bytes, length);
    child_flush(parent);
    free(bytes);
    return true;
}

static void send_checkpoint(void *user, const BtqTableFile *file)
{
    send_tables(user, file);
}

static void train(Child *parent, BtqGame *game, void *user)
{
    BtqTraining training = *(const BtqTraining *)user;
    training.game = game;
    training.report = send_progress;
    training.plot = training.plot != NULL ? send_point : NULL;
    training.keep = send_checkpoint;
    training.user = parent;
    btq_train(&training);
    if (training.file != NULL && !send_tables(parent, training.file))
        training.end = BTQ_TRAINING_SHORT_OF_MEMORY;
    send_news(parent, (News){NEWS_END, .end = training.end, .fault = training.fault});
}

/* Only the last tables are decoded. */
static bool follow(Child *child, BtqTraining *training, GBytes **tables)
{
    News news;
    while (child_receive(child, &news, sizeof news)) {
        if (news.kind == NEWS_PROGRESS)
            training->report(training->user, &news.done,
                             news.has_objective ? &news.objective : NULL);
        if (news.kind == NEWS_POINT)
            training->plot(training->user, news.done.steps, news.objective);
        if (news.kind == NEWS_TABLES) {
            g_autofree void *bytes = g_try_malloc(news.length);
            if (bytes == NULL || !child_receive(child, bytes, news.length))
                return false;
            g_clear_pointer(tables, g_bytes_unref);
            *tables = g_bytes_new_take(g_steal_pointer(&bytes), news.length);
        }
        if (news.kind == NEWS_END) {
            training->end = news.end;
            training->fault = news.fault;
            return true;
        }
    }
    return false;
}

void linked_train(const Simulator *simulator, BtqTraining *training)
{
    g_autoptr(Child) child = child_start(simulator, train, training);
    g_autoptr(GBytes) tables = NULL;
    training->end = BTQ_TRAINING_SHORT_OF_MEMORY;
    if (child != NULL && !follow(child, training, &tables)) {
        training->end = BTQ_TRAINING_FAULTED;
        child_explain(child, &training->fault);
    }
    if (tables == NULL || training->end > BTQ_TRAINING_FAULTED)
        return;
    const char *problem = NULL;
    training->file =
        btq_table_file_decode(g_bytes_get_data(tables, NULL), g_bytes_get_size(tables), &problem);
    if (training->file == NULL && training->end != BTQ_TRAINING_FAULTED)
        training->end = BTQ_TRAINING_SHORT_OF_MEMORY;
}
