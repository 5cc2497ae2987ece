/* No expression here draws twice, because C leaves the order of the draws open. */
#include "hardware/operands.h"

#include "base/text.h"

#include <stdbool.h>
#include <string.h>

enum { SEED = 1, EDGE_COUNT = 40, FIRST_PAIR = CASE_COUNT - EDGE_COUNT * EDGE_COUNT };

static uint64_t as_predicate(uint64_t value, uint64_t random)
{
    return (value ^ random) & 1;
}

/* Mostly around the widths of the types, sometimes anything. */
static uint64_t as_count(uint64_t value, uint64_t random)
{
    return random % 8 ? random / 8 % 67 : value;
}

static uint64_t as_field(uint64_t value, uint64_t random)
{
    return as_count(value, random) & 0xff;
}

static uint64_t as_bit(uint64_t value, uint64_t random)
{
    return (value ^ random) % 32;
}

static uint64_t as_offset(uint64_t value, uint64_t random)
{
    return (uint32_t)((value ^ random) % 25 - 12);
}

static uint64_t as_index(uint64_t value, uint64_t random)
{
    return random % 2 ? value & UINT32_MAX : value >> 32;
}

static const kind kinds_known[] = {
    {"b8", 8, 8, 0, NULL},
    {"u8", 32, 32, 0, NULL},
    {"s8", 32, 32, 0, NULL},
    {"b16", 16, 16, 0, NULL},
    {"u16", 16, 16, 0, NULL},
    {"s16", 16, 16, 0, NULL},
    {"b32", 32, 32, 0, NULL},
    {"u32", 32, 32, 0, NULL},
    {"s32", 32, 32, 0, NULL},
    {"b64", 64, 64, 0, NULL},
    {"u64", 64, 64, 0, NULL},
    {"s64", 64, 64, 0, NULL},
    {"u16x2", 32, 16, 0, NULL},
    {"s16x2", 32, 16, 0, NULL},
    {"f16", 16, 16, 10, NULL},
    {"f16x2", 32, 16, 10, NULL},
    {"bf16", 16, 16, 7, NULL},
    {"bf16x2", 32, 16, 7, NULL},
    {"f32", 32, 32, 23, NULL},
    {"tf32", 32, 32, 23, NULL},
    {"f64", 64, 64, 52, NULL},
    {"e4m3x2", 16, 8, 0, NULL},
    {"e5m2x2", 16, 8, 0, NULL},
    {"bytes", 32, 8, 0, NULL},
    {"pred", 1, 8, 0, as_predicate},
    {"count", 32, 32, 0, as_count},
    {"field", 32, 32, 0, as_field},
    {"bit", 32, 32, 0, as_bit},
    {"offset", 32, 32, 0, as_offset},
    {"index", 64, 64, 0, as_index},

};

const kind *kind_named(const char *name, size_t length)
{
    for (size_t i = 0; i < COUNT_OF(kinds_known); i++)
        if (strlen(kinds_known[i].name) == length && !strncmp(kinds_known[i].name, name, length))
            return &kinds_known[i];
    return NULL;
}

