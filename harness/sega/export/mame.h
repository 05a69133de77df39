/* Runs a cartridge on MAME's Master System 1 or 2, headless, for its pictures and its RAM. */
#ifndef HARNESS_SEGA_EXPORT_MAME_H
#define HARNESS_SEGA_EXPORT_MAME_H

#include "harness/base/problem.h"
#include "models/sega/console.h"

enum { MAME_MAX_PICTURES = 128 };

typedef struct {
    machine_model_t model;
    bool pal;
    const uint8_t *rom;
    size_t rom_size;
    const buttons_t *buttons; /* for each frame; null for none */
    /* If the value is not 0, frames are counted from the one after RAM first holds it. */
    uint16_t cue_cell;
    uint8_t cue_value;
    int frames, first_picture, picture_count;
} mame_run_t;

/* The middle 192 lines of a picture, which lie in the same place whatever its height. */
typedef struct {
    uint8_t pixels[VDP_HEIGHT * VDP_WIDTH];
} middle_t;

typedef struct {
    uint8_t ram[CONSOLE_RAM_SIZE];
    middle_t pictures[MAME_MAX_PICTURES];
} mame_result_t;

bool mame_run(const mame_run_t *run, mame_result_t *result, problem_t *problem);
/* The model that MAME should play for this pair: the first Master System in it. */
machine_model_t mame_model_for(const sega_machine_t machines[2]);
const middle_t *middle_of(const uint8_t *pixels, int height);

#endif
