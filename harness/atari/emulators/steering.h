/* The input of an Atari program: what the joystick does, and what free RAM holds at the start. */
#ifndef HARNESS_ATARI_EMULATORS_STEERING_H
#define HARNESS_ATARI_EMULATORS_STEERING_H

#include "harness/core/target.h"

enum {
    STEERING_MAX_TICKS = 10000,
    STEERING_MAX_HOLDS = 1000,
    STEERING_ENCODED_SIZE = 5 + 3 * STEERING_MAX_HOLDS
};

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
    hold_t holds[STEERING_MAX_HOLDS];
} steering_t;

/* At least 1. */
int steering_ticks(const steering_t *play);
/* Ticks count from 1. The last hold lasts for ever. */
uint8_t steering_stick(const steering_t *play, int tick);
/* Fills all of RAM, so that an address holds the same in programs of any size. */
void steering_fill_ram(const steering_t *play, uint8_t *ram, size_t size);
/* "right+fire", or "none". */
void stick_name(uint8_t stick, char *name, size_t size);

/* Drops empty holds, joins equal ones, and keeps to the limits and to what a joystick can do. */
void steering_tidy(steering_t *play);
void steering_cut(steering_t *play, int ticks);
void steering_generate(steering_t *play, rng_t *rng, int ticks, bool with_junk);
void steering_mutate(steering_t *play, rng_t *rng, const steering_t *donor, int ticks,
                     bool with_junk);

/* As in target_kind_t. */
void steering_encode(const target_t *target, const void *input, writer_t *writer);
void steering_decode(const target_t *target, reader_t *reader, void *input);
json_t *steering_to_json(const target_t *target, const void *input);
void steering_from_json(const target_t *target, fields_t *fields, void *input);
measure_t steering_measure(const target_t *target, const void *input);
extern const shrink_pass_t steering_passes[];

#endif
