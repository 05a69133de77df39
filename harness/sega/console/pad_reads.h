/* A game that knows Mega Drive pads drives TH low on purpose. It then takes longer or says which
   pad it has found, and so differs with such a pad without misreading it. */
#ifndef HARNESS_SEGA_CONSOLE_PAD_READS_H
#define HARNESS_SEGA_CONSOLE_PAD_READS_H

#include "harness/sega/console/rom.h"

/* For a verdict of one of the pad twins. */
bool pad_is_misread(target_t *target, const play_t *play, const verdict_t *verdict);

#endif
