/* Names the site of a fault: what tells it from another with the same cause. A site is the same
   for every input that shows the fault, and for every build that has it. */
#ifndef HARNESS_ATARI_SCROLLER_SITES_H
#define HARNESS_ATARI_SCROLLER_SITES_H

#include "harness/atari/scroller/causes.h"

/* Remembers what it has found out about the engine. */
typedef struct site_namer site_namer_t;

site_namer_t *site_namer_new(scroll_runner_t *runner);
void site_namer_free(site_namer_t *namer);
/* Call it before naming the signs of one machine in one play. */
void site_namer_begin(site_namer_t *namer, const scroll_play_t *play);
/* Fills in sign->site, and may run the runner. `needs_sprites`: without them its cell is right. */
void name_site(site_namer_t *namer, scroll_sign_t *sign, bool needs_sprites);

#endif
