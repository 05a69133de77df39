#include "models/atari/computer_bus.h"

enum {
    SECTOR_CYCLES = ST_SECTOR_SIZE * 256,
    SEEK_CYCLES = 24000,
    SEARCH_CYCLES = ST_CYCLES_PER_SECOND, /* five turns */

    MODE_REGISTER = 0x06,
    MODE_HARD_DISK = 0x08,
    MODE_SECTOR_COUNT = 0x10,
    MODE_WRITES = 0x100,

    BUSY = 0x01,
    TRACK_ZERO = 0x04,
    NOT_FOUND = 0x10,
    SPUN_UP = 0x20,
    MOTOR_ON = 0x80,

    /* Commands, by their high digits. */
    SEEK = 0x10,
    STEP = 0x20,
    STEP_IN = 0x40,
    STEP_OUT = 0x60,
    READ_SECTOR = 0x80,
    WRITE_SECTOR = 0xA0,
    READ_ADDRESS = 0xC0,
    ABORT = 0xD0,
    UPDATES_TRACK = 0x10, /* of a step */
    GOES_ON = 0x10,       /* of a read or a write */
    ABORT_INTERRUPTS = 0x0C,

    PORT_SIDE_0 = 1,
    PORT_NOT_DRIVE_A = 2,
    LAST_TRACK = 85,
};

static bool has_floppy(const computer_t *st)
{
    return !(st->ym.registers[YM_PORT_A] & PORT_NOT_DRIVE_A) && st->drive->floppy.bytes;
}

static bool find_sector(const computer_t *st, uint32_t *offset)
{
    const fdc_t *fdc = &st->fdc;
    return has_floppy(st) && fdc->track == fdc->head_track &&
           st_drive_find_sector(st->drive, fdc->head_track,
                                !(st->ym.registers[YM_PORT_A] & PORT_SIDE_0), fdc->sector, offset);
}

/* The motor is off again as soon as the controller is idle, since loaders wait for that. */
static void finish(computer_t *st, uint8_t status)
{
    st->fdc.status = status;
    st->fdc.due_at = INT64_MAX;
    mfp_set_pin(&st->mfp, MFP_PIN_FLOPPY, false);
}

static uint8_t head_status(const computer_t *st)
{
    bool is_selected = !(st->ym.registers[YM_PORT_A] & PORT_NOT_DRIVE_A);
    return SPUN_UP | (is_selected && st->fdc.head_track == 0 ? TRACK_ZERO : 0);
}

static void move_head(fdc_t *fdc)
{
    int steps = fdc->command < SEEK ? -fdc->head_track : fdc->data - fdc->track;
    if (fdc->command < STEP) {
        fdc->track = fdc->command < SEEK ? 0 : fdc->data;
    } else {
        fdc->steps_out = fdc->command < STEP_IN ? fdc->steps_out : fdc->command >= STEP_OUT;
        steps = fdc->steps_out ? -1 : 1;
        fdc->track = (uint8_t)(fdc->track + (fdc->command & UPDATES_TRACK ? steps : 0));
    }
    fdc->steps_out = steps ? steps < 0 : fdc->steps_out;
    fdc->head_track = (uint8_t)CLAMP(fdc->head_track + steps, 0, LAST_TRACK);
}

static void transfer_sector(computer_t *st, uint32_t offset)
{
    fdc_t *fdc = &st->fdc;
    uint8_t bytes[ST_SECTOR_SIZE];
    bool to_disk = fdc->command >= WRITE_SECTOR;
    if (!to_disk)
        computer_read_sector(st, offset, bytes);
    for (uint32_t i = 0; i < ST_SECTOR_SIZE; i++, fdc->address++) {
        if (to_disk)
            bytes[i] = (uint8_t)computer_read_ram(st, fdc->address, 1, ST_BY_FLOPPY);
        else
            computer_write_ram(st, fdc->address, 1, bytes[i], ST_BY_FLOPPY);
    }
    if (to_disk)
        computer_write_sector(st, offset, bytes);
    fdc->sector_count--;
}

