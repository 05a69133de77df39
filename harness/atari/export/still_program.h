/* A .prg that holds two still pictures on an STe, each made by the real scroll registers. Space
   swaps them, and Esc quits. It runs with or without TOS. */
#ifndef HARNESS_ATARI_EXPORT_STILL_PROGRAM_H
#define HARNESS_ATARI_EXPORT_STILL_PROGRAM_H

#include <stddef.h>

#include "models/atari/shifter.h"

/* What the shifter does on each line, and the RAM that it reads. The first line's palette holds
   for all of them. */
typedef struct {
    const shifter_line_t *lines;
    const uint8_t *ram;
} still_picture_t;

/* The caller frees the file. */
uint8_t *still_program_build(const still_picture_t stills[2], size_t *size);

#endif
