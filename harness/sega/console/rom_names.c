/* Names the bytes of RAM behind a verdict. Neighbours that one instruction reads, and that do the
   same harm, are one cause. So that its name does not vary with the input, that range is worked
   out from a few fixed runs wherever it can be. */
#include <string.h>

#include "harness/base/memory.h"
#include "harness/core/input.h"
#include "harness/sega/console/rom.h"
#include "models/common/util.h"

static bool range_has(cell_range_t range, uint32_t cell)
{
    return cell >= range.first && cell < (uint32_t)range.first + range.count;
}

/* Of the game left alone, and then played in a few fixed ways. */
static cell_reads_t *usual_reads(const target_t *target, play_t *scratch)
{
    enum { PLAYS = 6, FIRST_PLAY = 100 };
    cell_reads_t *reads = NULL;
    for (uint64_t i = 0; i <= PLAYS; i++) {
        input_generate(target, 0, i ? FIRST_PLAY + i : 0, scratch);
        reads = game_collect_reads(target->state, scratch, 0, reads);
    }
    return reads;
}

/* Whether these cells, all set to one of a few values, give a bug with no button pressed. */
static bool harms(target_t *target, play_t *idle, uint32_t first, uint32_t count)
{
    static const uint8_t values[] = {0xFF, 0x01, 0x5A};
    parts_t parts = {0};
    for (uint32_t i = 0; i < count; i++)
        parts_add(&parts, first + i);
    const trial_t trial = {.flipped = QUIRK_BIT(QUIRK_RAM),
                           .parts = &parts,
                           .against_a = true,
                           .enough = SEVERITY_BUG};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        idle->fills[FILL_RAM] = idle->fills[FILL_CARTRIDGE_RAM] = (fill_t){.value = values[i]};
        if (rom_compare(target, idle, &trial).severity == SEVERITY_BUG)
            return true;
    }
    return false;
}

/* How many cells at one end of a harmful range do no harm. */
static uint32_t harmless_at_end(target_t *target, play_t *idle, cell_range_t range, bool low)
{
    uint32_t harmless = 0, harmful = range.count;
    while (harmful - harmless > 1) {
        /* Most often the very first is harmful. */
        uint32_t count = harmless ? (harmless + harmful) / 2 : 1;
        if (harms(target, idle, low ? range.first : range.first + range.count - count, count))
            harmful = count;
        else
            harmless = count;
    }
    return harmless;
}

static cell_range_t harmful_when_idle(target_t *target, play_t *idle, cell_range_t read)
{
    rom_t *rom = target->state;
    for (size_t i = 0; i < MIN(rom->harm_count, HARM_MEMO_SIZE); i++)
        if (rom->harm[i].read.first == read.first && rom->harm[i].read.count == read.count)
            return rom->harm[i].harmful;
    cell_range_t range = {0};
    if (harms(target, idle, read.first, read.count)) {
        uint32_t skipped = harmless_at_end(target, idle, read, true);
        range = (cell_range_t){(uint16_t)(read.first + skipped), (uint16_t)(read.count - skipped)};
        range.count = (uint16_t)(range.count - harmless_at_end(target, idle, range, false));
    }
    size_t slot = rom->harm_count++ % HARM_MEMO_SIZE;
    rom->harm[slot].read = read;
    rom->harm[slot].harmful = range;
    return range;
}

static cell_range_t idle_range(target_t *target, play_t *idle, uint32_t cell)
{
    rom_t *rom = target->state;
    cell_range_t read = array_around(&rom->file.cartridge, rom->usual_reads, cell);
    if (read.count == 1)
        return read;
    cell_range_t harmful = harmful_when_idle(target, idle, read);
    if (range_has(harmful, cell))
        return harmful;
    /* It matters only in play, or only a little: its side of what is left over. */
    uint32_t first = read.first, end = first + read.count;
    if (harmful.count && cell < harmful.first)
        end = harmful.first;
    else if (harmful.count)
        first = (uint32_t)harmful.first + harmful.count;
    return (cell_range_t){(uint16_t)first, (uint16_t)(end - first)};
}

static cell_range_t range_around(target_t *target, const play_t *input, uint32_t cell)
{
    rom_t *rom = target->state;
    play_t *idle = allocated(malloc(sizeof *idle));
    if (!rom->usual_reads)
        rom->usual_reads = usual_reads(target, idle);
    play_reset(idle, rom->game.format, rom->game.frames);
    cell_range_t range;
    if (cell_reads_find(rom->usual_reads, cell)) {
        range = idle_range(target, idle, cell);
    } else {
        cell_reads_t *reads = game_collect_reads(&rom->game, input, 0, NULL);
        range = array_around(&rom->file.cartridge, reads, cell);
        free(reads);
    }
    free(idle);
    return range;
}

/* Adds the cause, and its name by symbol to `alias`. Gives whether it has such a name. */
static bool add_range(const rom_t *rom, cell_range_t range, verdict_t *verdict, char *alias)
{
    console_place_t place = place_of_cell(range.first);
    bool in_ram = place.region == REGION_RAM;
    unsigned first = in_ram ? place.address : place.offset;
    const char *memory = in_ram ? "ram" : "cartridge-ram";
    char cause[VERDICT_WORD_SIZE], symbol[SYMBOL_TEXT_SIZE];
    text_format(cause, sizeof cause, "%s:%04X", memory, first);
    if (range.count > 1)
        text_append(cause, sizeof cause, "-%04X", first + range.count - 1);
    verdict_add_cause(verdict, cause);
    bool named = symbols_name(&rom->symbols, place, symbol);
    text_append(alias, VERDICT_ID_SIZE, "%s%s:%s", *alias ? "+" : "", memory, symbol);
    return named;
}

void rom_name_parts(target_t *target, const void *input, size_t row, verdict_t *verdict,
                    parts_t *group)
{
    char alias[VERDICT_ID_SIZE];
    text_format(alias, sizeof alias, "%s", verdict->id);
    bool named = true;
    for (size_t i = 0; i < verdict->part_count; i++) {
        if (parts_has(group, verdict->parts[i]))
            continue;
        cell_range_t range = range_around(target, input, verdict->parts[i]);
        /* Bytes that are all needed at once, as a signature's are, are listed singly. */
        size_t needed = 0;
        for (size_t other = 0; other < verdict->part_count; other++)
            needed += range_has(range, verdict->parts[other]);
        if (needed == range.count && verdict->part_count <= VERDICT_MAX_CAUSES / 3)
            range = (cell_range_t){(uint16_t)verdict->parts[i], 1};
        named &= add_range(target->state, range, verdict, alias);
        for (uint32_t cell = range.first; range_has(range, cell); cell++)
            parts_add(group, cell);
    }
    for (size_t later = row + 1; later < target->switch_count; later++)
        if (verdict->switches & QUIRK_BIT(later))
            text_append(alias, sizeof alias, "+%s", target->switches[later].name);
    text_format(verdict->alias, sizeof verdict->alias, "%s", named ? alias : "");
}
