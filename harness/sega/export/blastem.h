/* Runs a cartridge on BlastEm, whose Master System is a Genesis in Mode 4. Headless, its debugger
   shows RAM; there is no picture and no joypad. */
#ifndef HARNESS_SEGA_EXPORT_BLASTEM_H
#define HARNESS_SEGA_EXPORT_BLASTEM_H

#include "harness/base/problem.h"

typedef struct {
    const uint8_t *rom;
    size_t rom_size;
    bool pal;
    int most_frames;
    uint16_t stop_address;
    int stop_count;        /* it stops on reaching that address this many times */
    const uint16_t *cells; /* the bytes of RAM to read there, as offsets from $C000 */
    size_t cell_count;
} blastem_run_t;

/* Gives one value for each cell. */
bool blastem_run(const blastem_run_t *run, uint8_t *values, problem_t *problem);
/* Takes them from what its debugger printed. */
bool blastem_parse(const char *output, const blastem_run_t *run, uint8_t *values,
                   problem_t *problem);

#endif
