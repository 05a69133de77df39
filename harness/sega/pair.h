/* The settings and the switch table that all Sega targets share. */
#ifndef HARNESS_SEGA_PAIR_H
#define HARNESS_SEGA_PAIR_H

#include "harness/core/renderers.h"
#include "harness/core/target.h"
#include "models/sega/vdp.h"

/* clang-format off */
#define SEGA_PAL_OPTION {"pal", OPTION_FLAG, NULL, "run at 50 Hz, with 313 lines a frame"}
#define SEGA_PAIR_OPTIONS \
    {"pair", OPTION_TEXT, "A,B", "compare only these two of sms1, sms2 and pbc, each with any +SWITCH or +no-SWITCH (default sms2,pbc; for a ROM, every console and check)"}, \
    SEGA_PAL_OPTION, \
    {"opt-in", OPTION_TEXTS, "SWITCH", "also compare this uncertain behaviour, or all of them; twinbeam quirks lists them"}
/* clang-format on */

typedef struct {
    sega_machine_t machines[2];
    quirk_set_t quirks[2];
    quirk_set_t opted_in;
    bool pal;
    bool watched; /* its consoles have the watch on */
    renderer_t renderer;
} sega_pair_t;

/* Reads those options, and fills in the target's sides and its switches, whose rows are quirk_t.
   Those in which the sides differ are flippable. */
bool sega_pair_open(sega_pair_t *pair, target_t *target, fields_t *settings);
void sega_pair_swap(sega_pair_t *pair, target_t *target);
/* The pair of a target that is open. */
sega_pair_t sega_pair_of(const target_t *target);

/* One machine, from the text under a key. */
sega_machine_t sega_field_machine(fields_t *fields, const char *key, const char *absent);
/* "Master System 2 +mask-overlap" */
void sega_machine_title(sega_machine_t machine, char *title, size_t size);

#endif
