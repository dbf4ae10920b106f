/* Synthesis with no judge: the smallest drafts that agree with their tables. */
#ifndef BTQC_SYNTH_AGREE_H
#define BTQC_SYNTH_AGREE_H

#include "synth/problem.h"

/* The objective is the share of the tables' weight that gets a best action. Unless the goal has a
 * tolerance or a size limit, the chosen solution agrees in every row. */
GArray *agree_with_tables(const Problem *problem);

#endif
