/* Z80 code that turns one machine's power-on contents into another's. */
#ifndef HARNESS_SEGA_EXPORT_STUB_H
#define HARNESS_SEGA_EXPORT_STUB_H

#include "harness/sega/console/console_machine.h"

enum { Z80_JP = 0xC3, Z80_JP_SIZE = 3 };

/* Whether VRAM is too varied for code to fill, and must be copied from a bank of ROM. */
bool stub_needs_vram_bank(const setup_t *from, const setup_t *to);
/* Writes nothing if they start alike. `vram_bank` is that bank's number, or 0. R is left out, since
   the code itself moves it. */
void stub_plant(const setup_t *from, const setup_t *to, uint8_t vram_bank, writer_t *code);
/* Does what the instructions under a jump at address 0 did, and goes on into the game. False if one
   of them cannot be moved. */
bool stub_resume(const setup_t *setup, writer_t *code);

#endif
