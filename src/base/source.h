/* A text file in memory, and places in it. */
#ifndef BTQC_BASE_SOURCE_H
#define BTQC_BASE_SOURCE_H

#include <stdint.h>

#include "base/arena.h"
#include "base/error.h"

enum { SOURCE_BYTE_LIMIT = 64 << 20 };

/* Bytes of a source's text. */
typedef struct {
    uint32_t offset;
    uint32_t length;
} Span;

/* The text has no byte-order mark, every line end is one '\n', and a zero follows it. */
typedef struct {
    const char *path;
    const char *text;
    uint32_t length;
    const uint32_t *line_starts;
    uint32_t line_count;
} Source;

const Source *source_new(Arena *arena, const char *path, const char *bytes, size_t length);
const Source *source_read(Arena *arena, const char *path, GError **error);

/* Lines count from 1. */
uint32_t source_line(const Source *source, uint32_t offset);

/* Without its line end. */
Span source_line_span(const Source *source, uint32_t line);

static inline Span span_join(Span first, Span last)
{
    return (Span){first.offset, last.offset + last.length - first.offset};
}

#endif
