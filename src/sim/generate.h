/* A spec as C: one file, which includes the runtime and exports `btq_simulator`. */
#ifndef BTQC_SIM_GENERATE_H
#define BTQC_SIM_GENERATE_H

#include "base/embedded.h"
#include "sim/simulator.h"

/* `file_name` is what the C file will be called. */
char *generate_simulator(const Spec *spec, const char *file_name, GError **error);

/* The files of runtime/. */
extern const EmbeddedFile embedded_runtime[];

#endif
