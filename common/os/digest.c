#include "os/digest.h"

#include "os/files.h"

#include <stdint.h>
#include <string.h>
#include <sys/stat.h>

__extension__ typedef unsigned __int128 uint128;

digest_text digest_of(const void *bytes, size_t size)
{
    const uint128 prime = (uint128)1 << 88 | 0x13b;
    uint128 hash = (uint128)0x6c62272e07bb0142 << 64 | 0x62b821756295c58d;
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * prime;
    digest_text text;
    snprintf(text.hex, sizeof text.hex, "%016jx%016jx", (uintmax_t)(hash >> 64), (uintmax_t)hash);
    return text;
}

digest_text digest_of_file(const char *path)
{
    size_t size = 0;
    g_autofree char *bytes = file_read(path, &size, NULL);
    return bytes ? digest_of(bytes, size) : (digest_text){""};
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
