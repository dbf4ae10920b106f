/* The moves. Some change what a draft does in the state in focus; some shrink it; and some only say
 * the same thing another way, which opens the road to a later saving. */
#include "synth/mutate.h"

#include <math.h>

typedef struct {
    Draft *draft;
    const Draft *original; /* whose ends stay true while `draft` is edited */
    const Repertoire *repertoire;
    const Focus *focus;
    BtqRandom *random;
} Editor;

static int32_t draw(const Editor *editor, int64_t count)
{
    return (int32_t)btq_random_below(editor->random, (uint64_t)count);
}

static bool one_in(const Editor *editor, int32_t count)
{
    return draw(editor, count) == 0;
}

static int32_t bucket_count(const Editor *editor, int32_t observation)
{
    return (int32_t)editor->repertoire->interface->observations[observation].bucket_count;
}

static BucketTest range(const Editor *editor, int32_t observation, int32_t first, int32_t last)
{
    return draft_range(editor->draft, editor->repertoire->interface, observation, first, last);
}

/* A test of the observation that holds for the state in focus. */
static BucketTest test_around_focus(const Editor *editor, int32_t observation)
{
    int32_t count = bucket_count(editor, observation);
    int32_t own = editor->focus->buckets[observation];
    int32_t other = editor->focus->contrast[observation];
    if (other == own)
        other = (int32_t)(((int64_t)own + 1 + draw(editor, count - 1)) % count);
    int32_t reach = one_in(editor, 2) ? 0 : draw(editor, abs(other - own));
    switch (draw(editor, 8)) {
    case 0:
    case 1:
        return range(editor, observation, own, own);
    case 2:
        return test_negated(range(editor, observation, other, other));
    case 3:
        return other > own
                   ? range(editor, observation, own - draw(editor, own + 1), own + reach)
                   : range(editor, observation, own - reach, own + draw(editor, count - own));
    default:
        return other > own ? range(editor, observation, 0, own + reach)
                           : range(editor, observation, own - reach, count - 1);
    }
}

static BucketTest new_test(const Editor *editor)
{
    const Repertoire *repertoire = editor->repertoire;
    return test_around_focus(editor,
                             repertoire->testable[draw(editor, repertoire->testable_count)]);
}

static int32_t any_line(const Editor *editor)
{
    return draw(editor, editor->original->count);
}

static int32_t any_test(const Editor *editor)
{
    for (int attempt = 0; attempt < 4; attempt++) {
        int32_t line = any_line(editor);
        if (!line_is_action(&editor->original->lines[line]))
            return line;
    }
    return NO_LINE;
}

/* One of the lines that the state in focus passes on its way to an action. */
static int32_t line_on_path(const Editor *editor, bool tests_only)
{
    const Draft *draft = editor->original;
    int32_t path[64];
    uint32_t length = 0;
    for (int32_t i = 0; i < draft->count;) {
        const Line *line = &draft->lines[i];
        if (!tests_only || !line_is_action(line))
            path[length++ % G_N_ELEMENTS(path)] = i;
        if (line_is_action(line) && !isinf(editor->focus->costs[line->action]) &&
            (!action_set_has(&editor->repertoire->may_fail, line->action) || one_in(editor, 2)))
            break;
        bool enters =
            line_is_action(line) ||
            test_holds(draft, &line->test, editor->focus->buckets[line->test.observation]);
        i = enters ? i + 1 : line->end;
    }
    return length == 0 ? NO_LINE : path[draw(editor, MIN(length, G_N_ELEMENTS(path)))];
}

/* The end of some neighbours from `line` on: mostly its own, and at most the whole list's. */
static int32_t end_of_run(const Editor *editor, int32_t line, int32_t stop_one_in)
{
    const Line *lines = editor->original->lines;
    int32_t end = lines[line].end;
    while (end < editor->original->count && lines[end].depth == lines[line].depth &&
           (stop_one_in == 0 || !one_in(editor, stop_one_in)))
        end = lines[end].end;
    return end;
}

/* A depth at which lines can go in before line `at` without taking others under them. */
static int32_t depth_before(const Editor *editor, int32_t at)
{
    const Draft *draft = editor->draft;
    int32_t least = at < draft->count ? draft->lines[at].depth : 0;
    int32_t most = at > 0 ? draft->lines[at - 1].depth : 0;
    return most > least ? least + draw(editor, most - least + 1) : least;
}

