#include "cli/watch.h"

#include <poll.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

#include "cli/color.h"
#include "cli/terminal.h"
#include "driver/report.h"
#include "report/watch.h"

enum {
    STEPPED_TICKS = 100000,
    PRINTED_TICKS = 1000,
    PRINTED_COLUMNS = 100,
    PRINTED_ROWS = 50,
    PLAY_MILLISECONDS = 100,
    CONTROL_C = 3,
    CONTROL_D = 4,
    NO_KEY = -1
};

static void draw_frame(const Watch *watch, size_t frame, size_t last)
{
    TerminalSize size = terminal_size(STDOUT_FILENO);
    g_autoptr(GString) text = g_string_new(NULL);
    /* A first drawing, with the least map, shows how many rows the words need. */
    watch_print_frame(text, watch, frame, size.columns, 1);
    int rows = size.rows - 1;
    for (const char *next = text->str; (next = strchr(next, '\n')) != NULL; next++)
        rows--;
    watch_print_frame(g_string_truncate(text, 0), watch, frame, size.columns,
                      MAX(rows, size.rows / 3));
    fputs("\033[H\033[J", stdout);
    color_write(text->str, stdout);
    printf("[%zu/%zu]  space: next  b: back  p: play  e: end  q: quit", frame, last);
    fflush(stdout);
}

/* The right and left arrows count as space and b. A signal or the end of input counts as Ctrl-C. */
static int read_key(bool is_playing)
{
    struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
    int ready = poll(&input, 1, is_playing ? PLAY_MILLISECONDS : -1);
    char key = 0;
    if (ready == 0)
        return NO_KEY;
    if (ready < 0 || read(STDIN_FILENO, &key, 1) != 1)
        return CONTROL_C;
    return key == 'C' ? ' ' : key == 'D' ? 'b' : key;
}

/* Gives the key that ended it. */
static int step_through(const Watch *watch, size_t last)
{
    bool is_playing = false;
    for (size_t frame = 0;;) {
        draw_frame(watch, frame, last);
        int key = read_key(is_playing && frame < last);
        bool goes_on = key == ' ' || key == '\n' || key == NO_KEY;
        if (key == 'q' || key == CONTROL_C || key == CONTROL_D || (goes_on && frame == last))
            return key;
        is_playing = key == 'p' ? !is_playing : key == NO_KEY;
        frame = key == 'e' ? last : frame + goes_on - (key == 'b' && frame > 0);
    }
}

bool watch_episode(const Session *session, const Game *game, const BtqPlayer *players,
                   GString *text, GError **error)
{
    struct termios usual;
    bool has_keys = terminal_is_capable(STDOUT_FILENO) && tcgetattr(STDIN_FILENO, &usual) == 0;
    Recording replay;
    if (!record_episode(session, game, players, has_keys ? STEPPED_TICKS : PRINTED_TICKS, &replay,
                        error))
        return false;
    if (replay.frame_count == 0)
        return error_set(error, ERROR_INPUT,
                         "--watch cannot see into a game that has both grids and linked code");
    const Watch *watch = watch_new(session->arena, &replay);
    if (!has_keys) {
        for (size_t frame = 0; frame < replay.frame_count; frame++) {
            watch_print_frame(text, watch, frame, PRINTED_COLUMNS, PRINTED_ROWS);
            g_string_append_c(text, '\n');
        }
        return true;
    }
    struct termios keyed = usual;
    keyed.c_lflag &= ~(tcflag_t)(ICANON | ECHO | ISIG);
    keyed.c_cc[VMIN] = 1;
    tcsetattr(STDIN_FILENO, TCSANOW, &keyed);
    int key = step_through(watch, replay.frame_count - 1);
    tcsetattr(STDIN_FILENO, TCSANOW, &usual);
    fputs("\r\033[K\n", stdout);
    return key != CONTROL_C || error_set(error, ERROR_INTERRUPTED, "interrupted");
}
