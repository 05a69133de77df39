/* Plays a script on one video chip, and keeps what a program could have seen. */
#ifndef HARNESS_SEGA_SCENE_PLAYER_H
#define HARNESS_SEGA_SCENE_PLAYER_H

#include "harness/sega/scene/script.h"

/* The chip's functions, so that one side can be given others. */
typedef struct {
    void (*start_line)(vdp_t *vdp, vdp_frame_t *frame);
    void (*write_control)(vdp_t *vdp, uint8_t value, int cycle);
    void (*write_data)(vdp_t *vdp, uint8_t value, int cycle);
    uint8_t (*read_data)(vdp_t *vdp, int cycle);
    uint8_t (*read_status)(vdp_t *vdp, int cycle);
} scene_chip_t;

extern const scene_chip_t scene_model_chip;

typedef struct {
    const scene_chip_t *chip;
    quirk_set_t quirks;
    renderer_t renderer;
} scene_machine_t;

/* Taken at SCENE_STATUS_CYCLE. It has no padding, so that lines can be compared as bytes. */
typedef struct {
    uint32_t events;    /* as in vdp_t, since the scene began */
    uint16_t interrupt; /* the level of that line, before the status read */
    uint16_t status;
} line_reading_t;

typedef struct {
    const script_t *script;
    const scene_chip_t *chip;
    int frame; /* of the current line, from 0 */
    size_t next_access;
    uint8_t readings[SCRIPT_MAX_ACCESSES]; /* what each access so far has read; 0 for a write */
    vdp_t vdp;
} scene_player_t;

/* Leaves the chip at the end of line -1. The script must outlive the player. */
void scene_player_start(scene_player_t *player, const script_t *script,
                        const scene_machine_t *machine);
/* The frame may be null. */
void scene_player_play_frame(scene_player_t *player, vdp_frame_t *frame,
                             line_reading_t lines[VDP_LINES_PAL]);
/* Plays on, undrawn, and stops with this line just started. Frames count from 1. */
void scene_player_run_to(scene_player_t *player, int frame, int line);

#endif
