/** @file
 *  The instruction forms of forms.txt, and PTX for them. */
#pragma once

#include "hardware/operands.h"

#include <stdbool.h>
#include <stdio.h>

#define SOURCE_ROLES "abcd" /**< The sources' registers, after the `%`. */
#define RESULT_ROLES "xyzw" /**< The results' registers. */
/** What a PTX module of forms begins with. */
#define FORM_MODULE_HEADER ".version 8.1\n.target sm_90\n.address_size 64\n"

/** How far an approximate result may be from the GPU's: it must be within one of the two. */
typedef struct tolerance {
    double ulps;     /**< Units in the last place. */
    double absolute; /**< The difference itself. */
} tolerance;

/** One instruction with all its modifiers chosen, or a few that pass the carry flag. */
typedef struct form {
    char *text;                      /**< PTX, without the last semicolon. */
    const kind *sources[ROLE_COUNT]; /**< NULL where unused. */
    const kind *results[ROLE_COUNT]; /**< NULL where unused. */
    bool is_atomic;                  /**< It works on `[cell]`. */
    bool is_approximate;             /**< It has a tolerance. */
    tolerance allowed;               /**< For an approximate form. */
} form;

/** Every form of forms.txt, in order. */
typedef struct form_list {
    form *items;  /**< The forms. */
    size_t count; /**< Entries in `items`. */
} form_list;

/** Reads tests/hardware/forms.txt. The list is empty if that cannot be opened. */
form_list forms_read(void);
/** Frees what forms_read() returned. */
void forms_free(form_list *forms);

/** Writes the `.reg` lines for a form's operands. */
void form_declare_registers(const form *subject, FILE *out);
