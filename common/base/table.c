#include "base/table.h"

#include "base/text.h"

#include <string.h>

enum { FIRST_CAPACITY = 64 };

/** The record follows the entry, and the key follows the record. */
typedef struct table_entry {
    uint64_t hash;
    size_t length;
    char record[];
} table_entry;

static uint64_t hash_of(const unsigned char *key, size_t length)
{
    uint64_t hash = length;
    for (uint64_t word = 0; length >= sizeof word; key += sizeof word, length -= sizeof word) {
        memcpy(&word, key, sizeof word);
        hash = hash_mix(hash, word);
    }
    while (length > 0)
        hash = hash_mix(hash, key[--length]);
    return hash_mix(hash, 0);
}

/** The slot that holds the key, or the empty one where it belongs. */
static table_entry **slot_of(const hash_table *self, const void *key, size_t length, uint64_t hash)
{
    for (size_t i = hash;; i++) {
        table_entry **slot = &self->slots[i & (self->capacity - 1)];
        if (!*slot || ((*slot)->hash == hash && (*slot)->length == length &&
                       memcmp((*slot)->record + self->record_size, key, length) == 0))
            return slot;
    }
}

static void enlarge(hash_table *self)
{
    AUTO_FREE table_entry **old = self->slots;
    size_t old_capacity = self->capacity;
    self->capacity = old_capacity ? 2 * old_capacity : FIRST_CAPACITY;
    self->slots = allocate(self->capacity, sizeof(table_entry *));
    for (size_t i = 0; i < old_capacity; i++) {
        table_entry *entry = old[i];
        if (entry)
            *slot_of(self, entry->record + self->record_size, entry->length, entry->hash) = entry;
    }
}

void *table_record(hash_table *self, const void *key, size_t length)
{
    if (2 * self->count >= self->capacity)
        enlarge(self);
    uint64_t hash = hash_of(key, length);
    table_entry **slot = slot_of(self, key, length, hash);
    if (!*slot) {
        *slot = arena_allocate(&self->arena, sizeof **slot + self->record_size + length);
        (*slot)->hash = hash;
        (*slot)->length = length;
        memcpy((*slot)->record + self->record_size, key, length);
        self->count++;
    }
    return (*slot)->record;
}

void *table_find(const hash_table *self, const void *key, size_t length)
{
    table_entry *entry = self->count ? *slot_of(self, key, length, hash_of(key, length)) : NULL;
    return entry ? entry->record : NULL;
}

void table_clear(hash_table *self)
{
    free(self->slots);
    arena_clear(&self->arena);
    *self = (hash_table){.record_size = self->record_size};
}
