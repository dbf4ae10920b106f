/* A process with a game of its own, for specs that call the game's code. That code keeps global
 * state, and may crash or hang; in a child it can harm nothing, and btqc can still say where it
 * was. The two talk over a socket, and both ends use the same functions. */
#ifndef BTQC_SIM_CHILD_H
#define BTQC_SIM_CHILD_H

#include "sim/loaded.h"

typedef struct Child Child;

/* Runs in the child, which has a copy of all that the caller's memory held at the start. */
typedef void ChildWork(Child *parent, BtqGame *game, void *user);

/* Null if no process can be made. Call it from the main thread while the others are at rest. */
Child *child_start(const Simulator *simulator, ChildWork *work, void *user);

/* Ends the process, if it has not ended. */
void child_stop(Child *child);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Child, child_stop)

/* The bytes may wait until the next flush or receive. */
void child_send(Child *other, const void *bytes, size_t length);
void child_flush(Child *other);

/* False once the other end is gone, or the child has hung. While the parent waits it passes Ctrl-C
 * on. */
bool child_receive(Child *other, void *bytes, size_t length);

/* After a failed receive: what became of the child, and where in the spec and the play. */
void child_explain(Child *child, BtqFault *fault);

#endif
