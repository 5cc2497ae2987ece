/** @file
 *  What a reply to a forum post says: what is happening, why, the smallest fix, how to check it,
 *  and the reference.
 *
 *  A chapter's `answer` is about that chapter's bug. Where a finding can have other causes, or
 *  has no chapter, `data/remedies.json` has an entry of the same shape under its "kind/topic" or
 *  its "kind", which is used instead. */
#pragma once

#include "answer/reply.h"
#include "judge/diagnosis.h"

/** Reads the remedies, for the caller to release. */
json_t *answer_remedies(const installation *home, failure *why);
/** Writes the reply for a chapter. */
void answer_chapter(reply *to, const chapter *lesson);
/** Writes the reply for a program that was diagnosed with its output captured. */
void answer_program(reply *to, const diagnosis *result, const catalogue *chapters,
                    const json_t *remedies);
