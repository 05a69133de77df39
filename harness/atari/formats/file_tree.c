#include "harness/atari/formats/file_tree.h"

#include <stdlib.h>
#include <string.h>

static atari_file_t *find_child(const atari_file_t *folder, const char *name, size_t length)
{
    for (size_t i = 0; i < folder->child_count; i++) {
        const st_entry_t *entry = &folder->children[i].entry;
        if (!(entry->attributes & ST_LABEL) && strlen(entry->name) == length &&
            memcmp(entry->name, name, length) == 0)
            return &folder->children[i];
    }
    return NULL;
}

atari_file_t *atari_file_find(atari_file_t *root, const char *path,
                              void (*read)(atari_file_t *file))
{
    for (atari_file_t *file = root; file;) {
        if (file->unread)
            read(file);
        if (!*path)
            return file;
        size_t length = strcspn(++path, "\\");
        file = find_child(file, path, length);
        path += length;
    }
    return NULL;
}

void atari_file_free(atari_file_t *file)
{
    for (size_t i = 0; i < file->child_count; i++)
        atari_file_free(&file->children[i]);
    free(file->children);
    free(file->bytes);
    free(file->unread);
}
