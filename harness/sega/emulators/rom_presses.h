/* A game's input as a core can take it: presses, and RAM at power-on. */
#ifndef HARNESS_SEGA_EMULATORS_ROM_PRESSES_H
#define HARNESS_SEGA_EMULATORS_ROM_PRESSES_H

#include "harness/core/reach_by_pictures.h"
#include "harness/sega/console/game.h"

extern const input_format_t rom_presses_input;
extern const target_kind_t rom_kind;

/* Opens the game, and grows the state to `size`, with zeros. */
bool rom_presses_open(target_t *target, size_t size, fields_t *settings, problem_t *problem);
void rom_presses_generate(const target_t *target, rng_t *rng, uint64_t index, void *input);
void rom_presses_mutate(const target_t *target, rng_t *rng, const void *donor, void *input);
bool rom_presses_import(const target_t *target, const char *path, void *input, problem_t *problem);
/* A core lets us set its RAM and nothing else. */
void rom_presses_contents(const rom_input_t *input, console_contents_t *contents);
void rom_presses_first_ram(const game_t *game, const rom_input_t *input,
                           uint8_t ram[CONSOLE_RAM_SIZE]);

#endif
