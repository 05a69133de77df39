#include "harness/sega/export/mame.h"

#include <string.h>

#include "harness/base/memory.h"
#include "harness/sega/export/emulator.h"

enum { SCREEN_WIDTH = 268, BYTES_PER_PIXEL = 4, PICTURE_LEFT = 2, PATIENCE_SECONDS = 120 };

typedef struct {
    const char *name, *bios;
    size_t bios_size;
    int screen_height, picture_top;
} driver_t;

/* By whether it is a Master System 2, and whether it is PAL. */
static const driver_t drivers[2][2] = {
    {{"sms1", "mpr-10052.rom", 0x2000, 224, 16}, {"sms1pal", "mpr-10052.rom", 0x2000, 240, 24}},
    {{"sms", "mpr-12808.ic2", 0x20000, 224, 16}, {"smspal", "mpr-12808.ic2", 0x20000, 240, 24}},
};

/* Assembled from bios_stub.asm. */
extern const unsigned char bios_stub[];
extern const unsigned long bios_stub_size;

/* The screen's pixels are a frame old when frame_done asks for them. */
static const char script_format[] =
    "local cue_address, cue_value, frames, first, count = %d, %d, %d, %d, %d\n"
    "local from, to, jump_frame = %d, %d, 0\n"
    "local machine = manager.machine\n"
    "local memory = machine.devices[':maincpu'].spaces['program']\n"
    "local place = machine.devices[':maincpu'].state['CURPC']\n"
    "local buttons, result = io.open('buttons', 'rb'), io.open('result', 'wb')\n"
    "local names = {'Up', 'Down', 'Left', 'Right', %s}\n"
    "local function hold(name, bit)\n"
    "  for _, port in pairs(machine.ioport.ports) do\n"
    "    if port.fields[name] then port.fields[name]:set_value(bit & 1) end\n"
    "  end\n"
    "end\n"
    "local held_before\n"
    "local function hold_next()\n"
    "  local held = string.unpack('=I2', buttons:read(2) or '\\0\\0')\n"
    "  if held == held_before then return end\n"
    "  held_before = held\n"
    "  for i = 0, 11 do hold('P' .. i // 6 + 1 .. ' ' .. names[i %% 6 + 1], held >> i) end\n"
    "  hold('Pause', held >> 12)\n"
    "end\n"
    "local frame = cue_value == 0 and 0 or nil\n"
    "local last\n"
    "local function note_fetch(address)\n"
    "  if address ~= place.value then return end\n"
    "  if address == to and (last == from or from == to) and jump_frame == 0 then\n"
    "    jump_frame = frame + 1\n"
    "  end\n"
    "  last = address\n"
    "end\n"
    "hold_next()\n"
    "emu.register_frame_done(function()\n"
    "  if not frame then\n"
    "    if memory:read_u8(cue_address) == cue_value then frame = 0 end\n"
    "    return\n"
    "  end\n"
    "  frame = frame + 1\n"
    "  hold_next()\n"
    "  if frame == math.max(first - %d, 1) and from + to > 0 then\n"
    "    tap = memory:install_read_tap(0, 0xFFFF, 'jump', note_fetch)\n"
    "  end\n"
    "  if frame > first and frame <= first + count then\n"
    "    result:write((machine.screens[':screen']:pixels()), string.pack('=I2', place.value))\n"
    "  end\n"
    "  if frame == frames + 1 then\n"
    "    for address = 0xC000, 0xDFFF do result:write(string.char(memory:read_u8(address))) end\n"
    "    result:write(string.pack('=i4', jump_frame))\n"
    "    for address = 0, 3 do result:write(string.char(memory:read_u8(address))) end\n"
    "    result:close()\n"
    "    machine:exit()\n"
    "  end\n"
    "end)\n";

/* Given a bare file, MAME guesses the board, and refuses some games for what it has guessed. */
static const char list_format[] =
    "<softwarelist name='sms'><software name='game'>"
    "<description>Game</description><year>2000</year><publisher>None</publisher>"
    "<part name='cart' interface='sms_cart'><feature name='slot' value='%s'/>"
    "<dataarea name='rom' size='%zu'><rom name='game.sms' size='%zu' offset='0'/></dataarea>"
    "<dataarea name='ram' size='%d'/></part></software></softwarelist>";

static bool put_files(const emulator_t *mame, const driver_t *driver, const mame_run_t *run,
                      problem_t *problem)
{
    uint8_t *bios = memcpy(allocate(driver->bios_size, 1), bios_stub, bios_stub_size);
    char *bios_name = text_new("roms/%s/%s", driver->name, driver->bios);
    char *script =
        text_new(script_format, CONSOLE_RAM_ADDRESS + run->cue_cell, run->cue_value, run->frames,
                 run->first_picture, run->picture_count, run->jump[0], run->jump[1],
                 run->pad == MAME_OWN_PAD ? "'Button 1', 'Button 2'" : "'B', 'C'", MAME_JUMP_LEAD);
    char *list = text_new(list_format, run->mapper == MAPPER_CODEMASTERS ? "codemasters" : "rom",
                          run->rom_size, run->rom_size, CARTRIDGE_RAM_SIZE);
    bool put = emulator_put(mame, "hash/sms.xml", list, strlen(list), problem) &&
               emulator_put(mame, bios_name, bios, driver->bios_size, problem) &&
               emulator_put(mame, "run.lua", script, strlen(script), problem) &&
               emulator_put(mame, "buttons", run->buttons ? (const void *)run->buttons : "",
                            run->buttons ? run->frames * sizeof *run->buttons : 0, problem) &&
               emulator_put(mame, "roms/sms/game/game.sms", run->rom, run->rom_size, problem);
    free(list);
    free(script);
    free(bios_name);
    free(bios);
    return put;
}

