/* What the parts of the stand-in share. All of it runs inside one instruction of the processor, so
   a bad pointer from the program is a bus error, as it is in TOS. */
#ifndef MODELS_ATARI_TOS_INTERNAL_H
#define MODELS_ATARI_TOS_INTERNAL_H

#include "models/atari/computer_bus.h"

enum { BYTE = 1, WORD = 2, LONG = 4 };

/* The documented variables. */
enum {
    ETV_TIMER = 0x400,
    ETV_CRITIC = 0x404,
    ETV_TERM = 0x408,
    MEMVALID = 0x420,
    MEMCNTRL = 0x424,
    PHYSTOP = 0x42E,
    MEMBOT = 0x432,
    MEMTOP = 0x436,
    MEMVAL2 = 0x43A,
    TIMR_MS = 0x442,
    BOOTDEV = 0x446,
    PALMODE = 0x448,
    SSHIFTMD = 0x44C,
    V_BAS_AD = 0x44E,
    VBLSEM = 0x452,
    NVBLS = 0x454,
    VBLQUEUE = 0x456,
    COLORPTR = 0x45A,
    SCREENPT = 0x45E,
    VBCLOCK = 0x462,
    FRCLOCK = 0x466,
    HDV_INIT = 0x46A, /* the first of six vectors */
    CONTERM = 0x484,
    SAVPTR = 0x4A2,
    NFLOPS = 0x4A6,
    HZ_200 = 0x4BA,
    DRVBITS = 0x4C2,
    DSKBUFP = 0x4C6,
    VBL_LIST = 0x4CE,
    SYSBASE = 0x4F2,
    END_OS = 0x4FA,
    DUMP_VEC = 0x502, /* the first of five */
    XCONSTAT = 0x51E, /* the first of 32 */
    P_COOKIES = 0x5A0,
    BELL_HOOK = 0x5AC,
    KCL_HOOK = 0x5B0,
};

/* Where the stand-in keeps what those, and its calls, point to. */
enum {
    SAVE_AREA = 0x93A,
    COOKIE_JAR = 0x980,
    KEY_BUFFER = 0xC0E,
    KEY_IOREC = 0xDB0,
    KBDVECS = 0xDCC,
    IKBD_PACKET = 0xDF8,
    JOYSTICK_PACKET = KBDVECS + 0x3B, /* old games read it there */
    KBSHIFT = 0xE1B,
    KEYTBL = 0xE50,
    SERIAL_IOREC = 0xE60,
    BPB = 0xE90,
    CURRENT_BASEPAGE = 0xEB0,
    BOOT_DTA = 0xEB4,
    ENVIRONMENT = 0xEC0,
    DISK_BUFFER = 0x167A,
    LINE_A_ARRAYS = 0x1A80, /* five of 256 bytes */
    LINE_A = 0x293A,
    SUPERVISOR_STACK = 0x4DB8,

    SCREEN_SIZE = 32000,
    SCREEN_ROOM = 0x8000, /* at the end of RAM */
    MOUSE_X = LINE_A - 602,
    MOUSE_Y = LINE_A - 600,
    MOUSE_BUTTONS = LINE_A - 596,
    SCREEN_WIDTH = LINE_A - 12,
    SCREEN_HEIGHT = LINE_A - 4,
    SCREEN_PLANES = LINE_A,
};

/* Offsets in the ROM. */
enum {
    ROM_START = 0x30,
    ROM_ROUTINES = 0x100,
    ROM_UNHANDLED = 0x400, /* an address for each vector */
    ROM_LACKING = 0x800,   /* for the vectors whose routines are not here */
    ROM_KEY_TABLES = 0x1000,
    ROM_FONT_LIST = 0x1200,
    ROM_LINE_A_ROUTINES = 0x1300,
};

typedef enum {
    ROUTINE_BOOT,
    ROUTINE_NEXT_PROGRAM,
    ROUTINE_RTS,
    ROUTINE_RTE,
    ROUTINE_HBL,
    ROUTINE_VBL,
    ROUTINE_VBL_QUEUE,
    ROUTINE_TIMER_C,
    ROUTINE_TIMER_C_END,
    ROUTINE_ACIA,
    ROUTINE_ACIA_KEYBOARD,
    ROUTINE_ACIA_END,
    ROUTINE_IKBD_BYTE,
    ROUTINE_PACKET_END,
    ROUTINE_MOUSE,
    ROUTINE_GEMDOS,
    ROUTINE_BIOS,
    ROUTINE_XBIOS,
    ROUTINE_GEM,
    ROUTINE_LINE_A,
    ROUTINE_VSYNC,
    ROUTINE_SUPEXEC_END,
    ROUTINE_TERMINATE,
    ROUTINE_COUNT,
} tos_routine_t;

