/* The video chip's control, data and status ports. */
#include "models/sega/vdp_internal.h"

enum {
    ADDRESS_MASK = VDP_VRAM_SIZE - 1,
    REGISTER_MIRROR_BIT = 0x10,
    COLOUR_MASK = 0x3F,
    SAFE_WRITE_CYCLES = 27,

    GENESIS_STATUS_PAL = 0x01,
    GENESIS_STATUS_HBLANK = 0x04,
    GENESIS_STATUS_VBLANK = 0x08,
    HBLANK_FIRST_DOT = 308,
    HBLANK_END_DOT = 24,
};

static void advance_address(vdp_t *vdp)
{
    vdp->address = (vdp->address + 1) & ADDRESS_MASK;
}

static uint32_t byte_bit(int address)
{
    return (uint32_t)1 << address % VDP_TILE_SIZE;
}

static void load_buffer(vdp_t *vdp)
{
    vdp->buffer = vdp->buffer_or_written = vdp->vram[vdp->address];
    vdp->unwritten.in_buffer =
        vdp->unwritten.vram[vdp->address / VDP_TILE_SIZE] & byte_bit(vdp->address);
    if (vdp->unwritten.in_buffer)
        vdp->unwritten.used |= vdp->unwritten.watch & UNWRITTEN_FETCH;
    advance_address(vdp);
}

static void write_register(vdp_t *vdp, uint8_t command, uint8_t value)
{
    int number = command & 15;
    if (number >= VDP_REGISTERS)
        return;
    bool sets_mode5 = number == REG_MODE1 && (value & MODE1_MODE5);
    if (command & REGISTER_MIRROR_BIT) {
        bool matters = value != vdp->regs[number] || sets_mode5;
        if (!matters || !vdp_has(vdp, QUIRK_REGISTER_MIRROR))
            return;
    }
    if (number <= REG_MODE1)
        vdp->mode_changes[number] |= vdp->regs[number] ^ value;
    vdp->regs[number] = value;
    if (sets_mode5)
        vdp_record_event(vdp, QUIRK_MODE5);
}

void vdp_write_control(vdp_t *vdp, uint8_t value)
{
    vdp->second_byte_next = !vdp->second_byte_next;
    vdp->first_byte_unused = vdp->second_byte_next;
    if (vdp->second_byte_next) {
        vdp->first_byte = value;
        return;
    }
    vdp->code = value >> 6;
    vdp->address = (value << 8 | vdp->first_byte) & ADDRESS_MASK;
    if (vdp->code == CODE_READ)
        load_buffer(vdp);
    else if (vdp->code == CODE_REGISTER)
        write_register(vdp, value, vdp->first_byte);
}

/* A Master System copies the first control byte into the address at once. Nothing can tell until
   the address is used without a second byte, so the copy waits until then. */
static void begin_data_access(vdp_t *vdp)
{
    if (vdp->first_byte_unused && vdp->first_byte != (vdp->address & 0xFF) &&
        vdp_has(vdp, QUIRK_ADDRESS_LATCH))
        vdp->address = (uint16_t)((vdp->address & 0xFF00) | vdp->first_byte);
    vdp->first_byte_unused = vdp->second_byte_next = false;
}

static bool write_is_lost(vdp_t *vdp, int cycle)
{
    if (vdp->line >= vdp->height || !vdp_display_on(vdp))
        return false;
    if (cycle < vdp->write_ready && vdp_has(vdp, QUIRK_LOST_WRITES))
        return true;
    vdp->write_ready = (uint16_t)(cycle + SAFE_WRITE_CYCLES);
    return false;
}

static void write_vram(vdp_t *vdp, uint8_t value)
{
    int address = vdp->address;
    vdp->unwritten.vram[address / VDP_TILE_SIZE] &= ~byte_bit(address);
    if (vdp->vram[address] == value)
        return;
    vdp->vram[address] = value;
    vdp->written_blocks |= vdp_block_bit(address);
    int row = address / NAME_ROW_SIZE;
    vdp->unwritten.clean_rows[row / 64] &= ~((uint64_t)1 << row % 64);
}

static void write_cram(vdp_t *vdp, uint8_t value)
{
    int entry = vdp->address % VDP_CRAM_SIZE;
    vdp->cram[entry] = value & COLOUR_MASK;
    vdp->unwritten.cram &= ~((uint32_t)1 << entry);
}

void vdp_write_data(vdp_t *vdp, uint8_t value, int cycle)
{
    begin_data_access(vdp);
    if (vdp->code == CODE_CRAM || (vdp->code == CODE_REGISTER && vdp_has(vdp, QUIRK_CODE2_CRAM)))
        write_cram(vdp, value);
    else if (!write_is_lost(vdp, cycle))
        write_vram(vdp, value);
    vdp->buffer_or_written = value;
    advance_address(vdp);
}

uint8_t vdp_read_data(vdp_t *vdp)
{
    begin_data_access(vdp);
    uint8_t value = vdp->buffer;
    if (vdp->buffer_or_written != value && vdp_has(vdp, QUIRK_WRITE_LOADS_BUFFER))
        value = vdp->buffer_or_written;
    if (vdp->unwritten.in_buffer)
        vdp->unwritten.used |= vdp->unwritten.watch & UNWRITTEN_READ;
    load_buffer(vdp);
    return value;
}

static uint8_t blanking_bits(const vdp_t *vdp, int dot)
{
    /* The vertical blank bit changes one dot into the line. */
    int line = dot == 0 ? vdp->line - 1 : vdp->line;
    bool vblank = line >= vdp->height && line < vdp_lines_per_frame(vdp) - 1;
    bool hblank = dot >= HBLANK_FIRST_DOT || dot < HBLANK_END_DOT;
    return (uint8_t)((vdp->pal ? GENESIS_STATUS_PAL : 0) | (hblank ? GENESIS_STATUS_HBLANK : 0) |
                     (vblank || !vdp_display_on(vdp) ? GENESIS_STATUS_VBLANK : 0));
}

static uint8_t low_status_bits(vdp_t *vdp, int dot)
{
    if ((vdp->status & STATUS_OVERFLOW) && vdp_has(vdp, QUIRK_STATUS_SPRITE_NUMBER))
        return (uint8_t)((vdp->ninth + (vdp->ninth < 14)) / 2);
    return vdp_has(vdp, QUIRK_STATUS_BLANKING_BITS) ? blanking_bits(vdp, dot) : STATUS_LOW_BITS;
}

uint8_t vdp_read_status(vdp_t *vdp, int cycle)
{
    if (vdp->overlaps.any)
        vdp_settle_overlaps(vdp, vdp_dot(cycle));
    uint8_t value = vdp->status | low_status_bits(vdp, vdp_dot(cycle));
    vdp->status = vdp->ninth = 0;
    vdp->line_pending = vdp->second_byte_next = false;
    return value;
}
