#include "harness/sega/console/arrays.h"

#include <string.h>

#include "models/common/util.h"

/* Two bytes far apart may well be two variables that pass through one routine; three are not. */
enum { LONGEST_RECORD = 64, FEWEST_RECORDS = 3 };

/* Cells a stride apart that one instruction reads: one field of an array. */
typedef struct {
    int first, last, stride;
} lane_t;

/* One instruction, or two copies of it in an unrolled loop. */
static bool same_reader(const cartridge_t *cartridge, console_place_t a, console_place_t b)
{
    enum { LONGEST_UNROLLED = 512, CODE_COMPARED = 3, BLOCK_PREFIX = 0xED };
    if (a.region != b.region || a.offset == b.offset)
        return a.region == b.region;
    uint32_t later = MAX(a.offset, b.offset);
    if (a.region != REGION_ROM || later - MIN(a.offset, b.offset) > LONGEST_UNROLLED ||
        later + CODE_COMPARED > cartridge->size)
        return false;
    const uint8_t *x = cartridge->rom + a.offset, *y = cartridge->rom + b.offset;
    return memcmp(x, y, x[0] == BLOCK_PREFIX && x[1] >= 0xA0 ? 2 : CODE_COMPARED) == 0;
}

static bool read_alike(const cartridge_t *cartridge, const cell_reads_t *reads, int cell, int other)
{
    return other >= 0 && other < CONSOLE_CELLS && cell_reads_find(reads, other) &&
           (cell < CONSOLE_CARTRIDGE_CELLS) == (other < CONSOLE_CARTRIDGE_CELLS) &&
           same_reader(cartridge, place_of_reader(cell_reads_find(reads, cell)),
                       place_of_reader(cell_reads_find(reads, other)));
}

static int lane_length(lane_t lane)
{
    return (lane.last - lane.first) / lane.stride + 1;
}

static lane_t lane_through(const cartridge_t *cartridge, const cell_reads_t *reads, int cell,
                           int stride)
{
    lane_t lane = {cell, cell, stride};
    while (read_alike(cartridge, reads, lane.first, lane.first - stride))
        lane.first -= stride;
    while (read_alike(cartridge, reads, lane.last, lane.last + stride))
        lane.last += stride;
    return lane;
}

cell_range_t array_around(const cartridge_t *cartridge, const cell_reads_t *reads, uint32_t cell)
{
    if (!cell_reads_find(reads, cell))
        return (cell_range_t){(uint16_t)cell, 1};
    lane_t best = lane_through(cartridge, reads, (int)cell, 1);
    for (int stride = 2; stride <= LONGEST_RECORD; stride++) {
        lane_t lane = lane_through(cartridge, reads, (int)cell, stride);
        if (lane_length(lane) >= FEWEST_RECORDS && lane_length(lane) > lane_length(best))
            best = lane;
    }
    /* The records' other fields. */
    int first = best.first, last = best.last;
    for (int field = best.first + 1; field < best.first + best.stride; field++) {
        if (field >= CONSOLE_CELLS || !cell_reads_find(reads, field))
            continue;
        lane_t lane = lane_through(cartridge, reads, field, best.stride);
        if (lane_length(lane) == lane_length(best)) {
            first = MIN(first, lane.first);
            last = MAX(last, lane.last);
        }
    }
    return (cell_range_t){(uint16_t)first, (uint16_t)(last - first + 1)};
}
