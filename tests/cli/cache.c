/** @file
 *  What the build cache saves, and what it notices. These call the workbook library. */
#include "cli/support.h"
#include "toolchain/toolchain.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>

TestSuite(cache, .init = enter_scratch, .fini = leave_scratch);

static installation private_home(void)
{
    installation home;
    cr_assert(installation_find(&home, NULL));
    home.cache = path_join(realpath(".", NULL), "cache");
    return home;
}

static build_result build(const installation *home, const char *source)
{
    build_request request = {0};
    STRINGS_ADD(&request.sources, source);
    build_result result;
    failure why = {0};
    cr_assert(toolchain_build(home, &request, &result, &why), "%s", why.message);
    cr_assert(result.executable, "%s", result.messages);
    return result;
}

Test(cache, with_nothing_changed_nothing_is_compiled)
{
    installation home = private_home();
    put_file("my #1 $header.h", "#define VALUE 0\n");
    put_file("main.cu", "#include \"my #1 $header.h\"\nint main() { int unused; return VALUE; }\n");
    build_result first = build(&home, "main.cu");
    cr_expect_eq(first.compiled, 1);
    EXPECT_HAS(first.messages, "unused");

    put_file("main.cu", get_file("main.cu"));
    build_result again = build(&home, "main.cu");
    cr_expect_eq(again.compiled, 0);
    cr_expect_str_eq(again.executable, first.executable);
    cr_expect_str_eq(again.messages, first.messages);

    put_file("my #1 $header.h", "#define VALUE 1\n");
    cr_expect_eq(build(&home, "main.cu").compiled, 1);
}

Test(cache, a_new_simulator_is_linked_without_compiling)
{
    installation home = private_home();
    cr_assert(file_copy(home.sim_library, "simulator.a", NULL));
    home.sim_library = realpath("simulator.a", NULL);
    put_file("main.c", "int main(void) { return 0; }\n");
    build_result before = build(&home, "main.c");
    cr_assert_eq(utimensat(AT_FDCWD, "simulator.a", NULL, 0), 0);
    build_result after = build(&home, "main.c");
    cr_expect_eq(after.compiled, 0);
    cr_expect_str_neq(after.executable, before.executable);
}
