/* The one reader of logs of play: CSV with a row for each decision. It streams. Columns, actions
 * and members are matched by name exactly, or else in any letter case, or else by name_from_text.
 */
#ifndef BTQC_POLICY_LOG_H
#define BTQC_POLICY_LOG_H

#include "base/csv.h"
#include "policy/interface.h"

typedef enum { LOG_GOES_ON, LOG_ENDS, LOG_IS_CUT } LogOutcome;

typedef struct {
    size_t kind;      /* a place among the interfaces that the reader was given */
    int32_t instance; /* from an `agent` such as "soldier[2]"; otherwise EVERY_INSTANCE */
    /* One agent's rows in one episode, which may lie among others. They are numbered from 0 as they
     * begin, and a row with an outcome is the last of its own. */
    size_t trajectory;
    BtqValue inputs[OBSERVATION_LIMIT]; /* within their ranges, and not NaN */
    int32_t action;
    double time;   /* NaN if there is no such column */
    double reward; /* 0 if there is none */
    LogOutcome outcome;
} LogRow;

typedef struct LogReader LogReader;

/* A row is for the interface whose name its `agent` starts with. If there is none, such as for a
 * player's name, it is for the only one whose observations the log has. The interfaces must outlive
 * the reader. */
LogReader *log_open(const char *path, const Interface *const *interfaces, size_t count,
                    GError **error);
void log_close(LogReader *log);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LogReader, log_close)

/* From now on only the rows of this agent are read: see log_agent_is. The name must last. */
void log_select_agent(LogReader *log, const char *name);

/* From now on an action that the interface lacks is read as NO_ACTION. */
void log_allow_other_actions(LogReader *log);

/* "soldier", "soldier[2]", "Soldier 2" and "soldier_7f" are all a soldier. */
bool log_agent_is(const char *agent, const char *name);

/* The action that a log's word names, or NO_ACTION. */
int32_t log_find_action(const Interface *interface, const char *word);

/* Good until the next call. Null at the end, and at a bad row, which sets `error` (so that must not
 * be null). */
const LogRow *log_next(LogReader *log, GError **error);

/* The file at the current row, for other columns and for csv_reader_fail. */
CsvReader *log_csv(const LogReader *log);

/* A field as a raw input: a number, true or false, or the name of a member or a bucket. */
bool log_read_input(CsvReader *csv, int column, const Observation *observation, BtqValue *input,
                    GError **error);

#endif
