/* The one program of a floppy that matters most, for an emulator that starts it with a real TOS. */
#ifndef HARNESS_ATARI_FORMATS_DISK_H
#define HARNESS_ATARI_FORMATS_DISK_H

#include "harness/atari/formats/floppy.h"

typedef enum {
    DISK_AUTO_FOLDER, /* the last program in AUTO, after any drivers */
    DISK_BOOT_SECTOR,
    DISK_DESKTOP, /* what the desktop is set to start, or the root folder's only program */
} disk_start_t;

typedef struct {
    disk_start_t start;
    char name[16];    /* of the program */
    uint8_t *program; /* its file, for the caller to free; null for a boot sector */
    size_t program_size;
} disk_t;

/* Tells the two formats apart by their contents. `origin` names the file in messages. */
bool disk_parse(disk_t *disk, const uint8_t *bytes, size_t size, const char *origin,
                problem_t *problem);
/* The same, for a disk whose boot sector has been seen to return. */
bool disk_parse_past_boot(disk_t *disk, const uint8_t *bytes, size_t size, const char *origin,
                          problem_t *problem);

#endif
