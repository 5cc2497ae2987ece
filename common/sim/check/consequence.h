/** @file
 *  Keeps quiet about what merely follows from a mistake that has been reported. */
#ifndef PITFALLS_SIM_CHECK_CONSEQUENCE_H
#define PITFALLS_SIM_CHECK_CONSEQUENCE_H

#include "protocol/finding.h"
#include "sim/event/observer.h"

/** Says that a copy or fill did not write `array`, because of `cause`, which a reporter owns. */
void blame_unwritten(region *array, const finding *cause);
/** The same for a launch that did not run, and each array that its arguments point into. */
void blame_arguments(const memory *space, const void *arguments, size_t size, const finding *cause);

#endif
