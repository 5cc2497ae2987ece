#ifndef SQUARES_H
#define SQUARES_H

#ifdef __cplusplus
extern "C" {
#endif

enum { MOST_SQUARES = 32 };

/** Sets each of the first `count` elements to the square of its index. */
void fill_squares(int *squares, int count);

#ifdef __cplusplus
}
#endif

#endif
