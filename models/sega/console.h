/* A Master System, or a Genesis with a Power Base Converter: Z80, VDP, RAM, pads and cartridge.

   A console_t points at nothing but the ROM, so a struct copy is a snapshot. Its switches are
   vdp.quirks. A frame runs from the start of the line above the picture to the start of the next
   such line, so it holds one whole picture and then one frame interrupt. */
#ifndef MODELS_SEGA_CONSOLE_H
#define MODELS_SEGA_CONSOLE_H

#include "models/sega/cartridge.h"
#include "models/sega/cheats.h"
#include "models/sega/vdp.h"
#include "models/sega/watch.h"
#include "models/z80/z80.h"

/* A set bit is a button held. The first twelve are in the order of ports $DC and $DD. */
typedef uint16_t buttons_t;
enum {
    BUTTON_UP = 1 << 0,
    BUTTON_DOWN = 1 << 1,
    BUTTON_LEFT = 1 << 2,
    BUTTON_RIGHT = 1 << 3,
    BUTTON_1 = 1 << 4,
    BUTTON_2 = 1 << 5,
    SECOND_PAD_SHIFT = 6, /* BUTTON_UP << SECOND_PAD_SHIFT, and so on */
    BUTTON_PAUSE = 1 << 12,
    BUTTON_COUNT = 13,
    BUTTONS_ALL = (1 << BUTTON_COUNT) - 1,
};

/* What the chips hold when power comes. A power-on switch replaces its part with what the BIOS
   leaves. No BIOS touches cartridge RAM. */
typedef struct {
    uint8_t ram[CONSOLE_RAM_SIZE]; /* QUIRK_RAM */
    uint8_t cartridge_ram[CARTRIDGE_RAM_SIZE];
    uint8_t vram[VDP_VRAM_SIZE];      /* QUIRK_VRAM */
    uint8_t cram[VDP_CRAM_SIZE];      /* QUIRK_VRAM */
    uint8_t registers[VDP_REGISTERS]; /* QUIRK_BOOT_REGISTERS */
    uint16_t sp;                      /* QUIRK_BOOT_REGISTERS */
    uint8_t r;                        /* QUIRK_REFRESH_SEED */
} console_contents_t;

/* Signs that a program has crashed or hung. Some programs do these on purpose. */
typedef enum {
    SIGN_DEAD_HALT,      /* HALT with interrupts off: only Pause ends it */
    SIGN_RESTART,        /* a jump to $0000, or running off the top of memory */
    SIGN_RAN_UNWRITTEN,  /* code fetched from RAM that was never written */
    SIGN_RAN_NOTHING,    /* code fetched where nothing answers, or past the end of the ROM */
    SIGN_FOREIGN_MAPPER, /* see mapper_foreign_kind */
    /* These need the watch. */
    SIGN_RAN_PADDING,   /* the program is in a long row of $00 or $FF in the ROM */
    SIGN_RAN_DATA,      /* or in such a row in RAM, or in what has been pushed */
    SIGN_BROKEN_RETURN, /* it returns to an address that a variable has overwritten */
    SIGN_COUNT
} sign_t;

/* Work RAM and then cartridge RAM, as one range of cells. */
enum {
    CONSOLE_CARTRIDGE_CELLS = CONSOLE_RAM_SIZE,
    CONSOLE_CELLS = CONSOLE_RAM_SIZE + CARTRIDGE_RAM_SIZE,
};

/* One bit a cell. */
typedef struct {
    uint8_t bits[CONSOLE_CELLS / 8];
} cell_set_t;

enum { CONSOLE_PADS = 2 };

/* The rising edges of a pad's TH pin that a 6-button pad would have counted. */
typedef struct {
    int32_t count;
    int32_t forgotten_at; /* a cycle within the frame */
} th_edges_t;

typedef struct {
    z80_t cpu; /* cpu.boot_used tells whether the power-on SP or R has mattered */
    cartridge_t cartridge;
    mapper_state_t mapper;
    uint32_t frame;     /* frames finished */
    int32_t line_start; /* the cycle, within the frame, at which the VDP's line began */
    buttons_t buttons;
    uint8_t memory_control, pin_control; /* ports $3E and $3F */
    th_edges_t th_edges[CONSOLE_PADS];
    cheats_t cheats; /* the owner may add some after power-on */

    /* Records, which change nothing in the machine. The owner may clear them. */
    uint64_t video_digest, sound_digest; /* of the bytes written to those ports, in order */
    uint8_t flags_read; /* the collision and overflow flags that status reads have given */
    bool pads_read;
    unsigned signs;                          /* 1 << sign_t */
    console_place_t sign_places[SIGN_COUNT]; /* the instruction that raised each sign */

    /* Records that help to tell what a ROM file is. */
    uint32_t empty_reads;    /* of data, where nothing answers */
    uint8_t foreign_mappers; /* the FOREIGN_ kinds behind SIGN_FOREIGN_MAPPER */
    bool read_port_0;        /* which is the Game Gear's Start button */

    uint16_t written_in_page[CONSOLE_CELLS / Z80_PAGE_SIZE];
    cell_set_t written;           /* since power-on */
    uint8_t cells[CONSOLE_CELLS]; /* the first 8 KiB are $C000-$DFFF */
    vdp_t vdp;
    console_watch_t watch;
} console_t;

