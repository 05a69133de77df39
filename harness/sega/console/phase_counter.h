/* A local that counts frames, and is only used to do something on every second or fourth, works
   from any start. Its twin shows other pictures, but none that is wrong. */
#ifndef HARNESS_SEGA_CONSOLE_PHASE_COUNTER_H
#define HARNESS_SEGA_CONSOLE_PHASE_COUNTER_H

#include "harness/sega/console/rom.h"

/* Those of this play, as `spared` in setup_t. */
uint64_t phase_counters_of(rom_t *rom, const play_t *play);
/* Whether they are all that lies behind a verdict of `unset-local` that has no site. A run that
   keeps to a site spares them anyway. */
bool unset_local_is_only_a_phase(rom_t *rom, const play_t *play, const verdict_t *verdict);

#endif
