#include "base/source.h"

#include <string.h>

#include "base/files.h"

static uint32_t copy_with_plain_line_ends(char *text, const char *bytes, size_t length)
{
    uint32_t count = 0;
    for (size_t index = 0; index < length; index++) {
        if (bytes[index] != '\r')
            text[count++] = bytes[index];
        else if (index + 1 == length || bytes[index + 1] != '\n')
            text[count++] = '\n';
    }
    return count;
}

static void index_lines(Arena *arena, Source *source)
{
    source->line_count = 1;
    for (uint32_t offset = 0; offset < source->length; offset++)
        source->line_count += source->text[offset] == '\n';
    uint32_t *starts = ARENA_ARRAY(arena, uint32_t, source->line_count);
    for (uint32_t offset = 0, line = 1; offset < source->length; offset++) {
        if (source->text[offset] == '\n')
            starts[line++] = offset + 1;
    }
    source->line_starts = starts;
}

const Source *source_new(Arena *arena, const char *path, const char *bytes, size_t length)
{
    size_t mark = length >= 3 && memcmp(bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    char *text = ARENA_ARRAY(arena, char, length + 1);
    Source *source = ARENA_NEW(arena, Source);
    source->path = arena_string(arena, path, strlen(path));
    source->text = text;
    source->length = copy_with_plain_line_ends(text, bytes + mark, length - mark);
    index_lines(arena, source);
    return source;
}

const Source *source_read(Arena *arena, const char *path, GError **error)
{
    size_t length = 0;
    g_autofree char *bytes = file_read(path, SOURCE_BYTE_LIMIT, &length, error);
    return bytes == NULL ? NULL : source_new(arena, path, bytes, length);
}

uint32_t source_line(const Source *source, uint32_t offset)
{
    uint32_t low = 0;
    uint32_t high = source->line_count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        if (source->line_starts[middle] <= offset)
            low = middle;
        else
            high = middle;
    }
    return low + 1;
}

Span source_line_span(const Source *source, uint32_t line)
{
    uint32_t start = source->line_starts[line - 1];
    uint32_t end = line < source->line_count ? source->line_starts[line] - 1 : source->length;
    return (Span){start, end - start};
}
