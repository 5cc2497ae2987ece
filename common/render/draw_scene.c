#include "render/draw_scene.h"

#include "render/draw_tree.h"
#include "render/draw_warp.h"
#include "render/draw_wiring.h"

char *draw_scene(const scene *self)
{
    canvas on;
    canvas_open(&on, self->title.text);
    if (self->kind == PICTURE_ELEMENTS || self->kind == PICTURE_RACE)
        draw_wiring(&on, self);
    else if (self->kind == PICTURE_TREE)
        draw_tree(&on, self);
    else
        draw_warp(&on, self);
    return canvas_close(&on, self->caption);
}
