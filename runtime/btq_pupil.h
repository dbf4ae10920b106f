/* The learner inside a host game. It is btq_learner.h itself, given a game of one seat that lasts
 * for one call; what must last longer is kept in the host's own record of each agent. The generated
 * file that includes this defines BTQ_MOST_ACTIONS, BTQ_MOST_OBSERVATIONS and BTQ_PROGRAM_WORDS
 * first. */
#ifndef BTQ_PUPIL_H
#define BTQ_PUPIL_H

#include "btq_math.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "btq_random.h"
#include "btq_table.h"

#define BTQ_HELPER static inline __attribute__((unused))
#define BTQ_INLINE BTQ_HELPER
#define BTQ_APART BTQ_HELPER
#define BTQ_STEP BTQ_HELPER
#define BTQ_RARELY(condition) (condition)
#define BTQ_SEAT_COUNT 1
#define BTQ_HAS_COMMITS 0
#define BTQ_HAS_ACTIVE 1
#define BTQ_HAS_REQUIRES 1

/* As in the simulator, a long episode draws its epsilon again now and then. */
enum { BTQ_NO_ACTION = -1, BTQ_EPSILON_DECISIONS = 1024 };

enum { BTQ_ACTION_WORDS = (BTQ_MOST_ACTIONS + 63) / 64 };

typedef struct {
    uint64_t words[BTQ_ACTION_WORDS];
} BtqActions;

typedef struct {
    BtqValue inputs[BTQ_MOST_OBSERVATIONS];
    uint32_t state;
} BtqView;

#include "btq_actions.h"
#include "btq_buckets.h"

typedef struct {
    bool is_float;
    int32_t low, high;
    const double *edges; /* null where each value is a bucket */
    int32_t edge_count;
    uint32_t stride;
} BtqSense;

/* All that the spec says. */
typedef struct {
    BtqKind kind;
    const char *interface_source;
    const BtqSense *senses;
    int32_t sense_count;
    const BtqProgram *offer; /* tries each action that is available */
    BtqLesson lesson;
} BtqSubject;

typedef struct {
    double mark;
    float reward, discount;
    uint32_t state;
    int32_t action;
    bool is_open;
} BtqTransition;

typedef struct {
    double earned;
    int32_t committed;
    BtqTransition transition;
} BtqSeatState;

struct BtqGame {
    const BtqSubject *subject;
    BtqPlayer players[1];
    BtqSeatState seats[1];
    BtqRandom policy_random;
};

/* The host sees to commitments and carries out actions, so the learner's calls for those do
 * nothing. */
#define btq_is_committed(game, seat) false
#define btq_act(game, seat, action, view) ((void)0)
#define btq_kind_of(seat) (&game->subject->kind)

static BtqStatus btq_note_available(void *user, int32_t action, int32_t leaf)
{
    (void)leaf;
    btq_actions_put((BtqActions *)user, action, true);
    return BTQ_FAILURE;
}

static BtqActions spec_available(const BtqGame *game, int32_t seat, const BtqView *view)
{
    BtqActions available = {{0}};
    uint32_t memory[BTQ_PROGRAM_WORDS];
    uint32_t scratch[BTQ_PROGRAM_WORDS];
    BtqProgramHost host = {btq_note_available, NULL, NULL, &available};
    (void)seat;
    btq_program_start(game->subject->offer, memory, 0);
    btq_program_tick(game->subject->offer, memory, scratch, view->inputs, &host);
    return available;
}

#include "btq_learner.h"

typedef struct {
    BtqGame game;
    BtqLearner learner;
    BtqTable table;
} BtqSchool;

/* One agent of the host's, between calls. */
typedef struct {
    BtqSeatState seat;
    uint32_t epsilon;
    uint32_t decisions; /* in this episode */
} BtqPupil;

static inline void btq_school_destroy(BtqSchool *school)
{
    if (school != NULL)
        btq_table_close(&school->table);
    free(school);
}

static inline void btq_school_reseed(BtqSchool *school)
{
    const BtqLesson *lesson = &school->learner.lesson;
    school->game.policy_random =
        btq_random_start(lesson->seed, BTQ_STREAM_EXPLORATION, lesson->done.steps);
}

