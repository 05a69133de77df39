/* The user's own headers, as named in a preprocessor's output. */
#ifndef HARNESS_ATARI_SCROLLER_HEADERS_H
#define HARNESS_ATARI_SCROLLER_HEADERS_H

#include <stdint.h>

/* Carries a hash on over their contents. Neither their paths, the system's headers nor ours count,
   so one engine has one hash on every machine. Writes over the text. */
uint64_t hash_own_headers(uint64_t hash, char *preprocessed);

#endif
