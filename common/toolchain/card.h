/** @file
 *  The GPU in this machine, as its driver describes it. */
#pragma once

#include "os/failure.h"

typedef struct card {
    char name[128];     /**< "NVIDIA H200". */
    int capability;     /**< 90 for sm_90. */
    int driver_version; /**< The newest CUDA that the driver runs: 13000 for 13.0. */
} card;

/** Asks the driver. False, with the reason, if there is no driver or no card. */
bool card_find(card *self, failure *why);
