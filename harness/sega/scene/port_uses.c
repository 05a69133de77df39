#include "harness/sega/scene/port_uses.h"

#include <string.h>

_Static_assert(PORT_USE_COUNT <= 32, "a set of port uses is one word");

typedef struct {
    port_uses_t uses;
    port_use_set_t this_frame;
    const access_t *access, *first_byte; /* the latter is null unless a second is awaited */
    uint8_t regs[VDP_REGISTERS];
    int code, address;
} ports_t;

const char *port_use_name(port_use_t use)
{
    static const char *const names[PORT_USE_REGISTER] = {
        [PORT_USE_HALF_COMMAND] = "half-command",
        [PORT_USE_ADDRESS_WRAP] = "address-wrap",
        [PORT_USE_WRITE_AFTER_REGISTER] = "write-after-register",
        [PORT_USE_READ_AFTER_REGISTER] = "read-after-register",
        [PORT_USE_WRITE_AFTER_READ_COMMAND] = "write-after-read-command",
        [PORT_USE_READ_AFTER_CRAM_COMMAND] = "read-after-cram-command",
        [PORT_USE_CRAM_MIRROR] = "cram-mirror",
        [PORT_USE_NO_SUCH_REGISTER] = "no-such-register",
    };
    return names[use];
}

static void note(ports_t *ports, port_use_t use)
{
    port_use_set_t bit = (port_use_set_t)1 << use;
    ports->uses.done |= bit;
    ports->uses.in_picture |= ports->access->line < VDP_HEIGHT ? bit : 0;
    ports->uses.before[use] |= ports->this_frame;
    ports->this_frame |= bit;
}

static void advance(ports_t *ports)
{
    ports->address = (ports->address + 1) % VDP_VRAM_SIZE;
    if (ports->address == 0)
        note(ports, PORT_USE_ADDRESS_WRAP);
}

static void take_command(ports_t *ports, uint8_t low, uint8_t high)
{
    int number = high & 0x3F;
    ports->code = high >> 6;
    ports->address = number << 8 | low;
    if (ports->code == CODE_READ)
        advance(ports);
    if (ports->code != CODE_REGISTER)
        return;
    if (number < VDP_REGISTERS)
        ports->regs[number] = low;
    note(ports, number < VDP_REGISTERS ? PORT_USE_REGISTER + number : PORT_USE_NO_SUCH_REGISTER);
}

static port_use_t kind_of_write(const ports_t *ports)
{
    unsigned in_sprites = ports->address - vdp_sprite_table(ports->regs);
    unsigned in_names = ports->address - vdp_name_table(ports->regs, VDP_HEIGHT);
    if (ports->code == CODE_CRAM)
        return ports->address < VDP_CRAM_SIZE ? PORT_USE_WRITE_CRAM : PORT_USE_CRAM_MIRROR;
    if (ports->code != CODE_WRITE)
        return ports->code == CODE_READ ? PORT_USE_WRITE_AFTER_READ_COMMAND
                                        : PORT_USE_WRITE_AFTER_REGISTER;
    if (in_sprites < VDP_SPRITES)
        return PORT_USE_WRITE_SPRITE_Y;
    if (in_sprites - SPRITE_TABLE_PAIRS < 2 * VDP_SPRITES)
        return PORT_USE_WRITE_SPRITE_PAIR;
    return in_names < 28 * NAME_ROW_SIZE ? PORT_USE_WRITE_NAME : PORT_USE_WRITE_TILE;
}

static port_use_t kind_of_read(const ports_t *ports)
{
    return ports->code == CODE_REGISTER ? PORT_USE_READ_AFTER_REGISTER
           : ports->code == CODE_CRAM   ? PORT_USE_READ_AFTER_CRAM_COMMAND
                                        : PORT_USE_READ_DATA;
}

static void abandon_command(ports_t *ports)
{
    if (ports->first_byte)
        note(ports, PORT_USE_HALF_COMMAND);
    ports->first_byte = NULL;
}

static void take_access(ports_t *ports, const access_t *access)
{
    if (access->kind == ACCESS_READ_INTERRUPT)
        return;
    if (access->kind == ACCESS_READ_V_COUNTER) {
        note(ports, PORT_USE_READ_V_COUNTER);
    } else if (access->kind == ACCESS_READ_STATUS) {
        abandon_command(ports);
        note(ports, PORT_USE_READ_STATUS);
    } else if (access->kind != ACCESS_WRITE_CONTROL) {
        abandon_command(ports);
        note(ports, access->kind == ACCESS_WRITE_DATA ? kind_of_write(ports) : kind_of_read(ports));
        advance(ports);
    } else if (ports->first_byte) {
        take_command(ports, ports->first_byte->value, access->value);
        ports->first_byte = NULL;
    } else {
        ports->first_byte = access;
    }
}

port_uses_t script_port_uses(const script_t *script)
{
    ports_t ports = {.access = script->accesses, .code = CODE_WRITE};
    memcpy(ports.regs, script->regs, sizeof ports.regs);
    for (size_t i = 0; i < script->access_count; i++) {
        const access_t *access = &script->accesses[i], *last = ports.access;
        if (access->frame != last->frame || access->line != last->line)
            abandon_command(&ports); /* by the status read that ends each line */
        if (access->frame != last->frame)
            ports.this_frame = 0;
        ports.access = access;
        take_access(&ports, access);
    }
    abandon_command(&ports);
    return ports.uses;
}
