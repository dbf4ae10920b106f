/* A distilled tree's page: its cost beside the planner's, or its distance beside random play's. */
#include "driver/distill.h"
#include "report/page.h"

static PageCurve curve_of(Arena *arena, const Evolution *evolution, size_t generations)
{
    PagePoint *points = ARENA_ARRAY(arena, PagePoint, generations + 1);
    for (size_t i = 0; i <= generations; i++)
        points[i] = (PagePoint){(double)i, evolution->history[i]};
    return (PageCurve){.title = "Evolution",
                       .x_name = "generation",
                       .y_name = "The best tree's distance from the teacher.",
                       .points = points,
                       .point_count = generations + 1};
}

bool distill_report(const Session *session, const DistillRequest *request,
                    const Distillation *result, const char *verdict, GError **error)
{
    if (request->report_path == NULL)
        return true;
    const Audit *audit = &result->check.audit;
    const Evolution *evolution = &result->evolution;
    const PageFigure costs[] = {{.name = "The tree", .value = audit->mean_cost},
                                {.name = "The planner", .value = audit->mean_best}};
    const PageFigure distances[] = {{.name = "The tree", .value = evolution->distance},
                                    {.name = "Random play", .value = evolution->random_distance}};
    g_autofree char *title = g_path_get_basename(result->spec.model->source->path);
    g_auto(GStrv) lines = g_strsplit(verdict, "\n", -1);
    Page page = {
        .title = title,
        .subtitle = arena_printf(session->arena, "Distilled from %s. Lower is better.",
                                 request->teacher != NULL ? request->teacher : "the planner"),
        .objective_name = request->evolves ? "distance" : "cost",
        .figures = request->evolves ? distances : costs,
        .figure_count = G_N_ELEMENTS(costs),
        .notes = (const char *const *)lines,
        .note_count = g_strv_length(lines) - 1,
    };
    PageTree *trees = page_main_trees(session->arena, result->written, &page.tree_count);
    trees->uses = result->shares;
    page.trees = trees;
    if (request->evolves)
        page.curve = curve_of(session->arena, evolution, request->evolution.generations);
    return page_write(&page, request->report_path, error);
}