static inline BtqSchool *btq_school_create(const BtqSubject *subject, uint64_t seed)
{
    BtqSchool *school = calloc(1, sizeof *school);
    if (school == NULL ||
        !btq_table_open(&school->table, subject->kind.state_count, subject->kind.action_count)) {
        btq_school_destroy(school);
        return NULL;
    }
    school->game.subject = subject;
    school->game.players[0].table = &school->table;
    school->learner.lesson = subject->lesson;
    school->learner.lesson.seed = seed;
    school->learner.lesson.limit.steps = UINT64_MAX;
    btq_school_reseed(school);
    return school;
}

/* Inputs count as they do in a compiled tree: within their ranges, and a NaN as infinity. */
static inline void btq_school_look(const BtqSchool *school, BtqView *view)
{
    const BtqSubject *subject = school->game.subject;
    for (int32_t number = 0; number < subject->sense_count; number++) {
        const BtqSense *sense = &subject->senses[number];
        BtqValue *input = &view->inputs[number];
        if (!sense->is_float)
            input->integer = btq_min_int(btq_max_int(input->integer, sense->low), sense->high);
        else if (isnan(input->real))
            input->real = INFINITY;
        double value = sense->is_float ? (double)input->real : (double)input->integer;
        if (sense->edges == NULL)
            view->state += ((uint32_t)input->integer - (uint32_t)sense->low) * sense->stride;
        else
            view->state +=
                (uint32_t)btq_search_bucket(value, sense->edges, sense->edge_count) * sense->stride;
    }
}

static inline void btq_school_wait(const BtqSchool *school, BtqPupil *pupil, uint32_t ticks)
{
    for (; ticks > 0 && pupil->seat.transition.discount > 0; ticks--)
        btq_age_transition(&school->learner, &pupil->seat);
}

static inline int32_t btq_school_choose(BtqSchool *school, BtqPupil *pupil, BtqView view)
{
    btq_school_look(school, &view);
    btq_school_wait(school, pupil, 1);
    if (pupil->decisions++ % BTQ_EPSILON_DECISIONS == 0)
        pupil->epsilon = btq_epsilon(&school->game, &school->learner.lesson);
    school->learner.epsilon = pupil->epsilon;
    school->game.seats[0] = pupil->seat;
    int32_t action = btq_decide(&school->game, &school->learner, 0, &view);
    pupil->seat = school->game.seats[0];
    return action;
}

/* A reward that is not finite would spoil every value that it reached. */
static inline bool btq_pupil_reward(BtqPupil *pupil, float reward)
{
    if (isfinite(reward))
        pupil->seat.earned += reward;
    return isfinite(reward);
}

/* The best of the available actions that have been tried, or else the first available. */
static inline int32_t btq_school_best(const BtqSchool *school, BtqView view)
{
    btq_school_look(school, &view);
    BtqActions available = spec_available(&school->game, 0, &view);
    size_t row = (size_t)view.state * BTQ_MOST_ACTIONS;
    int32_t best =
        btq_best_action(school->table.values + row, school->table.visits + row, BTQ_MOST_ACTIONS);
    return best >= 0 && btq_actions_has(available, best) ? best : btq_actions_first(available);
}

/* `last` is null at a real end. After a cut the agent still counts on the future from there. */
static inline void btq_school_finish(BtqSchool *school, BtqPupil *pupil, BtqView *last)
{
    float future = 0;
    if (last != NULL) {
        btq_school_look(school, last);
        BtqActions available = spec_available(&school->game, 0, last);
        if (btq_actions_first(available) != BTQ_NO_ACTION)
            future = btq_best(school->table.values + (size_t)last->state * BTQ_MOST_ACTIONS,
                              available, BTQ_MOST_ACTIONS)
                         .value;
    }
    btq_school_wait(school, pupil, 1);
    school->learner.lesson.done.episodes += pupil->decisions > 0;
    school->game.seats[0] = pupil->seat;
    btq_close_transition(&school->game, &school->learner, 0, future);
    memset(pupil, 0, sizeof *pupil);
}

