#include "harness/core/frame_hashes.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "harness/base/hash.h"

enum { MAX_STRETCHES = 1 << 20 };

typedef struct {
    viewer_t viewer;
    json_t *stretches;
    int first, last;
    uint64_t hashes[2];
} hash_recorder_t;

static void end_stretch(hash_recorder_t *recorder)
{
    if (recorder->first > 0)
        json_array_append_new(recorder->stretches,
                              json_sprintf("%d-%d %s %s", recorder->first, recorder->last,
                                           hash_text(recorder->hashes[0]).digits,
                                           hash_text(recorder->hashes[1]).digits));
}

static void record(viewer_t *viewer, int frame, const uint64_t hashes[2],
                   const picture_t pictures[2])
{
    (void)pictures;
    hash_recorder_t *recorder = (hash_recorder_t *)viewer;
    if (recorder->first == 0 || memcmp(hashes, recorder->hashes, sizeof recorder->hashes) != 0) {
        end_stretch(recorder);
        recorder->first = frame;
        memcpy(recorder->hashes, hashes, sizeof recorder->hashes);
    }
    recorder->last = frame;
}

json_t *frame_hashes_of(target_t *target, const void *input)
{
    hash_recorder_t recorder = {.viewer = {.last_picture = -1, .show = record},
                                .stretches = json_array()};
    target->kind->compare(target, input, &(trial_t){.viewer = &recorder.viewer});
    end_stretch(&recorder);
    return recorder.stretches;
}

json_t *field_frame_hashes(fields_t *fields, const char *key)
{
    json_t *stretches = field_texts(fields, key, MAX_STRETCHES), *stretch;
    size_t index;
    json_array_foreach (stretches, index, stretch) {
        int end = 0;
        const char *text = json_string_value(stretch);
        sscanf(text, "%*[0-9]-%*[0-9] %*16[0-9a-fA-F] %*16[0-9a-fA-F]%n", &end);
        if (end == 0 || text[end] != '\0')
            field_refuse(fields, key, "item %zu must be \"FIRST-LAST HASH HASH\"", index);
    }
    return stretches;
}

uint64_t frame_hash_at(const json_t *stretches, int frame, int side)
{
    for (size_t low = 0, high = json_array_size(stretches); low < high;) {
        size_t middle = (low + high) / 2;
        char *rest;
        long first = strtol(json_string_value(json_array_get(stretches, middle)), &rest, 10);
        long last = strtol(rest + 1, &rest, 10);
        uint64_t hash = strtoull(rest, &rest, 16);
        if (frame < first)
            high = middle;
        else if (frame > last)
            low = middle + 1;
        else
            return side ? strtoull(rest, NULL, 16) : hash;
    }
    return 0;
}

bool frame_hashes_equal(const json_t *a, const json_t *b)
{
    if (json_array_size(a) != json_array_size(b))
        return false;
    for (size_t i = 0; i < json_array_size(a); i++)
        if (strcasecmp(json_string_value(json_array_get(a, i)),
                       json_string_value(json_array_get(b, i))) != 0)
            return false;
    return true;
}
