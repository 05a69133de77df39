/* What a console keeps in order to catch the faults that show on every machine: which bytes are the
   stack's, and where an interrupt found the video address. None of it is hardware. It changes a run
   only on a twin that lacks `stack-overflow`, `unset-local` or `interrupt-race`. */
#ifndef MODELS_SEGA_WATCH_H
#define MODELS_SEGA_WATCH_H

#include "models/sega/place.h"
#include "models/sega/quirks.h"

enum {
    WATCH_FRAMES = 12,
    WATCH_OVERRUNS = 8,
    WATCH_LEVELS = 4,
    WATCH_SPARED = 4,
    MOST_HAZARDS = 32
};
enum { WATCH_SITE_BITS = 24 }; /* hold any offset */

/* The room that one call of a routine has made for its locals. */
typedef struct {
    console_place_t maker; /* the first instruction that made it */
    uint16_t low, size;
} stack_frame_t;

/* The routine that holds most of the stack, over all of its calls that have not returned. */
typedef struct {
    console_place_t place; /* its entry, or the maker of its large frame; 0 for the main program */
    uint16_t routine, size;
    bool is_frame;
} stack_holder_t;

/* Written bytes that the stack has come to share, and the routine that took it there. */
typedef struct {
    stack_holder_t holder;
    uint16_t first, last;
} stack_overrun_t;

/* A stack begins with the first call or interrupt after SP is loaded. Until then SP may be only a
   pointer, as in a fill by PUSH. */
typedef struct {
    int32_t top, lowest; /* it has covered the addresses from `lowest` up to `top` */
    stack_overrun_t overruns[WATCH_OVERRUNS]; /* the latest first */
    stack_frame_t frames[WATCH_FRAMES];
    uint8_t frame_count;
    bool in_use;
    uint8_t pages; /* bit n: RAM page n lies near it, so every access there is looked at */
    uint8_t marks[CONSOLE_RAM_SIZE];
    /* Where the stack and a variable share a byte: the value of the one that was overwritten. */
    uint8_t displaced[CONSOLE_RAM_SIZE];
} stack_watch_t;

/* All that the next use of the video ports depends on. */
typedef struct {
    uint16_t address;
    uint8_t code, first_byte, buffer, buffer_or_written;
    bool second_byte_next, first_byte_unused;
} port_state_t;

/* A level's last command, which began the transfer that it is making. */
typedef struct {
    uint16_t instruction, sp;
    uint16_t slot, returns_to; /* of the return address that lay just above SP; or zeros */
} transfer_t;

/* The main program, or an interrupt handler that has not returned. */
typedef struct {
    console_place_t first_access, first_command; /* of this handler, to the video ports */
    console_place_t intruder; /* the access by which a handler has spoilt `ports` */
    port_state_t ports;       /* as this level left them */
    transfer_t transfer;
    uint16_t sp; /* of the handler's return address */
    bool accessed, commanded;
    bool left_ready; /* its last act was to set an address, which must be meant for another */
    bool spoilt;
    bool is_pause, spoilt_by_pause;
} interrupt_level_t;

typedef struct {
    bool on; /* the owner sets it, before the first instruction */
    uint8_t level;
    /* Unless it is 0, a twin that lacks the switch of this watch_site() differs only there. */
    uint32_t only_site;
    uint16_t spared[WATCH_SPARED]; /* the addresses of unset locals that no twin changes; or 0 */
    interrupt_level_t levels[WATCH_LEVELS];
    stack_watch_t stack;
} console_watch_t;

/* A moment at which one of the three switches was consulted. */
typedef struct {
    quirk_t quirk;
    console_place_t instruction; /* that met the spoilt byte or the spoilt address */
    /* The stack's holder, the local's frame, or the handler's access. */
    console_place_t culprit;
    /* Where the cure goes: the culprit, or the routine that should have held off the interrupt. */
    console_place_t site;
    uint32_t frame; /* frames finished before it */
    uint16_t line;
    uint16_t address; /* of the byte, in RAM or in video memory */
    uint16_t extent;  /* the bytes that the culprit holds; or the address that the handler left */
    uint16_t lowest;  /* that the stack had reached */
    bool split;       /* the handler came between the two bytes of a command */
    bool by_pause, by_frame;
    bool no_known_variable; /* nothing but a pointer, and zero, has shown that one is there */
} hazard_t;

/* The first for each switch and site. It starts as zeros. */
typedef struct {
    int count;
    /* The owner sets these to have the first for each instruction, or each address, too. */
    bool by_instruction, by_address;
    hazard_t entries[MOST_HAZARDS];
} hazards_t;

/* For `unset-local`, the place may also be an instruction that reads one. */
static inline uint32_t watch_site(quirk_t quirk, console_place_t place)
{
    return (uint32_t)quirk << WATCH_SITE_BITS | place.offset;
}

#endif
