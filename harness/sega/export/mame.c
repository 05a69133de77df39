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
    "local machine = manager.machine\n"
    "local memory = machine.devices[':maincpu'].spaces['program']\n"
    "local buttons, result = io.open('buttons', 'rb'), io.open('result', 'wb')\n"
    "local names = {'Up', 'Down', 'Left', 'Right', 'Button 1', 'Button 2'}\n"
    "local function hold(name, bit)\n"
    "  for _, port in pairs(machine.ioport.ports) do\n"
    "    if port.fields[name] then port.fields[name]:set_value(bit & 1) end\n"
    "  end\n"
    "end\n"
    "local function hold_next()\n"
    "  local held = string.unpack('=I2', buttons:read(2) or '\\0\\0')\n"
    "  for i = 0, 11 do hold('P' .. i // 6 + 1 .. ' ' .. names[i %% 6 + 1], held >> i) end\n"
    "  hold('Pause', held >> 12)\n"
    "end\n"
    "local frame = cue_value == 0 and 0 or nil\n"
    "hold_next()\n"
    "emu.register_frame_done(function()\n"
    "  if not frame then\n"
    "    if memory:read_u8(cue_address) == cue_value then frame = 0 end\n"
    "    return\n"
    "  end\n"
    "  frame = frame + 1\n"
    "  hold_next()\n"
    "  if frame > first and frame <= first + count then\n"
    "    result:write((machine.screens[':screen']:pixels()))\n"
    "  end\n"
    "  if frame == frames + 1 then\n"
    "    for address = 0xC000, 0xDFFF do result:write(string.char(memory:read_u8(address))) end\n"
    "    result:close()\n"
    "    machine:exit()\n"
    "  end\n"
    "end)\n";

static bool put_files(const emulator_t *mame, const driver_t *driver, const mame_run_t *run,
                      problem_t *problem)
{
    uint8_t *bios = memcpy(allocate(driver->bios_size, 1), bios_stub, bios_stub_size);
    char *bios_name = text_new("roms/%s/%s", driver->name, driver->bios);
    char *script = text_new(script_format, CONSOLE_RAM_ADDRESS + run->cue_cell, run->cue_value,
                            run->frames, run->first_picture, run->picture_count);
    bool put = emulator_put(mame, bios_name, bios, driver->bios_size, problem) &&
               emulator_put(mame, "run.lua", script, strlen(script), problem) &&
               emulator_put(mame, "buttons", run->buttons ? (const void *)run->buttons : "",
                            run->buttons ? run->frames * sizeof *run->buttons : 0, problem) &&
               emulator_put(mame, "cartridge.sms", run->rom, run->rom_size, problem);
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
    bool whole = bytes && size == run->picture_count * screen_size + CONSOLE_RAM_SIZE;
    for (int i = 0; whole && i < run->picture_count; i++)
        read_screen(driver, bytes + i * screen_size, &result->pictures[i]);
    if (whole)
        memcpy(result->ram, bytes + size - CONSOLE_RAM_SIZE, CONSOLE_RAM_SIZE);
    free(bytes);
    return whole || problem_set(problem, "it left no result that we can read; try MAME 0.251");
}

bool mame_run(const mame_run_t *run, mame_result_t *result, problem_t *problem)
{
    enum { SLOWEST_FRAME_RATE = 49, SPARE_SECONDS = 5 };
    const driver_t *driver = &drivers[run->model == MACHINE_SMS2][run->pal];
    int length = run->frames / SLOWEST_FRAME_RATE + SPARE_SECONDS;
    char seconds[16];
    text_format(seconds, sizeof seconds, "%d", length);
    /* clang-format off */
    const char *arguments[] = {
        "", driver->name, "-noreadconfig", "-rompath", "roms", "-cart", "cartridge.sms",
        "-video", "none", "-sound", "none", "-nothrottle", "-skip_gameinfo",
        "-seconds_to_run", seconds, "-autoboot_script", "run.lua", NULL};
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

const middle_t *middle_of(const uint8_t *pixels, int height)
{
    return (const middle_t *)(pixels + (height - VDP_HEIGHT) / 2 * VDP_WIDTH);
}
