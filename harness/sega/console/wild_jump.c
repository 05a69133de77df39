#include "harness/sega/console/wild_jump.h"

#include "models/z80/z80_decode.h"

enum {
    /* Data gives itself away by so many senseless instructions, each soon after the last. */
    ENOUGH_NONSENSE = 4,
    NONSENSE_GAP = 64,
    CALLS_KEPT = 256,
    OP_JP_HL = 0xE9,
    OP_RST_38 = 0xFF,
};

/* Of the main program, or of one level of interrupts. Ages count instructions. */
typedef struct {
    jump_t last, indirect, into_ram, suspect;
    int last_age, indirect_age, nonsense_age;
    int nonsense;
    console_trace_t previous;
} flow_t;

typedef struct {
    console_t *console;
    flow_t flows[WATCH_LEVELS];
    /* By SP: one more than the address that a call has pushed there, since the stepping began. */
    uint32_t pushed[CALLS_KEPT];
} follower_t;

/* The register that LD r,r' loads; or -1. */
static int loaded_register(const console_trace_t *trace)
{
    const unsigned op = trace->bytes[0], target = op >> 3 & 7;
    return trace->byte_count == 1 && op >> 6 == 1 && target != 6 && (op & 7) != 6 ? (int)target
                                                                                  : -1;
}

/* NOP, LD A,A and LD B,B are left out: people use them as delays and breakpoints. */
static bool is_nonsense(const console_trace_t *trace, const console_trace_t *previous)
{
    const unsigned op = trace->bytes[0], second = trace->bytes[1];
    const int loaded = loaded_register(trace);
    if (op == 0xED)
        return second < 0x40 || second >= 0xC0 || (second >= 0x80 && (second & 0x24) != 0x20);
    if (loaded == Z80_A || loaded == Z80_B)
        return loaded != (int)(op & 7) && loaded == loaded_register(previous);
    return op == OP_RST_38 ||
           (loaded >= 0 && (loaded == (int)(op & 7) || loaded == loaded_register(previous)));
}

static bool is_call(const console_trace_t *trace)
{
    return trace->byte_count > 0 && trace->access_count == 2 &&
           trace->accesses[0].kind == ACCESS_WRITE &&
           z80_decode(trace->bytes, (size_t)trace->byte_count).branches;
}

static jump_t jump_of(const console_t *console, const console_trace_t *trace, jump_kind_t kind)
{
    jump_t jump = {kind, trace->place, console_locate(console, console->cpu.pc),
                   .frame = (int)console->frame + 1};
    jump.stack_overflowed =
        console->vdp.quirks.consulted & QUIRK_BIT(QUIRK_STACK_OVERFLOW) ||
        (console->watch.stack.top && console->watch.stack.lowest < CONSOLE_RAM_ADDRESS);
    if (jump.stack_overflowed)
        jump.stack_holder = console_stack_holder(console).place;
    return jump;
}

static void note_jump(follower_t *follower, flow_t *flow, const console_trace_t *trace)
{
    const console_t *console = follower->console;
    const z80_t *cpu = &console->cpu;
    const uint16_t next = (uint16_t)(trace->place.address + trace->byte_count);
    jump_t jump = jump_of(console, trace, JUMP_DIRECT);
    if (cpu->pc == next || !z80_decode(trace->bytes, (size_t)trace->byte_count).branches) {
        jump.kind = JUMP_RUNS_ON;
    } else if (is_call(trace)) {
        follower->pushed[cpu->sp % CALLS_KEPT] = next + 1U;
    } else if (trace->access_count == 2) {
        const uint32_t pushed = follower->pushed[(cpu->sp - 2U) % CALLS_KEPT];
        const bool follows_call = console_peek(console, (uint16_t)(cpu->pc - 3)) == 0xCD;
        if (pushed ? pushed == cpu->pc + 1U : follows_call) {
            flow->last_age = NONSENSE_GAP;
            return;
        }
        jump.kind = JUMP_RETURN;
    } else if (trace->bytes[trace->byte_count - 1] == OP_JP_HL && trace->byte_count <= 2 &&
               trace->bytes[0] >= 0xDD) {
        jump.kind = JUMP_POINTER;
        if (is_call(&flow->previous)) /* a call through a pointer is a call of JP (HL) */
            jump.from = flow->previous.place;
    }
    if (jump.from.region == REGION_ROM && jump.to.region != REGION_ROM)
        flow->into_ram = jump;
    if (jump.kind == JUMP_RUNS_ON)
        return;
    flow->last = jump;
    flow->last_age = 0;
    if (jump.kind != JUMP_DIRECT) {
        flow->indirect = jump;
        flow->indirect_age = 0;
    }
}

