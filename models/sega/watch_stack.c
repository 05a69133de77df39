/* Tells the stack's bytes from the variables', and the locals that have been set from the rest.

   A push or pop belongs to the stack, and so does an access through a pointer between SP and the
   top. Any other access is to a variable. */
#include "models/common/util.h"
#include "models/sega/console_bus.h"
#include "models/sega/watch_internal.h"

#include <string.h>

enum {
    WATCHED_BELOW = 128, /* bytes under the stack's lowest point */
    NEIGHBOURS = 128,    /* bytes either side of one that may be a variable */
};

enum {
    OP_INC_SP = 0x33,
    OP_ADD_SP = 0x39,
    OP_DEC_SP = 0x3B,
    OP_CALL = 0xCD,
    OP_IX = 0xDD,
    OP_EXTENDED = 0xED,
    OP_PUSH_AF = 0xF5,
    OP_IY = 0xFD,
    POP_TO_PUSH = 4, /* what the opcodes for one pair differ by */
};

static stack_watch_t *stack_of(const console_bus_t *bus)
{
    return &bus->console->watch.stack;
}

static uint8_t code_at(const console_bus_t *bus, unsigned address)
{
    const uint8_t *page = bus->core.readable[(uint16_t)address / Z80_PAGE_SIZE];
    return page ? page[address % Z80_PAGE_SIZE] : console_peek(bus->console, (uint16_t)address);
}

static unsigned word_at(const console_bus_t *bus, unsigned address)
{
    return code_at(bus, address) | (unsigned)code_at(bus, address + 1) << 8;
}

static bool is_push(uint8_t opcode)
{
    return (opcode & 0xCF) == (OP_PUSH_AF & 0xCF);
}

static void set_marks(console_bus_t *bus, unsigned cell, unsigned marks)
{
    uint8_t *old = &stack_of(bus)->marks[cell];
    bus->core.disturbed |= (uint8_t)(*old ^ marks);
    *old = (uint8_t)marks;
}

static void watch_pages(console_bus_t *bus)
{
    stack_watch_t *stack = stack_of(bus);
    const uint8_t before = stack->pages;
    const int first = MAX(stack->lowest - WATCHED_BELOW, CONSOLE_RAM_ADDRESS) / Z80_PAGE_SIZE;
    for (int page = first; page <= (stack->top - 1) / Z80_PAGE_SIZE; page++)
        stack->pages |= (uint8_t)(1 << page % (CONSOLE_RAM_SIZE / Z80_PAGE_SIZE));
    if (stack->pages != before)
        bus_map_all(bus);
}

/* SP has moved from there. What was pushed before the first call may lie above the top. */
static void note_depth(console_bus_t *bus, int from)
{
    stack_watch_t *stack = stack_of(bus);
    if (from > stack->top) {
        stack->top = from;
        watch_pages(bus);
    }
    if (bus->core.cpu.sp >= stack->lowest)
        return;
    stack->lowest = bus->core.cpu.sp;
    watch_pages(bus);
}

static void drop_frames_below(stack_watch_t *stack, int sp)
{
    for (stack_frame_t *last; stack->frame_count > 0; stack->frame_count--) {
        last = &stack->frames[stack->frame_count - 1];
        if (sp < last->low + last->size)
            break;
        memset(last, 0, sizeof *last);
    }
}

/* A call or an interrupt has just pushed its return address. */
static void begin_stack(console_bus_t *bus)
{
    stack_watch_t *stack = stack_of(bus);
    const int sp = bus->core.cpu.sp + 2;
    if (sp - 2 < CONSOLE_RAM_ADDRESS)
        return;
    stack->in_use = true;
    if (sp >= stack->lowest && sp <= stack->top)
        return;
    for (int address = MAX(stack->lowest, CONSOLE_RAM_ADDRESS); address < stack->top; address++)
        stack->marks[address % CONSOLE_RAM_SIZE] = stack->displaced[address % CONSOLE_RAM_SIZE] = 0;
    drop_frames_below(stack, INT32_MAX);
    memset(stack->overruns, 0, sizeof stack->overruns);
    stack->top = stack->lowest = sp;
}

static bool is_live(const console_bus_t *bus, uint16_t address)
{
    const int sp = bus->core.cpu.sp;
    return (int)((unsigned)(address - sp) % CONSOLE_RAM_SIZE) < stack_of(bus)->top - sp;
}

/* Whether the instruction holds the address itself. */
static bool is_absolute(const console_bus_t *bus)
{
    uint8_t opcode = code_at(bus, bus->core.instruction);
    if (opcode == OP_EXTENDED)
        return (code_at(bus, bus->core.instruction + 1U) & 0xC7) == 0x43;
    if (opcode == OP_IX || opcode == OP_IY)
        opcode = code_at(bus, bus->core.instruction + 1U);
    return (opcode & 0xE7) == 0x22;
}

