/* The calls on drives and folders, and searching them. */
#include <string.h>

#include "models/atari/tos/files.h"

/* A search keeps its place in the first 21 bytes of the program's DTA. */
enum {
    PADDED_SIZE = 11,
    DTA_WANTED = 12,
    DTA_FOLDER = 13,
    DTA_INDEX = 14,
    DTA_ATTRIBUTES = 21,
    DTA_TIME = 22,
    DTA_SIZE = 26,
    DTA_NAME = 30,
};

int64_t tos_dsetdrv(computer_t *st, const int32_t *arguments)
{
    st->tos.files.drive = (uint8_t)arguments[0];
    return tos_peek(st, DRVBITS, LONG);
}

int64_t tos_dgetdrv(computer_t *st, const int32_t *arguments)
{
    (void)arguments;
    return st->tos.files.drive;
}

static bool is_folder(computer_t *st, const char *path)
{
    tos_file_t file;
    return tos_find_file(st, path, &file) == 0 && file.entry.attributes & ST_FOLDER;
}

int64_t tos_dsetpath(computer_t *st, const int32_t *arguments)
{
    char path[ST_PATH_SIZE];
    if (tos_read_path(st, (uint32_t)arguments[0], path, NULL) < 0 || !is_folder(st, path))
        return TOS_NO_PATH;
    memcpy(st->tos.files.folder, path, sizeof path);
    return 0;
}

static void put_text(computer_t *st, uint32_t address, const char *text)
{
    do
        tos_poke(st, address++, BYTE, (uint8_t)*text);
    while (*text++);
}

int64_t tos_dgetpath(computer_t *st, const int32_t *arguments)
{
    put_text(st, (uint32_t)arguments[0], st->tos.files.folder);
    return 0;
}

int64_t tos_dcreate(computer_t *st, const int32_t *arguments)
{
    tos_file_t file;
    return tos_make_file(st, (uint32_t)arguments[0], ST_FOLDER, &file);
}

/* Free and total clusters, and their size: half of a double-sided floppy is free. */
int64_t tos_dfree(computer_t *st, const int32_t *arguments)
{
    static const uint32_t answers[] = {355, 711, ST_SECTOR_SIZE, 2};
    for (uint32_t i = 0; i < COUNT_OF(answers); i++)
        tos_poke(st, (uint32_t)arguments[0] + LONG * i, LONG, answers[i]);
    return 0;
}

int64_t tos_fsetdta(computer_t *st, const int32_t *arguments)
{
    uint32_t basepage = tos_basepage(st);
    tos_poke(st, basepage ? basepage + BASEPAGE_DTA : BOOT_DTA, LONG, (uint32_t)arguments[0]);
    return 0;
}

int64_t tos_fgetdta(computer_t *st, const int32_t *arguments)
{
    (void)arguments;
    uint32_t basepage = tos_basepage(st);
    return tos_peek(st, basepage ? basepage + BASEPAGE_DTA : BOOT_DTA, LONG);
}

/* Eight and three letters, with each star spread into question marks. */
static void pad_name(const char *name, char padded[PADDED_SIZE])
{
    memset(padded, ' ', PADDED_SIZE);
    for (int at = 0, end = 8; *name; name++) {
        if (*name == '.' && end == 8)
            at = 8, end = PADDED_SIZE;
        else if (*name == '*')
            memset(padded + at, '?', (size_t)(end - at)), at = end;
        else if (at < end)
            padded[at++] = *name;
    }
}

static bool matches(computer_t *st, uint32_t dta, const st_entry_t *entry)
{
    char padded[PADDED_SIZE];
    pad_name(entry->name, padded);
    for (uint32_t i = 0; i < PADDED_SIZE; i++) {
        char wanted = (char)tos_peek(st, dta + i, BYTE);
        if (wanted != '?' && wanted != padded[i])
            return false;
    }
    unsigned wanted = tos_peek(st, dta + DTA_WANTED, BYTE);
    if (wanted == ST_LABEL)
        return entry->attributes & ST_LABEL;
    return !(entry->attributes & (ST_HIDDEN | ST_SYSTEM | ST_LABEL | ST_FOLDER) & ~wanted);
}

int64_t tos_fsnext(computer_t *st, const int32_t *arguments)
{
    uint32_t dta = (uint32_t)tos_fgetdta(st, arguments);
    const char *folder =
        st->tos.files.searches[tos_peek(st, dta + DTA_FOLDER, BYTE) % TOS_MAX_SEARCHES];
    st_entry_t entry;
    for (uint32_t index = tos_peek(st, dta + DTA_INDEX, WORD);
         tos_next_entry(st, folder, &index, &entry);) {
        if (!matches(st, dta, &entry))
            continue;
        tos_poke(st, dta + DTA_INDEX, WORD, index);
        tos_poke(st, dta + DTA_ATTRIBUTES, BYTE, entry.attributes);
        tos_poke(st, dta + DTA_TIME, LONG, TOS_TIME << 16 | TOS_DATE);
        tos_poke(st, dta + DTA_SIZE, LONG, entry.size);
        put_text(st, dta + DTA_NAME, entry.name);
        return 0;
    }
    return TOS_NO_MORE_FILES;
}

static uint32_t remember_folder(tos_files_t *files, const char folder[ST_PATH_SIZE])
{
    for (uint32_t i = 0; i < TOS_MAX_SEARCHES; i++)
        if (strcmp(files->searches[i], folder) == 0 && (folder[0] || i == 0))
            return i;
    uint32_t slot = 1 + files->next_search++ % (TOS_MAX_SEARCHES - 1u); /* 0 is the root's */
    memcpy(files->searches[slot], folder, ST_PATH_SIZE);
    return slot;
}

int64_t tos_fsfirst(computer_t *st, const int32_t *arguments)
{
    char folder[ST_PATH_SIZE], pattern[ST_PATH_SIZE], name[ST_NAME_SIZE], padded[PADDED_SIZE];
    int64_t result = tos_read_path(st, (uint32_t)arguments[0], folder, pattern);
    if (result < 0 || !is_folder(st, folder))
        return result < 0 ? result : TOS_NO_PATH;
    st_short_name(name, pattern, (uint32_t)strlen(pattern));
    pad_name(name, padded);
    uint32_t dta = (uint32_t)tos_fgetdta(st, arguments);
    for (uint32_t i = 0; i < PADDED_SIZE; i++)
        tos_poke(st, dta + i, BYTE, (uint8_t)padded[i]);
    tos_poke(st, dta + DTA_WANTED, BYTE, (uint32_t)arguments[1]);
    tos_poke(st, dta + DTA_FOLDER, BYTE, remember_folder(&st->tos.files, folder));
    tos_poke(st, dta + DTA_INDEX, WORD, 0);
    return tos_fsnext(st, arguments) < 0 ? TOS_NO_FILE : 0;
}
