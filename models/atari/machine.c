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

static void write_register(twinbeam_st_t *st, int when, uint32_t address, uint8_t value)
{
    st_machine_t *machine = (st_machine_t *)st;
    st_write_t write = {when, address & ADDRESS_LINES, value};
    if (!is_modelled(&write) || machine->write_count == ST_MAX_WRITES) {
        if (!machine->refused)
            machine->refused_write = write;
        machine->refused = true;
    } else if (when == TWINBEAM_NOW) {
        shifter_write(&machine->shifter, write.address, value);
    } else {
        int place = machine->write_count++;
        for (; place > 0 && machine->writes[place - 1].when > when; place--)
            machine->writes[place] = machine->writes[place - 1];
        machine->writes[place] = write;
    }
}

static uint8_t read_register(twinbeam_st_t *st, uint32_t address)
{
    return shifter_read(&((st_machine_t *)st)->shifter, address & ADDRESS_LINES);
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
                                  .read = read_register};
    machine->shifter = (shifter_t){.is_ste = type == TWINBEAM_STE};
    machine->refused = false;
    for (int i = 0; i < ST_COLOURS; i++)
        machine->shifter.palette[i] = level->palette[i];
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
    if (frame->number == 1 && engine->start)
        engine->start(&machine->st);
    engine->frame(&machine->st, frame);
    display(machine);
}
