/* What `btqc explain` is asked: a tree, and the NAME=VALUE words of the command line. */
#ifndef BTQC_CLI_EXPLAIN_INPUTS_H
#define BTQC_CLI_EXPLAIN_INPUTS_H

#include "driver/session.h"

typedef struct {
    const Interface *interface;
    const Tree *tree;
    BtqValue inputs[OBSERVATION_LIMIT];
    uint64_t given; /* a bit for each observation */
} Question;

/* `tree_name` may be null; `words` ends with a null. Fails unless they give every observation that
 * the tree reads. */
bool question_read(const Session *session, const TreeFile *file, const char *tree_name,
                   const char *const *words, Question *question, GError **error);

#endif
