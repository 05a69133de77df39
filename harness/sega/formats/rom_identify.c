/* Headers are often absent or wrong: there are Master System games whose header says Game Gear and
   512 KiB. So the ROM also gets a short trial run, and what it does there counts for more. */
#include "harness/sega/formats/rom_identify.h"

#include <string.h>

#include "harness/base/memory.h"
#include "harness/sega/formats/rom_header.h"
#include "models/common/util.h"
#include "models/sega/console.h"

#define OVERRULE "; if you know better, add --mapper sega"

enum {
    TRIAL_FRAMES = 240,
    MOST_BLANK_FRAMES = 1200,
    OPCODE_STORE_A = 0x32,
    /* A sound program may read a little beyond its last table. */
    MOST_STRAY_READS = 1024,
};

typedef struct {
    unsigned foreign_mappers;
    bool paged, ran_past_end, read_past_end;
    bool read_start_button, has_game_gear_palette;
} behaviour_t;

/* A Game Gear colour is two bytes, GGGGRRRR and 0000BBBB. These say which bits were ever set. */
typedef struct {
    uint8_t even, odd;
} palette_bits_t;

static void note_palette(const vdp_t *vdp, palette_bits_t *bits)
{
    for (int i = 0; i < VDP_CRAM_SIZE; i += 2) {
        bits->even |= vdp->cram[i];
        bits->odd |= vdp->cram[i + 1];
    }
}

/* A write to $0000-$0003 is as likely a null pointer, unless the instruction spells it out. */
static unsigned meant_foreign_mappers(const console_t *console)
{
    console_place_t place = console->sign_places[SIGN_FOREIGN_MAPPER];
    if (console->mapper.paged)
        return 0;
    if (place.region == REGION_ROM && console->cartridge.rom[place.offset] == OPCODE_STORE_A)
        return console->foreign_mappers;
    return console->foreign_mappers & (unsigned)~FOREIGN_MSX;
}

/* Without its padding and, if it is one bank, without the mirrors that would hide its end. */
static behaviour_t try_out(const rom_file_t *rom)
{
    cartridge_t cartridge = {rom->image, (uint32_t)rom->size,
                             rom->size <= CARTRIDGE_BANK_SIZE ? MAPPER_NONE
                                                              : rom->cartridge.mapper};
    console_t *console = allocate(1, sizeof *console);
    palette_bits_t bits = {0};
    console_power_on(console, cartridge,
                     sega_machine_quirks((sega_machine_t){.model = MACHINE_SMS2}), false, NULL);
    while (console->frame < TRIAL_FRAMES) {
        console_run_frame(console, NULL, NULL);
        note_palette(&console->vdp, &bits);
    }
    bool all_on = console_locate(console, 0).region == REGION_ROM &&
                  console_locate(console, CONSOLE_RAM_ADDRESS).region == REGION_RAM;
    behaviour_t behaviour = {
        .foreign_mappers = meant_foreign_mappers(console),
        .paged = console->mapper.paged,
        .ran_past_end = all_on && console->signs & 1U << SIGN_RAN_NOTHING,
        .read_past_end = all_on && console->empty_reads > MOST_STRAY_READS,
        .read_start_button = console->read_port_0,
        .has_game_gear_palette = bits.even > 15 && bits.odd > 0 && bits.odd <= 15,
    };
    free(console);
    return behaviour;
}

static bool stores_a_at(const rom_file_t *rom, uint16_t address)
{
    const uint8_t instruction[] = {OPCODE_STORE_A, (uint8_t)address, (uint8_t)(address >> 8)};
    size_t unpaged_size = MIN(rom->size, (size_t)2 * CARTRIDGE_BANK_SIZE);
    return memmem(rom->image, unpaged_size, instruction, sizeof instruction) != NULL;
}

/* For a large ROM that chose no bank during its trial: what its code looks able to do later. */
static unsigned foreign_mappers_in_code(const rom_file_t *rom)
{
    if (rom->size <= CARTRIDGE_WINDOW || stores_a_at(rom, 0xFFFF) || stores_a_at(rom, 0xFFFE))
        return 0;
    if (stores_a_at(rom, 0xA000))
        return FOREIGN_KOREAN;
    return stores_a_at(rom, 0x8000) && !stores_a_at(rom, SEGA_MAPPER_ADDRESS) ? FOREIGN_SLOTS : 0;
}

