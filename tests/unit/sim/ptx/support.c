#include "unit/sim/ptx/support.h"

#include "base/text.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

#define EMBED(name, path)                                                                        \
    __asm__(".pushsection .rodata\n.globl " #name "\n" #name ": .incbin \"" path "\"\n.byte 0\n" \
            ".popsection")

EMBED(ptx_debug_sample, "build/tests/sample-debug.ptx");
EMBED(ptx_optimised_sample, "build/tests/sample-optimised.ptx");

ptx_module *parse_or_fail(const char *text)
{
    char *error = NULL;
    ptx_module *module = ptx_parse(text, strlen(text), NULL, &error);
    cr_assert_not_null(module, "%s", error);
    return module;
}

ptx_module *parse_body(const char *body)
{
    char *text = text_format(PTX_HEADER ".entry k() {\n%s\n}", body);
    ptx_module *module = parse_or_fail(text);
    free(text);
    return module;
}