/* The old file stays whole until the new one is. */
static inline bool btq_replace_file(const char *path, const unsigned char *bytes, size_t length)
{
    size_t size = strlen(path) + sizeof ".draft";
    char *draft = malloc(size);
    FILE *stream =
        draft != NULL && snprintf(draft, size, "%s.draft", path) > 0 ? fopen(draft, "wb") : NULL;
    bool is_written = stream != NULL && fwrite(bytes, 1, length, stream) == length;
    is_written = stream != NULL && fclose(stream) == 0 && is_written;
#ifdef _WIN32 /* where rename does not replace */
    if (is_written)
        (void)remove(path);
#endif
    is_written = is_written && rename(draft, path) == 0;
    if (stream != NULL && !is_written)
        (void)remove(draft);
    free(draft);
    return is_written;
}

/* These two give null, or words that finish "the file ...". */
static inline const char *btq_school_save(const BtqSchool *school, const char *path)
{
    const BtqSubject *subject = school->game.subject;
    const BtqLesson *lesson = &school->learner.lesson;
    BtqTableFile *file = calloc(1, sizeof *file);
    if (file == NULL)
        return "needs more memory than there is";
    file->interface_source =
        btq_copy_text(subject->interface_source, strlen(subject->interface_source));
    file->seed = lesson->seed;
    file->steps = lesson->done.steps;
    file->episodes = lesson->done.episodes;
    file->tables = calloc(1, sizeof *file->tables);
    size_t length = 0;
    unsigned char *bytes = NULL;
    if (file->tables != NULL && file->interface_source != NULL) {
        file->table_count = 1;
        file->tables->agent = btq_copy_text(subject->kind.name, strlen(subject->kind.name));
        file->tables->instance = -1;
        file->tables->interface_hash = subject->kind.interface_hash;
        if (file->tables->agent != NULL && btq_table_store(&school->table, file->tables))
            bytes = btq_table_file_encode(file, &length);
    }
    btq_table_file_free(file);
    if (bytes == NULL)
        return "needs more memory than there is";
    bool is_written = btq_replace_file(path, bytes, length);
    free(bytes);
    return is_written ? NULL : "cannot be written";
}

static inline BtqTableFile *btq_read_table_file(const char *path, const char **problem)
{
    FILE *stream = fopen(path, "rb");
    long length = stream != NULL && fseek(stream, 0, SEEK_END) == 0 ? ftell(stream) : -1;
    unsigned char *bytes =
        length >= 0 && fseek(stream, 0, SEEK_SET) == 0 && (fgetc(stream) != EOF || !ferror(stream))
            ? malloc((size_t)length + 1)
            : NULL;
    BtqTableFile *file = NULL;
    *problem = "cannot be read";
    if (bytes != NULL && fseek(stream, 0, SEEK_SET) == 0 &&
        fread(bytes, 1, (size_t)length, stream) == (size_t)length)
        file = btq_table_file_decode(bytes, (size_t)length, problem);
    free(bytes);
    if (stream != NULL)
        (void)fclose(stream);
    return file;
}

static inline const char *btq_school_load(BtqSchool *school, const char *path)
{
    const BtqKind *kind = &school->game.subject->kind;
    const char *problem = NULL;
    BtqTableFile *file = btq_read_table_file(path, &problem);
    if (file == NULL)
        return problem;
    problem = "has no table for this agent, with these observations and actions";
    for (uint32_t number = 0; problem != NULL && number < file->table_count; number++) {
        const BtqStoredTable *stored = &file->tables[number];
        if (stored->interface_hash != kind->interface_hash ||
            stored->state_count != kind->state_count || stored->action_count != kind->action_count)
            continue;
        btq_table_clear(&school->table);
        btq_table_load(&school->table, stored);
        school->learner.lesson.done.steps = file->steps;
        school->learner.lesson.done.episodes = file->episodes;
        btq_school_reseed(school);
        problem = NULL;
    }
    btq_table_file_free(file);
    return problem;
}

#endif
