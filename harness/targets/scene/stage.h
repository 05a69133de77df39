/* Plays a scene on two machines and finds where they first part. */
#ifndef HARNESS_TARGETS_SCENE_STAGE_H
#define HARNESS_TARGETS_SCENE_STAGE_H

#include "harness/core/target.h"
#include "harness/targets/scene/player.h"

/* The state of a scene target. */
typedef struct stage stage_t;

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
} symptom_t;

typedef struct {
    symptom_t symptom;
    int frame, line;
    int place;          /* the x of a pixel, or the cycle of a reading */
    uint32_t values[2]; /* each side's height, colour, byte, events or interrupt level */
} parting_t;

stage_t *stage_new(const scene_machine_t machines[2], bool pal);
bool stage_takes_one_name(const target_t *target, problem_t *problem);
/* Gives side B of an open scene target other chip functions, which must outlive it. */
void stage_replace_side_b(target_t *target, const scene_chip_t *chip);

/* For a kind's table. */
void stage_close(target_t *target);
difference_t stage_compare(target_t *target, const void *input, const trial_t *trial);
void stage_describe(target_t *target, const void *input, const verdict_t *verdict, story_t *story);

parting_t stage_parting(stage_t *stage, const scene_t *scene, const trial_t *trial);
/* One side's chip, as a line of the last scene compared starts. */
void stage_chip_at(const stage_t *stage, int side, int frame, int line, vdp_t *vdp);

#endif
