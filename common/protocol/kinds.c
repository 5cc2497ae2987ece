#include "protocol/kinds.h"

#include "base/text.h"

#include <string.h>

const kind_info kind_table[FINDING_KINDS] = {
    [KIND_OUT_OF_BOUNDS] = {"out-of-bounds", FINDING_ERROR,
                            "an access or copy leaves the allocation or array that its pointer "
                            "came from, or a kernel follows a null or wild pointer",
                            false},
    [KIND_MISALIGNED] = {"misaligned", FINDING_ERROR,
                         "an address is not a multiple of the access's size", false},
    [KIND_USE_AFTER_FREE] = {"use-after-free", FINDING_ERROR,
                             "freed memory is used, or freed again", false},
    [KIND_UNINITIALIZED] =
        {"uninitialized", FINDING_ERROR,
         "a never-written value decides a branch or an address, feeds an atomic, is printed by a "
         "kernel, or is computed with and stored to global memory",
         false},
    [KIND_RACE] = {"race", FINDING_ERROR,
                   "two threads touch the same bytes, one writes, they are not both atomic, and "
                   "nothing orders them",
                   false},
    [KIND_BARRIER_DIVERGENCE] = {"barrier-divergence", FINDING_ERROR,
                                 "a block's live threads wait at different `__syncthreads` calls",
                                 false},
    [KIND_WARP_MASK] = {"warp-mask", FINDING_ERROR,
                        "a `_sync` intrinsic's mask omits its caller or names a live lane that "
                        "never arrives, or an absent lane's value can change the result",
                        false},
    [KIND_HOST_POINTER] =
        {"host-pointer", FINDING_ERROR,
         "a kernel follows a pointer to ordinary host memory, or calls a host function's address",
         false},
    [KIND_DEVICE_POINTER] = {"device-pointer", FINDING_ERROR,
                             "host code follows a pointer to device memory", false},
    [KIND_API_ERROR] = {"api-error", FINDING_ERROR, "a runtime call or launch fails", false},
    [KIND_STREAM_RACE] = {"stream-race", FINDING_ERROR,
                          "two streams, or a stream and the host, touch the same bytes, one "
                          "writes, and nothing orders them",
                          false},
    [KIND_ASSERT] = {"assert", FINDING_ERROR, "a kernel's assertion fails, or it traps", false},
    [KIND_HANG] = {"hang", FINDING_ERROR, "no thread can make progress", false},
    [KIND_CRASH] = {"crash", FINDING_ERROR, "host code dies of a signal for another reason", false},
    [KIND_LEAK] = {"leak", FINDING_NOTE, "host or device memory is still allocated at the end",
                   false},
    [KIND_UNREAD_WRITE] = {"unread-write", FINDING_NOTE,
                           "a reduction in shared memory leaves partial results that nothing reads",
                           true},
    [KIND_SKIPPED_BARRIER] = {"skipped-barrier", FINDING_NOTE,
                              "some threads exit without reaching a barrier", false},
    [KIND_UNCOALESCED] =
        {"uncoalesced", FINDING_NOTE,
         "over 8 or more warp accesses, a line touches at least 4 times the sectors that it needs",
         true},
    [KIND_BANK_CONFLICT] =
        {"bank-conflict", FINDING_NOTE,
         "over 8 or more warp accesses, a line takes at least 3 times the passes that it needs",
         true},
    [KIND_REMOVED_API] =
        {"removed-api", FINDING_NOTE,
         "the program uses a name that CUDA has removed; the note gives the replacement", false},
    [KIND_UNWRITTEN_TAIL] = {"unwritten-tail", FINDING_NOTE,
                             "a partly written array is copied to the host with its last 16 bytes "
                             "or more never written",
                             true},
    [KIND_LOST_OUTPUT] =
        {"lost-output", FINDING_NOTE,
         "a kernel's `printf` is never shown, because the host does not wait for it", true},
    [KIND_LIMIT] = {"limit", FINDING_UNJUDGED,
                    "the run reached a limit of time, memory, output or instructions, or one of "
                    "the simulator's own",
                    false},
    [KIND_UNSUPPORTED] = {"unsupported", FINDING_UNJUDGED,
                          "the program needs something that the simulator refuses", false},
};

