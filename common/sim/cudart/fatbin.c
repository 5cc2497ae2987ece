#include "sim/cudart/fatbin.h"

#include "base/text.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>

typedef struct fatbin_header {
    uint32_t magic;
    uint16_t version;
    uint16_t header_size;
    uint64_t size; /**< Of the entries, which follow. */
} fatbin_header;

/** The start of one form of the code. NVIDIA does not publish it: this is what nvcc writes. */
typedef struct fatbin_entry {
    uint16_t kind;
    uint16_t version;
    uint32_t header_size;
    uint64_t size;            /**< With padding. */
    uint32_t compressed_size; /**< 0 for plain text. */
    uint32_t unread[5];
    uint64_t flags;
    uint64_t reserved;
    uint64_t plain_size;
} fatbin_entry;

enum { ENTRY_PTX = 1, FLAG_LZ4 = 0x2000 };

static const fatbin_entry *find_ptx(const fatbin_header *header)
{
    const char *at = (const char *)header + header->header_size;
    const char *end = at + header->size;
    while (at < end) {
        const fatbin_entry *entry = (const fatbin_entry *)at;
        if (entry->kind == ENTRY_PTX)
            return entry;
        at += entry->header_size + entry->size;
    }
    return NULL;
}

char *fatbin_read_ptx(const void *fatbin, const char **problem)
{
    const fatbin_entry *entry = find_ptx(fatbin);
    if (!entry || (entry->compressed_size && entry->flags & FLAG_LZ4)) {
        *problem = entry ? "the simulator needs PTX, and the program's is compressed with LZ4: "
                           "compile it with -no-compress"
                         : "the simulator needs PTX, and the program's is missing: compile it with "
                           "-arch=sm_80";
        return NULL;
    }
    const char *bytes = (const char *)entry + entry->header_size;
    if (!entry->compressed_size)
        return memcpy(allocate(entry->size + 1, 1), bytes, entry->size);

    char *text = allocate(entry->plain_size + 1, 1);
    if (!ZSTD_isError(ZSTD_decompress(text, entry->plain_size, bytes, entry->compressed_size)))
        return text;
    free(text);
    *problem = "the simulator cannot unpack the program's PTX: compile it with -no-compress";
    return NULL;
}
