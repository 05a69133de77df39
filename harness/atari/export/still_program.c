#include "harness/atari/export/still_program.h"

#include "harness/atari/formats/prg.h"
#include "harness/base/bytes.h"
#include "harness/base/memory.h"
#include "models/atari/planar.h"

enum {
    MAX_LINEWIDTH = 255,
    WIDEST_LINE = SCREEN_LINE_BYTES + GROUP_BYTES,
    BAND_SIZE = 10,
    MAX_FILE_SIZE = 512 << 10,
    /* With no TOS, Hatari loads a program at $1100 and puts stacks below $18000 and $20000. */
    BELOW_STACKS = 0x16000,
    ABOVE_STACKS = 0x1F000,
};

/* Assembled from still_viewer.s, which says what must follow it. */
extern const unsigned char still_viewer[];
extern const unsigned long still_viewer_size;

/* Lines that one setting of the registers displays. */
typedef struct {
    const shifter_line_t *first;
    int count, linewidth;
} band_t;

typedef struct {
    const still_picture_t *still;
    band_t bands[TWINBEAM_HEIGHT];
    int band_count;
} still_layout_t;

static int fetched_bytes(const shifter_line_t *line)
{
    return line->dropped && !line->blank ? WIDEST_LINE : SCREEN_LINE_BYTES;
}

static bool extend_band(band_t *band, const shifter_line_t *line)
{
    int64_t skipped = (int64_t)line->address - line[-1].address - fetched_bytes(line);
    if (line->dropped != line[-1].dropped || line->blank != line[-1].blank || skipped < 0 ||
        skipped / 2 > MAX_LINEWIDTH || (band->count > 1 && skipped / 2 != band->linewidth))
        return false;
    band->linewidth = (int)(skipped / 2);
    band->count++;
    return true;
}

static void find_bands(still_layout_t *layout, const still_picture_t *still)
{
    *layout = (still_layout_t){.still = still};
    for (int y = 0; y < TWINBEAM_HEIGHT; y++)
        if (y == 0 || !extend_band(&layout->bands[layout->band_count - 1], &still->lines[y]))
            layout->bands[layout->band_count++] = (band_t){&still->lines[y], 1, 0};
}

/* In whole groups. */
static uint32_t memory_size(const band_t *band)
{
    uint32_t size = band->first[band->count - 1].address - band->first->address + WIDEST_LINE;
    return (size + GROUP_BYTES - 1) / GROUP_BYTES * GROUP_BYTES;
}

static uint32_t heading_size(const still_layout_t *layout)
{
    return (uint32_t)(2 * ST_COLOURS + layout->band_count * BAND_SIZE + 4);
}

static uint32_t picture_size(const still_layout_t *layout)
{
    uint32_t size = heading_size(layout);
    for (int i = 0; i < layout->band_count; i++)
        size += memory_size(&layout->bands[i]);
    return size;
}

static void write_picture(writer_t *file, const still_layout_t *layout, uint32_t gap)
{
    for (int i = 0; i < ST_COLOURS; i++)
        write_be16(file, layout->still->lines[0].palette[i]);
    uint32_t memory = heading_size(layout) + gap;
    const band_t *end = layout->bands + layout->band_count;
    for (const band_t *band = layout->bands; band < end; band++) {
        write_be32(file, memory);
        write_be16(file, band->first->blank ? TWINBEAM_HSCROLL_NO_PREFETCH : TWINBEAM_HSCROLL);
        write_u8(file, band->first->dropped);
        write_u8(file, (unsigned)band->linewidth);
        write_be16(file, band == layout->bands ? 0 : (unsigned)band[-1].count);
        memory += memory_size(band);
    }
    file->size += 4 + gap;
    for (const band_t *band = layout->bands; band < end; band++)
        for (uint32_t done = 0; done < memory_size(band); done += GROUP_BYTES) {
            uint8_t group[GROUP_BYTES];
            planar_store(group, planar_fetch(layout->still->ram, band->first->address + done));
            write_bytes(file, group, sizeof group);
        }
}

uint8_t *still_program_build(const still_picture_t stills[2], size_t *size)
{
    still_layout_t layouts[2];
    uint32_t text_size = (uint32_t)still_viewer_size + 4;
    for (int i = 0; i < 2; i++) {
        find_bands(&layouts[i], &stills[i]);
        text_size += picture_size(&layouts[i]);
    }
    uint32_t gap = text_size > BELOW_STACKS ? ABOVE_STACKS : 0;

    /* The file starts as zeros: no data, bss, symbols or flags, and an empty relocation table. */
    writer_t file = {allocate(MAX_FILE_SIZE, 1), MAX_FILE_SIZE, 0};
    write_be16(&file, PRG_MAGIC);
    write_be32(&file, text_size + gap);
    file.size = PRG_HEADER_SIZE;
    write_bytes(&file, still_viewer, still_viewer_size);
    write_be32(&file, 4 + picture_size(&layouts[0]) + gap);
    write_picture(&file, &layouts[0], gap);
    write_picture(&file, &layouts[1], 0);
    *size = file.size + 4;
    return file.bytes;
}
