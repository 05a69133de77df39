/* Stepping is slow, so whole frames are run first to find the few that are worth stepping. */
#include "harness/sega/console/trace.h"

#include <string.h>

#include "harness/base/memory.h"

typedef struct {
    console_t sides[2];
} twins_t;

typedef struct {
    console_t *console;
    int frame;
    console_trace_t trace;
    int32_t cycle;
} stepper_t;

static bool step(stepper_t *stepper)
{
    stepper->cycle = stepper->console->cpu.cycle;
    return console_step(stepper->console, NULL, NULL, &stepper->trace);
}

static moment_t moment(const stepper_t *stepper, moment_kind_t kind, console_place_t subject,
                       unsigned a, unsigned b)
{
    return (moment_t){.kind = kind,
                      .frame = stepper->frame,
                      .line = stepper->trace.line,
                      .cycle = stepper->cycle,
                      .instruction = stepper->trace.place,
                      .subject = subject,
                      .values = {a, b}};
}

static void compare_step(const stepper_t steppers[2], trace_t *trace)
{
    const console_trace_t *a = &steppers[0].trace, *b = &steppers[1].trace;
    const z80_t *cpus[2] = {&steppers[0].console->cpu, &steppers[1].console->cpu};
    const console_place_t nowhere = {0};
    if (a->kind != b->kind) {
        trace->parting = moment(steppers, MOMENT_INTERRUPT, nowhere, a->kind == Z80_TOOK_IRQ,
                                b->kind == Z80_TOOK_IRQ);
        return;
    }
    for (int i = 0; i < a->access_count && i < b->access_count; i++) {
        const console_access_t *x = &a->accesses[i], *y = &b->accesses[i];
        if (x->value == y->value)
            continue;
        if (x->kind == ACCESS_OUT)
            trace->parting = moment(steppers, MOMENT_OUT, x->place, x->value, y->value);
        else if (x->kind == ACCESS_IN || (y->unwritten && x->place.offset == y->place.offset))
            trace->source = moment(steppers, x->kind == ACCESS_IN ? MOMENT_IN : MOMENT_READ,
                                   x->place, x->value, y->value);
    }
    if (a->bytes[0] == 0xED && a->bytes[1] == 0x5F && cpus[0]->reg[Z80_A] != cpus[1]->reg[Z80_A])
        trace->source =
            moment(steppers, MOMENT_R, nowhere, cpus[0]->reg[Z80_A], cpus[1]->reg[Z80_A]);
    if (cpus[0]->pc != cpus[1]->pc && !trace->parting.kind)
        trace->parting = moment(steppers, MOMENT_BRANCH, nowhere, cpus[0]->pc, cpus[1]->pc);
}

static void step_frame(twins_t *twins, int frame, trace_t *trace)
{
    stepper_t steppers[2] = {{&twins->sides[0], .frame = frame},
                             {&twins->sides[1], .frame = frame}};
    for (bool ended = false; !ended && !trace->parting.kind;) {
        ended = step(&steppers[0]);
        ended |= step(&steppers[1]);
        compare_step(steppers, trace);
    }
}

static bool have_parted(const twins_t *twins)
{
    const console_t *a = &twins->sides[0], *b = &twins->sides[1];
    return a->cpu.pc != b->cpu.pc || a->cpu.cycle != b->cpu.cycle ||
           a->video_digest != b->video_digest || a->sound_digest != b->sound_digest;
}

/* Runs one frame, and gives whether the sides may have read different values in it. */
static bool run_frame(const game_run_t *game_run, twins_t *twins)
{
    cell_set_t read = {0};
    bool suspect = false;
    for (int side = 0; side < 2; side++) {
        console_t *console = &twins->sides[side];
        console->vdp.quirks.consulted = 0;
        console->cpu.r_touched = false;
        console_run_frame(console, NULL, &(console_probe_t){.unwritten_reads = &read});
        suspect |=
            console->cpu.r_touched || console->vdp.quirks.consulted & game_run->judge.differing;
    }
    for (uint32_t cell = 0; cell < CONSOLE_CELLS && !suspect; cell += read.bits[cell / 8] ? 1 : 8)
        suspect = cell_set_has(&read, cell) &&
                  setup_cell(&game_run->setups[0], cell) != setup_cell(&game_run->setups[1], cell);
    return suspect;
}

trace_t trace_follow(const game_run_t *game_run, int last_frame)
{
    twins_t *now = allocate(3, sizeof *now), *before = now + 1, *suspected = now + 2;
    int suspected_frame = 0;
    trace_t trace = {0};
    for (int side = 0; side < 2; side++)
        setup_power_on(&game_run->setups[side], &now->sides[side]);
    for (int frame = 1; frame <= last_frame && !trace.parting.kind; frame++) {
        for (int side = 0; side < 2; side++) {
            setup_begin_frame(&game_run->setups[side], frame - 1, &now->sides[side]);
        }
        *before = *now;
        bool suspect = run_frame(game_run, now);
        if (have_parted(now)) {
            step_frame(before, frame, &trace);
        } else if (suspect) {
            *suspected = *before;
            suspected_frame = frame;
        }
    }
    if (!trace.source.kind && suspected_frame) {
        trace_t earlier = {0};
        step_frame(suspected, suspected_frame, &earlier);
        trace.source = earlier.source;
    }
    free(now);
    return trace;
}

static moment_t step_to_register_write(console_t *console, int frame, int number, unsigned bits,
                                       unsigned harmless)
{
    stepper_t stepper = {console, .frame = frame};
    for (bool ended = false; !ended;) {
        bool completes = console->vdp.second_byte_next;
        uint8_t value = console->vdp.first_byte;
        ended = step(&stepper);
        for (int i = 0; i < stepper.trace.access_count; i++) {
            const console_access_t *access = &stepper.trace.accesses[i];
            if (completes && (value & bits) != harmless &&
                access_writes_port(access, VDP_CONTROL_PORT) &&
                (access->value & 0xCF) == (CODE_REGISTER << 6 | number))
                return moment(&stepper, MOMENT_REGISTER,
                              (console_place_t){.address = (uint16_t)number}, value, value);
        }
    }
    return (moment_t){0};
}

moment_t trace_register_write(const game_run_t *game_run, int last_frame, int number, unsigned bits,
                              unsigned harmless)
{
    console_t *now = allocate(3, sizeof *now), *before = now + 1, *changing = now + 2;
    int changing_frame = 0;
    setup_power_on(&game_run->setups[0], now);
    for (int frame = 1; frame <= last_frame; frame++) {
        console_hold_buttons(now, (buttons_t)game_run->controls[frame - 1]);
        *before = *now;
        console_run_frame(now, NULL, NULL);
        if ((before->vdp.regs[number] ^ now->vdp.regs[number]) & bits &&
            (now->vdp.regs[number] & bits) != harmless) {
            *changing = *before;
            changing_frame = frame;
        }
    }
    moment_t write = {0};
    if (changing_frame)
        write = step_to_register_write(changing, changing_frame, number, bits, harmless);
    if (!write.kind) /* it may have been set and cleared within the last frame */
        write = step_to_register_write(before, last_frame, number, bits, harmless);
    free(now);
    return write;
}
