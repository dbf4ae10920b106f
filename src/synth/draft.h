/* Drafts: trees in the form that a search edits millions of times a second.
 *
 * A draft is a flat list of lines in reading order, like indented text. A line is an action, or a
 * test that guards the deeper lines under it. Every list is a selector, so a test whose lines all
 * fail falls through to the next. A test with one test under it reads as `a and b`, and neighbours
 * that lead to the same action read as `a or b`. */
#ifndef BTQC_SYNTH_DRAFT_H
#define BTQC_SYNTH_DRAFT_H

#include "synth/repertoire.h"

enum { NO_TEST = -1, NO_LINE = -1 };

/* Some of an observation's buckets. Whether a bucket is inside flips at each of the rising cuts,
 * which are kept in the draft's pool. */
typedef struct {
    int32_t observation; /* NO_TEST on an action's line */
    int32_t first_cut;
    int32_t cut_count;
    bool starts_inside;
} BucketTest;

typedef struct {
    BucketTest test;
    int32_t action;
    int32_t depth;
    int32_t end; /* the line after the last one under this; set by draft_tidy */
} Line;

/* All zero is the empty draft. */
typedef struct {
    Line *lines;
    int32_t count, capacity;
    int32_t *cuts;
    int32_t cut_count, cut_capacity;
} Draft;

void draft_clear(Draft *draft);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Draft, draft_clear)

/* An array of Draft that owns them. */
GArray *drafts_new(void);

/* Reuses the memory of `copy`. */
void draft_copy(Draft *copy, const Draft *draft);

static inline bool line_is_action(const Line *line)
{
    return line->test.observation == NO_TEST;
}

static inline Line line_of_action(int32_t action, int32_t depth)
{
    return (Line){.test.observation = NO_TEST, .action = action, .depth = depth};
}

static inline Line line_of_test(BucketTest test, int32_t depth)
{
    return (Line){.test = test, .depth = depth};
}

static inline BucketTest test_negated(BucketTest test)
{
    test.starts_inside = !test.starts_inside;
    return test;
}

static inline bool test_holds(const Draft *draft, const BucketTest *test, int32_t bucket)
{
    /* A search by halves, as a test of an unnamed number may have thousands of cuts. */
    int32_t passed = 0;
    for (int32_t rest = test->cut_count; rest > 0;) {
        int32_t half = rest / 2;
        bool is_past = draft->cuts[test->first_cut + passed + half] <= bucket;
        passed += is_past ? half + 1 : 0;
        rest = is_past ? rest - half - 1 : half;
    }
    return test->starts_inside != (passed % 2 != 0);
}

/* Tests are made in a draft's pool. `cuts` must not point into that pool. */
BucketTest draft_test(Draft *draft, int32_t observation, bool starts_inside, const int32_t *cuts,
                      int32_t cut_count);
BucketTest draft_range(Draft *draft, const Interface *interface, int32_t observation, int32_t first,
                       int32_t last);

/* Truth tables, by the bits `2 * first + second`. */
typedef enum { JOIN_EITHER = 0xE, JOIN_BOTH = 0x8, JOIN_ONE = 0x6 } Join;
BucketTest draft_join(Draft *draft, BucketTest first, Join join, BucketTest second);

/* Whether the language has one readable test for it. */
static inline bool test_is_allowed(const BucketTest *test, const Interface *interface)
{
    return test->cut_count <= 2 ||
           observation_allows_sets(&interface->observations[test->observation]);
}

/* Edits leave the lines' ends stale until draft_tidy. */
void draft_insert(Draft *draft, int32_t at, Line line);
void draft_remove(Draft *draft, int32_t first, int32_t end);
void draft_indent(Draft *draft, int32_t first, int32_t end, int32_t levels);

/* Inserts another draft's lines, the first of them at `depth`. */
void draft_graft(Draft *draft, int32_t at, int32_t depth, const Draft *donor, int32_t first,
                 int32_t end);

/* Drops the lines that plainly do nothing, joins tests of one observation, completes the fallback,
 * and sets the ends. Everything below needs a tidy draft. */
void draft_tidy(Draft *draft, const Repertoire *repertoire);

/* A draft with only the lines that `is_kept`, and what a tidy one needs. */
void draft_keep(Draft *draft, const Repertoire *repertoire, const bool *is_kept);

/* The end of the neighbours from `line` on that are written as one `when ... or ... => action`;
 * the line's own end if it stands alone. */
int32_t draft_alternatives_end(const Draft *draft, int32_t line);

/* The size of the tree that it stands for. */
size_t draft_size(const Draft *draft);

/* How hard it is to read beyond its size, in fractions of a line. */
double draft_clutter(const Draft *draft, const Interface *interface);

static inline double draft_bulk(const Draft *draft, const Interface *interface)
{
    return (double)draft_size(draft) + draft_clutter(draft, interface);
}

/* The first action line at or after `from` that these buckets lead to, available or not. */
static inline int32_t draft_next_action(const Draft *draft, const int32_t *buckets, int32_t from)
{
    while (from < draft->count) {
        const Line *line = &draft->lines[from];
        if (line_is_action(line))
            return from;
        from =
            test_holds(draft, &line->test, buckets[line->test.observation]) ? from + 1 : line->end;
    }
    return NO_LINE;
}

/* The line of the first available action, given a row of a decision table; or NO_LINE. */
int32_t draft_decide(const Draft *draft, const int32_t *buckets, const float *costs);

uint64_t draft_hash(const Draft *draft);

#endif
