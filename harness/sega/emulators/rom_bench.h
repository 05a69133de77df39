/* Plays a game's input on our console and on a core, and gives the pictures of each. */
#ifndef HARNESS_SEGA_EMULATORS_ROM_BENCH_H
#define HARNESS_SEGA_EMULATORS_ROM_BENCH_H

#include "harness/sega/console/game.h"
#include "harness/sega/emulators/core_side.h"

/* The core can be given the presses a frame or two early or late. Delay 0 is the likeliest. */
enum { PRESS_DELAYS = 4 };

typedef struct {
    game_t game; /* first, for the functions that this kind shares with rom_kind */
    core_side_t core;

    /* The last input, and the core's pictures under each delay that has been tried. */
    rom_input_t input;
    bool loaded, failed;
    bool hides_left_column;    /* the core crops it, or what it shows is unknown */
    quirk_set_t unknown_cause; /* of the last difference, if that is only a note for this reason */
    buttons_t *buttons;
    frame_record_t *theirs[PRESS_DELAYS];

    console_contents_t contents;
    console_t console;
    vdp_frame_t canvas;
    core_picture_t picture;
} bench_t;

typedef struct {
    frame_record_t *frames;
    int count; /* up to any mode that we do not draw */
    quirk_set_t consulted;
} footage_t;

/* What a right emulator might do otherwise. */
typedef struct {
    bool cycles_and_r; /* a few cycles go missing in each frame, and R starts elsewhere */
    int press_delay;
    bool presses_at_blanking; /* and not at line 0, which a game that polls the pad can tell */
} jolt_t;

void bench_load(bench_t *bench, const rom_input_t *input);
void bench_forget(bench_t *bench);
/* The caller frees the frames. */
footage_t bench_film_ours(bench_t *bench, switches_t flipped, jolt_t jolt, uint8_t *features);
/* After a crash or a hang run no other delay, so that the process keeps its account of it. */
const frame_record_t *bench_film_theirs(target_t *target, size_t delay);
/* The core must have been filmed with that delay. */
void bench_show(target_t *target, switches_t flipped, size_t delay, viewer_t *viewer);

#endif
