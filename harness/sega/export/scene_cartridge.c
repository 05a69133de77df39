#include "harness/sega/export/scene_cartridge.h"

#include <stdlib.h>
#include <string.h>

#include "harness/base/bytes.h"
#include "harness/base/files.h"
#include "harness/sega/export/compile.h"
#include "harness/sega/export/panel.h"
#include "harness/sega/formats/rom_header.h"
#include "models/common/util.h"

enum { LONGEST_LOADING_FRAMES = 60 };

_Static_assert(CELL_PORT_READS + SCRIPT_MAX_ACCESSES <= CELL_SPARE_FRAME, "room for every read");

bool scene_cartridge_load(scene_cartridge_t *cartridge, problem_t *problem)
{
    char *path = path_beside_program("share/twinbeam/scene-player.sms");
    size_t size = 0;
    uint8_t *player = file_read(path, CART_SIZE, &size, problem);
    bool whole = player && size == CART_SIZE;
    if (whole)
        memcpy(cartridge->rom, player, CART_SIZE);
    else
        problem_set(problem, "%s: this file is damaged; build or install twinbeam again", path);
    free(player);
    free(path);
    return whole;
}

static void write_register_commands(const uint8_t *regs, uint8_t *rom)
{
    unsigned m2 = regs[REG_MODE0] & MODE0_M2;
    writer_t writer = {rom + CART_REGISTERS, VDP_REGISTERS * sizeof(uint16_t), 0};
    write_u16(&writer, CODE_REGISTER << 14 | REG_MODE0 << 8 | MODE0_MODE4 | m2);
    write_u16(&writer, CODE_REGISTER << 14 | REG_MODE1 << 8 |
                           (m2 ? regs[REG_MODE1] & (MODE1_M1 | MODE1_M3) : 0));
    for (unsigned number = REG_NAME_TABLE; number < VDP_REGISTERS; number++)
        write_u16(&writer, CODE_REGISTER << 14 | number << 8 | regs[number]);
}

bool scene_cartridge_fill(scene_cartridge_t *cartridge, const script_t *script, keeping_t keeping,
                          problem_t *problem)
{
    cartridge->frames = script->frames;
    cartridge->lines_per_frame = script_lines_per_frame(script);
    cartridge->kept_frames =
        MIN(script->frames, (CELL_LINES_END - CELL_LINES) / cartridge->lines_per_frame);
    keeping.first_frame = MIN(keeping.first_frame, script->frames - cartridge->kept_frames);
    cartridge->keeping = keeping;
    memset(cartridge->masks, 0, sizeof cartridge->masks);

    uint8_t *rom = cartridge->rom;
    memset(rom + CART_CRAM, 0xFF, CART_VRAM - CART_CRAM);
    memcpy(rom + CART_CRAM, script->cram, sizeof script->cram);
    memcpy(rom + CART_VRAM, script->vram, sizeof script->vram);
    rom[CART_IS_PAL] = script->pal;
    write_register_commands(script->regs, rom);
    panel_write_blank(cartridge);
    bool compiled = compile_script(cartridge, script, problem);
    scene_cartridge_seal(cartridge);
    return compiled;
}

void scene_cartridge_seal(scene_cartridge_t *cartridge)
{
    rom_fix_checksum(cartridge->rom, CART_SIZE, MAPPER_NONE);
}

bool scene_cartridge_keeps(const scene_cartridge_t *cartridge, int frame)
{
    int index = frame - cartridge->keeping.first_frame;
    return index >= 0 && index < cartridge->kept_frames;
}

int scene_cartridge_line_cell(const scene_cartridge_t *cartridge, int frame, int line)
{
    if (!scene_cartridge_keeps(cartridge, frame))
        return CELL_SPARE_FRAME + line;
    return CELL_LINES + (frame - cartridge->keeping.first_frame) * cartridge->lines_per_frame +
           line;
}

void scene_cartridge_cue(const scene_cartridge_t *cartridge, quirk_set_t quirks, console_t *console)
{
    console_power_on(console, (cartridge_t){cartridge->rom, CART_SIZE, MAPPER_NONE}, quirks,
                     cartridge->rom[CART_IS_PAL], NULL);
    while (console->cells[CELL_PROGRESS] != PROGRESS_CUED &&
           console->frame < LONGEST_LOADING_FRAMES)
        console_run_frame(console, NULL, NULL);
    console->vdp.quirks.consulted = 0;
    console->vdp.events = 0;
}
