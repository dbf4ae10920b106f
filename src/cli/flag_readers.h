/* Turning a flag's text into its value. Numbers are decimal, and nothing may follow them. */
#ifndef BTQC_CLI_FLAG_READERS_H
#define BTQC_CLI_FLAG_READERS_H

#include "cli/flags.h"

typedef bool FlagReader(const Flag *flag, const char *text, Arguments *arguments, GError **error);

/* These fill in the field at the flag's `place`. A list grows with each use of its flag. */
FlagReader flag_read_switch, flag_read_text, flag_read_list, flag_read_assignment;

/* This reads the Setting that is its `place`. */
FlagReader flag_read_setting;

FlagReader flag_read_seed, flag_read_jobs, flag_read_link, flag_read_link_timeout, flag_read_team,
    flag_read_method, flag_read_tolerance, flag_read_max_size, flag_read_aim, flag_read_effort,
    flag_read_emit, flag_read_memory, flag_read_episodes, flag_read_minimum;

/* For a command's own readers. The first is always false: "--jobs takes WANTED, not 'TEXT'". */
bool flag_refuse(const Flag *flag, const char *text, const char *wanted, GError **error);
bool flag_read_whole(const Flag *flag, const char *text, uint64_t least, uint64_t most,
                     uint64_t *value, GError **error);
bool flag_read_real(const Flag *flag, const char *text, double *value, GError **error);

/* A finite decimal number. */
bool flag_parse_real(const char *text, double *value);

#endif
