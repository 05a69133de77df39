/* A routine may have been called minutes earlier, so the play is followed from power-on. */
#include "harness/sega/console/stacks.h"

#include "harness/base/memory.h"
#include "harness/sega/console/instruction_trace.h"
#include "harness/source/call_stack.h"
#include "models/common/util.h"
#include "models/z80/z80_decode.h"

enum { LONGEST_INSTRUCTION = 4 };

typedef struct {
    execution_t wanted;
    int frame; /* on which it was found; or 0 */
    int32_t cycle;
    bool jumps;
    call_stack_t stack;
} stack_search_t;

typedef struct {
    console_t console;
    const symbols_t *symbols;
    int frame;
    call_stack_t stack;
    uint16_t sp;
    int32_t cycle;
    uint8_t was_called[CARTRIDGE_MAX_SIZE / 8]; /* a bit for each ROM offset */
    stack_search_t searches[MOST_EXECUTIONS];
    size_t search_count;
} call_follower_t;

static json_t *name_place(uint32_t address, uint32_t own)
{
    (void)address;
    return json_string(place_text(&(symbols_t){0}, place_unpack(own, 0)).text);
}

static bool is_same_place(console_place_t a, console_place_t b)
{
    return a.region == b.region && (a.region == REGION_NOTHING || a.offset == b.offset);
}

/* An assembler's labels are mostly loops, so there a routine is what has been called. */
static bool starts_routine(const call_follower_t *follower, console_place_t from,
                           console_place_t to)
{
    const source_name_t *name = source_map_name(follower->symbols, symbols_address(to));
    const bool leaves = name != source_map_name(follower->symbols, symbols_address(from));
    if (leaves && follower->symbols->is_from_c)
        return true;
    if (!leaves && name && name->address == symbols_address(to))
        return false; /* a loop back to the top */
    return to.region == REGION_ROM && follower->was_called[to.offset / 8] >> to.offset % 8 & 1;
}

static void follow_branch(call_follower_t *follower, const z80_t *cpu, uint16_t address,
                          z80_step_t kind)
{
    const console_t *console = &follower->console;
    uint8_t bytes[LONGEST_INSTRUCTION];
    for (int i = 0; i < LONGEST_INSTRUCTION; i++)
        bytes[i] = console_peek(console, (uint16_t)(address + i));
    const z80_instruction_t instruction = z80_decode(bytes, sizeof bytes);
    const bool is_interrupt = kind != Z80_RAN_INSTRUCTION;
    const uint16_t next = (uint16_t)(is_interrupt ? address : address + instruction.length);
    const bool pushes = cpu->sp == (uint16_t)(follower->sp - 2);
    if (!is_interrupt && (!instruction.branches || (cpu->pc == next && cpu->sp == follower->sp)))
        return;
    const console_place_t from = console_locate(console, address);
    const console_place_t to = console_locate(console, cpu->pc);
    const call_t call = {is_interrupt ? BY_INTERRUPT
                         : pushes     ? BY_CALL
                                      : BY_JUMP,
                         symbols_address(from),
                         symbols_address(to),
                         symbols_address(console_locate(console, next)),
                         cpu->sp,
                         place_pack(from)};
    if (call.kind != BY_JUMP) {
        if (to.region == REGION_ROM && call.kind == BY_CALL)
            follower->was_called[to.offset / 8] |= (uint8_t)(1 << to.offset % 8);
        call_stack_enter(&follower->stack, call);
        return;
    }
    const size_t depth = follower->stack.depth;
    call_stack_unwind(&follower->stack, call.to, cpu->sp);
    const bool is_through_pointer = (instruction.opcode & 0xFF) == 0xE9 && instruction.length <= 2;
    if (cpu->pc == 0)
        follower->stack = (call_stack_t){0};
    else if (depth == follower->stack.depth && cpu->sp == follower->sp &&
             (is_through_pointer || starts_routine(follower, from, to)))
        call_stack_enter(&follower->stack, call);
}

static void look_for(call_follower_t *follower, stack_search_t *search, const z80_t *cpu)
{
    const execution_t *wanted = &search->wanted;
    const console_t *console = &follower->console;
    if (follower->frame > wanted->frame ||
        (follower->frame == wanted->frame && follower->cycle > wanted->cycle) ||
        !is_same_place(console_locate(console, wanted->instruction.address), wanted->instruction))
        return;
    if (wanted->destination &&
        (search->frame == wanted->frame || cpu->pc != wanted->destination->address))
        return;
    search->frame = follower->frame;
    search->cycle = follower->cycle;
    search->jumps = wanted->destination && cpu->sp == follower->sp;
    search->stack = follower->stack;
}

static void observe(void *context, const z80_t *cpu, uint16_t address, z80_step_t kind)
{
    call_follower_t *follower = context;
    for (size_t i = 0; i < follower->search_count; i++)
        if (address == follower->searches[i].wanted.instruction.address &&
            kind == Z80_RAN_INSTRUCTION)
            look_for(follower, &follower->searches[i], cpu);
    /* Most steps go straight on, and need no decoding. */
    const bool may_branch = cpu->sp != follower->sp || (uint16_t)(cpu->pc - address) > 2;
    if (kind != Z80_RAN_HALTED && may_branch)
        follow_branch(follower, cpu, address, kind);
    follower->sp = cpu->sp;
    follower->cycle = cpu->cycle;
}

static void follow(call_follower_t *follower, const setup_t *setup, int last_frame)
{
    console_t *console = &follower->console;
    setup_power_on(setup, console);
    for (follower->frame = 1; follower->frame <= last_frame; follower->frame++) {
        setup_begin_frame(setup, follower->frame - 1, console);
        follower->sp = console->cpu.sp;
        follower->cycle = console->cpu.cycle;
        console_observe_frame(console, observe, follower);
    }
}

int32_t cycle_of_line_end(const game_run_t *run, int side, int line)
{
    console_t *console = allocate(1, sizeof *console);
    setup_power_on(&run->setups[side], console);
    const int lines = vdp_lines_per_frame(&console->vdp);
    free(console);
    return ((line + 1) % lines + 1) * VDP_CYCLES_PER_LINE - 1;
}

void tell_stacks(const game_run_t *run, int side, const execution_t *executions, size_t count,
                 story_t *story)
{
    call_follower_t *follower = allocate(1, sizeof *follower);
    follower->symbols = &rom_of(run)->symbols;
    int last_frame = 0;
    for (const execution_t *it = executions; it < executions + MIN(count, MOST_EXECUTIONS); it++) {
        if (story_has_stack(story, it->role))
            continue;
        follower->searches[follower->search_count++].wanted = *it;
        last_frame = MAX(last_frame, it->frame);
    }
    follow(follower, &run->setups[side], MIN(last_frame, run->play->frames));
    for (size_t i = 0; i < follower->search_count; i++) {
        const stack_search_t *found = &follower->searches[i];
        const console_place_t place = found->wanted.instruction;
        if (!found->frame)
            continue;
        json_t *stack = call_stack_to_json(&found->stack, symbols_address(place), place_pack(place),
                                           found->jumps, follower->symbols, name_place);
        if (story->wants_traces)
            json_object_set_new(stack, "trace",
                                instruction_trace_around(run, side, found->frame, found->cycle));
        story_add_stack(story, found->wanted.role, found->frame, stack);
    }
    free(follower);
}
