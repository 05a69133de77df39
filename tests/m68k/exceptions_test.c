/* What the single-step cases leave out: interrupts, tracing, bus errors, division by zero, illegal
   opcodes, the ST's rounding and the record of calls. */
#include "tests/m68k/flat_m68k.h"
#include "tests/unit.h"

enum { START = 0x1000, STACK = 0x8000, HANDLERS = 0x4000, NOWHERE = 0xF00000, NOP = 0x4E71 };

static m68k_t cpu;

static uint32_t long_at(uint32_t address)
{
    return (uint32_t)flat_read(NULL, address, 0) << 16 | flat_read(NULL, address + 2, 0);
}

static uint16_t read_or_fault(void *context, uint32_t address, unsigned access)
{
    if (address >= NOWHERE)
        m68k_bus_error(&cpu, address, access);
    return flat_read(context, address, access);
}

static void load(unsigned sr, const uint16_t *words, size_t size)
{
    for (uint32_t vector = 2; vector < 80; vector++) {
        flat_write(NULL, 4 * vector, 0, 0);
        flat_write(NULL, 4 * vector + 2, (uint16_t)(HANDLERS + 4 * vector), 0);
    }
    for (uint32_t i = 0; i < size / 2; i++)
        flat_write(NULL, START + 2 * i, words[i], 0);
    cpu = flat_m68k(false);
    cpu.bus.read = read_or_fault;
    cpu.reg = (m68k_registers_t){.pc = START + 2, .ir = words[0], .irc = words[1]};
    cpu.reg.other_sp = STACK;
    m68k_set_sr(&cpu, sr);
}
#define LOAD(sr, ...) load(sr, (uint16_t[]){__VA_ARGS__}, sizeof((uint16_t[]){__VA_ARGS__}))

static void step(int count)
{
    while (count--)
        m68k_run(&cpu, cpu.cycle + 1);
}

static void expect_frame(unsigned vector, unsigned sr, uint32_t pc)
{
    assert_int_equal(m68k_pc(&cpu), HANDLERS + 4 * vector);
    assert_int_equal(flat_read(NULL, STACK - 6, 0), sr);
    assert_int_equal(long_at(STACK - 4), pc);
}

static void an_interrupt_ends_a_stop(void **state)
{
    (void)state;
    LOAD(0x2700, 0x4E72, 0x2300); /* stop #$2300 */
    step(3);
    assert_true(cpu.stopped);
    int64_t before = cpu.cycle;
    m68k_interrupt(&cpu, 6, 72);
    step(1);
    expect_frame(72, 0x2300, START + 4);
    assert_int_equal(m68k_sr(&cpu), 0x2600);
    assert_int_equal(cpu.cycle - before, 60);
}

static void a_trace_follows_its_instruction(void **state)
{
    (void)state;
    LOAD(0x8000, 0x7005, NOP); /* moveq #5,d0 */
    step(2);
    assert_int_equal(cpu.reg.r[0], 5);
    expect_frame(M68K_TRACE, 0x8000, START + 2);
}

static void a_bus_error_stacks_the_access(void **state)
{
    (void)state;
    LOAD(0x0000, 0x4A10, NOP); /* tst.b (a0) */
    cpu.reg.r[M68K_A0] = NOWHERE + 1;
    step(1);
    assert_int_equal(m68k_pc(&cpu), HANDLERS + 4 * M68K_BUS_ERROR);
    assert_int_equal(cpu.reg.r[M68K_SP], STACK - 14);
    assert_int_equal(flat_read(NULL, STACK - 14, 0) & 31, 0x11);
    assert_int_equal(long_at(STACK - 12), NOWHERE + 1);
    assert_int_equal(flat_read(NULL, STACK - 8, 0), 0x4A10);
    assert_int_equal(cpu.fault.instruction, START);
}

static void a_fault_on_an_odd_stack_halts(void **state)
{
    (void)state;
    LOAD(0x2700, M68K_ILLEGAL_OPCODE, NOP);
    cpu.reg.r[M68K_SP]++;
    step(1);
    assert_true(cpu.halted);
}

static void division_by_zero_returns_past_it(void **state)
{
    (void)state;
    LOAD(0x0000, 0x80FC, 0, NOP); /* divu #0,d0 */
    cpu.reg.r[0] = 0x12345;
    step(1);
    expect_frame(M68K_ZERO_DIVIDE, 0x0000, START + 4);
    assert_int_equal(cpu.reg.r[0], 0x12345);
}

static void the_legal_opcodes_are_the_68000s(void **state)
{
    (void)state;
    int legal = 0;
    for (unsigned opcode = 0; opcode <= 0xFFFF; opcode++) {
        LOAD(0x2700, (uint16_t)opcode, 0, 0, 0, 0);
        step(1);
        unsigned vector = cpu.fault.vector;
        legal += vector != M68K_ILLEGAL && vector != M68K_LINE_A && vector != M68K_LINE_F;
    }
    assert_int_equal(legal, 45815);
}

static void accesses_start_on_multiples_of_four(void **state)
{
    (void)state;
    LOAD(0x2700, 0x33B1, 0x2000, 0x2000); /* move.w 0(a1,d2),0(a1,d2) */
    step(1);
    assert_int_equal(cpu.cycle, 28);
    LOAD(0x2700, 0xB280, 0x6002); /* cmp.l d0,d1 and bra, which pair */
    step(2);
    assert_int_equal(cpu.cycle, 16);
}

static void callers_are_known(void **state)
{
    (void)state;
    LOAD(0x2700, 0x6102, NOP, 0x6102, NOP, 0x4E75); /* bsr, bsr, rts */
    step(2);
    assert_int_equal(m68k_return_address(&cpu, 0), START + 6);
    assert_int_equal(m68k_return_address(&cpu, 1), START + 2);
    step(1);
    assert_int_equal(m68k_return_address(&cpu, 0), START + 2);
    assert_int_equal(m68k_return_address(&cpu, 1), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_interrupt_ends_a_stop),
        cmocka_unit_test(a_trace_follows_its_instruction),
        cmocka_unit_test(a_bus_error_stacks_the_access),
        cmocka_unit_test(a_fault_on_an_odd_stack_halts),
        cmocka_unit_test(division_by_zero_returns_past_it),
        cmocka_unit_test(the_legal_opcodes_are_the_68000s),
        cmocka_unit_test(accesses_start_on_multiples_of_four),
        cmocka_unit_test(callers_are_known),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
