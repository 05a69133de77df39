/* Reads the return addresses on the stack, to say which routine a hazard is the fault of. */
#include "models/common/util.h"
#include "models/sega/watch_internal.h"

#include <string.h>

enum { OP_CALL = 0xCD, OP_CALL_IF = 0xC4, CALL_SIZE = 3, IRQ_ENTRY = 0x38, PAUSE_ENTRY = 0x66 };
enum { MOST_ROUTINES = 32, MOST_CALLS = 128, SAVED_BY_A_HELPER = 8 };

static uint16_t word_at(const console_t *console, int address)
{
    return (uint16_t)(console_peek(console, (uint16_t)address) |
                      console_peek(console, (uint16_t)(address + 1)) << 8);
}

/* The first address from `slot` that holds a return address; or `end`. */
static int next_return(const console_t *console, int slot, int end)
{
    while (slot < end && !(console->watch.stack.marks[slot % CONSOLE_RAM_SIZE] & RETURN))
        slot++;
    return slot;
}

/* The entry of the routine that will return through this slot; or -1, as after RST. */
static int routine_of(const console_t *console, int slot)
{
    const console_watch_t *watch = &console->watch;
    for (int level = 1; level <= watch->level; level++)
        if (watch->levels[level].sp == slot)
            return watch->levels[level].is_pause ? PAUSE_ENTRY : IRQ_ENTRY;
    const int call = word_at(console, slot) - CALL_SIZE;
    const uint8_t opcode = console_peek(console, (uint16_t)call);
    return opcode == OP_CALL || (opcode & 0xC7) == OP_CALL_IF ? word_at(console, call + 1) : -1;
}

console_place_t console_caller(const console_t *console)
{
    const stack_watch_t *stack = &console->watch.stack;
    const int slot = next_return(console, console->cpu.sp, stack->top);
    const uint16_t call = (uint16_t)(word_at(console, slot) - CALL_SIZE);
    return stack->in_use && slot < stack->top && console_peek(console, call) == OP_CALL
               ? console_locate(console, call)
               : (console_place_t){.region = REGION_NOTHING};
}

typedef struct {
    int count;
    struct {
        int routine, size;
        const stack_frame_t *frame; /* its large one; or null */
    } items[MOST_ROUTINES];
} shares_t;

/* The routine's index; or the count. */
static int share_of(const shares_t *shares, int routine)
{
    int i = 0;
    while (i < shares->count && shares->items[i].routine != routine)
        i++;
    return i;
}

static void add_share(shares_t *shares, int routine, int size, const stack_frame_t *frame)
{
    const int i = share_of(shares, routine);
    if (i == MOST_ROUTINES)
        return;
    shares->count += i == shares->count;
    shares->items[i].routine = routine;
    shares->items[i].size += size;
    shares->items[i].frame = frame ? frame : shares->items[i].frame;
}

static void share_out(const console_t *console, int sp, shares_t *shares)
{
    const stack_watch_t *stack = &console->watch.stack;
    int frames = stack->frame_count, from = sp, slot = sp;
    const stack_frame_t *large = NULL;
    for (int calls = 0; slot < stack->top && calls < MOST_CALLS;) {
        const stack_frame_t *frame = frames ? &stack->frames[frames - 1] : NULL;
        const int end = frame ? MIN(frame->low, stack->top) : stack->top;
        slot = next_return(console, slot, end);
        if (slot < end) {
            const int routine = routine_of(console, slot);
            slot += 2;
            calls++;
            if (routine < 0)
                continue;
            add_share(shares, routine, slot - from, large);
            from = slot;
            large = NULL;
        } else if (frame) {
            slot = MAX(slot, frame->low + frame->size);
            large = frame->size >= LARGE_FRAME ? frame : large;
            frames--;
        }
    }
    add_share(shares, 0, slot - from, large);
}

