/** @file
 *  `make lint-layers` refuses each kind of edge against the layers, on a small tree of its own. */
#include "packages/packages.h"

TestSuite(layers, .init = enter_user, .fini = leave_scratch);

static const char *const modules[] = {"base/text", "low/first", "low/second", "high/top"};

/** Checks a sound tree in which one module's source is replaced. */
static char *check_with(int status, const char *module, const char *source)
{
    put_file("tree/make/layers.txt", "base\nlow\nhigh low <math*\n");
    put_file("tree/base/text.h", "void text(void);\n");
    put_file("tree/base/text.c", "void text(void) {}\n");
    put_file("tree/low/first.h", "void first(void);\n");
    put_file("tree/low/first.c", "#include \"base/text.h\"\nvoid first(void) { text(); }\n");
    put_file("tree/low/second.h", "void second(void);\n");
    put_file("tree/low/second.c", "#include \"first.h\"\nvoid second(void) { first(); }\n");
    put_file("tree/high/top.h", "void top(void);\n");
    put_file("tree/high/top.c", "#include \"low/second.h\"\n#include <math.h>\n"
                                "void top(void) { second(); }\n");
    if (module)
        put_file(text_format("tree/%s", module), source);
    char *objects[COUNT_OF(modules)];
    for (size_t i = 0; i < COUNT_OF(modules); i++) {
        objects[i] = text_format("tree/%s.o", modules[i]);
        MUST(0, "gcc", "-Itree", "-c", text_format("tree/%s.c", modules[i]), "-o", objects[i]);
    }
    return MUST(status, "sh", in_repository("common/make/layers.sh"), "tree", objects[0],
                objects[1], objects[2], objects[3]);
}

Test(layers, a_sound_tree_passes)
{
    cr_expect_str_empty(check_with(0, NULL, NULL));
}

Test(layers, each_fault_is_named)
{
    static const char *const faults[][3] = {
        {"low/first.c", "#include \"high/top.h\"\n", "first.c:1: low includes \"high/top.h\""},
        {"low/first.c", "#include \"../high/top.h\"\n", "may not use high"},
        {"low/first.c", "#include <high/top.h>\n", "may not use high"},
        {"low/first.c", "#include <math.h>\n", "low may not include <math.h>"},
        {"low/first.c", "void top(void);\nvoid first(void) { top(); }\n", "low calls top"},
        {"low/first.c", "#include \"low/second.h\"\n", "need each other"},
        {"low/first.c", "void second(void);\nvoid first(void) { second(); }\n", "need each other"},
        {"make/layers.txt", "base\nlow high\nhigh low <math*\n", "high, which is not above it"},
        {"new/stray.h", "#include <stdio.h>\n", "its folder has no row"},
    };
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        const char *said = check_with(1, faults[i][0], faults[i][1]);
        EXPECT_HAS(said, faults[i][2]);
    }
}
