/** @file
 *  A function as the executor runs it: decoded operations on numbered slots. */
#ifndef PITFALLS_SIM_CODE_CODE_H
#define PITFALLS_SIM_CODE_CODE_H

#include "sim/alu/alu.h"
#include "sim/event/observer.h"

/** A register, literal or preset value: 32 words of a frame, or 64 if it is wide. Slot 0 is a wide
 *  zero, and stands for an operand that is absent. */
typedef uint32_t slot;

/** What an operation does. */
typedef enum op_kind {
    OP_COMPUTE,
    OP_JOIN, /**< A label: lanes that went different ways may meet here. */
    OP_JUMP,
    OP_BRANCH,
    OP_LOAD,
    OP_STORE,
    OP_ATOMIC,
    OP_CALL,
    OP_RETURN,
    OP_EXIT,
    OP_BARRIER,
    OP_WARP,
    OP_FENCE,
    OP_SLEEP,
    OP_CLOCK,
    OP_ACTIVE_MASK,
    OP_IS_SPACE,
    OP_TRAP,
    OP_UNSUPPORTED,
    OP_REMOVED, /**< Only while decoding. */
} op_kind;

/** The mode of an OP_BARRIER, whose inputs are its number, its thread count and a predicate. */
typedef enum barrier_mode {
    BARRIER_SYNC,
    BARRIER_ARRIVE,
    BARRIER_COUNT,
    BARRIER_AND,
    BARRIER_OR,
} barrier_mode;

/** The mode of an OP_WARP, whose first input is the member mask. */
typedef enum warp_mode {
    WARP_SYNC,
    WARP_SHUFFLE_UP,
    WARP_SHUFFLE_DOWN,
    WARP_SHUFFLE_XOR,
    WARP_SHUFFLE_INDEX,
    WARP_VOTE_ALL,
    WARP_VOTE_ANY,
    WARP_VOTE_UNIFORM,
    WARP_BALLOT,
    WARP_MATCH_ANY,
    WARP_MATCH_ALL,
    WARP_REDUCE, /**< With `update` as the operation. */
} warp_mode;

/** Where a parameter or result lives: in a slot, or if that is 0 in the frame's local memory. */
typedef struct place {
    slot slot;       /**< For a scalar. */
    uint32_t offset; /**< From the frame's base. */
    uint32_t size;   /**< In bytes. */
} place;

/** The functions that the driver provides. */
typedef enum builtin {
    NO_BUILTIN,
    BUILTIN_PRINTF,
    BUILTIN_ASSERT,
    BUILTIN_MALLOC,
    BUILTIN_FREE
} builtin;

/** An OP_CALL. Without a callee or a builtin, its first input is a function pointer. */
typedef struct call {
    struct symbol *callee; /**< The function, if it is named. */
    builtin builtin;       /**< Or the driver's. */
    place *places;         /**< The results, then the arguments. */
    size_t result_count;   /**< Results in `places`. */
    size_t place_count;    /**< All entries in `places`. */
} call;

enum { OP_MAX_INPUTS = 5, OP_MAX_OUTPUTS = 4 };

/** One operation. An access has its address in `in[0]`, and what it stores after that. */
typedef struct op {
    /** @cond */ // Doxygen 1.9.1 makes dead links to the members of an unnamed union.
    union {
        alu_function *compute;       /**< OP_COMPUTE. */
        alu_atomic_function *update; /**< OP_ATOMIC, WARP_REDUCE. */
        call *call;                  /**< OP_CALL. */
        char *refusal;               /**< OP_UNSUPPORTED: what is. */
    };
    /** @endcond */
    slot in[OP_MAX_INPUTS];        /**< What it reads. */
    slot out[OP_MAX_OUTPUTS];      /**< What it writes. */
    uint32_t mode;                 /**< Its meaning depends on the kind; an access's space. */
    uint8_t kind;                  /**< An op_kind. */
    uint8_t flow;                  /**< An alu_flow. */
    uint8_t size;                  /**< Bytes in the result, or in one element of an access. */
    uint8_t count;                 /**< Elements in an access. */
    bool is_copy;                  /**< `out[0]` becomes exactly `in[0]`. */
    bool is_scratch;               /**< No other lanes will read `out`, so all 32 may be written. */
    bool is_inverted;              /**< A branch is taken when its predicate is false. */
    bool is_aligned;               /**< A barrier that all threads must reach by one instruction. */
    bool is_loop_head;             /**< Each iteration of a loop passes this label. */
    bool wide_address;             /**< An access's address is 64 bits. */
    uint32_t index;                /**< Its place among the operations. */
    uint32_t rank;                 /**< Lanes at a lower rank run first, so that they catch up. */
    uint32_t target;               /**< The operation that a jump or branch goes to. */
    uint32_t traits;               /**< A set of site_trait. */
    int64_t displacement;          /**< Added to an access's address. */
    const ptx_instruction *source; /**< What it was decoded from. */
} op;

