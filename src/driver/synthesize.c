/* From a request to its result: the trees, those that might have been chosen, and the notes. */
#include "driver/synthesize.h"

#include <math.h>

#include "base/numbers.h"
#include "driver/evaluate.h"
#include "driver/synthesize_pupil.h"
#include "synth/prevalence.h"
#include "tree/bytecode.h"

static const TreeFile *write_by_prevalence(const School *school)
{
    const Interface **interfaces =
        ARENA_ARRAY(school->arena, const Interface *, (size_t)school->model->agent_count);
    const Node **roots = ARENA_ARRAY(school->arena, const Node *, school->pupil_count);
    for (size_t i = 0; i < school->pupil_count; i++) {
        const Pupil *pupil = &school->pupils[i];
        interfaces[pupil->agent->number] = pupil->maxq->interface;
        roots[i] = prevalence_tree(school->arena, pupil->maxq);
    }
    return school_file(school, interfaces, roots);
}

static BtqStatus note_leaf(void *user, int32_t action G_GNUC_UNUSED, int32_t leaf)
{
    int32_t *first = user;
    *first = *first < 0 ? leaf : *first;
    return BTQ_RUNNING;
}

/* With no game to play, the shares are those of the table's visits. */
static bool share_by_table(const School *school, Pupil *pupil, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const DecisionTable *table = pupil->advice;
    const Node *root = frame_fill(arena, pupil->frame, table->interface, pupil->drafts, NULL);
    const BtqProgram *program = bytecode_from_tree(arena, table->interface, root, error);
    if (program == NULL)
        return false;
    double *shares = ARENA_ARRAY(school->arena, double, node_leaf_count(root));
    uint32_t *memory = ARENA_ARRAY(arena, uint32_t, program->memory_words);
    uint32_t *scratch = ARENA_ARRAY(arena, uint32_t, program->scratch_words);
    double total = 0;
    for (size_t row = 0; row < table->row_count; row++)
        total += table->weights[row];
    for (size_t row = 0; row < table->row_count; row++) {
        BtqValue inputs[OBSERVATION_LIMIT];
        int32_t leaf = -1;
        decision_table_inputs(table, row, inputs);
        btq_program_start(program, memory, (uint32_t)row);
        btq_program_tick(program, memory, scratch, inputs,
                         &(BtqProgramHost){.run = note_leaf, .user = &leaf});
        if (leaf >= 0 && total > 0)
            shares[leaf] += table->weights[row] / total;
    }
    pupil->shares = shares;
    return true;
}

/* Leaves the first side's pupils with other drafts than the chosen. */
static void write_options(const School *school, const GArray *solutions, Synthesis *result)
{
    SynthesisOption *options = ARENA_ARRAY(school->arena, SynthesisOption, solutions->len);
    for (guint i = 0; i < solutions->len; i++) {
        const Solution *solution = &g_array_index(solutions, Solution, i);
        for (Pupil *pupil = school->pupils; pupil < school->pupils + school->pupil_count; pupil++) {
            if (pupil->side == 0) {
                pupil->drafts = solution->drafts + pupil->first_part;
                pupil->shares = NULL;
            }
        }
        options[i] =
            (SynthesisOption){solution->trade_off,
                              solution->trade_off.is_chosen ? result->trees : school_write(school)};
    }
    result->options = options;
    result->option_count = solutions->len;
}

static void note_result(School *school, const Synthesis *result)
{
    const SynthesisRequest *request = school->request;
    const TradeOff *chosen = NULL;
    for (size_t i = 0; i < result->option_count; i++)
        chosen = result->options[i].trade_off.is_chosen ? &result->options[i].trade_off : chosen;
    bool wants_all =
        request->matchup_count == 0 && request->goal.max_size == 0 && !request->goal.has_tolerance;
    if (wants_all && chosen != NULL && chosen->objective < 1)
        school_note(school,
                    "The table is too irregular for any tree that can be compiled; this one agrees "
                    "with %.1f%% of it.",
                    floor(1000 * chosen->objective) / 10);
    double aim = request->goal.aim;
    double slack = request->goal.has_tolerance                    ? request->goal.tolerance
                   : spec_objective(request->spec) == BTQ_BY_WINS ? 0.03
                                                                  : 0.03 * fabs(aim);
    if (request->goal.has_aim && chosen != NULL &&
        fabs(chosen->objective - aim) > slack + chosen->margin)
        school_note(school, "No tree was found with a %s near %.4g; the nearest has %.4g.",
                    result->objective_name, aim, chosen->objective);
}

bool synthesize_check_goal(const SynthesisRequest *request, GError **error)
{
    const SynthesisGoal *goal = &request->goal;
    if (request->method == SYNTHESIS_PREVALENCE &&
        (goal->has_aim || goal->has_tolerance || goal->max_size > 0))
        return error_set(error, ERROR_USAGE,
                         "--method prevalence makes one fixed tree, so it takes no --max-size, "
                         "--tolerance or --aim");
    if (goal->has_aim && request->matchup_count == 0)
        return error_set(
            error, ERROR_INPUT,
            "--aim needs a spec that btqc can play, and the game supplies part of this one");
    if (goal->has_aim && spec_objective(request->spec) == BTQ_BY_WINS &&
        (goal->aim < 0 || goal->aim > 1))
        return error_set(error, ERROR_USAGE,
                         "--aim is a win rate here, so it must be from 0 to 1, as in 0.7");
    return true;
}

static bool write_smallest(School *school, Synthesis *result, GError **error)
{
    g_autoptr(GPtrArray) solutions = rounds_play(school, error);
    if (solutions == NULL)
        return false;
    for (size_t i = 0; i < school->pupil_count && school->request->matchup_count == 0; i++) {
        if (!share_by_table(school, &school->pupils[i], error))
            return false;
    }
    result->trees = school_write(school);
    write_options(school, solutions->pdata[0], result);
    note_result(school, result);
    return true;
}

bool synthesize(Arena *arena, const SynthesisRequest *request, Synthesis *result, GError **error)
{
    *result = (Synthesis){.objective_name = request->matchup_count > 0
                                                ? objective_name(spec_objective(request->spec))
                                                : "agreement"};
    g_auto(School) school = {0};
    if (!synthesize_check_goal(request, error) || !school_open(&school, arena, request, error))
        return false;
    if (request->maxq->conflict_count > 0)
        school_note(&school,
                    "The table gives several actions for %s of its states; the most common was "
                    "kept, and of those the most valuable.",
                    number_grouped(request->maxq->conflict_count).text);
    if (request->method == SYNTHESIS_PREVALENCE)
        result->trees = write_by_prevalence(&school);
    else if (!write_smallest(&school, result, error))
        return false;
    result->notes = arena_copy(arena, school.notes->pdata, school.notes->len, sizeof(char *));
    result->note_count = school.notes->len;
    return true;
}