const topic_info topic_table[] = {
    {{KIND_OUT_OF_BOUNDS, TOPIC_HOST}, "host", "in host code"},
    {{KIND_OUT_OF_BOUNDS, TOPIC_COPY}, "copy", "in a copy or a fill"},
    {{KIND_OUT_OF_BOUNDS, TOPIC_GLOBAL_BEFORE},
     "global-before",
     "before the start of global memory"},
    {{KIND_OUT_OF_BOUNDS, TOPIC_GLOBAL_AFTER}, "global-after", "past the end of global memory"},
    {{KIND_OUT_OF_BOUNDS, TOPIC_GLOBAL_FAR}, "global-far", "far enough out to fault"},
    {{KIND_OUT_OF_BOUNDS, TOPIC_GLOBAL_WRAPPED},
     "global-wrapped",
     "by a 32-bit index that overflowed"},
    {{KIND_OUT_OF_BOUNDS, TOPIC_SHARED}, "shared", "of a shared array"},
    {{KIND_OUT_OF_BOUNDS, TOPIC_DYNAMIC_SHARED},
     "dynamic-shared",
     "of the shared memory that the launch gives"},
    {{KIND_OUT_OF_BOUNDS, TOPIC_LOCAL}, "local", "of a local array or a parameter"},
    {{KIND_OUT_OF_BOUNDS, TOPIC_CONSTANT}, "constant", "of constant memory"},
    {{KIND_OUT_OF_BOUNDS, TOPIC_NULL},
     "null",
     "through a null or wild pointer, or in memory that does not allow it"},
    {{KIND_UNINITIALIZED, TOPIC_GLOBAL_PARTIAL},
     "global-partial",
     "from global memory of which a part was written"},
    {{KIND_UNINITIALIZED, TOPIC_GLOBAL},
     "global",
     "from global memory of which nothing was written"},
    {{KIND_UNINITIALIZED, TOPIC_SHARED}, "shared", "from shared memory"},
    {{KIND_UNINITIALIZED, TOPIC_LOCAL}, "local", "from a local variable"},
    {{KIND_RACE, TOPIC_SHARED_WRITE_WRITE}, "shared-write-write", "two writes to shared memory"},
    {{KIND_RACE, TOPIC_SHARED_READ_AFTER_WRITE},
     "shared-read-after-write",
     "a read of shared memory that may come before its write"},
    {{KIND_RACE, TOPIC_SHARED_WRITE_AFTER_READ},
     "shared-write-after-read",
     "a write to shared memory that may come before an earlier read"},
    {{KIND_RACE, TOPIC_LOST_UPDATE},
     "lost-update",
     "two threads each read a value and write a new one"},
    {{KIND_RACE, TOPIC_WARP}, "warp", "between lanes of one warp that are taken to run in step"},
    {{KIND_RACE, TOPIC_BLOCKS}, "blocks", "between blocks"},
    {{KIND_RACE, TOPIC_GLOBAL}, "global", "in global memory, within one block"},
    {{KIND_HOST_POINTER, TOPIC_ARGUMENT}, "argument", "the pointer is an argument of the launch"},
    {{KIND_HOST_POINTER, TOPIC_NESTED}, "nested", "it is in a struct or in device memory"},
    {{KIND_API_ERROR, TOPIC_LAUNCH}, "launch", "a launch"},
    {{KIND_API_ERROR, TOPIC_COPY}, "copy", "a copy or a fill"},
    {{KIND_API_ERROR, TOPIC_FREE}, "free", "a call that frees memory"},
    {{KIND_API_ERROR, TOPIC_OTHER}, "other", "any other call"},
    {{KIND_STREAM_RACE, TOPIC_HOST}, "host", "between a stream and the host"},
    {{KIND_STREAM_RACE, TOPIC_STREAMS}, "streams", "between two streams"},
    {.name = NULL},
};

const char *topic_name(finding_type type)
{
    const topic_info *row = topic_table;
    while (row->name && (row->type.kind != type.kind || row->type.topic != type.topic))
        row++;
    return row->name;
}

bool finding_type_parse(const char *text, finding_type *type)
{
    size_t length = strcspn(text, "/");
    for (finding_kind kind = 0; kind < FINDING_KINDS; kind++) {
        if (strncmp(kind_table[kind].name, text, length) != 0 || kind_table[kind].name[length])
            continue;
        *type = (finding_type){kind, TOPIC_NONE};
        for (const topic_info *row = topic_table; text[length] && row->name; row++)
            if (row->type.kind == kind && strcmp(row->name, text + length + 1) == 0)
                *type = row->type;
        return !text[length] || type->topic != TOPIC_NONE;
    }
    return false;
}

char *finding_type_name(finding_type type)
{
    const char *topic = topic_name(type);
    return text_format("%s%s%s", kind_table[type.kind].name, topic ? "/" : "", topic ? topic : "");
}

bool finding_type_matches(finding_type type, finding_type wanted)
{
    return type.kind == wanted.kind && (wanted.topic == TOPIC_NONE || type.topic == wanted.topic);
}
