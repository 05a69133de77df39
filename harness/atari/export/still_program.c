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

/* Position independent. `data` follows: a long that says where the second picture is, and then
   the first. A picture is its palette, its bands, a zero long and the bands' memory. */
// clang-format off
static const uint16_t viewer[] = {
    0x42A7,                 /*        clr.l -(sp) */
    0x3F3C, 0x0020,         /*        move.w #$20,-(sp) */
    0x4E41,                 /*        trap #1                   Super(0) */
    0x45F8, 0x8200,         /*        lea $FF8200,a2            the video registers */
    0x082A, 0x0001, 0x0060, /*        btst #1,$60(a2)           not on a monochrome monitor */
    0x6600, 0x00D8,         /*        bne leave */
    0x40E7,                 /*        move.w sr,-(sp) */
    0x46FC, 0x2700,         /*        move.w #$2700,sr          no interrupts: all is polled */
    0x4CEA, 0x00FF, 0x0040, /*        movem.l $40(a2),d0-d7     save the palette, */
    0x48E7, 0xFF00,         /*        movem.l d0-d7,-(sp) */
    0x010A, 0x0001,         /*        movep.w 1(a2),d0          the base, */
    0x3F00,                 /*        move.w d0,-(sp) */
    0x1F2A, 0x0060,         /*        move.b $60(a2),-(sp)      the resolution and the sync */
    0x1F2A, 0x000A,         /*        move.b $0A(a2),-(sp) */
    0x4BFA, 0x00BA,         /*        lea data(pc),a5           a5 is the picture on show, */
    0x2C4D,                 /*        move.l a5,a6 */
    0xDDDD,                 /*        add.l (a5)+,a6            a6 the other */
    0x43F8, 0xFA21,         /*        lea $FFFA21,a1            Timer B counts displayed lines */
    0x4229, 0xFFFA,         /*        clr.b -6(a1) */
    0x4211,                 /*        clr.b (a1) */
    0x137C, 0x0008, 0xFFFA, /*        move.b #8,-6(a1) */
    0x1011,                 /* frame: move.b (a1),d0            wait for a line, */
    0xB011,                 /* 1:     cmp.b (a1),d0 */
    0x67FC,                 /*        beq.s 1b */
    0x1011,                 /* busy:  move.b (a1),d0            then for a pause: the lower border */
    0x727F,                 /*        moveq #127,d1 */
    0xB011,                 /* 1:     cmp.b (a1),d0 */
    0x56C9, 0xFFFC,         /*        dbne d1,1b */
    0x66F4,                 /*        bne.s busy */
    0x0838, 0x0000, 0xFC00, /*        btst #0,$FFFC00           a key? */
    0x6712,                 /*        beq.s show */
    0x1038, 0xFC02,         /*        move.b $FFFC02,d0 */
    0x0C00, 0x0081,         /*        cmp.b #$81,d0             Esc, released */
    0x6756,                 /*        beq.s quit */
    0x0C00, 0x00B9,         /*        cmp.b #$B9,d0             space, released */
    0x6602,                 /*        bne.s show */
    0xCB4E,                 /*        exg a5,a6 */
    0x157C, 0x0002, 0x000A, /* show:  move.b #2,$0A(a2)         50 Hz */
    0x422A, 0x0060,         /*        clr.b $60(a2)             low resolution */
    0x204D,                 /*        move.l a5,a0 */
    0x4CD8, 0x00FF,         /*        movem.l (a0)+,d0-d7       the palette */
    0x48EA, 0x00FF, 0x0040, /*        movem.l d0-d7,$40(a2) */
    0x2210,                 /*        move.l (a0),d1            the first band is also the base */
    0xD28D,                 /*        add.l a5,d1 */
    0xE099,                 /*        ror.l #8,d1 */
    0x038A, 0x0001,         /*        movep.w d1,1(a2) */
    0xE199,                 /*        rol.l #8,d1 */
    0x1541, 0x000D,         /*        move.b d1,$0D(a2) */
    0x2218,                 /* band:  move.l (a0)+,d1           its memory; 0 ends the picture */
    0x67AA,                 /*        beq.s frame */
    0xD28D,                 /*        add.l a5,d1 */
    0xE189,                 /*        lsl.l #8,d1 */
    0x3658,                 /*        move.w (a0)+,a3           which HSCROLL register */
    0x1418,                 /*        move.b (a0)+,d2           HSCROLL */
    0x1618,                 /*        move.b (a0)+,d3           LINEWIDTH */
    0x3818,                 /*        move.w (a0)+,d4           lines to wait */
    0x6006,                 /*        bra.s count */
    0x1011,                 /* line:  move.b (a1),d0 */
    0xB011,                 /* 1:     cmp.b (a1),d0 */
    0x67FC,                 /*        beq.s 1b */
    0x51CC, 0xFFF8,         /* count: dbra d4,line */
    0x03CA, 0x0005,         /*        movep.l d1,5(a2)          the counter */
    0x1682,                 /*        move.b d2,(a3) */
    0x1543, 0x000F,         /*        move.b d3,$0F(a2) */
    0x60D8,                 /*        bra.s band */
    0x4229, 0xFFFA,         /* quit:  clr.b -6(a1)              put everything back */
    0x422A, 0x0065,         /*        clr.b $65(a2) */
    0x422A, 0x000F,         /*        clr.b $0F(a2) */
    0x155F, 0x000A,         /*        move.b (sp)+,$0A(a2) */
    0x155F, 0x0060,         /*        move.b (sp)+,$60(a2) */
    0x301F,                 /*        move.w (sp)+,d0 */
    0x018A, 0x0001,         /*        movep.w d0,1(a2) */
    0x4CDF, 0x00FF,         /*        movem.l (sp)+,d0-d7 */
    0x48EA, 0x00FF, 0x0040, /*        movem.l d0-d7,$40(a2) */
    0x46DF,                 /*        move.w (sp)+,sr */
    0x4267,                 /* leave: clr.w -(sp)               Pterm0() */
    0x4E41,                 /*        trap #1 */
};
// clang-format on

/* Lines that one setting of the registers displays. */
typedef struct {
    const shifter_line_t *first;
    int count, linewidth;
} band_t;

typedef struct {
    const still_t *still;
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

static void find_bands(still_layout_t *layout, const still_t *still)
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

uint8_t *still_program_build(const still_t stills[2], size_t *size)
{
    still_layout_t layouts[2];
    uint32_t text_size = sizeof viewer + 4;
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
    for (size_t i = 0; i < COUNT_OF(viewer); i++)
        write_be16(&file, viewer[i]);
    write_be32(&file, 4 + picture_size(&layouts[0]) + gap);
    write_picture(&file, &layouts[0], gap);
    write_picture(&file, &layouts[1], 0);
    *size = file.size + 4;
    return file.bytes;
}
