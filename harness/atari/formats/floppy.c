#include "harness/atari/formats/floppy.h"

#include <string.h>
#include <zlib.h>

#include "harness/base/bytes.h"
#include "harness/base/memory.h"
#include "harness/base/pinned.h"
#include "models/common/util.h"

enum {
    BOOTABLE_SUM = 0x1234,
    MSA_MAGIC = 0x0E0F,
    MSA_RUN = 0xE5,
    GZIP_FORMAT = MAX_WBITS + 16,

    PARAMETERS_AT = 13,
    GEOMETRY_AT = 24,
    ENTRY_SIZE = 32,
    ENTRY_DELETED = 0xE5,
    LONG_NAME_PART = 0x0F, /* the attributes of what later systems put beside an entry */
    FIRST_CLUSTER = 2,
    LAST_CLUSTER = 0xFEF,
    MAX_DEPTH = 6,
};

/* A FAT12 file system; places are in bytes from the start of the image. */
typedef struct {
    reader_t image;
    size_t table, root, clusters, cluster_size;
    bool used[LAST_CLUSTER + 1];
    char *damage; /* the floppy's */
} fat_volume_t;

bool floppy_is_named(const char *path)
{
    return text_ends_with(path, ".st") || text_ends_with(path, ".msa") ||
           text_ends_with(path, ".stx") || text_ends_with(path, ".st.gz") ||
           text_ends_with(path, ".msa.gz");
}

/* Replaces the bytes. */
static bool gunzip(uint8_t **bytes, size_t *size, const char *path, problem_t *problem)
{
    uint8_t *image = allocate(FLOPPY_MAX_SIZE, 1);
    z_stream stream = {.next_in = *bytes,
                       .avail_in = (uInt)*size,
                       .next_out = image,
                       .avail_out = FLOPPY_MAX_SIZE};
    bool whole =
        inflateInit2(&stream, GZIP_FORMAT) == Z_OK && inflate(&stream, Z_FINISH) == Z_STREAM_END;
    inflateEnd(&stream);
    free(*bytes);
    *bytes = image;
    *size = stream.total_out;
    return whole ||
           problem_set(problem, "%s: not a whole gzip file of at most 4 MB; make it again", path);
}

uint8_t *floppy_read(const char *path, size_t *size, problem_t *problem)
{
    uint8_t *bytes = pinned_read(path, FLOPPY_MAX_SIZE, size, problem);
    if (!bytes || !text_ends_with(path, ".gz") || gunzip(&bytes, size, path, problem))
        return bytes;
    free(bytes);
    return NULL;
}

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

/* The reader stands after the magic word. */
static bool unpack_msa(floppy_t *floppy, reader_t *file)
{
    floppy->sectors_per_track = read_be16(file);
    floppy->sides = read_be16(file) + 1u;
    size_t track_size = (size_t)floppy->sectors_per_track * ST_SECTOR_SIZE, sides = floppy->sides;
    size_t first = read_be16(file);
    size_t end = (size_t)read_be16(file) + 1;
    if (track_size == 0 || sides > 2 || first >= end || end * sides > FLOPPY_MAX_SIZE / track_size)
        return false;
    floppy->size = end * sides * track_size;
    floppy->image = allocate(floppy->size, 1);
    for (size_t track = first * sides; track < end * sides; track++)
        if (!unpack_track(file, floppy->image + track * track_size, track_size))
            return false;
    return true;
}

/* The boot sector says, unless a loader of the program's own has taken its place. */
static void find_geometry(floppy_t *floppy)
{
    reader_t boot = {floppy->image, floppy->size, GEOMETRY_AT};
    uint32_t stated = read_u16(&boot), sides = read_u16(&boot);
    size_t sectors = floppy->size / ST_SECTOR_SIZE;
    bool is_sane = stated >= 1 && stated <= 48 && (sides == 1 || sides == 2);
    floppy->sectors_per_track = is_sane ? stated : 9;
    floppy->sides = is_sane ? sides : 2;
    if (is_sane && sectors % ((size_t)stated * sides) == 0 && sectors / stated / sides <= 86)
        return;
    for (size_t tracks = 80; tracks <= 84; tracks++)
        for (uint32_t count = 9; count <= 11; count++)
            if (sectors == tracks * count || sectors == 2 * tracks * count) {
                floppy->sectors_per_track = count;
                floppy->sides = (uint32_t)(sectors / tracks / count);
                return;
            }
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
    for (int i = 0; i < ST_SECTOR_SIZE / 2; i++)
        sum += read_be16(&image);
    return (sum & 0xFFFF) == BOOTABLE_SUM;
}

