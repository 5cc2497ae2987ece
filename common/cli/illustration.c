#include "cli/illustration.h"

#include "base/text.h"
#include "os/files.h"
#include "render/page.h"

#include <stdlib.h>
#include <string.h>

static const char pictures_name[] = "pictures";

static const char *const summaries[] = {
    [VERDICT_CLEAN] = "This run had no errors.",
    [VERDICT_FINDINGS] = "This run had errors. Start with the first.",
    [VERDICT_FAILED] = "No error was found in this run, but the program failed.",
    [VERDICT_COMPILE_ERROR] = "The program does not compile.",
    [VERDICT_UNJUDGED] = "The program could not be judged.",
};

bool illustration_begin(illustration *self, const invocation *call, diagnosis_request *request,
                        failure *why)
{
    *self = (illustration){.html = option_value(call, "html"), .svg = option_value(call, "svg")};
    const char *wanted = option_value(call, "picture");
    if (wanted && !self->svg)
        return fail(why, STATUS_USAGE,
                    "--picture chooses what --svg writes, so give --svg FILE too");
    if (!picture_choice_parse(wanted, &self->choice))
        return fail(why, STATUS_USAGE,
                    "--picture takes elements, race, tree, sectors or banks, not '%s'", wanted);
    if (self->svg && request->build.target.device == DEVICE_GPU)
        return fail(why, STATUS_USAGE, "only the simulator draws pictures: leave out --device gpu");
    if (!self->html && !self->svg)
        return true;
    self->folder = folder_make_scratch(call->home.scratch, why);
    if (self->folder)
        strings_format(&request->environment, PICTURES_VARIABLE "=%s/%s", self->folder,
                       pictures_name);
    return self->folder != NULL;
}

static bool write_and_tell(const char *path, const char *text, failure *why)
{
    if (!file_write(path, text, strlen(text), why))
        return false;
    fprintf(stderr, "Wrote %s.\n", path);
    return true;
}

static bool write_page(const char *path, const page *contents, failure *why)
{
    char *html = NULL;
    size_t size = 0;
    FILE *out = text_stream(&html, &size);
    page_write(out, contents);
    fclose(out);
    bool written = write_and_tell(path, html, why);
    free(html);
    return written;
}

static bool write_picture(const illustration *self, const picture_list *pictures, failure *why)
{
    const picture *chosen = picture_list_choose(pictures, self->choice);
    if (chosen)
        return write_and_tell(self->svg, chosen->svg, why);
    if (pictures->count == 0) {
        fprintf(stderr, "Did not write %s: no kernel ran that touches an array.\n", self->svg);
        return true;
    }
    GStrv offers = NULL;
    for (const picture *each = pictures->items; each < pictures->items + pictures->count; each++) {
        char *offer = text_format("%s%s%s", picture_kind_name(each->kind), *each->array ? ":" : "",
                                  each->array);
        if (!strings_contain(&offers, offer))
            STRINGS_ADD(&offers, offer);
        free(offer);
    }
    char *list = strings_join(&offers, ", ");
    fail(why, STATUS_USAGE, "this run has no such picture. It has %s", list);
    free(list);
    strings_clear(&offers);
    return false;
}

bool illustration_write(const illustration *self, const diagnosis_request *request,
                        const diagnosis *result, bool in_workspace, failure *why)
{
    if (!self->folder)
        return true;
    char *path = path_join(self->folder, pictures_name);
    picture_list pictures = picture_list_read(path);
    page contents = {
        .summary = summaries[result->verdict],
        .build_messages = result->build_messages,
        .findings = &result->findings,
        .pictures = &pictures,
        .sources = request->build.sources,
        .source_count = strings_count(request->build.sources),
        .style = {.in_workspace = in_workspace},
    };
    bool written = (!self->html || write_page(self->html, &contents, why)) &&
                   (!self->svg || write_picture(self, &pictures, why));
    picture_list_clear(&pictures);
    free(path);
    return written;
}

void illustration_clear(illustration *self)
{
    if (self->folder)
        folder_remove(self->folder);
    free(self->folder);
    *self = (illustration){0};
}
