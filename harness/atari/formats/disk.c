#include "harness/atari/formats/disk.h"

#include <string.h>

#include "harness/base/memory.h"

static bool find_start(disk_t *disk, floppy_t *floppy, bool past_boot, const char *origin,
                       problem_t *problem)
{
    const atari_file_t *program = NULL;
    int count = 0;
    for (size_t i = 0; floppy_auto_program(floppy, i); i++)
        program = floppy_auto_program(floppy, i);
    disk->start = program                       ? DISK_AUTO_FOLDER
                  : floppy->boots && !past_boot ? DISK_BOOT_SECTOR
                                                : DISK_DESKTOP;
    if (disk->start == DISK_BOOT_SECTOR)
        return true;
    if (!program && !(program = floppy_desktop_program(floppy, &count)))
        return floppy_refuse_start(origin, count, problem);
    if (!floppy_check_whole(floppy, program, origin, problem))
        return false;
    text_format(disk->name, sizeof disk->name, "%s", program->entry.name);
    text_make_safe(disk->name);
    disk->program_size = program->entry.size;
    disk->program = memcpy(allocate(disk->program_size + 1, 1), program->bytes, disk->program_size);
    return true;
}

static bool parse(disk_t *disk, const uint8_t *bytes, size_t size, bool past_boot,
                  const char *origin, problem_t *problem)
{
    *disk = (disk_t){0};
    floppy_t floppy;
    bool found = floppy_parse(&floppy, bytes, size, origin, problem) &&
                 find_start(disk, &floppy, past_boot, origin, problem);
    floppy_free(&floppy);
    return found;
}

bool disk_parse(disk_t *disk, const uint8_t *bytes, size_t size, const char *origin,
                problem_t *problem)
{
    return parse(disk, bytes, size, false, origin, problem);
}

bool disk_parse_past_boot(disk_t *disk, const uint8_t *bytes, size_t size, const char *origin,
                          problem_t *problem)
{
    return parse(disk, bytes, size, true, origin, problem);
}
