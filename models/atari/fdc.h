/* The WD1772 floppy controller and its DMA chip, for programs with loaders of their own. Whole
   sectors arrive at the drive's data rate, but the disk need not first turn to them. */
#ifndef MODELS_ATARI_FDC_H
#define MODELS_ATARI_FDC_H

#include <stdbool.h>
#include <stdint.h>

enum { FDC_MODE = 0xFF8606, FDC_ADDRESS = 0xFF8609 };

typedef struct computer computer_t;

typedef struct {
    uint16_t mode, sector_count;
    uint32_t address;
    uint8_t command, status, track, sector, data;
    uint8_t head_track;
    bool steps_out;
    int64_t due_at; /* when the command's next step is done */
} fdc_t;

uint16_t fdc_read(computer_t *st, uint32_t address);
void fdc_write(computer_t *st, uint32_t address, uint16_t value);
void fdc_catch_up(computer_t *st);

#endif
