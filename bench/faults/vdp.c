/* Each fault wraps the sound model. This file is compiled without coverage, as an outside emulator
   would be. */
#include "bench/faults/vdp.h"

#include "models/sega/vdp_internal.h"

enum { OFF_SCREEN_Y = 0xEF, MAX_MISREADS = 4 * VDP_SPRITES + SCRIPT_MAX_ACCESSES };

typedef struct {
    uint16_t address;
    uint8_t value;
} byte_t;

static fault_set_t planted;

/* What the faulty chip holds beyond vdp_t. */
static struct {
    uint8_t y_copy[VDP_SPRITES];
    int copied_table, watched_table;
    bool decoded_flipped[VDP_TILES];
    int stale_count, misread_count;
    byte_t stale[SCRIPT_MAX_ACCESSES], misreads[MAX_MISREADS];
} chip;

static bool has(fault_id_t fault)
{
    return planted & fault_bit(fault);
}

/* Scenes leave the H counter alone, so it can tell a chip that has just been reset. */
static void notice_reset(vdp_t *vdp)
{
    if (vdp->h_counter)
        return;
    vdp->h_counter = 1;
    memset(&chip, 0, sizeof chip);
    chip.copied_table = chip.watched_table = -1;
}

/* Has the coming line see another value in a byte of VRAM. */
static void misread(vdp_t *vdp, int address, uint8_t value)
{
    chip.misreads[chip.misread_count++] = (byte_t){(uint16_t)address, vdp->vram[address]};
    vdp->vram[address] = value;
    vdp->written_blocks |= vdp_block_bit(address);
}

static void undo_misreads(vdp_t *vdp)
{
    while (chip.misread_count > 0) {
        byte_t byte = chip.misreads[--chip.misread_count];
        vdp->vram[byte.address] = byte.value;
        vdp->written_blocks |= vdp_block_bit(byte.address);
    }
}

static int sprite_count(const vdp_t *vdp)
{
    const uint8_t *table = &vdp->vram[vdp_sprite_table(vdp->regs)];
    const uint8_t *end = memchr(table, SPRITE_TERMINATOR, VDP_SPRITES);
    return end ? (int)(end - table) : VDP_SPRITES;
}

/* SPRITE_TOP_EDGE: Y is taken as unsigned, so a sprite that hangs over the top edge is lost. */
static void lose_sprites_at_top(vdp_t *vdp)
{
    int table = vdp_sprite_table(vdp->regs);
    for (int number = sprite_count(vdp); number-- > 0;)
        if (vdp->vram[table + number] > OFF_SCREEN_Y && vdp->vram[table + number] != 0xFF)
            misread(vdp, table + number, OFF_SCREEN_Y);
}

/* HIDDEN_SPRITE_FREE: a sprite shifted wholly off the left edge is culled before it is counted
   towards the line's eight. */
static void cull_hidden_sprites(vdp_t *vdp)
{
    int table = vdp_sprite_table(vdp->regs);
    for (int number = sprite_count(vdp); number-- > 0;)
        if (vdp->vram[table + SPRITE_TABLE_PAIRS + 2 * number] == 0)
            misread(vdp, table + number, OFF_SCREEN_Y);
}

/* MOVED_SPRITE_TABLE: the Y bytes are cached. Moving the table reloads them, but the range that is
   watched for writes follows only at the next frame. */
static void use_cached_y_bytes(vdp_t *vdp, int line)
{
    int table = vdp_sprite_table(vdp->regs);
    if (line == 0 || chip.watched_table < 0)
        chip.watched_table = table;
    if (table == chip.watched_table || table != chip.copied_table) {
        memcpy(chip.y_copy, &vdp->vram[table], VDP_SPRITES);
        chip.copied_table = table;
    }
    if (memcmp(chip.y_copy, &vdp->vram[table], VDP_SPRITES) != 0)
        for (int number = 0; number < VDP_SPRITES; number++)
            misread(vdp, table + number, chip.y_copy[number]);
}

/* STALE_FLIPPED_TILE: tiles are decoded once for each way of flipping them, and a write discards
   only three of the four. */
static void use_decoded_tiles(vdp_t *vdp, int line)
{
    enum { BOTH_FLIPS = NAME_FLIP_X | NAME_FLIP_Y, SCROLL_HEIGHT = 224 };
    int scroll = line == 0 ? vdp->regs[REG_SCROLL_Y] : vdp->scroll_y;
    int row =
        vdp_name_table(vdp->regs, VDP_HEIGHT) + (line + scroll) % SCROLL_HEIGHT / 8 * NAME_ROW_SIZE;
    uint16_t flipped[VDP_COLUMNS];
    int count = 0;
    for (int column = 0; column < VDP_COLUMNS; column++) {
        uint16_t entry = vdp_name_entry(vdp->vram, row, column);
        flipped[count] = entry & NAME_TILE;
        count += (entry & BOTH_FLIPS) == BOTH_FLIPS;
    }
    for (int i = 0; i < count; i++)
        chip.decoded_flipped[flipped[i]] = true;
    for (const byte_t *stale = chip.stale + chip.stale_count; stale-- > chip.stale;) {
        bool shown = false;
        for (int i = 0; i < count; i++)
            shown |= flipped[i] == stale->address / VDP_TILE_SIZE;
        if (shown)
            misread(vdp, stale->address, stale->value);
    }
}

