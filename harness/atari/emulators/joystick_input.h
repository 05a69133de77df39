/* Plays for a program on Hatari: the joystick, and what free RAM holds at the start. A frame of
   such a play is one tick. A case lists it as holds, one after another. */
#ifndef HARNESS_ATARI_EMULATORS_JOYSTICK_INPUT_H
#define HARNESS_ATARI_EMULATORS_JOYSTICK_INPUT_H

#include "harness/game/game.h"

enum { JOYSTICK_MAX_TICKS = 10000 };

play_format_t joystick_format(int megabytes);
/* As the keyboard reports it. */
uint8_t joystick_byte(controls_t held);
/* Fills all of RAM, so that an address holds the same in programs of any size. */
void joystick_fill_ram(fill_t fill, uint8_t *ram, size_t size);

/* As in input_format_t. */
void joystick_encode(const target_t *target, const void *input, writer_t *writer);
void joystick_decode(const target_t *target, reader_t *reader, void *input);
json_t *joystick_to_json(const target_t *target, const void *input);
void joystick_from_json(const target_t *target, fields_t *fields, void *input);

#endif
