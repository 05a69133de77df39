/* The symbols and the DWARF line table of an ELF file for any processor, read with elfutils. */
#ifndef HARNESS_SOURCE_ELF_H
#define HARNESS_SOURCE_ELF_H

#include "harness/source/source_map.h"

bool elf_has_signature(const uint8_t *bytes, size_t size);
/* Adds to a map, with the file's own addresses, and does not finish it. */
bool elf_read(const char *origin, const uint8_t *bytes, size_t size, source_map_t *map,
              problem_t *problem);

/* The lowest section of code: where it lies in the file, and its address. All zero for none. */
typedef struct {
    size_t offset, size;
    uint32_t address;
} elf_code_t;
elf_code_t elf_first_code(const uint8_t *bytes, size_t size);

#endif
