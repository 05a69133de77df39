/* Sees on MAME whether a game hangs or runs wild where our console does. */
#ifndef HARNESS_SEGA_EXPORT_ENDING_CONFIRM_H
#define HARNESS_SEGA_EXPORT_ENDING_CONFIRM_H

#include "harness/core/exporter.h"

/* For a verdict that conclude.c has named from how the play ends. */
void ending_confirm(target_t *target, const void *input, const verdict_t *verdict, json_t *rows);

#endif
