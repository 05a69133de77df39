/* Takes the cases of one kind of target outside twinbeam: into a file, or onto an emulator. */
#ifndef HARNESS_CORE_EXPORTER_H
#define HARNESS_CORE_EXPORTER_H

#include "harness/core/target.h"

typedef struct {
    const char *ending;      /* ".sms" */
    const char *description; /* "a cartridge" */
} export_form_t;

/* The verdict is null if the input shows nothing, or no longer its own finding. */
typedef struct {
    const char *kind;           /* its name */
    const export_form_t *forms; /* ends with a null ending */
    bool (*write)(target_t *target, const void *input, const verdict_t *verdict, const char *path,
                  problem_t *problem);
    /* Optional: adds a row for each run on an emulator. */
    bool (*confirm)(target_t *target, const void *input, const verdict_t *verdict, json_t *rows,
                    problem_t *problem);
} exporter_t;

/* Null if that kind has none. Defined beside the list of kinds. */
const exporter_t *exporter_of(const target_kind_t *kind);

static inline void confirm_add_row(json_t *rows, const char *emulator, const char *machine,
                                   const char *agrees_with, const char *detail)
{
    json_array_append_new(rows, json_pack("{s:s, s:s, s:o, s:o}", "emulator", emulator, "machine",
                                          machine, "agrees_with", text_json(agrees_with), "detail",
                                          text_json(detail)));
}

#endif