/** What a preset can be. */
typedef enum preset_kind {
    PRESET_LITERAL,
    PRESET_SPECIAL,  /**< `value` is a special_register. */
    PRESET_ARGUMENT, /**< `size` bytes of the launch's arguments, at offset `value`. */
    PRESET_LOCAL,    /**< The address of local object number `value`. */
} preset_kind;

/** Whether an operation is a load, a store or an atomic. */
static inline bool is_access(const op *at)
{
    return at->kind == OP_LOAD || at->kind == OP_STORE || at->kind == OP_ATOMIC;
}

/** A value that is in a slot before the function starts. */
typedef struct preset {
    preset_kind kind;        /**< What it is. */
    slot slot;               /**< Where it goes. */
    uint64_t value;          /**< See the kinds. */
    uint32_t size;           /**< See the kinds. */
    bool is_written_through; /**< It may be what a store's address is computed from. */
} preset;

/** A variable in local memory. */
typedef struct local_object {
    uint32_t offset;        /**< From the frame's base; once placed, from the stack's. */
    uint32_t size;          /**< In bytes. */
    ptx_source_name source; /**< Its name. */
} local_object;

/** What is known of a slot. */
typedef struct slot_info {
    bool is_wide;     /**< 64 bits. */
    bool is_preset;   /**< Never written by an operation. */
    const char *name; /**< The source variable that it holds, or NULL. */
} slot_info;

/** Where a routine's local objects were numbered for one stack depth. */
typedef struct placement {
    uint32_t base;         /**< The frame's base. */
    uint32_t first_object; /**< The number of its first object. */
} placement;

/** A decoded function. */
typedef struct routine {
    const ptx_function *source; /**< What it was decoded from. */
    bool is_debug;              /**< Compiled with `-G`. */
    op *ops;                    /**< The last one never falls through. */
    size_t op_count;            /**< Entries in `ops`. */
    slot_info *slots;           /**< For each slot. */
    size_t slot_count;          /**< Entries in `slots`. */
    slot first_kept;            /**< From here to `first_scratch`, slots start never-written. */
    slot first_scratch;         /**< From here on, slots hold nothing across a jump or a wait. */
    preset *presets;            /**< Slots that are filled in advance. */
    size_t preset_count;        /**< Entries in `presets`. */
    place *places;              /**< Its results, then its parameters. */
    local_object *objects;      /**< Its local variables. */
    size_t object_count;        /**< Entries in `objects`. */
    uint32_t local_bytes;       /**< The size of its frame in local memory. */
    uint32_t *shared_numbers;   /**< The shared arrays that it names. */
    size_t shared_count;        /**< Entries in `shared_numbers`. */
    const ptx_variable *dynamic_shared; /**< The `extern __shared__` array that it names. */
    uint8_t *parameter_uses; /**< What becomes of each place's value; NULL until decoded. */
    bool is_math;            /**< A C function of the toolkit that turns numbers into a number. */
    bool writes_anywhere;    /**< It stores through a pointer that it found in memory. */
    bool returns_found_pointer; /**< It may return a pointer that was not passed to it. */
    placement *placements;      /**< The depths at which it has run. */
    size_t placement_count;     /**< Entries in `placements`. */
    struct frame *spare_frames; /**< Frames to use again. */
} routine;

#endif
