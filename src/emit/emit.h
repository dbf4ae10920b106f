/* Writes a file of trees as one of the kinds of `btqc compile --emit`. A new kind is a function of
 * type EmitWriter and a row of the table in emit.c. */
#ifndef BTQC_EMIT_EMIT_H
#define BTQC_EMIT_EMIT_H

#include "tree/tree.h"

enum { DEFAULT_MEMORY_BYTES = 64, MEMORY_BYTE_LIMIT = 1 << 20 };

/* All zero gives the defaults. A kind refuses, as bad usage, an option that it has no use for. */
typedef struct {
    const char *target;         /* an LLVM triple; null: this machine's */
    const char *cpu;            /* null: any processor of the target; "native": this machine's */
    uint32_t memory_bytes;      /* of one agent's memory; 0: DEFAULT_MEMORY_BYTES */
    const char *namespace_name; /* may be null */
    GString *warnings;          /* whole lines are appended; may be null */
} EmitOptions;

typedef struct {
    Arena *arena; /* freed when the job is over */
    const TreeFile *file;
    const char *path;
    const EmitOptions *options;
} EmitJob;

/* Writes `job->path`, and whatever goes beside it. */
typedef bool EmitWriter(const EmitJob *job, GError **error);

typedef enum {
    EMIT_TAKES_TARGET = 1 << 0,
    EMIT_TAKES_CPU = 1 << 1,
    EMIT_TAKES_MEMORY = 1 << 2,
    EMIT_TAKES_NAMESPACE = 1 << 3,
    EMIT_HAS_HEADER = 1 << 4 /* the C header goes beside the file */
} EmitTrait;

typedef struct {
    const char *name;      /* "obj" */
    const char *extension; /* the usual one, with its dot */
    const char *summary;   /* a few words for --help */
    unsigned traits;
    /* A kind has one of these two: `print` if it is one text that cannot fail. */
    EmitWriter *write;
    char *(*print)(const TreeFile *file);
} EmitKind;

/* The default kind is first; a null name ends the list. */
const EmitKind *emit_kinds(void);

/* Null, with a usage error that lists the kinds, if there is none of that name. */
const EmitKind *emit_find_kind(const char *name, GError **error);

/* The kind that the path's extension suggests, or else the default. */
const EmitKind *emit_kind_for_path(const char *path);

/* "out/guard.o" and ".h" give "out/guard.h". */
char *emit_path_beside(const char *path, const char *extension);

/* Fails on an option that the kind has no use for, or on an unknown target or processor. emit_file
 * checks too; this is for a caller with long work to do first. */
bool emit_check_options(const EmitKind *kind, const EmitOptions *options, GError **error);

/* `options` may be null. Kinds that make code take `tree main` and each `tree main[N]` of every
 * agent that has one. No kind overwrites the file that the trees were read from. */
bool emit_file(const TreeFile *file, const EmitKind *kind, const char *path,
               const EmitOptions *options, GError **error);

#endif