static bool change_action(const Editor *editor)
{
    int32_t line = draft_decide(editor->original, editor->focus->buckets, editor->focus->costs);
    if (line == NO_LINE || one_in(editor, 4))
        line = any_line(editor);
    Line *changed = &editor->draft->lines[line];
    if (!line_is_action(changed) || changed->action == editor->focus->action)
        return false;
    changed->action = editor->focus->action;
    return true;
}

static bool set_test(const Editor *editor, int32_t line, BucketTest test)
{
    editor->draft->lines[line].test = test;
    return test_is_allowed(&test, editor->repertoire->interface);
}

/* Takes the state in focus into a test or out of it, alone or by moving the nearest cut past it. */
static bool flip_bucket(const Editor *editor)
{
    int32_t line = one_in(editor, 4) ? any_test(editor) : line_on_path(editor, true);
    if (line == NO_LINE)
        return false;
    BucketTest test = editor->draft->lines[line].test;
    int32_t first = editor->focus->buckets[test.observation];
    int32_t last = first;
    const Observation *observation = &editor->repertoire->interface->observations[test.observation];
    if (observation->type != TYPE_ENUM &&
        (!observation_allows_sets(observation) || one_in(editor, 2))) {
        int32_t cut = editor->draft->cuts[test.first_cut + draw(editor, test.cut_count)];
        first = MIN(first, cut);
        last = MAX(last, cut - 1);
    }
    BucketTest flipped = range(editor, test.observation, first, last);
    return set_test(editor, line, draft_join(editor->draft, test, JOIN_ONE, flipped));
}

/* Moves a cut a little way, or all the way to its neighbour, which drops both. */
static bool shift_cut(const Editor *editor)
{
    int32_t line = any_test(editor);
    if (line == NO_LINE)
        return false;
    BucketTest test = editor->draft->lines[line].test;
    const int32_t *cuts = editor->draft->cuts + test.first_cut;
    int32_t which = draw(editor, test.cut_count);
    int32_t cut = cuts[which];
    int32_t count = bucket_count(editor, test.observation);
    bool goes_up = one_in(editor, 2);
    int32_t room = goes_up ? (which + 1 < test.cut_count ? cuts[which + 1] : count) - cut
                           : cut - (which > 0 ? cuts[which - 1] : 0);
    int32_t step = one_in(editor, 2) ? 1 : 1 + draw(editor, 1 + draw(editor, room));
    if (test.cut_count > 1 && one_in(editor, 4))
        step = room;
    BucketTest strip = goes_up ? range(editor, test.observation, cut, cut + step - 1)
                               : range(editor, test.observation, cut - step, cut - 1);
    return set_test(editor, line, draft_join(editor->draft, test, JOIN_ONE, strip));
}

static bool replace_test(const Editor *editor)
{
    int32_t line = line_on_path(editor, true);
    if (line == NO_LINE)
        return false;
    BucketTest test = new_test(editor);
    return set_test(editor, line, one_in(editor, 2) ? test : test_negated(test));
}

static bool drop_test(const Editor *editor)
{
    int32_t line = any_test(editor);
    if (line == NO_LINE)
        return false;
    draft_indent(editor->draft, line + 1, editor->original->lines[line].end, -1);
    draft_remove(editor->draft, line, line + 1);
    return true;
}

static bool drop_branch(const Editor *editor)
{
    int32_t line = any_line(editor);
    draft_remove(editor->draft, line, editor->original->lines[line].end);
    return true;
}

static bool add_rule(const Editor *editor)
{
    int32_t at = line_on_path(editor, false);
    int32_t depth = editor->draft->lines[at].depth;
    int32_t action = editor->focus->action;
    int32_t tests = one_in(editor, 3) ? 2 + one_in(editor, 4) : 1;
    if (!repertoire_is_final(editor->repertoire, action) && one_in(editor, 3))
        tests = 0;
    for (int32_t i = 0; i < tests && editor->repertoire->testable_count > 0; i++)
        draft_insert(editor->draft, at++, line_of_test(new_test(editor), depth++));
    draft_insert(editor->draft, at, line_of_action(action, depth));
    return true;
}

/* Keeps the state in focus out of some lines that it now enters. */
static bool add_guard(const Editor *editor)
{
    if (editor->repertoire->testable_count == 0)
        return false;
    int32_t line = line_on_path(editor, false);
    int32_t depth = editor->draft->lines[line].depth;
    int32_t end = end_of_run(editor, line, 2);
    if (depth == 0 && end == editor->draft->count)
        draft_insert(editor->draft, end, line_of_action(editor->focus->action, 0));
    draft_indent(editor->draft, line, end, 1);
    draft_insert(editor->draft, line, line_of_test(test_negated(new_test(editor)), depth));
    return true;
}

