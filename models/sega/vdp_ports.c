/* The video chip's control, data and status ports. */
#include "models/sega/vdp_memory.h"

enum {
    ADDRESS_MASK = VDP_VRAM_SIZE - 1,
    REGISTER_MIRROR_BIT = 0x10,

    GENESIS_STATUS_PAL = 0x01,
    GENESIS_STATUS_HBLANK = 0x04,
    GENESIS_STATUS_VBLANK = 0x08,
    HBLANK_FIRST_DOT = 308,
    HBLANK_END_DOT = 24,
};

void vdp_set_register(vdp_t *vdp, int number, uint8_t value)
{
    bool was_frozen = vdp_asks_to_freeze_counters(vdp);
    if (number <= REG_MODE1)
        vdp->mode_changes[number] |= vdp->regs[number] ^ value;
    vdp->regs[number] = value;
    if (number > REG_MODE1)
        return;
    if (!(vdp->regs[REG_MODE1] & MODE1_MODE5))
        vdp->mode5 = (vdp_mode5_t){.step = vdp->mode5.step};
    else if (!was_frozen)
        vdp->mode5.frozen_v_counter = vdp_running_v_counter(vdp);
}

void vdp_set_address(vdp_t *vdp, uint8_t second_byte)
{
    vdp->code = second_byte >> 6;
    vdp->address = (second_byte << 8 | vdp->first_byte) & ADDRESS_MASK;
}

void vdp_take_command(vdp_t *vdp, uint8_t second_byte)
{
    vdp_set_address(vdp, second_byte);
    int number = second_byte & 15;
    if (vdp->code != CODE_REGISTER || number >= VDP_REGISTERS ||
        vdp->first_byte == vdp->regs[number])
        return;
    if (!(second_byte & REGISTER_MIRROR_BIT) || vdp_has(vdp, QUIRK_REGISTER_MIRROR))
        vdp_set_register(vdp, number, vdp->first_byte);
}

void vdp_write_control(vdp_t *vdp, uint8_t value, int cycle)
{
    if (vdp_in_mode5(vdp)) {
        vdp_mode5_write_control(vdp, value);
        return;
    }
    vdp->second_byte_next = !vdp->second_byte_next;
    vdp->first_byte_unused = vdp->second_byte_next;
    if (vdp->second_byte_next) {
        vdp->first_byte = value;
        if (vdp->request.waits)
            vdp_first_byte_too_soon(vdp, cycle);
    } else if (!vdp->request.waits || !vdp_command_too_soon(vdp, value, cycle)) {
        vdp_take_command(vdp, value);
        if (vdp->code == CODE_READ)
            vdp_request(vdp, false, cycle);
    }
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

static __attribute__((noinline)) void write_data_with_care(vdp_t *vdp, uint8_t value, int cycle)
{
    if (vdp_in_mode5(vdp)) {
        vdp_mode5_write_data(vdp, value);
        return;
    }
    begin_data_access(vdp);
    if (vdp->request.waits && vdp_write_too_soon(vdp, value, cycle))
        return;
    vdp->buffer_or_written = value;
    vdp_request(vdp, true, cycle);
}

/* Nearly every write is one of an upload outside the picture. */
void vdp_write_data(vdp_t *vdp, uint8_t value, int cycle)
{
    if (vdp->first_byte_unused | vdp->request.waits | (vdp->regs[REG_MODE1] & MODE1_MODE5) ||
        vdp_slots_are_scarce(vdp)) {
        write_data_with_care(vdp, value, cycle);
        return;
    }
    vdp->second_byte_next = false;
    vdp->buffer_or_written = value;
    vdp_store(vdp, value);
}

uint8_t vdp_read_buffer(vdp_t *vdp)
{
    if (vdp->unwritten.in_buffer)
        vdp->unwritten.used |= vdp->unwritten.watch & UNWRITTEN_READ;
    if (vdp->buffer_or_written != vdp->buffer && vdp_has(vdp, QUIRK_WRITE_LOADS_BUFFER))
        return vdp->buffer_or_written;
    return vdp->buffer;
}

uint8_t vdp_read_data(vdp_t *vdp, int cycle)
{
    if (vdp_in_mode5(vdp))
        return vdp_mode5_read_data(vdp);
    begin_data_access(vdp);
    uint8_t value;
    if (!vdp->request.waits || !vdp_read_too_soon(vdp, &value, cycle)) {
        value = vdp_read_buffer(vdp);
        vdp_request(vdp, false, cycle);
    }
    return value;
}

static uint8_t blanking_bits(const vdp_t *vdp, int dot)
{
    /* The vertical blank bit changes one dot into the line. */
    int line = dot == 0 ? vdp->line - 1 : vdp->line;
    bool vblank = line >= vdp->counted_height && line < vdp_lines_per_frame(vdp) - 1;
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
    vdp->ninth = 0;
    vdp->second_byte_next = vdp->mode5.third_byte_next = false;
    if (vdp_in_mode5(vdp)) {
        vdp->status &= STATUS_FRAME;
    } else {
        vdp->status = 0;
        vdp->line_pending = cycle == 0 && vdp->line_counted;
        vdp->line_was_pending = false;
    }
    return value;
}
