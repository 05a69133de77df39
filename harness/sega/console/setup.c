#include "harness/sega/console/setup.h"

#include <string.h>

#include "harness/base/hash.h"

static void clear_cells(console_contents_t *contents, const parts_t *kept)
{
    if (!kept) {
        memset(contents->ram, 0, sizeof contents->ram);
        memset(contents->cartridge_ram, 0, sizeof contents->cartridge_ram);
    }
    for (uint32_t first = 0; kept && first < CONSOLE_CELLS; first += 8) {
        uint8_t *cells = contents_cell(contents, first), bits = kept->bits[first / 8];
        if (!bits)
            memset(cells, 0, 8);
        for (int i = 0; bits && i < 8; i++)
            cells[i] = bits >> i & 1 ? cells[i] : 0;
    }
    if (!kept || !parts_has(kept, 0))
        contents->ram[0] = MEMORY_CONTROL_RUNNING;
}

/* `kept` lists the cells that keep the input's contents; null stands for all. */
static void apply_bios(setup_t *setup, const parts_t *kept)
{
    console_contents_t *contents = &setup->contents;
    if (setup->quirks & QUIRK_BIT(QUIRK_RAM))
        clear_cells(contents, NULL);
    else if (kept)
        clear_cells(contents, kept);
    if (setup->quirks & QUIRK_BIT(QUIRK_VRAM)) {
        memset(contents->vram, 0, sizeof contents->vram);
        memset(contents->cram, 0, sizeof contents->cram);
    }
    if (setup->quirks & QUIRK_BIT(QUIRK_REFRESH_SEED))
        contents->r = 0;
    for (size_t i = 0; i < sizeof contents->cram; i++)
        contents->cram[i] &= 0x3F;
    setup->video_hash = hash_more(hash_bytes(contents->vram, sizeof contents->vram), contents->cram,
                                  sizeof contents->cram);
}

void setups_for_trial(setup_t setups[2], const sega_pair_t *pair, cartridge_t cartridge,
                      const rom_input_t *input, const trial_t *trial)
{
    setups[0].cartridge = cartridge;
    setups[0].pal = pair->pal;
    setups[0].renderer = pair->renderer;
    setups[0].r_series = 0;
    setups[0].idle_frames = NULL;
    rom_input_contents(input, &setups[0].contents);
    console_set_converter_bytes(&setups[0].contents);
    setups[1] = setups[0];

    int flipped_side = trial->against_a ? 1 : 0;
    setups[flipped_side].quirks = pair->quirks[0] ^ trial->flipped;
    setups[!flipped_side].quirks = pair->quirks[trial->against_a ? 0 : 1];
    apply_bios(&setups[flipped_side], trial->flipped & QUIRK_BIT(QUIRK_RAM) ? trial->parts : NULL);
    apply_bios(&setups[!flipped_side], NULL);
}

void setup_power_on(const setup_t *setup, console_t *console)
{
    console_power_on(console, setup->cartridge, setup->quirks, setup->pal, &setup->contents);
    console->vdp.renderer = setup->renderer;
    console->vdp.quirks.consulted = 0;
    console->vdp.unwritten.watch = UNWRITTEN_ANY;
    console->cpu.r_series = setup->r_series;
}

void setup_begin_frame(const setup_t *setup, int played, console_t *console)
{
    if (setup->idle_frames)
        console->vdp.quirks.enabled =
            setup->quirks ^ (setup->idle_frames[played] ? setup->idling : 0);
}

uint8_t setup_cell(const setup_t *setup, uint32_t cell)
{
    return *contents_cell((console_contents_t *)&setup->contents, cell);
}