static bool open_volume(fat_volume_t *volume)
{
    reader_t boot = part_of(&volume->image, PARAMETERS_AT, ST_SECTOR_SIZE);
    volume->cluster_size = (size_t)read_u8(&boot) * ST_SECTOR_SIZE;
    size_t reserved = read_u16(&boot);
    size_t tables = read_u8(&boot);
    size_t root_entries = read_u16(&boot);
    boot.position += 3; /* the count of sectors, and the media byte */
    size_t table_size = (size_t)read_u16(&boot) * ST_SECTOR_SIZE;
    volume->table = MAX(reserved, 1) * ST_SECTOR_SIZE;
    volume->root = volume->table + tables * table_size;
    volume->clusters = volume->root + root_entries * ENTRY_SIZE;
    return volume->cluster_size && tables && table_size && root_entries &&
           volume->clusters <= volume->image.size;
}

/* Reads clusters until it has `size` bytes or, for a folder, until they end. Gives what is wrong
   with them; or null. No cluster is read twice, so all the files together are no larger than the
   image. */
static const char *read_chain(fat_volume_t *volume, size_t cluster, atari_file_t *file,
                              size_t *size)
{
    bool is_folder = file->entry.attributes & ST_FOLDER;
    size_t step = volume->cluster_size, capacity = 1;
    file->bytes = allocate(capacity, 1);
    for (*size = 0; is_folder ? cluster <= LAST_CLUSTER : *size < file->entry.size;) {
        if (cluster < FIRST_CLUSTER || cluster > LAST_CLUSTER)
            return "has a broken chain of clusters";
        if (volume->used[cluster])
            return "uses a cluster that is already in use";
        volume->used[cluster] = true;
        size_t wanted = is_folder ? step : MIN(step, file->entry.size - *size);
        reader_t data =
            part_of(&volume->image, volume->clusters + (cluster - FIRST_CLUSTER) * step, wanted);
        if (data.size < wanted)
            return "runs past the end of the image";
        if (*size + wanted > capacity)
            file->bytes = reallocate(file->bytes, capacity = 2 * (*size + wanted), 1);
        memcpy(file->bytes + *size, data.bytes, wanted);
        *size += wanted;
        reader_t link = part_of(&volume->image, volume->table + cluster * 3 / 2, 2);
        cluster = read_u16(&link) >> (cluster & 1 ? 4 : 0) & 0xFFF;
    }
    return NULL;
}

static bool next_entry(reader_t *folder, st_entry_t *entry, size_t *cluster)
{
    while (!reader_at_end(folder) && folder->bytes[folder->position] != 0) {
        char letters[12] = "";
        uint8_t times[14];
        read_bytes(folder, letters, 8);
        letters[8] = '.';
        read_bytes(folder, letters + 9, 3);
        st_short_name(entry->name, letters, sizeof letters);
        entry->attributes = read_u8(folder);
        read_bytes(folder, times, sizeof times);
        *cluster = read_u16(folder);
        entry->size = read_u32(folder);
        if ((uint8_t)letters[0] != ENTRY_DELETED && entry->name[0] && entry->name[0] != '.' &&
            letters[0] != '.' && entry->attributes != LONG_NAME_PART)
            return true;
    }
    return false;
}

static void read_folder(fat_volume_t *volume, reader_t entries, atari_file_t *folder, int depth)
{
    folder->children = allocate(entries.size / ENTRY_SIZE + 1, sizeof *folder->children);
    st_entry_t entry;
    for (size_t cluster, size; next_entry(&entries, &entry, &cluster);) {
        atari_file_t *file = &folder->children[folder->child_count++];
        file->entry = entry;
        if (entry.attributes & ST_LABEL)
            continue;
        const char *damage = read_chain(volume, cluster, file, &size);
        if (damage && !volume->damage[0])
            text_format(volume->damage, FLOPPY_DAMAGE_SIZE, "%s %s", entry.name, damage);
        if (!damage && entry.attributes & ST_FOLDER && depth < MAX_DEPTH)
            read_folder(volume, (reader_t){file->bytes, size, 0}, file, depth + 1);
        if (damage || entry.attributes & ST_FOLDER) {
            free(file->bytes);
            file->bytes = NULL;
        }
    }
}

