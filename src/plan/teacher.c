/* The planner's pupils are played on its chart, and a table's in the simulator. */
#include "plan/teacher.h"

#include <math.h>

#include "btq_random.h"

/* A tree with memory may pass a state twice without looping, so its run is judged by length. */
enum { PATIENCE_FACTOR = 8, PATIENCE_STEPS = 32 };

GPtrArray *strings_new(size_t count)
{
    GPtrArray *strings = g_ptr_array_new_with_free_func((GDestroyNotify)g_byte_array_unref);
    for (size_t i = 0; i < count; i++)
        g_ptr_array_add(strings, g_byte_array_new());
    return strings;
}

static void string_add(GByteArray *string, int32_t action)
{
    g_byte_array_append(string, &(uint8_t){(uint8_t)action}, 1);
}

/* One tree's run on a chart. */
typedef struct {
    const Chart *chart;
    const BtqProgram *program;
    uint32_t *memory, *scratch;
    BtqRandom random;
    uint32_t state; /* NO_STATE once it is off the chart */
    double cost;
    GByteArray *string;
} Run;

static Run run_new(const Chart *chart, const BtqProgram *program)
{
    Run run = {.chart = chart, .program = program};
    run.random = btq_random_start(chart->graph->domain->seed, BTQ_STREAM_EXPLORATION, 0);
    if (program != NULL) {
        run.memory = g_new0(uint32_t, (size_t)program->memory_words + program->scratch_words + 1);
        run.scratch = run.memory + program->memory_words;
    }
    return run;
}

static BtqStatus run_action(void *user, int32_t action, int32_t leaf G_GNUC_UNUSED)
{
    Run *run = user;
    Edge edge = graph_edges(run->chart->graph, run->state)[action];
    run->cost += edge.cost;
    if (edge.end == EDGE_FAILS || edge.end == EDGE_UNAVAILABLE)
        return BTQ_FAILURE;
    string_add(run->string, action);
    run->state = edge_arrives(edge) ? edge_state(edge) : NO_STATE;
    return (edge.end & EDGE_RUNNING) != 0 ? BTQ_RUNNING : BTQ_SUCCESS;
}

static void run_tick(Run *run)
{
    const Chart *chart = run->chart;
    if (run->program == NULL) {
        /* A state with a plan has an action that does not fail. */
        while (run_action(run, (int32_t)btq_random_below(&run->random, chart->graph->action_count),
                          0) == BTQ_FAILURE)
            continue;
        return;
    }
    BtqValue inputs[OBSERVATION_LIMIT];
    decision_table_inputs(chart->table, chart->rows[run->state], inputs);
    btq_program_tick(run->program, run->memory, run->scratch, inputs,
                     &(BtqProgramHost){.run = run_action, .user = run});
}

/* Whether a tick in which the agent passes leaves the state as it was. */
static bool stands_still(const Domain *domain)
{
    const Model *model = domain->spec->model;
    size_t statement_count = model->tick.count;
    for (int32_t agent = 0; agent < model->agent_count; agent++)
        statement_count += model->agents[agent]->tick.count;
    return statement_count == 0 && !domain->stepper->reads_clock;
}

/* Gives whether the goal is reached. A tree whose sequence fails passes once and starts afresh. */
static bool run_from(Run *run, uint32_t state, uint32_t limit, GByteArray *string)
{
    const uint32_t *rows = run->chart->rows;
    int pass_limit = stands_still(run->chart->graph->domain) ? 2 : 1;
    run->state = state;
    run->cost = 0;
    run->string = g_byte_array_set_size(string, 0);
    if (run->program != NULL)
        btq_program_start(run->program, run->memory, 0);
    for (int passes = 0; passes < pass_limit && string->len < limit && run->state != NO_STATE &&
                         rows[run->state] < ROW_STUCK;) {
        guint before = string->len;
        run_tick(run);
        passes = string->len == before ? passes + 1 : 0;
    }
    return run->state != NO_STATE && rows[run->state] == ROW_GOAL;
}

static bool perform_on_chart(const Teacher *teacher, const BtqProgram *program, size_t count,
                             uint32_t limit, GPtrArray *strings, GError **error G_GNUC_UNUSED)
{
    Run run = run_new(teacher->chart, program);
    for (size_t i = 0; i < count; i++)
        run_from(&run, g_array_index(teacher->chart->starts, Start, i).state, limit,
                 strings->pdata[i]);
    g_free(run.memory);
    return true;
}

