/* Passes any bytes through one of btqc's readers, and on through the stages that trust what it
 * accepts. Sanitizers catch the crashes; a broken promise, such as a refusal with no message,
 * aborts. */
#ifndef BTQC_TESTS_FUZZ_READERS_H
#define BTQC_TESTS_FUZZ_READERS_H

#include <stdbool.h>
#include <stddef.h>

/* Each says whether the bytes were accepted. */
bool fuzz_spec(const char *bytes, size_t length);
bool fuzz_tree(const char *bytes, size_t length);   /* .bt, JSON or XML */
bool fuzz_qtable(const char *bytes, size_t length); /* without its checksum, which is added */

/* These two read files, and are for the guard of the examples. */
bool fuzz_maxq(const char *path);
bool fuzz_log(const char *path);

#endif
