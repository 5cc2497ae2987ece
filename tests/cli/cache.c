/** @file
 *  What the build cache saves, and what it notices. */
#include "toolchain/cache.h"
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

/** Diagnoses a program with a private cache, and gives the status that the program exits with. */
#define EXIT_OF(...) exit_of(PITFALLS("diagnose", "--json=report.json", __VA_ARGS__))

static json_int_t exit_of(process_result result)
{
    const json_t *status = json_object_get(get_json("report.json"), "program_exit");
    cr_assert(json_is_integer(status), "it did not run:\n%s", result.errors);
    return json_integer_value(status);
}

static void use_private_cache(void)
{
    setenv("PITFALLS_CACHE", private_home().cache, 1);
}

static size_t count_entries(const char *kind)
{
    GStrv names = NULL;
    folder_list(&names, "cache", kind);
    return strings_count(names);
}

Test(cache, a_header_beside_the_source_shadows_one_found_through_I)
{
    use_private_cache();
    put_file("far/value.h", "#define VALUE 11\n");
    put_file("src/main.cu", "#include \"value.h\"\nint main() { return VALUE; }\n");
    cr_expect_eq(EXIT_OF("-I", "far", "src/main.cu"), 11);
    put_file("src/value.h", "#define VALUE 12\n");
    cr_expect_eq(EXIT_OF("-I", "far", "src/main.cu"), 12);
    unlink("src/value.h");
    cr_expect_eq(EXIT_OF("-I", "far", "src/main.cu"), 11);
    cr_expect_eq(count_entries(".o"), 2, "the first object serves again");
}

Test(cache, a_header_anywhere_earlier_on_the_search_path_is_noticed)
{
    static const struct {
        const char *header;
        const char *text;
        int status;
    } arrivals[] = {
        {"far/lib/value.h", "#define VALUE 11\n", 11},
        {"near/lib/value.h", "#define VALUE 12\n", 12},
        {"far/deep/lib/value.h", "#define VALUE 13\n", 13},
        {"later/sysexits.h", "#define EX_OK 20\n", 33},
        {"near/sysexits.h", "#define EX_OK 30\n", 43},
        {"far/optional.h", "", 143},
    };
    use_private_cache();
    setenv("CPATH", path_join(realpath(".", NULL), "later"), 1);
    cr_assert(folder_make("near", NULL));
    put_file("far/deep/outer.h", "#include \"lib/value.h\"\n");
    put_file("src/main.c", "#include <deep/outer.h>\n#include <sysexits.h>\n"
                           "#if __has_include(<optional.h>)\n#define MORE 100\n"
                           "#else\n#define MORE 0\n#endif\n"
                           "int main(void) { return VALUE + EX_OK + MORE; }\n");
    for (size_t i = 0; i < COUNT_OF(arrivals); i++) {
        put_file(arrivals[i].header, arrivals[i].text);
        cr_expect_eq(EXIT_OF("-Inear", "-Ifar", "src/main.c"), arrivals[i].status, "%s",
                     arrivals[i].header);
    }
    put_file("src/notes.txt", "");
    EXIT_OF("-Inear", "-Ifar", "src/main.c");
    cr_expect_eq(count_entries(".o"), COUNT_OF(arrivals), "an unrelated file changes nothing");
}

Test(cache, a_header_that_a_macro_asks_for_is_noticed)
{
    use_private_cache();
    put_file("main.c", "#define NAME \"extra.h\"\n#if __has_include(NAME)\n#define VALUE 12\n"
                       "#else\n#define VALUE 11\n#endif\nint main(void) { return VALUE; }\n");
    cr_expect_eq(EXIT_OF("main.c"), 11);
    put_file("extra.h", "");
    cr_expect_eq(EXIT_OF("main.c"), 12);
}

typedef enum harm { EMPTIED, CUT, ALTERED, MADE_A_FOLDER, HARMS } harm;

static void damage(const char *kind, harm how)
{
    GStrv names = NULL;
    folder_list(&names, "cache", kind);
    cr_assert(names, "there is no %s", kind);
    for (; *names; names++) {
        char *path = path_join("cache", *names);
        size_t size = 0;
        char *bytes = file_read(path, &size, NULL);
        bytes[size / 2] ^= 1;
        // In place, so that it keeps its mode.
        FILE *out = fopen(path, "w");
        fwrite(bytes, 1, how == ALTERED ? size : how == CUT ? size / 2 : 0, out);
        fclose(out);
        if (how == MADE_A_FOLDER)
            cr_assert(unlink(path) == 0 && mkdir(path, 0777) == 0);
    }
}

static const char *const kinds[] = {".inputs", ".result", ".o", ".program"};

static void expect_right_program(const installation *home)
{
    process_result result = run_program(build(home, "main.c").executable, WORDS("run"));
    ASSERT_STATUS(result, 7);
}