/* The jump that most likely led to where this instruction is. */
static jump_t jump_behind(const console_t *console, const flow_t *flow,
                          const console_trace_t *trace)
{
    if (trace->place.region != REGION_ROM && flow->into_ram.frame)
        return flow->into_ram;
    if (flow->nonsense)
        return flow->suspect;
    if (flow->indirect.frame && flow->indirect_age < NONSENSE_GAP && flow->last_age > 1)
        return flow->indirect;
    if (flow->last.frame && flow->last_age < NONSENSE_GAP)
        return flow->last;
    jump_t jump =
        jump_of(console, flow->previous.byte_count ? &flow->previous : trace, JUMP_RUNS_ON);
    jump.to = trace->place;
    return jump;
}

static void enter_handler(follower_t *follower, const console_trace_t *trace)
{
    const console_t *console = follower->console;
    const jump_t jump = jump_of(console, trace, JUMP_INTERRUPT);
    flow_t *flow = &follower->flows[console->watch.level];
    *flow = (flow_t){.last = jump};
    flow->last.from = jump.to;
    follower->pushed[console->cpu.sp % CALLS_KEPT] = trace->place.address + 1U;
}

/* Where a sign has been raised by this step. It may be the jump itself that raised it. */
static jump_t jump_to_sign(follower_t *follower, flow_t *flow, const console_trace_t *trace,
                           sign_t sign)
{
    const console_t *console = follower->console;
    if (trace->kind != Z80_RAN_INSTRUCTION) {
        const uint8_t first = console_peek(console, console->cpu.pc);
        if (first != 0 && first != OP_RST_38)
            return jump_behind(console, flow, trace);
        enter_handler(follower, trace);
        return follower->flows[console->watch.level].last;
    }
    const bool is_in_junk = trace->place.region != REGION_ROM || flow->nonsense ||
                            trace->bytes[0] == OP_RST_38 || trace->bytes[0] == 0;
    if (is_in_junk && sign != SIGN_BROKEN_RETURN)
        return jump_behind(console, flow, trace);
    note_jump(follower, flow, trace);
    return flow->last_age == 0 ? flow->last : jump_of(console, trace, JUMP_RUNS_ON);
}

static void follow(follower_t *follower, flow_t *flow, const console_trace_t *trace)
{
    flow->last_age++;
    flow->indirect_age++;
    if (++flow->nonsense_age > NONSENSE_GAP)
        flow->nonsense = 0;
    if (is_nonsense(trace, &flow->previous)) {
        flow->suspect = jump_behind(follower->console, flow, trace);
        flow->nonsense++;
        flow->nonsense_age = 0;
    }
    note_jump(follower, flow, trace);
    flow->previous = *trace;
}

wild_jump_t wild_jump_find(console_t *console, const buttons_t *buttons, int frames)
{
    follower_t follower = {.console = console};
    wild_jump_t wild = {0};
    console->signs = 0;
    console->vdp.quirks.consulted = 0;
    for (int frame = 0; frame < frames; frame++) {
        console_hold_buttons(console, buttons[frame]);
        for (bool ended = false; !ended;) {
            flow_t *flow = &follower.flows[console->watch.level];
            console_trace_t trace;
            ended = console_step(console, NULL, NULL, &trace);
            if (console->signs & WILD_SIGNS) {
                const sign_t sign = (sign_t)__builtin_ctz(console->signs & WILD_SIGNS);
                return (wild_jump_t){true, sign, jump_to_sign(&follower, flow, &trace, sign)};
            }
            if (trace.kind == Z80_RAN_INSTRUCTION)
                follow(&follower, flow, &trace);
            else if (trace.kind != Z80_RAN_HALTED)
                enter_handler(&follower, &trace);
            if (flow->nonsense == ENOUGH_NONSENSE && !wild.found)
                wild = (wild_jump_t){true, SIGN_COUNT, flow->suspect};
        }
    }
    return wild;
}
