/** @file
 *  The windows of the generic address space.
 *
 *  Each shared array and local variable has a wide stretch of its window to itself and lies in the
 *  middle of it, so that a stray address still tells which one the pointer came from. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/** Added to a 32-bit shared address to make it generic. */
#define SHARED_WINDOW UINT64_C(0x0100008000000000)
/** The generic address of a launch's arguments. */
#define PARAMETER_WINDOW UINT64_C(0x0100018000000000)
/** Function pointers are this plus a symbol's number. */
#define FUNCTION_WINDOW UINT64_C(0x0100028000000000)
/** The top bits of every local address. */
#define LOCAL_WINDOW UINT64_C(0x8000000000000000)

enum {
    WINDOW_BITS = 40,
    SHARED_STRETCH_BITS = 20,
    SHARED_NUMBERS = 1 << (32 - SHARED_STRETCH_BITS),
    SHARED_DYNAMIC = 1,  /**< The number of every `extern __shared__` array. */
    SHARED_RESERVED = 2, /**< The driver's scratch space, which cooperative groups use. */
    SHARED_FIRST_STATIC = 3,
};

static inline bool in_window(uint64_t address, uint64_t window)
{
    return address >> WINDOW_BITS == window >> WINDOW_BITS;
}

/** The 32-bit address of a shared array. */
static inline uint32_t shared_address(uint32_t number)
{
    return (2 * number + 1) << (SHARED_STRETCH_BITS - 1);
}

/** The shared array that an address came from. */
static inline uint32_t shared_number(uint64_t address)
{
    return (uint32_t)address >> SHARED_STRETCH_BITS;
}

static inline bool is_local(uint64_t address)
{
    return address >> 62 == LOCAL_WINDOW >> 62;
}

/** The address of the byte at `offset` in a thread's stack, reached through a local object. */
static inline uint64_t local_address(uint32_t object, uint32_t offset)
{
    return LOCAL_WINDOW + ((2 * (uint64_t)object + 1) << (WINDOW_BITS - 1)) + offset;
}

/** The offset in the stack that such an address means. */
static inline uint32_t local_offset(uint64_t address)
{
    return (uint32_t)address;
}

/** The local object that an address came from. */
static inline uint32_t local_number(uint64_t address)
{
    return (uint32_t)((address - LOCAL_WINDOW) >> WINDOW_BITS);
}
