#include "base/text.h"
#include "render/draw_wiring.h"
#include "sim/record/scenes.h"

#include <stdlib.h>
#include <string.h>

enum { VALUE_DIGITS = 4, LONGEST_VALUE = 7, CLOSE_UP_THREADS = 12, FEW_READERS = 2 };

/** A side, with the text that it points to. */
typedef struct side {
    wiring_side drawn;
    phrase block;
} side;

static bool is_same_line(const deed *a, const deed *b)
{
    return a->array == b->array && a->block == b->block && a->site->kind == b->site->kind &&
           a->site->position.line == b->site->position.line &&
           a->site->position.file == b->site->position.file;
}

static touch touch_of(const history *past, moment at, scene_marks marks)
{
    const deed *access = at.deed;
    touch made = {.thread = moment_thread(at), .element = moment_element(past, at)};
    made.is_wrong = marks == MARK_FAULTS ? access->is_fault
                                         : marks == MARK_UNSET && (access->unset >> at.lane & 1);
    if (access->site->kind == ACCESS_WRITE && !access->is_fault &&
        access->size <= sizeof *access->values) {
        array_view view = deed_view(past, access);
        value_format format = {value_type(&view, access->site->type, access->size), VALUE_DIGITS};
        phrase value = value_text(&access->values[at.lane], access->size, format);
        if (strlen(value.text) <= LONGEST_VALUE)
            memcpy(made.value, value.text, LONGEST_VALUE + 1);
    }
    return made;
}

/** Counts how often the thread has come to this instruction between these barriers. */
static unsigned count_pass(hash_table *passes, moment at)
{
    const uint32_t key[] = {at.deed->site->id, at.deed->interval, moment_thread(at)};
    unsigned *count = table_record(passes, key, sizeof key);
    return ++*count;
}

static unsigned pass_of(const history *past, moment focus)
{
    unsigned pass = 1;
    for (const deed *each = history_next(past, NULL); each != focus.deed;
         each = history_next(past, each))
        pass += each->site == focus.deed->site && is_same_line(each, focus.deed) &&
                each->interval == focus.deed->interval && each->warp == focus.deed->warp &&
                (each->lanes >> focus.lane & 1);
    return pass;
}

/** Gathers what the focus's block does on its line, with only one pass of a loop in focus unless
 *  `every_pass` is set. */
static void gather(side *self, const history *past, moment focus, scene_marks marks,
                   bool every_pass)
{
    static const char *const actions[] = {"read", "write", "update"};
    self->block = name_block(past->config, focus.deed->block);
    wiring_side *drawn = &self->drawn;
    *drawn = (wiring_side){
        .file = focus.deed->site->position.file,
        .line = focus.deed->site->position.line,
        .action = actions[focus.deed->site->kind],
        .block = self->block.text,
        .focus = touch_of(past, focus, marks),
    };
    unsigned focus_pass = pass_of(past, focus);
    hash_table passes = {.record_size = sizeof(unsigned)};
    FOR_DEEDS (each, past) {
        FOR_LANES_IN (lane, is_same_line(each, focus.deed) ? each->lanes : 0) {
            touch made = touch_of(past, (moment){each, lane}, marks);
            made.is_in_focus =
                each->interval == focus.deed->interval &&
                (every_pass || count_pass(&passes, (moment){each, lane}) == focus_pass);
            APPEND(drawn->touches, drawn->touch_count, made);
        }
    }
    table_clear(&passes);
}

static wiring wiring_of(const history *past, const deed *access)
{
    array_view view = deed_view(past, access);
    extent block = past->config->block;
    wiring scene = {
        .array = view.source.name ? view.source.name : "elements",
        .first = array_element(&view, view.source.element_size - 1),
        .end = array_element(&view, (int64_t)access->array->size),
        .threads = {block.x, block.y, block.z},
        .side_count = 1,
    };
    memcpy(scene.dimensions, view.source.dimensions, sizeof scene.dimensions);
    return scene;
}

static phrase element_name(const history *past, moment at)
{
    return name_element(past->config, at.deed->array, at.deed->offsets[at.lane], at.deed->size);
}

/** "thread 3 of block 0 reads in[2]". */
static phrase describe(const history *past, moment at)
{
    return phrase_of("%s %s %s", name_thread(past->config, at.deed->block, moment_thread(at)).text,
                     name_action(at.deed->site), element_name(past, at).text);
}

static char *elements_caption(const history *past, const wiring *scene, moment focus,
                              scene_marks marks)
{
    const wiring_side *drawn = &scene->sides[0];
    if (marks == MARK_NOTHING)
        return text_format("Each arrow is one access, and points the way that the value goes. For "
                           "example, %s.",
                           describe(past, focus).text);
    size_t wrong = 0;
    for (size_t i = 0; i < drawn->touch_count; i++)
        wrong += drawn->touches[i].is_wrong;
    phrase cause = phrase_of("which nothing has written");
    if (marks == MARK_FAULTS && drawn->focus.element >= scene->first &&
        drawn->focus.element < scene->end)
        cause = phrase_of("%s", fault_remark(focus.deed->cause));
    else if (marks == MARK_FAULTS)
        cause = phrase_of("%s of its %s",
                          drawn->focus.element < scene->first ? "before the start" : "past the end",
                          name_amount((uint64_t)(scene->end - scene->first), "element").text);
    phrase others = {""};
    if (wrong > 1)
        others =
            phrase_of(" In this block, %s accesses on this line go wrong.", name_count(wrong).text);
    return text_format("In red, %s, %s.%s", describe(past, focus).text, cause.text, others.text);
}

