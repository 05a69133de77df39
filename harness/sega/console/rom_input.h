/* The input to a game: what the chips hold at power-on, and the buttons pressed. */
#ifndef HARNESS_SEGA_CONSOLE_ROM_INPUT_H
#define HARNESS_SEGA_CONSOLE_ROM_INPUT_H

#include "harness/core/target.h"
#include "models/sega/console.h"

enum {
    ROM_MAX_FRAMES = 60000,
    ROM_MAX_PRESSES = 8192,
    ROM_MAX_POKES = 256,
    ROM_MAX_ENCODED_SIZE = 64 + 3 * ROM_MAX_POKES + 6 * ROM_MAX_PRESSES,
};

/* Presses may overlap. */
typedef struct {
    uint16_t frame, length;
    buttons_t buttons;
} press_t;

/* Random bytes from the seed or, if that is 0, the one value throughout. */
typedef struct {
    uint32_t seed;
    uint8_t value;
} fill_t;

static inline fill_t fill_at_random(rng_t *rng)
{
    return (fill_t){.seed = (uint32_t)rng_next(rng) | 1};
}

typedef enum { FILL_RAM, FILL_CARTRIDGE_RAM, FILL_VRAM, FILL_CRAM, FILL_COUNT } filled_t;

/* One byte of RAM or cartridge RAM, over its fill. */
typedef struct {
    uint16_t cell;
    uint8_t value;
} poke_t;

typedef struct {
    int frames;
    fill_t fills[FILL_COUNT];
    uint8_t registers[VDP_REGISTERS];
    uint8_t r;
    uint16_t sp;
    int poke_count, press_count;
    poke_t pokes[ROM_MAX_POKES];      /* by cell */
    press_t presses[ROM_MAX_PRESSES]; /* by frame */
} rom_input_t;

/* The clean state, and no button. */
void rom_input_reset(rom_input_t *input, int frames);
void rom_input_reset_registers(rom_input_t *input);
/* Sorts the presses and cuts them to the frames. Call it after editing either. */
void rom_input_tidy(rom_input_t *input);
/* These two do nothing when the list is full. */
void rom_input_press(rom_input_t *input, int frame, int length, buttons_t buttons);
void rom_input_poke(rom_input_t *input, uint32_t cell, uint8_t value);
/* From one word a frame. False if that takes too many presses. */
bool rom_input_from_buttons(rom_input_t *input, const buttons_t *buttons, int frames);

/* No pad holds opposite directions: the later wins. */
buttons_t buttons_with(buttons_t held, buttons_t pressed);
/* One word a frame; the caller frees them. */
buttons_t *rom_input_buttons(const rom_input_t *input);
void rom_input_contents(const rom_input_t *input, console_contents_t *contents);
/* The byte of the contents that a cell starts as. */
uint8_t *contents_cell(console_contents_t *contents, uint32_t cell);

void rom_encode(const target_t *target, const void *input, writer_t *writer);
void rom_decode(const target_t *target, reader_t *reader, void *input);
measure_t rom_measure(const target_t *target, const void *input);

#endif
