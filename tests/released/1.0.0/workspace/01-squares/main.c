#include "squares.h"

#include <stdio.h>
#include <stdlib.h>

int main(int count, char **arguments)
{
    int last = count > 1 ? (int)strtol(arguments[1], NULL, 10) : 4;
    int squares[MOST_SQUARES];
    fill_squares(squares, last + 1);
    printf("%d squared is %d\n", last, squares[last]);
    return squares[last] != last * last;
}
