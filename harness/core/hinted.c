#include "harness/core/hinted.h"

#include "harness/base/memory.h"
#include "harness/core/examine.h"

static const char *const hint_keys[] = {"set", "hold", NULL};

json_t *target_hints(const target_t *target)
{
    json_t *hints = json_array(), *hint;
    size_t index;
    for (const char *const *key = hint_keys; *key; key++)
        json_array_foreach (json_object_get(target->settings, *key), index, hint)
            json_array_append_new(hints, json_sprintf("%s %s", *key, json_string_value(hint)));
    return hints;
}

bool target_is_hinted(const target_t *target)
{
    json_t *hints = target_hints(target);
    const bool any = json_array_size(hints) > 0;
    json_decref(hints);
    return any;
}

bool target_has_hints_of(const target_t *target, const json_t *spec)
{
    for (const char *const *key = hint_keys; *key; key++) {
        const json_t *ours = json_object_get(target->settings, *key);
        const json_t *theirs = json_object_get(json_object_get(spec, "settings"), *key);
        if ((ours || theirs) && !json_equal(ours, theirs))
            return false;
    }
    return true;
}

target_t *target_without_hints(const target_t *target, problem_t *problem)
{
    json_t *spec = target_spec(target);
    for (const char *const *key = hint_keys; *key; key++)
        json_object_del(json_object_get(spec, "settings"), *key);
    target_t *plain = target_open(spec, NULL, problem);
    json_decref(spec);
    return plain;
}

bool input_shows(target_t *target, const void *input, const verdict_t *verdict)
{
    verdicts_t *verdicts = allocate(1, sizeof *verdicts);
    examine(target, input, NULL, verdicts);
    const bool shows = verdicts_find(verdicts, verdict) != NULL;
    free(verdicts);
    return shows;
}

void tell_of_hints(const target_t *target, const void *input, const verdict_t *verdict,
                   story_t *story)
{
    if (!target_is_hinted(target))
        return;
    char list[512] = "";
    json_t *hints = target_hints(target), *hint;
    size_t index;
    json_array_foreach (hints, index, hint)
        text_append(list, sizeof list, "%s%s", index ? ", " : "", json_string_value(hint));
    json_object_set_new(story->facts, "hints", hints);

    problem_t problem = {0};
    target_t *plain = target_without_hints(target, &problem);
    if (!plain) {
        story_say(story, STORY_WHAT,
                  "It was found with hints (%s), and could not be tried without: %s", list,
                  problem.message);
        return;
    }
    const bool shows = input_shows(plain, input, verdict);
    target_close(plain);
    json_object_set_new(story->facts, "shows_without_hints", json_boolean(shows));
    story_say(story, STORY_WHAT, "It was found with hints (%s). %s", list,
              shows ? "The same presses show it without them too."
                    : "The same presses do not show it without them, so check that a player can "
                      "get there.");
}
