/* An engine's own tiles, map, images and palette. */
#ifndef HARNESS_ATARI_SCROLLER_ART_H
#define HARNESS_ATARI_SCROLLER_ART_H

#include <stddef.h>

#include "models/scroll/rules.h"

/* Copies them into a zeroed art_t; or gives false, and says in `error` what is wrong with them. */
bool art_copy(art_t *art, const twinbeam_level_t *level, char *error, size_t size);
/* Plays with them, and takes the level's size and the sprites' sizes from them. */
void art_apply(const art_t *art, rules_t *rules);

#endif