/* A fill by LDIR reads each byte that it has just written. */
static bool is_fill(const console_bus_t *bus, uint16_t address)
{
    return code_at(bus, bus->core.instruction) == OP_EXTENDED &&
           (uint16_t)(z80_pair(&bus->core.cpu, Z80_DE) - address + 2) <= 4;
}

static bool belongs_to_stack(const console_bus_t *bus, uint16_t address)
{
    return is_live(bus, address) && address >= bus->core.cpu.sp && address < stack_of(bus)->top &&
           !is_absolute(bus);
}

static bool lies_among_variables(const console_bus_t *bus, uint16_t address)
{
    const stack_watch_t *stack = stack_of(bus);
    const int own = address % CONSOLE_RAM_SIZE;
    const int end = MIN(own + NEIGHBOURS, (stack->top - 1) % CONSOLE_RAM_SIZE + 1);
    for (int cell = MAX(own - NEIGHBOURS, 0); cell < end; cell++)
        if (stack->marks[cell] & VARIABLE ||
            (stack->marks[cell] & BY_STACK ? stack->displaced[cell]
                                           : cell_set_has(&bus->console->written, (unsigned)cell) &&
                                                 bus->console->cells[cell]))
            return true;
    return false;
}

/* Start-up code clears all RAM, so a zero is no sign of a variable. A stray pointer may well find
   the stack's leavings there, and more room for the stack would not cure that. */
static uint8_t read_shared(console_bus_t *bus, uint16_t address, uint8_t value)
{
    const stack_watch_t *stack = stack_of(bus);
    const uint8_t own = stack->displaced[address % CONSOLE_RAM_SIZE];
    const unsigned marks = stack->marks[address % CONSOLE_RAM_SIZE];
    if (own == value)
        return value;
    const bool is_known = own || !(marks & BY_STACK) || marks & VARIABLE || is_absolute(bus);
    if (!is_known && !(marks & WAS_READ) && !lies_among_variables(bus, address))
        return value;
    const stack_holder_t holder = calls_holder_of(bus->console, bus->core.cpu.sp, address);
    const hazard_t hazard = {QUIRK_STACK_OVERFLOW,          .culprit = holder.place,
                             .site = holder.place,          .address = address,
                             .extent = holder.size,         .by_frame = holder.is_frame,
                             .no_known_variable = !is_known};
    return watch_meets_hazard(bus, hazard) ? value : own;
}

/* The twin's byte is zero where the real one is not, as tests for zero are the commonest use. */
static uint8_t read_unset(console_bus_t *bus, uint16_t address, uint8_t value)
{
    const stack_watch_t *stack = stack_of(bus);
    const stack_frame_t *frame = stack->frames + stack->frame_count;
    do {
        if (frame-- == stack->frames)
            return value;
    } while (address < frame->low || address >= frame->low + frame->size);
    for (int i = 0; i < WATCH_SPARED; i++)
        if (address == bus->console->watch.spared[i])
            return value;
    const hazard_t hazard = {QUIRK_UNSET_LOCAL, .culprit = frame->maker, .site = frame->maker,
                             .address = address, .extent = frame->size};
    if (watch_meets_hazard(bus, hazard))
        return value;
    return value ? 0 : 0xFF;
}

static uint8_t read_as_stack(console_bus_t *bus, uint16_t address, uint8_t value, bool may_be_unset)
{
    const unsigned marks = stack_of(bus)->marks[address % CONSOLE_RAM_SIZE];
    if (marks & UNSET && may_be_unset)
        return read_unset(bus, address, value);
    return (marks & (BY_STACK | DISPLACED)) == DISPLACED ? read_shared(bus, address, value) : value;
}

static inline void write_as_stack(console_bus_t *bus, uint16_t address, unsigned kind)
{
    const unsigned cell = address % CONSOLE_RAM_SIZE;
    stack_watch_t *stack = stack_of(bus);
    unsigned marks = stack->marks[cell];
    if (!(marks & BY_STACK) && cell_set_has(&bus->console->written, cell)) {
        stack->displaced[cell] = bus->console->cells[cell];
        marks |= DISPLACED;
        calls_note_overrun(bus->console, bus->core.cpu.sp, address);
    }
    set_marks(bus, cell, (marks & KEPT_MARKS) | BY_STACK | kind);
}

