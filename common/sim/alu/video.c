/* The video instructions: one operation on words, or on each half or byte of them. A selector may
 * pick a byte or a half of a scalar instruction's source; any other is refused. So are the scalar
 * forms on which GPUs depart from the PTX manual: a second min or max, and most kinds of .sat. */
#include "sim/alu/form.h"
#include "sim/alu/number.h"

#include <string.h>

typedef enum video_operation { ADD, SUB, ABSDIFF, MIN, MAX, AVRG, SET, SHL, SHR } video_operation;

static const char *const operation_names[] = {
    [ADD] = "add",   [SUB] = "sub", [ABSDIFF] = "absdiff", [MIN] = "min", [MAX] = "max",
    [AVRG] = "avrg", [SET] = "set", [SHL] = "shl",         [SHR] = "shr",
};

/* Index 0 stands for the whole register. */
static const struct selector {
    const char *name;
    unsigned offset;
    unsigned width;
} selectors[] = {{"", 0, 32},   {"b0", 0, 8},  {"b1", 8, 8},  {"b2", 16, 8},
                 {"b3", 24, 8}, {"h0", 0, 16}, {"h1", 16, 16}};

typedef union video_mode {
    u32 bits;
    struct {
        unsigned operation : 4;
        unsigned relations : 3;
        unsigned a_selector : 3;
        unsigned b_selector : 3;
        bool a_signed : 1;
        bool b_signed : 1;
        bool result_signed : 1;
        bool saturates : 1;
        bool wraps : 1;
        bool accumulates : 1;
    };
} video_mode;

static s64 operate(s64 x, s64 y, video_mode mode)
{
    s64 count = mode.wraps ? y & 31 : y < 32 ? y : 32;
    switch (mode.operation) {
    case ADD:
        return x + y;
    case SUB:
        return x - y;
    case ABSDIFF:
        return x > y ? x - y : y - x;
    case MIN:
        return x < y ? x : y;
    case MAX:
        return x > y ? x : y;
    case AVRG:
        return (x + y + (x + y >= 0)) >> 1;
    case SET:
        return (mode.relations & (x < y ? LESS : x > y ? GREATER : EQUAL)) != 0;
    case SHL:
        return (s64)((u64)x << count);
    default:
        return x >> count;
    }
}

static s64 compute_element(s64 x, s64 y, unsigned width, video_mode mode)
{
    s64 result = operate(x, y, mode);
    return mode.saturates ? (s64)saturate_to_width(result, width, mode.result_signed) : result;
}

static s64 select_field(u32 bits, unsigned selector, bool is_signed)
{
    return integer_field(bits, selectors[selector].offset, selectors[selector].width, is_signed);
}

OUT_OF_LINE static u32 compute_scalar(u32 a, u32 b, u32 bits)
{
    video_mode mode = {bits};
    return (u32)compute_element(select_field(a, mode.a_selector, mode.a_signed),
                                select_field(b, mode.b_selector, mode.b_signed), 32, mode);
}

OUT_OF_LINE static u32 compute_packed(u32 a, u32 b, u32 c, unsigned width, u32 bits)
{
    video_mode mode = {bits};
    u32 packed = 0;
    u32 sum = c;
    for (unsigned offset = 0; offset < 32; offset += width) {
        u32 element =
            (u32)compute_element(integer_field(a, offset, width, mode.a_signed),
                                 integer_field(b, offset, width, mode.b_signed), width, mode);
        packed |= (element & ((1U << width) - 1)) << offset;
        sum += element;
    }
    return mode.accumulates ? sum : packed;
}

PLAIN(on_words, u32, u32, compute_scalar(A, B, mode));
PLAIN(on_words_added, u32, u32, compute_scalar(A, B, mode) + C);
PLAIN(on_halves, u32, u32, compute_packed(A, B, C, 16, mode));
PLAIN(on_bytes, u32, u32, compute_packed(A, B, C, 8, mode));

/* The operation that a name begins with. The forms admit no other names. */
static video_operation operation_named(const char *name)
{
    video_operation operation = ADD;
    while (operation < SHR &&
           strncmp(name, operation_names[operation], strlen(operation_names[operation])) != 0)
        operation++;
    return operation;
}

/* An index into `selectors`, or their count for an unknown one. */
static unsigned selector_of(const ptx_operand *operand)
{
    const char *name = operand->kind == PTX_REGISTER && operand->name ? operand->name : "";
    unsigned i = 0;
    while (i < COUNT_OF(selectors) && strcmp(selectors[i].name, name) != 0)
        i++;
    return i;
}

static bool has_supported_selectors(const ptx_instruction *instruction)
{
    bool is_packed = strpbrk(instruction->opcode, "24");
    for (size_t i = 0; i < instruction->operand_count; i++) {
        size_t limit = !is_packed && (i == 1 || i == 2) ? COUNT_OF(selectors) : 1;
        if (selector_of(&instruction->operands[i]) >= limit)
            return false;
    }
    return true;
}

static bool make_mode(const ptx_instruction *instruction, u32 *bits)
{
    video_mode mode = {0};
    mode.operation = operation_named(instruction->opcode + 1) & 15U;
    const ptx_type *source_types = instruction->types + (mode.operation != SET);

    mode.accumulates = ptx_has(instruction, "add");
    mode.relations = *bits & (LESS | EQUAL | GREATER);
    mode.a_selector = selector_of(&instruction->operands[1]) & 7;
    mode.b_selector = selector_of(&instruction->operands[2]) & 7;
    mode.a_signed = source_types[0] == PTX_S32;
    mode.b_signed = source_types[1] == PTX_S32;
    mode.result_signed = mode.operation != SET && instruction->types[0] == PTX_S32;
    mode.saturates = *bits & MODE_SAT;
    mode.wraps = *bits & MODE_WRAP;
    *bits = mode.bits;
    return has_supported_selectors(instruction);
}

#define TWO_TYPES INT32 " " INT32
#define THREE_TYPES TWO_TYPES " " INT32
#define SCALAR "vadd|vsub|vabsdiff|vmin|vmax"
#define COMPARISON "eq|ne|lt|le|gt|ge"

static const alu_form forms[] = {
    {SCALAR, THREE_TYPES, "0=12", &on_words},
    {SCALAR " add", THREE_TYPES, "0=12u", &on_words_added},
    {SCALAR " sat", "s32 " TWO_TYPES, "0=12", &on_words},
    {SCALAR " sat add", "s32 " TWO_TYPES, "0=12u", &on_words_added},
    {"vshl|vshr clamp|wrap", TWO_TYPES " u32", "0=12", &on_words},
    {"vshl|vshr clamp|wrap add", TWO_TYPES " u32", "0=12u", &on_words_added},
    {"vset " COMPARISON, TWO_TYPES, "u=01", &on_words},
    {"vset " COMPARISON " add", TWO_TYPES, "u=01u", &on_words_added},
    {"vadd2|vsub2|vavrg2|vabsdiff2|vmin2|vmax2 sat|add?", THREE_TYPES, "0=12u", &on_halves},
    {"vadd4|vsub4|vavrg4|vabsdiff4|vmin4|vmax4 sat|add?", THREE_TYPES, "0=12u", &on_bytes},
    {"vset2 " COMPARISON " add?", TWO_TYPES, "u=01u", &on_halves},
    {"vset4 " COMPARISON " add?", TWO_TYPES, "u=01u", &on_bytes},
};
const alu_table alu_video = {forms, COUNT_OF(forms), ALU_COMPUTES, make_mode};
