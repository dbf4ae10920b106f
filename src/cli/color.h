/* Color. Everything else writes plain text, which is painted here by its patterns on the way out.
 */
#ifndef BTQC_CLI_COLOR_H
#define BTQC_CLI_COLOR_H

#include <stdbool.h>
#include <stdio.h>

/* In color on a terminal or with CLICOLOR_FORCE, but never with NO_COLOR. False if writing fails.
 */
bool color_write(const char *text, FILE *stream);

#endif
