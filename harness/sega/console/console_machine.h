/* Our console as a machine. Its switches are quirks, and its counter is register R. */
#ifndef HARNESS_SEGA_CONSOLE_CONSOLE_MACHINE_H
#define HARNESS_SEGA_CONSOLE_CONSOLE_MACHINE_H

#include "harness/game/player.h"
#include "harness/sega/formats/rom_file.h"
#include "harness/sega/formats/symbols.h"
#include "harness/sega/pair.h"

/* Its controls are buttons_t, and its memories are those of console_contents_t. */
extern const play_format_t console_play_format;
enum { FILL_RAM, FILL_CARTRIDGE_RAM };

/* A record's `own` holds vdp_t's mode_changes, and its crash signs are 1 << sign_t. */
typedef struct {
    machine_t machine;
    cartridge_t cartridge;
    const symbols_t *symbols;
    bool pal, watched;
    renderer_t renderer;

    console_t console;
    vdp_frame_t canvas; /* it keeps its unchanged lines */
    uint64_t canvas_hash;
    bool just_restored;
    cell_set_t read;
    console_place_t readers[CONSOLE_CELLS];
} console_machine_t;

/* It starts as zeros, and borrows the ROM and the symbols. */
void console_machine_open(console_machine_t *machine, const rom_file_t *file,
                          const symbols_t *symbols, const sega_pair_t *pair);

/* For code that drives a console of its own. The contents have what the BIOS leaves in place. */
static inline const console_contents_t *setup_contents(const setup_t *setup)
{
    return setup->contents;
}

static inline const console_machine_t *setup_machine(const setup_t *setup)
{
    return (const console_machine_t *)setup->machine;
}

void setup_power_on(const setup_t *setup, console_t *console);
/* Sets the switches and the buttons, given the number of frames that have been played. */
void setup_begin_frame(const setup_t *setup, int played, console_t *console);
/* As player_seek(), and gives a copy of the console. */
void player_seek_console(player_t *player, int frames, console_t *console);

void play_contents(const play_t *play, console_contents_t *contents);
/* One word for each of `frames`, with none held past `count`. The caller frees them. */
buttons_t *buttons_of(const controls_t *controls, int count, int frames);
console_place_t place_of_reader(const cell_read_t *read);

enum { VDP_CONTROL_PORT = 0xBF };

/* To that port or to a mirror of it: the console decodes only these three address lines. */
static inline bool access_writes_port(const console_access_t *access, unsigned port)
{
    return access->kind == ACCESS_OUT && ((access->place.address ^ port) & 0xC1) == 0;
}

#endif
