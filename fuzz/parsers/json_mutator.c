/* Mutates a JSON document by its values, so that it stays JSON. */
#include <string.h>

#include "fuzz/parsers/parsers.h"
#include "models/common/util.h"

enum { LONG_TEXT = 300, MOST_REPEATS = 300 };

static json_t *awkward_value(rng_t *rng)
{
    static const char *const VALUES[] = {"0",
                                         "-1",
                                         "1",
                                         "63",
                                         "64",
                                         "255",
                                         "256",
                                         "65535",
                                         "65536",
                                         "2147483647",
                                         "2147483648",
                                         "-2147483649",
                                         "9223372036854775807",
                                         "-9223372036854775808",
                                         "1.5",
                                         "1e300",
                                         "null",
                                         "true",
                                         "[]",
                                         "[[]]",
                                         "[null]",
                                         "[{}]",
                                         "{}",
                                         "\"\"",
                                         "\"$\"",
                                         "\"$FFFFFFFFFFFFFFFFF\"",
                                         "\"0x\"",
                                         "\"+\"",
                                         "\"-\"",
                                         "\"../..\"",
                                         "\"%s%n\"",
                                         "\"\\u001b\\n\\u00e9\""};
    return json_loads(VALUES[rng_below(rng, COUNT_OF(VALUES))], JSON_DECODE_ANY, NULL);
}

static json_t *changed_text(const char *text, rng_t *rng)
{
    char copy[LONG_TEXT] = "";
    for (uint32_t copies = rng_one_in(rng, 2) ? 1 : rng_below(rng, LONG_TEXT); copies > 0; copies--)
        text_append(copy, sizeof copy, "%s", text);
    size_t at = rng_below(rng, (uint32_t)strlen(copy) + 1);
    if (copy[at])
        copy[at] = (char)rng_below(rng, 0x80);
    return text_json(copy);
}

static json_t *changed(json_t *value, rng_t *rng);

static void change_array(json_t *array, rng_t *rng)
{
    size_t index = rng_below(rng, (uint32_t)json_array_size(array));
    json_t *item = json_array_get(array, index);
    if (rng_one_in(rng, 8))
        json_array_remove(array, index);
    else if (rng_one_in(rng, 6))
        for (uint32_t copies = 1 + rng_below(rng, MOST_REPEATS); copies > 0; copies /= 2)
            json_array_append_new(array, json_deep_copy(item));
    else
        json_array_set_new(array, index, changed(item, rng));
}

static void change_object(json_t *object, rng_t *rng)
{
    void *member = json_object_iter(object);
    for (uint32_t skip = rng_below(rng, (uint32_t)json_object_size(object)); skip > 0; skip--)
        member = json_object_iter_next(object, member);
    if (rng_one_in(rng, 10))
        json_object_del(object, json_object_iter_key(member));
    else
        json_object_iter_set_new(object, member, changed(json_object_iter_value(member), rng));
}

/* Gives a new reference. */
static json_t *changed(json_t *value, rng_t *rng)
{
    bool is_container = json_array_size(value) > 0 || json_object_size(value) > 0;
    if (rng_one_in(rng, is_container ? 12 : 2))
        return awkward_value(rng);
    if (json_is_string(value))
        return changed_text(json_string_value(value), rng);
    if (!is_container) {
        int limit = 1 << rng_below(rng, 17);
        return json_integer(rng_between(rng, -limit / 4, limit));
    }
    if (json_is_array(value))
        change_array(value, rng);
    else
        change_object(value, rng);
    return json_incref(value);
}

size_t mutate_json(uint8_t *bytes, size_t size, size_t capacity, rng_t *rng)
{
    json_t *document = json_loadb((const char *)bytes, size, 0, NULL);
    json_t *mutant = document ? changed(document, rng) : NULL;
    size_t needed = mutant ? json_dumpb(mutant, NULL, 0, JSON_COMPACT) : 0;
    size = needed > 0 && needed <= capacity
               ? json_dumpb(mutant, (char *)bytes, capacity, JSON_COMPACT)
               : 0;
    json_decref(mutant);
    json_decref(document);
    return size;
}
