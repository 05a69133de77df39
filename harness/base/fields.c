#include "harness/base/fields.h"

#include <assert.h>
#include <ctype.h>
#include <stdarg.h>
#include <string.h>
#include <strings.h>

#include "harness/base/hash.h"
#include "harness/base/memory.h"

fields_t fields_of_file(json_t *object, const char *origin, problem_t *problem)
{
    if (!json_is_object(object))
        problem_set(problem, "%s: holds no JSON object; is it the right file?", origin);
    return (fields_t){.object = object, .origin = origin, .problem = problem};
}

fields_t fields_of_options(json_t *object, problem_t *problem)
{
    return (fields_t){.object = object, .path = "--", .problem = problem};
}

static fields_t inner_fields(fields_t *outer, const char *name, json_t *value)
{
    if (value && !json_is_object(value))
        field_refuse(outer, name, "must be an object");
    fields_t inner = {.object = value, .origin = outer->origin, .problem = outer->problem};
    text_format(inner.path, sizeof inner.path, "%s%s.", outer->path, name);
    return inner;
}

fields_t field_object(fields_t *fields, const char *key)
{
    return inner_fields(fields, key, field_value(fields, key));
}

fields_t field_item(fields_t *fields, const char *key, size_t index)
{
    char name[sizeof fields->path];
    text_format(name, sizeof name, "%s[%zu]", key, index);
    return inner_fields(fields, name, json_array_get(field_value(fields, key), index));
}

static bool was_asked(const fields_t *fields, const char *key)
{
    for (size_t i = 0; i < fields->asked_count; i++)
        if (strcmp(fields->asked[i], key) == 0)
            return true;
    return false;
}

static void refuse_unknown(fields_t *fields, const char *key)
{
    char known[400] = "";
    for (size_t i = 0; i < fields->asked_count; i++)
        text_append(known, sizeof known, "%s%s", i ? ", " : "", fields->asked[i]);
    if (fields->origin)
        field_refuse(fields, key, "unknown key; the keys here are: %s", *known ? known : "none");
    else
        field_refuse(fields, key, "does not apply here; leave it out");
}

bool fields_close(fields_t *fields)
{
    /* A misspelt key is also a missing one, and the misspelling is what to name. */
    const char *key;
    json_t *value;
    json_object_foreach (fields->object, key, value)
        if (!problem_is_set(fields->problem) && !was_asked(fields, key))
            refuse_unknown(fields, key);
    if (fields->missing)
        field_refuse(fields, fields->missing, "is missing; add it");
    return !problem_is_set(fields->problem);
}

void field_require(fields_t *fields, const char *key)
{
    if (!field_value(fields, key) && !fields->missing)
        fields->missing = key;
}

