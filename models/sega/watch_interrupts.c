/* Finds a program using a video address, or half a command, that an interrupt handler has spoilt.
   The twin gets its own back at that moment, so a handler always finds what really is there. */
#include "models/sega/watch_internal.h"

#include <string.h>

static port_state_t ports_of(const vdp_t *vdp)
{
    return (port_state_t){vdp->address,           vdp->code,
                          vdp->first_byte,        vdp->buffer,
                          vdp->buffer_or_written, vdp->second_byte_next,
                          vdp->first_byte_unused};
}

static void restore_ports(vdp_t *vdp, const port_state_t *ports)
{
    vdp->address = ports->address;
    vdp->code = ports->code;
    vdp->first_byte = ports->first_byte;
    vdp->buffer = ports->buffer;
    vdp->buffer_or_written = ports->buffer_or_written;
    vdp->second_byte_next = ports->second_byte_next;
    vdp->first_byte_unused = ports->first_byte_unused;
}

void interrupts_enter(console_bus_t *bus, bool is_pause)
{
    console_watch_t *watch = &bus->console->watch;
    if (watch->level == WATCH_LEVELS - 1) { /* these handlers never return */
        memset(watch->levels, 0, sizeof watch->levels);
        watch->level = 0;
    }
    interrupt_level_t *level = &watch->levels[watch->level++];
    if (!level->spoilt)
        level->ports = ports_of(&bus->console->vdp);
    level[1].sp = bus->core.cpu.sp;
    level[1].is_pause = is_pause;
}

static void hand_back(const interrupt_level_t *handler, interrupt_level_t *level)
{
    const bool splits = level->ports.second_byte_next && handler->accessed;
    if (!splits && !handler->commanded)
        return;
    level->spoilt = splits || !handler->left_ready;
    level->spoilt_by_pause = handler->is_pause;
    level->intruder = splits ? handler->first_access : handler->first_command;
    if (!level->commanded && handler->commanded)
        level->first_command = handler->first_command;
    level->commanded |= handler->commanded;
    level->left_ready = handler->left_ready;
}

void interrupts_leave(console_bus_t *bus, bool returns)
{
    console_watch_t *watch = &bus->console->watch;
    for (; watch->level > 0; watch->level--) {
        interrupt_level_t *handler = &watch->levels[watch->level];
        const int risen = (int16_t)(bus->core.cpu.sp - handler->sp);
        if (risen <= 0)
            break;
        if (returns && risen == 2)
            hand_back(handler, handler - 1);
        else
            handler[-1].spoilt = false;
        memset(handler, 0, sizeof *handler);
    }
}

static bool would_go_astray(const port_state_t *own, const vdp_t *vdp, port_use_kind_t use)
{
    if (use == USE_CONTROL)
        return own->second_byte_next != vdp->second_byte_next ||
               (own->second_byte_next && own->first_byte != vdp->first_byte);
    return own->address != vdp->address || own->code != vdp->code ||
           (use == USE_DATA_READ && own->buffer != vdp->buffer);
}

static void use_spoilt_ports(console_bus_t *bus, interrupt_level_t *level, port_use_kind_t use)
{
    vdp_t *vdp = &bus->console->vdp;
    if (use == USE_STATUS) {
        level->ports.second_byte_next = false;
        return;
    }
    level->spoilt = false;
    if (!would_go_astray(&level->ports, vdp, use))
        return;
    if (use == USE_CONTROL) /* half a command belongs to no earlier transfer */
        calls_note_command(bus);
    const hazard_t hazard = {QUIRK_INTERRUPT_RACE,
                             .culprit = level->intruder,
                             .site = level->spoilt_by_pause ? level->intruder
                                                            : calls_owner_of_transfer(bus),
                             .address = level->ports.address,
                             .extent = vdp->address,
                             .split = level->ports.second_byte_next,
                             .by_pause = level->spoilt_by_pause};
    if (!watch_meets_hazard(bus, hazard))
        restore_ports(vdp, &level->ports);
}

void interrupts_use_port(console_bus_t *bus, port_use_kind_t use, uint8_t value)
{
    console_t *console = bus->console;
    interrupt_level_t *level = &console->watch.levels[console->watch.level];
    if (level->spoilt)
        use_spoilt_ports(bus, level, use);
    if (console->watch.level == 0)
        return;
    if (!level->accessed)
        level->first_access = console_locate(console, bus->core.instruction);
    level->accessed = true;
    if (use == USE_CONTROL && console->vdp.second_byte_next) {
        if (!level->commanded)
            level->first_command = console_locate(console, bus->core.instruction);
        level->commanded = true;
        level->left_ready = value >> 6 != CODE_REGISTER;
    } else if (use >= USE_DATA_READ) {
        level->left_ready = false;
    }
}
