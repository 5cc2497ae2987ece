/** @file
 *  The program behind `make docs`. It is run in the repository's root. */
#include "base/text.h"
#include "book/contents.h"
#include "book/figures.h"
#include "book/links.h"
#include "book/pages.h"
#include "os/files.h"
#include "os/process.h"

static const char usage[] = "usage: book pages FOLDER | links FOLDER | refresh | check";
static const char *const listings[] = {"docs/course.md", "docs/symptoms.md"};
static const char front_picture[] = "docs/pictures/dropped-sums.svg";
static const char front_chapter[] = "uneven-reduction";

/** The committed files that are generated. */
typedef struct upkeep {
    bool rewrites; /**< Or only compares. */
    unsigned fresh;
    unsigned stale;
} upkeep;

/** Frees `today`. */
static void keep(upkeep *self, const char *path, char *today, failure *why)
{
    g_autofree char *committed = file_read(path, NULL, NULL);
    if (why->message) {
        self->stale++;
    } else if (committed && strcmp(committed, today) == 0) {
        self->fresh++;
    } else if (self->rewrites) {
        file_write_text(path, today, why);
    } else {
        printf("%s is stale; `make quotes` rewrites it\n", path);
        self->stale++;
    }
    free(today);
}

static exit_status keep_all(const installation *home, const catalogue *chapters, bool rewrites,
                            failure *why)
{
    upkeep self = {.rewrites = rewrites};
    for (size_t i = 0; i < COUNT_OF(listings); i++)
        keep(&self, listings[i], contents_read(listings[i], home, chapters, why), why);
    const chapter *lesson = catalogue_find(chapters, front_chapter, why);
    if (lesson)
        keep(&self, front_picture, figure_draw(home, chapters, lesson, false, why), why);
    if (!rewrites && !why->message)
        printf("%u passed, %u failed, 0 skipped\n", self.fresh, self.stale);
    return self.stale ? STATUS_FAILED : STATUS_OK;
}

static exit_status act(const char *action, const char *folder, const installation *home,
                       const catalogue *chapters, failure *why)
{
    if (folder && strcmp(action, "pages") == 0)
        pages_write(home, chapters, folder, why);
    else if (folder && strcmp(action, "links") == 0)
        links_check(folder, why);
    else if (!folder && (strcmp(action, "refresh") == 0 || strcmp(action, "check") == 0))
        return keep_all(home, chapters, strcmp(action, "refresh") == 0, why);
    else
        fail(why, STATUS_USAGE, usage);
    return why->status;
}

int main(int count, char **words)
{
    process_catch_interrupts();
    installation home = {0};
    catalogue chapters = {0};
    g_auto(failure) why = {0};
    exit_status status = STATUS_OK;
    if (installation_find(&home, &why) && catalogue_load(&chapters, home.data, &why))
        status =
            act(count > 1 ? words[1] : "", count > 2 ? words[2] : NULL, &home, &chapters, &why);
    if (why.message) {
        fprintf(stderr, "book: %s\n", why.message);
        status = why.status;
    }
    catalogue_clear(&chapters);
    installation_clear(&home);
    process_honour_interrupt();
    return (int)status;
}
