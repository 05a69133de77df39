/* The ports of a Genesis in its own Mode 5, as a Z80 finds them. Only the memory that Mode 4 can
   see is kept: the rest takes no writes, and reads as zeros. */
#include "models/sega/vdp_memory.h"

enum {
    ADDRESS_BITS = 14, /* The third byte of a command gives three more, */
    CODE_BITS = 2,     /* and three more of these. */
    REG_STEP = 15,
    MODE1_128K = 0x80,
    CODE_TARGET = 0x0F,
    CODE_NO_FETCH = 0x13,
    NOWHERE = VDP_VRAM_SIZE,
};

static int full_address(const vdp_t *vdp)
{
    return vdp->mode5.high_address << ADDRESS_BITS | vdp->address;
}

static int full_code(const vdp_t *vdp)
{
    return vdp->mode5.high_code << CODE_BITS | vdp->code;
}

static void step_address(vdp_t *vdp)
{
    int address = full_address(vdp) + vdp->mode5.step;
    vdp->address = address & (VDP_VRAM_SIZE - 1);
    vdp->mode5.high_address = address >> ADDRESS_BITS & 7;
}

/* The two modes wire the address lines differently. NOWHERE or more if Mode 4 cannot see it. */
static int place_in_mode4(const vdp_t *vdp)
{
    int address = full_address(vdp);
    if (vdp->regs[REG_MODE1] & MODE1_128K)
        return address & 1 ? NOWHERE : address >> 1;
    return (address & 0xFC01) + (address >> 1 & 0x1FE) + ((address & 2) << 8);
}

static void fetch(vdp_t *vdp)
{
    if (full_code(vdp) & CODE_NO_FETCH)
        return;
    int place = place_in_mode4(vdp);
    if (full_code(vdp) == CODE_READ && place < NOWHERE) {
        vdp_load_buffer(vdp, place);
    } else {
        vdp->buffer = vdp->buffer_or_written = 0;
        vdp->unwritten.in_buffer = false;
    }
    step_address(vdp);
}

static void end_command(vdp_t *vdp)
{
    vdp->second_byte_next = vdp->mode5.third_byte_next = false;
}

void vdp_mode5_write_control(vdp_t *vdp, uint8_t value)
{
    if (vdp->mode5.third_byte_next) {
        end_command(vdp);
        vdp->mode5.high_address = value & 7;
        vdp->mode5.high_code = value >> 4 & 7;
        fetch(vdp);
        return;
    }
    vdp->second_byte_next = !vdp->second_byte_next;
    if (vdp->second_byte_next) {
        vdp->first_byte = value;
        return;
    }
    vdp_set_address(vdp, value);
    int number = value & 31;
    if (vdp->code != CODE_REGISTER)
        vdp->mode5.third_byte_next = true;
    else if (number == REG_STEP)
        vdp->mode5.step = vdp->first_byte;
    else if (number < VDP_REGISTERS)
        vdp_set_register(vdp, number, vdp->first_byte);
}

void vdp_mode5_write_data(vdp_t *vdp, uint8_t value)
{
    end_command(vdp);
    int target = full_code(vdp) & CODE_TARGET, entry = vdp->address >> 1 & 63;
    if (target == CODE_WRITE && place_in_mode4(vdp) < NOWHERE)
        vdp_put_vram(vdp, place_in_mode4(vdp), value);
    else if (target == CODE_CRAM && !(vdp->address & 1) && entry < VDP_CRAM_SIZE)
        vdp_put_cram(vdp, entry, (uint8_t)((value >> 1 & 7) | value >> 5 << 3));
    step_address(vdp);
}

uint8_t vdp_mode5_read_data(vdp_t *vdp)
{
    end_command(vdp);
    uint8_t value = vdp_read_buffer(vdp);
    fetch(vdp);
    return value;
}

void vdp_acknowledge(vdp_t *vdp)
{
    if (!vdp_in_mode5(vdp))
        return;
    if (vdp_frame_irq(vdp))
        vdp->status &= (uint8_t)~STATUS_FRAME;
    else
        vdp->line_pending = vdp->line_was_pending = false;
}
