#include "harness/atari/formats/disk.h"

#include <ctype.h>
#include <string.h>

#include "harness/base/bytes.h"
#include "harness/base/memory.h"
#include "models/common/util.h"

enum {
    SECTOR_SIZE = 512,
    BOOTABLE_SUM = 0x1234,
    MSA_MAGIC = 0x0E0F,
    MSA_RUN = 0xE5,

    PARAMETERS_AT = 13,
    ENTRY_SIZE = 32,
    ENTRY_DELETED = 0xE5,
    ATTRIBUTE_LABEL = 0x08,
    ATTRIBUTE_FOLDER = 0x10,
    FIRST_CLUSTER = 2,
    LAST_CLUSTER = 0xFEF,
    MAX_FOLDER_SIZE = 256 * ENTRY_SIZE,
};

/* A FAT12 file system; places are in bytes from the start of the image. */
typedef struct {
    reader_t image;
    size_t table, root, clusters, cluster_size;
} volume_t;

typedef struct {
    char name[16];
    unsigned attributes, cluster;
    uint32_t size;
} entry_t;

static bool unpack_track(reader_t *file, uint8_t *track, size_t size)
{
    size_t packed_size = read_be16(file);
    if (packed_size > file->size - file->position)
        return false;
    reader_t packed = {.bytes = file->bytes + file->position, .size = packed_size};
    file->position += packed_size;
    size_t done = 0;
    while (done < size && !reader_at_end(&packed)) {
        uint8_t value = read_u8(&packed);
        size_t count = 1;
        if (value == MSA_RUN && packed_size != size) {
            value = read_u8(&packed);
            count = read_be16(&packed);
        }
        count = MIN(count, size - done);
        memset(track + done, value, count);
        done += count;
    }
    return done == size;
}

/* The reader stands after the magic word. Gives null if the file is damaged. */
static uint8_t *unpack_msa(reader_t *file, size_t *size)
{
    size_t track_size = (size_t)read_be16(file) * SECTOR_SIZE;
    size_t sides = (size_t)read_be16(file) + 1;
    size_t first = read_be16(file);
    size_t end = (size_t)read_be16(file) + 1;
    if (track_size == 0 || sides > 2 || first >= end || end * sides > DISK_MAX_SIZE / track_size)
        return NULL;
    *size = end * sides * track_size;
    uint8_t *image = allocate(*size, 1);
    for (size_t track = first * sides; track < end * sides; track++)
        if (!unpack_track(file, image + track * track_size, track_size)) {
            free(image);
            return NULL;
        }
    return image;
}

/* At most `size` bytes from a place in the image. */
static reader_t part_of(const reader_t *image, size_t place, size_t size)
{
    place = MIN(place, image->size);
    return (reader_t){.bytes = image->bytes + place, .size = MIN(size, image->size - place)};
}

static bool is_bootable(reader_t image)
{
    unsigned sum = 0;
    for (int i = 0; i < SECTOR_SIZE / 2; i++)
        sum += read_be16(&image);
    return (sum & 0xFFFF) == BOOTABLE_SUM;
}

static volume_t open_volume(reader_t image)
{
    volume_t volume = {.image = image};
    image.position = PARAMETERS_AT;
    volume.cluster_size = (size_t)read_u8(&image) * SECTOR_SIZE;
    size_t reserved = read_u16(&image);
    size_t tables = read_u8(&image);
    size_t root_entries = read_u16(&image);
    image.position += 3; /* the count of sectors, and the media byte */
    size_t table_size = (size_t)read_u16(&image) * SECTOR_SIZE;
    volume.table = MAX(reserved, 1) * SECTOR_SIZE;
    volume.root = volume.table + tables * table_size;
    volume.clusters = volume.root + root_entries * ENTRY_SIZE;
    return volume;
}

/* What a broken chain of clusters leaves out is zero. */
static uint8_t *read_chain(const volume_t *volume, size_t cluster, size_t size)
{
    uint8_t *bytes = allocate(size + 1, 1);
    size_t step = volume->cluster_size;
    for (size_t done = 0;
         step && done < size && cluster >= FIRST_CLUSTER && cluster <= LAST_CLUSTER; done += step) {
        reader_t data =
            part_of(&volume->image, volume->clusters + (cluster - FIRST_CLUSTER) * step, step);
        read_bytes(&data, bytes + done, MIN(step, size - done));
        reader_t link = part_of(&volume->image, volume->table + cluster * 3 / 2, 2);
        cluster = read_u16(&link) >> (cluster & 1 ? 4 : 0) & 0xFFF;
    }
    return bytes;
}

