#include "base/moves.h"

#include "base/text.h"

#include <string.h>

char *moves_apply(const char *moves, const char *path)
{
    const char *place = "";
    size_t matched = 0;
    for (const char *old = moves, *end; old && (end = strchr(old, '\n'));) {
        size_t length = (size_t)(end - old);
        if (length > matched && strncmp(path, old, length) == 0 && strchr("/", path[length])) {
            matched = length;
            place = end + 1;
        }
        end = strchr(end + 1, '\n');
        old = end ? end + 1 : NULL;
    }
    return text_format("%.*s%s", (int)strcspn(place, "\n"), place, path + matched);
}
