/* Which device answers at each address from $FF8000 up, and how long it takes. */
#include "models/atari/computer_bus.h"

enum {
    MEMORY_BANKS = 0xFF8001,
    PALETTE_END = TWINBEAM_PALETTE + 2 * ST_COLOURS,
    JOYPAD_BUTTONS = 0xFF9201,
    JOYPAD_DIRECTIONS = 0xFF9202,
    JOYPAD_ROWS = 0xFF9203,

    MFP_WAIT = 4,
    YM_WAIT = 4,
    ACIA_WAIT = 12, /* 8 to 16 on the machine, by the phase of the ACIA's own clock */
};

typedef enum { NOTHING, SILENT, BANKS, VIDEO, FLOPPY, YM, SOUND, BLITTER, JOYPAD, MFP, ACIA } io_t;

static bool within(uint32_t address, uint32_t first, uint32_t last)
{
    return address >= first && address <= last;
}

static io_t stf_device(uint32_t address, int size)
{
    unsigned low = address & 0xFF;
    bool odd = address & 1;
    switch (address >> 8 & 0xFF) {
    case 0x80:
        return address == MEMORY_BANKS ? BANKS : NOTHING;
    case 0x82:
        return (low < 0x10 && odd) || address == ST_SYNC || within(low, 0x40, 0x7F) ? VIDEO
                                                                                    : NOTHING;
    case 0x86:
        return (size == 2 && within(low, 4, 7)) || (odd && within(low, 9, 13)) ? FLOPPY
               : low == 15                                                     ? SILENT
                                                                               : NOTHING;
    case 0x88:
        return YM;
    case 0xFA:
        return odd && low < MFP_END ? MFP : NOTHING;
    case 0xFC:
    case 0xFD:
        return !odd && address <= ACIA_MIDI_DATA ? ACIA : SILENT;
    default:
        return NOTHING;
    }
}

static io_t ste_device(uint32_t address, int size)
{
    unsigned low = address & 0xFF;
    switch (address >> 8 & 0xFF) {
    case 0x80:
    case 0x82:
        return low < 0x10 ? SILENT : NOTHING;
    case 0x86:
        return within(low, 8, 15) ? SILENT : NOTHING;
    case 0x89:
        return low < 0x40 ? SOUND : NOTHING;
    case 0x8A:
        return low < 0x40 ? BLITTER : NOTHING;
    case 0x90:
        return low < 2 ? SILENT : NOTHING;
    case 0x92:
        if (low < 4)
            return low || size == 2 ? JOYPAD : NOTHING;
        return (address & 1 && within(low, 0x11, 0x17)) || (size == 2 && within(low, 0x20, 0x23))
                   ? SILENT
                   : NOTHING;
    default:
        return NOTHING;
    }
}

static bool is_ste_video(uint32_t address, bool writes)
{
    return address == TWINBEAM_BASE_LOW || address == TWINBEAM_LINEWIDTH ||
           within(address, TWINBEAM_HSCROLL_NO_PREFETCH, TWINBEAM_HSCROLL) ||
           (writes && within(address, TWINBEAM_COUNTER_HIGH, TWINBEAM_COUNTER_LOW));
}

/* Finds the device at each byte, and waits for it. An access works if either byte does. */
static bool begin_access(computer_t *st, uint32_t address, int size, bool writes, io_t devices[2])
{
    if (st->hooks.device)
        st->hooks.device(st->hooks.context, address, writes);
    devices[0] = devices[1] = NOTHING;
    for (int i = 0; i < size; i++) {
        devices[i] = stf_device(address + i, size);
        io_t added = devices[i] ? NOTHING : ste_device(address + i, size);
        if (!st->evidence.ste_register && !tos_holds(st, st->cpu.instruction) &&
            (added > SILENT || (devices[i] == VIDEO && is_ste_video(address + i, writes))))
            st->evidence.ste_register = address + i;
        devices[i] = added && st->setup.is_ste ? added : devices[i];
    }
    m68k_t *cpu = &st->cpu;
    if (devices[size - 1] == MFP) {
        cpu->cycle += MFP_WAIT;
    } else if (devices[0] == ACIA) {
        cpu->cycle += ACIA_WAIT;
    } else if (devices[0] == YM) {
        cpu->cycle += cpu->cycle == st->ym_used_until ? 0 : YM_WAIT;
        st->ym_used_until = cpu->cycle + 4;
    }
    st->has_effects = true;
    computer_catch_up(st);
    return devices[0] || devices[1];
}

/* A row is chosen by a 0 bit, and a pressed button reads as 0. */
static uint8_t read_joypad(computer_t *st, uint32_t address)
{
    static const uint8_t row_buttons[] = {ST_FIRE, ST_PAD_B, ST_PAD_C, ST_PAD_OPTION};
    unsigned held = st->ikbd.held.joypad, rows = ~st->joypad_rows, pressed = 0;
    st->evidence.read_joypad = true;
    if (address == JOYPAD_DIRECTIONS && rows & 1)
        pressed = held & ST_DIRECTIONS;
    for (unsigned row = 0; address == JOYPAD_BUTTONS && row < COUNT_OF(row_buttons); row++)
        if (rows >> row & 1)
            pressed |= (held & row_buttons[row] ? 2 : 0) | (row == 0 && held & ST_PAD_PAUSE);
    return (uint8_t)~pressed;
}

