/* Strict reading of one JSON object. A wrong type, a value out of range and a key that nobody
   asked for are each an error that names the key. After an error every getter still gives a value
   in range, so read on and look once, at fields_close(). */
#ifndef HARNESS_BASE_FIELDS_H
#define HARNESS_BASE_FIELDS_H

#include <jansson.h>
#include <stdint.h>

#include "harness/base/problem.h"

enum { FIELDS_MAX_KEYS = 48 };

typedef struct {
    json_t *object;
    const char *origin; /* the file; null for the command line */
    char path[96];      /* "input.sprites[2]." */
    const char *asked[FIELDS_MAX_KEYS];
    size_t asked_count;
    const char *missing;
    problem_t *problem;
} fields_t;

fields_t fields_of_file(json_t *object, const char *origin, problem_t *problem);
/* Messages then name keys as --key. */
fields_t fields_of_options(json_t *object, problem_t *problem);
/* The object under a key, or an empty one. Close it too. */
fields_t field_object(fields_t *fields, const char *key);
/* The object at an index of the array under a key. Close it too. */
fields_t field_item(fields_t *fields, const char *key, size_t index);
/* Whether all went well, here and before. */
bool fields_close(fields_t *fields);

/* Makes a key's absence an error. Keys must outlive the fields. */
void field_require(fields_t *fields, const char *key);
/* Reports a fault that the getters cannot see: "FILE: PATH.KEY: ...". Always gives false. */
bool field_refuse(fields_t *fields, const char *key, const char *format, ...) PRINTF_LIKE(3);

/* The value as it is, or null. */
json_t *field_value(fields_t *fields, const char *key);
bool field_flag(fields_t *fields, const char *key, bool absent);
/* An integer, or a string such as "$C1D7" or "0x1f". */
int64_t field_number(fields_t *fields, const char *key, int64_t low, int64_t high, int64_t absent);
/* The same, for a range that fits an int. */
int field_int(fields_t *fields, const char *key, int low, int high, int absent);
const char *field_text(fields_t *fields, const char *key, const char *absent);
/* The index of a string in `choices`, which ends with null. */
int field_choice(fields_t *fields, const char *key, const char *const *choices, int absent);
/* Up to 16 hexadecimal digits. */
uint64_t field_hash(fields_t *fields, const char *key, uint64_t absent);
/* Pairs of hexadecimal digits, spaced or not. Gives how many bytes there were. */
size_t field_bytes(fields_t *fields, const char *key, uint8_t *bytes, size_t capacity);
/* The length of the array under a key; 0 if there is none. */
size_t field_count(fields_t *fields, const char *key, size_t limit);
/* An array of strings, or null. */
json_t *field_texts(fields_t *fields, const char *key, size_t limit);

/* The integer under a key of an object that has been checked already; 0 if there is none. */
static inline uint64_t json_count_at(const json_t *object, const char *key)
{
    return (uint64_t)json_integer_value(json_object_get(object, key));
}

static inline int json_int_at(const json_t *object, const char *key)
{
    return (int)json_integer_value(json_object_get(object, key));
}

static inline const char *json_text_at(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

/* Takes over the value, and starts the array if there is none. */
void json_append_at(json_t *object, const char *key, json_t *value);

/* Hands over every string within a value, to be read or rewritten. */
void json_visit_texts(json_t *value, void (*visit)(json_t *text, void *context), void *context);

/* Values as field_number(), field_bytes() and field_hash() read them. */
json_t *json_of_hex(unsigned value, int digits);
json_t *json_of_bytes(const uint8_t *bytes, size_t size);
json_t *json_of_hash(uint64_t hash);

#endif
