/* Skips a loop that waits for the V counter, such as "in a,($7E) / cp 192 / jr nz", whether or not
   it calls a function for the read. Its registers change with every line, so z80_run() cannot.

   The loop may only copy the value, compare it and jump. Then each round overwrites all that the
   one before has left, and it is enough to move the clock and to run the last round. */
#include "models/sega/console_bus.h"

enum { LONGEST_ROUND = 16 /* instructions */, MOST_TESTS = 4, IN_T_STATES = 11 };
enum { MOST_MISSES = 12 }; /* in a frame: following a round costs as much as running several */
enum { OP_JR = 0x18, OP_JP = 0xC3, OP_RET = 0xC9, OP_CALL = 0xCD, OP_IN = 0xDB };
enum { FIELD_MEMORY = 6, CONDITION_CARRY = 2 };

/* One conditional jump: what was compared with the counter, and how that came out. */
typedef struct {
    uint8_t operand;
    bool by_carry, flag;
} counter_test_t;

/* One round of the loop, followed from the read. */
typedef struct {
    const console_t *console;
    const z80_t *cpu;
    uint8_t counter;
    uint16_t pc;
    int t_states, instructions;
    unsigned copies, written, compared; /* a bit a register: holds the counter, and so on */
    int operand;                        /* of the last comparison; negative before the first */
    bool returned;                      /* from the function that reads */
    int test_count;
    counter_test_t tests[MOST_TESTS];
} poll_round_t;

static bool flag_for(counter_test_t test, uint8_t counter)
{
    return test.by_carry ? counter < test.operand : counter == test.operand;
}

static uint8_t next_byte(poll_round_t *round)
{
    return console_peek(round->console, round->pc++);
}

static uint16_t word_at(const poll_round_t *round, uint16_t address)
{
    return (uint16_t)(console_peek(round->console, address) |
                      console_peek(round->console, (uint16_t)(address + 1)) << 8);
}

static bool follow_load(poll_round_t *round, int to, int from, bool immediate)
{
    if (to == FIELD_MEMORY || (!immediate && !(round->copies >> from & 1)))
        return false;
    round->copies = immediate ? round->copies & ~(1U << to) : round->copies | 1U << to;
    round->written |= 1U << to;
    round->pc = (uint16_t)(round->pc + immediate);
    round->t_states += immediate ? 7 : 4;
    return true;
}

/* CP or SUB. */
static bool follow_comparison(poll_round_t *round, uint8_t op)
{
    const bool immediate = op >= 0xC0;
    if (!(round->copies >> Z80_A & 1) || (!immediate && (op & 7) == FIELD_MEMORY))
        return false;
    round->operand = immediate ? next_byte(round) : round->cpu->reg[op & 7];
    round->compared |= immediate ? 0 : 1U << (op & 7);
    round->copies &= op & 0x20 ? ~0U : ~(1U << Z80_A);
    round->t_states += immediate ? 7 : 4;
    return true;
}

/* JR or JP, always or on Z or C. */
static bool follow_jump(poll_round_t *round, uint8_t op)
{
    const bool relative = op < 0x40;
    bool taken = true;
    if (op != OP_JR && op != OP_JP) {
        if (round->operand < 0 || round->test_count == MOST_TESTS)
            return false;
        counter_test_t *test = &round->tests[round->test_count++];
        *test = (counter_test_t){(uint8_t)round->operand, .by_carry = op >> 3 & CONDITION_CARRY};
        test->flag = flag_for(*test, round->counter);
        taken = test->flag == (op >> 3 & 1);
    }
    const uint16_t word = word_at(round, round->pc);
    round->pc = (uint16_t)(round->pc + (relative ? 1 : 2));
    if (taken)
        round->pc = relative ? (uint16_t)(round->pc + (int8_t)word) : word;
    round->t_states += !relative ? 10 : taken ? 12 : 7;
    return true;
}

