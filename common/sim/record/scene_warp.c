#include "base/text.h"
#include "render/draw_warp.h"
#include "sim/check/cost.h"
#include "sim/record/scenes.h"

#include <stdlib.h>

static bool is_shared(const deed *access)
{
    return access->array->kind == REGION_SHARED;
}

static warp_scene warp_scene_of(const deed *access)
{
    warp_scene scene = {.lanes = access->lanes, .size = access->size};
    FOR_LANES_IN (lane, access->lanes)
        scene.addresses[lane] = access->array->address + (uint64_t)access->offsets[lane];
    warp_access seen = {.by = {.lanes = access->lanes, .site = access->site},
                        .offsets = scene.addresses,
                        .size = access->size};
    scene.group = cost_lanes_in_a_pass(&seen);
    return scene;
}

static warp_cost cost_of(const deed *access)
{
    warp_scene scene = warp_scene_of(access);
    return is_shared(access) ? warp_passes(&scene) : warp_sectors(&scene);
}

unsigned scene_waste(const deed *access)
{
    warp_cost cost = cost_of(access);
    return 16 * cost.actual / cost.ideal;
}

static char *caption_of(const deed *access)
{
    warp_cost cost = cost_of(access);
    phrase verdict = cost.actual > cost.ideal ? phrase_of("where %u would do", cost.ideal)
                                              : phrase_of("the fewest possible");
    if (is_shared(access))
        return text_format(
            "Each box is a 4-byte word, numbered with the lane that wants it. A bank "
            "gives one word in each pass, so this access takes %u pass%s, %s.",
            cost.actual, cost.actual == 1 ? "" : "es", verdict.text);
    return text_format(
        "Each box is a 4-byte word, numbered with the lane that wants it. Memory moves "
        "in whole sectors of 32 bytes, so this access moves %s (%s), %s.",
        name_amount(cost.actual, "sector").text,
        name_amount((uint64_t)cost.actual * SECTOR_BYTES, "byte").text, verdict.text);
}

/** "warp 0 of block 0: lane 0 reads tile[0][3], lane 1 reads tile[1][3], ...". */
static phrase first_lanes(const history *past, const deed *access)
{
    phrase text =
        phrase_of("warp %u of %s:", access->warp, name_block(past->config, access->block).text);
    int named = 0;
    FOR_LANES_IN (lane, access->lanes) {
        if (named++ == 3)
            return phrase_of("%s, ...", text.text);
        text = phrase_of(
            "%s%s lane %u %s %s", text.text, named > 1 ? "," : "", lane, name_action(access->site),
            name_element(past->config, access->array, access->offsets[lane], access->size).text);
    }
    return text;
}

picture scene_warp(const history *past, const deed *access)
{
    phrase title =
        scene_title(past, phrase_of("one warp's %s in %s", is_shared(access) ? "banks" : "sectors",
                                    name_region(past->config, access->array).text));
    canvas on;
    canvas_open(&on, title.text);
    canvas_quote(&on, INK_FIRST, access->site->position.file, access->site->position.line);
    canvas_text(&on, (point){CANVAS_MARGIN, on.y + 10}, ANCHOR_START, INK_PLAIN, "%s",
                first_lanes(past, access).text);
    on.y += 18;
    warp_scene scene = warp_scene_of(access);
    if (is_shared(access))
        draw_banks(&on, &scene);
    else
        draw_sectors(&on, &scene);
    char *caption = caption_of(access);
    picture made = {.kind = is_shared(access) ? PICTURE_BANKS : PICTURE_SECTORS,
                    .rank = RANK_DETAIL};
    made = scene_finish(past, access, made, &on, caption);
    free(caption);
    return made;
}
