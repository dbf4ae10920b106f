/* The genetic algorithm. The paper leaves selection open; here parents win tournaments. */
#include "plan/evolve.h"

#include <math.h>
#include <string.h>

#include "plan/genome.h"
#include "tree/bytecode.h"

enum { TOURNAMENT = 4, CHECKED_STARTS = 2000, CLEANING_FACTOR = 4 };

/* A tree of this many nodes is still readable, and fits an agent's default memory. */
enum { GENE_LIMIT = 64 };

typedef struct {
    GArray *genome;
    double distance;
} Individual;

typedef struct {
    const Teacher *teacher;
    const EvolveSettings *settings;
    const SynthesisGoal *goal;
    Nature nature;
    size_t simulation_count, size_limit;
    uint32_t limit; /* of a run's actions */
    GPtrArray *strings;
    GError *error; /* once it is set nothing more is played */
} Trial;

EvolveSettings evolve_defaults(void)
{
    return (EvolveSettings){.simulations = 200,
                            .ngram_length = 2,
                            .ngram_count = 25,
                            .population = 300,
                            .generations = 10,
                            .horizon = 24,
                            .crossover_rate = 0.5,
                            .mutation_rate = 0.15,
                            .condition_rate = 0.35,
                            .elite_share = 0.02};
}

size_t evolve_start_count(const EvolveSettings *settings)
{
    return MAX(settings->simulations, CHECKED_STARTS);
}

/* A null genome plays at random. */
static void perform(Trial *trial, const GArray *genome, size_t count, uint32_t limit,
                    GPtrArray *strings)
{
    const Teacher *teacher = trial->teacher;
    if (trial->error == NULL && progress_is_interrupted(trial->goal->progress))
        error_set(&trial->error, ERROR_INTERRUPTED, "interrupted");
    if (trial->error != NULL)
        return;
    g_autoptr(Arena) arena = arena_new();
    const BtqProgram *program = NULL;
    if (genome != NULL)
        program = bytecode_from_tree(arena, teacher->interface,
                                     genome_tree(arena, teacher->interface, genome), &trial->error);
    if (trial->error == NULL)
        teacher->perform(teacher, program, count, limit, strings, &trial->error);
}

static double mean_distance(Trial *trial, const GArray *genome, size_t count)
{
    const Teacher *teacher = trial->teacher;
    perform(trial, genome, count, trial->limit, trial->strings);
    double sum = 0;
    double weight = 0;
    for (size_t i = 0; i < count && trial->error == NULL; i++) {
        sum += teacher->weights[i] * sequence_distance(teacher->solutions->pdata[i],
                                                       trial->strings->pdata[i], trial->limit);
        weight += teacher->weights[i];
    }
    return trial->error == NULL ? sum / weight : 0;
}

static Individual individual_of(Trial *trial, GArray *genome)
{
    return (Individual){genome, mean_distance(trial, genome, trial->simulation_count)};
}

static void individual_clear(void *individual)
{
    g_array_unref(((Individual *)individual)->genome);
}

static int compare_individuals(const void *first, const void *second)
{
    const Individual *left = first;
    const Individual *right = second;
    return (left->distance > right->distance) - (left->distance < right->distance);
}

static GArray *population_new(void)
{
    GArray *population = g_array_new(false, false, sizeof(Individual));
    g_array_set_clear_func(population, individual_clear);
    return population;
}

static bool happens(Trial *trial, double rate)
{
    return btq_random_fraction(&trial->nature.random) < rate;
}

/* The population is sorted, so the lowest place wins. */
static Individual draw_parent(Trial *trial, const GArray *population)
{
    guint place = population->len;
    for (int i = 0; i < TOURNAMENT; i++) {
        guint rival = btq_random_below(&trial->nature.random, population->len);
        place = MIN(place, rival);
    }
    return g_array_index(population, Individual, place);
}

static Individual share(Individual individual)
{
    g_array_ref(individual.genome);
    return individual;
}

static Individual breed(Trial *trial, const GArray *population)
{
    const EvolveSettings *settings = trial->settings;
    Individual parent = draw_parent(trial, population);
    bool is_crossed = happens(trial, settings->crossover_rate);
    bool is_mutated = happens(trial, settings->mutation_rate);
    if (!is_crossed && !is_mutated)
        return share(parent);
    g_autoptr(GArray) genome = g_array_copy(parent.genome);
    if (is_crossed)
        genome_cross(&trial->nature, genome, draw_parent(trial, population).genome);
    if (is_mutated && happens(trial, settings->condition_rate))
        genome_mutate_conditions(&trial->nature, genome);
    else if (is_mutated)
        genome_mutate_node(&trial->nature, genome);
    if (genome->len > GENE_LIMIT || genome_size(genome) > trial->size_limit)
        return share(parent);
    return individual_of(trial, g_steal_pointer(&genome));
}

static GArray *next_generation(Trial *trial, const GArray *population)
{
    GArray *next = population_new();
    double elite_count = ceil(trial->settings->elite_share * population->len - 1e-9);
    for (guint i = 0; i < population->len; i++) {
        Individual child = i < elite_count ? share(g_array_index(population, Individual, i))
                                           : breed(trial, population);
        g_array_append_val(next, child);
    }
    return next;
}

