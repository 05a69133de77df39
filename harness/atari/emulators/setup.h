/* What the user asked for: two sides, each a program on a machine, and how to compare them. */
#ifndef HARNESS_ATARI_EMULATORS_SETUP_H
#define HARNESS_ATARI_EMULATORS_SETUP_H

#include "harness/atari/emulators/debugger.h"
#include "harness/atari/formats/disk.h"
#include "harness/atari/formats/prg.h"
#include "harness/core/target.h"

#define GET_EMUTOS                                                                                 \
    "give a TOS image with --tos; the free EmuTOS is at https://emutos.sourceforge.io (take "      \
    "etos256us.img from its 256k archive)"

enum { NO_GUARD = -1 };

typedef struct {
    enum { PLACE_NONE, PLACE_OFFSET, PLACE_ADDRESS } kind;
    uint32_t value; /* an offset counts from the start of the text */
} place_t;

/* Where a side is in time. Its picture of tick n is the frame that ends `vbls` VBLs after tick
   n + `ticks`. By VBL, its first tick comes `start` VBLs late. */
typedef struct {
    int start, ticks, vbls;
} lag_t;

typedef struct {
    const char *path;
    uint8_t *file;
    size_t file_size;
    bool is_disk;
    disk_t disk;
    prg_t prg; /* all zero for a disk that starts from its boot sector */

    atari_t machine;
    const char *tos; /* or null */
    place_t tick, joystick, guard_variable;
    lag_t lag;
} hatari_side_t;

typedef struct {
    hatari_side_t sides[2];
    int megabytes;
    bool by_tick;     /* or else by VBL */
    bool by_variable; /* or else the joystick goes through the keyboard port */
    bool clean_ram;
    int ticks, longest_ticks; /* of a new play */
    int lasting;              /* for how many ticks a bug must show */
    int guard;
    int guard_width, guard_height; /* of the bands where a hidden sprite could be */

    /* What calibration saw. */
    int probed_ticks, probed_alike;
} hatari_setup_t;

extern const option_t setup_options[];

/* Borrows the target's names and settings. Call setup_free() whatever this gives. */
bool setup_read(hatari_setup_t *setup, const target_t *target, fields_t *settings,
                problem_t *problem);
void setup_free(hatari_setup_t *setup);

static inline bool setup_is_exact(const hatari_setup_t *setup)
{
    return setup->by_tick && setup->by_variable;
}

static inline bool setup_has_one_machine(const hatari_setup_t *setup)
{
    return setup->sides[0].machine == setup->sides[1].machine;
}

/* The picture without the bands where a hidden sprite could be. */
static inline rect_t inside_guard(const hatari_setup_t *setup)
{
    return (rect_t){setup->guard_width, setup->guard_height, ATARI_WIDTH - 2 * setup->guard_width,
                    ATARI_HEIGHT - 2 * setup->guard_height};
}

static inline const char *atari_name(atari_t machine)
{
    return machine == ATARI_STE ? "STe" : "STf";
}

#endif
