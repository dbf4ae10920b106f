/* What the HTML report shows of a mined tree. */
#include "base/files.h"
#include "base/numbers.h"
#include "driver/mine.h"
#include "report/page.h"

/* A motif tree with more nodes is a wall of single episodes; only its motifs are drawn. */
enum { DRAWN_NODE_LIMIT = 2000 };

static void add_accuracies(Arena *arena, const Mining *mining, Page *page)
{
    PageFigure *figures = ARENA_ARRAY(arena, PageFigure, GRAM_LIMIT + 1);
    figures[0] = (PageFigure){"this tree", mining->test_accuracy, 0, "on the test"};
    for (int length = 0; length < GRAM_LIMIT; length++)
        figures[length + 1] =
            (PageFigure){gram_name(length), mining->gram_accuracies[length], 0, NULL};
    page->objective_name = "accuracy";
    page->figures = figures;
    page->figure_count = GRAM_LIMIT + 1;
}

static void add_smallest(Arena *arena, const Mining *mining, PageTree *trees, Page *page)
{
    trees[page->tree_count++] = (PageTree){.interface = mining->behavior.interface,
                                           .tree = mining->behavior.trees[0],
                                           .uses = mining->uses};
    PageOption *options = ARENA_ARRAY(arena, PageOption, mining->trade_off_count);
    for (size_t i = 0; i < mining->trade_off_count; i++) {
        TradeOff rung = mining->trade_offs[i];
        options[i] = (PageOption){rung.size, rung.objective, rung.margin, rung.is_chosen, NULL};
    }
    page->options = options;
    page->option_count = mining->trade_off_count;
    page->objective_name = "accuracy";
    page->figures =
        arena_copy(arena, &(PageFigure){"this tree", mining->accuracy, 0, "on the logs"}, 1,
                   sizeof(PageFigure));
}

static void add_motifs(Arena *arena, const Mining *mining, PageTree *trees, Page *page)
{
    const Reduction *reduction = &mining->reduction;
    size_t count = reduction->motif_count;
    for (size_t i = count > 0 && reduction->expanded_nodes > DRAWN_NODE_LIMIT; i <= count; i++)
        trees[page->tree_count++] =
            (PageTree){.interface = mining->behavior.interface, .tree = mining->behavior.trees[i]};
    PagePoint *points = ARENA_ARRAY(arena, PagePoint, count + 2);
    const char **notes = ARENA_ARRAY(arena, const char *, count + 1);
    points[0] = (PagePoint){0, (double)mining->initial_nodes};
    notes[0] = arena_printf(arena, "The tree went from %s nodes to %s.",
                            number_grouped(mining->initial_nodes).text,
                            number_grouped(mining->measure.nodes).text);
    for (size_t round = 1; round <= count; round++) {
        const Motif *motif = &reduction->motifs[round - 1];
        points[round] = (PagePoint){(double)round, (double)motif->nodes};
        notes[round] = arena_printf(arena, "%s was played %s times: %s.", motif->name,
                                    number_grouped(motif->site_count).text, motif->text);
    }
    points[count + 1] = (PagePoint){(double)count + 1, (double)mining->measure.nodes};
    page->curve = (PageCurve){"Nodes after each round", "round", "nodes", false, points, count + 2};
    page->notes = notes;
    page->note_count = count + 1;
    page->objective_name = "fidelity";
    page->figures =
        arena_copy(arena, &(PageFigure){"this tree", reduction->fidelity, 0, "on the logs"}, 1,
                   sizeof(PageFigure));
}

bool mine_write_report(Arena *arena, const MiningRequest *request, const Mining *mining,
                       GError **error)
{
    g_autofree char *stem = file_stem(request->path);
    PageTree *trees = ARENA_ARRAY(arena, PageTree, mining->behavior.tree_count);
    Page page = {.title = stem,
                 .subtitle = arena_printf(arena, "Mined from %s rows of recorded play",
                                          number_grouped(mining->row_count).text),
                 .is_rate = true,
                 .figure_count = 1,
                 .trees = trees};
    if (request->options.method == MINING_MOTIFS)
        add_motifs(arena, mining, trees, &page);
    else
        add_smallest(arena, mining, trees, &page);
    if (mining->test_row_count > 0)
        add_accuracies(arena, mining, &page);
    return page_write(&page, request->report, error);
}
