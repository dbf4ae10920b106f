#include "base/arena.h"

#include <stdalign.h>
#include <stddef.h>
#include <string.h>

/* Blocks start small because a search makes many short-lived arenas. */
enum { FIRST_BLOCK_BYTES = 2048, LARGEST_BLOCK_BYTES = 1 << 20 };

struct Arena {
    GPtrArray *blocks;
    char *next;
    size_t remaining;
    size_t block_bytes;
};

Arena *arena_new(void)
{
    Arena *arena = g_new0(Arena, 1);
    arena->blocks = g_ptr_array_new_with_free_func(g_free);
    arena->block_bytes = FIRST_BLOCK_BYTES;
    return arena;
}

void arena_free(Arena *arena)
{
    if (arena == NULL)
        return;
    g_ptr_array_unref(arena->blocks);
    g_free(arena);
}

static void add_block(Arena *arena, size_t needed)
{
    arena->remaining = MAX(needed, arena->block_bytes);
    arena->next = g_malloc0(arena->remaining);
    g_ptr_array_add(arena->blocks, arena->next);
    arena->block_bytes = MIN(arena->block_bytes * 2, (size_t)LARGEST_BLOCK_BYTES);
}

void *arena_allocate(Arena *arena, size_t count, size_t size)
{
    const size_t alignment = alignof(max_align_t);
    g_assert(size == 0 || count < G_MAXSSIZE / size);
    size_t bytes = (MAX(count * size, 1) + alignment - 1) / alignment * alignment;
    if (bytes > arena->remaining)
        add_block(arena, bytes);
    void *memory = arena->next;
    arena->next += bytes;
    arena->remaining -= bytes;
    return memory;
}

void *arena_copy(Arena *arena, const void *items, size_t count, size_t size)
{
    void *copy = arena_allocate(arena, count, size);
    return count == 0 ? copy : memcpy(copy, items, count * size);
}

char *arena_string(Arena *arena, const char *text, size_t length)
{
    return memcpy(arena_allocate(arena, length + 1, 1), text, length);
}

char *arena_printf(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return arena_string(arena, text, strlen(text));
}
