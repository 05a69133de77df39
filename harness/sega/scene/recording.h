/* All that one side showed of a scene, and where two such recordings first part. */
#ifndef HARNESS_SEGA_SCENE_RECORDING_H
#define HARNESS_SEGA_SCENE_RECORDING_H

#include "harness/core/target.h"
#include "harness/sega/scene/player.h"

typedef struct {
    line_reading_t lines[VDP_LINES_PAL];
    int height;
    const uint8_t *pixels; /* an earlier frame's, if nothing changed */
    uint8_t own_pixels[VDP_MAX_HEIGHT * VDP_WIDTH];
} recorded_frame_t;

typedef struct {
    bool valid, counted;
    scene_machine_t machine;
    quirk_set_t consulted;
    uint8_t readings[SCRIPT_MAX_ACCESSES];
    recorded_frame_t frames[SCENE_MAX_FRAMES];
} recording_t;

/* In the order in which a line shows them. */
typedef enum {
    SYMPTOM_NONE,
    SYMPTOM_HEIGHT,
    SYMPTOM_PICTURE,
    SYMPTOM_DATA_READ,
    SYMPTOM_V_COUNTER,
    SYMPTOM_MODE,
    SYMPTOM_COLLISION,
    SYMPTOM_OVERFLOW,
    SYMPTOM_FRAME_FLAG,
    SYMPTOM_STATUS_BITS,
    SYMPTOM_INTERRUPT,
} scene_symptom_t;

typedef struct {
    scene_symptom_t symptom;
    int frame, line;
    int place;          /* the x of a pixel, or the cycle of a reading */
    uint32_t values[2]; /* each side's height, colour, byte, events or interrupt level */
} divergence_t;

divergence_t recordings_divergence(const script_t *script, recording_t *const sides[2]);
void recordings_show(int frames, recording_t *const sides[2], viewer_t *viewer);
void recording_features(const script_t *script, const recording_t *recording, uint8_t *features);
difference_t divergence_difference(const divergence_t *divergence, quirk_set_t consulted);
/* `machine` is side A, and `flipped` the switches that the trial changed on it. */
void divergence_tell(const target_t *target, const divergence_t *divergence, const script_t *script,
                     const scene_machine_t *machine, switches_t flipped, story_t *story);

#endif
