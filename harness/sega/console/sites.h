/* Tells apart the faults behind one switch. A play is cut into spans of frames, and each span is
   put down to a site: the instruction that asked for the video mode or used the port, or the kind
   of sprite. Flipping the switch in one site's spans alone shows whether that site does harm. */
#ifndef HARNESS_SEGA_CONSOLE_SITES_H
#define HARNESS_SEGA_CONSOLE_SITES_H

#include "harness/sega/console/rom.h"

/* The register bits that bring a switch into play. */
typedef struct {
    quirk_t quirk;
    int number;
    unsigned bits, harmless;
    const char *effect;
} register_trigger_t;

/* Null if the switch has none. */
const register_trigger_t *register_trigger_of(quirk_t quirk);

/* A game has one header and one picture that it settles on, so each of these is a whole site. */
#define SITE_HEADER "header"
#define SITE_PICTURE "idle-picture"
bool site_is_one_of_a_kind(const char *site);

/* Writes "02:81A3", and reads it back if it is in the ROM. */
void site_name_instruction(char site[VERDICT_WORD_SIZE], console_place_t place);
bool site_instruction(const char *site, console_place_t *place);

enum { MAX_SITE_SPANS = 24 };

typedef struct {
    int first;                    /* it lasts until the next span's first frame */
    char site[VERDICT_WORD_SIZE]; /* "02:81A3", or "sprite-colour-5" */
    console_place_t place;        /* REGION_NOTHING for a kind of sprite */
} site_span_t;

typedef struct {
    size_t count;
    site_span_t items[MAX_SITE_SPANS];
} site_spans_t;

/* Those of one switch, on side A. There are none for a switch that has no sites. */
void site_spans_find(rom_t *rom, const play_t *input, quirk_t quirk, site_spans_t *spans);
/* The span that the verdict's site begins with; false if it has none. */
bool site_of_verdict(rom_t *rom, const play_t *input, const verdict_t *verdict, site_span_t *span);
/* Makes the switches that are flipped on the run's second side act at this site alone. */
void site_narrow(game_run_t *run, switches_t flipped, const char *site);

size_t rom_list_sites(target_t *target, const void *input, size_t row, site_name_t *sites,
                      size_t limit);

#endif
