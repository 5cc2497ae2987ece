/** @file
 *  A finding as a terminal shows it. */
#ifndef PITFALLS_RENDER_FINDING_PRINT_H
#define PITFALLS_RENDER_FINDING_PRINT_H

#include "protocol/finding.h"

#include <stdio.h>

#endif
