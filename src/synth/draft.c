/* Editing and measuring drafts. A pool of cuts only grows; a copy leaves the dead ones behind once
 * they outnumber the living. */
#include "synth/draft.h"

#include <math.h>

#include "btq_random.h"

/* A longer `or` saves a line but no longer reads as one thought. */
enum { ALTERNATIVE_TEST_LIMIT = 4 };

void draft_clear(Draft *draft)
{
    g_free(draft->lines);
    g_free(draft->cuts);
    *draft = (Draft){0};
}

GArray *drafts_new(void)
{
    GArray *drafts = g_array_new(false, true, sizeof(Draft));
    g_array_set_clear_func(drafts, (GDestroyNotify)draft_clear);
    return drafts;
}

static void reserve_lines(Draft *draft, int32_t count)
{
    if (count >= draft->capacity) {
        draft->capacity = count + count / 2 + 8;
        draft->lines = g_renew(Line, draft->lines, draft->capacity);
    }
}

static void reserve_cuts(Draft *draft, int32_t count)
{
    if (count >= draft->cut_capacity) {
        draft->cut_capacity = count + count / 2 + 16;
        draft->cuts = g_renew(int32_t, draft->cuts, draft->cut_capacity);
    }
}

void draft_copy(Draft *copy, const Draft *draft)
{
    copy->count = 0;
    copy->cut_count = 0;
    if (draft->count == 0)
        return;
    if (draft->cut_count > 3 * draft->count + 16 || draft->cut_count == 0) {
        draft_graft(copy, 0, 0, draft, 0, draft->count);
        return;
    }
    reserve_lines(copy, draft->count);
    reserve_cuts(copy, draft->cut_count);
    memcpy(copy->lines, draft->lines, (size_t)draft->count * sizeof(Line));
    memcpy(copy->cuts, draft->cuts, (size_t)draft->cut_count * sizeof(int32_t));
    copy->count = draft->count;
    copy->cut_count = draft->cut_count;
}

BucketTest draft_test(Draft *draft, int32_t observation, bool starts_inside, const int32_t *cuts,
                      int32_t cut_count)
{
    reserve_cuts(draft, draft->cut_count + cut_count);
    BucketTest test = {observation, draft->cut_count, cut_count, starts_inside};
    for (int32_t i = 0; i < cut_count; i++)
        draft->cuts[draft->cut_count++] = cuts[i];
    return test;
}

BucketTest draft_range(Draft *draft, const Interface *interface, int32_t observation, int32_t first,
                       int32_t last)
{
    int32_t cuts[2] = {0};
    int32_t count = 0;
    if (first > 0)
        cuts[count++] = first;
    if (last < interface->observations[observation].bucket_count - 1)
        cuts[count++] = last + 1;
    return draft_test(draft, observation, first <= 0, cuts, count);
}

BucketTest draft_join(Draft *draft, BucketTest first, Join join, BucketTest second)
{
    reserve_cuts(draft, draft->cut_count + first.cut_count + second.cut_count);
    const int32_t *left = draft->cuts + first.first_cut;
    const int32_t *left_end = left + first.cut_count;
    const int32_t *right = draft->cuts + second.first_cut;
    const int32_t *right_end = right + second.cut_count;
    unsigned sides = 2U * first.starts_inside + second.starts_inside;
    bool is_inside = ((unsigned)join >> sides & 1) != 0;
    BucketTest joined = {first.observation, draft->cut_count, 0, is_inside};
    while (left < left_end || right < right_end) {
        int32_t cut = right == right_end || (left < left_end && *left < *right) ? *left : *right;
        if (left < left_end && *left == cut) {
            sides ^= 2;
            left++;
        }
        if (right < right_end && *right == cut) {
            sides ^= 1;
            right++;
        }
        if (is_inside != (((unsigned)join >> sides & 1) != 0)) {
            is_inside = !is_inside;
            draft->cuts[joined.first_cut + joined.cut_count++] = cut;
        }
    }
    draft->cut_count += joined.cut_count;
    return joined;
}

static void open_gap(Draft *draft, int32_t at, int32_t count)
{
    reserve_lines(draft, draft->count + count);
    memmove(draft->lines + at + count, draft->lines + at,
            (size_t)(draft->count - at) * sizeof(Line));
    draft->count += count;
}

void draft_insert(Draft *draft, int32_t at, Line line)
{
    open_gap(draft, at, 1);
    draft->lines[at] = line;
}

void draft_remove(Draft *draft, int32_t first, int32_t end)
{
    memmove(draft->lines + first, draft->lines + end, (size_t)(draft->count - end) * sizeof(Line));
    draft->count -= end - first;
}

void draft_indent(Draft *draft, int32_t first, int32_t end, int32_t levels)
{
    for (int32_t i = first; i < end; i++)
        draft->lines[i].depth += levels;
}

