#include "cli/terminal.h"

#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#include "cli/color.h"

enum { REDRAW_MICROSECONDS = 100000, USUAL_COLUMNS = 80, USUAL_ROWS = 24, PATIENCE_SECONDS = 2 };

/* A signal handler can reach nothing but variables like these. */
static volatile sig_atomic_t interrupted;
static volatile time_t interrupted_at;

TerminalSize terminal_size(int descriptor)
{
    struct winsize size;
    if (ioctl(descriptor, TIOCGWINSZ, &size) != 0 || size.ws_col == 0 || size.ws_row == 0)
        return (TerminalSize){USUAL_COLUMNS, USUAL_ROWS};
    return (TerminalSize){size.ws_col, size.ws_row};
}

bool terminal_is_capable(int descriptor)
{
    return isatty(descriptor) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

static void show_line(void *user, const char *line)
{
    Terminal *terminal = user;
    gint64 now = g_get_monotonic_time();
    if (now - terminal->shown_at < REDRAW_MICROSECONDS)
        return;
    /* A line that wrapped could not be drawn over. */
    fprintf(stderr, "\r%.*s\033[K", terminal_size(STDERR_FILENO).columns - 1, line);
    terminal->shows_line = true;
    terminal->shown_at = now;
}

void terminal_clear_line(Terminal *terminal)
{
    if (terminal->shows_line)
        fputs("\r\033[K", stderr);
    terminal->shows_line = false;
}

static void show_warning(void *user, const char *lines)
{
    terminal_clear_line(user);
    color_write(lines, stderr);
}

void terminal_attach(Terminal *terminal, Session *session)
{
    *terminal = (Terminal){.progress = {.user = terminal}};
    if (terminal_is_capable(STDERR_FILENO))
        terminal->progress.show = show_line;
    session->simulator.progress = &terminal->progress;
    session->warn = show_warning;
    session->user = terminal;
}

/* Some programs pass one interruption on twice, so a repeat counts only after a pause. */
static void hear_signal(int number)
{
    time_t now = time(NULL);
    if (!interrupted)
        interrupted_at = now;
    else if (now - interrupted_at >= PATIENCE_SECONDS)
        _exit(128 + number);
    interrupted = 1;
}

void terminal_catch_interruption(Terminal *terminal)
{
    struct sigaction action = {.sa_handler = hear_signal, .sa_flags = SA_RESTART};
    sigfillset(&action.sa_mask);
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    terminal->progress.interrupted = &interrupted;
}
