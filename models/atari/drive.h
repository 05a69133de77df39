/* All that a program can see of the world outside: one tree of files, and perhaps the floppy that
   they are on. It is never written. What a program writes is laid over it, in the computer's own
   memory, so that a snapshot holds it. */
#ifndef MODELS_ATARI_DRIVE_H
#define MODELS_ATARI_DRIVE_H

#include "models/atari/memory.h"

enum {
    ST_SECTOR_SIZE = 512,
    ST_NAME_SIZE = 13,
    ST_PATH_SIZE = 96,
    ST_MAX_PROGRAMS = 16,

    ST_READ_ONLY = 0x01, /* attributes */
    ST_HIDDEN = 0x02,
    ST_SYSTEM = 0x04,
    ST_LABEL = 0x08,
    ST_FOLDER = 0x10,
};

typedef struct {
    char name[ST_NAME_SIZE]; /* as st_short_name() gives it */
    uint8_t attributes;
    uint32_t size;
} st_entry_t;

typedef struct {
    const uint8_t *bytes;
    uint32_t size;
} st_bytes_t;

/* A path is short names, each after a backslash. The root's is empty. */
typedef struct {
    void *context;
    /* False past the last entry, or if there is no such folder. */
    bool (*list)(void *context, const char *folder, uint32_t index, st_entry_t *entry);
    /* Of a file that was listed; null if it cannot be read. They last as long as the drive. */
    st_bytes_t (*contents)(void *context, const char *path);

    st_bytes_t floppy; /* null for a folder */
    uint32_t sectors_per_track, sides;
    bool boots;
    st_bytes_t programs[ST_MAX_PROGRAMS]; /* run in turn, after the boot sector */
    uint32_t program_count;
} st_drive_t;

enum { ST_FLOPPY_OWNER = 0xFF };

/* Which part of which file each block of the memory's store stands in for. An owner of 0 is none.
 */
typedef struct {
    uint8_t owners[ST_STORE_BLOCKS];
    uint16_t places[ST_STORE_BLOCKS];
} st_overlay_t;

/* A name of `length` letters as TOS keeps it: in capitals, and cut to eight and three. */
void st_short_name(char name[ST_NAME_SIZE], const char *letters, uint32_t length);

/* What lies past the original and was never written is 0. */
void st_overlay_read(const st_overlay_t *overlay, const st_memory_t *memory, uint8_t owner,
                     st_bytes_t original, uint32_t offset, uint8_t *bytes, uint32_t size);
/* False if the store is full. */
bool st_overlay_write(st_overlay_t *overlay, st_memory_t *memory, uint8_t owner,
                      st_bytes_t original, uint32_t offset, const uint8_t *bytes, uint32_t size);
void st_overlay_drop(st_overlay_t *overlay, uint8_t owner);

/* Where a sector, counted from 1, lies in the floppy's image. False if there is no such sector. */
bool st_drive_find_sector(const st_drive_t *drive, uint32_t track, uint32_t side, uint32_t sector,
                          uint32_t *offset);

#endif
