/* A cartridge: its ROM, and the mapper that decides which part of it the Z80 sees where. */
#ifndef MODELS_SEGA_CARTRIDGE_H
#define MODELS_SEGA_CARTRIDGE_H

#include <stdbool.h>
#include <stdint.h>

enum {
    CARTRIDGE_BANK_SIZE = 0x4000,
    CARTRIDGE_SLOTS = 3,
    CARTRIDGE_WINDOW = CARTRIDGE_SLOTS * CARTRIDGE_BANK_SIZE,
    CARTRIDGE_MAX_SIZE = 256 * CARTRIDGE_BANK_SIZE, /* a bank number is one byte */
    CARTRIDGE_RAM_SIZE = 0x8000,
    CARTRIDGE_RAM_ADDRESS = 0x8000,
    SEGA_MAPPER_ADDRESS = 0xFFFC,
};

typedef enum { MAPPER_SEGA, MAPPER_CODEMASTERS, MAPPER_NONE, MAPPER_COUNT } mapper_t;

/* The ROM is borrowed: it must outlive every console that it is put in, and their copies.
   Any size from 1 byte will do, and the rest of the last bank reads as $FF. */
typedef struct {
    const uint8_t *rom;
    uint32_t size;
    mapper_t mapper;
} cartridge_t;

typedef struct {
    uint8_t banks[CARTRIDGE_SLOTS];
    uint8_t control; /* Sega: $FFFC. Codemasters: bit 7 of the last write to $4000. */
    bool paged;      /* a bank beyond the first three has been chosen */
} mapper_state_t;

typedef struct {
    bool is_ram;
    uint32_t offset; /* in the ROM, where it may be past the end, or in cartridge RAM */
} cartridge_place_t;

/* Where other makers' cartridges have their bank registers. */
enum {
    FOREIGN_MSX = 1,    /* $0000-$0003 */
    FOREIGN_SLOTS = 2,  /* $4000 and $8000, as Codemasters */
    FOREIGN_KOREAN = 4, /* $A000, or $2000 and $6000 */
    FOREIGN_4_PAK = 8,  /* $3FFE, $7FFF and $BFFF */
};

mapper_state_t mapper_reset(const cartridge_t *cartridge);
/* For an address below CARTRIDGE_WINDOW. Each aligned KiB is contiguous. */
cartridge_place_t mapper_locate(const cartridge_t *cartridge, const mapper_state_t *mapper,
                                uint16_t address);
/* Shows the mapper a write to any address. Returns a bit for each slot that it changed. */
unsigned mapper_write(const cartridge_t *cartridge, mapper_state_t *mapper, uint16_t address,
                      uint8_t value);
/* For a write to ROM that this mapper ignored: the FOREIGN_ kind that it would suit, or 0. */
unsigned mapper_foreign_kind(const cartridge_t *cartridge, const mapper_state_t *mapper,
                             uint16_t address, uint8_t value);

#endif
