/* One machine as a trial sets it up: its switches, and what it holds at power-on. */
#ifndef HARNESS_SEGA_CONSOLE_SETUP_H
#define HARNESS_SEGA_CONSOLE_SETUP_H

#include "harness/sega/console/rom_input.h"
#include "harness/sega/pair.h"

typedef struct {
    cartridge_t cartridge;
    quirk_set_t quirks;
    /* In the frames so marked, counting from 0, these switches are flipped back. May be null. */
    const bool *idle_frames;
    quirk_set_t idling;
    bool pal;
    renderer_t renderer;
    uint8_t r_series;            /* as in z80_t */
    uint64_t video_hash;         /* of the VRAM and CRAM below */
    console_contents_t contents; /* with what the BIOS leaves already in place */
} setup_t;

/* The two machines that a trial compares. Part i of the switch `ram` is cell i; the cartridge's RAM
   counts among them, although no BIOS clears it, because a new cartridge holds anything. */
void setups_for_trial(setup_t setups[2], const sega_pair_t *pair, cartridge_t cartridge,
                      const rom_input_t *input, const trial_t *trial);
void setup_power_on(const setup_t *setup, console_t *console);
/* Call it before each frame, with the number of those that have been played. */
void setup_begin_frame(const setup_t *setup, int played, console_t *console);
uint8_t setup_cell(const setup_t *setup, uint32_t cell);

#endif
