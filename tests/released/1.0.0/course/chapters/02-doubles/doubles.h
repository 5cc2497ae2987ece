#ifndef DOUBLES_H
#define DOUBLES_H

#ifdef __cplusplus
extern "C" {
#endif

enum { MOST_DOUBLES = 32 };

/** Sets each of the first `count` elements to the double of its index. */
void fill_doubles(int *doubles, int count);

#ifdef __cplusplus
}
#endif

#endif
