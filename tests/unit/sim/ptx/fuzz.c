#include "base/text.h"
#include "unit/sim/ptx/support.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 1500, MOST_EDITS = 3, LONGEST_SPLICE = 40 };

static size_t below(unsigned short seed[3], size_t limit)
{
    return (size_t)nrand48(seed) % limit;
}

/** Changing only digits keeps the text well formed, and so reaches the DWARF reader. */
static void change_digit(char *text, size_t length, unsigned short seed[3])
{
    size_t at = below(seed, length);
    while (at < length && (text[at] < '0' || text[at] > '9'))
        at++;
    if (at < length)
        text[at] = (char)('1' + below(seed, 9));
}

static size_t mutate(char *text, size_t length, unsigned short seed[3])
{
    size_t span = below(seed, LONGEST_SPLICE);
    size_t from = below(seed, length - span);
    size_t to = below(seed, length - span);
    switch (below(seed, 10)) {
    case 0:
        text[to] = (char)below(seed, 256);
        return length;
    case 1:
        memmove(text + to, text + from, span);
        return length;
    case 2:
        return to > LONGEST_SPLICE ? to : length;
    default:
        change_digit(text, length, seed);
        return length;
    }
}

static bool is_sound(const ptx_function *function, const ptx_operand *operand)
{
    for (size_t i = 0; i < operand->item_count; i++)
        if (!is_sound(function, &operand->items[i]))
            return false;
    return (operand->kind != PTX_REGISTER || operand->index < function->register_count) &&
           (operand->kind != PTX_VARIABLE || operand->index < function->variable_count) &&
           (operand->kind != PTX_LABEL || operand->index <= function->instruction_count);
}

/** What the executor relies on: every index and every part is within bounds. */
static bool is_sound_function(const ptx_function *function)
{
    bool sound = true;
    for (size_t i = 0; i < function->instruction_count; i++)
        for (size_t j = 0; j < function->instructions[i].operand_count; j++)
            sound &= is_sound(function, &function->instructions[i].operands[j]);
    for (size_t i = 0; i < function->variable_count; i++) {
        const ptx_variable *depot = &function->variables[i];
        for (size_t j = 0; j < depot->part_count; j++)
            sound &= depot->parts[j].offset + depot->parts[j].size <= depot->size;
    }
    return sound;
}

/** Returns whether the text was accepted. */
static bool try_text(const char *text, size_t length, int round)
{
    char *error = NULL;
    ptx_module *module = ptx_parse(text, length, NULL, &error);
    bool sound = module || strchr(error, '^');
    for (size_t i = 0; module && i < module->function_count; i++)
        sound &= is_sound_function(&module->functions[i]);
    if (!sound)
        cr_assert_fail("round %d gave neither a sound module nor a quoted error", round);
    bool is_accepted = module != NULL;
    ptx_module_free(module);
    free(error);
    return is_accepted;
}

Test(ptx_fuzz, damaged_text_gives_a_sound_module_or_an_error)
{
    unsigned short seed[3] = {1, 2, 3};
    int accepted = 0;
    for (int round = 0; round < ROUNDS; round++) {
        char *text = text_format("%s", round % 4 ? ptx_debug_sample : ptx_optimised_sample);
        size_t length = strlen(text);
        for (size_t edits = 1 + below(seed, MOST_EDITS); edits > 0; edits--)
            length = mutate(text, length, seed);
        accepted += try_text(text, length, round);
        free(text);
    }
    cr_expect(accepted > ROUNDS / 10 && accepted < ROUNDS - ROUNDS / 10,
              "both outcomes should be common, but %d of %d were accepted", accepted, ROUNDS);
}
