#include "doubles.h"

#include <stdio.h>
#include <stdlib.h>

int main(int count, char **arguments)
{
    int last = count > 1 ? (int)strtol(arguments[1], NULL, 10) : 4;
    int doubles[MOST_DOUBLES];
    fill_doubles(doubles, last + 1);
    printf("%d doubled is %d\n", last, doubles[last]);
    return doubles[last] != last * last;
}
