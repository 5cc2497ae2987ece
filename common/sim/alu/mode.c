#include "sim/alu/mode.h"

#include "base/text.h"

#include <string.h>

static const struct {
    const char *modifier;
    uint32_t bits;
} meanings[] = {
    {"rn", TO_NEAREST},
    {"rz", TO_ZERO},
    {"rm", DOWNWARD},
    {"rp", UPWARD},
    {"rni", TO_NEAREST | MODE_INTEGRAL},
    {"rzi", TO_ZERO | MODE_INTEGRAL},
    {"rmi", DOWNWARD | MODE_INTEGRAL},
    {"rpi", UPWARD | MODE_INTEGRAL},
    {"eq", EQUAL},
    {"ne", LESS | GREATER},
    {"lt", LESS},
    {"le", LESS | EQUAL},
    {"gt", GREATER},
    {"ge", GREATER | EQUAL},
    {"lo", LESS},
    {"ls", LESS | EQUAL},
    {"hi", GREATER | MODE_HIGH}, /* "Higher" in a comparison, "high half" elsewhere. */
    {"hs", GREATER | EQUAL},
    {"equ", UNORDERED | EQUAL},
    {"neu", UNORDERED | LESS | GREATER},
    {"ltu", UNORDERED | LESS},
    {"leu", UNORDERED | LESS | EQUAL},
    {"gtu", UNORDERED | GREATER},
    {"geu", UNORDERED | GREATER | EQUAL},
    {"num", LESS | EQUAL | GREATER},
    {"nan", UNORDERED},
    {"f4e", PERMUTE_F4E},
    {"b4e", PERMUTE_B4E},
    {"rc8", PERMUTE_RC8},
    {"ecl", PERMUTE_ECL},
    {"ecr", PERMUTE_ECR},
    {"rc16", PERMUTE_RC16},
    {"and", MODE_AND},
    {"or", MODE_OR},
    {"xor", MODE_XOR},
    {"ftz", MODE_FTZ},
    {"sat", MODE_SAT},
    {"relu", MODE_RELU},
    {"NaN", MODE_NAN},
    {"xorsign", MODE_XORSIGN},
    {"satfinite", MODE_SATFINITE},
    {"wrap", MODE_WRAP},
    {"shiftamt", MODE_SHIFTAMT},
};

uint32_t mode_of_modifier(const char *modifier)
{
    for (size_t i = 0; i < COUNT_OF(meanings); i++)
        if (strcmp(meanings[i].modifier, modifier) == 0)
            return meanings[i].bits;
    return 0;
}
