/* What each training setting takes, in one table that serves `train` blocks and flags alike. */
#include "lang/settings.h"

#include <math.h>
#include <string.h>

typedef struct {
    const char *name;
    const char *takes;
    double least, most;
    bool is_whole;
    const char *words[2]; /* for false and for true */
} SettingRule;

static const SettingRule rules[SETTING_COUNT] = {
    [SETTING_STEPS] = {"steps", "a whole number from 1 to 1e15", 1, 1e15, true, {NULL}},
    [SETTING_EPISODES] = {"episodes", "a whole number from 1 to 1e15", 1, 1e15, true, {NULL}},
    [SETTING_ALPHA] = {"alpha", "a number above 0 and at most 1", 1e-30, 1, false, {NULL}},
    [SETTING_GAMMA] = {"gamma", "a number from 0 to 1", 0, 1, false, {NULL}},
    [SETTING_EPSILON] =
        {"epsilon", "a number from 0 to 1, or two of them as in 1.0..0.05", 0, 1, false, {NULL}},
    [SETTING_EXPLORATION] = {"exploration", "'epsilon' or 'ucb'", .words = {"epsilon", "ucb"}},
    [SETTING_TABLES] = {"tables", "'shared' or 'separate'", .words = {"shared", "separate"}},
    [SETTING_PRETRAIN] = {"pretrain", "a whole number from 0 to 1,000,000", 0, 1e6, true, {NULL}},
    [SETTING_TRANSFER] = {"transfer", "'always' or 'winning'", .words = {"always", "winning"}},
    [SETTING_TRANSFER_CHANCE] = {"transfer_chance", "a number from 0 to 1", 0, 1, false, {NULL}},
};

const char *setting_name(Setting setting)
{
    return rules[setting].name;
}

bool setting_takes_word(Setting setting)
{
    return rules[setting].words[0] != NULL;
}

/* Copies the fields that hold one setting. */
static void take(TrainingSettings *settings, Setting setting, const TrainingSettings *from)
{
    settings->is_given[setting] = true;
    switch (setting) {
    case SETTING_STEPS:
        settings->steps = from->steps;
        break;
    case SETTING_EPISODES:
        settings->episodes = from->episodes;
        break;
    case SETTING_ALPHA:
        settings->alpha = from->alpha;
        break;
    case SETTING_GAMMA:
        settings->gamma = from->gamma;
        break;
    case SETTING_EPSILON:
        settings->first_epsilon = from->first_epsilon;
        settings->last_epsilon = from->last_epsilon;
        break;
    case SETTING_EXPLORATION:
        settings->uses_ucb = from->uses_ucb;
        break;
    case SETTING_TABLES:
        settings->has_separate_tables = from->has_separate_tables;
        break;
    case SETTING_PRETRAIN:
        settings->pretrain = from->pretrain;
        break;
    case SETTING_TRANSFER:
        settings->transfers_only_wins = from->transfers_only_wins;
        break;
    default:
        settings->transfer_chance = from->transfer_chance;
    }
}

static bool allows(const SettingRule *rule, double number)
{
    return number >= rule->least && number <= rule->most &&
           (!rule->is_whole || floor(number) == number);
}

const char *settings_set_numbers(TrainingSettings *settings, Setting setting, double first,
                                 double last)
{
    const SettingRule *rule = &rules[setting];
    if (setting_takes_word(setting) || !allows(rule, first) || !allows(rule, last) ||
        (first != last && setting != SETTING_EPSILON))
        return rule->takes;
    TrainingSettings each = {.steps = (uint64_t)first,
                             .episodes = (uint64_t)first,
                             .alpha = (float)first,
                             .gamma = (float)first,
                             .first_epsilon = (float)first,
                             .last_epsilon = (float)last,
                             .pretrain = (uint32_t)(uint64_t)first,
                             .transfer_chance = (float)first};
    take(settings, setting, &each);
    return NULL;
}

const char *settings_set_word(TrainingSettings *settings, Setting setting, const char *word)
{
    const SettingRule *rule = &rules[setting];
    bool is_second = g_strcmp0(word, rule->words[1]) == 0;
    if (!setting_takes_word(setting) || (!is_second && strcmp(word, rule->words[0]) != 0))
        return rule->takes;
    TrainingSettings each = {
        .uses_ucb = is_second, .has_separate_tables = is_second, .transfers_only_wins = is_second};
    take(settings, setting, &each);
    return NULL;
}

/* A NaN, which no setting takes, if the text is not a decimal number. */
static double parse_number(const char *text)
{
    g_auto(GStrv) groups = g_strsplit(text, "_", -1);
    g_autofree char *digits = g_strstrip(g_strjoinv("", groups));
    char *end = NULL;
    double number = g_ascii_strtod(digits, &end);
    return end == digits || *end != '\0' || strpbrk(digits, "xX") != NULL ? NAN : number;
}

bool settings_parse(TrainingSettings *settings, Setting setting, const char *text, GError **error)
{
    const char *dots = strstr(text, "..");
    g_autofree char *first = g_strndup(text, dots != NULL ? (size_t)(dots - text) : strlen(text));
    const char *takes = setting_takes_word(setting)
                            ? settings_set_word(settings, setting, text)
                            : settings_set_numbers(settings, setting, parse_number(first),
                                                   parse_number(dots != NULL ? dots + 2 : first));
    return takes == NULL || error_set(error, ERROR_USAGE, "%s must be %s, not '%s'",
                                      setting_name(setting), takes, text);
}

static bool names_team(const TrainingSettings *settings, int32_t team)
{
    for (size_t index = 0; index < settings->team_count; index++) {
        if (settings->teams[index].team == team)
            return true;
    }
    return false;
}

TrainingSettings settings_overlay(Arena *arena, const TrainingSettings *under,
                                  const TrainingSettings *over)
{
    TrainingSettings settings = *under;
    if (over->is_given[SETTING_STEPS] || over->is_given[SETTING_EPISODES]) {
        settings.is_given[SETTING_STEPS] = settings.is_given[SETTING_EPISODES] = false;
        settings.steps = settings.episodes = 0;
    }
    for (int setting = 0; setting < SETTING_COUNT; setting++) {
        if (over->is_given[setting])
            take(&settings, (Setting)setting, over);
    }
    TeamSetting *teams = ARENA_ARRAY(arena, TeamSetting, under->team_count + over->team_count);
    settings.teams = teams;
    settings.team_count = 0;
    for (size_t index = 0; index < under->team_count; index++) {
        if (!names_team(over, under->teams[index].team))
            teams[settings.team_count++] = under->teams[index];
    }
    for (size_t index = 0; index < over->team_count; index++)
        teams[settings.team_count++] = over->teams[index];
    return settings;
}
