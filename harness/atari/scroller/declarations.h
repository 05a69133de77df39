/* The settings in which an engine says what it is: its play area, its machines, and how each
   scrolls, draws and hides sprites. */
#ifndef HARNESS_ATARI_SCROLLER_DECLARATIONS_H
#define HARNESS_ATARI_SCROLLER_DECLARATIONS_H

#include "harness/base/fields.h"
#include "models/scroll/rules.h"

enum { MAX_GUARD = 255, SMALLEST_PLAY_AREA = SPRITE_MAX_SIZE };

/* These change only what the fields mention. */
void read_declarations(fields_t *fields, rules_t *rules);
/* The key "guard", which is for both machines. */
void read_common_guard(fields_t *fields, rules_t *rules);
/* The settings that turn `from` into `to`, as "key=value key=value". */
void write_declarations(const rules_t *from, const rules_t *to, char *text, size_t size);

#endif
