/* A branch can go, so that its rows fall through to what follows; or its test can, so that it takes
 * over from what follows. Each round prices both for every test, and makes the cheapest few cuts
 * that have no rows in common. */
#include "mine/trim.h"

/* Of the size, in one round. */
static const double ROUND_SHARE = 0.08;

/* Among many mistakes, some line can always be found to win a vote or two. */
static const double LUCKY_VOTES = 2;
static const double MISTAKES_TO_A_LUCKY_VOTE = 30;

typedef struct {
    int32_t line;
    bool keeps_branch; /* only its test goes */
    int32_t end;       /* of the lines that it affects */
    double price;      /* in votes a line */
} Cut;

/* What each line's two cuts would lose. */
typedef struct {
    int64_t dropped, opened;
} Losses;

static void add_losses(const Ballot *ballot, const Vote *vote, const Draft *draft, Losses *losses)
{
    const int32_t *buckets = decision_table_buckets(ballot->table, vote->row);
    int32_t landing = ballot_decide(ballot, vote, draft, 0);
    int32_t won =
        landing != NO_LINE && draft->lines[landing].action == vote->action ? vote->count : 0;
    for (int32_t at = 0; at < draft->count && at != landing;) {
        const Line *line = &draft->lines[at];
        bool holds =
            line_is_action(line) || test_holds(draft, &line->test, buckets[line->test.observation]);
        if (!holds)
            losses[at].opened += won - ballot_agreement(ballot, vote, draft, at + 1);
        else if (landing < line->end)
            losses[at].dropped += won - ballot_agreement(ballot, vote, draft, line->end);
        at = holds ? at + 1 : line->end;
    }
    if (landing != NO_LINE)
        losses[landing].dropped += won - ballot_agreement(ballot, vote, draft, landing + 1);
}

static int32_t list_end(const Draft *draft, int32_t line)
{
    int32_t end = line;
    while (end < draft->count && draft->lines[end].depth == draft->lines[line].depth)
        end = draft->lines[end].end;
    return end;
}

static bool always_acts(const Draft *draft, const Repertoire *repertoire, int32_t test)
{
    const Line *last = &draft->lines[draft->lines[test].end - 1];
    return last->depth == draft->lines[test].depth + 1 &&
           repertoire_is_final(repertoire, last->action);
}

static int compare_prices(const void *first, const void *second)
{
    double left = ((const Cut *)first)->price;
    double right = ((const Cut *)second)->price;
    return (left > right) - (left < right);
}

/* Lines beyond the `excess` are not worth paying for. */
static GArray *price_cuts(const Draft *draft, const Ballot *ballot, const Repertoire *repertoire,
                          int32_t excess)
{
    g_autofree Losses *losses = g_new0(Losses, draft->count);
    for (guint i = 0; i < ballot->votes->len; i++)
        add_losses(ballot, &g_array_index(ballot->votes, Vote, i), draft, losses);
    GArray *cuts = g_array_new(false, false, sizeof(Cut));
    for (int32_t at = 0; at < draft->count; at++) {
        const Line *line = &draft->lines[at];
        Cut drop = {at, false, line->end, (double)losses[at].dropped / MIN(line->end - at, excess)};
        if (line->depth > 0 || !line_is_action(line))
            g_array_append_val(cuts, drop);
        if (line_is_action(line))
            continue;
        int32_t end = always_acts(draft, repertoire, at) ? list_end(draft, at) : line->end;
        Cut open = {at, true, end, (double)losses[at].opened / MIN(1 + end - line->end, excess)};
        g_array_append_val(cuts, open);
    }
    g_array_sort(cuts, compare_prices);
    return cuts;
}

static void make_cut(Draft *draft, const Cut *cut)
{
    Line *line = &draft->lines[cut->line];
    /* A test that never holds, or always does, is for draft_tidy to clear away. */
    *line = line_of_test((BucketTest){.starts_inside = cut->keeps_branch}, line->depth);
}

/* Cuts that lose next to nothing are all made at once. A cut's price holds only while the lines
 * that its rows fall to stay, so the line after it is spared for the round. */
static void make_cuts(Draft *draft, const GArray *cuts, int32_t excess)
{
    g_autofree bool *is_touched = g_new0(bool, draft->count + 1);
    double wanted = MIN((double)excess, ROUND_SHARE * draft->count);
    double saved = 0;
    double limit = 0;
    for (guint i = 0; i < cuts->len && saved < (double)excess; i++) {
        const Cut *cut = &g_array_index(cuts, Cut, i);
        if (i > 0 && cut->price > 0 && (saved >= wanted || cut->price > limit))
            break;
        limit = i == 0 ? 2 * cut->price + 2 : limit;
        if (memchr(is_touched + cut->line, true, (size_t)(cut->end - cut->line) + 1) != NULL)
            continue;
        int32_t lines =
            cut->keeps_branch ? 1 + cut->end - draft->lines[cut->line].end : cut->end - cut->line;
        memset(is_touched + cut->line, true, (size_t)(cut->end - cut->line) + 1);
        saved += lines;
        make_cut(draft, cut);
    }
}

void draft_prune(Draft *draft, const Ballot *ballot, const Repertoire *repertoire,
                 size_t size_limit)
{
    for (int32_t before = INT32_MAX; draft_size(draft) > size_limit && draft->count < before;) {
        before = draft->count;
        int32_t excess = (int32_t)(draft_size(draft) - size_limit);
        g_autoptr(GArray) cuts = price_cuts(draft, ballot, repertoire, excess);
        make_cuts(draft, cuts, excess);
        draft_tidy(draft, repertoire);
    }
}

void draft_weed(Draft *draft, const Ballot *ballot, const Repertoire *repertoire)
{
    double mistakes = (1 - ballot_accuracy(ballot, draft)) * (double)ballot->vote_total;
    double luck = MIN(mistakes / MISTAKES_TO_A_LUCKY_VOTE, LUCKY_VOTES);
    for (int32_t before = INT32_MAX; draft->count < before;) {
        before = draft->count;
        g_autoptr(GArray) cuts = price_cuts(draft, ballot, repertoire, draft->count);
        guint count = 0;
        while (count < cuts->len && g_array_index(cuts, Cut, count).price < luck)
            count++;
        make_cuts(draft, g_array_set_size(cuts, count), draft->count);
        draft_tidy(draft, repertoire);
    }
}
