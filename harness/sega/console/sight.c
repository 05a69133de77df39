#include "harness/sega/console/sight.h"

#include "harness/base/hash.h"
#include "harness/base/memory.h"
#include "harness/sega/console/console_machine.h"
#include "harness/sega/console/wild_jump.h"

enum { BANDS = 4, ROWS_A_BAND = 5, FIRST_ROW = 5, COLUMNS_A_SAMPLE = 4, BACKGROUND_COLOURS = 16 };

/* A status bar is most often in the top or bottom rows, which are left out. A row is sampled, so
   that it changes with every few columns that scroll in, and with few animations. */
void console_look(const machine_t *machine, sight_t *sight)
{
    const console_t *console = &((const console_machine_t *)machine)->console;
    const vdp_t *vdp = &console->vdp;
    sight->crashed = console->signs & WILD_SIGNS;
    const int names = vdp_name_table(vdp->regs, vdp->height);
    uint64_t map = 0;
    for (int band = 0; band < BANDS; band++) {
        uint16_t entries[NAME_ROW_SIZE / 2 / COLUMNS_A_SAMPLE];
        const int row = names + (FIRST_ROW + band * ROWS_A_BAND) * NAME_ROW_SIZE;
        for (int i = 0; i < NAME_ROW_SIZE / 2 / COLUMNS_A_SAMPLE; i++)
            entries[i] = vdp_name_entry(vdp->vram, row, i * COLUMNS_A_SAMPLE + band);
        sight->scenery[band] = hash_bytes(entries, sizeof entries);
        map += sight->scenery[band];
    }
    sight->consulted = vdp->quirks.consulted;
    sight->is_blank = !(vdp->regs[REG_MODE1] & MODE1_DISPLAY);
    sight->scroll[0] = vdp->regs[REG_SCROLL_X];
    sight->scroll[1] = vdp->regs[REG_SCROLL_Y];
    const int camera[] = {vdp->regs[REG_SCROLL_X] / 32, vdp->regs[REG_SCROLL_Y] / 32};
    sight->scenery[BANDS] = hash_bytes(vdp->cram, BACKGROUND_COLOURS);
    sight->scenery[BANDS + 1] = hash_more(map + sight->scenery[BANDS], camera, sizeof camera);
}

/* LD with an address or a word, JP and CALL. An address in RAM ends like a conditional call. */
static bool takes_a_word(uint8_t opcode)
{
    return (opcode & 0xCF) == 0x01 || (opcode & 0xE7) == 0x22 || (opcode & 0xC7) == 0x43 ||
           opcode == 0xC3 || opcode == 0xCD;
}

/* Symbols do not tell code from data, so a function is a label that is called from a bank in which
   some code ran. Gives a flag for each address. */
static bool *find_called(const cartridge_t *cartridge, const uint8_t *executed, bool *has_code)
{
    enum { CALL = 0xCD };
    bool *called = allocate(UINT16_MAX + 1, sizeof *called);
    for (size_t at = 0; at < cartridge->size; at++)
        has_code[at / CARTRIDGE_BANK_SIZE] |= executed[at];
    for (size_t at = 0; at + 2 < cartridge->size; at++) {
        const uint8_t *bytes = cartridge->rom + at;
        const bool is_conditional = (bytes[0] & 0xC7) == 0xC4 && executed[at] && at >= 2 &&
                                    !takes_a_word(bytes[-1]) && !takes_a_word(bytes[-2]);
        if (((bytes[0] == CALL && !executed[at]) || is_conditional) &&
            has_code[at / CARTRIDGE_BANK_SIZE])
            called[bytes[1] | bytes[2] << 8] = true;
    }
    return called;
}

json_t *console_list_unrun(const machine_t *machine, const uint8_t *executed)
{
    const console_machine_t *own = (const console_machine_t *)machine;
    if (!own->symbols || !source_map_has_names(own->symbols))
        return NULL;
    bool has_code[CARTRIDGE_MAX_SIZE / CARTRIDGE_BANK_SIZE] = {0};
    bool *called = find_called(&own->cartridge, executed, has_code);
    json_t *names = json_array();
    for (size_t i = 0; i < own->symbols->name_count; i++) {
        const source_name_t *name = &own->symbols->names[i];
        const uint32_t at = name->address, in_bank = at % CARTRIDGE_BANK_SIZE;
        /* Two underscores mark the compiler's own routines, such as __div8. */
        if (!name->text || text_starts_with(name->text, "__") || at >= own->cartridge.size ||
            executed[at] || source_map_name(own->symbols, at) != name)
            continue;
        const bool is_banked = at >= 2 * CARTRIDGE_BANK_SIZE;
        if (is_banked
                ? has_code[at / CARTRIDGE_BANK_SIZE] && (called[CARTRIDGE_BANK_SIZE + in_bank] ||
                                                         called[2 * CARTRIDGE_BANK_SIZE + in_bank])
                : called[at])
            json_array_append_new(names, text_json(name->text));
    }
    free(called);
    return names;
}
