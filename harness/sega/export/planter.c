#include "harness/sega/export/planter.h"

#include <string.h>

#include "harness/base/hash.h"
#include "harness/base/memory.h"
#include "harness/sega/export/stub.h"
#include "harness/sega/formats/rom_header.h"
#include "models/common/util.h"
#include "models/sega/bios.h"

/* The two banks that every mapper shows at power-on, less the place of the headers. */
enum { REACHABLE = 0x7FE0, LONGEST_STUB = 0x2000, MOST_PLACES_TRIED = 12 };

typedef struct {
    size_t start, length;
} padding_t;

/* All that the afflicted machine shows and plays, with this image in it. */
static uint64_t behaviour(const game_run_t *game_run, const uint8_t *image, size_t size)
{
    const rom_t *rom = rom_of(game_run);
    console_t *console = allocate(1, sizeof *console);
    cartridge_t cartridge = rom->file.cartridge;
    cartridge.rom = image;
    cartridge.size = (uint32_t)size;
    console_power_on(console, cartridge, game_run->setups[1].switches, rom->pair.pal,
                     game_run->setups[1].contents);
    for (int frame = 0; frame < game_run->play->frames; frame++) {
        console_hold_buttons(console, (buttons_t)game_run->controls[frame]);
        console_run_frame(console, NULL, NULL);
    }
    uint64_t digest = hash_more(console->video_digest ^ console->sound_digest, console->cells,
                                sizeof console->cells);
    free(console);
    return digest;
}

/* $FF is seldom data, so it is tried before zeros; and a longer run before a shorter. */
static size_t promise_of(const uint8_t *image, padding_t padding)
{
    return (padding.length + (image[padding.start] ? REACHABLE : 0)) * REACHABLE + padding.start;
}

/* The most promising run of at least `length` bytes that promises less than `ceiling`. */
static padding_t find_padding(const uint8_t *image, size_t size, size_t length, size_t ceiling)
{
    padding_t best = {0};
    size_t limit = MIN(size, REACHABLE);
    for (padding_t run = {Z80_JP_SIZE, 0}; run.start < limit; run.start += run.length) {
        uint8_t value = image[run.start];
        for (run.length = 1; run.start + run.length < limit; run.length++)
            if (image[run.start + run.length] != value)
                break;
        if ((value == 0 || value == 0xFF) && run.length >= length &&
            promise_of(image, run) < ceiling &&
            (!best.length || promise_of(image, run) > promise_of(image, best)))
            best = run;
    }
    return best;
}

/* Leaves the stub in the image and gives its address; or 0. */
static size_t place_stub(const game_run_t *game_run, planted_t *planted, const writer_t *stub)
{
    uint8_t *image = planted->image;
    uint64_t before = behaviour(game_run, rom_of(game_run)->file.cartridge.rom,
                                rom_of(game_run)->file.cartridge.size);
    size_t ceiling = SIZE_MAX;
    for (int tries = 0; tries < MOST_PLACES_TRIED; tries++) {
        padding_t padding = find_padding(image, planted->size, stub->size, ceiling);
        if (!padding.length)
            break;
        ceiling = promise_of(image, padding);
        uint8_t filler = image[padding.start];
        size_t address = padding.start + (padding.length - stub->size) / 2;
        memcpy(image + address, stub->bytes, stub->size);
        if (behaviour(game_run, image, planted->size) == before)
            return address;
        memset(image + address, filler, stub->size);
    }
    return 0;
}

static bool install(const game_run_t *game_run, planted_t *planted, writer_t *stub,
                    problem_t *problem)
{
    if (!stub_resume(&game_run->setups[0], stub))
        return problem_set(problem, "the game's first instructions cannot be moved; start it with "
                                    "DI and a jump");
    if (stub->size == stub->capacity)
        return problem_set(problem, "its power-on contents are too varied to plant; minimize it");
    const rom_file_t *file = &rom_of(game_run)->file;
    bool had_checksum = bios_check(file->cartridge).answer == BIOS_ACCEPTS ||
                        rom_sega_header(file->image, file->size).checksum_right;
    size_t address = place_stub(game_run, planted, stub);
    if (!address)
        return problem_set(problem,
                           "the game has no %zu unused bytes in its first 32 KiB for the "
                           "patch; make room there",
                           stub->size);
    writer_t jump = {planted->image, Z80_JP_SIZE, 0};
    write_u8(&jump, Z80_JP);
    write_u16(&jump, (unsigned)address);
    if (had_checksum)
        rom_fix_checksum(planted->image, planted->size, file->cartridge.mapper);
    return true;
}

/* A short ROM has room after its end. */
static void copy_image(const rom_file_t *file, size_t least_size, planted_t *planted)
{
    planted->size = MAX(file->size, least_size);
    planted->image = memset(allocate(planted->size, 1), 0xFF, planted->size);
    memcpy(planted->image, file->image, file->size);
}

/* Grows the ROM to the next power of two, repeating it as its bank numbers used to wrap, and puts
   the VRAM last. Gives that bank's number; or 0 if the ROM cannot grow. */
static uint8_t append_vram(const game_run_t *game_run, planted_t *planted)
{
    size_t banks = (planted->size + CARTRIDGE_BANK_SIZE - 1) / CARTRIDGE_BANK_SIZE, more = 4;
    while (more <= banks)
        more *= 2;
    size_t old_size = banks * CARTRIDGE_BANK_SIZE, size = more * CARTRIDGE_BANK_SIZE;
    if (rom_of(game_run)->file.cartridge.mapper != MAPPER_SEGA || size > CARTRIDGE_MAX_SIZE)
        return 0;
    uint8_t *image = planted->image = reallocate(planted->image, size, 1);
    for (size_t at = planted->size; at < size; at++)
        image[at] = at < old_size ? 0xFF : image[at - old_size];
    memcpy(image + size - VDP_VRAM_SIZE, setup_contents(&game_run->setups[1])->vram, VDP_VRAM_SIZE);
    planted->size = size;
    return (uint8_t)(more - 1);
}

bool plant_contents(const game_run_t *game_run, planted_t *planted, problem_t *problem)
{
    const setup_t *from = &game_run->setups[0], *to = &game_run->setups[1];
    uint8_t code[LONGEST_STUB];
    writer_t stub = {code, sizeof code, 0};
    stub_plant(from, to, 0, &stub);
    planted->plants = stub.size > 0;
    copy_image(&rom_of(game_run)->file, planted->plants ? 2 * CARTRIDGE_BANK_SIZE : 0, planted);
    if (stub_needs_vram_bank(from, to)) {
        stub.size = 0;
        stub_plant(from, to, append_vram(game_run, planted), &stub);
    }
    return !planted->plants || install(game_run, planted, &stub, problem);
}
