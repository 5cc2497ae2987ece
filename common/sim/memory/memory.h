/** @file
 *  Allocations, and what is known of each byte.
 *
 *  Allocations lie far apart and their addresses are not reused, so an address tells which
 *  allocation a pointer came from even when it has strayed or is stale. */
#ifndef PITFALLS_SIM_MEMORY_MEMORY_H
#define PITFALLS_SIM_MEMORY_MEMORY_H

#include "sim/ptx/module.h"

/** Where a region came from. */
typedef enum region_kind {
    REGION_DEVICE,     /**< `cudaMalloc` and its kin. */
    REGION_VARIABLE,   /**< A `__device__` variable. */
    REGION_CONSTANT,   /**< A `__constant__` variable. */
    REGION_HEAP,       /**< `malloc` in a kernel. */
    REGION_MANAGED,    /**< `cudaMallocManaged`, `__managed__`. Host code can reach it. */
    REGION_PINNED,     /**< `cudaMallocHost`, `cudaHostAlloc`. Host code can reach it. */
    REGION_REGISTERED, /**< `cudaHostRegister`: the program's own bytes. */
    REGION_SHARED,     /**< One `__shared__` array of one block. */
    REGION_LOCAL,      /**< One local variable; only ever describes, and has no bytes. */
    REGION_PARAMETERS, /**< A launch's arguments. */
} region_kind;

/** Each checker that keeps something for a region has a place for it. */
typedef enum region_note_owner {
    REGION_NOTE_RACE,
    REGION_NOTE_UNREAD,
    REGION_NOTE_STREAMS,
    REGION_NOTE_RECORDER,
    REGION_NOTE_OWNERS,
} region_note_owner;

struct region_note;
/** Frees a note. It also tells one owner's notes from another's. */
typedef void note_release(struct region_note *note);

/** The first member of whatever an observer keeps for a region. */
typedef struct region_note {
    note_release *release;
    struct region_note *next;
} region_note;

/** An allocation or array. It outlives its bytes, so that a stale pointer can be explained. */
typedef struct region {
    uint64_t address; /**< As the program sees it; a multiple of 512 if allocated here. */
    uint64_t size;    /**< In bytes. */
    /** The simulator's view of the contents. For managed and pinned memory it is a second mapping
     *  of `address`, so the host's view can be guarded. Never-written bytes mean nothing here. */
    uint8_t *bytes;
    region_kind kind;       /**< Where it came from. */
    bool is_freed;          /**< Then `bytes` is NULL. */
    bool is_dense;          /**< Most of it is expected to be touched. */
    uint64_t pitch;         /**< Bytes from row to row if pitched, else 0. */
    uint64_t row_size;      /**< Bytes that were asked for in each row, if pitched. */
    ptx_source_name source; /**< Its name, if known; `declared` is the allocating line. */
    ptx_position freed_at;  /**< The freeing line. */
    uint64_t unset_count;   /**< Bytes that are not wholly set; at 0 nothing below is consulted. */
    uint8_t *set_bits;      /**< For each byte, the bits that hold a written value. */
    uint32_t *origins;      /**< For each word, where its unset bits were first read, or 0. */
    region_note *notes[REGION_NOTE_OWNERS]; /**< Temporary. */
    region_note *first_note;
    struct region *next_live; /**< In order of address; see memory_first_live(). */
    struct region *previous_live;
} region;

/** The device's address space. */
typedef struct memory memory;

/** Reserves the address space, which host code cannot touch. `limit` caps the live bytes. */
memory *memory_create(uint64_t limit);
/** Frees the address space and every region. */
void memory_destroy(memory *self);

/** A new region whose bytes are all never-written; NULL past the limit. It costs host memory only
 *  where it is touched. Managed and pinned memory is also mapped at its address. */
region *memory_allocate(memory *self, region_kind kind, uint64_t size);
/** Makes the program's own bytes reachable by kernels, at their own address. */
region *memory_register(memory *self, void *bytes, uint64_t size);
/** Releases a region's bytes and notes. A registered region is forgotten altogether. */
void memory_free(memory *self, region *freed, ptx_position where);

/** The region, live or freed, that `address` is in or has most likely strayed from; NULL for
 *  ordinary host addresses. Safe in a signal handler. */
region *memory_find(const memory *self, uint64_t address);
/** Whether an address that is in no region looks like one of the host program's. */
bool is_host_address(uint64_t address);
/** How many regions there have been. */
size_t memory_region_count(const memory *self);
/** One of them, live or freed, in order of address. */
region *memory_region(const memory *self, size_t index);
/** The lowest region that is allocated and not freed, or NULL; `next_live` leads to the rest. */
region *memory_first_live(const memory *self);
/** The bytes in live regions. */
uint64_t memory_used(const memory *self);

/** The region's note that `release` frees, or NULL. */
static inline void *region_note_of(const region *self, note_release *release)
{
    region_note *note = self->first_note;
    while (note && note->release != release)
        note = note->next;
    return note;
}
/** Keeps a note until the region is freed, when it is taken off and given to `release`. */
void region_add_note(region *self, region_note *note, note_release *release);
/** Takes a note off now, and releases it. */
void region_drop_note(region *self, region_note *note);
/** Drops every note. */
void region_release_notes(region *self);
/** Whether host code can reach the region's bytes. */
bool region_is_host_visible(const region *self);
/** Says that most of a region will be touched, which makes touching it quicker. */
void region_expect_dense(region *self);
/** Whether `size` bytes from `address` all lie in the region. */
bool region_holds(const region *self, uint64_t address, uint64_t size);
/** Copies bytes out; never-written ones read as a fixed non-zero pattern. */
void region_read(const region *self, uint64_t offset, void *to, uint64_t size);
/** Copies bytes in, and marks them written. */
void region_write(region *self, uint64_t offset, const void *from, uint64_t size);
/** Sets bytes to one value, and marks them written. */
void region_fill(region *self, uint64_t offset, uint8_t value, uint64_t size);
/** Copies between regions; never-written bytes stay so. */
void region_copy(region *to, uint64_t to_offset, const region *from, uint64_t from_offset,
                 uint64_t size);

/** Zeroed memory that costs nothing until it is touched; for state kept for each byte. */
void *sparse_map(uint64_t size);
/** Returns it; NULL is allowed. */
void sparse_unmap(void *start, uint64_t size);
/** Says that all of a part of such memory will be touched, which makes touching it quicker. */
void sparse_expect_dense(void *start, uint64_t size);

#endif
