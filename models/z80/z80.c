/* What the Z80 does between instructions: interrupts, HALT, and skipping loops that only wait. */
#include "models/z80/z80.h"

#include "models/common/util.h"
#include "models/z80/z80_alu.h"

#include <stddef.h>
#include <string.h>

enum { NMI_ADDRESS = 0x66, MODE_1_ADDRESS = 0x38, HALT_T_STATES = 4 };

/* Looking for an idle loop costs a few instructions' time when there is none. */
enum { T_STATES_BETWEEN_LOOKS = 1500, LONGEST_IDLE_LOOP = 24, SHORTEST_SKIP = 300 /* T-states */ };

static void begin_interrupt(z80_core_t *core, int t_states, z80_stack_use_t use)
{
    z80_t *cpu = &core->cpu;
    core->instruction = cpu->pc;
    cpu->cycle += t_states;
    cpu->fetches++;
    cpu->after = 0;
    cpu->halted = cpu->iff1 = false;
    push(core, cpu->pc, use);
}

static void take_nmi(z80_core_t *core)
{
    core->cpu.nmi_pending = false;
    begin_interrupt(core, 11, Z80_STACK_NMI);
    jump(core, NMI_ADDRESS);
    report_jump(core);
}

static void take_irq(z80_core_t *core)
{
    z80_t *cpu = &core->cpu;
    if (cpu->after & Z80_AFTER_LD_A_IR)
        cpu->reg[Z80_F] &= (uint8_t)~FLAG_PV;
    cpu->iff2 = false;
    begin_interrupt(core, cpu->interrupt_mode == 2 ? 19 : 13, Z80_STACK_IRQ);
    uint8_t byte = core->hooks.acknowledge(core);
    if (cpu->interrupt_mode == 2)
        jump(core, read16(core, (uint16_t)(cpu->i << 8 | byte)));
    else
        jump(core, cpu->interrupt_mode == 1 ? MODE_1_ADDRESS : byte & 0x38);
    report_jump(core);
}

static bool interrupt_waits(const z80_core_t *core)
{
    return core->cpu.nmi_pending || (core->irq && core->cpu.iff1);
}

static void stay_halted(z80_t *cpu, int32_t rounds)
{
    cpu->cycle += rounds * HALT_T_STATES;
    cpu->fetches += (uint32_t)rounds;
}

static void execute_until(z80_core_t *core, int32_t cycle)
{
    core->pause_at = cycle;
    z80_execute(core);
}

z80_step_t z80_step(z80_core_t *core)
{
    z80_t *cpu = &core->cpu;
    if (cpu->nmi_pending && !(cpu->after & Z80_AFTER_PREFIX)) {
        take_nmi(core);
        return Z80_TOOK_NMI;
    }
    if (core->irq && cpu->iff1 && !(cpu->after & (Z80_AFTER_EI | Z80_AFTER_PREFIX))) {
        take_irq(core);
        return Z80_TOOK_IRQ;
    }
    if (cpu->halted) {
        stay_halted(cpu, 1);
        return Z80_RAN_HALTED;
    }
    execute_until(core, INT32_MIN);
    return Z80_RAN_INSTRUCTION;
}

static bool runs_freely(const z80_core_t *core)
{
    return core->cpu.cycle < core->until && !core->cpu.halted && !interrupt_waits(core);
}

/* Steps on for a moment. If that leads back to the very same state and has changed nothing else,
   every later round will do the same, and only the clock and R need to be moved over them. */
static void skip_idle_loop(z80_core_t *core)
{
    z80_t *cpu = &core->cpu;
    const z80_t start = *cpu;
    core->disturbed = false;
    core->steady_until = INT32_MAX;
    for (int i = 0; i < LONGEST_IDLE_LOOP && runs_freely(core); i++) {
        execute_until(core, INT32_MIN);
        if (core->disturbed)
            return;
        if (cpu->pc != start.pc)
            continue;
        int32_t end = MIN(core->until, core->steady_until);
        if (cpu->cycle < end && memcmp(cpu, &start, offsetof(z80_t, cycle)) == 0) {
            int32_t period = cpu->cycle - start.cycle, rounds = (end - 1 - cpu->cycle) / period;
            cpu->cycle += rounds * period;
            cpu->fetches += (uint32_t)rounds * (cpu->fetches - start.fetches);
        }
        return;
    }
}

_Static_assert(offsetof(z80_t, cycle) == offsetof(z80_t, nmi_pending) + 1,
               "no padding is compared");

void z80_run(z80_core_t *core, int32_t until)
{
    z80_t *cpu = &core->cpu;
    core->until = until;
    while (cpu->cycle < core->until) {
        if (interrupt_waits(core)) {
            z80_step(core);
        } else if (cpu->halted) {
            stay_halted(cpu, (core->until - cpu->cycle + HALT_T_STATES - 1) / HALT_T_STATES);
        } else {
            if (core->until - cpu->cycle > SHORTEST_SKIP)
                skip_idle_loop(core);
            if (runs_freely(core))
                execute_until(core, MIN(core->until, cpu->cycle + T_STATES_BETWEEN_LOOKS));
        }
    }
}