/* Returns the FOREIGN_ kinds that the best mapper leaves unserved. */
static unsigned choose_mapper(rom_file_t *rom, behaviour_t *behaviour)
{
    bool codemasters = rom_has_codemasters_header(rom->image, rom->size);
    rom->cartridge.mapper = codemasters ? MAPPER_CODEMASTERS : MAPPER_SEGA;
    *behaviour = try_out(rom);
    unsigned foreign = behaviour->foreign_mappers;
    if (codemasters)
        return foreign;
    if (!foreign && !behaviour->paged)
        foreign = foreign_mappers_in_code(rom);
    if (!(foreign & FOREIGN_SLOTS) || foreign & FOREIGN_KOREAN)
        return foreign;
    rom->cartridge.mapper = MAPPER_CODEMASTERS;
    *behaviour = try_out(rom);
    return behaviour->foreign_mappers;
}

static const char *foreign_mapper_name(unsigned kinds)
{
    if (kinds & FOREIGN_KOREAN)
        return "a Korean mapper (bank register at $A000, $6000 or $2000)";
    if (kinds & FOREIGN_4_PAK)
        return "the 4 PAK mapper (bank registers at $3FFE, $7FFF and $BFFF)";
    return "a Korean MSX mapper (bank registers at $0000-$0003)";
}

static const char *game_gear_evidence(const char *name, const rom_file_t *rom,
                                      const sega_header_t *header, const behaviour_t *behaviour)
{
    if (text_ends_with(name, ".gg"))
        return "its name ends in .gg";
    if (behaviour->read_start_button && behaviour->has_game_gear_palette)
        return "it reads the Start button and sets 12-bit colours";
    bool header_fits = header->declared_size > 0 && header->declared_size <= rom->size;
    if (header->for_game_gear &&
        (header_fits || behaviour->read_start_button || behaviour->has_game_gear_palette))
        return "its header's region code says so";
    return NULL;
}

static bool check_whole(const char *origin, const rom_file_t *rom, const sega_header_t *header,
                        const behaviour_t *behaviour, problem_t *problem)
{
    if (header->declared_size > rom->size && !header->checksum_blank && !header->checksum_right)
        return problem_set(problem,
                           "%s: is truncated: it has %zu bytes and its header declares %zu; "
                           "get a whole copy" OVERRULE,
                           origin, rom->size, header->declared_size);
    if (behaviour->ran_past_end || (behaviour->read_past_end && !header->checksum_right))
        return problem_set(problem,
                           "%s: is truncated, or no Master System ROM: its program %s past the end "
                           "of its %zu bytes; get a whole copy" OVERRULE,
                           origin, behaviour->ran_past_end ? "runs" : "reads far", rom->size);
    return true;
}

static bool is_for_mega_drive(const char *name, const rom_file_t *rom)
{
    return rom_has_mega_drive_header(rom->image, rom->size) || text_ends_with(name, ".md") ||
           text_ends_with(name, ".gen") || text_ends_with(name, ".32x");
}

bool rom_identify(const char *origin, const char *name, rom_file_t *rom, problem_t *problem)
{
    if (is_for_mega_drive(name, rom))
        return problem_set(problem,
                           "%s: is a Mega Drive (Genesis) ROM, and twinbeam has no 68000; "
                           "give it a Master System ROM",
                           origin);
    behaviour_t behaviour;
    unsigned foreign = choose_mapper(rom, &behaviour);
    sega_header_t header = rom_sega_header(rom->image, rom->size);
    const char *evidence = game_gear_evidence(name, rom, &header, &behaviour);
    if (evidence)
        return problem_set(problem,
                           "%s: is a Game Gear ROM (%s); give a Master System ROM" OVERRULE, origin,
                           evidence);
    if (foreign)
        return problem_set(problem,
                           "%s: needs %s, and twinbeam has only Sega's and Codemasters'" OVERRULE,
                           origin, foreign_mapper_name(foreign));
    return check_whole(origin, rom, &header, &behaviour, problem);
}

bool rom_shows_anything(const rom_file_t *rom, bool pal)
{
    console_t *console = allocate(1, sizeof *console);
    vdp_frame_t *frame = allocate(1, sizeof *frame);
    console_power_on(console, rom->cartridge,
                     sega_machine_quirks((sega_machine_t){.model = MACHINE_SMS2}), pal, NULL);
    bool shows = false;
    while (!shows && console->frame < MOST_BLANK_FRAMES) {
        console_run_frame(console, frame, NULL);
        /* A letterboxed game has the display off between frames. */
        const uint8_t *pixels = (const uint8_t *)frame->pixels;
        shows = console->vdp.regs[REG_MODE1] & MODE1_DISPLAY ||
                memcmp(pixels, pixels + 1, VDP_HEIGHT * VDP_WIDTH - 1) != 0;
    }
    free(frame);
    free(console);
    return shows;
}
