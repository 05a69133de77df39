/* Looks for presses that lead on from a title or a menu: those after which the most new code runs.
   They may be a key, a password, an item of a menu, or a click somewhere on the screen. */
#ifndef HARNESS_ATARI_COMPUTER_WAY_ON_H
#define HARNESS_ATARI_COMPUTER_WAY_ON_H

#include "harness/atari/computer/tryout.h"

typedef struct {
    st_script_t script; /* it has no presses if nothing leads on */
    bool shows;         /* at once */
    bool ends_slowly;   /* the space bar or Return ends the program, later than the tryout looked */
} way_on_t;

/* These leave the machine as it stands. `known` marks the edges that are not new. From a screen
   that seems to be in play, only what replaces the picture counts. */
way_on_t way_on_find(computer_machine_t *machine, const tryout_t *tryout, const uint8_t *known);
/* For a screen that looks at the controls only now and then, or wants one held. */
way_on_t way_on_by_holding(computer_machine_t *machine, const uint8_t *known);

/* Whether people press it to mean "go on". */
bool is_go_on_control(controls_t control);

#endif
