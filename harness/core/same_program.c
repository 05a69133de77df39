#include "harness/core/same_program.h"

#include <stdlib.h>
#include <string.h>

#include "harness/base/files.h"

/* In percent. A rebuild keeps most of its pieces, however much it adds. */
enum { SHARED_BY_COPIES = 85, KEPT_BY_REBUILDS = 50 };

uint64_t spec_build(json_t *spec)
{
    fields_t fields = fields_of_file(spec, "", &(problem_t){0});
    return field_hash(&fields, "hash", 0);
}

static sketch_t spec_sketch(json_t *spec)
{
    fields_t fields = fields_of_file(spec, "", &(problem_t){0});
    return sketch_from_field(&fields, "sketch");
}

/* Null if it does not exist. The caller frees it. */
static char *real_file(const json_t *spec, const char *origin, size_t index)
{
    const char *name = json_string_value(json_array_get(json_object_get(spec, "names"), index));
    char *folder = path_folder(origin ? origin : ""), *path = path_join(folder, name ? name : "?");
    char *real = realpath(path, NULL);
    free(path);
    free(folder);
    return real;
}

static size_t name_count(const json_t *spec)
{
    return json_array_size(json_object_get(spec, "names"));
}

static bool share_a_file(const json_t *a, const char *a_origin, const json_t *b,
                         const char *b_origin)
{
    bool shared = false;
    for (size_t i = 0; i < name_count(a) && !shared; i++) {
        char *x = real_file(a, a_origin, i);
        for (size_t j = 0; x && j < name_count(b); j++) {
            char *y = real_file(b, b_origin, j);
            shared = shared || (y && strcmp(x, y) == 0);
            free(y);
        }
        free(x);
    }
    return shared;
}

program_match_t program_match(json_t *stored, const char *stored_origin, json_t *spec,
                              const char *origin)
{
    const sketch_t then = spec_sketch(stored), now = spec_sketch(spec);
    const resemblance_t resemblance = sketch_compare(&then, &now);
    if (spec_build(stored) == spec_build(spec) || resemblance.shared < 0 ||
        resemblance.shared >= SHARED_BY_COPIES)
        return PROGRAM_SAME;
    char *file = real_file(stored, stored_origin, 0);
    const bool has_moved = !file, is_here = share_a_file(stored, stored_origin, spec, origin);
    free(file);
    if (resemblance.contained < KEPT_BY_REBUILDS)
        return is_here ? PROGRAM_REPLACED : PROGRAM_OTHER;
    return is_here || has_moved ? PROGRAM_SAME : PROGRAM_SIMILAR;
}
