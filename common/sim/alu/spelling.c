/* Matches an instruction against the patterns of form.h. */
#include "sim/alu/form.h"

#include <string.h>

enum { MAX_MODIFIERS = 16 };

static const char *const type_names[PTX_OPAQUE + 1] = {
    [PTX_PRED] = "pred",   [PTX_B8] = "b8",         [PTX_B16] = "b16",     [PTX_B32] = "b32",
    [PTX_B64] = "b64",     [PTX_U8] = "u8",         [PTX_U16] = "u16",     [PTX_U32] = "u32",
    [PTX_U64] = "u64",     [PTX_S8] = "s8",         [PTX_S16] = "s16",     [PTX_S32] = "s32",
    [PTX_S64] = "s64",     [PTX_F16] = "f16",       [PTX_F16X2] = "f16x2", [PTX_BF16] = "bf16",
    [PTX_TF32] = "tf32",   [PTX_BF16X2] = "bf16x2", [PTX_F32] = "f32",     [PTX_F64] = "f64",
    [PTX_U16X2] = "u16x2", [PTX_S16X2] = "s16x2",
};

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
    for (; i < PTX_MAX_TYPES && *word; i++, word = next_word(word)) {
        const char *name = type_names[instruction->types[i]];
        if (!name || !word_offers(word, name))
            return false;
    }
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
