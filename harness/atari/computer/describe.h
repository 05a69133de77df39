/* An ST's doings, for people. */
#ifndef HARNESS_ATARI_COMPUTER_DESCRIBE_H
#define HARNESS_ATARI_COMPUTER_DESCRIBE_H

#include "harness/atari/computer/software.h"
#include "harness/base/picture.h"
#include "models/atari/computer.h"

enum {
    ST_PLACE_SIZE = PRG_NAME_SIZE + 32,
    ST_OUTCOME_SIZE = 512,
    ST_RGB12_SIZE = 2 * TWINBEAM_WIDTH * TWINBEAM_HEIGHT
};

/* The one of the drive's that was started last; null for a boot sector. */
const atari_program_t *st_loaded_program(const atari_software_t *software, const computer_t *st);
/* Of its text, data and BSS, as far as its header or its symbols tell. */
uint32_t st_loaded_size(const atari_software_t *software, const computer_t *st);
bool st_is_in_text(const atari_software_t *software, const computer_t *st, uint32_t address);

/* "draw+0x1a (text+0x42e)", or "text+0x42e" with no symbols, or "$07A000" outside the program. */
void st_describe_place(const atari_software_t *software, const computer_t *st, uint32_t address,
                       char *text, size_t size);
/* "running", "exited", "reset", "crashed" or "could-not-tell". */
const char *st_outcome_name(const st_outcome_t *outcome);
/* A clause, such as "it crashed in frame 3 at text+0x12, with a bus error on $FF8A3C". */
void st_describe_outcome(const atari_software_t *software, const computer_t *st,
                         char text[ST_OUTCOME_SIZE]);
picture_t picture_of_st_frame(const st_frame_t *frame);
/* Such a picture as big-endian words $0RGB, with levels from 0 to 15. */
void st_picture_to_rgb12(const picture_t *picture, uint8_t bytes[ST_RGB12_SIZE]);

#endif
