/* A whole STf or STe with a colour monitor, which runs a program with no TOS image.

       computer_t *st = allocate(1, sizeof *st);                   about 7 MB
       computer_power_on(st, &(st_setup_t){.is_ste = true, .megabytes = 1}, &drive);
       while (st->outcome.kind == ST_RUNNING)
           computer_run_frame(st, &input, &frame);

   A copy is a snapshot. harness/atari/computer/snapshot.h makes much cheaper ones. */
#ifndef MODELS_ATARI_COMPUTER_H
#define MODELS_ATARI_COMPUTER_H

#include "models/atari/blitter.h"
#include "models/atari/drive.h"
#include "models/atari/fdc.h"
#include "models/atari/ikbd.h"
#include "models/atari/sound.h"
#include "models/atari/tos/tos.h"
#include "models/atari/video.h"

typedef struct {
    bool is_ste;
    int megabytes; /* 1 to 4 */
    /* Free RAM counts as unwritten until TOS clears it or the program writes it. */
    bool tracks_unwritten;
} st_setup_t;

/* Where an instruction is, and where the routine that it is in will return to, or 0. What TOS does
   for a program is charged to the program's call, and a blit to the instruction that began it. */
typedef struct {
    uint32_t pc, caller;
} st_site_t;

typedef enum { ST_BY_CPU, ST_BY_TOS, ST_BY_BLITTER, ST_BY_FLOPPY, ST_BY_SHIFTER } st_agent_t;

/* Of RAM. A long is two of these. */
typedef struct {
    uint32_t address;
    uint16_t value;
    uint8_t size;
    st_agent_t agent;
    st_site_t site;
} st_access_t;

/* Any may be null. None changes what the computer does. A loop that changes nothing while it waits
   for an interrupt is skipped, so its accesses and comparisons are told only a few times. */
typedef struct {
    void *context;
    uint8_t *edges; /* M68K_EDGES bytes; each way that a branch goes sets one to 1 */
    void (*compare)(void *context, uint32_t a, uint32_t b, int size);
    /* A read, or a displayed line, that takes in an unwritten byte. */
    void (*unwritten)(void *context, const st_access_t *access);
    /* Accesses within the two ranges, which run more slowly. A write is told before it is made. */
    void (*read)(void *context, const st_access_t *access);
    void (*write)(void *context, const st_access_t *access);
    st_range_t reads, writes;
    /* Any access from $FF8000 up, but for a write to an STe's blitter. */
    void (*device)(void *context, uint32_t address, bool writes);
    /* Before and after each instruction, even of a loop that waits. It is very slow. */
    void (*step)(void *context, bool has_run);
    bool runs_every_loop; /* the plain way, to test the skipping against */
} st_hooks_t;

typedef enum {
    ST_RUNNING,
    ST_EXITED,  /* the last program ended; `code` is what it gave */
    ST_RESET,   /* it jumped to the start of TOS */
    ST_CRASHED, /* exception `code` reached TOS, for an access to `address` if it is 2 or 3 */
    ST_HALTED,  /* the same, but the stack was unusable */
    ST_LACKING, /* it needs `lack`, so nothing can be said of what it would do */
} st_outcome_kind_t;

/* Unless it is running, the processor has stopped for good. The picture goes on. */
typedef struct {
    st_outcome_kind_t kind;
    uint32_t frame, address;
    int code;
    st_site_t site;
    char lack[160];
} st_outcome_t;

/* What the program has done so far, for whoever judges it. */
typedef struct {
    bool asked_for_key, read_joypad;
    uint32_t ste_register;           /* the first that it used which an STf lacks */
    uint32_t bus_error;              /* the address of the last, handled or not */
    uint32_t rom_address;            /* the first read of TOS's own code, for which it got noise */
    char missing_file[ST_PATH_SIZE]; /* the last that it tried to open and did not find */
} st_evidence_t;

/* A variable that the processor finds at this value whenever it reads it, once so many of the
   drive's programs have started. Unless it is held, that ends when code just after a read writes
   it. It has no padding. */
typedef struct {
    st_range_t range;
    uint32_t value, programs;
    uint32_t is_held, is_released, reader;
} st_hint_t;

struct computer {
    st_setup_t setup;
    m68k_t cpu;
    st_video_t video;
    mfp_t mfp;
    ikbd_t ikbd;
    ym_t ym;
    st_sound_t sound;
    fdc_t fdc;
    blitter_t blitter;
    st_site_t blit_site;
    int64_t blit_at; /* when a busy blitter next has the bus */
    int64_t ym_used_until;
    bool blitter_has_bus;
    bool waiting; /* inside TOS, for an interrupt */
    uint8_t memory_banks, joypad_rows, high_resolution_frames;
    st_outcome_t outcome;
    st_evidence_t evidence;
    st_hint_t hints[ST_MAX_HINTS];
    uint32_t hint_count;
    st_overlay_t overlay;
    tos_t tos;

    /* The state is all that is above, and the blocks of this. */
    st_memory_t memory;

    const st_drive_t *drive;
    st_hooks_t hooks;
    st_frame_t *frame; /* being drawn */
    bool has_effects;  /* the processor has used a device or changed RAM */
};

/* The program's first instruction comes at the start of the first frame. The drive must outlive the
   computer. There are no hooks. */
void computer_power_on(computer_t *st, const st_setup_t *setup, const st_drive_t *drive);
void computer_set_hooks(computer_t *st, const st_hooks_t *hooks);
/* Of at most four bytes, in RAM. A snapshot that holds it suits only a computer that was given it.
 */
void computer_add_hint(computer_t *st, st_hint_t hint);
/* With a null `frame` it runs faster, and no differently. */
void computer_run_frame(computer_t *st, const st_input_t *input, st_frame_t *frame);

#endif
