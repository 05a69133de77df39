/* A libretro core as a machine, and our console as it looks through a core's frames. A core lets us
   set its RAM and nothing else, so that is all that either takes of a play's power-on state. */
#ifndef HARNESS_SEGA_EMULATORS_CORE_MACHINE_H
#define HARNESS_SEGA_EMULATORS_CORE_MACHINE_H

#include "harness/sega/console/rom.h"
#include "harness/sega/emulators/core_side.h"

/* The core's process plays a whole run at once, and the frames are then read from it. */
typedef struct {
    machine_t machine;
    const rom_t *rom;
    core_process_t *process;
    problem_t *failure;
    core_request_t request; /* of the last run; the owner may set its plan's flags */

    uint8_t ram[CONSOLE_RAM_SIZE];
    buttons_t buttons[PLAY_MAX_FRAMES];
    int played;
    bool has_run;
} core_machine_t;

/* What a right emulator might do otherwise. */
typedef struct {
    bool cycles_and_r;        /* a few cycles go missing in each frame, and R starts elsewhere */
    bool presses_at_blanking; /* and not at line 0, which a game that polls the pad can tell */
} perturbation_t;

/* It shows what a core would of each frame. Its consulted switches add up, and so does own[0],
   which says that it has entered a mode that we do not draw. */
typedef struct {
    machine_t machine;
    const core_machine_t *core;
    perturbation_t perturbation;
    console_t console;
    vdp_frame_t canvas;
    core_picture_t picture;
} framed_console_t;

/* Opens the ROM, for a kind whose state is `size` bytes and starts with a rom_t. Our console still
   guides the search and makes the survey. */
bool core_rom_open(target_t *target, size_t size, fields_t *settings, problem_t *problem);
/* Each starts as zeros. */
void core_machine_open(core_machine_t *core, target_t *target, core_process_t *process);
void framed_console_open(framed_console_t *framed, const core_machine_t *core);

#endif