typedef enum { ACCESS_READ, ACCESS_WRITE, ACCESS_IN, ACCESS_OUT } access_kind_t;

/* An instruction that came too soon after a VRAM or CRAM access, and spoilt it. */
typedef struct {
    console_place_t instruction;
    uint32_t times;
    uint32_t frame; /* frames finished before the first time, */
    uint16_t line;  /* and its line */
    uint8_t kind;   /* ACCESS_IN or ACCESS_OUT */
    uint8_t port;
    uint8_t spacing; /* the fewest cycles between the two */
} fast_access_t;

enum { MOST_FAST_ACCESSES = 16 };

/* The first so many instructions, in the order that they were met. It starts as zeros. */
typedef struct {
    int count;
    fast_access_t entries[MOST_FAST_ACCESSES];
} fast_accesses_t;

/* Optional maps that a run adds to. Any may be null. */
typedef struct {
    cell_set_t *unwritten_reads;    /* cells read before they were written */
    console_place_t *first_readers; /* by cell: the instruction that put it in that set */
    uint8_t *edges;                 /* a 1 for each branch decision, hashed by ROM offset */
    uint32_t edge_mask;             /* the size of `edges`, a power of two, less one */
    uint8_t *executed;    /* a 1 for each ROM byte fetched as code; about half the speed */
    uint8_t *read_blocks; /* a 1 for each 16 bytes of ROM of which any is read as data */
    /* Without `edges`: is told each branch, by ROM offsets. RAM counts from CARTRIDGE_MAX_SIZE. */
    void (*branched)(void *context, uint32_t from, uint32_t to);
    void *context;
    fast_accesses_t *fast_accesses; /* filled only on a machine with QUIRK_LOST_WRITES */
    hazards_t *hazards;             /* filled only while the watch is on */
} console_probe_t;

typedef struct {
    console_place_t place; /* of a port, only `address`, which is its low byte */
    uint8_t kind;          /* an access_kind_t */
    uint8_t value;
    bool unwritten; /* a read of a cell that was never written */
} console_access_t;

enum { TRACE_MAX_BYTES = 6, TRACE_MAX_ACCESSES = 4 };

/* What one step did. An interrupt has no bytes, and its place is where the program was. */
typedef struct {
    z80_step_t kind;
    console_place_t place;
    int line; /* the VDP's, as the step began */
    int byte_count, access_count;
    uint8_t bytes[TRACE_MAX_BYTES];
    console_access_t accesses[TRACE_MAX_ACCESSES]; /* in order, without the fetches */
} console_trace_t;

/* What port $3E holds while a cartridge runs. The BIOS leaves a copy in the first byte of RAM. */
enum { MEMORY_CONTROL_RUNNING = 0xAB };
enum { CONSOLE_CLEAN_SP = 0xDFFF };
extern const uint8_t console_clean_registers[VDP_REGISTERS];

/* The contents of the clean state: zero, but for VDP register 10 and what the converter sets. */
void console_clean_contents(console_contents_t *contents);
/* Sets the two bytes of RAM that the converter's own code writes before it starts a game. */
void console_set_converter_bytes(console_contents_t *contents);
/* Null contents are the clean ones. The power-on switches are consulted here and nowhere else. */
void console_power_on(console_t *console, cartridge_t cartridge, quirk_set_t quirks, bool pal,
                      const console_contents_t *contents);
/* For experiments: between two frames, goes from 60 Hz to 50 or back. */
void console_change_standard(console_t *console);
/* They stay held until the next call. Pause interrupts when it goes down. */
void console_hold_buttons(console_t *console, buttons_t buttons);

/* Runs to the end of the current frame. The picture and the probe may be null. */
void console_run_frame(console_t *console, vdp_frame_t *picture, const console_probe_t *probe);
/* Is told of each step once it is over: where it began, and what kind it was. */
typedef void console_observer_t(void *context, const z80_t *cpu, uint16_t address, z80_step_t kind);
/* Runs a frame, several times more slowly and without a picture. Time spent halted may go untold.
 */
void console_observe_frame(console_t *console, console_observer_t *observe, void *context);
/* One z80_step, with the same results as running. Returns whether it ended the frame. */
bool console_step(console_t *console, vdp_frame_t *picture, const console_probe_t *probe,
                  console_trace_t *trace);

/* What the Z80 would find at an address now, without side effects. */
console_place_t console_locate(const console_t *console, uint16_t address);
uint8_t console_peek(const console_t *console, uint16_t address);
/* The CALL that the routine now running will return to; REGION_NOTHING unless the watch knows. */
console_place_t console_caller(const console_t *console);
/* The routine that took the stack over written bytes last, or else that holds most of it now. */
stack_holder_t console_stack_holder(const console_t *console);
bool console_th_is_high(const console_t *console, unsigned pad);
/* Whether memory control has switched off RAM or the cartridge. */
bool console_has_memory_off(const console_t *console);

static inline bool cell_set_has(const cell_set_t *set, uint32_t cell)
{
    return set->bits[cell / 8] >> cell % 8 & 1;
}

static inline void cell_set_add(cell_set_t *set, uint32_t cell)
{
    set->bits[cell / 8] |= (uint8_t)(1 << cell % 8);
}

#endif
