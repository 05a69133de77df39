/* Runs seeded random memory on our Z80 and on libz80ex, with interrupts at random moments. After
   every step it compares the registers, T-states, port traffic and the bytes written.

   libz80ex predates three discoveries, which steps_test.c covers: bits 3 and 5 after SCF and CCF,
   the flags between the rounds of a block instruction, and MEMPTR between those of INIR and OTIR.
   Those flags are copied across instead of compared. */
#include "models/common/rng.h"
#include "models/common/util.h"
#include "tests/unit.h"
#include "tests/z80/flat_z80.h"

#include <string.h>
#include <z80ex/z80ex.h>

enum { PROGRAMS = 1500, STEPS = 600, FLAGS_XY = 0x28, FLAGS_H_PV = 0x14 };

typedef struct {
    flat_z80_t ours;
    Z80EX_CONTEXT *theirs;
    uint8_t memory[FLAT_MEMORY_SIZE];
    port_log_t ports;
    uint16_t last_write;
    bool memptr_differs;
    int taken[Z80_TOOK_NMI + 1];
} pair_t;

static uint8_t their_read(Z80EX_CONTEXT *cpu, uint16_t address, int m1, void *pair)
{
    (void)cpu, (void)m1;
    return ((pair_t *)pair)->memory[address];
}

static void their_write(Z80EX_CONTEXT *cpu, uint16_t address, uint8_t value, void *pair)
{
    (void)cpu;
    ((pair_t *)pair)->memory[address] = value;
    ((pair_t *)pair)->last_write = address;
}

static uint8_t their_in(Z80EX_CONTEXT *cpu, uint16_t port, void *pair)
{
    (void)cpu;
    return log_port(&((pair_t *)pair)->ports, port, ((pair_t *)pair)->ours.port_answer, false);
}

static void their_out(Z80EX_CONTEXT *cpu, uint16_t port, uint8_t value, void *pair)
{
    (void)cpu;
    log_port(&((pair_t *)pair)->ports, port, value, true);
}

static uint8_t their_acknowledge(Z80EX_CONTEXT *cpu, void *pair)
{
    (void)cpu;
    return ((pair_t *)pair)->ours.bus_byte;
}

static uint16_t word(const uint8_t *registers, int high, int low)
{
    return (uint16_t)(registers[high] << 8 | registers[low]);
}

/* Our registers as libz80ex numbers them. It leaves PC on a HALT. */
static void their_view(const z80_t *cpu, uint16_t view[regIFF2 + 1])
{
    view[regAF] = word(cpu->reg, Z80_A, Z80_F);
    view[regAF_] = word(cpu->shadow, Z80_A, Z80_F);
    for (int i = 0; i < 3; i++) {
        view[regBC + i] = word(cpu->reg, 2 * i, 2 * i + 1);
        view[regBC_ + i] = word(cpu->shadow, 2 * i, 2 * i + 1);
    }
    view[regIX] = z80_pair(cpu, Z80_IX);
    view[regIY] = z80_pair(cpu, Z80_IY);
    view[regPC] = (uint16_t)(cpu->pc - cpu->halted);
    view[regSP] = cpu->sp;
    view[regI] = cpu->i;
    view[regR] = z80_r(cpu) & 0x7F;
    view[regR7] = z80_r(cpu) & 0x80;
    view[regIM] = cpu->interrupt_mode;
    view[regIFF1] = cpu->iff1;
    view[regIFF2] = cpu->iff2;
}

/* Plain noise has few prefixes and leaves interrupts off most of the time. */
static void fill_program(rng_t *rng, uint8_t *memory)
{
    static const uint8_t FAVOURED[] = {0xCB, 0xDD, 0xED, 0xED, 0xFD, 0xFB, 0x57, 0x5E};
    rng_fill(rng, memory, FLAT_MEMORY_SIZE);
    for (uint32_t i = 0; i < FLAT_MEMORY_SIZE; i += 1 + memory[(i + 1) % FLAT_MEMORY_SIZE] % 8)
        memory[i] = FAVOURED[memory[i] % COUNT_OF(FAVOURED)];
}

static void start(pair_t *pair, rng_t *rng)
{
    z80_t *cpu = &pair->ours.core.cpu;
    uint16_t view[regIFF2 + 1];
    memset(cpu, 0, sizeof *cpu);
    rng_fill(rng, cpu->reg, sizeof cpu->reg);
    rng_fill(rng, cpu->shadow, sizeof cpu->shadow);
    cpu->pc = (uint16_t)rng_next(rng);
    cpu->sp = (uint16_t)rng_next(rng);
    cpu->interrupt_mode = (uint8_t)rng_below(rng, 3);
    z80_set_r(cpu, (uint8_t)rng_next(rng));
    z80ex_reset(pair->theirs);
    their_view(cpu, view);
    for (int i = 0; i <= regIFF2; i++)
        z80ex_set_reg(pair->theirs, (Z80_REG_T)i, view[i]);
    fill_program(rng, pair->memory);
    memcpy(pair->ours.memory, pair->memory, FLAT_MEMORY_SIZE);
    pair->memptr_differs = true;
}

