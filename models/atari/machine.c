#include "models/atari/machine.h"

enum {
    ADDRESS_LINES = 0xFFFFFF, /* so $FFFF8201 is $FF8201 */
    FIRST_REGISTER = 0xFF8200,
    LAST_REGISTER = 0xFF827F,
    SYNC = 0xFF820A,
    EXTERNAL_SYNC = 1,
    RESOLUTION = 0xFF8260,
    RESOLUTION_BITS = 3,
};

static bool is_modelled(const st_write_t *write)
{
    return write->when >= TWINBEAM_NOW && write->when < TWINBEAM_HEIGHT &&
           write->address >= FIRST_REGISTER && write->address <= LAST_REGISTER &&
           !(write->address == RESOLUTION && write->value & RESOLUTION_BITS) &&
           !(write->address == SYNC && write->value & EXTERNAL_SYNC);
}

static void refuse(st_machine_t *machine, refusal_t why, st_write_t write)
{
    if (machine->refused)
        return;
    machine->refused = why;
    machine->refused_write = write;
}

/* Whether an access goes to the blitter. It is refused if the machine has none. */
static bool reaches_blitter(st_machine_t *machine, uint32_t address, uint8_t value)
{
    if (address < TWINBEAM_BLIT_HALFTONE || address >= BLITTER_END)
        return false;
    if (!machine->has_blitter)
        refuse(machine, REFUSED_NO_BLITTER, (st_write_t){TWINBEAM_NOW, address, value});
    return machine->has_blitter;
}

static void blit_past_ram(void *machine, uint32_t address, uint16_t value)
{
    refuse(machine, REFUSED_BLIT_PAST_RAM, (st_write_t){TWINBEAM_NOW, address, (uint8_t)value});
}

static void finish_blit(st_machine_t *machine)
{
    const blitter_memory_t memory = {.ram = machine->st.ram,
                                     .ram_size = ST_RAM_SIZE,
                                     .write = blit_past_ram,
                                     .context = machine};
    if (blitter_busy(&machine->blitter) && machine->blitter_accesses < ST_MAX_BLITTER_ACCESSES)
        machine->blitter_accesses += blitter_run(
            &machine->blitter, &memory, ST_MAX_BLITTER_ACCESSES - machine->blitter_accesses);
    if (blitter_busy(&machine->blitter))
        refuse(machine, REFUSED_ENDLESS_BLIT, (st_write_t){TWINBEAM_NOW, TWINBEAM_BLIT_CONTROL, 0});
}

static void write_register(twinbeam_st_t *st, int when, uint32_t address, uint8_t value)
{
    st_machine_t *machine = (st_machine_t *)st;
    st_write_t write = {when, address & ADDRESS_LINES, value};
    if (when == TWINBEAM_NOW && reaches_blitter(machine, write.address, value)) {
        blitter_write_byte(&machine->blitter, write.address, value);
        finish_blit(machine);
    } else if (!is_modelled(&write)) {
        refuse(machine, REFUSED_WRITE, write);
    } else if (machine->write_count == ST_MAX_WRITES) {
        refuse(machine, REFUSED_TOO_MANY, write);
    } else if (when == TWINBEAM_NOW) {
        shifter_write(&machine->shifter, write.address, value);
    } else {
        int place = machine->write_count++;
        for (; place > 0 && machine->writes[place - 1].when > when; place--)
            machine->writes[place] = machine->writes[place - 1];
        machine->writes[place] = write;
    }
}

static void write_word(twinbeam_st_t *st, uint32_t address, uint16_t value)
{
    st_machine_t *machine = (st_machine_t *)st;
    address &= ADDRESS_LINES;
    if (address & 1) {
        refuse(machine, REFUSED_WRITE, (st_write_t){TWINBEAM_NOW, address, (uint8_t)value});
    } else if (reaches_blitter(machine, address, (uint8_t)value)) {
        blitter_write_word(&machine->blitter, address, value);
        finish_blit(machine);
    } else {
        write_register(st, TWINBEAM_NOW, address, (uint8_t)(value >> 8));
        write_register(st, TWINBEAM_NOW, address + 1, (uint8_t)value);
    }
}

/* A read from a blitter that is not there gives $FF, so that an engine can look for one. */
static uint8_t read_register(twinbeam_st_t *st, uint32_t address)
{
    const st_machine_t *machine = (st_machine_t *)st;
    address &= ADDRESS_LINES;
    if (machine->has_blitter && address >= TWINBEAM_BLIT_HALFTONE && address < BLITTER_END)
        return blitter_read_byte(&machine->blitter, address);
    return shifter_read(&machine->shifter, address);
}

static uint16_t read_word(twinbeam_st_t *st, uint32_t address)
{
    return (uint16_t)(read_register(st, address) << 8 | read_register(st, address + 1));
}

void st_machine_start(st_machine_t *machine, int type, uint8_t *ram, const twinbeam_level_t *level,
                      void *state)
{
    machine->st = (twinbeam_st_t){.machine = type,
                                  .ram = ram,
                                  .ram_end = ST_RAM_SIZE,
                                  .level = level,
                                  .state = state,
                                  .write = write_register,
                                  .read = read_register,
                                  .write_word = write_word,
                                  .read_word = read_word};
    machine->shifter = (shifter_t){.is_ste = type == TWINBEAM_STE};
    machine->has_blitter = false;
    machine->blitter = (blitter_t){0};
    machine->write_count = 0;
    machine->refused = REFUSED_NOTHING;
    for (int i = 0; i < ST_COLOURS; i++)
        write_word(&machine->st, TWINBEAM_PALETTE + 2 * i, level->palette[i]);
}

static void display(st_machine_t *machine)
{
    const st_write_t *write = machine->writes, *end = write + machine->write_count;
    shifter_begin_frame(&machine->shifter);
    for (int line = 0; line < TWINBEAM_HEIGHT; line++) {
        for (; write < end && write->when <= line; write++)
            shifter_write(&machine->shifter, write->address, write->value);
        shifter_next_line(&machine->shifter, &machine->lines[line]);
    }
}

void st_machine_run_frame(st_machine_t *machine, const twinbeam_scroller_t *engine,
                          const twinbeam_frame_t *frame)
{
    machine->write_count = 0;
    machine->blitter_accesses = 0;
    if (frame->number == 1 && engine->start)
        engine->start(&machine->st);
    engine->frame(&machine->st, frame);
    display(machine);
}
