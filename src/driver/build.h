/* The main job, from a spec to native guards, and its second half alone: from tables to a tree
 * file. What is compiled and scored is the tree as it was written and read back. */
#ifndef BTQC_DRIVER_BUILD_H
#define BTQC_DRIVER_BUILD_H

#include "driver/compare.h"
#include "driver/matchups.h"
#include "driver/outputs.h"
#include "driver/train.h"

typedef struct {
    const char *path;
    bool force;
    SynthesisMethod method;
    SynthesisGoal goal;
    Variety variety;
    const char *report_path; /* null for no report */
} TreeRequest;

typedef struct {
    Synthesis synthesis;
    const TreeFile *written;
    bool was_played; /* false for a spec that only the host game can play */
    Comparison comparison;
} TreeResult;

bool build_trees_from_file(const Session *session, const char *spec_path, const char *table_path,
                           const TreeRequest *request, TreeResult *result, GError **error);

typedef struct {
    TrainRequest training;
    TreeRequest trees;
    Export guards;
} BuildRequest;

/* The caller clears `training`, also on failure. */
bool build_all(const Session *session, const char *spec_path, const BuildRequest *request,
               Training *training, TreeResult *result, GError **error);

#endif
