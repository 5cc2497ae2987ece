#include "packages/packages.h"

#include "course/catalogue.h"

#include <stdlib.h>
#include <unistd.h>

TestSuite(course, .init = enter_user, .fini = leave_scratch);

/** Shorter lines, such as a barrier, are common property. */
enum { TELLING_LENGTH = 40 };

/** Adds the lines of a fix that none of the programs a student is given has. */
static void add_telling_lines(GStrv *telling, const char *fix, const char *given)
{
    GStrv lines = NULL;
    strings_split(&lines, fix ? fix : "", "\n");
    for (size_t i = 0; i < strings_count(lines); i++) {
        const char *line = lines[i] + strspn(lines[i], " ");
        if (strlen(line) >= TELLING_LENGTH && !strstr(given, line))
            STRINGS_ADD(telling, line);
    }
}

static void write_telling_lines(const char *path)
{
    const char *given = MUST(0, "find", in_repository("chapters"), in_repository("tests/chapters"),
                             in_repository("docs/primer.cu"), "-maxdepth", "2", "(", "-name", "*.c",
                             "-o", "-name", "*.cu", ")", "-exec", "cat", "{}", "+");
    catalogue all;
    cr_assert(catalogue_load(&all, in_repository("."), &(failure){0}));
    GStrv telling = NULL;
    for (const chapter *lesson = all.chapters; lesson < all.chapters + all.count; lesson++) {
        add_telling_lines(&telling, get_file(lesson->solution), given);
        add_telling_lines(&telling, lesson->hints[2], given);
        add_telling_lines(&telling, lesson->answer.fix, given);
        add_telling_lines(&telling, lesson->answer.code, given);
    }
    cr_assert_gt(strings_count(telling), 2 * all.count);
    put_file(path, strings_join(&telling, "\n"));
}

Test(course, the_handout_has_no_fix_and_works)
{
    const char *where = text_format("HANDOUT=%s", absolute("hand out"));
    MUST(0, "make", "-C", in_repository("."), "handout", where);
    EXPECT_HAS(MUST(2, "make", "-C", in_repository("."), "handout", where), "is in use");

    write_telling_lines("telling");
    MUST(1, "grep", "--recursive", "--fixed-strings", "--file=telling", "hand out");
    cr_expect_str_empty(MUST(0, "find", "hand out", "-name", "solutions", "-o", "-name", "right",
                             "-o", "-name", "wrong", "-o", "-name", ".git"));

    cr_assert_eq(chdir("hand out"), 0);
    MUST(0, "make", "start");
    const char *pitfalls = "build/bin/pitfalls";
    EXPECT_LACKS(run_program(pitfalls, WORDS("solution", "8")).output, "index >= count");
    EXPECT_LACKS(MUST(0, pitfalls, "answer", "8"), "threads - 1");
    put_file("work/" GRADED_FILE, right_answer());
    MUST(0, pitfalls, "test", "8");

    const char *said = MUST(0, "make", "prove", "CHAPTERS=8");
    EXPECT_HAS(said, " 0 failed");
    EXPECT_LACKS(said, " 0 skipped");
    EXPECT_HAS(MUST(0, "make", "check-cli"), "skipped");
}

static json_t *autograde(const char *answer)
{
    put_file("submission/particles.cu", answer);
    must_exit(0, "source/run_autograder", NULL);
    return get_json("results/results.json");
}

Test(course, the_autograder_works_from_its_zip)
{
    MUST(2, "make", "-C", in_repository("."), "gradescope", "CHAPTERS=99");
    MUST(0, "make", "-C", in_repository("."), "gradescope", "CHAPTERS=8-9");

    // As root it grades as `nobody`, who may not be able to enter the checkout.
    char *root = folder_make_scratch(NULL, NULL);
    MUST(0, "chmod", "755", root);
    cr_assert_eq(chdir(root), 0);
    setenv("AUTOGRADER_ROOT", root, 1);
    MUST(0, "unzip", "-q", in_repository("build/autograder.zip"), "-d", "source");
    MUST(0, "bash", "source/setup.sh");

    const json_t *results = autograde(right_answer());
    cr_expect(json_equal(json_object_get(results, "score"), json_integer(1)));
    cr_expect_eq(json_array_size(json_object_get(results, "tests")), 2);
    cr_expect(json_equal(json_object_get(autograde(wrong_answer()), "score"), json_integer(0)));
    EXPECT_HAS(get_file("results/results.json"), "should reach height");
    folder_remove(root);
}
