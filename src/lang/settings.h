/* Training settings, as a `train` block or the command line gives them. */
#ifndef BTQC_LANG_SETTINGS_H
#define BTQC_LANG_SETTINGS_H

#include "base/source.h"

typedef enum {
    SETTING_STEPS,
    SETTING_EPISODES,
    SETTING_ALPHA,
    SETTING_GAMMA,
    SETTING_EPSILON,
    SETTING_EXPLORATION,
    SETTING_TABLES,
    SETTING_PRETRAIN,
    SETTING_TRANSFER,
    SETTING_TRANSFER_CHANCE,
    SETTING_COUNT
} Setting;

typedef struct {
    int32_t team;
    const char *player; /* "random", "learn" or a tree's name; from a flag, also a file */
    Span span;
} TeamSetting;

typedef struct {
    bool is_given[SETTING_COUNT];
    uint64_t steps;
    uint64_t episodes;
    float alpha;
    float gamma;
    float first_epsilon, last_epsilon;
    bool uses_ucb;
    bool has_separate_tables;
    uint32_t pretrain;
    bool transfers_only_wins;
    float transfer_chance;
    const TeamSetting *teams;
    size_t team_count;
} TrainingSettings;

/* As in a `train` block: "transfer_chance". */
const char *setting_name(Setting setting);

/* These two give null, or else what the setting takes: "a number from 0 to 1". `first` and `last`
 * are equal unless a range was written. */
const char *settings_set_numbers(TrainingSettings *settings, Setting setting, double first,
                                 double last);
const char *settings_set_word(TrainingSettings *settings, Setting setting, const char *word);

bool setting_takes_word(Setting setting);

/* Sets one from a flag's text, by the same rules as in a `train` block. */
bool settings_parse(TrainingSettings *settings, Setting setting, const char *text, GError **error);

/* `under` with whatever `over` gives laid on it. A length in `over`, in steps or in episodes,
 * replaces both of `under`'s. */
TrainingSettings settings_overlay(Arena *arena, const TrainingSettings *under,
                                  const TrainingSettings *over);

#endif
