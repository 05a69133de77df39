#include "harness/atari/computer/software.h"

#include <string.h>

#include "harness/atari/computer/host_folder.h"
#include "harness/base/files.h"
#include "harness/base/hash.h"
#include "harness/base/memory.h"
#include "harness/base/pinned.h"
#include "models/common/util.h"

enum {
    MAX_PROGRAM_SIZE = 64 << 20, /* with its debugging information */
    SYSTEM_RAM = 80 << 10,       /* TOS's own and the screen */
};

bool atari_software_is_named(const char *path)
{
    return floppy_is_named(path) || text_ends_with(path, ".prg") || text_ends_with(path, ".tos") ||
           text_ends_with(path, ".ttp") || text_ends_with(path, ".app");
}

static atari_file_t *find(atari_software_t *software, const char *path)
{
    atari_file_t *root = software->floppy.image ? &software->floppy.root : &software->folder;
    return atari_file_find(root, path, host_folder_read);
}

static bool list_entry(void *context, const char *folder, uint32_t index, st_entry_t *entry)
{
    const atari_file_t *found = find(context, folder);
    if (!found || index >= found->child_count)
        return false;
    *entry = found->children[index].entry;
    return true;
}

static st_bytes_t contents_of(void *context, const char *path)
{
    const atari_file_t *file = find(context, path);
    return file && file->bytes ? (st_bytes_t){file->bytes, file->entry.size} : (st_bytes_t){0};
}

static void begin(atari_software_t *software)
{
    *software = (atari_software_t){
        .drive = {.context = software, .list = list_entry, .contents = contents_of},
        .megabytes = 1};
}

static bool add_program(atari_software_t *software, const char *name, st_bytes_t file,
                        const char *origin, problem_t *problem)
{
    uint32_t index = software->drive.program_count;
    if (index == ST_MAX_PROGRAMS)
        return problem_set(problem, "%s: one program more than the %d that a floppy may start",
                           origin, ST_MAX_PROGRAMS);
    prg_t *prg = &software->programs[index].prg;
    if (!prg_parse(prg, file.bytes, file.size, origin, problem))
        return false;
    uint32_t needed = prg_memory_size(prg) + SYSTEM_RAM;
    if (needed > ST_MAX_RAM)
        return problem_set(problem, "%s: takes %u KiB, which is too much for an ST's 4 MB", origin,
                           prg_memory_size(prg) / 1024);
    while (needed > (uint32_t)software->megabytes * ST_MEGABYTE)
        software->megabytes *= 2;
    st_short_name(software->programs[index].name, name, (uint32_t)strlen(name));
    software->drive.programs[software->drive.program_count++] = file;
    return true;
}

static bool add_floppy_program(atari_software_t *software, const atari_file_t *file,
                               const char *origin, problem_t *problem)
{
    char *title = text_new("%s: %s", origin, file->entry.name);
    bool added = floppy_check_whole(&software->floppy, file, origin, problem) &&
                 add_program(software, file->entry.name,
                             (st_bytes_t){file->bytes, file->entry.size}, title, problem);
    free(title);
    return added;
}

/* Authors often put one program both in AUTO and where the desktop shows it. */
static bool is_listed(const st_drive_t *drive, const atari_file_t *file)
{
    for (uint32_t i = 0; i < drive->program_count; i++)
        if (file->bytes && drive->programs[i].size == file->entry.size &&
            memcmp(drive->programs[i].bytes, file->bytes, file->entry.size) == 0)
            return true;
    return false;
}

bool atari_software_parse_floppy(atari_software_t *software, const uint8_t *bytes, size_t size,
                                 const char *origin, problem_t *problem)
{
    begin(software);
    floppy_t *floppy = &software->floppy;
    st_drive_t *drive = &software->drive;
    if (!floppy_parse(floppy, bytes, size, origin, problem))
        return false;
    software->hash = hash_bytes(floppy->image, floppy->size);
    drive->floppy = (st_bytes_t){floppy->image, (uint32_t)floppy->size};
    drive->sectors_per_track = floppy->sectors_per_track;
    drive->sides = floppy->sides;
    drive->boots = floppy->boots;
    const atari_file_t *program;
    for (size_t i = 0; (program = floppy_auto_program(floppy, i)); i++)
        if (!add_floppy_program(software, program, origin, problem))
            return false;
    int count;
    program = floppy_desktop_program(floppy, &count);
    if (!drive->boots && !drive->program_count)
        return program ? add_floppy_program(software, program, origin, problem)
                       : floppy_refuse_start(origin, count, problem);
    /* It may never get as far as the desktop, so a bad program there is no error. */
    if (program && !is_listed(drive, program))
        add_floppy_program(software, program, origin, &(problem_t){0});
    return true;
}

static bool load_floppy(atari_software_t *software, const char *path, problem_t *problem)
{
    size_t size;
    uint8_t *bytes = floppy_read(path, &size, problem);
    bool loaded = bytes && atari_software_parse_floppy(software, bytes, size, path, problem);
    free(bytes);
    return loaded;
}

bool atari_software_load(atari_software_t *software, const char *path, problem_t *problem)
{
    begin(software);
    if (floppy_is_named(path))
        return load_floppy(software, path, problem);
    size_t size;
    software->file = pinned_read(path, MAX_PROGRAM_SIZE, &size, problem);
    if (!software->file)
        return false;
    software->hash = hash_bytes(software->file, size);
    software->folder = (atari_file_t){.entry.attributes = ST_FOLDER, .unread = path_folder(path)};
    return add_program(software, basename(path), (st_bytes_t){software->file, (uint32_t)size}, path,
                       problem);
}

void atari_software_free(atari_software_t *software)
{
    for (uint32_t i = 0; i < software->drive.program_count; i++)
        prg_symbols_free(&software->programs[i].symbols);
    floppy_free(&software->floppy);
    atari_file_free(&software->folder);
    free(software->file);
}
