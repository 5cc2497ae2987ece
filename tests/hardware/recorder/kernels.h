/** @file
 *  Runs forms on a real GPU. */
#pragma once

#include "hardware/forms.h"

/** Writes a PTX module with a kernel for each form. */
void kernels_write(const form_list *forms, FILE *out);

/** Runs the compiled module, and writes the raw answers: the card's name on a line, then for each
 *  form its text on a line and a column for each result. Returns NULL, or the name of an error. */
const char *kernels_run(const form_list *forms, const char *cubin, FILE *out);