static bool is_index_prefix(uint8_t byte)
{
    return byte == 0xDD || byte == 0xFD;
}

/* It counts a prefix as a step; we do only when another index prefix follows. */
static int step_theirs(pair_t *pair, bool irq, bool nmi)
{
    int t_states = nmi ? z80ex_nmi(pair->theirs) : irq ? z80ex_int(pair->theirs) : 0;
    if (t_states)
        return t_states;
    for (;;) {
        t_states += z80ex_step(pair->theirs);
        uint8_t prefix = z80ex_last_op_type(pair->theirs);
        uint8_t next = pair->memory[z80ex_get_reg(pair->theirs, regPC)];
        if (!prefix || (is_index_prefix(prefix) && is_index_prefix(next)))
            return t_states;
    }
}

/* The flags that the next instruction may leave differently. */
static unsigned excused_flags(pair_t *pair)
{
    uint16_t pc = pair->ours.core.cpu.pc;
    pc = (uint16_t)(pc + is_index_prefix(pair->memory[pc]));
    uint8_t first = pair->memory[pc], second = pair->memory[(uint16_t)(pc + 1)];
    if (first == 0x37 || first == 0x3F)
        return FLAGS_XY;
    if (first == 0xCB && (second & 0xC7) == 0x46 && pair->memptr_differs)
        return FLAGS_XY;
    if (first == 0xC3 || first == 0xCD)
        pair->memptr_differs = false;
    if (first != 0xED || (second & 0xF4) != 0xB0)
        return 0;
    pair->memptr_differs |= (second & 2) != 0;
    return second & 2 ? FLAGS_XY | FLAGS_H_PV : FLAGS_XY;
}

static void compare(pair_t *pair, unsigned excused)
{
    uint16_t view[regIFF2 + 1];
    their_view(&pair->ours.core.cpu, view);
    unsigned af = (z80ex_get_reg(pair->theirs, regAF) & ~excused) | (view[regAF] & excused);
    z80ex_set_reg(pair->theirs, regAF, (uint16_t)af);
    for (int i = 0; i <= regIFF2; i++) {
        unsigned mask = i == regR ? 0x7F : i == regR7 ? 0x80 : 0xFFFF;
        unsigned theirs = z80ex_get_reg(pair->theirs, (Z80_REG_T)i) & mask;
        if (view[i] != theirs)
            fail_msg("after $%04X, register %d is $%X, not $%X", pair->ours.core.instruction, i,
                     view[i], theirs);
    }
    assert_int_equal(pair->ours.core.cpu.halted, z80ex_doing_halt(pair->theirs));
    assert_int_equal(pair->ours.memory[pair->last_write], pair->memory[pair->last_write]);
    assert_int_equal(pair->ours.ports.count, pair->ports.count);
    assert_int_equal(pair->ours.ports.port, pair->ports.port);
    assert_int_equal(pair->ours.ports.value, pair->ports.value);
}

static void step_both(pair_t *pair, rng_t *rng)
{
    z80_core_t *core = &pair->ours.core;
    core->irq = rng_one_in(rng, 12);
    /* libz80ex holds an NMI back after EI, which the chip does not. */
    bool nmi = rng_one_in(rng, 60) && z80ex_nmi_possible(pair->theirs);
    core->cpu.nmi_pending = nmi;
    pair->ours.port_answer = (uint8_t)rng_next(rng);
    pair->ours.bus_byte = (uint8_t)(rng_next(rng) | (core->cpu.interrupt_mode == 0 ? 0xC7 : 0));
    bool interrupted = nmi || (core->irq && z80ex_int_possible(pair->theirs));
    unsigned excused = interrupted || core->cpu.halted ? 0 : excused_flags(pair);
    core->cpu.cycle = 0;
    pair->taken[z80_step(core)]++;
    assert_int_equal(core->cpu.cycle, step_theirs(pair, core->irq, nmi));
    compare(pair, excused);
}

static void random_programs_agree(void **state)
{
    (void)state;
    static pair_t pair;
    flat_connect(&pair.ours);
    pair.theirs = z80ex_create(their_read, &pair, their_write, &pair, their_in, &pair, their_out,
                               &pair, their_acknowledge, &pair);
    for (int program = 0; program < PROGRAMS; program++) {
        rng_t rng = rng_stream(80, (uint64_t)program);
        start(&pair, &rng);
        for (int step = 0; step < STEPS; step++)
            step_both(&pair, &rng);
        assert_int_equal(memcmp(pair.ours.memory, pair.memory, FLAT_MEMORY_SIZE), 0);
    }
    z80ex_destroy(pair.theirs);
    for (size_t kind = 0; kind < COUNT_OF(pair.taken); kind++)
        assert_true(pair.taken[kind] > 1000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_programs_agree)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