static bool move_branch(const Editor *editor)
{
    int32_t line = any_line(editor);
    int32_t end = editor->original->lines[line].end;
    draft_remove(editor->draft, line, end);
    int32_t at = draw(editor, editor->draft->count + 1);
    draft_graft(editor->draft, at, depth_before(editor, at), editor->original, line, end);
    return true;
}

static bool swap_neighbours(const Editor *editor)
{
    int32_t line = any_line(editor);
    const Line *lines = editor->original->lines;
    int32_t next = lines[line].end;
    if (next == editor->original->count || lines[next].depth != lines[line].depth)
        return false;
    draft_remove(editor->draft, next, lines[next].end);
    draft_graft(editor->draft, line, lines[line].depth, editor->original, next, lines[next].end);
    return true;
}

/* `when t { A } B` becomes `when not t { B } A`. */
static bool invert_branch(const Editor *editor)
{
    int32_t line = any_test(editor);
    if (line == NO_LINE)
        return false;
    const Line *test = &editor->original->lines[line];
    int32_t end = end_of_run(editor, line, one_in(editor, 3) ? 2 : 0);
    if (end == test->end)
        return false;
    draft_remove(editor->draft, test->end, end);
    draft_indent(editor->draft, line + 1, test->end, -1);
    draft_graft(editor->draft, line + 1, test->depth + 1, editor->original, test->end, end);
    return set_test(editor, line, test_negated(editor->draft->lines[line].test));
}

static bool swap_tests(const Editor *editor)
{
    int32_t line = any_test(editor);
    const Line *lines = editor->original->lines;
    if (line == NO_LINE || line_is_action(&lines[line + 1]))
        return false;
    BucketTest outer = editor->draft->lines[line].test;
    editor->draft->lines[line].test = editor->draft->lines[line + 1].test;
    editor->draft->lines[line + 1].test = outer;
    return true;
}

/* Takes the next neighbour under a test; that one's own test may then be needless. */
static bool widen_scope(const Editor *editor)
{
    int32_t line = any_test(editor);
    if (line == NO_LINE)
        return false;
    const Line *lines = editor->original->lines;
    int32_t next = lines[line].end;
    if (next == editor->original->count || lines[next].depth != lines[line].depth)
        return false;
    if (lines[next].test.observation != lines[line].test.observation || one_in(editor, 4)) {
        draft_indent(editor->draft, next, lines[next].end, 1);
        return true;
    }
    const Line *own = editor->draft->lines;
    BucketTest either = draft_join(editor->draft, own[line].test, JOIN_EITHER, own[next].test);
    draft_remove(editor->draft, next, next + 1);
    return set_test(editor, line, either);
}

/* Lets the last lines under a test out of it. */
static bool narrow_scope(const Editor *editor)
{
    int32_t line = any_line(editor);
    if (editor->original->lines[line].depth == 0)
        return false;
    draft_indent(editor->draft, line, end_of_run(editor, line, 0), -1);
    return true;
}

static bool borrow_branch(const Editor *editor)
{
    const Draft *donor = editor->focus->donor;
    int32_t first = draw(editor, donor->count);
    int32_t at = line_on_path(editor, false);
    int32_t depth = editor->draft->lines[at].depth;
    if (one_in(editor, 3))
        draft_remove(editor->draft, at, editor->original->lines[at].end);
    draft_graft(editor->draft, at, depth, donor, first, donor->lines[first].end);
    return true;
}

static const struct {
    bool (*make)(const Editor *editor);
    int32_t share; /* out of 100 */
} MOVES[] = {
    {flip_bucket, 12},    {shift_cut, 10}, {add_rule, 12},   {change_action, 8}, {replace_test, 8},
    {add_guard, 8},       {drop_test, 7},  {drop_branch, 7}, {move_branch, 7},   {invert_branch, 5},
    {swap_neighbours, 4}, {swap_tests, 3}, {widen_scope, 4}, {narrow_scope, 2},  {borrow_branch, 3},
};

bool draft_mutate(Draft *changed, const Draft *draft, const Repertoire *repertoire,
                  const Focus *focus, BtqRandom *random)
{
    draft_copy(changed, draft);
    Editor editor = {changed, draft, repertoire, focus, random};
    size_t move = 0;
    for (int32_t ticket = draw(&editor, 100); ticket >= MOVES[move].share; move++)
        ticket -= MOVES[move].share;
    if (!MOVES[move].make(&editor))
        return false;
    draft_tidy(changed, repertoire);
    return true;
}
