/* The headers that may come with a Master System ROM. None has to be there, or to be right. */
#ifndef HARNESS_SEGA_FORMATS_ROM_HEADER_H
#define HARNESS_SEGA_FORMATS_ROM_HEADER_H

#include "harness/sega/formats/rom_file.h"

/* What "TMR SEGA" is followed by. All zero if it is nowhere. */
typedef struct {
    bool for_game_gear;
    size_t declared_size; /* 0 for a code that means nothing */
    bool checksum_blank;
    bool checksum_right; /* for the BIOS, or for all of a file that is shorter than declared */
} sega_header_t;

sega_header_t rom_sega_header(const uint8_t *image, size_t size);
/* Leaves an image that has no header as it is. */
void rom_fix_checksum(uint8_t *image, size_t size, mapper_t mapper);
bool rom_has_codemasters_header(const uint8_t *image, size_t size);
bool rom_has_mega_drive_header(const uint8_t *image, size_t size);
/* How many bytes a copier put before the image: 512 or 0. */
size_t rom_copier_header_size(const uint8_t *bytes, size_t size);
/* Fills in the title, the author and the version. */
void rom_read_sdsc_header(rom_file_t *rom);

#endif
