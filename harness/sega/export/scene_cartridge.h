/* A cartridge that plays a script on a real console's Z80, to the cycle where it can. */
#ifndef HARNESS_SEGA_EXPORT_SCENE_CARTRIDGE_H
#define HARNESS_SEGA_EXPORT_SCENE_CARTRIDGE_H

#include "harness/base/problem.h"
#include "harness/sega/export/layout.h"
#include "harness/sega/scene/script.h"
#include "models/sega/console.h"

#define QUIRKS_OF_LOW_STATUS_BITS                                                                  \
    (QUIRK_BIT(QUIRK_STATUS_BLANKING_BITS) | QUIRK_BIT(QUIRK_STATUS_SPRITE_NUMBER))

/* RAM has room for the lines of some twenty frames. */
typedef struct {
    int first_frame;      /* the first to keep, from 0 */
    bool low_status_bits; /* keep these, which no two sources agree on, and not the interrupt */
} keeping_t;

typedef struct {
    uint8_t rom[CART_SIZE];
    keeping_t keeping;
    int frames, lines_per_frame, kept_frames;
    /* The bits of each byte of RAM that are a reading. */
    uint8_t masks[CONSOLE_RAM_SIZE];
} scene_cartridge_t;

/* Reads the player. The cartridge can then be filled any number of times. */
bool scene_cartridge_load(scene_cartridge_t *cartridge, problem_t *problem);
/* Refuses a script that a Z80 cannot keep up with. The panel says only that it has played. */
bool scene_cartridge_fill(scene_cartridge_t *cartridge, const script_t *script, keeping_t keeping,
                          problem_t *problem);
/* Call after any change to the ROM. */
void scene_cartridge_seal(scene_cartridge_t *cartridge);

/* Where the reading of a line goes. Frames count from 0. */
int scene_cartridge_line_cell(const scene_cartridge_t *cartridge, int frame, int line);
bool scene_cartridge_keeps(const scene_cartridge_t *cartridge, int frame);

/* Powers on, and runs until the console's next frame is the scene's first. The readings are whole
   one frame after the scene's last. */
void scene_cartridge_cue(const scene_cartridge_t *cartridge, quirk_set_t quirks,
                         console_t *console);

#endif
