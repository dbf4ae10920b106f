/* Under the default method a tree that loses a start is never written. If the starts were our own
 * widening of a fixed one, the spec's own start is tried before giving up. */
#include "driver/distill.h"

#include <string.h>

#include "base/numbers.h"
#include "driver/game.h"
#include "driver/outputs.h"
#include "driver/plan.h"
#include "driver/synthesize_pupil.h"
#include "plan/smallest.h"
#include "synth/frame.h"
#include "tree/bind.h"
#include "tree/bytecode.h"

/* An excess past this share of the planner's cost gets an explanation, if there is one. */
static const double NOTABLE_EXCESS = 0.01;

typedef struct {
    const Session *session;
    const DistillRequest *request;
    Distillation *result;
} Order;

static const TreeFile *file_of(Arena *arena, const Interface *interface, const Node *root)
{
    Tree *tree = ARENA_NEW(arena, Tree);
    *tree = (Tree){.name = "main", .instance = EVERY_INSTANCE, .root = root};
    Behavior *behavior = ARENA_NEW(arena, Behavior);
    *behavior = (Behavior){interface, arena_copy(arena, &tree, 1, sizeof(Tree *)), 1};
    TreeFile *file = ARENA_NEW(arena, TreeFile);
    *file = (TreeFile){.behaviors = behavior, .behavior_count = 1};
    return file;
}

/* The numbers that only the search has cut go back to being raw, and so do their tests. */
static bool adopt_tree(const Order *order, const Interface *declared, const Interface *searched,
                       const Node *root, GError **error)
{
    Arena *arena = order->session->arena;
    Interface *shipped = arena_copy(arena, searched, 1, sizeof *searched);
    Observation *observations = arena_copy(
        arena, searched->observations, (size_t)searched->observation_count, sizeof(Observation));
    for (int32_t i = 0; i < declared->observation_count; i++) {
        if (observation_is_uncut(&declared->observations[i]))
            observations[i] = declared->observations[i];
    }
    shipped->observations = observations;
    interface_complete(arena, shipped);
    const Behavior *bound = behavior_bind(arena, file_of(arena, searched, root)->behaviors, shipped,
                                          order->request->path, error);
    if (bound != NULL)
        order->result->trees = file_of(arena, shipped, bound->trees[0]->root);
    return bound != NULL;
}

static void warn_of_holes(const Session *session, const Spec *spec, const Agent *agent)
{
    const Tree *own = behavior_find_tree(&spec->trees->behaviors[agent->number], "main", 0);
    if (own != NULL && frame_hole_count(own->root) > 0)
        session_warn(session,
                     "distill writes a whole tree, without the hand-written part of the spec's "
                     "'tree main'; a rule that must hold belongs in a 'requires'");
}

static void record_check(const Order *order, const Chart *chart, const Audit *audit)
{
    const Domain *domain = chart->graph->domain;
    order->result->check = (PlannerCheck){chart->kind,
                                          chart->is_sample,
                                          !domain_has_costs(domain),
                                          chart->graph->count,
                                          chart->start_count,
                                          chart->hopeless_count,
                                          *audit};
    if (!chart->is_proven)
        session_warn(order->session,
                     "the search stopped at %s states, and cheaper plans may lie beyond them; "
                     "--max-states raises the limit",
                     number_grouped(chart->graph->count).text);
    if (audit->most_steps > (uint32_t)domain->spec->model->ticks)
        session_warn(order->session,
                     "the tree takes up to %s steps, but an episode is cut short at %d ticks",
                     number_grouped(audit->most_steps).text, domain->spec->model->ticks);
    warn_of_holes(order->session, domain->spec, domain->agent);
}

/* Why the draft will not do; null if it will. */
static const char *find_flaw(const Order *order, const Chart *chart, const Draft *draft,
                             const Audit *audit)
{
    Arena *arena = order->session->arena;
    size_t limit = order->request->goal.max_size;
    if (audit->lost_count == 0 && (limit == 0 || draft_size(draft) <= limit))
        return NULL;
    if (audit->lost_count == 0)
        return arena_printf(
            arena,
            "no tree within --max-size %zu was found that reaches the goal from "
            "every start; the smallest found that does has size %zu%s",
            limit, draft_size(draft),
            chart->kind != STARTS_SPEC ? ", and --starts spec asks only for the spec's own" : "");
    g_autofree char *cause = chart_describe_lookalikes(chart);
    return arena_printf(arena, "the best tree found misses the goal from %s of %s starts%s%s",
                        number_grouped(audit->lost_count).text,
                        number_grouped(chart->start_count).text, cause != NULL ? ": " : "",
                        cause != NULL ? cause : "");
}

static bool adopt_draft(const Order *order, const Chart *chart, Draft *draft, const Audit *audit,
                        GError **error)
{
    Arena *arena = order->session->arena;
    g_autoptr(Walker) walker = walker_new(chart);
    g_autofree double *shares = walker_shares(walker, draft);
    order->result->shares = arena_copy(arena, shares, (size_t)draft->count, sizeof *shares);
    const Interface *interface = edges_keep_used(arena, chart->interface, &draft, 1);
    const Node *root = frame_fill(arena, frame_of_one_hole(arena), interface, draft, shares);
    record_check(order, chart, audit);
    const SynthesisGoal *goal = &order->request->goal;
    bool is_dear = goal->max_size == 0 && !goal->has_tolerance &&
                   audit->mean_cost > (1 + NOTABLE_EXCESS) * audit->mean_best;
    g_autofree char *cause = is_dear ? chart_describe_lookalikes(chart) : NULL;
    if (cause != NULL)
        session_warn(order->session, "the tree cannot match the planner: %s", cause);
    return adopt_tree(order, chart->graph->domain->interface, interface, root, error);
}