/* Midway between the four levels of every chip that MAME has. */
static int level_of(uint8_t intensity)
{
    return (intensity >= 40) + (intensity >= 125) + (intensity >= 205);
}

static void read_screen(const driver_t *driver, const uint8_t *screen, middle_t *picture)
{
    for (int y = 0; y < VDP_HEIGHT; y++)
        for (int x = 0; x < VDP_WIDTH; x++) {
            const uint8_t *bgr =
                screen +
                ((driver->picture_top + y) * SCREEN_WIDTH + PICTURE_LEFT + x) * BYTES_PER_PIXEL;
            picture->pixels[y * VDP_WIDTH + x] =
                (uint8_t)(level_of(bgr[0]) << 4 | level_of(bgr[1]) << 2 | level_of(bgr[2]));
        }
}

static bool read_result(const emulator_t *mame, const driver_t *driver, const mame_run_t *run,
                        mame_result_t *result, problem_t *problem)
{
    size_t size = 0, screen_size = (size_t)SCREEN_WIDTH * driver->screen_height * BYTES_PER_PIXEL;
    uint8_t *bytes = emulator_get(mame, "result", &size);
    const size_t stride = screen_size + sizeof *result->places, ram = run->picture_count * stride;
    bool whole =
        bytes && size == ram + CONSOLE_RAM_SIZE + sizeof result->jump_frame + sizeof result->start;
    for (int i = 0; whole && i < run->picture_count; i++) {
        read_screen(driver, bytes + i * stride, &result->pictures[i]);
        memcpy(&result->places[i], bytes + i * stride + screen_size, sizeof *result->places);
    }
    if (whole) {
        memcpy(result->ram, bytes + ram, CONSOLE_RAM_SIZE);
        memcpy(&result->jump_frame, bytes + ram + CONSOLE_RAM_SIZE, sizeof result->jump_frame);
        memcpy(result->start, bytes + size - sizeof result->start, sizeof result->start);
    }
    free(bytes);
    return whole || problem_set(problem, "it left no result that we can read; try MAME 0.251");
}

bool mame_run(const mame_run_t *run, mame_result_t *result, problem_t *problem)
{
    enum { SLOWEST_FRAME_RATE = 49, SPARE_SECONDS = 5 };
    const driver_t *driver = &drivers[run->model == MACHINE_SMS2][run->pal];
    int length = run->frames / SLOWEST_FRAME_RATE + SPARE_SECONDS;
    const char *pad = (const char *const[]){"mspad", "mdpad", "md6button"}[run->pad];
    char seconds[16];
    text_format(seconds, sizeof seconds, "%d", length);
    /* clang-format off */
    const char *arguments[] = {
        "", driver->name, "-noreadconfig", "-rompath", "roms", "-hashpath", "hash", "-cart", "game",
        "-ctrl1", pad, "-ctrl2", pad, "-video", "none", "-sound", "none", "-nothrottle",
        "-skip_gameinfo", "-seconds_to_run", seconds, "-autoboot_script", "run.lua", NULL};
    /* clang-format on */
    emulator_t mame = {0};
    bool ran = emulator_open(&mame, "mame", problem) && put_files(&mame, driver, run, problem) &&
               emulator_run(&mame, arguments, NULL, PATIENCE_SECONDS + length, problem) &&
               read_result(&mame, driver, run, result, problem);
    emulator_close(&mame);
    return ran;
}

machine_model_t mame_model_for(const sega_machine_t machines[2])
{
    for (int side = 0; side < 2; side++)
        if (machines[side].model != MACHINE_PBC)
            return machines[side].model;
    return MACHINE_SMS2;
}

mame_run_t mame_run_for(const sega_pair_t *pair, quirk_set_t flipped)
{
    const quirk_set_t rate = QUIRK_BIT(QUIRK_FRAME_RATE), pad = QUIRK_BIT(QUIRK_GENESIS_PAD),
                      six = QUIRK_BIT(QUIRK_SIX_BUTTON_PAD), switches = pair->quirks[0] ^ flipped;
    return (mame_run_t){.model = flipped & ~(rate | pad | six) ? MACHINE_SMS1
                                                               : mame_model_for(pair->machines),
                        .pad = !(switches & pad) ? MAME_OWN_PAD
                               : switches & six  ? MAME_6_BUTTON_PAD
                                                 : MAME_3_BUTTON_PAD,
                        .pal = pair->pal != ((flipped & rate) != 0)};
}

mame_title_t mame_title(const mame_run_t *run, quirk_set_t flipped)
{
    static const char *const pads[] = {"", ", 3-button pads", ", 6-button pads"};
    const char *rate = run->pal ? ", 50 Hz" : ", 60 Hz";
    mame_title_t title;
    text_format(title.text, sizeof title.text, "%s%s%s", machine_model_title(run->model),
                pads[run->pad], flipped & QUIRK_BIT(QUIRK_FRAME_RATE) ? rate : "");
    return title;
}

const middle_t *middle_of(const uint8_t *pixels, int height)
{
    return (const middle_t *)(pixels + (height - VDP_HEIGHT) / 2 * VDP_WIDTH);
}