picture scene_elements(const history *past, moment focus, scene_marks marks)
{
    side only;
    gather(&only, past, focus, marks, false);
    wiring scene = wiring_of(past, focus.deed);
    scene.sides[0] = only.drawn;

    phrase title = scene_title(past, phrase_of("which threads %s %s", only.drawn.action,
                                               name_region(past->config, focus.deed->array).text));
    canvas on;
    canvas_open(&on, title.text);
    draw_wiring(&on, &scene);
    if (extent_volume(past->config->block) > CLOSE_UP_THREADS && scene.end - scene.first > 1)
        draw_overview(&on, &scene);
    char *caption = elements_caption(past, &scene, focus, marks);
    picture made = {.kind = PICTURE_ELEMENTS,
                    .rank = marks == MARK_NOTHING ? RANK_MAPPING : RANK_ERROR};
    made = scene_finish(past, focus.deed, made, &on, caption);
    free(caption);
    free(only.drawn.touches);
    return made;
}

/** The barrier that starts an interval of a block; empty if the history does not hold it. */
static phrase barrier_name(const history *past, uint64_t block, uint32_t interval)
{
    FOR_DEEDS (each, past)
        if (!each->array && each->block == block && each->interval == interval)
            return phrase_of("barrier at %s", name_position(each->site->position).text);
    return (phrase){""};
}

static void mark_focus(wiring_side *drawn)
{
    for (touch *each = drawn->touches; each < drawn->touches + drawn->touch_count; each++)
        each->is_wrong =
            each->element == drawn->focus.element && each->thread == drawn->focus.thread;
}

/** Marks the accesses to every element that several threads touch at once. */
static void mark_contested(wiring_side *drawn)
{
    typedef struct contest {
        const touch *first;
        bool is_contested;
    } contest;
    hash_table elements = {.record_size = sizeof(contest)};
    const touch *end = drawn->touches + drawn->touch_count;
    for (const touch *each = drawn->touches; each < end; each++) {
        contest *known = table_record(&elements, &each->element, sizeof each->element);
        if (each->is_in_focus && !known->first)
            known->first = each;
        known->is_contested |= each->is_in_focus && known->first->thread != each->thread;
    }
    for (touch *each = drawn->touches; each < end; each++)
        each->is_wrong = ((contest *)table_record(&elements, &each->element, sizeof each->element))
                             ->is_contested;
    table_clear(&elements);
}

/** Whether so few threads take the element on this line that all their wires can be drawn. */
static bool has_few_readers(const history *past, moment read)
{
    unsigned readers = 0;
    FOR_DEEDS (each, past)
        FOR_LANES_IN (lane, is_same_line(each, read.deed) && each->interval == read.deed->interval
                                ? each->lanes
                                : 0)
            readers += each->offsets[lane] == read.deed->offsets[read.lane];
    return readers <= FEW_READERS;
}

static char *pair_caption(const history *past, moment first, moment second, bool is_race)
{
    const char *verdict =
        "The barrier makes every thread finish the first line before any starts the second.";
    if (is_race && first.deed->block != second.deed->block)
        verdict = "They are in different blocks, which no barrier holds together, so either may "
                  "come first.";
    else if (is_race)
        verdict = "No barrier lies between them, so either may come first.";
    return text_format("%s, %s, and %s. %s", is_race ? "In red" : "For example",
                       describe(past, first).text, describe(past, second).text, verdict);
}

static void draw_pair(canvas *on, const history *past, wiring scene, moment first, moment second)
{
    uint64_t block = first.deed->block;
    bool is_one_block = block == second.deed->block;
    phrase before = barrier_name(past, block, first.deed->interval);
    phrase between = barrier_name(past, block, second.deed->interval);
    phrase after = barrier_name(past, block, second.deed->interval + 1);
    if (!is_one_block || first.deed->interval == 0)
        before = phrase_of("the kernel starts");
    if (!is_one_block || !*after.text)
        after = phrase_of("the kernel ends");
    scene.before = *before.text ? before.text : NULL;
    scene.between =
        is_one_block && first.deed->interval != second.deed->interval ? between.text : NULL;
    scene.after = after.text;
    draw_wiring(on, &scene);
}

picture scene_pair(const history *past, moment first, moment second, bool is_race)
{
    side sides[2];
    gather(&sides[0], past, first, MARK_NOTHING, false);
    gather(&sides[1], past, second, MARK_NOTHING, !is_race && has_few_readers(past, second));
    // Neighbours that race on one line are clearer as one row of threads.
    bool is_one_row =
        is_race && is_same_line(first.deed, second.deed) &&
        pass_of(past, first) == pass_of(past, second) &&
        abs((int)moment_thread(first) - (int)moment_thread(second)) < CLOSE_UP_THREADS / 2;
    wiring scene = wiring_of(past, first.deed);
    scene.side_count = is_one_row ? 1 : 2;
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        if (is_one_row)
            mark_contested(&sides[i].drawn);
        else if (is_race)
            mark_focus(&sides[i].drawn);
        scene.sides[i] = sides[i].drawn;
    }

    phrase array = name_region(past->config, first.deed->array);
    phrase title =
        scene_title(past, is_race ? phrase_of("a race on %s", array.text)
                                  : phrase_of("threads pass values through %s", array.text));
    canvas on;
    canvas_open(&on, title.text);
    draw_pair(&on, past, scene, first, second);
    char *caption = pair_caption(past, first, second, is_race);
    picture made = {.kind = PICTURE_RACE, .rank = is_race ? RANK_ERROR : RANK_EXCHANGE};
    made = scene_finish(past, first.deed, made, &on, caption);
    free(caption);
    free(sides[0].drawn.touches);
    free(sides[1].drawn.touches);
    return made;
}
