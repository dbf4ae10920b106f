/* The child's game lives in memory that the parent shares, so the parent can watch it move on and
 * can read its last place after any kind of death, at no cost to the game. */
#define _DEFAULT_SOURCE /* for MAP_ANONYMOUS */
#define _DARWIN_C_SOURCE
#include "sim/child.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "btq_thread.h"

enum {
    BUFFER_BYTES = 1 << 16,
    GLANCE_MILLISECONDS = 50,
    GAME_OFFSET = 4096,          /* in the shared memory, after the flag for Ctrl-C */
    GAME_STACK_BYTES = 16 << 20, /* for the game's own code */
    EXIT_NO_ROOM = 71
};

struct Child {
    const Simulator *simulator;
    ChildWork *work;
    void *user;
    pid_t process; /* 0 in the child itself, and once it has been waited for */
    bool is_parent;
    int socket;
    int status;
    bool has_hung;
    char *shared;
    GString *outgoing;
    char incoming[BUFFER_BYTES];
    size_t taken, received;
};

static volatile sig_atomic_t *interruption_flag(const Child *child)
{
    return (volatile sig_atomic_t *)(void *)child->shared;
}

static bool locate(const Child *child, BtqFault *place)
{
    return child->simulator->code->locate((const BtqGame *)(void *)(child->shared + GAME_OFFSET),
                                          place);
}

static void run_work(void *user)
{
    Child *parent = user;
    BtqServices services = {btq_program_start, btq_program_tick, interruption_flag(parent),
                            parent->shared + GAME_OFFSET};
    BtqGame *game = parent->simulator->code->create(&services);
    if (game == NULL)
        _exit(EXIT_NO_ROOM);
    parent->work(parent, game, parent->user);
    child_flush(parent);
    (void)fflush(stdout);
    _exit(0);
}

/* The first thread only sees to it that the process does not outlive btqc, even in a hang. */
G_GNUC_NORETURN static void be_child(Child *parent, pid_t parent_process)
{
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTERM};
    for (size_t number = 0; number < G_N_ELEMENTS(faults); number++)
        (void)signal(faults[number], SIG_DFL);
    (void)signal(SIGINT, SIG_IGN);
    /* What the game prints must not mix with btqc's results. */
    (void)dup2(STDERR_FILENO, STDOUT_FILENO);
    (void)setvbuf(stdout, NULL, _IOLBF, BUFSIZ);
    BtqThread thread;
    if (!btq_thread_start(&thread, parent->simulator->code->stack_bytes + GAME_STACK_BYTES,
                          run_work, parent))
        _exit(EXIT_NO_ROOM);
    while (getppid() == parent_process)
        (void)poll(NULL, 0, 4 * GLANCE_MILLISECONDS);
    _exit(1);
}