Test(cache, a_damaged_entry_of_any_kind_is_rebuilt)
{
    installation home = private_home();
    put_file("main.c", "int main(void) { return 7; }\n");
    build(&home, "main.c");
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        for (harm how = 0; how < HARMS; how++) {
            damage(kinds[i], how);
            expect_right_program(&home);
            build_result again = build(&home, "main.c");
            cr_expect_eq(again.compiled, 0, "%s was not mended", kinds[i]);
        }
    chmod(build(&home, "main.c").executable, 0644);
    expect_right_program(&home);
}

Test(cache, a_damaged_shared_entry_is_passed_over_and_left_alone)
{
    installation owner = private_home();
    installation guest = owner;
    guest.shared_cache = owner.cache;
    put_file("main.c", "int main(void) { return 7; }\n");
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        guest.cache = text_format("%s.%zu", owner.cache, i);
        folder_remove(owner.cache);
        build(&owner, "main.c");
        cr_expect_eq(build(&guest, "main.c").compiled, 0);
        damage(kinds[i], CUT);
        expect_right_program(&guest);

        size_t sound = 0;
        size_t damaged = 0;
        cr_assert(cache_check(&owner, &sound, &damaged, NULL));
        cr_expect(sound == 3 && damaged == 1, "%zu sound, %zu damaged", sound, damaged);
        cr_expect_eq(count_entries(kinds[i]), 0, "the check removes it");
    }
}

static process_result diagnose_project(const char *folder)
{
    return PITFALLS("diagnose", "--json=report.json", "-I", path_join(folder, "include"),
                    path_join(folder, "src/main.cu"));
}

Test(cache, a_copy_elsewhere_is_not_compiled_and_has_its_own_files_named)
{
    use_private_cache();
    put_file("original/include/fill.cuh",
             "__global__ void fill(int *out) { out[threadIdx.x] = 1; }\n"
             "static const char *header(void) { int unused; return __FILE__; }\n");
    put_file("original/aside/mark.cuh", "__global__ void mark(int *out) { out[-1] = 2; }\n"
                                        "static int peek(int *on_host) { return on_host[3]; }\n");
    put_file("original/src/main.cu",
             "#include <stdio.h>\n#include \"fill.cuh\"\n#include \"../aside/mark.cuh\"\n"
             "int main(int count, char **) {\n"
             "    int *out, small[2] = {0};\n"
             "    cudaMalloc(&out, 8);\n"
             "    fill<<<1, 3>>>(out);\n"
             "    mark<<<1, 1>>>(out);\n"
             "    printf(\"%s %s\\n\", __FILE__, header());\n"
             "    return small[count + 1] + peek((int *)calloc(3, 4));\n"
             "}\n");
    process_result first = diagnose_project("original");
    ASSERT_STATUS(first, 1);
    char *first_report = get_file("report.json");
    cr_assert_eq(rename("original", "the copy"), 0);
    process_result copy = diagnose_project("the copy");
    ASSERT_STATUS(copy, 1);
    cr_expect(count_entries(".o") == 1 && count_entries(".program") == 1);

    cr_expect_str_eq(copy.output, "main.cu fill.cuh\n");
    EXPECT_HAS(copy.errors, "the copy/include/fill.cuh(2): warning");
    EXPECT_HAS(copy.errors, "out[threadIdx.x] = 1;");
    EXPECT_HAS(copy.errors, "out[-1] = 2;");
    EXPECT_HAS(copy.errors, "return on_host[3];");
    EXPECT_HAS(copy.errors, "return small[count + 1]");
    EXPECT_LACKS(get_file("report.json"), "original");
    cr_expect_str_eq(get_file("report.json"), text_replace(first_report, "original", "the copy"));
}

Test(cache, a_copy_that_names_the_original_by_its_path_gets_the_originals_header)
{
    use_private_cache();
    put_file("original/value.h", "#define VALUE 11\n");
    put_file("copy/value.h", "#define VALUE 11\n");
    char *program = text_format("#include \"%s\"\nint main(void) { return VALUE; }\n",
                                realpath("original/value.h", NULL));
    put_file("original/main.c", program);
    put_file("copy/main.c", program);
    cr_expect_eq(EXIT_OF("original/main.c"), 11);
    put_file("original/value.h", "#define VALUE 12\n");
    cr_expect_eq(EXIT_OF("copy/main.c"), 12);
}

Test(cache, sources_that_have_been_parted_keep_their_own_lines)
{
    use_private_cache();
    put_file("both/main.cu", "extern \"C\" int peek(int);\n"
                             "int main(int count, char **) { cudaFree(0); return peek(count); }\n");
    put_file("both/peek.c", "int peek(int at) { int one[1] = {0}; return one[at]; }\n");
    PITFALLS("diagnose", "both/main.cu", "both/peek.c");
    put_file("apart/peek.c", get_file("both/peek.c"));
    unlink("both/peek.c");
    process_result result = PITFALLS("diagnose", "both/main.cu", "apart/peek.c");
    ASSERT_STATUS(result, 1);
    EXPECT_HAS(result.errors, "return one[at];");
}
