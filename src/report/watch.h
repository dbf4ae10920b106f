/* A replay as text, a frame at a time. */
#ifndef BTQC_REPORT_WATCH_H
#define BTQC_REPORT_WATCH_H

#include "report/recording.h"

typedef struct Watch Watch;

Watch *watch_new(Arena *arena, const Recording *replay);

/* The map, the state and the moves. A map is shrunk until it fits `columns` by `rows`. */
void watch_print_frame(GString *out, const Watch *watch, size_t number, int columns, int rows);

#endif
