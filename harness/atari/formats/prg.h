/* Atari executables: the header, and the symbol table in DRI, GST, GNU a.out or mintelf form. */
#ifndef HARNESS_ATARI_FORMATS_PRG_H
#define HARNESS_ATARI_FORMATS_PRG_H

#include "harness/base/problem.h"

enum { PRG_MAGIC = 0x601A, PRG_HEADER_SIZE = 28, PRG_NAME_SIZE = 128 };

typedef enum { PRG_DRI, PRG_AOUT, PRG_ELF } prg_symbol_format_t;

/* Points into the bytes that were parsed. */
typedef struct {
    uint32_t text_size, data_size, bss_size;
    bool fast_load; /* TOS leaves the free RAM as it is */
    prg_symbol_format_t format;
    const uint8_t *symbols, *strings; /* a DRI table has no strings */
    size_t symbols_size, strings_size;
    size_t elf_header; /* its offset in a mintelf file */
    bool by_section;   /* data and bss symbols count from their own section, not from the text */
} prg_t;

typedef struct {
    char name[PRG_NAME_SIZE];
    bool clipped;    /* the name fills its field, so the source's may be longer */
    uint32_t offset; /* from the start of the text */
} prg_symbol_t;

/* `origin` names the file in messages. */
bool prg_parse(prg_t *prg, const uint8_t *bytes, size_t size, const char *origin,
               problem_t *problem);
/* Text, data and bss together. */
uint32_t prg_memory_size(const prg_t *prg);
/* Also finds the name with a C compiler's underscore, or as the table has clipped it. */
bool prg_find_symbol(const prg_t *prg, const char *name, uint32_t *offset);
/* The last symbol at or before an offset. */
bool prg_symbol_before(const prg_t *prg, uint32_t offset, prg_symbol_t *symbol);
void prg_each_symbol(const prg_t *prg, void (*take)(void *context, const prg_symbol_t *symbol),
                     void *context);

#endif
