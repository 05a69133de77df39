#include "harness/core/target.h"

#include <string.h>

#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "harness/base/outputs.h"
#include "harness/base/pinned.h"

enum { MAX_NAMES = 256, MOST_SKETCHED = 16 << 20 };

bool target_is_bundled(const char *name)
{
    for (const target_kind_t *const *kind = target_kinds; *kind; kind++)
        for (const char *const *bundled = (*kind)->bundled; bundled && *bundled; bundled++)
            if (strcmp(name, *bundled) == 0)
                return true;
    return false;
}

static void refuse_name(const char *name, problem_t *problem)
{
    char bundled[256] = "";
    for (const target_kind_t *const *kind = target_kinds; *kind; kind++)
        for (const char *const *each = (*kind)->bundled; each && *each; each++)
            if (!strstr(bundled, *each))
                text_append(bundled, sizeof bundled, "%s, ", *each);
    problem_set(problem, "%s: %s; give %sor the path of a ROM, a scroller or a program", name,
                file_exists(name) ? "no kind of target has this ending" : "no such file or target",
                bundled);
}

const target_kind_t *target_kind_claiming(const char *name, const json_t *settings)
{
    const target_kind_t *const *kind = target_kinds;
    while (*kind && !(*kind)->claims(name, settings))
        kind++;
    return *kind;
}

json_t *target_spec_from_names(char *const *names, size_t count, json_t *settings,
                               problem_t *problem)
{
    const target_kind_t *kind = target_kind_claiming(names[0], settings);
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        if (!kind || (!target_is_bundled(names[i]) && !file_exists(names[i])))
            refuse_name(names[i], problem);
        if (json_array_append_new(list, json_string(names[i])) != 0)
            problem_set(problem, "%s: this name is not UTF-8; rename the file", names[i]);
    }
    if (!kind || problem_is_set(problem)) {
        json_decref(list);
        return NULL;
    }
    return json_pack("{s:s, s:o, s:O*}", "kind", kind->name, "names", list, "settings", settings);
}

const target_kind_t *target_spec_kind(const json_t *spec)
{
    const char *name = json_string_value(json_object_get(spec, "kind"));
    for (const target_kind_t *const *kind = target_kinds; name && *kind; kind++)
        if (strcmp(name, (*kind)->name) == 0)
            return *kind;
    return NULL;
}

static const target_kind_t *read_kind(fields_t *fields)
{
    field_require(fields, "kind");
    const char *name = field_text(fields, "kind", NULL);
    const target_kind_t *kind = target_spec_kind(fields->object);
    if (name && !kind)
        field_refuse(fields, "kind", "\"%.60s\" is unknown; correct it, or upgrade twinbeam", name);
    return kind;
}

/* Rewrites a string, or each string of an array, as an absolute path. */
static void anchor_paths(json_t *value, const char *folder, bool may_be_bundled)
{
    size_t index;
    json_t *item;
    json_array_foreach (value, index, item)
        anchor_paths(item, folder, may_be_bundled);
    const char *path = json_string_value(value);
    if (!path || (may_be_bundled && target_is_bundled(path)))
        return;
    char *joined = path_join(folder, path), *absolute = path_absolute(joined);
    outputs_check_input(absolute, &(problem_t){0}); /* another program may be its only reader */
    json_string_set_nocheck(value, absolute);
    free(absolute);
    free(joined);
}

static void anchor_files(target_t *target, const char *origin)
{
    char *folder = path_folder(origin ? origin : "");
    anchor_paths(target->names, folder, true);
    for (const option_t *option = target->kind->settings; option && option->name; option++)
        if (option_names_input(option))
            anchor_paths(json_object_get(target->settings, option->name), folder, false);
    free(folder);
}

