/* The input of an Atari program: what the joystick does, and what free RAM holds at the start. */
#ifndef HARNESS_TARGETS_HATARI_PLAY_H
#define HARNESS_TARGETS_HATARI_PLAY_H

#include "harness/core/target.h"

enum { PLAY_MAX_TICKS = 10000, PLAY_MAX_HOLDS = 1000, PLAY_ENCODED_SIZE = 5 + 3 * PLAY_MAX_HOLDS };

/* As the keyboard reports them. */
enum { STICK_UP = 1, STICK_DOWN = 2, STICK_LEFT = 4, STICK_RIGHT = 8, STICK_FIRE = 0x80 };

typedef enum { FILL_ZEROS, FILL_ONES, FILL_RANDOM, FILL_KINDS } fill_t;

typedef struct {
    int ticks;
    uint8_t stick;
} hold_t;

typedef struct {
    fill_t fill;
    uint32_t fill_seed; /* 0 unless the fill is random */
    size_t hold_count;
    hold_t holds[PLAY_MAX_HOLDS];
} play_t;

/* At least 1. */
int play_ticks(const play_t *play);
/* Ticks count from 1. The last hold lasts for ever. */
uint8_t play_stick(const play_t *play, int tick);
/* Fills all of RAM, so that an address holds the same in programs of any size. */
void play_fill_ram(const play_t *play, uint8_t *ram, size_t size);
/* "right+fire", or "none". */
void stick_name(uint8_t stick, char *name, size_t size);

/* Drops empty holds, joins equal ones, and keeps to the limits and to what a joystick can do. */
void play_tidy(play_t *play);
void play_cut(play_t *play, int ticks);
void play_generate(play_t *play, rng_t *rng, int ticks, bool with_junk);
void play_mutate(play_t *play, rng_t *rng, const play_t *donor, int ticks, bool with_junk);

/* As in target_kind_t. */
void play_encode(const target_t *target, const void *input, writer_t *writer);
void play_decode(const target_t *target, reader_t *reader, void *input);
json_t *play_to_json(const target_t *target, const void *input);
void play_from_json(const target_t *target, fields_t *fields, void *input);
measure_t play_measure(const target_t *target, const void *input);
extern const shrink_pass_t play_passes[];

#endif
