/* A step is complete only when its trajectory's next row arrives, so each trajectory has one
 * waiting. */
#include "policy/experience.h"

#include <math.h>

#include "btq_random.h"

enum { FIRST_SLOT_COUNT = 1024 };

typedef struct {
    Experience *experience; /* null: none is waiting */
    uint32_t choice;
    uint32_t length; /* of the trajectory so far */
    double time;
    double reward;
} Waiting;

struct Recorder {
    GPtrArray *experiences;
    GArray *waiting; /* by trajectory */
    bool has_outcomes;
};

static void experience_free(void *pointer)
{
    Experience *experience = pointer;
    g_array_unref(experience->steps);
    g_free(experience->slots);
    g_free(experience);
}

Recorder *recorder_new(void)
{
    Recorder *recorder = g_new(Recorder, 1);
    *recorder = (Recorder){g_ptr_array_new_with_free_func(experience_free),
                           g_array_new(FALSE, TRUE, sizeof(Waiting)), false};
    return recorder;
}

void recorder_free(Recorder *recorder)
{
    g_ptr_array_unref(recorder->experiences);
    g_array_unref(recorder->waiting);
    g_free(recorder);
}

/* Slots lie in the order of their hashes. `step` is null to ask for an empty one. */
static StepSlot *find_slot(const Experience *experience, uint32_t hash, const Step *step)
{
    for (size_t place = (size_t)((uint64_t)hash * experience->slot_count >> 32);; place++) {
        StepSlot *slot = &experience->slots[place & (experience->slot_count - 1)];
        if (slot->place == 0)
            return slot;
        const Step *held = &g_array_index(experience->steps, Step, slot->place - 1);
        if (step != NULL && slot->hash == hash && held->choice == step->choice &&
            held->next == step->next)
            return slot;
    }
}

static void grow_slots(Experience *experience)
{
    g_autofree StepSlot *old = experience->slots;
    size_t old_count = experience->slot_count;
    experience->slot_count = MAX(old_count * 2, FIRST_SLOT_COUNT);
    experience->slots = g_new0(StepSlot, experience->slot_count);
    for (size_t place = 0; place < old_count; place++) {
        if (old[place].place != 0)
            *find_slot(experience, old[place].hash, NULL) = old[place];
    }
}

/* Means are kept by Welford's method, which leaves equal rewards exactly equal. */
static void complete(Waiting *waiting, StateIndex next, double time)
{
    Experience *experience = g_steal_pointer(&waiting->experience);
    if (experience->steps->len >= experience->slot_count / 3 * 2)
        grow_slots(experience);
    Step first = {.choice = waiting->choice, .next = next};
    uint32_t hash = (uint32_t)btq_mix((uint64_t)first.choice << 32 | next);
    StepSlot *slot = find_slot(experience, hash, &first);
    if (slot->place == 0)
        *slot = (StepSlot){hash, g_array_append_val(experience->steps, first)->len};
    Step *step = &g_array_index(experience->steps, Step, slot->place - 1);
    step->count += step->count < UINT32_MAX;
    double distance = waiting->reward - step->reward;
    step->reward += distance / step->count;
    step->spread += distance * (waiting->reward - step->reward);
    step->time += (float)((time - step->time) / step->count);
    experience->episodes += next >= NEXT_IS_END;
}

static Experience *find_experience(Recorder *recorder, const Interface *interface, int32_t instance)
{
    for (guint number = 0; number < recorder->experiences->len; number++) {
        Experience *experience = recorder->experiences->pdata[number];
        if (experience->interface == interface && experience->instance == instance)
            return experience;
    }
    Experience *experience = g_new(Experience, 1);
    *experience = (Experience){.interface = interface,
                               .instance = instance,
                               .steps = g_array_new(FALSE, FALSE, sizeof(Step))};
    g_ptr_array_add(recorder->experiences, experience);
    return experience;
}

