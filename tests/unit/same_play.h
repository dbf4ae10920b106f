/* Plays two trees side by side in the reference interpreter, on random inputs and action results.
 */
#ifndef BTQC_TESTS_SAME_PLAY_H
#define BTQC_TESTS_SAME_PLAY_H

#include "tree/tree.h"

/* Whether their `main` trees make the same calls on the host. Inputs are drawn for `second`, and
 * they and actions are matched by name. `keeps_range` first brings each input within the second's
 * range. */
bool play_the_same(const Behavior *first, const Behavior *second, uint32_t seed, bool keeps_range);

#endif
