/* The report: one HTML file that needs no network. C writes the facts into it as JSON, and the
 * scripts in assets/ draw them. Any part of a Page but its title and trees may be left zero. */
#ifndef BTQC_REPORT_PAGE_H
#define BTQC_REPORT_PAGE_H

#include "base/json.h"
#include "policy/maxq.h"
#include "report/recording.h"

/* One bar of the headline. The first is the tree's own. */
typedef struct {
    const char *name;
    double value;
    double margin;      /* half the width of the 95% interval; may be 0 */
    const char *detail; /* as in "2,000 episodes"; may be null */
} PageFigure;

typedef struct {
    const Interface *interface;
    const Tree *tree;
    const char *origin;     /* as in "hand-written"; null for a tree that btqc made */
    const double *uses;     /* by leaf, with subtrees expanded: how often it ran; may be null */
    const MaxQTable *table; /* that it was made from; may be null */
} PageTree;

/* A tree that might have been chosen. */
typedef struct {
    size_t size;
    double value, margin;
    bool is_chosen;
    const TreeFile *trees;
} PageOption;

typedef struct {
    double x, y;
} PagePoint;

typedef struct {
    const char *title, *x_name, *y_name;
    bool is_rate;
    const PagePoint *points;
    size_t point_count;
} PageCurve;

typedef struct {
    const char *name; /* an action's, or the source text of a reward */
    uint32_t line;    /* 0 for an action */
    double amount;    /* for one judged seat in one episode */
    double times;     /* likewise: how often it was paid, or taken */
} Earner;

/* Each list has the greatest earner first. An action earns all that its seat is paid until that
 * seat's next action. */
typedef struct {
    const Earner *rewards;
    size_t reward_count;
    const Earner *actions;
    size_t action_count;
} Earnings;

typedef struct {
    const char *title;
    const char *subtitle;
    const char *objective_name; /* of the figures and the options: "win rate" */
    bool is_rate;
    const PageFigure *figures;
    size_t figure_count;
    const char *const *notes; /* whole sentences */
    size_t note_count;
    const PageTree *trees;
    size_t tree_count;
    const PageOption *options;
    size_t option_count;
    PageCurve curve;
    Earnings earnings;
    const Recording *replay;
} Page;

void json_add_earners(cJSON *object, const char *key, const Earner *earners, size_t count);

/* Each `tree main` and `tree main[N]` of the file, for a page that knows no more of them. */
PageTree *page_main_trees(Arena *arena, const TreeFile *file, size_t *count);

bool page_write(const Page *page, const char *path, GError **error);

#endif
