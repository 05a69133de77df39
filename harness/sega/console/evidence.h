/* What a game's case keeps of where its fault was: the instruction or the variables, the landmarks
   on the way, and the screen. It is all hashes, and it is looked for afresh in each build. */
#ifndef HARNESS_SEGA_CONSOLE_EVIDENCE_H
#define HARNESS_SEGA_CONSOLE_EVIDENCE_H

#include "harness/sega/console/landmarks.h"

enum { MAX_FAULT_SITES = 8, NO_CELL = -1 };

/* The instruction that asks for a video mode, uses a port, or points to a variable. */
typedef struct {
    fingerprint_t print;
    char symbol[SYMBOL_TEXT_SIZE]; /* or empty */
    int cell;                      /* of the variable, then; or NO_CELL */
    bool is_direct;                /* the instruction's operand is the variable's address... */
    int displacement;              /* ...less this */

    /* In the build that is open. */
    location_t location;
    rom_range_t routine; /* of that symbol; or empty */
} fault_site_t;

typedef struct {
    size_t site_count;
    fault_site_t sites[MAX_FAULT_SITES];
    landmarks_t landmarks;
    sketch_t screen;  /* empty where the code says enough */
    int frames_after; /* that the case played on for, after its last landmark */
} game_evidence_t;

/* For an input that shows the verdict. */
void evidence_record(target_t *target, const play_t *input, const verdict_t *verdict,
                     game_evidence_t *evidence);
/* Replaces all but the sites with what this play passes up to that frame. */
void evidence_record_route(rom_t *rom, const play_t *input, int frame, game_evidence_t *evidence);
json_t *evidence_to_json(const game_evidence_t *evidence, const verdict_t *verdict);
/* Reads it, and finds each place in the game. */
void evidence_from_fields(const rom_t *rom, fields_t *fields, game_evidence_t *evidence);

/* Where a verdict's variable is pointed to, in this input; false if that is not in the ROM. */
bool evidence_variable_site(rom_t *rom, const play_t *input, const verdict_t *verdict,
                            uint32_t cell, fault_site_t *site);
/* Whether the video chip shows most of the screen that the evidence has. */
bool evidence_screen_shows(const game_evidence_t *evidence, const vdp_t *vdp);

#endif
