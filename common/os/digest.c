#include "os/digest.h"

#include "os/files.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

__extension__ typedef unsigned __int128 uint128;

static const uint128 fnv_basis = (uint128)0x6c62272e07bb0142 << 64 | 0x62b821756295c58d;
static const uint128 fnv_prime = (uint128)1 << 88 | 0x13b;

void digest_add(digest *self, const void *bytes, size_t size)
{
    uint128 hash = self->state + fnv_basis;
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * fnv_prime;
    self->state = hash - fnv_basis;
}

void digest_add_text(digest *self, const char *text)
{
    digest_add(self, text, strlen(text) + 1);
}

bool digest_add_file(digest *self, const char *path)
{
    size_t size = 0;
    char *bytes = file_read(path, &size, NULL);
    if (!bytes)
        return false;
    digest_add(self, bytes, size);
    free(bytes);
    return true;
}

void digest_add_stamp(digest *self, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return;
    int64_t stamp[] = {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
    digest_add(self, stamp, sizeof stamp);
}

digest_text digest_finish(const digest *self)
{
    uint128 hash = self->state + fnv_basis;
    digest_text text;
    snprintf(text.hex, sizeof text.hex, "%016" PRIx64 "%016" PRIx64, (uint64_t)(hash >> 64),
             (uint64_t)hash);
    return text;
}

digest_text digest_of_file(const char *path)
{
    digest sum = {0};
    return digest_add_file(&sum, path) ? digest_finish(&sum) : (digest_text){""};
}

digest_text digest_of(const void *bytes, size_t size)
{
    digest sum = {0};
    digest_add(&sum, bytes, size);
    return digest_finish(&sum);
}

void checksum_add_text(GChecksum *sum, const char *text)
{
    g_checksum_update(sum, (const guchar *)(text ? text : ""), text ? (gssize)strlen(text) + 1 : 1);
}

void checksum_add_stamp(GChecksum *sum, const char *path)
{
    struct stat status = {0};
    stat(path, &status);
    int64_t stamp[] = {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
    g_checksum_update(sum, (const guchar *)stamp, sizeof stamp);
}
