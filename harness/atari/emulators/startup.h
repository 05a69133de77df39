/* Starts a headless Hatari in a private folder. Files there have short, relative names, because its
   debugger cannot take a path with spaces. */
#ifndef HARNESS_ATARI_EMULATORS_STARTUP_H
#define HARNESS_ATARI_EMULATORS_STARTUP_H

#include <sys/types.h>

#include "harness/base/problem.h"

#define STARTUP_KEYBOARD "keyboard" /* the FIFO from which Hatari takes events */

typedef enum { ATARI_STE, ATARI_STF } atari_t;

typedef struct {
    atari_t machine;
    int megabytes;
    const char *tos;       /* null to run with none */
    const char *file_name; /* Hatari tells a program, an .st and an .msa apart by this */
    const uint8_t *file;
    size_t file_size;
    bool is_disk;
    const char *auto_start;  /* optional: a program on the disk, for the desktop to start */
    const char *data_folder; /* optional: its files are shown, read-only, beside a program */
    const char *first_stop;  /* a breakpoint condition */
} hatari_launch_t;

/* Hatari's debugger talks on `channel`. Gives the process, or -1. */
pid_t startup_launch(const hatari_launch_t *launch, const char *folder, int channel,
                     problem_t *problem);
/* Writes a file in that folder, with these flags for open(), and does not wait for the disk. */
bool startup_put(const char *folder, const char *name, int flags, const void *bytes, size_t size,
                 problem_t *problem);

#endif
