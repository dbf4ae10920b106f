/* Standard error: warnings, the progress line, and Ctrl-C. */
#ifndef BTQC_CLI_TERMINAL_H
#define BTQC_CLI_TERMINAL_H

#include "driver/session.h"

typedef struct {
    Progress progress;
    bool shows_line; /* a progress line is on the screen */
    gint64 shown_at;
} Terminal;

/* Routes the session's warnings here, and its progress if standard error is a terminal. */
void terminal_attach(Terminal *terminal, Session *session);

/* From now on Ctrl-C only asks the work to stop. Pressed again a while later, it ends the program.
 */
void terminal_catch_interruption(Terminal *terminal);

void terminal_clear_line(Terminal *terminal);

/* Of the terminal at a file descriptor; 80 by 24 if it does not tell. */
typedef struct {
    int columns, rows;
} TerminalSize;
TerminalSize terminal_size(int descriptor);

/* Whether the descriptor is a terminal that can move its cursor. */
bool terminal_is_capable(int descriptor);

#endif
