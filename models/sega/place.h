/* Places in a console's memory. */
#ifndef MODELS_SEGA_PLACE_H
#define MODELS_SEGA_PLACE_H

#include <stdint.h>

enum { CONSOLE_RAM_ADDRESS = 0xC000, CONSOLE_RAM_SIZE = 0x2000 };

typedef enum { REGION_ROM, REGION_RAM, REGION_CARTRIDGE_RAM, REGION_NOTHING } region_t;

/* An address, and what was there at the time. */
typedef struct {
    uint16_t address;
    uint8_t region;  /* a region_t */
    uint8_t bank;    /* of 16 KiB, within the region */
    uint32_t offset; /* within the region */
} console_place_t;

#endif