static bool find_smallest(const Order *order, Domain *domain, StartsKind kind, GError **error)
{
    const DistillRequest *request = order->request;
    g_autoptr(Chart) chart =
        chart_new(order->session->arena, domain, kind, request->state_limit, error);
    g_auto(Draft) draft = {0};
    Audit audit;
    if (chart == NULL || !distill_smallest(chart, &request->goal, &draft, &audit, error))
        return false;
    const char *flaw = find_flaw(order, chart, &draft, &audit);
    if (flaw == NULL)
        return adopt_draft(order, chart, &draft, &audit, error);
    if (kind != STARTS_DEFAULT || chart->kind == STARTS_SPEC || audit.lost_count == 0)
        return error_set(error, ERROR_INPUT, "%s", flaw);
    g_clear_pointer(&chart, chart_free);
    if (!find_smallest(order, domain, STARTS_SPEC, error))
        return false;
    session_warn(order->session, "the tree serves only the spec's own start, since %s", flaw);
    return true;
}

static bool evolve_tree(const Order *order, const Teacher *teacher, GError **error)
{
    Arena *arena = order->session->arena;
    Evolution *evolution = &order->result->evolution;
    if (!evolve(arena, teacher, &order->request->evolution, &order->request->goal, evolution,
                error))
        return false;
    const Interface *declared =
        teacher->chart != NULL ? teacher->chart->graph->domain->interface : teacher->interface;
    return adopt_tree(order, declared, teacher->interface, evolution->root, error);
}

static bool evolve_from_plans(const Order *order, Domain *domain, GError **error)
{
    Arena *arena = order->session->arena;
    const DistillRequest *request = order->request;
    g_autoptr(Chart) chart = chart_new(arena, domain, request->starts, request->state_limit, error);
    if (chart == NULL)
        return false;
    g_auto(Teacher) teacher = {0};
    teacher_from_chart(&teacher, chart, evolve_start_count(&request->evolution));
    if (!evolve_tree(order, &teacher, error))
        return false;
    const BtqProgram *program =
        bytecode_from_tree(arena, chart->interface, order->result->evolution.root, error);
    if (program == NULL)
        return false;
    Audit audit = chart_audit_program(chart, program);
    record_check(order, chart, &audit);
    return true;
}

static bool distill_domain(Domain *domain, void *user, GError **error)
{
    const Order *order = user;
    return order->request->evolves ? evolve_from_plans(order, domain, error)
                                   : find_smallest(order, domain, order->request->starts, error);
}

static bool claim_outputs(const Session *session, const DistillRequest *request, GError **error)
{
    if (request->report_path != NULL && strcmp(request->report_path, request->path) == 0)
        return error_set(error, ERROR_USAGE, "-o and --report name the same file");
    return output_claim_trees(session, request->path, request->force, error) &&
           (request->report_path == NULL ||
            output_claim_generated(session, request->report_path, request->force, error));
}

/* The tree is for the first seat that would learn; any others keep the teacher. */
static bool evolve_from_policy(const Order *order, const char *spec_path, GError **error)
{
    const Session *session = order->session;
    const DistillRequest *request = order->request;
    g_auto(Game) game = {0};
    g_auto(Teacher) teacher = {.seed = session->seed};
    Policy policy;
    if (!game_open(session, spec_path, &game, error) ||
        !policy_open(session, &game.spec, request->teacher, &policy, error) ||
        !claim_outputs(session, request, error))
        return false;
    teacher.players = seating_fill(session, &game.spec, game.players, &policy, &policy, error);
    if (teacher.players == NULL || !game_start(session, &game, error))
        return false;
    while (game.players[teacher.seat].kind != BTQ_LEARNS || !game.players[teacher.seat].is_judged)
        teacher.seat++;
    const Agent *agent = game.spec.model->seats[teacher.seat].agent;
    teacher.interface = game.spec.trees->behaviors[agent->number].interface;
    teacher.simulator = game.simulator;
    teacher.seat_count = game.spec.model->seat_count;
    order->result->spec = game.spec;
    warn_of_holes(session, &game.spec, agent);
    return teacher_from_play(&teacher, evolve_start_count(&request->evolution),
                             (uint32_t)request->evolution.horizon, error) &&
           evolve_tree(order, &teacher, error);
}

static bool distill_plans(Order *order, const char *spec_path, GError **error)
{
    const Session *session = order->session;
    Spec *spec = &order->result->spec;
    return plan_check_session(session, error) && load_spec(session, spec_path, spec, error) &&
           spec_check_plannable(spec, error) && claim_outputs(session, order->request, error) &&
           domain_run(spec, &session->simulator, session->seed, distill_domain, order, error);
}

bool distill_file(const Session *session, const char *spec_path, const DistillRequest *request,
                  Distillation *result, GError **error)
{
    *result = (Distillation){0};
    Order order = {session, request, result};
    if (request->teacher != NULL ? !evolve_from_policy(&order, spec_path, error)
                                 : !distill_plans(&order, spec_path, error))
        return false;
    result->written =
        output_write_trees(session, result->trees, request->path, request->force, error);
    return result->written != NULL;
}
