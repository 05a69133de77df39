/* Floppy images, .st and .msa: their sectors, and the files on them. */
#ifndef HARNESS_ATARI_FORMATS_FLOPPY_H
#define HARNESS_ATARI_FORMATS_FLOPPY_H

#include "harness/atari/formats/file_tree.h"
#include "harness/base/problem.h"

enum { FLOPPY_MAX_SIZE = 4 << 20, FLOPPY_DAMAGE_SIZE = 96 };

typedef struct {
    uint8_t *image; /* as a .st file has it */
    size_t size;
    uint32_t sectors_per_track, sides;
    bool boots;
    atari_file_t root;
    char damage[FLOPPY_DAMAGE_SIZE]; /* the first thing wrong with its file system */
} floppy_t;

/* By its ending. */
bool floppy_is_named(const char *path);
/* The file's bytes, unpacked if it ends in .gz, for the caller to free; or null. */
uint8_t *floppy_read(const char *path, size_t *size, problem_t *problem);

/* Tells the two formats apart by their contents. Damage is an error unless the floppy boots, since
   a boot sector may need no files. `origin` names it in messages. Free it whatever this gives. */
bool floppy_parse(floppy_t *floppy, const uint8_t *bytes, size_t size, const char *origin,
                  problem_t *problem);
void floppy_free(floppy_t *floppy);

/* What TOS runs by itself, in order; null past the last. */
const atari_file_t *floppy_auto_program(floppy_t *floppy, size_t index);
/* What the desktop is set to start, or else the only one of the root folder's `count` programs. */
const atari_file_t *floppy_desktop_program(floppy_t *floppy, int *count);
/* For a floppy that has neither. Always gives false. */
bool floppy_refuse_start(const char *origin, int count, problem_t *problem);
bool floppy_check_whole(const floppy_t *floppy, const atari_file_t *program, const char *origin,
                        problem_t *problem);

#endif
