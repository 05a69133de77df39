/* Fits a movie to the ROM that it is about to be played on. */
#ifndef HARNESS_SEGA_FORMATS_MOVIE_TIMING_H
#define HARNESS_SEGA_FORMATS_MOVIE_TIMING_H

#include "harness/sega/formats/bk2.h"
#include "harness/sega/formats/rom_file.h"

/* Loads a movie, and moves its presses to the frames of ours on which the game sees them as it did
   in BizHawk. Says on stderr why they may still miss. After success the caller frees its frames. */
bool movie_load_for(const char *path, const rom_file_t *rom, movie_t *movie, problem_t *problem);

#endif
