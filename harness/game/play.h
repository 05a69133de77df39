/* A play: the input to any game. It says what the machine holds at power-on, and which controls are
   held when. A machine's play format lists what it has of each.

       play_reset(play, &format, 300);                                  clean, and hands off
       play->fills[0] = (fill_t){.value = 0xFF};                        its first memory
       play_press(play, 60, 4, CONTROL_RIGHT | CONTROL_FIRE);
       play_tidy(play);
       controls_t *held = play_controls(play);                          one word a frame
*/
#ifndef HARNESS_GAME_PLAY_H
#define HARNESS_GAME_PLAY_H

#include "harness/core/target.h"

enum {
    PLAY_MAX_FRAMES = 60000,
    PLAY_MAX_PRESSES = 8192,
    PLAY_MAX_POKES = 256,
    PLAY_MEMORIES = 4,
    PLAY_REGISTERS = 16,
    PLAY_MAX_ENCODED_SIZE = 64 + 5 * PLAY_MAX_POKES + 12 * PLAY_MAX_PRESSES,
};

/* All that is held in one frame. The lowest bits are the first pad's, which the search knows how to
   use. A machine may lack any of them. */
typedef uint64_t controls_t;
enum {
    CONTROL_UP = 1,
    CONTROL_DOWN = 2,
    CONTROL_LEFT = 4,
    CONTROL_RIGHT = 8,
    CONTROL_FIRE = 16,
    CONTROL_FIRE_2 = 32,
    PAD_CONTROLS = 6,
};

/* A button is one bit. A key, or a speed of the mouse, is one value of a field of several. */
typedef struct {
    const char *name;
    controls_t value;
    controls_t opposite; /* what cannot be held with it; the later press wins */
    controls_t field;    /* 0 for a button */
} control_t;

typedef struct {
    const char *name; /* its key in a case */
    uint32_t size;
    /* For a memory whose bytes are cells, which a play may set singly. Such memories come first,
       and their cells are numbered end to end. */
    const char *address_key;
    uint32_t first_address;
} play_memory_t;

/* Only the controls are needed. */
typedef struct {
    const control_t *controls; /* ends with a null name */
    int second_pad;            /* how far its controls are shifted from the first's; 0 for none */
    controls_t pause;          /* pressed seldom, and not at start-up */
    int rest;                  /* frames that a busy player may leave between presses; 0 for 20 */
    bool joins_presses;        /* they never overlap: each is all that is held */
    int max_frames;            /* 0 for PLAY_MAX_FRAMES */

    play_memory_t memories[PLAY_MEMORIES];
    /* With registers, a play also sets the stack pointer and the machine's counter. */
    int register_count;
    const uint8_t *clean_registers;
    uint16_t clean_stack;
    const char *counter_key;
} play_format_t;

/* Frames count from 1. */
typedef struct {
    uint16_t frame, length;
    controls_t held;
} press_t;

/* Random bytes from the seed or, if that is 0, the one value throughout. */
typedef struct {
    uint32_t seed;
    uint8_t value;
} fill_t;

/* One cell, over its memory's fill. */
typedef struct {
    uint32_t cell;
    uint8_t value;
} poke_t;

typedef struct {
    const play_format_t *format;
    int frames;
    fill_t fills[PLAY_MEMORIES];
    /* These two are XORed with the format's clean values. */
    uint8_t registers[PLAY_REGISTERS];
    uint16_t stack;
    uint8_t counter;
    int poke_count, press_count;
    poke_t pokes[PLAY_MAX_POKES];      /* by cell */
    press_t presses[PLAY_MAX_PRESSES]; /* by frame */
} play_t;

void play_reset(play_t *play, const play_format_t *format, int frames);
void play_reset_registers(play_t *play);
/* Sorts the presses and cuts them to the frames. Call it after editing either. */
void play_tidy(play_t *play);
/* These two do nothing when the list is full. */
void play_press(play_t *play, int frame, int length, controls_t held);
void play_poke(play_t *play, uint32_t cell, uint8_t value);
/* Lets go of everything from this frame on. */
void play_let_go(play_t *play, int first);
/* Replaces the presses, from one word a frame. False if that takes too many. */
bool play_set_controls(play_t *play, const controls_t *controls);
/* Gives all memories of cells, or all others, this fill. A random one is drawn for each. */
enum { RANDOM_FILL = -1 };
void play_set_fills(play_t *play, bool cells, int value, rng_t *rng);

/* One word a frame; the caller frees them. */
controls_t *play_controls(const play_t *play);
controls_t controls_with(const play_format_t *format, controls_t held, controls_t pressed);
/* Writes every memory, end to end, as it is at power-on. */
void play_fill_memories(const play_t *play, uint8_t *bytes);
uint64_t play_power_on_hash(const play_t *play);

/* With `cells`, of the memories of cells alone. */
uint32_t format_memory_size(const play_format_t *format, bool cells);
/* The memory that holds a cell. Makes the cell an offset within it. */
int format_memory_of(const play_format_t *format, uint32_t *cell);

static inline controls_t control_mask(const control_t *control)
{
    return control->field ? control->field : control->value;
}

/* "right+1"; empty for none. */
typedef struct {
    char text[256];
} controls_text_t;
controls_text_t controls_text(const play_format_t *format, controls_t held);
controls_t field_controls(fields_t *fields, const char *key, const play_format_t *format);
fill_t field_fill(fields_t *fields, const char *key);

#endif