void draft_graft(Draft *draft, int32_t at, int32_t depth, const Draft *donor, int32_t first,
                 int32_t end)
{
    open_gap(draft, at, end - first);
    for (int32_t i = first; i < end; i++) {
        Line line = donor->lines[i];
        line.depth += depth - donor->lines[first].depth;
        line.end += at - first;
        if (!line_is_action(&line))
            line.test = draft_test(draft, line.test.observation, line.test.starts_inside,
                                   donor->cuts + line.test.first_cut, line.test.cut_count);
        draft->lines[at + i - first] = line;
    }
}

static bool is_action_at(const Draft *draft, int32_t line, int32_t action)
{
    return line < draft->count && line_is_action(&draft->lines[line]) &&
           draft->lines[line].action == action;
}

/* Going forward, drops what is under a test that never holds or after an action that never fails,
 * and lifts what is under a test that always holds. */
static void drop_unreachable(Draft *draft, const Repertoire *repertoire)
{
    int32_t kept = 0;
    int32_t skipped_depth = INT32_MAX;
    for (int32_t i = 0; i < draft->count; i++) {
        Line line = draft->lines[i];
        if (line.depth >= skipped_depth)
            continue;
        skipped_depth = INT32_MAX;
        if (line_is_action(&line)) {
            if (repertoire_is_final(repertoire, line.action))
                skipped_depth = line.depth;
        } else if (line.test.cut_count == 0 && !line.test.starts_inside) {
            skipped_depth = line.depth + 1;
            continue;
        } else if (line.test.cut_count == 0) {
            for (int32_t j = i + 1; j < draft->count && draft->lines[j].depth > line.depth; j++)
                draft->lines[j].depth--;
            continue;
        }
        draft->lines[kept++] = line;
    }
    draft->count = kept;
}

/* Makes one test of `line` and the test at `next` if that is all there is under it, or if the two
 * guard the same lone action. Gives the lines from `next` on that are then left over. */
static int32_t join_tests(Draft *draft, const Interface *interface, Line *line, int32_t next)
{
    Line *lines = draft->lines;
    if (lines[next].test.observation == line->test.observation && lines[next].end == line->end) {
        BucketTest both = draft_join(draft, line->test, JOIN_BOTH, lines[next].test);
        if (both.cut_count == 0 || !test_is_allowed(&both, interface))
            return 0;
        line->test = both;
        draft_indent(draft, next + 1, line->end, -1);
        return 1;
    }
    const Line *other = &lines[next + 1];
    if (line->end != next + 1 || next + 2 >= draft->count || other->depth != line->depth ||
        other->test.observation != line->test.observation || other->end != next + 3 ||
        !is_action_at(draft, next + 2, lines[next].action))
        return 0;
    BucketTest either = draft_join(draft, line->test, JOIN_EITHER, other->test);
    if (either.cut_count == 0 || !test_is_allowed(&either, interface))
        return 0;
    line->test = either;
    line->end = next + 3;
    return 2;
}

/* Going backward, drops a test with nothing under it and an action that the next line repeats, and
 * sets the ends. The kept lines gather at the back until the last step. */
static void drop_idle(Draft *draft, const Interface *interface)
{
    int32_t next = draft->count;
    for (int32_t i = draft->count; i-- > 0;) {
        Line line = draft->lines[i];
        line.end = next;
        while (line.end < draft->count && draft->lines[line.end].depth > line.depth)
            line.end = draft->lines[line.end].end;
        if (line_is_action(&line) ? is_action_at(draft, next, line.action) : line.end == next)
            continue;
        if (!line_is_action(&line))
            next += join_tests(draft, interface, &line, next);
        draft->lines[--next] = line;
    }
    if (next == 0)
        return;
    draft_remove(draft, 0, next);
    for (int32_t i = 0; i < draft->count; i++)
        draft->lines[i].end -= next;
}

/* Of the actions of the first situation that `offered` misses, the one that serves the most such
 * situations; NO_ACTION if it misses none. */
static int32_t missing_fallback(const Repertoire *repertoire, const ActionSet *offered)
{
    size_t first = 0;
    while (first < repertoire->situation_count &&
           action_sets_meet(&repertoire->situations[first], offered))
        first++;
    int32_t best = NO_ACTION;
    size_t most = 0;
    for (int32_t action = 0;
         first < repertoire->situation_count && action < repertoire->interface->action_count;
         action++) {
        if (!action_set_has(&repertoire->situations[first], action))
            continue;
        size_t served = 0;
        for (size_t i = first; i < repertoire->situation_count; i++)
            served += action_set_has(&repertoire->situations[i], action) &&
                      !action_sets_meet(&repertoire->situations[i], offered);
        if (served > most) {
            best = action;
            most = served;
        }
    }
    return best;
}

