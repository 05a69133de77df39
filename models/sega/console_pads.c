/* The pad ports: their pins, and the Master System or Mega Drive pads that are plugged in. */
#include "models/common/util.h"
#include "models/sega/console_bus.h"

/* Port $3F: the low four bits make pins inputs, and the high four are their levels as outputs. */
enum { PIN_A_TR = 1, PIN_A_TH = 2, PIN_B_TR = 4, PIN_B_TH = 8, PIN_DIRECTIONS = 15 };
enum { FIXED_BIT = 0x20 }; /* of port $DD */
enum {
    LEFT_AND_RIGHT = BUTTON_LEFT | BUTTON_RIGHT,
    DIRECTIONS = BUTTON_UP | BUTTON_DOWN | LEFT_AND_RIGHT,
    ONE_PAD = DIRECTIONS | BUTTON_1 | BUTTON_2,
    PADS_BUTTONS = ONE_PAD | ONE_PAD << SECOND_PAD_SHIFT,
};
/* A 6-button pad counts the rising edges of TH, and starts again after 1.5 ms without one. */
enum { EDGE_MEMORY_CYCLES = 5369, SIGNATURE_EDGES = 2, EXTRA_BUTTON_EDGES = 3, MOST_EDGES = 4 };

typedef enum { PAD_MASTER_SYSTEM, PAD_3_BUTTON, PAD_6_BUTTON } pad_kind_t;

static const unsigned TH_PINS[CONSOLE_PADS] = {PIN_A_TH, PIN_B_TH};

/* An input pin with nothing on it is high. */
static unsigned high_pins(uint8_t pin_control)
{
    return (pin_control | pin_control >> 4) & 15U;
}

bool console_th_is_high(const console_t *console, unsigned pad)
{
    return high_pins(console->pin_control) & TH_PINS[pad];
}

static int edges_at(const th_edges_t *edges, int32_t cycle)
{
    return cycle < edges->forgotten_at ? edges->count : 0;
}

bool pads_set_pins(console_t *console, uint8_t pin_control, int32_t cycle)
{
    unsigned risen = high_pins(pin_control) & ~high_pins(console->pin_control);
    console->pin_control = pin_control;
    for (int pad = 0; pad < CONSOLE_PADS; pad++) {
        th_edges_t *edges = &console->th_edges[pad];
        if (risen & TH_PINS[pad])
            *edges = (th_edges_t){MIN(edges_at(edges, cycle) + 1, MOST_EDGES),
                                  cycle + EDGE_MEMORY_CYCLES};
    }
    return risen & (PIN_A_TH | PIN_B_TH);
}

void pads_end_frame(console_t *console, int32_t frame_cycles)
{
    for (int pad = 0; pad < CONSOLE_PADS; pad++) {
        th_edges_t *edges = &console->th_edges[pad];
        edges->forgotten_at -= frame_cycles;
        if (edges->forgotten_at <= 0)
            *edges = (th_edges_t){0};
    }
}

/* The lines that a pad pulls low. Buttons 1 and 2 are a Mega Drive pad's B and C, and its other
   buttons are never pressed. */
static unsigned low_lines(pad_kind_t kind, unsigned held, bool th_high, int edges)
{
    if (kind == PAD_MASTER_SYSTEM)
        return held;
    if (kind == PAD_6_BUTTON && edges == EXTRA_BUTTON_EDGES)
        return th_high ? held & ~(unsigned)DIRECTIONS : 0;
    if (th_high)
        return held;
    if (kind == PAD_6_BUTTON && edges == SIGNATURE_EDGES)
        return DIRECTIONS;
    return (held & DIRECTIONS) | LEFT_AND_RIGHT;
}

static uint8_t port_value(const console_bus_t *bus, pad_kind_t kind, uint8_t port)
{
    static const unsigned LINE_OF_PIN[4] = {BUTTON_2, 0x4000, BUTTON_2 << SECOND_PAD_SHIFT, 0x8000};
    const console_t *console = bus->console;
    unsigned lines = ~0U, high = high_pins(console->pin_control);
    for (int pad = 0, shift = 0; pad < CONSOLE_PADS; pad++, shift += SECOND_PAD_SHIFT)
        lines ^= low_lines(kind, console->buttons >> shift & ONE_PAD, high & TH_PINS[pad],
                           edges_at(&console->th_edges[pad], bus->core.cpu.cycle))
                 << shift;
    for (int pin = 0; pin < 4; pin++)
        if (!(console->pin_control >> pin & 1))
            lines = high >> pin & 1 ? lines | LINE_OF_PIN[pin] : lines & ~LINE_OF_PIN[pin];
    return (uint8_t)(port & 1 ? lines >> 8 : lines);
}

static __attribute__((noinline)) uint8_t read_with_pins_in_use(console_bus_t *bus, uint8_t port)
{
    for (int pad = 0; pad < CONSOLE_PADS; pad++) {
        const th_edges_t *edges = &bus->console->th_edges[pad];
        if (edges_at(edges, bus->core.cpu.cycle))
            bus->core.steady_until = MIN(bus->core.steady_until, edges->forgotten_at);
    }
    uint8_t plain = port_value(bus, PAD_MASTER_SYSTEM, port);
    uint8_t three = port_value(bus, PAD_3_BUTTON, port), six = port_value(bus, PAD_6_BUTTON, port);
    if ((three == plain && six == plain) || !bus_has(bus, QUIRK_GENESIS_PAD))
        return plain;
    return six != three && bus_has(bus, QUIRK_SIX_BUTTON_PAD) ? six : three;
}

uint8_t pads_read(console_bus_t *bus, uint8_t port)
{
    const console_t *console = bus->console;
    unsigned lines = ~(console->buttons & PADS_BUTTONS);
    uint8_t value = (uint8_t)(port & 1 ? lines >> 8 : lines);
    if (~console->pin_control & PIN_DIRECTIONS || console->th_edges[0].count ||
        console->th_edges[1].count)
        value = read_with_pins_in_use(bus, port);
    if (port & 1 && bus_has(bus, QUIRK_PAD_PORT_BIT5))
        value &= (uint8_t)~FIXED_BIT;
    bool is_mirror = (port & 0xFE) != 0xC0 && (port & 0xFE) != 0xDC;
    if (is_mirror && value != UNDRIVEN && !bus_has(bus, QUIRK_PAD_PORT_MIRRORS))
        return UNDRIVEN;
    return value;
}