static void read_files(floppy_t *floppy)
{
    fat_volume_t volume = {.image = {floppy->image, floppy->size, 0}, .damage = floppy->damage};
    floppy->root.entry.attributes = ST_FOLDER;
    floppy->boots = is_bootable(volume.image);
    if (open_volume(&volume))
        read_folder(&volume, part_of(&volume.image, volume.root, volume.clusters - volume.root),
                    &floppy->root, 0);
    else
        text_format(floppy->damage, sizeof floppy->damage,
                    "its first sector describes no file system that fits in it");
    text_make_safe(floppy->damage);
}

bool floppy_parse(floppy_t *floppy, const uint8_t *bytes, size_t size, const char *origin,
                  problem_t *problem)
{
    *floppy = (floppy_t){0};
    reader_t file = {.bytes = bytes, .size = size};
    if (read_be16(&file) == MSA_MAGIC) {
        if (!unpack_msa(floppy, &file))
            return problem_set(problem, "%s: a damaged or incomplete MSA image; make it again",
                               origin);
    } else if (size >= 4 && memcmp(bytes, "RSY", 4) == 0) {
        return problem_set(problem, "%s: a Pasti (.stx) image; convert it to .st or .msa", origin);
    } else if (size == 0 || size % ST_SECTOR_SIZE != 0 || size > FLOPPY_MAX_SIZE) {
        return problem_set(problem,
                           "%s: not a floppy image, which is whole sectors of 512 bytes; make it "
                           "again",
                           origin);
    } else {
        floppy->image = memcpy(allocate(size, 1), bytes, size);
        floppy->size = size;
        find_geometry(floppy);
    }
    read_files(floppy);
    return floppy->boots || !floppy->damage[0] ||
           problem_set(problem, "%s: a damaged floppy: %s; make the image again", origin,
                       floppy->damage);
}

void floppy_free(floppy_t *floppy)
{
    free(floppy->image);
    atari_file_free(&floppy->root);
}

static bool is_program(const atari_file_t *file, bool in_auto)
{
    const char *name = file->entry.name;
    return !(file->entry.attributes & (ST_FOLDER | ST_LABEL)) &&
           (text_ends_with(name, ".PRG") || (!in_auto && text_ends_with(name, ".TOS")));
}

const atari_file_t *floppy_auto_program(floppy_t *floppy, size_t index)
{
    const atari_file_t *folder = atari_file_find(&floppy->root, "\\AUTO", NULL);
    for (size_t i = 0; folder && i < folder->child_count; i++)
        if (is_program(&folder->children[i], true) && index-- == 0)
            return &folder->children[i];
    return NULL;
}

/* The desktop's settings name it in a line such as "#Z 01 A:\GAME.PRG@". */
static const atari_file_t *installed_program(floppy_t *floppy, const char *settings)
{
    const atari_file_t *file = atari_file_find(&floppy->root, settings, NULL);
    const uint8_t *line =
        file && file->bytes ? memmem(file->bytes, file->entry.size, "#Z ", 3) : NULL;
    char text[64] = "", name[ST_NAME_SIZE + 1] = "\\";
    if (line)
        memcpy(text, line, MIN(sizeof text - 1, (size_t)(file->bytes + file->entry.size - line)));
    return sscanf(text, "#Z %*d %*c:\\%12[^@]", name + 1) == 1 &&
                   (file = atari_file_find(&floppy->root, name, NULL)) && file->bytes
               ? file
               : NULL;
}

const atari_file_t *floppy_desktop_program(floppy_t *floppy, int *count)
{
    const atari_file_t *installed = installed_program(floppy, "\\DESKTOP.INF"), *last = NULL;
    installed = installed ? installed : installed_program(floppy, "\\NEWDESK.INF");
    *count = 0;
    for (size_t i = 0; i < floppy->root.child_count; i++)
        if (is_program(&floppy->root.children[i], false)) {
            last = &floppy->root.children[i];
            ++*count;
        }
    return installed ? installed : *count == 1 ? last : NULL;
}

bool floppy_refuse_start(const char *origin, int count, problem_t *problem)
{
    return problem_set(problem,
                       "%s: does not boot, and has %d programs in its root folder; put the one to "
                       "run in an AUTO folder",
                       origin, count);
}

bool floppy_check_whole(const floppy_t *floppy, const atari_file_t *program, const char *origin,
                        problem_t *problem)
{
    return program->bytes || problem_set(problem, "%s: a damaged floppy: %s; make the image again",
                                         origin, floppy->damage);
}
