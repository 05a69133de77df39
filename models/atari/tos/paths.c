/* From the text that a program gives to the file that it means. */
#include <stdio.h>
#include <string.h>

#include "models/atari/tos/files.h"

enum { LONGEST_TEXT = 256 };

static bool append_name(char path[ST_PATH_SIZE], const char *letters, size_t length)
{
    if (length == 2 && memcmp(letters, "..", 2) == 0) {
        char *last = strrchr(path, '\\');
        if (last)
            *last = '\0';
        return last;
    }
    if (length == 0 || (length == 1 && letters[0] == '.'))
        return true;
    char name[ST_NAME_SIZE];
    st_short_name(name, letters, (uint32_t)length);
    size_t used = strlen(path);
    return (size_t)snprintf(path + used, ST_PATH_SIZE - used, "\\%s", name) < ST_PATH_SIZE - used;
}

int64_t tos_read_path(computer_t *st, uint32_t text, char path[ST_PATH_SIZE],
                      char pattern[ST_PATH_SIZE])
{
    char letters[LONGEST_TEXT] = "";
    for (uint32_t i = 0; i < LONGEST_TEXT - 1 && (i == 0 || letters[i - 1]); i++)
        letters[i] = (char)tos_peek(st, text + i, BYTE);
    const char *rest = letters;
    if (rest[0] && rest[1] == ':') {
        unsigned drive = (unsigned)(rest[0] | 32) - 'a';
        if (drive >= 32 || !(tos_peek(st, DRVBITS, LONG) >> drive & 1))
            return TOS_NO_DRIVE;
        rest += 2;
    }
    memset(path, 0, ST_PATH_SIZE);
    if (*rest != '\\')
        memcpy(path, st->tos.files.folder, strlen(st->tos.files.folder) + 1);
    for (const char *end; (end = strchr(rest, '\\')); rest = end + 1)
        if (!append_name(path, rest, (size_t)(end - rest)))
            return TOS_NO_PATH;
    if (pattern)
        snprintf(pattern, ST_PATH_SIZE, "%.*s", ST_PATH_SIZE - 1, rest);
    return pattern || append_name(path, rest, strlen(rest)) ? 0 : TOS_NO_PATH;
}

static bool is_in(const char *path, const char *folder)
{
    size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && strrchr(path, '\\') == path + length;
}

static tos_change_t *find_change(computer_t *st, const char *folder, const char *name)
{
    for (int i = 0; i < TOS_MAX_CHANGES && st->tos.files.changes[i].path[0]; i++) {
        tos_change_t *change = &st->tos.files.changes[i];
        if (is_in(change->path, folder) && strcmp(change->path + strlen(folder) + 1, name) == 0)
            return change;
    }
    return NULL;
}

/* First come the drive's entries, and then from this index those that the program has made. */
enum { FIRST_MADE = 0x8000 };

bool tos_next_entry(computer_t *st, const char *folder, uint32_t *index, st_entry_t *entry)
{
    while (*index < FIRST_MADE && st->drive->list(st->drive->context, folder, (*index)++, entry)) {
        const tos_change_t *change = find_change(st, folder, entry->name);
        entry->size = change ? change->size : entry->size;
        entry->attributes = change ? change->attributes : entry->attributes;
        if (!change || !change->deleted)
            return true;
    }
    for (*index = MAX(*index, FIRST_MADE); *index < FIRST_MADE + TOS_MAX_CHANGES;) {
        const tos_change_t *change = &st->tos.files.changes[(*index)++ - FIRST_MADE];
        if (change->is_new && !change->deleted && is_in(change->path, folder)) {
            const char *name = change->path + strlen(folder) + 1;
            *entry = (st_entry_t){.attributes = change->attributes, .size = change->size};
            memcpy(entry->name, name, strnlen(name, ST_NAME_SIZE - 1));
            return true;
        }
    }
    return false;
}

static bool find_entry(computer_t *st, const char *folder, const char *name, st_entry_t *entry)
{
    for (uint32_t index = 0; tos_next_entry(st, folder, &index, entry);)
        if (!(entry->attributes & ST_LABEL) && strcmp(entry->name, name) == 0)
            return true;
    return false;
}

int64_t tos_find_file(computer_t *st, const char *path, tos_file_t *file)
{
    *file = (tos_file_t){.entry.attributes = ST_FOLDER};
    memcpy(file->path, path, strlen(path));
    for (const char *end = path; *end;) {
        char folder[ST_PATH_SIZE] = "", name[ST_PATH_SIZE] = "";
        size_t length = strcspn(end + 1, "\\");
        memcpy(folder, path, (size_t)(end - path));
        memcpy(name, end + 1, length);
        end += 1 + length;
        if (!(file->entry.attributes & ST_FOLDER))
            return TOS_NO_PATH;
        file->change = find_change(st, folder, name);
        if (!find_entry(st, folder, name, &file->entry))
            return *end ? TOS_NO_PATH : TOS_NO_FILE;
    }
    return 0;
}

int64_t tos_find_named_file(computer_t *st, uint32_t text, bool is_needed, tos_file_t *file)
{
    char path[ST_PATH_SIZE];
    int64_t result = tos_read_path(st, text, path, NULL);
    if (result < 0)
        return result;
    result = tos_find_file(st, path, file);
    if (result < 0 && is_needed)
        memcpy(st->evidence.missing_file, path, sizeof path);
    return result == 0 && file->entry.attributes & ST_FOLDER ? TOS_NO_FILE : result;
}

st_bytes_t tos_original(computer_t *st, const tos_file_t *file)
{
    if (file->change && !file->change->keeps_original)
        return (st_bytes_t){0};
    st_bytes_t original = st->drive->contents(st->drive->context, file->path);
    if (!original.bytes)
        computer_lacks(st, "the file %s, which is damaged or cannot be read", file->path + 1);
    return original;
}

bool tos_change_file(computer_t *st, tos_file_t *file)
{
    for (int i = 0; !file->change && i < TOS_MAX_CHANGES; i++) {
        tos_change_t *change = &st->tos.files.changes[i];
        if (change->path[0])
            continue;
        memcpy(change->path, file->path, sizeof change->path);
        change->attributes = file->entry.attributes;
        change->size = file->entry.size;
        change->keeps_original = true;
        file->change = change;
    }
    if (!file->change)
        computer_lacks(st, "room for more than %d written files", TOS_MAX_CHANGES);
    return file->change;
}

int64_t tos_make_file(computer_t *st, uint32_t text, uint8_t attributes, tos_file_t *file)
{
    char path[ST_PATH_SIZE];
    int64_t found = tos_read_path(st, text, path, NULL);
    found = found < 0 ? found : tos_find_file(st, path, file);
    if (found < 0 && found != TOS_NO_FILE)
        return found;
    if (found == 0 &&
        (attributes & ST_FOLDER || file->entry.attributes & (ST_FOLDER | ST_READ_ONLY)))
        return TOS_DENIED;
    bool is_new = file->change ? file->change->is_new : found < 0;
    if (!tos_change_file(st, file))
        return TOS_DENIED;
    *file->change = (tos_change_t){.attributes = attributes, .is_new = is_new};
    memcpy(file->change->path, path, sizeof path);
    st_overlay_drop(&st->overlay, tos_overlay_owner(st, file));
    return 0;
}

uint8_t tos_overlay_owner(const computer_t *st, const tos_file_t *file)
{
    return file->change ? (uint8_t)(file->change - st->tos.files.changes + 1) : 0;
}
