/** @file
 *  Takes the PTX out of a fat binary, the container in which nvcc embeds device code. */
#ifndef PITFALLS_SIM_CUDART_FATBIN_H
#define PITFALLS_SIM_CUDART_FATBIN_H

/** The text of its first PTX, as a new string. If there is none that can be read, the result is
 *  NULL and `*problem` is a sentence that says what to do. */
char *fatbin_read_ptx(const void *fatbin, const char **problem);

#endif
