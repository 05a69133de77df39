#include "models/sega/cartridge.h"

enum {
    SEGA_FIXED_SIZE = 0x400, /* keeps the interrupt vectors in place */
    SEGA_RAM_ON = 0x08,
    SEGA_RAM_BANK = 0x04,
    CODEMASTERS_RAM_ON = 0x80,
    CODEMASTERS_RAM_ADDRESS = 0xA000,
    RAM_SLOT = 2,
};

static uint32_t bank_count(const cartridge_t *cartridge)
{
    return (cartridge->size + CARTRIDGE_BANK_SIZE - 1) / CARTRIDGE_BANK_SIZE;
}

static unsigned choose_bank(const cartridge_t *cartridge, mapper_state_t *mapper, int slot,
                            uint8_t number)
{
    uint8_t bank = (uint8_t)(number % bank_count(cartridge));
    unsigned changed = (unsigned)(bank != mapper->banks[slot]) << slot;
    mapper->banks[slot] = bank;
    mapper->paged |= bank >= CARTRIDGE_SLOTS;
    return changed;
}

static unsigned choose_ram(mapper_state_t *mapper, uint8_t control)
{
    unsigned changed = (unsigned)(control != mapper->control) << RAM_SLOT;
    mapper->control = control;
    return changed;
}

mapper_state_t mapper_reset(const cartridge_t *cartridge)
{
    if (cartridge->mapper == MAPPER_NONE)
        return (mapper_state_t){.banks = {0, 1, 2}};
    mapper_state_t mapper = {0};
    choose_bank(cartridge, &mapper, 1, 1);
    choose_bank(cartridge, &mapper, 2, cartridge->mapper == MAPPER_CODEMASTERS ? 0 : 2);
    return mapper;
}

cartridge_place_t mapper_locate(const cartridge_t *cartridge, const mapper_state_t *mapper,
                                uint16_t address)
{
    uint32_t slot = address / CARTRIDGE_BANK_SIZE, within = address % CARTRIDGE_BANK_SIZE;
    if (cartridge->mapper == MAPPER_SEGA) {
        if (address < SEGA_FIXED_SIZE)
            return (cartridge_place_t){false, address};
        if (slot == RAM_SLOT && mapper->control & SEGA_RAM_ON)
            return (cartridge_place_t){
                true, (mapper->control & SEGA_RAM_BANK ? CARTRIDGE_BANK_SIZE : 0) + within};
    } else if (mapper->control & CODEMASTERS_RAM_ON && address >= CODEMASTERS_RAM_ADDRESS) {
        return (cartridge_place_t){true, (uint32_t)address - CODEMASTERS_RAM_ADDRESS};
    }
    return (cartridge_place_t){false, mapper->banks[slot] * CARTRIDGE_BANK_SIZE + within};
}

static unsigned write_sega(const cartridge_t *cartridge, mapper_state_t *mapper, uint16_t address,
                           uint8_t value)
{
    if (address < SEGA_MAPPER_ADDRESS)
        return 0;
    if (address == SEGA_MAPPER_ADDRESS)
        return choose_ram(mapper, value & (SEGA_RAM_ON | SEGA_RAM_BANK));
    return choose_bank(cartridge, mapper, address - SEGA_MAPPER_ADDRESS - 1, value);
}

static unsigned write_codemasters(const cartridge_t *cartridge, mapper_state_t *mapper,
                                  uint16_t address, uint8_t value)
{
    int slot = address / CARTRIDGE_BANK_SIZE;
    if (address % CARTRIDGE_BANK_SIZE != 0 || slot >= CARTRIDGE_SLOTS)
        return 0;
    if (slot != 1)
        return choose_bank(cartridge, mapper, slot, value);
    return choose_ram(mapper, value & CODEMASTERS_RAM_ON) |
           choose_bank(cartridge, mapper, slot, value & (uint8_t)~CODEMASTERS_RAM_ON);
}

unsigned mapper_write(const cartridge_t *cartridge, mapper_state_t *mapper, uint16_t address,
                      uint8_t value)
{
    switch (cartridge->mapper) {
    case MAPPER_SEGA:
        return write_sega(cartridge, mapper, address, value);
    case MAPPER_CODEMASTERS:
        return write_codemasters(cartridge, mapper, address, value);
    default:
        return 0;
    }
}

/* Games also write to ROM by mistake. So it counts only while part of the ROM has stayed out of
   reach, and only if the value could name a bank, even one of 8 KiB. */
unsigned mapper_foreign_kind(const cartridge_t *cartridge, const mapper_state_t *mapper,
                             uint16_t address, uint8_t value)
{
    if (cartridge->size <= CARTRIDGE_WINDOW || mapper->paged || value == 0 ||
        value >= 2 * bank_count(cartridge))
        return 0;
    if (address == 0x3FFE || address == 0x7FFF || address == 0xBFFF)
        return FOREIGN_4_PAK;
    if (address % 0x4000 == 0x2000)
        return FOREIGN_KOREAN;
    if (cartridge->mapper == MAPPER_CODEMASTERS && address % CARTRIDGE_BANK_SIZE == 0)
        return 0;
    if (address <= 3)
        return FOREIGN_MSX;
    return address % CARTRIDGE_BANK_SIZE == 0 ? FOREIGN_SLOTS : 0;
}
