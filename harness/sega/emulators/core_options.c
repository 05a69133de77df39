#include "harness/sega/emulators/core_options.h"

#include <string.h>

core_options_t core_options_new(char *const *choices, size_t count)
{
    core_options_t options = {json_object(), json_object()};
    for (size_t i = 0; i < count; i++) {
        const char *equals = strchr(choices[i], '=');
        if (equals)
            json_object_setn_new(options.chosen, choices[i], (size_t)(equals - choices[i]),
                                 json_string(equals + 1));
    }
    return options;
}

void core_options_declare(core_options_t *options, const char *key, const char *declaration)
{
    const char *value = declaration ? strstr(declaration, "; ") : NULL;
    if (!value)
        return;
    json_t *values = json_array();
    for (value++; *value; value += strcspn(value, "|")) {
        value++;
        json_array_append_new(values, json_stringn_nocheck(value, strcspn(value, "|")));
    }
    json_object_set_new_nocheck(options->declared, key, values);
}

const char *core_options_get(const core_options_t *options, const char *key)
{
    json_t *value = json_object_get(options->chosen, key);
    if (!value)
        value = json_array_get(json_object_get(options->declared, key), 0);
    return json_string_value(value);
}

void core_options_about_picture(const core_options_t *options, char *list, size_t size)
{
    static const char *const words[] = {"crop",   "overscan", "border", "left",
                                        "filter", "ntsc",     NULL};
    const char *key;
    json_t *values;
    *list = '\0';
    json_object_foreach (options->declared, key, values) {
        const char *const *word = words;
        while (*word && !strcasestr(key, *word))
            word++;
        if (*word)
            text_append(list, size, "%s%s", *list ? ", " : "", key);
    }
}

static bool check_value(const char *key, const json_t *value, const json_t *offered,
                        problem_t *problem)
{
    char list[600] = "";
    for (size_t i = 0; i < json_array_size(offered); i++) {
        const json_t *each = json_array_get(offered, i);
        if (json_equal(each, value))
            return true;
        text_append(list, sizeof list, "%s\"%s\"", i ? ", " : "", json_string_value(each));
    }
    return problem_set(problem, "option %s cannot be \"%.60s\"; give one of %s", key,
                       json_string_value(value), list);
}

static bool refuse_key(const char *key, json_t *declared, problem_t *problem)
{
    char list[700] = "";
    const char *other;
    json_t *values;
    json_object_foreach (declared, other, values)
        if (strlen(list) + strlen(other) + sizeof ", ..." < sizeof list)
            text_append(list, sizeof list, "%s%s", *list ? ", " : "", other);
    return problem_set(problem, "it has no option %.100s; its options include %s", key, list);
}

bool core_options_check(const core_options_t *options, problem_t *problem)
{
    /* A core may read options that it never declares in the form that we ask for. */
    if (json_object_size(options->declared) == 0)
        return true;
    const char *key;
    json_t *value;
    json_object_foreach (options->chosen, key, value) {
        const json_t *offered = json_object_get(options->declared, key);
        if (!offered)
            return refuse_key(key, options->declared, problem);
        if (!check_value(key, value, offered, problem))
            return false;
    }
    return true;
}
