/* A core's options: those that it declares, and the values that the user chose. */
#ifndef HARNESS_SEGA_EMULATORS_CORE_OPTIONS_H
#define HARNESS_SEGA_EMULATORS_CORE_OPTIONS_H

#include "harness/base/problem.h"

typedef struct {
    json_t *declared; /* each key's array of values, the default first */
    json_t *chosen;   /* each key's value */
} core_options_t;

/* Each choice is "key=value". */
core_options_t core_options_new(char *const *choices, size_t count);
/* The declaration is "Description; first|second|third". */
void core_options_declare(core_options_t *options, const char *key, const char *declaration);
/* Null for a key that is neither chosen nor declared. */
const char *core_options_get(const core_options_t *options, const char *key);
/* Lists the keys that speak of cropping or filters. */
void core_options_about_picture(const core_options_t *options, char *list, size_t size);
/* Refuses a choice that the core did not offer. */
bool core_options_check(const core_options_t *options, problem_t *problem);

#endif
