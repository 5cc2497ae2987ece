#include "sim/exec/paths.h"

bool path_is_behind(const path *a, const path *b)
{
    const frame *a_frame = a->frame;
    const frame *b_frame = b->frame;
    const op *a_at = a->at;
    const op *b_at = b->at;
    while (a_frame != b_frame) {
        if (a_frame->depth >= b_frame->depth) {
            a_at = a_frame->call;
            a_frame = a_frame->parent;
        } else {
            b_at = b_frame->call;
            b_frame = b_frame->parent;
        }
    }
    return a_at->rank < b_at->rank;
}

path *paths_pick(warp *self, uint32_t *limit)
{
    path *best = NULL;
    for (path *other = self->paths; other < self->paths + self->path_count; other++)
        if (other->state == PATH_READY && (!best || path_is_behind(other, best)))
            best = other;
    *limit = UINT32_MAX;
    if (!best)
        return NULL;
    // Of paths that have met, `best` is the first, so removing the others does not move it.
    for (path *other = self->paths + self->path_count; other-- > self->paths;) {
        if (other == best || other->state != PATH_READY || other->frame != best->frame)
            continue;
        if (other->at == best->at) {
            best->lanes |= other->lanes;
            *other = self->paths[--self->path_count];
        } else if (other->at->rank < *limit) {
            *limit = other->at->rank;
        }
    }
    return best;
}

path *path_split(path *from, lane_mask lanes)
{
    path *made = &from->warp->paths[from->warp->path_count++];
    *made = *from;
    made->lanes = lanes;
    from->lanes &= ~lanes;
    return made;
}
