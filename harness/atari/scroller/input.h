/* Plays as a target's inputs: made up, mutated, stored and shrunk. These fill input_format_t. */
#ifndef HARNESS_ATARI_SCROLLER_INPUT_H
#define HARNESS_ATARI_SCROLLER_INPUT_H

#include "harness/core/target.h"
#include "models/scroll/play.h"

enum {
    ENCODED_ACTOR_SIZE = 15,
    ENCODED_EDIT_SIZE = 6,
    ENCODED_PLAY_SIZE = 10 + TWINBEAM_MAX_SPRITES * ENCODED_ACTOR_SIZE +
                        PLAY_MAX_EDITS * ENCODED_EDIT_SIZE + 2 * PLAY_MAX_FRAMES,
};

void scroll_play_generate(const target_t *target, rng_t *rng, uint64_t index, void *input);
void scroll_play_mutate(const target_t *target, rng_t *rng, const void *donor, void *input);

void scroll_play_encode(const target_t *target, const void *input, writer_t *writer);
void scroll_play_decode(const target_t *target, reader_t *reader, void *input);
json_t *scroll_play_to_json(const target_t *target, const void *input);
void scroll_play_from_json(const target_t *target, fields_t *fields, void *input);
/* Takes any play that some engine allows, and keeps it to this one's limits. */
void scroll_play_from_json_cut_down(const target_t *target, fields_t *fields, void *input);

measure_t scroll_play_measure(const target_t *target, const void *input);
uint64_t scroll_play_signature(const target_t *target, const void *input);
extern const shrink_pass_t scroll_play_passes[];

/* Changes the length of the play. Whoever lived to its end still does, and in new frames the
   camera stands still. */
void scroll_play_resize(scroll_play_t *play, int frame_count);
/* Deletes `count` frames from frame `first` on. Actors and edits keep their places in the world.
   The play then needs normalising. */
void scroll_play_remove_frames(scroll_play_t *play, const rules_t *rules, int first, int count);
/* Moves the camera, and all that it sees, through the world. */
void scroll_play_translate(scroll_play_t *play, point_t offset);

#endif