bool field_refuse(fields_t *fields, const char *key, const char *format, ...)
{
    char reason[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    return problem_set(fields->problem, "%s%s%s%s: %s", fields->origin ? fields->origin : "",
                       fields->origin ? ": " : "", fields->path, key, reason);
}

json_t *field_value(fields_t *fields, const char *key)
{
    if (!was_asked(fields, key)) {
        assert(fields->asked_count < FIELDS_MAX_KEYS);
        fields->asked[fields->asked_count++] = key;
    }
    return json_object_get(fields->object, key);
}

bool field_flag(fields_t *fields, const char *key, bool absent)
{
    json_t *value = field_value(fields, key);
    if (value && !json_is_boolean(value))
        field_refuse(fields, key, "must be true or false");
    return json_is_boolean(value) ? json_is_true(value) : absent;
}

int64_t field_number(fields_t *fields, const char *key, int64_t low, int64_t high, int64_t absent)
{
    json_t *value = field_value(fields, key);
    if (!value)
        return absent;
    int64_t number = json_integer_value(value);
    bool whole = json_is_integer(value) ||
                 (json_is_string(value) && text_to_number(json_string_value(value), &number));
    if (whole && number >= low && number <= high)
        return number;
    if (whole)
        field_refuse(fields, key, "%jd is out of range; give %jd to %jd", (intmax_t)number,
                     (intmax_t)low, (intmax_t)high);
    else
        field_refuse(fields, key, "must be a whole number from %jd to %jd", (intmax_t)low,
                     (intmax_t)high);
    return low;
}

int field_int(fields_t *fields, const char *key, int low, int high, int absent)
{
    return (int)field_number(fields, key, low, high, absent);
}

const char *field_text(fields_t *fields, const char *key, const char *absent)
{
    json_t *value = field_value(fields, key);
    if (value && !json_is_string(value))
        field_refuse(fields, key, "must be a string");
    return json_is_string(value) ? json_string_value(value) : absent;
}

int field_choice(fields_t *fields, const char *key, const char *const *choices, int absent)
{
    const char *text = field_text(fields, key, NULL);
    if (!text)
        return absent;
    char known[400] = "";
    for (int i = 0; choices[i]; i++) {
        if (strcasecmp(text, choices[i]) == 0)
            return i;
        text_append(known, sizeof known, "%s%s", i ? ", " : "", choices[i]);
    }
    field_refuse(fields, key, "\"%.60s\" is unknown; give one of: %s", text, known);
    return 0;
}

uint64_t field_hash(fields_t *fields, const char *key, uint64_t absent)
{
    const char *text = field_text(fields, key, NULL);
    if (!text)
        return absent;
    size_t digits = strspn(text, "0123456789abcdefABCDEF");
    if (digits == 0 || digits > 16 || text[digits] != '\0')
        field_refuse(fields, key, "must be 1 to 16 hexadecimal digits");
    return strtoull(text, NULL, 16);
}

size_t field_bytes(fields_t *fields, const char *key, uint8_t *bytes, size_t capacity)
{
    size_t size = 0;
    for (const char *text = field_text(fields, key, ""); *(text += strspn(text, " ")); text += 2) {
        if (!isxdigit((unsigned char)text[0]) || !isxdigit((unsigned char)text[1])) {
            field_refuse(fields, key, "must be pairs of hexadecimal digits, such as \"00 FF\"");
            break;
        }
        if (size == capacity) {
            field_refuse(fields, key, "is too long; the limit is %zu bytes", capacity);
            break;
        }
        bytes[size++] = (uint8_t)strtoul((char[]){text[0], text[1], '\0'}, NULL, 16);
    }
    return size;
}

size_t field_count(fields_t *fields, const char *key, size_t limit)
{
    json_t *value = field_value(fields, key);
    if (value && !json_is_array(value))
        field_refuse(fields, key, "must be an array");
    if (json_array_size(value) <= limit)
        return json_array_size(value);
    field_refuse(fields, key, "has %zu items; the limit is %zu", json_array_size(value), limit);
    return 0;
}

json_t *field_texts(fields_t *fields, const char *key, size_t limit)
{
    size_t count = field_count(fields, key, limit);
    json_t *texts = field_value(fields, key);
    for (size_t i = 0; i < count; i++) {
        if (!json_is_string(json_array_get(texts, i))) {
            field_refuse(fields, key, "must hold only strings");
            return NULL;
        }
    }
    return count ? texts : NULL;
}

json_t *json_of_hex(unsigned value, int digits)
{
    return json_sprintf("$%0*X", digits, value);
}

json_t *json_of_bytes(const uint8_t *bytes, size_t size)
{
    char *text = allocate(3 * size + 1, 1);
    for (size_t i = 0; i < size; i++)
        snprintf(text + 3 * i, 4, "%02X ", bytes[i]);
    json_t *string = json_stringn(text, size ? 3 * size - 1 : 0);
    free(text);
    return string;
}

json_t *json_of_hash(uint64_t hash)
{
    return json_string(hash_text(hash).digits);
}

void json_append_at(json_t *object, const char *key, json_t *value)
{
    if (!json_object_get(object, key))
        json_object_set_new(object, key, json_array());
    json_array_append_new(json_object_get(object, key), value);
}

void json_visit_texts(json_t *value, void (*visit)(json_t *text, void *context), void *context)
{
    size_t index;
    const char *key;
    json_t *inner;
    json_array_foreach (value, index, inner)
        json_visit_texts(inner, visit, context);
    json_object_foreach (value, key, inner)
        json_visit_texts(inner, visit, context);
    if (json_is_string(value))
        visit(value, context);
}
