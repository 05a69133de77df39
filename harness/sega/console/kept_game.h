/* A game's kept case, as the functions of rom_reach see it. */
#ifndef HARNESS_SEGA_CONSOLE_KEPT_GAME_H
#define HARNESS_SEGA_CONSOLE_KEPT_GAME_H

#include "harness/core/reach.h"
#include "harness/sega/console/evidence.h"

typedef struct {
    bool has_evidence;
    game_evidence_t evidence;
    bool has_cued; /* the case with its presses on cue has been worked out */
    play_t cued;
    bool has_course;    /* likewise the next two */
    bool is_recognised; /* this build has enough of the code to say whether a play gets there */
    landmarks_t course; /* all that it must pass */
} kept_game_t;

/* Where a site's variable is in this build; or NO_CELL if that is not known. */
int kept_variable_cell(const rom_t *rom, const fault_site_t *site);
bool verdict_blames_ram(const verdict_t *verdict);
bool kept_game_is_fault(const kept_case_t *kept, const void *input, const verdict_t *verdict);
bool kept_game_may_be_fault(const kept_case_t *kept, const void *input, const verdict_t *verdict);

bool kept_game_has_code(const kept_case_t *kept);
/* The frame by which the play has got there; or 0. With `sites_only`, the last on which it comes to
   the fault's own instructions, whichever way it took. */
int kept_game_arrival(const kept_case_t *kept, const play_t *input, bool sites_only);
/* For a case without evidence: goes by its pictures and its symbols. */
bool kept_game_arrives_unaided(const kept_case_t *kept, const play_t *input);

#endif
