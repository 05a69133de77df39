/* GEMDOS's files: the drive's, under the changes that the program has made. */
#ifndef MODELS_ATARI_TOS_FILES_H
#define MODELS_ATARI_TOS_FILES_H

#include "models/atari/tos/internal.h"

enum { TOS_TIME = 12 << 11, TOS_DATE = (1990 - 1980) << 9 | 1 << 5 | 1 }; /* of everything */

typedef struct {
    char path[ST_PATH_SIZE];
    st_entry_t entry;
    tos_change_t *change; /* null while it is as the drive has it */
} tos_file_t;

/* paths.c. Those that give an int64_t give 0 or an error. */
/* The full path that a program's text names. Every drive shows the same files, and nothing lies
   above the root. With `pattern`, the last name goes there instead, as it was written. */
int64_t tos_read_path(computer_t *st, uint32_t text, char path[ST_PATH_SIZE],
                      char pattern[ST_PATH_SIZE]);
/* Fills in the path even if there is no such file. */
int64_t tos_find_file(computer_t *st, const char *path, tos_file_t *file);
/* Not a folder. One that is needed and is not there becomes the evidence's missing file. */
int64_t tos_find_named_file(computer_t *st, uint32_t text, bool is_needed, tos_file_t *file);
/* The first entry of a folder from `*index` on, which it moves past that. */
bool tos_next_entry(computer_t *st, const char *folder, uint32_t *index, st_entry_t *entry);
st_bytes_t tos_original(computer_t *st, const tos_file_t *file);
/* Gives the file a change, if it has none; false if there is no room. */
bool tos_change_file(computer_t *st, tos_file_t *file);
/* Makes the named file or folder, or empties the file. */
int64_t tos_make_file(computer_t *st, uint32_t text, uint8_t attributes, tos_file_t *file);
uint8_t tos_overlay_owner(const computer_t *st, const tos_file_t *file);

/* files.c */
void tos_close_files(computer_t *st, uint32_t owner);
tos_function_t tos_fopen, tos_fcreate, tos_fclose, tos_fread, tos_fwrite, tos_fseek, tos_fdelete,
    tos_frename, tos_fattrib, tos_fdatime, tos_fforce;
/* folders.c */
tos_function_t tos_dsetdrv, tos_dgetdrv, tos_dsetpath, tos_dgetpath, tos_dcreate, tos_dfree,
    tos_fsetdta, tos_fgetdta, tos_fsfirst, tos_fsnext;

#endif