/* The call must push what is on the stack already. */
static bool follow_call_or_return(poll_round_t *round, bool calls)
{
    const uint16_t sp = round->cpu->sp, back = word_at(round, sp);
    if (round->returned != calls || sp < CONSOLE_RAM_ADDRESS || sp >= SEGA_MAPPER_ADDRESS - 1 ||
        (calls && back != (uint16_t)(round->pc + 2)))
        return false;
    round->pc = calls ? word_at(round, round->pc) : back;
    round->returned = !calls;
    round->t_states += calls ? 17 : 10;
    return true;
}

static bool follow_instruction(poll_round_t *round)
{
    const uint8_t op = next_byte(round);
    round->instructions++;
    if (op == 0) {
        round->t_states += 4;
        return true;
    }
    if ((op & 0xC0) == 0x40 || (op & 0xC7) == 0x06)
        return follow_load(round, op >> 3 & 7, op & 7, op < 0x40);
    if ((op & 0xF8) == 0xB8 || (op & 0xF8) == 0x90 || op == 0xFE || op == 0xD6)
        return follow_comparison(round, op);
    if (op == OP_JR || op == OP_JP || (op & 0xE7) == 0x20 || (op & 0xE7) == 0xC2)
        return follow_jump(round, op);
    return (op == OP_CALL || op == OP_RET) && follow_call_or_return(round, op == OP_CALL);
}

static bool only_waits(poll_round_t *round, uint16_t read)
{
    while (round->pc != read)
        if (round->instructions == LONGEST_ROUND || !follow_instruction(round))
            return false;
    return !round->returned && !(round->compared & round->written);
}

static bool goes_round(const poll_round_t *round, uint8_t counter)
{
    for (int i = 0; i < round->test_count; i++)
        if (flag_for(round->tests[i], counter) != round->tests[i].flag)
            return false;
    return true;
}

/* The cycle from which a read would leave the loop, or `until` if that is sooner. */
static int32_t end_of_wait(const poll_round_t *round, int32_t until)
{
    const vdp_t *vdp = &round->console->vdp;
    int32_t end = round->console->line_start;
    for (int line = vdp->line; end < until && goes_round(round, vdp_v_counter_on(vdp, line));
         line = line + 1 == vdp_lines_per_frame(vdp) ? 0 : line + 1)
        end += VDP_CYCLES_PER_LINE;
    return end < until ? end : until;
}

void bus_skip_polling(console_bus_t *bus)
{
    z80_core_t *core = &bus->core;
    z80_t *cpu = &core->cpu;
    const console_t *console = bus->console;
    const last_poll_t last = bus->last_poll;
    const bool again = last.instruction == core->instruction;
    const int32_t period = cpu->cycle - last.cycle;
    bus->last_poll = (last_poll_t){cpu->cycle, core->instruction, last.misses};
    if (!again || last.misses == MOST_MISSES || period > VDP_CYCLES_PER_LINE ||
        core->until - cpu->cycle < 3 * period || cpu->nmi_pending || (core->irq && cpu->iff1) ||
        !vdp_keeps_usual_height(&console->vdp))
        return;

    poll_round_t round = {console,
                          cpu,
                          vdp_v_counter_on(&console->vdp, console->vdp.line),
                          cpu->pc,
                          IN_T_STATES,
                          .instructions = 1,
                          .copies = 1U << Z80_A,
                          .written = 1U << Z80_A,
                          .operand = -1};
    if (console_peek(console, core->instruction) != OP_IN ||
        !only_waits(&round, core->instruction)) {
        bus->last_poll.misses++;
        return;
    }
    /* The last of these rounds is run, and must be over before anything can interrupt it. */
    const int32_t end = end_of_wait(&round, core->until - round.t_states);
    const int32_t rounds = (end - 1 - cpu->cycle) / round.t_states;
    if (period != round.t_states || rounds <= 0)
        return;
    bus->last_poll.cycle = cpu->cycle += rounds * round.t_states;
    cpu->fetches += (uint32_t)(rounds * round.instructions);
    bus_catch_up(bus);
}
