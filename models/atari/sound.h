/* The YM2149, and the STe's DMA sound and Microwire, as far as a program can read them back or time
   itself by them. No sound is made. */
#ifndef MODELS_ATARI_SOUND_H
#define MODELS_ATARI_SOUND_H

#include "models/atari/mfp.h"

enum {
    YM_SELECT = 0xFF8800, /* and read */
    YM_WRITE = 0xFF8802,
    YM_PORT_A = 14,
    ST_SOUND_CONTROL = 0xFF8901,
    ST_MICROWIRE_DATA = 0xFF8922,
    ST_MICROWIRE_MASK = 0xFF8924,
};

typedef struct {
    uint8_t registers[16], selected, readable;
} ym_t;

typedef struct {
    uint8_t control, mode;
    uint32_t start, end;
    uint32_t pass_start, pass_size; /* latched */
    int64_t pass_began;
    int64_t due_at; /* when the pass ends */
    uint16_t microwire_data, microwire_mask;
    int64_t microwire_done;
} st_sound_t;

void ym_select(ym_t *ym, uint8_t number);
void ym_write(ym_t *ym, uint8_t value);

void st_sound_reset(st_sound_t *sound);
void st_sound_catch_up(st_sound_t *sound, mfp_t *mfp, int64_t now);
/* From $FF8900 to $FF893F. */
uint8_t st_sound_read(const st_sound_t *sound, uint32_t address, int64_t now);
void st_sound_write(st_sound_t *sound, mfp_t *mfp, uint32_t address, uint8_t value, int64_t now);

#endif