Child *child_start(const Simulator *simulator, ChildWork *work, void *user)
{
    g_autoptr(Child) child = g_new0(Child, 1);
    child->simulator = simulator;
    child->work = work;
    child->user = user;
    child->socket = -1;
    child->outgoing = g_string_new(NULL);
    child->shared = mmap(NULL, GAME_OFFSET + simulator->code->game_bytes, PROT_READ | PROT_WRITE,
                         MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    int ends[2];
    if (child->shared == MAP_FAILED || socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
        return NULL;
    /* Otherwise a game that calls exit() would write our unwritten output a second time. */
    (void)fflush(NULL);
    pid_t own = getpid();
    pid_t process = fork();
    child->is_parent = process != 0;
    child->socket = ends[child->is_parent];
    close(ends[!child->is_parent]);
    if (process == 0)
        be_child(child, own);
    child->process = MAX(process, 0);
    return process > 0 ? g_steal_pointer(&child) : NULL;
}

static bool has_ended(Child *child, int options)
{
    pid_t ended = 0;
    while (child->process > 0 && (ended = waitpid(child->process, &child->status, options)) < 0 &&
           errno == EINTR)
        continue;
    if (ended != 0)
        child->process = 0;
    return child->process == 0;
}

static void end_process(Child *child)
{
    if (child->process > 0)
        (void)kill(child->process, SIGKILL);
    has_ended(child, 0);
}

void child_stop(Child *child)
{
    end_process(child);
    if (child->socket >= 0)
        close(child->socket);
    if (child->shared != MAP_FAILED)
        munmap(child->shared, GAME_OFFSET + child->simulator->code->game_bytes);
    g_string_free(child->outgoing, TRUE);
    g_free(child);
}

/* A failure shows at the next receive. */
void child_flush(Child *other)
{
    for (size_t sent = 0; sent < other->outgoing->len;) {
        ssize_t length = send(other->socket, other->outgoing->str + sent,
                              other->outgoing->len - sent, MSG_NOSIGNAL);
        if (length < 0 && errno != EINTR)
            break;
        sent += (size_t)MAX(length, 0);
    }
    g_string_truncate(other->outgoing, 0);
}

void child_send(Child *other, const void *bytes, size_t length)
{
    g_string_append_len(other->outgoing, bytes, (gssize)length);
    if (other->outgoing->len >= BUFFER_BYTES)
        child_flush(other);
}

/* Time is counted in glances, not by the clock, so that being suspended does not pass for a hang.
 */
static bool await_bytes(Child *child)
{
    BtqFault seen = {0};
    for (double still = 0;;) {
        if (progress_is_interrupted(child->simulator->progress))
            *interruption_flag(child) = 1;
        bool was_alive = !has_ended(child, WNOHANG);
        if (poll(&(struct pollfd){.fd = child->socket, .events = POLLIN}, 1, GLANCE_MILLISECONDS) >
            0)
            return true;
        BtqFault place = {0};
        bool is_still =
            locate(child, &place) && place.episode == seen.episode && place.tick == seen.tick;
        still = is_still ? still + GLANCE_MILLISECONDS / 1000.0 : 0;
        seen = place;
        child->has_hung = was_alive && still >= child->simulator->hang_seconds;
        if (!was_alive || child->has_hung)
            return false;
    }
}

bool child_receive(Child *other, void *bytes, size_t length)
{
    child_flush(other);
    for (size_t filled = 0; filled < length;) {
        if (other->taken == other->received) {
            if (other->is_parent && !await_bytes(other))
                return false;
            ssize_t count = recv(other->socket, other->incoming, sizeof other->incoming, 0);
            if (count == 0 || (count < 0 && errno != EINTR))
                return false;
            other->taken = 0;
            other->received = (size_t)MAX(count, 0);
        }
        size_t piece = MIN(length - filled, other->received - other->taken);
        memcpy((char *)bytes + filled, other->incoming + other->taken, piece);
        other->taken += piece;
        filled += piece;
    }
    return true;
}

void child_explain(Child *child, BtqFault *fault)
{
    *fault = (BtqFault){0};
    end_process(child);
    bool was_playing = locate(child, fault);
    const char *where = was_playing ? "in or after this call" : "some time after this call";
    /* The game may have written over anything. */
    if (fault->place >= child->simulator->code->place_count)
        fault->place = 0;
    if (child->has_hung)
        g_snprintf(
            fault->message, sizeof fault->message,
            "the game's code hangs in this call: the tick has not ended after %g s; if it is only "
            "slow, raise --link-timeout",
            child->simulator->hang_seconds);
    else if (WIFSIGNALED(child->status))
        g_snprintf(fault->message, sizeof fault->message,
                   "the game's code crashed %s: %s (signal %d)", where,
                   g_strsignal(WTERMSIG(child->status)), WTERMSIG(child->status));
    else
        g_snprintf(fault->message, sizeof fault->message,
                   "the game's code exited with status %d %s", WEXITSTATUS(child->status), where);
}
