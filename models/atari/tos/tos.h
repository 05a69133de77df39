/* A stand-in for TOS 1.04 on the STf and 1.62 on the STe. Its ROM holds no code: each instruction
   fetched from it is ILLEGAL, and the address says which C function runs. So programs can chain to
   its handlers, and it can call theirs. What programs may look at is in RAM; the rest is here,
   where a game that takes over low memory cannot damage it. */
#ifndef MODELS_ATARI_TOS_TOS_H
#define MODELS_ATARI_TOS_TOS_H

#include "models/atari/drive.h"

typedef struct computer computer_t;

enum {
    TOS_MAX_BLOCKS = 512,
    TOS_MAX_DEPTH = 8, /* of programs that run programs, and of Supexec */
    TOS_MAX_HANDLES = 32,
    TOS_MAX_CHANGES = 48,
    TOS_MAX_SEARCHES = 16,
    TOS_TRANSCRIPT_SIZE = 256,
};

typedef struct {
    uint32_t start, size, owner; /* the owner is a basepage, or 0 once that has gone resident */
} tos_block_t;

/* A caller that waits while other code runs. */
typedef struct {
    m68k_registers_t reg;
    uint32_t call_depth;
    uint32_t basepage;
} tos_context_t;

typedef struct {
    char path[ST_PATH_SIZE]; /* empty if the handle is free */
    uint32_t position, owner;
} tos_handle_t;

/* A file or folder that the program has made, written or deleted. */
typedef struct {
    char path[ST_PATH_SIZE];
    uint8_t attributes;
    bool is_new, deleted, keeps_original;
    uint32_t size;
} tos_change_t;

typedef struct {
    uint8_t drive;
    char folder[ST_PATH_SIZE];
    tos_handle_t handles[TOS_MAX_HANDLES];
    tos_change_t changes[TOS_MAX_CHANGES];
    char searches[TOS_MAX_SEARCHES][ST_PATH_SIZE]; /* the folders of the last Fsfirst calls */
    uint8_t next_search;
} tos_files_t;

typedef struct {
    int column, row, saved_column, saved_row;
    uint8_t ink, paper;
    bool reversed, wraps;
    uint8_t escape[4], escape_size;
    uint8_t typed;                        /* of the line that is being read */
    char transcript[TOS_TRANSCRIPT_SIZE]; /* the last text printed */
} tos_console_t;

typedef struct {
    uint8_t header, packet_size, packet_left;
    uint8_t repeating, repeat_in, delay, rate;
} tos_keyboard_t;

typedef struct {
    int16_t fill_colour, fill_interior, writing_mode;
    bool clips, outlines;
    int16_t clip[4];
} tos_vdi_t;

typedef struct {
    int64_t busy_until;            /* with the work of earlier calls */
    uint32_t programs_started;     /* of the drive's */
    uint32_t text;                 /* where the last of those is loaded; 0 for a boot sector */
    uint32_t call_pc, call_caller; /* of the last trap */
    uint32_t random, blitter_mode, timer_ticks;
    tos_keyboard_t keyboard;
    tos_console_t console;
    tos_vdi_t vdi;
    uint32_t process_depth, supexec_depth, block_count;
    tos_context_t parents[TOS_MAX_DEPTH], supexecs[TOS_MAX_DEPTH];
    tos_block_t blocks[TOS_MAX_BLOCKS]; /* in order of address */
    tos_files_t files;
} tos_t;

/* Below this lies TOS's own RAM. The parts where a real TOS has private variables, and the stand-in
   has none, count as unwritten. */
enum { TOS_FREE_RAM = 0xB000 };

void tos_power_on(computer_t *st);
/* Whether an address is in the ROM. */
bool tos_holds(const computer_t *st, uint32_t address);
uint16_t tos_read_rom(computer_t *st, uint32_t address, int size);
/* The letters of the scan codes: plain, and from this offset with Caps Lock. */
enum { TOS_CAPITALS_TABLE = 256 };
uint8_t tos_key_table_byte(uint32_t offset);
/* For the processor, at an ILLEGAL: runs the routine, if it is one of the ROM's. */
bool tos_run(void *context);
/* Stops the computer with the processor's last fault as the cause. */
void tos_crash(computer_t *st, int outcome_kind, unsigned vector);

#endif
