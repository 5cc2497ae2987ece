#include "squares.h"
#include "testing.h"

static void expect_squares(int count)
{
    int squares[MOST_SQUARES] = {0};
    fill_squares(squares, count);
    for (int i = 0; i < count; i++)
        cr_expect_eq(squares[i], i * i, "square \"%d\" should be %d, not %d", i, i * i, squares[i]);
}

CHAPTER_TEST(squares, fills_part_of_a_block)
{
    expect_squares(10);
}

CHAPTER_TEST(squares, fills_a_whole_block)
{
    expect_squares(MOST_SQUARES);
}
