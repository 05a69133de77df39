/* What a user hands over to be run: a floppy image, or a program with the folder that it lies in.
 */
#ifndef HARNESS_ATARI_COMPUTER_SOFTWARE_H
#define HARNESS_ATARI_COMPUTER_SOFTWARE_H

#include "harness/atari/formats/floppy.h"
#include "harness/atari/formats/prg.h"
#include "harness/atari/formats/prg_symbols.h"

typedef struct {
    char name[ST_NAME_SIZE];
    prg_t prg;
    prg_symbols_t symbols; /* none until symbol_files_load() */
} atari_program_t;

/* The drive points into it, so it must not move. */
typedef struct {
    st_drive_t drive;
    uint64_t hash; /* of the image or the program, without the files beside it */
    int megabytes; /* the least of 1, 2 and 4 in which its programs load */
    atari_program_t programs[ST_MAX_PROGRAMS]; /* as the drive lists them */

    floppy_t floppy;
    atari_file_t folder;
    uint8_t *file;
} atari_software_t;

/* By its ending. */
bool atari_software_is_named(const char *path);
/* Free it whatever these give. */
bool atari_software_load(atari_software_t *software, const char *path, problem_t *problem);
bool atari_software_parse_floppy(atari_software_t *software, const uint8_t *bytes, size_t size,
                                 const char *origin, problem_t *problem);
void atari_software_free(atari_software_t *software);

#endif