static uint8_t read_acia(computer_t *st, uint32_t address)
{
    if (address != ACIA_KEYBOARD_DATA)
        return address == ACIA_KEYBOARD_CONTROL ? ikbd_read_status(&st->ikbd)
               : address == ACIA_MIDI_CONTROL   ? ACIA_READY_TO_SEND
                                                : 0;
    mfp_set_pin(&st->mfp, MFP_PIN_ACIA, true);
    return ikbd_read_data(&st->ikbd);
}

static uint8_t read_byte(computer_t *st, io_t device, uint32_t address)
{
    switch (device) {
    case BANKS:
        return st->memory_banks;
    case VIDEO:
        return st_video_read(&st->video, address, st->cpu.cycle);
    case FLOPPY:
        return address & 1 ? (uint8_t)fdc_read(st, address < FDC_ADDRESS ? address - 1 : address)
                           : 0;
    case YM:
        return address & 3 ? 0xFF : st->ym.readable;
    case SOUND:
        return st_sound_read(&st->sound, address, st->cpu.cycle);
    case BLITTER:
        return blitter_read_byte(&st->blitter, address);
    case JOYPAD:
        return read_joypad(st, address);
    case MFP:
        return mfp_read(&st->mfp, address - MFP_BASE, st->cpu.cycle);
    case ACIA:
        return read_acia(st, address);
    default:
        return 0xFF;
    }
}

bool computer_read_io(computer_t *st, uint32_t address, int size, uint16_t *value)
{
    io_t devices[2];
    if (!begin_access(st, address, size, false, devices))
        return false;
    *value = read_byte(st, devices[0], address);
    if (size == 2)
        *value = (uint16_t)(*value << 8 | read_byte(st, devices[1], address + 1));
    return true;
}

static void write_blitter(computer_t *st, uint32_t address, int size, uint16_t value)
{
    bool was_busy = blitter_busy(&st->blitter);
    st->has_effects = true;
    if (!st->evidence.ste_register)
        st->evidence.ste_register = address;
    if (size == 2)
        blitter_write_word(&st->blitter, address, value);
    else
        blitter_write_byte(&st->blitter, address, (uint8_t)value);
    if (address != TWINBEAM_BLIT_CONTROL)
        return;
    st->blit_site = was_busy ? st->blit_site : computer_site(st);
    st->blit_at = st->cpu.cycle;
    st->cpu.deadline = 0;
    mfp_set_pin(&st->mfp, MFP_PIN_BLITTER, blitter_busy(&st->blitter));
}

static void write_byte(computer_t *st, io_t device, uint32_t address, uint8_t value)
{
    const char *lack = NULL;
    int64_t now = st->cpu.cycle;
    if (device == VIDEO) {
        st_video_write(&st->video, address, value, now);
    } else if (device == YM) {
        (address & 2 ? ym_write : ym_select)(&st->ym, value);
    } else if (device == BANKS) {
        st->memory_banks = value;
    } else if (address == JOYPAD_ROWS) {
        st->joypad_rows = value;
    } else if (device == FLOPPY && address >= FDC_ADDRESS) {
        fdc_write(st, address, value);
    } else if (device == SOUND) {
        st_sound_write(&st->sound, &st->mfp, address, value, now);
    } else if (device == MFP) {
        lack = mfp_write(&st->mfp, address - MFP_BASE, value, now);
    } else if (address == ACIA_KEYBOARD_DATA) {
        lack = ikbd_write_data(&st->ikbd, value, now);
    } else if (address == ACIA_KEYBOARD_CONTROL) {
        lack = ikbd_write_control(&st->ikbd, value);
        mfp_set_pin(&st->mfp, MFP_PIN_ACIA, !ikbd_interrupts(&st->ikbd));
    }
    if (lack)
        computer_lacks(st, "%s", lack);
}

bool computer_write_io(computer_t *st, uint32_t address, int size, uint16_t value)
{
    /* Games write the blitter's registers more than all others, and it needs no catching up. */
    if (st->setup.is_ste && within(address, TWINBEAM_BLIT_HALFTONE, BLITTER_END - 1)) {
        write_blitter(st, address, size, value);
        return true;
    }
    io_t devices[2];
    if (!begin_access(st, address, size, true, devices))
        return false;
    if (devices[0] == FLOPPY && address < FDC_ADDRESS) {
        fdc_write(st, address, value);
    } else if (size == 2) {
        write_byte(st, devices[0], address, (uint8_t)(value >> 8));
        if (devices[1] != YM)
            write_byte(st, devices[1], address + 1, (uint8_t)value);
    } else {
        write_byte(st, devices[0], address, (uint8_t)value);
        /* A colour takes a whole word, and the 68000 puts a byte on both halves of the bus. */
        if (within(address, TWINBEAM_PALETTE, PALETTE_END - 1))
            write_byte(st, VIDEO, address ^ 1, (uint8_t)value);
    }
    if (devices[0] != VIDEO && devices[0] != YM)
        st->cpu.deadline = 0; /* the next interrupt may now be sooner */
    return true;
}