static void await_sector(computer_t *st, int64_t now)
{
    uint32_t offset;
    st->fdc.due_at = now + (find_sector(st, &offset) ? SECTOR_CYCLES : SEARCH_CYCLES);
}

void fdc_catch_up(computer_t *st)
{
    fdc_t *fdc = &st->fdc;
    uint32_t offset;
    if (fdc->command < READ_SECTOR) {
        move_head(fdc);
        finish(st, head_status(st));
    } else if (!find_sector(st, &offset)) {
        finish(st, NOT_FOUND);
    } else {
        if (fdc->sector_count)
            transfer_sector(st, offset);
        if (fdc->command & GOES_ON) {
            fdc->sector++;
            await_sector(st, fdc->due_at);
        } else {
            finish(st, 0);
        }
    }
}

static void start_command(computer_t *st, uint8_t command)
{
    fdc_t *fdc = &st->fdc;
    bool aborts = (command & 0xF0) == ABORT;
    if (fdc->status & BUSY && !aborts)
        return;
    if (aborts) {
        finish(st, fdc->status & BUSY ? 0 : head_status(st));
        mfp_set_pin(&st->mfp, MFP_PIN_FLOPPY, !(command & ABORT_INTERRUPTS));
        return;
    }
    if (command >= READ_ADDRESS)
        computer_lacks(st, "the floppy controller's command $%02X, for an address or a whole track",
                       command);
    else if (command >= READ_SECTOR && !st->drive->floppy.bytes)
        computer_lacks(st, "a floppy for the floppy controller to read");
    mfp_set_pin(&st->mfp, MFP_PIN_FLOPPY, true);
    fdc->command = command;
    fdc->status = MOTOR_ON | BUSY;
    fdc->due_at = st->cpu.cycle + SEEK_CYCLES;
    if (command >= READ_SECTOR)
        await_sector(st, st->cpu.cycle);
}

/* Null for the command and the status. */
static uint8_t *chosen_register(fdc_t *fdc)
{
    return (uint8_t *[]){NULL, &fdc->track, &fdc->sector,
                         &fdc->data}[(fdc->mode & MODE_REGISTER) / 2];
}

static int address_shift(uint32_t address)
{
    return 16 - 4 * (int)(address - FDC_ADDRESS);
}

uint16_t fdc_read(computer_t *st, uint32_t address)
{
    fdc_t *fdc = &st->fdc;
    if (address >= FDC_ADDRESS)
        return (uint8_t)(fdc->address >> address_shift(address));
    if (address == FDC_MODE)
        return fdc->sector_count ? 3 : 1;
    if (fdc->mode & (MODE_SECTOR_COUNT | MODE_HARD_DISK))
        return 0xFF;
    if (chosen_register(fdc))
        return *chosen_register(fdc);
    mfp_set_pin(&st->mfp, MFP_PIN_FLOPPY, true);
    return fdc->status;
}

void fdc_write(computer_t *st, uint32_t address, uint16_t value)
{
    fdc_t *fdc = &st->fdc;
    if (address >= FDC_ADDRESS) {
        int shift = address_shift(address);
        fdc->address = ((fdc->address & ~(0xFFu << shift)) | (uint32_t)value << shift) & 0x3FFFFE;
    } else if (address == FDC_MODE) {
        fdc->sector_count = (fdc->mode ^ value) & MODE_WRITES ? 0 : fdc->sector_count;
        fdc->mode = value;
    } else if (fdc->mode & MODE_SECTOR_COUNT) {
        fdc->sector_count = value & 0xFF;
    } else if (fdc->mode & MODE_HARD_DISK) {
        return; /* none answers */
    } else if (chosen_register(fdc)) {
        *chosen_register(fdc) = (uint8_t)value;
    } else {
        start_command(st, (uint8_t)value);
    }
}
