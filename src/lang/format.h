/* Lays source out in the standard way, as `btqc fmt` does. */
#ifndef BTQC_LANG_FORMAT_H
#define BTQC_LANG_FORMAT_H

#include "base/diagnostics.h"

/* The source of `diagnostics` with only the space between its tokens and comments changed. Null if
 * it has a syntax error; other errors do not matter. */
char *format_source(Diagnostics *diagnostics, GError **error);

#endif