/* ZOOMED_OVERFLOW: the Genesis draws no zoom, but this one still counts sprites at zoomed height.
 */
static void count_zoomed_sprites(vdp_t *vdp)
{
    const uint8_t *table = &vdp->vram[vdp_sprite_table(vdp->regs)];
    int height = vdp->regs[REG_MODE1] & MODE1_TALL_SPRITES ? 32 : 16, on_line = 0;
    for (int number = sprite_count(vdp); number-- > 0;)
        on_line += (uint8_t)(vdp->line - 1 - table[number]) < height;
    if (on_line > VDP_SPRITES_PER_LINE)
        vdp->status |= STATUS_OVERFLOW;
}

static void start_line(vdp_t *vdp, vdp_frame_t *frame)
{
    int line = vdp->line + 1 == vdp_lines_per_frame(vdp) ? 0 : vdp->line + 1;
    bool displayed = line < VDP_HEIGHT && vdp_display_on(vdp) && vdp_in_mode4(vdp);
    /* LIVE_SCROLL_Y: register 9 acts at once, not from the next frame. */
    if (has(FAULT_LIVE_SCROLL_Y))
        vdp->scroll_y = vdp->regs[REG_SCROLL_Y];
    /* MASK_EMPTIED: the cells under the mask outlive their line, but not their frame. */
    if (has(FAULT_MASK_EMPTIED) && line == 0)
        memset(vdp->leftovers.masked, 0, sizeof vdp->leftovers.masked);
    if (has(FAULT_MOVED_SPRITE_TABLE))
        use_cached_y_bytes(vdp, line);
    if (has(FAULT_SPRITE_TOP_EDGE) && displayed && line < 16)
        lose_sprites_at_top(vdp);
    if (has(FAULT_HIDDEN_SPRITE_FREE) && displayed && vdp->regs[REG_MODE0] & MODE0_SHIFT_SPRITES)
        cull_hidden_sprites(vdp);
    if (has(FAULT_STALE_FLIPPED_TILE) && displayed)
        use_decoded_tiles(vdp, line);
    vdp_start_line(vdp, frame);
    undo_misreads(vdp);
    if (has(FAULT_ZOOMED_OVERFLOW) && displayed && vdp->regs[REG_MODE1] & MODE1_ZOOM)
        count_zoomed_sprites(vdp);
}

static void write_control(vdp_t *vdp, uint8_t value, int cycle)
{
    notice_reset(vdp);
    vdp_write_control(vdp, value, cycle);
    /* EAGER_LINE_COUNTER: writing register 10 reloads the counter at once. */
    if (has(FAULT_EAGER_LINE_COUNTER) && !vdp->second_byte_next &&
        value == (CODE_REGISTER << 6 | REG_LINE_COUNTER))
        vdp->line_counter = vdp->regs[REG_LINE_COUNTER];
}

/* ADDRESS_CARRY: code and address are one 16-bit register, so the wrap carries into the code. */
static void carry_into_code(vdp_t *vdp)
{
    if (has(FAULT_ADDRESS_CARRY) && vdp->address == 0)
        vdp->code = (vdp->code + 1) & 3;
}

static void write_data(vdp_t *vdp, uint8_t value, int cycle)
{
    byte_t before = {vdp->address, vdp->vram[vdp->address]};
    vdp_write_data(vdp, value, cycle);
    /* CODE2_BOTH: a missing break sends data after a register command to VRAM as well as CRAM. */
    if (has(FAULT_CODE2_BOTH) && vdp->code == CODE_REGISTER) {
        vdp->vram[before.address] = value;
        vdp->written_blocks |= vdp_block_bit(before.address);
    }
    if (chip.decoded_flipped[before.address / VDP_TILE_SIZE] &&
        vdp->vram[before.address] != before.value)
        chip.stale[chip.stale_count++] = before;
    carry_into_code(vdp);
}

static uint8_t read_data(vdp_t *vdp, int cycle)
{
    uint8_t value = vdp_read_data(vdp, cycle);
    carry_into_code(vdp);
    return value;
}

static uint8_t read_status(vdp_t *vdp, int cycle)
{
    bool half_sent = vdp->second_byte_next;
    uint8_t value = vdp_read_status(vdp, cycle);
    /* STICKY_LATCH: reading the status does not abandon half a command. */
    if (has(FAULT_STICKY_LATCH))
        vdp->second_byte_next = half_sent;
    return value;
}

const scene_chip_t *faulty_chip(fault_set_t faults_to_plant)
{
    static const scene_chip_t functions = {start_line, write_control, write_data, read_data,
                                           read_status};
    planted = faults_to_plant;
    return &functions;
}
