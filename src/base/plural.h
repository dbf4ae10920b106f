/* Counts in sentences. */
#ifndef BTQC_BASE_PLURAL_H
#define BTQC_BASE_PLURAL_H

#include "base/numbers.h"

/* "1 step", "2,000 steps". */
NumberText count_text(double count, const char *noun);

#endif