/* Gives the best genome of the last generation. */
static GArray *run_generations(Trial *trial, const NgramModel *model, double *history)
{
    g_autoptr(GArray) population = population_new();
    for (uint64_t i = 0; i < trial->settings->population; i++) {
        Individual founder =
            individual_of(trial, genome_greedy(&trial->nature, model, trial->size_limit));
        g_array_append_val(population, founder);
    }
    for (uint64_t generation = 0;; generation++) {
        g_array_sort(population, compare_individuals);
        history[generation] = g_array_index(population, Individual, 0).distance;
        if (generation == trial->settings->generations || trial->error != NULL)
            return g_array_ref(g_array_index(population, Individual, 0).genome);
        g_autofree char *line = g_strdup_printf("evolving: generation %zu, distance %.3g",
                                                (size_t)generation, history[generation]);
        progress_show(trial->goal->progress, line);
        g_autoptr(GArray) parents = population;
        population = next_generation(trial, parents);
    }
}

static bool strings_are_equal(const GPtrArray *first, const GPtrArray *second)
{
    for (guint i = 0; i < first->len; i++) {
        const GByteArray *left = first->pdata[i];
        const GByteArray *right = second->pdata[i];
        if (left->len != right->len ||
            (left->len > 0 && memcmp(left->data, right->data, left->len) != 0))
            return false;
    }
    return true;
}

/* Drops every condition and node without which the tree acts just the same from all the starts,
 * and for longer than fitness looks. Takes over the genome. */
static GArray *clean_up(Trial *trial, GArray *genome)
{
    size_t count = trial->teacher->solutions->len;
    uint32_t limit = CLEANING_FACTOR * trial->limit;
    g_autoptr(GPtrArray) wanted = strings_new(count);
    perform(trial, genome, count, limit, wanted);
    for (size_t cut = 0, idle = 0; idle < genome_cut_count(genome) && trial->error == NULL;) {
        g_autoptr(GArray) smaller = genome_cut(genome, cut % genome_cut_count(genome));
        if (smaller != NULL)
            perform(trial, smaller, count, limit, trial->strings);
        if (smaller == NULL || !strings_are_equal(wanted, trial->strings)) {
            cut++;
            idle++;
            continue;
        }
        g_array_unref(genome);
        genome = g_steal_pointer(&smaller);
        idle = 0;
    }
    return genome;
}

/* On a chart a run is cut off at the longest plan, so a tree that loops is not lost to evolution.
 */
static uint32_t run_limit(const Teacher *teacher, const EvolveSettings *settings)
{
    guint longest = 0;
    for (guint i = 0; i < teacher->solutions->len; i++)
        longest = MAX(longest, ((const GByteArray *)teacher->solutions->pdata[i])->len);
    return (uint32_t)(teacher->chart != NULL ? MIN(longest, settings->horizon) : settings->horizon);
}

bool evolve(Arena *arena, const Teacher *teacher, const EvolveSettings *settings,
            const SynthesisGoal *goal, Evolution *evolution, GError **error)
{
    size_t start_count = teacher->solutions->len;
    Repertoire repertoire = repertoire_new(arena, teacher->interface);
    g_autoptr(GPtrArray) strings = strings_new(start_count);
    Trial trial = {
        .teacher = teacher,
        .settings = settings,
        .goal = goal,
        .nature = {&repertoire, btq_random_start(goal->seed, BTQ_STREAM_SEARCH, 3)},
        .simulation_count = MIN(settings->simulations, start_count),
        .size_limit = goal->max_size > 0 ? goal->max_size : GENE_LIMIT,
        .limit = run_limit(teacher, settings),
        .strings = strings,
    };
    NgramModel model = ngram_model(arena, (GByteArray *const *)teacher->solutions->pdata,
                                   teacher->weights, trial.simulation_count,
                                   (uint32_t)settings->ngram_length, settings->ngram_count);
    if (model.count == 0)
        return error_set(error, ERROR_INPUT, "the teacher takes no action that succeeds");
    double *history = ARENA_ARRAY(arena, double, settings->generations + 1);
    g_autoptr(GArray) best = run_generations(&trial, &model, history);
    g_autoptr(GArray) clean = clean_up(&trial, g_array_copy(best));
    size_t dropped_tests = genome_test_count(best) - genome_test_count(clean);
    *evolution = (Evolution){
        .root = genome_tree(arena, teacher->interface, clean),
        .model = model,
        .simulation_count = trial.simulation_count,
        .history = history,
        .start_count = start_count,
        .dropped_tests = dropped_tests,
        .dropped_actions = genome_size(best) - genome_size(clean) - dropped_tests,
    };
    evolution->distance = mean_distance(&trial, clean, start_count);
    evolution->random_distance = mean_distance(&trial, NULL, start_count);
    if (trial.error != NULL)
        g_propagate_error(error, trial.error);
    return trial.error == NULL;
}
