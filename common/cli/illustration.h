/** @file
 *  `--html`, `--svg` and `--picture`: has a run record its scenes, and draws them. */
#pragma once

#include "cli/command.h"
#include "judge/diagnosis.h"
#include "os/files.h"
#include "render/picture.h"

typedef struct illustration {
    const char *html;      /**< Where the page goes, or NULL. */
    const char *svg;       /**< Where one picture goes, or NULL. */
    picture_choice choice; /**< Which picture that is. */
    scratch_folder folder; /**< For the run's scenes; NULL if no picture is wanted. */
} illustration;

/** Reads the options and, if they ask for pictures, makes the request record them. Clear it even if
 *  this fails. */
bool illustration_begin(illustration *self, const invocation *call, diagnosis_request *request,
                        failure *why);
/** Writes the files after the run, and says so on standard error. */
bool illustration_write(const illustration *self, const diagnosis_request *request,
                        const diagnosis *result, bool in_workspace, failure *why);
void illustration_clear(illustration *self);
