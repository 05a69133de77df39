/* The screen on which a scene cartridge shows its readings and its verdict. */
#ifndef HARNESS_SEGA_EXPORT_PANEL_H
#define HARNESS_SEGA_EXPORT_PANEL_H

#include "harness/sega/export/scene_cartridge.h"

enum { PANEL_MAX_ROWS = 11 };

/* Its value is the OR of a run of bytes in RAM, masked. */
typedef struct {
    char label[32];
    int cell, length;
    uint8_t mask, expected[2];
} panel_row_t;

typedef struct {
    const char *title, *sides[2];
    bool pictures_differ;

    size_t row_count;
    panel_row_t rows[PANEL_MAX_ROWS];
    bool tells_apart; /* if so, the sides differ in every row */
} panel_t;

/* Chooses rows from the RAM that each side leaves. They are the coarsest that tell the sides apart,
   so that a flag which rises a line late does not spoil the verdict. */
void panel_choose_rows(panel_t *panel, const scene_cartridge_t *cartridge, const script_t *script,
                       const uint8_t *const rams[2]);
void panel_write(const panel_t *panel, scene_cartridge_t *cartridge);
void panel_write_blank(scene_cartridge_t *cartridge);

#endif
