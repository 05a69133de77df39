/* The check that an export Master System's BIOS (version 1.3) makes before it starts a cartridge.
   A Japanese console and the Power Base Converter make none. */
#ifndef MODELS_SEGA_BIOS_H
#define MODELS_SEGA_BIOS_H

#include "models/sega/cartridge.h"

/* "TMR SEGA", two spare bytes, the checksum, a product number, and the region and size codes. */
enum { HEADER_SPARE = 8, HEADER_CHECKSUM = 10, HEADER_CODES = 15, HEADER_SIZE = 16 };

/* The first that applies. */
typedef enum {
    BIOS_ACCEPTS,
    BIOS_NO_HEADER,
    BIOS_WRONG_REGION,
    BIOS_WRONG_SIZE_CODE,
    BIOS_WRONG_CHECKSUM,
} bios_answer_t;

typedef struct {
    bios_answer_t answer;
    /* Where in the ROM the header is, or should go. That can be past the end of a short ROM, which
       must then be padded with $FF. */
    uint32_t offset;
    uint8_t found[HEADER_SIZE];
    uint8_t right[HEADER_SIZE]; /* The nearest header that the BIOS accepts. */
    /* The size code of `right` covers more than the ROM has, so the checksum depends on the
       cartridge. It is for one that repeats its banks, and fills the last with $FF. */
    bool sums_past_end;
} bios_check_t;

bios_check_t bios_check(cartridge_t cartridge);
/* Completes "an export BIOS refuses it, because". */
const char *bios_reason(bios_answer_t answer);
/* How much of a ROM a header's size code stands for, in bytes; 0 if it is not a valid code. */
uint32_t bios_declared_size(const uint8_t header[HEADER_SIZE]);
/* Makes the checksum right for this header at this offset, if its size code is valid. A header
   that is part of its own sum may need other spare bytes too. */
void bios_fix_checksum(cartridge_t cartridge, uint32_t offset, uint8_t header[HEADER_SIZE]);

#endif
