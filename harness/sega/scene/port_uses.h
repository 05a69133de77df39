/* What a script's port accesses amount to, by the protocol alone. Guidance looks for new orders of
   port uses, and the most unusual port use that a shrunk scene still needs names its group. */
#ifndef HARNESS_SEGA_SCENE_PORT_USES_H
#define HARNESS_SEGA_SCENE_PORT_USES_H

#include "harness/sega/scene/script.h"

/* The most unusual first. */
typedef enum {
    PORT_USE_HALF_COMMAND,
    PORT_USE_ADDRESS_WRAP,
    PORT_USE_WRITE_AFTER_REGISTER,
    PORT_USE_READ_AFTER_REGISTER,
    PORT_USE_WRITE_AFTER_READ_COMMAND,
    PORT_USE_READ_AFTER_CRAM_COMMAND,
    PORT_USE_CRAM_MIRROR,
    PORT_USE_NO_SUCH_REGISTER,
    PORT_USE_REGISTER, /* plus its number */
    PORT_USE_WRITE_SPRITE_Y = PORT_USE_REGISTER + VDP_REGISTERS,
    PORT_USE_WRITE_SPRITE_PAIR,
    PORT_USE_WRITE_NAME,
    PORT_USE_WRITE_TILE,
    PORT_USE_WRITE_CRAM,
    PORT_USE_READ_DATA,
    PORT_USE_READ_STATUS,
    PORT_USE_READ_V_COUNTER,
    PORT_USE_COUNT,
} port_use_t;

/* Bit n stands for port use n. */
typedef uint32_t port_use_set_t;

typedef struct {
    port_use_set_t done;
    port_use_set_t in_picture; /* those done while a picture is being drawn */
    port_use_set_t
        before[PORT_USE_COUNT]; /* for each port use, those done earlier in a frame that has it */
} port_uses_t;

port_uses_t script_port_uses(const script_t *script);
/* Of a port use before PORT_USE_REGISTER. */
const char *port_use_name(port_use_t use);

#endif