enum {
    TOS_NO_SECTOR = -8,
    TOS_NO_DEVICE = -15,
    TOS_NO_FUNCTION = -32,
    TOS_NO_FILE = -33,
    TOS_NO_PATH = -34,
    TOS_DENIED = -36,
    TOS_BAD_HANDLE = -37,
    TOS_NO_MEMORY = -39,
    TOS_BAD_BLOCK = -40,
    TOS_NO_DRIVE = -46,
    TOS_NO_MORE_FILES = -49,
    TOS_OUT_OF_RANGE = -64,
    TOS_NOT_A_PROGRAM = -66,
    TOS_CANNOT_GROW = -67,
};

/* A call gives d0, or this if it has sent the processor on by itself. */
#define TOS_NO_RETURN INT64_MIN
typedef int64_t tos_function_t(computer_t *st, const int32_t *arguments);

/* A table of these is indexed by the call's number. One with a name alone is lacking. */
typedef struct {
    const char *name;
    const char *arguments; /* w or l for each */
    tos_function_t *function;
} tos_call_t;

/* rom.c */
uint32_t tos_rom(const computer_t *st);
uint32_t tos_routine(const computer_t *st, tos_routine_t routine);
/* In RAM, the time that these take is put off. */
uint32_t tos_peek(computer_t *st, uint32_t address, int size);
void tos_poke(computer_t *st, uint32_t address, int size, uint32_t value);
void tos_call(computer_t *st, uint32_t target, tos_routine_t then);
/* Runs the routine again after the next interrupt. */
int64_t tos_wait(computer_t *st);
/* For a trap. A number that TOS does not have gives `absent`, or if that is 0, itself. */
void tos_dispatch(computer_t *st, const char *layer, const tos_call_t *calls, uint32_t count,
                  int32_t absent);
void tos_note_call(computer_t *st);
tos_function_t tos_give_zero, tos_give_true;

/* boot.c */
void tos_boot(computer_t *st);
/* interrupts.c */
void tos_hbl(computer_t *st), tos_vbl(computer_t *st), tos_vbl_queue(computer_t *st),
    tos_timer_c(computer_t *st), tos_timer_c_end(computer_t *st), tos_acia(computer_t *st),
    tos_acia_keyboard(computer_t *st), tos_acia_end(computer_t *st);
void tos_set_screen_base(computer_t *st, uint32_t address);
/* keyboard.c */
void tos_start_keyboard(computer_t *st), tos_repeat_key(computer_t *st),
    tos_ikbd_byte(computer_t *st), tos_packet_end(computer_t *st), tos_mouse(computer_t *st);
tos_function_t tos_key_waiting, tos_read_key, tos_kbshift, tos_keytbl, tos_bioskeys, tos_kbrate;
/* console.c */
/* False outside the list of fonts, their headers and their data. */
bool tos_font_byte(const computer_t *st, uint32_t offset, uint8_t *byte);
void tos_start_line_a(computer_t *st);
void tos_set_resolution(computer_t *st, unsigned resolution);
void tos_print(computer_t *st, uint8_t letter, bool raw);
/* gemdos.c, bios.c, xbios.c, gem.c, vdi.c */
tos_function_t tos_tgettime;
/* From the keyboard. Gives its length, or waits. */
int64_t tos_read_line(computer_t *st, uint32_t buffer, uint32_t size);
void tos_vdi(computer_t *st, uint32_t block);
/* Otherwise the computer lacks one. */
bool tos_has_floppy(computer_t *st, const char *call);
void tos_gemdos(computer_t *st), tos_bios(computer_t *st), tos_xbios(computer_t *st),
    tos_vsync(computer_t *st), tos_supexec_end(computer_t *st), tos_gem(computer_t *st),
    tos_line_a(computer_t *st);
int64_t tos_transfer_sectors(computer_t *st, bool writes, uint32_t buffer, uint32_t offset,
                             uint32_t count);
/* heap.c */
uint32_t tos_largest_block(computer_t *st);
/* 0 if there is no room. */
uint32_t tos_allocate(computer_t *st, uint32_t size, uint32_t owner);
tos_block_t *tos_find_block(computer_t *st, uint32_t start);
void tos_release_blocks(computer_t *st, uint32_t owner, bool stay_resident);
tos_function_t tos_malloc, tos_mfree, tos_mshrink;
/* process.c */
enum { BASEPAGE_DTA = 32 };
uint32_t tos_basepage(computer_t *st);
void tos_next_program(computer_t *st), tos_terminate(computer_t *st);
tos_function_t tos_pexec, tos_pterm, tos_ptermres;

#endif