static void append_padded(reader_t *folder, int length, char *name)
{
    name += strlen(name);
    for (int i = 0; i < length; i++) {
        uint8_t letter = read_u8(folder);
        if (letter != ' ')
            *name++ = isgraph(letter) ? (char)letter : '?';
    }
}

static bool next_entry(reader_t *folder, entry_t *entry)
{
    while (!reader_at_end(folder) && folder->bytes[folder->position] != 0) {
        bool deleted = folder->bytes[folder->position] == ENTRY_DELETED;
        *entry = (entry_t){0};
        append_padded(folder, 8, entry->name);
        text_append(entry->name, sizeof entry->name, ".");
        append_padded(folder, 3, entry->name);
        entry->attributes = read_u8(folder);
        uint8_t times[14];
        read_bytes(folder, times, sizeof times);
        entry->cluster = read_u16(folder);
        entry->size = read_u32(folder);
        if (!deleted && !(entry->attributes & ATTRIBUTE_LABEL))
            return true;
    }
    return false;
}

/* Gives how many there are, and the last. TOS runs only .PRG files from the AUTO folder. */
static int find_programs(reader_t folder, bool in_auto, entry_t *last)
{
    int count = 0;
    for (entry_t entry; next_entry(&folder, &entry);)
        if (!(entry.attributes & ATTRIBUTE_FOLDER) &&
            (text_ends_with(entry.name, ".PRG") ||
             (!in_auto && text_ends_with(entry.name, ".TOS")))) {
            *last = entry;
            count++;
        }
    return count;
}

static bool find_auto_program(const volume_t *volume, reader_t root, entry_t *program)
{
    for (entry_t entry; next_entry(&root, &entry);)
        if (entry.attributes & ATTRIBUTE_FOLDER && strcmp(entry.name, "AUTO.") == 0) {
            uint8_t *folder = read_chain(volume, entry.cluster, MAX_FOLDER_SIZE);
            int count = find_programs((reader_t){folder, MAX_FOLDER_SIZE, 0}, true, program);
            free(folder);
            return count > 0;
        }
    return false;
}

static bool find_start(disk_t *disk, reader_t image, bool past_boot, const char *origin,
                       problem_t *problem)
{
    volume_t volume = open_volume(image);
    reader_t root = part_of(&image, volume.root, volume.clusters - volume.root);
    entry_t program = {0};
    if (find_auto_program(&volume, root, &program)) {
        disk->start = DISK_AUTO_FOLDER;
    } else if (!past_boot && is_bootable(image)) {
        disk->start = DISK_BOOT_SECTOR;
        return true;
    } else {
        disk->start = DISK_DESKTOP;
        int count = find_programs(root, false, &program);
        if (count != 1)
            return problem_set(problem,
                               "%s: does not boot, and has %d programs in its root folder; put "
                               "the one to run in an AUTO folder",
                               origin, count);
    }
    memcpy(disk->name, program.name, sizeof disk->name);
    disk->program_size = MIN(program.size, image.size);
    disk->program = read_chain(&volume, program.cluster, disk->program_size);
    return true;
}

static bool parse(disk_t *disk, const uint8_t *bytes, size_t size, bool past_boot,
                  const char *origin, problem_t *problem)
{
    *disk = (disk_t){0};
    reader_t file = {.bytes = bytes, .size = size};
    uint8_t *unpacked = NULL;
    if (read_be16(&file) == MSA_MAGIC) {
        bytes = unpacked = unpack_msa(&file, &size);
        if (!unpacked)
            return problem_set(problem, "%s: a damaged or incomplete MSA image; make it again",
                               origin);
    } else if (size == 0 || size % SECTOR_SIZE != 0) {
        return problem_set(problem,
                           "%s: not a floppy image, which is whole sectors of 512 bytes; make it "
                           "again",
                           origin);
    }
    bool found =
        find_start(disk, (reader_t){.bytes = bytes, .size = size}, past_boot, origin, problem);
    free(unpacked);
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
