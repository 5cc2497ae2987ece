#include "doubles.h"
#include "testing.h"

static void expect_doubles(int count)
{
    int doubles[MOST_DOUBLES] = {0};
    fill_doubles(doubles, count);
    for (int i = 0; i < count; i++)
        cr_expect_eq(doubles[i], i + i, "double \"%d\" should be %d, not %d", i, i + i, doubles[i]);
}

CHAPTER_TEST(doubles, fills_part_of_a_block)
{
    expect_doubles(10);
}

CHAPTER_TEST(doubles, fills_a_whole_block)
{
    expect_doubles(MOST_DOUBLES);
}
