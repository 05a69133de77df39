/* Files and folders under the names that TOS gives them. */
#ifndef HARNESS_ATARI_FORMATS_FILE_TREE_H
#define HARNESS_ATARI_FORMATS_FILE_TREE_H

#include <stddef.h>

#include "models/atari/drive.h"

typedef struct atari_file {
    st_entry_t entry;
    uint8_t *bytes; /* null for a folder, and for a file that is damaged */
    struct atari_file *children;
    size_t child_count;
    char *unread; /* the host's path, until the bytes or the children have been read from it */
} atari_file_t;

/* By a path as st_drive_t has them; or null. Each unread file or folder on the way goes to `read`.
 */
atari_file_t *atari_file_find(atari_file_t *root, const char *path,
                              void (*read)(atari_file_t *file));
void atari_file_free(atari_file_t *file);

#endif