bool recorder_add(Recorder *recorder, const Interface *interface, int32_t instance,
                  const LogRow *row)
{
    if (row->trajectory >= recorder->waiting->len)
        g_array_set_size(recorder->waiting, (guint)row->trajectory + 1);
    Waiting *waiting = &g_array_index(recorder->waiting, Waiting, row->trajectory);
    Experience *experience = waiting->experience;
    StateIndex state = interface_state(interface, row->inputs);
    if (experience != NULL && row->time < waiting->time)
        return false;
    uint32_t length = experience != NULL ? waiting->length : 0;
    if (experience != NULL)
        complete(waiting, state, isnan(row->time) ? 1 : row->time - waiting->time);
    else
        experience = find_experience(recorder, interface, instance);
    *waiting =
        (Waiting){experience, state * (uint32_t)interface->action_count + (uint32_t)row->action,
                  length + 1, row->time, row->reward};
    experience->rows++;
    experience->total_reward += row->reward;
    if (row->outcome != LOG_GOES_ON) {
        recorder->has_outcomes = true;
        complete(waiting, row->outcome == LOG_ENDS ? NEXT_IS_END : NEXT_IS_UNKNOWN, 0);
    }
    return true;
}

/* 0 unless the lengths show one: several episodes stop there, and others sooner. */
static uint32_t apparent_time_limit(const GArray *all)
{
    uint32_t longest = 0;
    size_t count = 0;
    size_t others = 0;
    for (guint number = 0; number < all->len; number++)
        longest = MAX(longest, g_array_index(all, Waiting, number).length);
    for (guint number = 0; number < all->len; number++) {
        uint32_t length = g_array_index(all, Waiting, number).length;
        count += length == longest;
        others += length > 0 && length < longest;
    }
    return count > 1 && others > 0 ? longest : 0;
}

size_t recorder_close_trajectories(Recorder *recorder, int32_t tick_limit)
{
    size_t unmarked = 0;
    uint32_t apparent = apparent_time_limit(recorder->waiting);
    for (guint number = 0; number < recorder->waiting->len; number++) {
        Waiting *waiting = &g_array_index(recorder->waiting, Waiting, number);
        bool is_cut = recorder->has_outcomes || waiting->length == apparent ||
                      waiting->length == (uint32_t)tick_limit;
        unmarked += recorder->has_outcomes && waiting->experience != NULL;
        if (waiting->experience != NULL)
            complete(waiting, is_cut ? NEXT_IS_UNKNOWN : NEXT_IS_END, 0);
    }
    g_array_unref(recorder->waiting);
    recorder->waiting = g_array_new(FALSE, TRUE, sizeof(Waiting));
    recorder->has_outcomes = false;
    return unmarked;
}

static int compare_steps(const void *left, const void *right)
{
    const Step *step = left;
    const Step *other = right;
    if (step->choice != other->choice)
        return step->choice < other->choice ? -1 : 1;
    return (step->next > other->next) - (step->next < other->next);
}

static int compare_experiences(const void *left, const void *right)
{
    const Experience *experience = *(const Experience *const *)left;
    const Experience *other = *(const Experience *const *)right;
    int order = g_strcmp0(experience->interface->name, other->interface->name);
    return order != 0 ? order : experience->instance - other->instance;
}

const GPtrArray *recorder_finish(Recorder *recorder)
{
    g_ptr_array_sort(recorder->experiences, compare_experiences);
    for (guint number = 0; number < recorder->experiences->len; number++) {
        Experience *experience = recorder->experiences->pdata[number];
        g_clear_pointer(&experience->slots, g_free);
        g_array_sort(experience->steps, compare_steps);
    }
    return recorder->experiences;
}

size_t experience_choice_end(const Experience *experience, size_t first)
{
    const Step *steps = &g_array_index(experience->steps, Step, 0);
    size_t end = first + 1;
    while (end < experience->steps->len && steps[end].choice == steps[first].choice)
        end++;
    return end;
}
