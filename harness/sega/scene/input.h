/* Scenes as inputs. */
#ifndef HARNESS_SEGA_SCENE_INPUT_H
#define HARNESS_SEGA_SCENE_INPUT_H

#include "harness/core/target.h"
#include "harness/sega/scene/player.h"

extern const input_format_t scene_input;

/* That format with another generator. No field takes more room encoded than in memory. */
#define SCENE_INPUT(generator)                                                                     \
    .generate = (generator), .size = sizeof(scene_t), .max_encoded_size = sizeof(scene_t),         \
    .mutate = scene_mutate, .encode = scene_encode, .decode = scene_decode,                        \
    .to_json = scene_to_json, .from_json = scene_from_json, .operation_name = "operations",        \
    .measure = scene_measure, .passes = scene_passes, .trigger = scene_trigger,                    \
    .signature = scene_signature

/* All that these functions need of a target is its "pal" setting. */
static inline bool scene_target_is_pal(const target_t *target)
{
    return json_is_true(json_object_get(target->settings, "pal"));
}

static inline int scene_target_lines(const target_t *target)
{
    return scene_target_is_pal(target) ? VDP_LINES_PAL : VDP_LINES_NTSC;
}

void scene_generate(const target_t *target, rng_t *rng, uint64_t index, void *input);
void scene_mutate(const target_t *target, rng_t *rng, const void *donor, void *input);
void scene_encode(const target_t *target, const void *input, writer_t *writer);
void scene_decode(const target_t *target, reader_t *reader, void *input);
json_t *scene_to_json(const target_t *target, const void *input);
void scene_from_json(const target_t *target, fields_t *fields, void *input);
measure_t scene_measure(const target_t *target, const void *input);
bool scene_trigger(const target_t *target, const void *input, char *name, size_t size);
uint64_t scene_signature(const target_t *target, const void *input);
extern const shrink_pass_t scene_passes[];

#endif
