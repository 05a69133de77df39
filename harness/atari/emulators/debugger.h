/* One headless Hatari, driven through its debugger. */
#ifndef HARNESS_ATARI_EMULATORS_DEBUGGER_H
#define HARNESS_ATARI_EMULATORS_DEBUGGER_H

#include "harness/atari/emulators/screenshot.h"
#include "harness/atari/emulators/startup.h"

typedef enum {
    DEBUGGER_STOPPED,
    DEBUGGER_QUIT,      /* a program with no TOS has ended */
    DEBUGGER_ASLEEP,    /* no stop for many VBLs: it may be in STOP with interrupts masked */
    DEBUGGER_HALTED,    /* a double bus or address error */
    DEBUGGER_LACKS_TOS, /* a call that only a real TOS answers */
    DEBUGGER_BROKEN,    /* the problem is set */
} debugger_state_t;

typedef struct {
    debugger_state_t state;
    /* Of the latest stop. */
    uint32_t pc;
    int vbl;
    int exception; /* the empty vector that is about to be taken, or 0 at a breakpoint */

    problem_t *problem;
    pid_t process;
    int channel;
    char *folder;
    int renewed_vbl; /* when Hatari was last given more VBLs to run */
    bool out_of_vbls;
    char complaint[160]; /* the latest error that Hatari printed */
    char unread[1024];
    size_t unread_size;
} debugger_t;

/* Runs to the first stop. Call debugger_close() whatever this gives. */
bool debugger_open(debugger_t *debugger, const hatari_launch_t *launch, problem_t *problem);
void debugger_close(debugger_t *debugger);

/* The rest do nothing unless the state is DEBUGGER_STOPPED. */

/* Runs to the next stop, and says whether there was one. */
bool debugger_resume(debugger_t *debugger);
/* Makes an exception whose vector holds 0 a reason to stop. */
void debugger_stop_at_exceptions(debugger_t *debugger);
/* A debugger command that needs no answer. */
void debugger_command(debugger_t *debugger, const char *format, ...) PRINTF_LIKE(2);
/* The value of a register, such as "a7", or of a variable of the debugger. */
uint32_t debugger_evaluate(debugger_t *debugger, const char *expression);
uint32_t debugger_read_long(debugger_t *debugger, uint32_t address);
void debugger_write_ram(debugger_t *debugger, uint32_t address, const uint8_t *bytes, size_t size);
/* The keyboard sends these bytes within a frame or two. */
void debugger_send_from_keyboard(debugger_t *debugger, const uint8_t *bytes, size_t count);
/* Fills in a picture of ATARI_WIDTH by ATARI_HEIGHT with the last whole frame, without borders. */
bool debugger_picture(debugger_t *debugger, picture_t *picture);

#endif
