#include "sim/check/unwritten_tail.h"

#include "sim/check/checker.h"

/** Anything shorter may be a struct's padding. */
enum { SHORTEST_TAIL = 16 };

void unwritten_tail_check(reporter *findings, const region *source, uint64_t offset, uint64_t size,
                          ptx_position where)
{
    report_key key = {KIND_UNWRITTEN_TAIL, where, .other = source->source.declared};
    if (!source->unset_count || !source->set_bits || source->pitch ||
        reporter_repeat(findings, key, 0) || is_tail_explained(findings, source))
        return;
    uint64_t written = size;
    while (written && !source->set_bits[offset + written - 1])
        written--;
    if (size - written < SHORTEST_TAIL)
        return;
    finding *item = finding_create(key.kind, TOPIC_NONE,
                                   "the end of %s is copied to the host, but was never written",
                                   name_region(NULL, source).text);
    finding_add(item, locate_line(NULL, where), "nothing has written the last %s of these %s",
                name_count(size - written).text, name_amount(size, "byte").text);
    finding_explain(item, "If the host uses them, check that the grid covers every element.");
    reporter_insert(findings, key, item);
}
