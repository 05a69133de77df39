/* Plays a scene on two machines and finds where they first part. */
#ifndef HARNESS_TARGETS_SCENE_STAGE_H
#define HARNESS_TARGETS_SCENE_STAGE_H

#include "harness/targets/scene/recording.h"

/* The state of a scene target. */
typedef struct stage stage_t;

stage_t *stage_new(const scene_machine_t machines[2], bool pal);
bool stage_takes_one_name(const target_t *target, problem_t *problem);
/* Gives side B of an open scene target other chip functions, which must outlive it. */
void stage_replace_side_b(target_t *target, const scene_chip_t *chip);

/* For a kind's table. */
void stage_close(target_t *target);
difference_t stage_compare(target_t *target, const void *input, const trial_t *trial);
void stage_describe(target_t *target, const void *input, const verdict_t *verdict, story_t *story);

#endif
