/* What a script's port accesses amount to, by the protocol alone. Guidance looks for new orders of
   deeds, and the most unusual deed that a shrunk scene still needs names its group. */
#ifndef HARNESS_TARGETS_SCENE_DEEDS_H
#define HARNESS_TARGETS_SCENE_DEEDS_H

#include "harness/targets/scene/script.h"

/* The most unusual first. */
typedef enum {
    DEED_HALF_COMMAND,
    DEED_ADDRESS_WRAP,
    DEED_WRITE_AFTER_REGISTER,
    DEED_READ_AFTER_REGISTER,
    DEED_WRITE_AFTER_READ_COMMAND,
    DEED_READ_AFTER_CRAM_COMMAND,
    DEED_CRAM_MIRROR,
    DEED_NO_SUCH_REGISTER,
    DEED_REGISTER, /* plus its number */
    DEED_WRITE_SPRITE_Y = DEED_REGISTER + VDP_REGISTERS,
    DEED_WRITE_SPRITE_PAIR,
    DEED_WRITE_NAME,
    DEED_WRITE_TILE,
    DEED_WRITE_CRAM,
    DEED_READ_DATA,
    DEED_READ_STATUS,
    DEED_READ_V_COUNTER,
    DEED_COUNT,
} deed_t;

/* Bit n stands for deed n. */
typedef uint32_t deed_set_t;

typedef struct {
    deed_set_t done;
    deed_set_t in_picture;         /* those done while a picture is being drawn */
    deed_set_t before[DEED_COUNT]; /* for each deed, those done earlier in a frame that has it */
} deeds_t;

deeds_t script_deeds(const script_t *script);
/* Of a deed before DEED_REGISTER. */
const char *deed_name(deed_t deed);

#endif
