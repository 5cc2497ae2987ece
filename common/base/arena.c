#include "base/arena.h"

#include "base/text.h"

#include <string.h>

enum { FIRST_CHUNK_SIZE = 4 << 10, CHUNK_SIZE = 64 << 10, ALIGNMENT = 8 };

void *arena_allocate(arena *self, size_t size)
{
    size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (size > FIRST_CHUNK_SIZE)
        return arena_adopt(self, allocate(size, 1));
    if (!self->next || size > self->left) {
        self->left = self->next ? CHUNK_SIZE : FIRST_CHUNK_SIZE;
        self->next = arena_adopt(self, allocate(self->left, 1));
    }
    void *start = self->next;
    self->next += size;
    self->left -= size;
    return start;
}

void *arena_copy(arena *self, const void *bytes, size_t size)
{
    void *copy = arena_allocate(self, size + 1);
    return size ? memcpy(copy, bytes, size) : copy;
}

void *arena_adopt(arena *self, void *block)
{
    if (block)
        APPEND(self->blocks, self->block_count, block);
    return block;
}

void arena_clear(arena *self)
{
    for (size_t i = 0; i < self->block_count; i++)
        free(self->blocks[i]);
    free(self->blocks);
    *self = (arena){0};
}
