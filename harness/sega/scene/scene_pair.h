/* Plays a scene on two machines and finds where they first part. */
#ifndef HARNESS_SEGA_SCENE_SCENE_PAIR_H
#define HARNESS_SEGA_SCENE_SCENE_PAIR_H

#include "harness/sega/scene/recording.h"

/* The state of a scene target. */
typedef struct scenes scene_pair_t;

scene_pair_t *scene_pair_new(const scene_machine_t machines[2], bool pal);
bool scene_pair_takes_one_name(const target_t *target, problem_t *problem);
/* Gives side B of an open scene target other chip functions, which must outlive it. */
void scene_pair_replace_side_b(target_t *target, const scene_chip_t *chip);

/* For a kind's table. */
void scene_pair_close(target_t *target);
difference_t scene_pair_compare(target_t *target, const void *input, const trial_t *trial);
void scene_pair_describe(target_t *target, const void *input, const verdict_t *verdict,
                         story_t *story);

#endif
