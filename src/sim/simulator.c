/* Loading a simulator, and telling of its run-time errors. */
#include <dlfcn.h>
#include <inttypes.h>
#include <string.h>

#include "sim/cache.h"
#include "sim/generate.h"
#include "sim/linked.h"
#include "sim/world.h"

enum { THREAD_LIMIT = 1024 };

static bool has_extern_functions(const Model *model)
{
    for (size_t index = 0; index < model->function_count; index++) {
        if (model->functions[index]->is_extern)
            return true;
    }
    return false;
}

static BtqGame *create_game(const void *user)
{
    const Simulator *simulator = user;
    if (simulator->is_linked)
        return linked_create(simulator);
    const Progress *progress = simulator->progress;
    BtqServices services = {btq_program_start, btq_program_tick,
                            progress != NULL ? progress->interrupted : NULL, NULL};
    return simulator->code->create(&services);
}

/* Only a function that the spec calls has to be there. */
static bool check_symbols(const Model *model, const char *source, void *library, GError **error)
{
    g_autoptr(Diagnostics) diagnostics = diagnostics_new(model->source);
    for (size_t index = 0; index < model->function_count; index++) {
        const Function *function = model->functions[index];
        g_autofree char *binding = g_strdup_printf("BTQ_SYMBOL(\"%s\")", function->name);
        if (!function->is_extern || strstr(source, binding) == NULL ||
            dlsym(library, function->name) != NULL)
            continue;
        diagnostics_error(diagnostics, function->span,
                          "undefined symbol: no linked file defines '%s'", function->name);
        diagnostics_help(
            diagnostics,
            "name the game's code with --link FILE; in C++ declare the function extern \"C\"");
    }
    return diagnostics_pass(diagnostics, error);
}

Simulator *simulator_load(const Spec *spec, const SimulatorOptions *options, GError **error)
{
    if (!spec_check_playable(spec, error))
        return NULL;
    progress_show(options->progress, "building the simulator");
    g_autofree char *source = generate_simulator(spec, CACHE_SOURCE_NAME, error);
    void *library = source == NULL ? NULL : cache_load(source, options->link_files, error);
    if (library == NULL)
        return NULL;
    g_autoptr(Simulator) simulator = g_new0(Simulator, 1);
    simulator->spec = *spec;
    simulator->library = library;
    simulator->progress = options->progress;
    simulator->code = dlsym(library, "btq_simulator");
    if (simulator->code == NULL || simulator->code->abi_version != BTQ_ABI_VERSION) {
        error_set(error, ERROR_INPUT,
                  "the simulator does not export 'btq_simulator'; check CFLAGS");
        return NULL;
    }
    if (!check_symbols(spec->model, source, library, error))
        return NULL;
    g_autoptr(Arena) arena = arena_new();
    g_assert(world_layout(arena, spec->model).bytes == simulator->code->world_bytes);
    simulator->is_linked = has_extern_functions(spec->model);
    simulator->hang_seconds =
        options->hang_seconds > 0 ? options->hang_seconds : DEFAULT_HANG_SECONDS;
    simulator->thread_count = (size_t)CLAMP(options->thread_count, 1, THREAD_LIMIT);
    GameSource games = {create_game,
                        simulator->is_linked ? linked_destroy : simulator->code->destroy, simulator,
                        simulator->code->stack_bytes};
    simulator->workers = workers_new(games, (int)simulator->thread_count);
    return g_steal_pointer(&simulator);
}

void simulator_free(Simulator *simulator)
{
    if (simulator == NULL)
        return;
    workers_free(simulator->workers);
    dlclose(simulator->library);
    g_free(simulator);
}

Span simulator_place(const Simulator *simulator, uint32_t place)
{
    return (Span){simulator->code->places[place].offset, simulator->code->places[place].length};
}

bool simulator_fail(const Simulator *simulator, const BtqFault *fault, GError **error)
{
    static const char *const uses[] = {"", "training ", "checkpoint ", "search "};
    g_autoptr(Diagnostics) diagnostics = diagnostics_new(simulator->spec.model->source);
    diagnostics_error(diagnostics, simulator_place(simulator, fault->place), "%s", fault->message);
    diagnostics_help(diagnostics,
                     "this happened at tick %d of %sepisode %" PRIu64 ", with seed %" PRIu64,
                     fault->tick, uses[fault->episode / BTQ_TRAINING_EPISODES % G_N_ELEMENTS(uses)],
                     fault->episode % BTQ_TRAINING_EPISODES, fault->seed);
    return diagnostics_pass(diagnostics, error);
}
