#include "hardware/simulate.h"

#include "sim/alu/alu.h"

#include <stdlib.h>
#include <string.h>

/* Fills the bits of a lane that a narrow register does not use, which must not matter. */
#define RUBBISH 0xa5c3965aU

typedef union lanes {
    _Alignas(32) uint32_t narrow[WARP_SIZE];
    uint64_t wide[WARP_SIZE];
} lanes;

/* A form part of the way through its instructions. */
typedef struct machine {
    const form *subject;
    const ptx_function *function;
    column *sources;
    column *results;
    column carry;
} machine;

/* Where an operand's values are; a literal or a sink has no column. */
typedef struct place {
    uint64_t *values;
    unsigned bits;
} place;

ptx_module *form_parse(const form *subject)
{
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    fputs(FORM_MODULE_HEADER ".entry form()\n{\n.reg .b64 cell;\n", out);
    form_declare_registers(subject, out);
    fprintf(out, "%s;\n}\n", subject->text);
    fclose(out);

    char *error = NULL;
    ptx_module *module = ptx_parse(text, length, NULL, &error);
    free(error);
    free(text);
    return module;
}

static place place_of(machine *state, const ptx_operand *operand)
{
    if (!operand)
        return (place){state->carry, 32};
    if (operand->kind != PTX_REGISTER)
        return (place){NULL, 32};
    const char *letter = state->function->registers[operand->index].name + 1;
    size_t role = strcspn(SOURCE_ROLES, letter);
    if (role < ROLE_COUNT)
        return (place){state->sources[role], state->subject->sources[role]->register_bits};
    role = strcspn(RESULT_ROLES, letter);
    return (place){state->results[role], state->subject->results[role]->register_bits};
}

static bool is_wide(const alu_operand *operand)
{
    return ptx_type_size(operand->type) == 8;
}

static void load(const alu_operand *source, place from, size_t first, lanes *to)
{
    bool negated = source->operand && source->operand->negated;
    bool wide = is_wide(source);
    for (size_t lane = 0; lane < WARP_SIZE; lane++) {
        uint64_t value = from.values ? from.values[first + lane] : (uint64_t)source->operand->value;
        if (wide)
            to->wide[lane] = value;
        else if (source->type == PTX_PRED)
            to->narrow[lane] = value != negated ? UINT32_MAX : 0;
        else
            to->narrow[lane] = (uint32_t)(value | (RUBBISH & ~low_bits(from.bits)));
    }
}

static void store(const alu_operand *result, const lanes *from, size_t first, place to)
{
    bool wide = is_wide(result);
    for (size_t lane = 0; to.values && lane < WARP_SIZE; lane++) {
        uint64_t value = wide ? from->wide[lane] : from->narrow[lane];
        /* A predicate that is neither 0 nor all ones stays as it is, and so cannot agree. */
        bool is_malformed = result->type == PTX_PRED && value != UINT32_MAX && value != 0;
        to.values[first + lane] = is_malformed ? ~value << 1 : value & low_bits(to.bits);
    }
}

/* The result is written over the first source wherever their lanes are equally wide. */
static void run_step(machine *state, const alu_step *step)
{
    place result = place_of(state, step->result.operand);
    place sources[ALU_MAX_SOURCES];
    for (unsigned i = 0; i < step->source_count; i++)
        sources[i] = place_of(state, step->sources[i].operand);

    for (size_t first = 0; first < CASE_COUNT; first += WARP_SIZE) {
        lanes registers[ALU_MAX_SOURCES + 1];
        const lanes *given[ALU_MAX_SOURCES] = {NULL};
        for (unsigned i = 0; i < step->source_count; i++) {
            load(&step->sources[i], sources[i], first, &registers[i]);
            given[i] = &registers[i];
        }
        bool in_place = is_wide(&step->result) == is_wide(&step->sources[0]);
        lanes *out = &registers[in_place ? 0 : ALU_MAX_SOURCES];
        step->compute(out, given[0], given[1], given[2], given[3], step->mode);
        store(&step->result, out, first, result);
    }
}

/* No form reads a register that it writes but the carry flag, and that is written last. */
static bool run_planned(machine *state, const ptx_instruction *instruction)
{
    alu_step steps[ALU_MAX_STEPS];
    unsigned count = alu_plan(instruction, steps);
    for (unsigned i = 0; i < count; i++)
        run_step(state, &steps[i]);
    return count > 0;
}

static bool run_atomic(machine *state, const ptx_instruction *instruction)
{
    alu_atomic_function *compute = alu_atomic(instruction);
    bool in_shared = ptx_has(instruction, "shared");
    uint64_t mask = low_bits(state->subject->results[0]->register_bits);
    column *sources = state->sources;

    for (size_t i = 0; compute && i < CASE_COUNT; i++) {
        uint64_t rubbish = (uint64_t)RUBBISH << 32 | RUBBISH;
        uint64_t old = sources[0][i] | (rubbish & ~mask);
        state->results[0][i] = compute(old, sources[1][i], sources[2][i], in_shared) & mask;
        state->results[1][i] = sources[0][i];
    }
    return compute;
}

bool form_simulate(const form *subject, column sources[ROLE_COUNT], column results[ROLE_COUNT])
{
    ptx_module *module = form_parse(subject);
    if (!module)
        return false;

    machine state = {subject, &module->functions[0], sources, results, {0}};
    bool supported = true;
    for (size_t i = 0; supported && i < state.function->instruction_count; i++) {
        const ptx_instruction *instruction = &state.function->instructions[i];
        supported =
            subject->is_atomic ? run_atomic(&state, instruction) : run_planned(&state, instruction);
    }
    ptx_module_free(module);
    return supported;
}
