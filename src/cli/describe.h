/* Results that several commands report, each as text and as JSON. */
#ifndef BTQC_CLI_DESCRIBE_H
#define BTQC_CLI_DESCRIBE_H

#include "base/plural.h"
#include "cli/command.h"

/* "12.3 +/- 0.4", or for a win rate "61.0% +/- 2.1%", to as many places as the margin deserves. */
NumberText estimate_text(double value, double margin, bool is_rate);

void describe_training(const Training *training, GString *text, cJSON *json);
void describe_coverage(const Training *training, GString *text, cJSON *json);
void describe_log_checks(const GArray *checks, Report *report);
void describe_evaluation(const Evaluation *evaluation, cJSON *json);

/* `trees`: the name and the measures of each. */
void describe_tree_measures(const TreeFile *file, cJSON *json);

/* The trees, the sizes that could have been had, and how well they play. */
void describe_tree_result(const Session *session, const TreeResult *result, Report *report);

/* A warning, if the comparison found that the rewards mislead. */
void describe_rewards(const Session *session, const Comparison *comparison, cJSON *json);

/* Null paths are left out. */
void describe_files(const char *const *paths, size_t count, Report *report);

#endif
