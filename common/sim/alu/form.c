/* Matches an instruction against the patterns of form.h. */
#include "sim/alu/form.h"

#include <string.h>

enum { MAX_MODIFIERS = 16 };

/* Whether `name` is among the alternatives of the pattern's first word. */
static bool word_offers(const char *word, const char *name)
{
    const char *rest = name;
    for (;; word++) {
        if (*word != '|' && *word != '?' && *word != ' ' && *word != '\0') {
            rest = rest && *rest == *word ? rest + 1 : NULL;
            continue;
        }
        if (rest && *rest == '\0')
            return true;
        if (*word != '|')
            return false;
        rest = name;
    }
}

static const char *next_word(const char *word)
{
    word = strchrnul(word, ' ');
    return *word ? word + 1 : word;
}

static bool has_types(const ptx_instruction *instruction, const char *word)
{
    size_t i = 0;
    for (; i < PTX_MAX_TYPES && *word; i++, word = next_word(word))
        if (!word_offers(word, ptx_type_name(instruction->types[i])))
            return false;
    return i == PTX_MAX_TYPES || instruction->types[i] == PTX_NO_TYPE;
}

static bool has_modifiers(const ptx_instruction *instruction, const char *word)
{
    size_t count = instruction->modifier_count;
    if (count > MAX_MODIFIERS)
        return false;

    unsigned unclaimed = (1U << count) - 1;
    for (; *word; word = next_word(word)) {
        size_t i = 0;
        while (i < count && !(unclaimed >> i & 1 && word_offers(word, instruction->modifiers[i])))
            i++;
        if (i == count && strchrnul(word, ' ')[-1] != '?')
            return false;
        unclaimed &= ~(1U << i);
    }
    return unclaimed == 0;
}

bool alu_is_spelt(const ptx_instruction *instruction, const char *words, const char *types)
{
    return word_offers(words, instruction->opcode) && has_types(instruction, types) &&
           has_modifiers(instruction, next_word(words));
}
