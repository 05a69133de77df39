/* A scene as the chip meets it: memory, registers, and port accesses at exact times. */
#ifndef HARNESS_SEGA_SCENE_SCRIPT_H
#define HARNESS_SEGA_SCENE_SCRIPT_H

#include "harness/sega/scene/scene.h"

enum { SCRIPT_MAX_ACCESSES = 3 * SCENE_MAX_OPERATIONS };

typedef enum {
    ACCESS_WRITE_CONTROL,
    ACCESS_WRITE_DATA,
    ACCESS_READ_DATA,
    ACCESS_READ_STATUS,
    ACCESS_READ_V_COUNTER,
    ACCESS_READ_INTERRUPT, /* reads 1 or 0, and touches no port */
} script_access_kind_t;

typedef struct {
    uint16_t line;
    uint8_t frame; /* from 0 */
    uint8_t cycle, kind, value;
} access_t;

/* Before frame 1, with memory loaded, the registers are written in order; then come the commands
   $0000 and $4000, which leave the read buffer holding VRAM's first byte and the address at 0.
   Line -1 then passes. On it and on every later line, the status is read at SCENE_STATUS_CYCLE. */
typedef struct {
    bool pal;
    int frames;
    uint8_t regs[VDP_REGISTERS];
    uint8_t cram[VDP_CRAM_SIZE];
    uint8_t vram[VDP_VRAM_SIZE];
    size_t access_count;
    access_t accesses[SCRIPT_MAX_ACCESSES]; /* in order of time */
} script_t;

static inline int script_lines_per_frame(const script_t *script)
{
    return script->pal ? VDP_LINES_PAL : VDP_LINES_NTSC;
}

void script_from_scene(script_t *script, const scene_t *scene, bool pal);

#endif