/* Of those that hold as much, the outermost. */
static void name_holder(const console_t *console, const shares_t *shares, stack_holder_t *holder)
{
    int most = 0;
    for (int i = 1; i < shares->count; i++)
        most = shares->items[i].size >= shares->items[most].size ? i : most;
    const stack_frame_t *frame = shares->items[most].frame;
    holder->routine = (uint16_t)shares->items[most].routine;
    holder->place = frame ? frame->maker : console_locate(console, holder->routine);
    holder->size = frame ? frame->size : (uint16_t)shares->items[most].size;
    holder->is_frame = frame != NULL;
}

stack_holder_t console_stack_holder(const console_t *console)
{
    const stack_holder_t *latest = &console->watch.stack.overruns[0].holder;
    return latest->size ? *latest : calls_holder_of(console, console->cpu.sp, console->cpu.sp);
}

/* A stack that goes on down makes one overrun, even if another routine comes to hold most of it. */
void calls_note_overrun(console_t *console, int sp, uint16_t address)
{
    stack_overrun_t *overruns = console->watch.stack.overruns, latest;
    shares_t shares = {0};
    share_out(console, sp, &shares);
    memset(&latest, 0, sizeof latest); /* a snapshot's hash takes in the padding */
    name_holder(console, &shares, &latest.holder);
    latest.first = latest.last = address;
    const bool goes_on = overruns->first == address + 1 &&
                         share_of(&shares, overruns->holder.routine) < shares.count;
    int old = 0;
    while (!goes_on && old < WATCH_OVERRUNS - 1 &&
           overruns[old].holder.routine != latest.holder.routine)
        old++;
    if (overruns[old].last && (goes_on || overruns[old].holder.routine == latest.holder.routine)) {
        latest.first = MIN(address, overruns[old].first);
        latest.last = MAX(address, overruns[old].last);
    }
    memmove(overruns + 1, overruns, (size_t)old * sizeof *overruns);
    memcpy(overruns, &latest, sizeof latest);
}

stack_holder_t calls_holder_of(const console_t *console, int sp, uint16_t address)
{
    const stack_overrun_t *overruns = console->watch.stack.overruns;
    for (const stack_overrun_t *it = overruns; it < overruns + WATCH_OVERRUNS; it++)
        if ((unsigned)(address - it->first) % CONSOLE_RAM_SIZE <=
                (unsigned)(it->last - it->first) &&
            it->last)
            return it->holder;
    shares_t shares = {0};
    stack_holder_t holder;
    share_out(console, sp, &shares);
    name_holder(console, &shares, &holder);
    return holder;
}

void calls_note_command(console_bus_t *bus)
{
    console_t *console = bus->console;
    const uint16_t sp = bus->core.cpu.sp;
    const int end = MIN(sp + SAVED_BY_A_HELPER + 1, console->watch.stack.top);
    const int slot = next_return(console, sp, end);
    transfer_t *transfer = &console->watch.levels[console->watch.level].transfer;
    *transfer = (transfer_t){.instruction = bus->core.instruction, .sp = sp};
    if (slot < end) {
        transfer->slot = (uint16_t)slot;
        transfer->returns_to = word_at(console, slot);
    }
}

console_place_t calls_owner_of_transfer(const console_bus_t *bus)
{
    const console_t *console = bus->console;
    const transfer_t *transfer = &console->watch.levels[console->watch.level].transfer;
    const int sp = bus->core.cpu.sp, top = console->watch.stack.top;
    const bool has_returned =
        transfer->slot &&
        (transfer->slot < sp || next_return(console, transfer->slot, top) != transfer->slot ||
         word_at(console, transfer->slot) != transfer->returns_to);
    const int slot =
        next_return(console, MAX(sp, has_returned ? transfer->slot + 2 : transfer->sp), top);
    const int routine = slot < top ? routine_of(console, slot) : -1;
    return console_locate(console, routine >= 0   ? (uint16_t)routine
                                   : has_returned ? transfer->returns_to
                                                  : transfer->instruction);
}