static void write_as_variable(console_bus_t *bus, uint16_t address, uint8_t value)
{
    const unsigned cell = address % CONSOLE_RAM_SIZE;
    stack_watch_t *stack = stack_of(bus);
    const unsigned old = stack->marks[cell];
    unsigned marks = (value ? VARIABLE : 0) | (old & (VARIABLE | WAS_READ));
    if (stack->in_use && old & (BY_STACK | DISPLACED) && is_live(bus, address)) {
        if (old & BY_STACK)
            stack->displaced[cell] = bus->console->cells[cell];
        marks |= DISPLACED | (old & RETURN);
        calls_note_overrun(bus->console, bus->core.cpu.sp, address);
    } else {
        stack->displaced[cell] = 0;
    }
    set_marks(bus, cell, marks);
}

uint8_t stack_read(console_bus_t *bus, uint16_t address, uint8_t value)
{
    const stack_watch_t *stack = stack_of(bus);
    const unsigned marks = stack->marks[address % CONSOLE_RAM_SIZE];
    if (!marks && stack->in_use && address < stack->lowest && !is_fill(bus, address))
        set_marks(bus, address % CONSOLE_RAM_SIZE, WAS_READ);
    if (!(marks & (DISPLACED | UNSET)) || !stack->in_use)
        return value;
    if (belongs_to_stack(bus, address))
        return read_as_stack(bus, address, value, true);
    return marks & BY_STACK && marks & DISPLACED ? read_shared(bus, address, value) : value;
}

void stack_write(console_bus_t *bus, uint16_t address, uint8_t value)
{
    const stack_watch_t *stack = stack_of(bus);
    const unsigned marks = stack->marks[address % CONSOLE_RAM_SIZE];
    /* A routine may change its own return address, but not one that lies on a variable. */
    if (stack->in_use && belongs_to_stack(bus, address) && !(marks & RETURN && marks & VARIABLE))
        write_as_stack(bus, address, marks & RETURN);
    else
        write_as_variable(bus, address, value);
}

bool stack_has_pushed(const console_t *console, uint16_t address)
{
    return console->watch.stack.marks[address % CONSOLE_RAM_SIZE] & PUSHED;
}

/* SP has gone down by `size`, and the instruction at `maker` began to lower it. */
static void make_room(console_bus_t *bus, unsigned maker, int size, unsigned marks)
{
    stack_watch_t *stack = stack_of(bus);
    const uint16_t sp = bus->core.cpu.sp;
    if (sp < CONSOLE_RAM_ADDRESS)
        return;
    for (unsigned address = sp; address < sp + (unsigned)size; address++)
        stack->marks[address % CONSOLE_RAM_SIZE] =
            (uint8_t)((stack->marks[address % CONSOLE_RAM_SIZE] & (KEPT_MARKS | BY_STACK)) | marks);
    bus->core.disturbed = true;
    if (maker != bus->core.instruction && stack->frame_count > 0)
        size += stack->frames[--stack->frame_count].size;
    stack->frame_count = (uint8_t)MIN(stack->frame_count + 1, WATCH_FRAMES);
    stack->frames[stack->frame_count - 1] =
        (stack_frame_t){console_locate(bus->console, (uint16_t)maker), sp, (uint16_t)size};
}

/* SDCC makes room for a few locals with a row of PUSH AF and DEC SP. It comes straight after IX is
   made the frame pointer, or first in the routine. Elsewhere these pass and save values. */
static void make_room_if_prologue(console_bus_t *bus, int size)
{
    const z80_t *cpu = &bus->core.cpu;
    unsigned first = bus->core.instruction, base = cpu->sp + (unsigned)size;
    for (uint8_t before; (before = code_at(bus, first - 1)) == OP_PUSH_AF || before == OP_DEC_SP;
         first--) {
        base += before == OP_PUSH_AF ? 2 : 1;
        if (base > cpu->sp + (unsigned)LARGE_FRAME)
            return;
    }
    const uint8_t next = code_at(bus, cpu->pc);
    if (next == OP_INC_SP)
        return;
    if (z80_pair(cpu, Z80_IX) == base && (word_at(bus, first - 2) == (OP_ADD_SP << 8 | OP_IX) ||
                                          code_at(bus, first - 3) == OP_CALL)) {
        make_room(bus, first, size, UNSET);
        return;
    }
    const bool saves_more = next != OP_PUSH_AF && is_push(next);
    if (!saves_more && stack_of(bus)->marks[base % CONSOLE_RAM_SIZE] & RETURN &&
        word_at(bus, word_at(bus, base) - 2) == first)
        make_room(bus, first, size, UNSET | MAY_BE_AF);
}

/* z88dk reaches the second word of the stack by parking the first in a pair of registers: POP DE,
   POP BC, PUSH HL, PUSH DE. `first` is the address of the first POP. */
