/* Runs a cartridge on MAME's Master System 1 or 2, headless, for its pictures and its RAM. */
#ifndef HARNESS_SEGA_EXPORT_MAME_H
#define HARNESS_SEGA_EXPORT_MAME_H

#include "harness/base/problem.h"
#include "harness/sega/pair.h"
#include "models/sega/console.h"

enum { MAME_MAX_PICTURES = 128, MAME_JUMP_LEAD = 48 };

typedef enum { MAME_OWN_PAD, MAME_3_BUTTON_PAD, MAME_6_BUTTON_PAD } mame_pad_t;

typedef struct {
    machine_model_t model;
    mame_pad_t pad;
    bool pal;
    const uint8_t *rom;
    size_t rom_size;
    mapper_t mapper;
    const buttons_t *buttons; /* for each frame; null for none */
    /* If the value is not 0, frames are counted from the one after RAM first holds it. */
    uint16_t cue_cell;
    uint8_t cue_value;
    int frames, first_picture, picture_count;
    /* Unless both are 0, it looks for a jump from the first address to the second, starting
       MAME_JUMP_LEAD frames before the first picture. If they are the same, any way there counts.
     */
    uint16_t jump[2];
} mame_run_t;

/* The middle 192 lines of a picture, which lie in the same place whatever its height. */
typedef struct {
    uint8_t pixels[VDP_HEIGHT * VDP_WIDTH];
} middle_t;

typedef struct {
    uint8_t ram[CONSOLE_RAM_SIZE];
    uint8_t start[4]; /* what the first addresses read as in the end */
    middle_t pictures[MAME_MAX_PICTURES];
    uint16_t places[MAME_MAX_PICTURES]; /* of the instruction that ran last before each picture */
    int jump_frame;                     /* on which it first made that jump; or 0 */
} mame_result_t;

bool mame_run(const mame_run_t *run, mame_result_t *result, problem_t *problem);
/* The model that MAME should play for this pair: the first Master System in it. */
machine_model_t mame_model_for(const sega_machine_t machines[2]);
/* The machine that is nearest to the pair's side A with a twin's switches flipped. */
mame_run_t mame_run_for(const sega_pair_t *pair, quirk_set_t flipped);
typedef struct {
    char text[48];
} mame_title_t;
mame_title_t mame_title(const mame_run_t *run, quirk_set_t flipped);
const middle_t *middle_of(const uint8_t *pixels, int height);

#endif
