#include "driver/check.h"

#include "driver/game.h"
#include "tree/analysis.h"
#include "tree/bind.h"
#include "tree/import.h"

bool check_source(const Session *session, Diagnostics *diagnostics, GError **error)
{
    Spec spec = {0};
    if (file_kind(diagnostics->source->path) == FILE_SPEC) {
        if (!load_spec_source(session, diagnostics, &spec, error))
            return false;
        spec_check_learners(&spec, &spec.model->settings, true, diagnostics);
    } else {
        spec.trees = tree_file_read(session->arena, diagnostics, session->defines, error);
        if (spec.trees == NULL || !tree_file_check_ships(spec.trees, error))
            return false;
    }
    tree_file_analyze(spec.trees, diagnostics);
    return session_report(session, diagnostics, error);
}
