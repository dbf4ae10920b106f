/* Text files that embed.sh builds into the program. A list of them ends with a null name. */
#ifndef BTQC_BASE_EMBEDDED_H
#define BTQC_BASE_EMBEDDED_H

typedef struct {
    const char *name;
    const char *text;
} EmbeddedFile;

#endif