static bool parks_top_word(const console_bus_t *bus, unsigned first)
{
    const uint8_t pop = code_at(bus, first);
    return is_push(pop + POP_TO_PUSH) && is_push(code_at(bus, first + 1) + POP_TO_PUSH) &&
           is_push(code_at(bus, first + 2)) && code_at(bus, first + 2) != pop + POP_TO_PUSH &&
           code_at(bus, first + 3) == pop + POP_TO_PUSH;
}

static inline void push_byte(console_bus_t *bus, uint16_t address, uint8_t value,
                             z80_stack_use_t use)
{
    const unsigned old = stack_of(bus)->marks[address % CONSOLE_RAM_SIZE];
    const unsigned kind = use >= Z80_STACK_RETURN ? PUSHED | RETURN
                          : old & UNSET && parks_top_word(bus, bus->core.instruction - 3U) ? UNSET
                                                                                           : PUSHED;
    if (bus_ram_answers(bus, address) && stack_of(bus)->in_use)
        write_as_stack(bus, address, kind);
    else if (bus_ram_answers(bus, address))
        write_as_variable(bus, address, value);
    bus_write_unwatched(bus, address, value);
}

void stack_push(console_bus_t *bus, uint16_t value, z80_stack_use_t use)
{
    const stack_watch_t *stack = stack_of(bus);
    const uint16_t sp = bus->core.cpu.sp;
    if (!stack->in_use && use >= Z80_STACK_RETURN)
        begin_stack(bus);
    push_byte(bus, (uint16_t)(sp + 1), (uint8_t)(value >> 8), use);
    push_byte(bus, sp, (uint8_t)value, use);
    if (!stack->in_use)
        return;
    if (use == Z80_STACK_AF)
        make_room_if_prologue(bus, 2);
    note_depth(bus, sp + 2);
}

/* POP AF frees locals. EX (SP),HL sets one, as does a POP with a PUSH of another pair after it. */
static bool wants_value(const console_bus_t *bus, z80_stack_use_t use)
{
    const uint8_t next = code_at(bus, bus->core.cpu.pc);
    return use == Z80_STACK_PAIR &&
           !(is_push(next) && next != code_at(bus, bus->core.instruction) + POP_TO_PUSH) &&
           !parks_top_word(bus, bus->core.instruction);
}

static uint8_t pop_unusual_byte(console_bus_t *bus, uint16_t address, uint8_t value,
                                z80_stack_use_t use)
{
    const unsigned marks = stack_of(bus)->marks[address % CONSOLE_RAM_SIZE];
    if (!stack_of(bus)->in_use || !bus_ram_answers(bus, address))
        return value;
    const uint8_t popped =
        read_as_stack(bus, address, value, !(marks & MAY_BE_AF) && wants_value(bus, use));
    if (use == Z80_STACK_RETURN && (marks & (BY_STACK | RETURN)) == RETURN &&
        popped != stack_of(bus)->displaced[address % CONSOLE_RAM_SIZE])
        bus_raise_sign(bus, SIGN_BROKEN_RETURN);
    return popped;
}

static inline uint8_t pop_byte(console_bus_t *bus, uint16_t address, z80_stack_use_t use)
{
    const uint8_t value = bus_read_unwatched(bus, address);
    const unsigned marks = stack_of(bus)->marks[address % CONSOLE_RAM_SIZE];
    return (marks & (BY_STACK | UNSET)) == BY_STACK ? value
                                                    : pop_unusual_byte(bus, address, value, use);
}

uint16_t stack_pop(console_bus_t *bus, uint16_t address, z80_stack_use_t use)
{
    const uint8_t low = pop_byte(bus, address, use);
    const uint8_t high = pop_byte(bus, (uint16_t)(address + 1), use);
    drop_frames_below(stack_of(bus), address + 2);
    return (uint16_t)(high << 8 | low);
}

void stack_move(console_bus_t *bus, uint16_t from, z80_sp_move_t move)
{
    stack_watch_t *stack = stack_of(bus);
    const int sp = bus->core.cpu.sp, size = from - sp;
    if (!stack->in_use)
        return;
    if (move == Z80_SP_STEPPED && size == 1) {
        make_room_if_prologue(bus, 1);
    } else if (move == Z80_SP_COPIED && size > 0 && size <= CONSOLE_RAM_SIZE &&
               code_at(bus, bus->core.instruction - 1U) == OP_ADD_SP) {
        make_room(bus, bus->core.instruction, size, UNSET);
    } else if (move == Z80_SP_LOADED || size > 0 || sp > stack->top) {
        stack->in_use = false;
        return;
    }
    drop_frames_below(stack, sp);
    note_depth(bus, from);
}