static bool complete_fallback(Draft *draft, const Repertoire *repertoire)
{
    ActionSet offered = {0};
    for (int32_t i = 0; i < draft->count; i = draft->lines[i].end) {
        if (line_is_action(&draft->lines[i]))
            action_set_add(&offered, draft->lines[i].action);
    }
    int32_t before = draft->count;
    for (int32_t action; (action = missing_fallback(repertoire, &offered)) != NO_ACTION;) {
        draft_insert(draft, draft->count, line_of_action(action, 0));
        action_set_add(&offered, action);
    }
    /* A tree cannot be empty, even where it may pass. */
    if (draft->count == 0)
        draft_insert(draft, 0, line_of_action(0, 0));
    return draft->count > before;
}

void draft_tidy(Draft *draft, const Repertoire *repertoire)
{
    drop_unreachable(draft, repertoire);
    drop_idle(draft, repertoire->interface);
    if (complete_fallback(draft, repertoire))
        drop_idle(draft, repertoire->interface);
}

void draft_keep(Draft *draft, const Repertoire *repertoire, const bool *is_kept)
{
    int32_t kept = 0;
    for (int32_t i = 0; i < draft->count; i++) {
        if (is_kept[i] || !line_is_action(&draft->lines[i]))
            draft->lines[kept++] = draft->lines[i];
    }
    draft->count = kept;
    draft_tidy(draft, repertoire);
}

/* The number of tests if the line is `when a and b ... => action`, and otherwise 0. */
static int32_t rule_length(const Draft *draft, int32_t line)
{
    const Line *first = &draft->lines[line];
    int32_t length = first->end - line - 1;
    return draft->lines[first->end - 1].depth == first->depth + length ? length : 0;
}

int32_t draft_alternatives_end(const Draft *draft, int32_t line)
{
    const Line *lines = draft->lines;
    int32_t end = lines[line].end;
    int32_t tests = rule_length(draft, line);
    while (tests > 0 && end < draft->count && lines[end].depth == lines[line].depth &&
           lines[lines[end].end - 1].action == lines[end - 1].action) {
        int32_t more = rule_length(draft, end);
        tests += more;
        if (more == 0 || tests > ALTERNATIVE_TEST_LIMIT)
            break;
        end = lines[end].end;
    }
    return end;
}

size_t draft_size(const Draft *draft)
{
    int32_t size = draft->count;
    for (int32_t i = 0; i < draft->count;) {
        int32_t end = draft_alternatives_end(draft, i);
        if (end == draft->lines[i].end) {
            i++;
            continue;
        }
        for (i = draft->lines[i].end; i < end; i = draft->lines[i].end)
            size--;
    }
    return (size_t)size;
}

static double test_clutter(const Draft *draft, const BucketTest *test,
                           const Observation *observation)
{
    const int32_t *cuts = draft->cuts + test->first_cut;
    double scatter = test->cut_count > 2 ? 0.4 - 0.6 / test->cut_count : 0;
    if (observation->type != TYPE_ENUM) {
        bool is_one_bucket = test->cut_count == 2 && cuts[1] == cuts[0] + 1;
        return test->cut_count != 2 ? scatter
                                    : (is_one_bucket ? 0.02 : 0.05) + 0.02 * test->starts_inside;
    }
    /* An enum's order seldom means anything, so what counts is how many members are named. */
    int64_t inside = 0;
    for (int32_t i = test->starts_inside ? 0 : 1; i <= test->cut_count; i += 2)
        inside +=
            (i < test->cut_count ? cuts[i] : observation->bucket_count) - (i > 0 ? cuts[i - 1] : 0);
    int64_t named = MIN(inside, observation->bucket_count - inside);
    return 0.2 - 0.2 / (double)named + (inside > named ? 0.02 : 0);
}

double draft_clutter(const Draft *draft, const Interface *interface)
{
    double clutter = 0;
    for (int32_t i = 0; i < draft->count; i++) {
        const Line *line = &draft->lines[i];
        if (!line_is_action(line))
            clutter +=
                test_clutter(draft, &line->test, &interface->observations[line->test.observation]);
    }
    return clutter;
}

int32_t draft_decide(const Draft *draft, const int32_t *buckets, const float *costs)
{
    int32_t line = draft_next_action(draft, buckets, 0);
    while (line != NO_LINE && isinf(costs[draft->lines[line].action]))
        line = draft_next_action(draft, buckets, line + 1);
    return line;
}

uint64_t draft_hash(const Draft *draft)
{
    uint64_t hash = 0;
    for (int32_t i = 0; i < draft->count; i++) {
        const Line *line = &draft->lines[i];
        int32_t subject = line_is_action(line)
                              ? -1 - line->action
                              : 2 * line->test.observation + line->test.starts_inside;
        hash = btq_mix(hash + ((uint64_t)line->depth << 32) + (uint32_t)subject);
        for (int32_t cut = 0; cut < line->test.cut_count; cut++)
            hash = btq_mix(hash + (uint64_t)draft->cuts[line->test.first_cut + cut]);
    }
    return hash;
}
