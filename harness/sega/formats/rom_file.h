/* A Master System ROM, from a file in any of the forms that people keep them in. */
#ifndef HARNESS_SEGA_FORMATS_ROM_FILE_H
#define HARNESS_SEGA_FORMATS_ROM_FILE_H

#include "harness/base/fields.h"
#include "models/sega/cartridge.h"

/* A zip may also hold manuals and scans. The ROM itself is limited to CARTRIDGE_MAX_SIZE. */
enum { ROM_MAX_ZIP_SIZE = 64 << 20, ROM_TEXT_SIZE = 64 };

/* Asks for the mapper to be worked out. Naming one also overrules every guess that the file is
   truncated or made for another machine. */
#define MAPPER_AUTO MAPPER_COUNT

/* The option that rom_mapper_setting() reads. */
/* clang-format off */
#define ROM_MAPPER_OPTION \
    {"mapper", OPTION_TEXT, "NAME", "sega, codemasters or none, in place of what the ROM suggests"}
/* clang-format on */

typedef struct {
    cartridge_t cartridge; /* of `image`, padded with $FF to a whole KiB */
    uint8_t *image;        /* unzipped, and without a copier's header */
    size_t size;           /* before padding */
    uint64_t hash;         /* XXH3 of those bytes: the same for every form of the file */
    uint32_t crc32;        /* of the same, as ROM catalogues give it */
    size_t copier_header;  /* how many bytes came before the image */
    /* From an SDSC header, made safe to print; or empty. */
    char title[ROM_TEXT_SIZE], author[ROM_TEXT_SIZE], version[8];
} rom_file_t;

mapper_t rom_mapper_setting(fields_t *settings);
const char *rom_mapper_name(mapper_t mapper);

/* On failure there is nothing to free, though freeing does no harm. */
bool rom_file_load(const char *path, mapper_t mapper, rom_file_t *rom, problem_t *problem);
/* `origin` is the file's name. */
bool rom_file_parse(const char *origin, const uint8_t *bytes, size_t size, mapper_t mapper,
                    rom_file_t *rom, problem_t *problem);
void rom_file_free(rom_file_t *rom);

#endif