/* The user did not type these paths, so say who wants them. */
static bool check_stored_names(const target_t *target, const char *origin, problem_t *problem)
{
    for (size_t i = 0; origin && i < json_array_size(target->names); i++)
        if (target_name(target, i)[0] == '/' && !file_exists(target_name(target, i)))
            return problem_set(problem,
                               "%s: No such file, and %s needs it; if it has moved, give its path "
                               "with --target (for a campaign, to twinbeam recheck)",
                               target_name(target, i), origin);
    return true;
}

static void sketch_files(target_t *target)
{
    for (size_t i = 0; i < json_array_size(target->names); i++) {
        size_t size;
        uint8_t *bytes = pinned_read(target_name(target, i), MOST_SKETCHED, &size, &(problem_t){0});
        if (bytes)
            sketch_add_bytes(&target->sketch, bytes, size);
        free(bytes);
    }
}

target_t *target_open(json_t *spec, const char *origin, problem_t *problem)
{
    fields_t fields = {.object = spec, .origin = origin, .path = "target.", .problem = problem};
    const target_kind_t *kind = read_kind(&fields);
    json_t *names = field_texts(&fields, "names", MAX_NAMES);
    field_hash(&fields, "hash", 0);
    sketch_from_field(&fields, "sketch");
    fields_t settings = field_object(&fields, "settings");
    if (!fields_close(&fields) || !kind)
        return NULL;
    if (!names) {
        field_refuse(&fields, "names", "is missing or empty; name the target");
        return NULL;
    }

    target_t *target = allocate(1, sizeof *target);
    target->kind = kind;
    target->reach = kind->reach;
    target->names = json_deep_copy(names);
    target->settings = settings.object ? json_deep_copy(settings.object) : json_object();
    anchor_files(target, origin);
    settings.object = target->settings;
    if (!origin)
        settings = fields_of_options(target->settings, problem);
    if (outputs_are_safe(problem) && check_stored_names(target, origin, problem) &&
        kind->open(target, &settings, problem) && outputs_are_safe(problem) &&
        fields_close(&settings)) {
        if (target->hash && target->sketch.count == 0)
            sketch_files(target);
        return target;
    }
    target_close(target);
    return NULL;
}

void target_close(target_t *target)
{
    if (!target)
        return;
    if (target->kind->close && target->state)
        target->kind->close(target);
    json_decref(target->names);
    json_decref(target->settings);
    free(target);
}

bool target_is_sound(const target_t *target, problem_t *problem)
{
    return !problem_is_set(&target->failure) || problem_set(problem, "%s", target->failure.message);
}

json_t *target_spec(const target_t *target)
{
    return json_pack("{s:s, s:o, s:o*, s:o*, s:o}", "kind", target->kind->name, "names",
                     json_deep_copy(target->names), "hash",
                     target->hash ? json_of_hash(target->hash) : NULL, "sketch",
                     sketch_to_json(&target->sketch), "settings", json_deep_copy(target->settings));
}

const char *target_spec_short_name(const json_t *spec)
{
    const char *name = json_string_value(json_array_get(json_object_get(spec, "names"), 0));
    return name ? basename(name) : "target";
}

const char *target_name(const target_t *target, size_t index)
{
    return json_string_value(json_array_get(target->names, index));
}

const char *target_side(const target_t *target, const verdict_t *verdict, int side)
{
    if (side == 0 || !verdict || !verdict->against_a)
        return target->sides[side];
    for (size_t i = 0; i < target->twin_count && verdict->switches & ~target->flippable; i++)
        if (!(verdict->switches & ~target->twins[i].switches))
            return target->twins[i].name;
    return target->sides[verdict->switches != 0];
}

size_t target_visits_size(const target_t *target)
{
    const explorer_kind_t *explorer = target->kind->input->explorer;
    return explorer ? explorer->visits_size(target) : 0;
}

uint64_t frame_counts_total(const frame_counts_t *counts)
{
    return counts->drawn_twice + counts->drawn_once + counts->reused;
}

uint64_t target_frame_pairs(const target_t *target)
{
    return frame_counts_total(&target->counts);
}
