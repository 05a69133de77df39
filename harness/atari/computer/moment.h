/* Catches one execution of an instruction in a play: the calls that led to it, and the instructions
   around it with what each did. */
#ifndef HARNESS_ATARI_COMPUTER_MOMENT_H
#define HARNESS_ATARI_COMPUTER_MOMENT_H

#include "harness/atari/computer/computer_machine.h"
#include "harness/game/player.h"
#include "models/m68k/disassemble.h"

enum { STEPS_BEFORE = 12, MOMENT_STEPS = STEPS_BEFORE + 1 + 8, STEP_ACCESSES = 4 };

typedef enum {
    MOMENT_LAST,       /* the last execution of `pc`, up to the end of the frame */
    MOMENT_LAST_OWN,   /* the last of any instruction in the program's text */
    MOMENT_WRITES,     /* the last that writes into `range`; of a blit, the one that began it */
    MOMENT_READS_JUNK, /* the first that reads an unwritten byte of `range` */
} st_moment_kind_t;

typedef struct {
    st_moment_kind_t kind;
    uint32_t pc;
    st_range_t range;
    int frame; /* it may lie past the end of the play */
} moment_query_t;

typedef struct {
    bool is_taken;
    uint32_t pc;
    uint8_t bytes[M68K_LONGEST_INSTRUCTION];
    m68k_registers_t before, after;
    int access_count; /* of RAM; only the first are kept */
    struct {
        uint32_t address, value;
        uint8_t size;
        bool writes;
    } accesses[STEP_ACCESSES];
} st_step_t;

typedef struct {
    int frame;                     /* 0 if it was not found */
    m68k_t cpu;                    /* just before it */
    st_step_t steps[MOMENT_STEPS]; /* its own is at STEPS_BEFORE */
} st_moment_t;

/* The player is at its start. The machine is left in or just after the query's frame. */
st_moment_t moment_catch(player_t player, moment_query_t query);
/* Zeros, if the address is not in RAM. */
void read_instruction(const computer_t *st, uint32_t address,
                      uint8_t bytes[M68K_LONGEST_INSTRUCTION]);

#endif