Audit chart_audit_program(const Chart *chart, const BtqProgram *program)
{
    Audit audit = {0};
    Run run = run_new(chart, program);
    g_autoptr(GByteArray) string = g_byte_array_new();
    for (guint i = 0; i < chart->starts->len; i++) {
        Start start = g_array_index(chart->starts, Start, i);
        uint32_t limit = PATIENCE_FACTOR * chart->remaining[start.state].steps + PATIENCE_STEPS;
        bool is_reached = run_from(&run, start.state, limit, string);
        audit_add(&audit, chart, start, is_reached ? run.cost : INFINITY, string->len);
    }
    g_free(run.memory);
    audit_finish(&audit);
    return audit;
}

void teacher_from_chart(Teacher *teacher, const Chart *chart, size_t start_limit)
{
    size_t count = MIN(chart->starts->len, start_limit);
    *teacher = (Teacher){.interface = chart->interface,
                         .solutions = strings_new(count),
                         .weights = g_new(double, count),
                         .perform = perform_on_chart,
                         .chart = chart};
    for (size_t i = 0; i < count; i++) {
        Start start = g_array_index(chart->starts, Start, i);
        teacher->weights[i] = start.weight;
        for (uint32_t state = start.state; chart->remaining[state].steps > 0;) {
            uint32_t action = chart->remaining[state].state;
            string_add(teacher->solutions->pdata[i], (int32_t)action);
            state = edge_state(graph_edges(chart->graph, state)[action]);
        }
    }
}

typedef struct {
    int32_t seat;
    void *const *string; /* moves on with each episode */
} Recorder;

static void record_move(void *user, const BtqMove *move, BtqStatus status)
{
    const Recorder *recorder = user;
    if (move->seat == recorder->seat && status != BTQ_FAILURE && !move->is_committed)
        string_add(*recorder->string, move->action);
}

static void record_end(void *user, uint64_t episode G_GNUC_UNUSED,
                       const BtqOutcome *outcome G_GNUC_UNUSED)
{
    ((Recorder *)user)->string++;
}

static bool record_play(const Teacher *teacher, const BtqPlayer *players, size_t count,
                        uint32_t limit, GPtrArray *strings, GError **error)
{
    for (size_t i = 0; i < count; i++)
        g_byte_array_set_size(strings->pdata[i], 0);
    Recorder recorder = {teacher->seat, strings->pdata};
    BtqObserver observer = {
        .after_action = record_move, .episode_over = record_end, .user = &recorder};
    g_autofree BtqOutcome *outcomes = g_new(BtqOutcome, count);
    BtqMatch match = {.players = players,
                      .seed = teacher->seed,
                      .first_episode = BTQ_SEARCH_EPISODES,
                      .episode_count = (uint32_t)count,
                      .tick_limit = (int32_t)limit,
                      .outcomes = outcomes,
                      .observer = &observer};
    return simulator_play(teacher->simulator, &match, 1, error);
}

static bool perform_in_game(const Teacher *teacher, const BtqProgram *program, size_t count,
                            uint32_t limit, GPtrArray *strings, GError **error)
{
    g_autofree BtqPlayer *players = g_new(BtqPlayer, teacher->seat_count);
    memcpy(players, teacher->players, (size_t)teacher->seat_count * sizeof *players);
    players[teacher->seat].kind = program != NULL ? BTQ_PLAYS_TREE : BTQ_PLAYS_RANDOM;
    players[teacher->seat].program = program;
    return record_play(teacher, players, count, limit, strings, error);
}

bool teacher_from_play(Teacher *teacher, size_t start_limit, uint32_t horizon, GError **error)
{
    teacher->solutions = strings_new(start_limit);
    teacher->weights = g_new(double, start_limit);
    teacher->perform = perform_in_game;
    for (size_t i = 0; i < start_limit; i++)
        teacher->weights[i] = 1;
    return record_play(teacher, teacher->players, start_limit, horizon, teacher->solutions, error);
}

void teacher_clear(Teacher *teacher)
{
    g_clear_pointer(&teacher->solutions, g_ptr_array_unref);
    g_clear_pointer(&teacher->weights, g_free);
}
