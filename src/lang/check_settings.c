/* The `episode` block and the `train` blocks. */
#include <string.h>

#include "lang/checker.h"

enum { DEFAULT_TICKS = 1000 };

/* The place of the setting's name among `names`, or -1 after an error. */
static int find_setting(Checker *checker, const Syntax *setting, const char *const *names,
                        int count, const char *block)
{
    Suggestion suggestion = {.written = setting->name.text};
    g_autoptr(GString) list = g_string_new(NULL);
    for (int index = 0; index < count; index++) {
        if (strcmp(names[index], setting->name.text) == 0)
            return index;
        suggestion_offer(&suggestion, names[index]);
        g_string_append_printf(list, "%s%s", index > 0 ? ", " : "", names[index]);
    }
    ERROR_AT(checker, setting->name.span, "'%s' has no setting '%s'", block, setting->name.text);
    HELP(checker, "its settings are %s", list->str);
    help_with_suggestion(checker, &suggestion);
    return -1;
}

static const char *word_of(const Syntax *value)
{
    return value->kind == SYNTAX_NAME ? value->name.text : "";
}

static void check_episode(Checker *checker, const Syntax *block)
{
    static const char *const names[] = {"ticks", "order"};
    const Syntax *given[G_N_ELEMENTS(names)] = {NULL};
    Model *model = checker->model;
    FOR_EACH_ITEM (setting, block) {
        if (setting->kind == SYNTAX_TEAM_SETTING) {
            ERROR_AT(checker, setting->span, "a team's player is set in a 'train' block");
            continue;
        }
        int index = find_setting(checker, setting, names, G_N_ELEMENTS(names), "episode");
        const Syntax *value = setting->parts[0];
        if (index < 0 || !claim_once(checker, &given[index], setting, names[index]))
            continue;
        if (index == 0) {
            check_integer(checker, value, "'ticks'", 1, INT32_MAX, &model->ticks);
            continue;
        }
        model->is_shuffled = strcmp(word_of(value), "shuffled") == 0;
        if (!model->is_shuffled && strcmp(word_of(value), "fixed") != 0)
            ERROR_AT(checker, value->span, "'order' must be 'fixed' or 'shuffled'");
    }
}

/* A literal is read in full precision, so that `steps` can pass what an int or a float holds. */
static bool check_setting_number(Checker *checker, const Syntax *syntax, double *number)
{
    if (syntax->kind != SYNTAX_INTEGER && syntax->kind != SYNTAX_FLOAT)
        return check_number(checker, syntax, NULL, "a setting", number);
    *number = g_ascii_strtod(syntax->name.text, NULL);
    return true;
}

static void check_setting(Checker *checker, const Syntax *value, Setting setting,
                          TrainingSettings *settings)
{
    const char *takes = NULL;
    bool is_range = syntax_is_range(value);
    double first = 0;
    double last = 0;
    if (setting_takes_word(setting))
        takes = settings_set_word(settings, setting, word_of(value));
    else if (check_setting_number(checker, is_range ? value->parts[0] : value, &first) &&
             (!is_range || check_setting_number(checker, value->parts[1], &last)))
        takes = settings_set_numbers(settings, setting, first, is_range ? last : first);
    if (takes != NULL)
        ERROR_AT(checker, value->span, "'%s' must be %s", setting_name(setting), takes);
}

/* Every member that has actions to choose from needs the tree. */
static void check_team_player(Checker *checker, const Syntax *setting, int32_t team)
{
    const Model *model = checker->model;
    const char *player = setting->name.text;
    bool is_tree = strcmp(player, "random") != 0 && strcmp(player, "learn") != 0;
    bool has_members = false;
    for (const Seat *seat = model->seats; seat < model->seats + model->seat_count; seat++) {
        const AgentScope *scope = checker->agents->pdata[seat->agent->number];
        if (seat->team != team)
            continue;
        has_members = true;
        if (is_tree && seat->agent->action_count > 0 &&
            find_tree(checker, scope, player, seat->index) == NULL) {
            names_require(checker, &scope->trees, setting->name, seat->agent->name, "tree");
            return;
        }
    }
    if (!has_members && checker->diagnostics->error_count == 0) {
        ERROR_AT(checker, setting->parts[0]->span, "no agent is in team %d", team);
        HELP(checker, "an agent joins it with 'team %d;'", team);
    }
}

static TrainingSettings check_train(Checker *checker, const Syntax *block)
{
    const char *names[SETTING_COUNT];
    for (int index = 0; index < SETTING_COUNT; index++)
        names[index] = setting_name((Setting)index);
    const Syntax *given[SETTING_COUNT] = {NULL};
    const Syntax *given_teams[INSTANCE_LIMIT] = {NULL};
    TeamSetting *teams = ARENA_ARRAY(checker->arena, TeamSetting, block->item_count);
    TrainingSettings settings = {.teams = teams};
    FOR_EACH_ITEM (setting, block) {
        int32_t team = 0;
        if (setting->kind == SYNTAX_SETTING) {
            int index = find_setting(checker, setting, names, SETTING_COUNT, "train");
            if (index >= 0 && claim_once(checker, &given[index], setting, names[index]))
                check_setting(checker, syntax_ungroup(setting->parts[0]), (Setting)index,
                              &settings);
        } else if (check_integer(checker, setting->parts[0], "a team's number", 0,
                                 INSTANCE_LIMIT - 1, &team) &&
                   claim_once(checker, &given_teams[team], setting,
                              arena_printf(checker->scratch, "team %d", team))) {
            check_team_player(checker, setting, team);
            teams[settings.team_count++] =
                (TeamSetting){team, setting->name.text, setting->name.span};
        }
    }
    return settings;
}

void check_settings(Checker *checker, const Syntax *declarations)
{
    Model *model = checker->model;
    g_autoptr(GArray) profiles = g_array_new(FALSE, FALSE, sizeof(Profile));
    const Syntax *episode = NULL;
    const Syntax *train = NULL;
    model->ticks = DEFAULT_TICKS;
    for (const Syntax *block = declarations; block != NULL; block = block->next) {
        if (block->kind == SYNTAX_EPISODE && claim_once(checker, &episode, block, "episode"))
            check_episode(checker, block);
        if (block->kind != SYNTAX_TRAIN)
            continue;
        if (block->name.text == NULL && claim_once(checker, &train, block, "train"))
            model->settings = check_train(checker, block);
        if (block->name.text != NULL && names_add(checker, &model->profiles, block->name) != NULL) {
            Profile profile = {block->name.text, check_train(checker, block)};
            g_array_append_val(profiles, profile);
        }
    }
    model->profiles = arena_copy(checker->arena, profiles->data, profiles->len, sizeof(Profile));
    model->profile_count = profiles->len;
}