uint64_t scramble(uint64_t bits)
{
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

static uint64_t draw(uint64_t *state)
{
    return scramble(*state += 0x9e3779b97f4a7c15);
}

static uint64_t integer_edge(const kind *type, unsigned index)
{
    uint64_t sign = 1ULL << (type->element_bits - 1);
    const uint64_t magnitudes[EDGE_COUNT / 2] = {
        0,         1,         2,          7,        32,       0x7f,     0x80,
        0xff,      0x100,     0x7fff,     0x8000,   0xffff,   0x800000, 0xffffff,
        0x1000001, INT32_MAX, UINT32_MAX, sign / 2, sign - 2, sign - 1};
    return index % 2 ? ~magnitudes[index / 2] : magnitudes[index / 2];
}

static uint64_t float_edge(const kind *type, unsigned index)
{
    uint64_t sign = 1ULL << (type->element_bits - 1);
    uint64_t binade = 1ULL << type->fraction_bits;
    uint64_t infinity = sign - binade;
    uint64_t one = sign / 2 - binade;
    const uint64_t magnitudes[EDGE_COUNT / 2] = {
        /* Zero, the subnormal numbers and just above. */
        0, 1, binade - 1, binade, binade + 1,
        /* A half, around 1, and 1.5, 2, 2.5. */
        one - binade, one - 2, one - 1, one, one + 1, one + binade / 2, one + binade,
        one + binade + binade / 4,
        /* The largest numbers, infinity, a signalling NaN and two quiet ones. */
        infinity - 2 * binade, infinity - binade, infinity - 1, infinity, infinity + 5,
        infinity + binade / 2 + binade / 8 + 2, sign - 1};
    return magnitudes[index / 2] | (index % 2 ? sign : 0);
}

static uint64_t edge(const kind *type, unsigned index)
{
    return type->fraction_bits ? float_edge(type, index) : integer_edge(type, index);
}

/* Random bits, or a few followed by a run of equal ones: those make ties and long carries. */
static uint64_t random_bits(unsigned count, uint64_t *state)
{
    uint64_t bits = draw(state) & low_bits(count);
    uint64_t style = draw(state);
    uint64_t run = low_bits((unsigned)(style / 4 % (count + 1)));
    return style % 4 < 2 ? bits : style % 4 == 2 ? bits & ~run : bits | run;
}

static uint64_t random_integer(const kind *type, uint64_t *state)
{
    uint64_t style = draw(state);
    unsigned length =
        style % 2 ? type->element_bits : 1 + (unsigned)(style / 4 % type->element_bits);
    uint64_t bits = random_bits(length, state);
    return style & 2 ? -bits : bits;
}

static uint64_t random_float(const kind *type, uint64_t *state)
{
    /* Where some integer or floating-point type begins or ends. */
    static const int limits[] = {-1023, -150, -134, -127, -64, -25, -15, -9, -7, 7,
                                 8,     15,   16,   23,   31,  32,  52,  63, 64, 127};
    uint64_t exponents = low_bits(type->element_bits - 1 - type->fraction_bits);
    uint64_t style = draw(state);
    uint64_t exponent = draw(state);
    if (style % 4 < 2)
        exponent = exponents / 2 + exponent % 13 - 5;
    else if (style % 4 == 2)
        exponent =
            exponents / 2 + (uint64_t)limits[exponent / 3 % COUNT_OF(limits)] + exponent % 3 - 1;
    uint64_t sign = style / 4 % 2 << (type->element_bits - 1);
    return sign | (exponent & exponents) << type->fraction_bits |
           random_bits(type->fraction_bits, state);
}

static uint64_t random_element(const kind *type, uint64_t *state)
{
    uint64_t choice = draw(state);
    if (choice % 6 == 0)
        return edge(type, (unsigned)(choice / 6 % EDGE_COUNT));
    return type->fraction_bits ? random_float(type, state) : random_integer(type, state);
}

/* Each edge comes first, and with several sources every pair of edges comes last. A later source
 * is now and then close to the first, so that they cancel or compare equal. */
static uint64_t lowest_element(const kind *type, unsigned role, unsigned index, bool has_pairs,
                               uint64_t first, uint64_t *state)
{
    if (role == 0 && index < EDGE_COUNT)
        return edge(type, index);
    uint64_t choice = draw(state);
    if (has_pairs && index >= FIRST_PAIR) {
        unsigned pair = index - FIRST_PAIR;
        unsigned chosen = role == 0 ? pair / EDGE_COUNT : role == 1 ? pair : (unsigned)choice;
        return edge(type, chosen % EDGE_COUNT);
    }
    if (role > 0 && choice % 8 == 0)
        return (first + choice / 16 % 3 - 1) ^ (choice / 8 % 2) << (type->element_bits - 1);
    return random_element(type, state);
}

void make_operands(const kind *const kinds[ROLE_COUNT], column sources[ROLE_COUNT])
{
    uint64_t state = SEED;
    for (unsigned role = 0; role < ROLE_COUNT; role++) {
        const kind *type = kinds[role];
        for (unsigned i = 0; type && i < CASE_COUNT; i++) {
            uint64_t mask = low_bits(type->element_bits);
            uint64_t first = role > 0 && kinds[0] ? sources[0][i] : 0;
            uint64_t value = lowest_element(type, role, i, kinds[1], first, &state) & mask;
            for (unsigned at = type->element_bits; at < type->register_bits;
                 at += type->element_bits)
                value |= (random_element(type, &state) & mask) << at;
            sources[role][i] =
                type->restrict_range ? type->restrict_range(value, draw(&state)) : value;
        }
    }
}
