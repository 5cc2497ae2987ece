/** @file
 *  The observers behind `pitfalls trace` and the pictures. Each exists only when its environment
 *  variable is set, so an ordinary run pays nothing for them. */
#ifndef PITFALLS_SIM_RECORD_RECORDER_H
#define PITFALLS_SIM_RECORD_RECORDER_H

#include "sim/check/checkers.h"

/** The recorders that are switched on, as a list; usually NULL. They draw the checkers' findings,
 *  so they must be told of each event after the checkers. */
observer *recorders_create(const check_context *context);

/** Writes the trace that `PITFALLS_TRACE` asks for; NULL if it asks for none. */
observer *trace_recorder_create(void);
/** Draws pictures into the file that `PITFALLS_PICTURES` names; NULL if it names none. */
observer *picture_recorder_create(const check_context *context);

#endif
