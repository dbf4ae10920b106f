/* Works out which trees are to be written, and in the end puts them into a file. A tree is written
 * for each table, and for each instance whose hand-written tree has holes of its own. */
#include "driver/synthesize_pupil.h"
#include "tree/bind.h"

void school_note(School *school, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!g_ptr_array_find_with_equal_func(school->notes, text, g_str_equal, NULL))
        g_ptr_array_add(school->notes, arena_string(school->arena, text, strlen(text)));
}

static const Behavior *behavior_of(const School *school, const Agent *agent)
{
    return &school->request->spec->trees->behaviors[agent->number];
}

static const Tree *find_frame(School *school, const Seat *seat)
{
    const Tree *tree = behavior_find_tree(behavior_of(school, seat->agent), "main", seat->index);
    if (tree == NULL)
        return NULL;
    bool has_holes = frame_hole_count(tree->root) > 0;
    if (has_holes && school->request->method == SYNTHESIS_SMALLEST)
        return tree;
    if (has_holes)
        school_note(school,
                    "The thesis's method writes a whole tree, so the hand-written 'tree main' of "
                    "'%s' is not in it.",
                    seat->agent->name);
    else
        school_note(school,
                    "The hand-written 'tree main' of '%s' has no 'learn;' hole, so a whole new "
                    "tree was written.",
                    seat->agent->name);
    return NULL;
}

static DecisionTable *first_advice(const School *school, const Pupil *pupil)
{
    const Interface *interface = behavior_of(school, pupil->agent)->interface;
    if (pupil->maxq == NULL)
        return decision_table_new(interface);
    const BtqTableFile *qtable = school->request->qtable;
    if (qtable != NULL)
        return decision_table_from_qtable(
            interface, &qtable->tables[pupil->maxq - school->request->maxq->tables]);
    MaxQTable maxq = *pupil->maxq;
    maxq.interface = interface;
    return decision_table_from_maxq(&maxq);
}

static bool check_frame(const School *school, const Pupil *pupil, GError **error)
{
    const Interface *interface = behavior_of(school, pupil->agent)->interface;
    Line leaf = {.test.observation = NO_TEST, .end = 1};
    Draft *drafts = ARENA_ARRAY(school->arena, Draft, pupil->hole_count);
    for (size_t hole = 0; hole < pupil->hole_count; hole++)
        drafts[hole] = (Draft){.lines = &leaf, .count = 1};
    Tree filled = {.name = "main",
                   .root = frame_fill(school->arena, pupil->frame, interface, drafts, NULL)};
    return tree_check_ships(school->request->spec->trees, &filled, error);
}

static Pupil *enroll(School *school, const Seat *seat, const MaxQTable *maxq, GError **error)
{
    const Tree *written = find_frame(school, seat);
    for (Pupil *pupil = school->pupils; pupil < school->pupils + school->pupil_count; pupil++) {
        if (pupil->agent == seat->agent && pupil->maxq == maxq && pupil->written == written)
            return pupil;
    }
    bool is_own = (maxq != NULL && maxq->instance != EVERY_INSTANCE) ||
                  (written != NULL && written->instance != EVERY_INSTANCE);
    Pupil *pupil = &school->pupils[school->pupil_count++];
    *pupil = (Pupil){
        .agent = seat->agent,
        .instance = is_own && !seat->agent->is_lone ? seat->index : EVERY_INSTANCE,
        .maxq = maxq,
        .written = written,
        .frame = written != NULL ? written->root : frame_of_one_hole(school->arena),
        .side = school->pupil_count - 1,
    };
    pupil->hole_count = frame_hole_count(pupil->frame);
    if (school->request->method == SYNTHESIS_SMALLEST)
        pupil->advice = first_advice(school, pupil);
    if (maxq != NULL && school->request->matchup_count > 0)
        pupil->choices = maxq_choices(school->arena, maxq);
    return check_frame(school, pupil, error) ? pupil : NULL;
}

static bool take_seat(School *school, int32_t number, GError **error)
{
    const SynthesisRequest *request = school->request;
    const Seat *seat = &school->model->seats[number];
    const MaxQTable *maxq =
        request->maxq != NULL ? maxq_find(request->maxq, seat->agent->name, seat->index) : NULL;
    bool learns = request->matchup_count > 0
                      ? request->matchups[0].players[number].kind == BTQ_LEARNS
                      : maxq != NULL;
    if (!learns || seat->agent->action_count == 0)
        return true;
    if (maxq == NULL && request->maxq != NULL)
        return error_set(error, ERROR_INPUT,
                         "the table has nothing for %s[%d], whose team %d learns; train with the "
                         "same --team as here",
                         seat->agent->name, seat->index, seat->team);
    school->seated[number] = enroll(school, seat, maxq, error);
    return school->seated[number] != NULL;
}

static void merge_sides(const School *school, size_t first, size_t second)
{
    for (size_t i = 0; i < school->pupil_count && first != second; i++) {
        if (school->pupils[i].side == MAX(first, second))
            school->pupils[i].side = MIN(first, second);
    }
}

