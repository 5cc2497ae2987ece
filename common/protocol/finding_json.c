#include "protocol/finding.h"

#include "base/prose.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

static json_t *text_to_json(const char *text)
{
    if (!text)
        return json_null();
    char *printable = prose_printable(text);
    json_t *string = json_string(printable);
    free(printable);
    return string;
}

static const char *text_at(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static char *copy_at(const json_t *object, const char *key)
{
    const char *text = text_at(object, key);
    return text ? text_format("%s", text) : NULL;
}

static uint64_t number_at(const json_t *object, const char *key)
{
    return (uint64_t)json_integer_value(json_object_get(object, key));
}

json_t *finding_to_json(const finding *self)
{
    json_t *locations = json_array();
    for (size_t i = 0; i < self->location_count; i++) {
        const finding_location *at = &self->locations[i];
        json_array_append_new(locations,
                              json_pack("{so sI so}", "file", text_to_json(at->file), "line",
                                        (json_int_t)at->line, "detail", text_to_json(at->detail)));
    }
    json_t *object = json_object();
    json_object_set_new(object, "id", json_integer(self->id));
    json_object_set_new(object, "kind", text_to_json(self->kind));
    json_object_set_new(object, "topic", text_to_json(self->topic));
    // The contract knows two severities, so a finding that stops the run is a note with a flag.
    json_object_set_new(object, "severity",
                        json_string(self->severity == FINDING_ERROR ? "error" : "note"));
    if (self->severity == FINDING_UNJUDGED)
        json_object_set_new(object, "unjudged", json_true());
    json_object_set_new(object, "message", text_to_json(self->message));
    json_object_set_new(object, "explanation", text_to_json(self->explanation));
    json_object_set_new(object, "chapter", text_to_json(self->chapter));
    json_object_set_new(object, "count", json_integer((json_int_t)self->count));
    json_object_set_new(object, "counted", text_to_json(self->counted));
    json_object_set_new(object, "locations", locations);
    return object;
}

finding *finding_from_json(const json_t *object)
{
    const char *kind = text_at(object, "kind");
    const char *severity = text_at(object, "severity");
    const char *message = text_at(object, "message");
    if (!kind || !severity || !message)
        return NULL;

    finding *self = finding_new(FINDING_NOTE, kind, text_at(object, "topic"), "%s", message);
    if (strcmp(severity, "error") == 0)
        self->severity = FINDING_ERROR;
    else if (json_is_true(json_object_get(object, "unjudged")))
        self->severity = FINDING_UNJUDGED;
    self->id = (unsigned)number_at(object, "id");
    self->explanation = copy_at(object, "explanation");
    self->chapter = copy_at(object, "chapter");
    self->counted = copy_at(object, "counted");
    if (number_at(object, "count") > 0)
        self->count = number_at(object, "count");

    const json_t *locations = json_object_get(object, "locations");
    for (size_t i = 0; i < json_array_size(locations) && i < FINDING_MAX_LOCATIONS; i++) {
        const json_t *at = json_array_get(locations, i);
        self->locations[self->location_count++] = (finding_location){
            copy_at(at, "file"), (unsigned)number_at(at, "line"), .detail = copy_at(at, "detail")};
    }
    return self;
}
