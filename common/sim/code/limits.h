/** @file
 *  The simulated card: compute capability 8.0, with few multiprocessors. */
#pragma once

#include <stdint.h>

/** What the card says of itself, and holds launches to. Shared memory is in bytes. */
enum card_limits {
    CARD_ARCHITECTURE = 80,
    CARD_MULTIPROCESSORS = 4,
    CARD_BLOCK_THREADS = 1024,
    CARD_BLOCK_DEPTH = 64,
    CARD_BLOCK_BARRIERS = 16,
    CARD_GRID_WIDTH = INT32_MAX,
    CARD_GRID_HEIGHT = 65535,
    CARD_BLOCK_SHARED = 48 << 10,
    CARD_BLOCK_SHARED_OPT_IN = 163 << 10,
    CARD_BLOCK_SHARED_RESERVED = 1 << 10,
    CARD_MULTIPROCESSOR_SHARED = 164 << 10,
    CARD_MULTIPROCESSOR_THREADS = 2048,
    CARD_MULTIPROCESSOR_BLOCKS = 32,
    CARD_PITCH_ALIGNMENT = 512,
};

/** Blocks that wait for each other get the room of the largest cards: a grid that fits there is no
 *  mistake just because the simulated card is small. */
enum { LARGEST_CARD_MULTIPROCESSORS = 132 };