static void form_sides(School *school)
{
    const Model *model = school->model;
    for (int32_t seat = 0; seat < model->seat_count; seat++) {
        for (int32_t other = 0; other < seat && school->seated[seat] != NULL; other++) {
            bool are_mates = school->request->matchup_count == 0 ||
                             model->seats[seat].team == model->seats[other].team;
            if (school->seated[other] != NULL && are_mates) {
                merge_sides(school, school->seated[seat]->side, school->seated[other]->side);
                break;
            }
        }
    }
    /* A side is so far named by its first pupil. */
    g_autofree size_t *numbers = g_new(size_t, school->pupil_count);
    g_autofree size_t *part_counts = g_new0(size_t, school->pupil_count);
    for (size_t i = 0; i < school->pupil_count; i++) {
        Pupil *pupil = &school->pupils[i];
        numbers[i] = pupil->side == i ? school->side_count++ : numbers[pupil->side];
        pupil->side = numbers[i];
        pupil->first_part = part_counts[pupil->side];
        part_counts[pupil->side] += pupil->hole_count;
    }
}

bool school_open(School *school, Arena *arena, const SynthesisRequest *request, GError **error)
{
    const Model *model = request->spec->model;
    *school = (School){
        .arena = arena,
        .request = request,
        .model = model,
        .pupils = ARENA_ARRAY(arena, Pupil, (size_t)model->seat_count),
        .seated = ARENA_ARRAY(arena, Pupil *, (size_t)model->seat_count),
        .notes = g_ptr_array_new(),
    };
    for (int32_t seat = 0; seat < model->seat_count; seat++) {
        if (!take_seat(school, seat, error))
            return false;
    }
    if (school->pupil_count == 0)
        return error_set(error, ERROR_INPUT, "no agent learns, so there is no tree to write");
    form_sides(school);
    return true;
}

void school_close(School *school)
{
    for (size_t i = 0; i < school->pupil_count; i++)
        decision_table_free(school->pupils[i].advice);
    g_clear_pointer(&school->notes, g_ptr_array_unref);
}

static void ignore_node(const Node *node G_GNUC_UNUSED, void *user G_GNUC_UNUSED)
{
}

/* The agent's new trees, and the hand-written ones that they name. */
static Behavior make_behavior(const School *school, const Agent *agent, const Interface *interface,
                              const Node *const *roots)
{
    const Behavior *written = behavior_of(school, agent);
    const Tree **trees =
        ARENA_ARRAY(school->arena, const Tree *, school->pupil_count + written->tree_count);
    g_autoptr(GHashTable) named = g_hash_table_new(NULL, NULL);
    size_t count = 0;
    for (size_t i = 0; i < school->pupil_count; i++) {
        const Pupil *pupil = &school->pupils[i];
        if (pupil->agent != agent)
            continue;
        Tree tree = {.name = "main",
                     .doc = pupil->written != NULL ? pupil->written->doc : NULL,
                     .instance = pupil->instance,
                     .root = roots[i]};
        trees[count++] = arena_copy(school->arena, &tree, 1, sizeof tree);
        node_visit(pupil->frame, named, ignore_node, NULL);
    }
    for (size_t i = 0; i < written->tree_count; i++) {
        if (g_hash_table_contains(named, written->trees[i]))
            trees[count++] = written->trees[i];
    }
    return (Behavior){interface, trees, count};
}

const TreeFile *school_file(const School *school, const Interface *const *interfaces,
                            const Node *const *roots)
{
    Behavior *behaviors = ARENA_ARRAY(school->arena, Behavior, (size_t)school->model->agent_count);
    TreeFile *file = ARENA_NEW(school->arena, TreeFile);
    file->behaviors = behaviors;
    for (int32_t i = 0; i < school->model->agent_count; i++) {
        if (interfaces[i] != NULL)
            behaviors[file->behavior_count++] =
                make_behavior(school, school->model->agents[i], interfaces[i], roots);
    }
    return file;
}

/* Sets the roots of one agent's pupils, and gives their interface; null if it has none. */
static const Interface *write_agent(const School *school, const Agent *agent, const Node **roots)
{
    const Interface *interface = NULL;
    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func((GDestroyNotify)draft_clear);
    Draft **copies = ARENA_ARRAY(school->arena, Draft *, school->pupil_count);
    for (size_t i = 0; i < school->pupil_count; i++) {
        const Pupil *pupil = &school->pupils[i];
        if (pupil->agent != agent)
            continue;
        interface = pupil->repertoire.interface;
        copies[i] = ARENA_ARRAY(school->arena, Draft, pupil->hole_count);
        for (size_t hole = 0; hole < pupil->hole_count; hole++) {
            draft_copy(&copies[i][hole], &pupil->drafts[hole]);
            g_ptr_array_add(all, &copies[i][hole]);
        }
    }
    if (interface != NULL)
        interface = edges_keep_used(school->arena, interface, (Draft *const *)all->pdata, all->len);
    for (size_t i = 0; i < school->pupil_count; i++) {
        if (copies[i] != NULL)
            roots[i] = frame_fill(school->arena, school->pupils[i].frame, interface, copies[i],
                                  school->pupils[i].shares);
    }
    return interface;
}

const TreeFile *school_write(const School *school)
{
    const Model *model = school->model;
    const Interface **interfaces =
        ARENA_ARRAY(school->arena, const Interface *, (size_t)model->agent_count);
    const Node **roots = ARENA_ARRAY(school->arena, const Node *, school->pupil_count);
    for (int32_t i = 0; i < model->agent_count; i++)
        interfaces[i] = write_agent(school, model->agents[i], roots);
    return school_file(school, interfaces, roots);
}
