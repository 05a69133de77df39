/* TOS's handlers. One that calls the program goes on in another routine when that returns, and
   keeps its place on the stack meanwhile. */
#include "models/atari/tos/internal.h"

enum { MIDISYS = KBDVECS + 28, IKBDSYS = KBDVECS + 32, TIMER_MS = 20 };

static void save_registers(m68k_t *cpu)
{
    for (int i = M68K_SP - 1; i >= 0; i--)
        m68k_push(cpu, LONG, cpu->reg.r[i]);
}

static void restore_registers(m68k_t *cpu)
{
    for (int i = 0; i < M68K_SP; i++)
        cpu->reg.r[i] = m68k_pop(cpu, LONG);
}

static uint32_t add(computer_t *st, uint32_t address, int size, int amount)
{
    uint32_t sum = m68k_read(&st->cpu, address, size) + (uint32_t)amount;
    m68k_write(&st->cpu, address, size, sum);
    return sum;
}

static void end_interrupt(computer_t *st, int channel)
{
    tos_poke(st, MFP_BASE + MFP_IN_SERVICE + 2, BYTE, ~(1u << channel));
    m68k_rte(&st->cpu);
}

void tos_hbl(computer_t *st)
{
    uint32_t frame = st->cpu.reg.r[M68K_SP];
    uint32_t status = tos_peek(st, frame, WORD);
    tos_poke(st, frame, WORD, status & 0x700 ? status : status | 0x300);
    m68k_rte(&st->cpu);
}

void tos_set_screen_base(computer_t *st, uint32_t address)
{
    tos_poke(st, TWINBEAM_BASE_HIGH, BYTE, address >> 16);
    tos_poke(st, TWINBEAM_BASE_MID, BYTE, address >> 8);
    if (st->setup.is_ste)
        tos_poke(st, TWINBEAM_BASE_LOW, BYTE, address);
}

void tos_vbl(computer_t *st)
{
    add(st, FRCLOCK, LONG, 1);
    if ((int16_t)add(st, VBLSEM, WORD, -1) < 0) {
        add(st, VBLSEM, WORD, 1);
        m68k_rte(&st->cpu);
        return;
    }
    save_registers(&st->cpu);
    add(st, VBCLOCK, LONG, 1);
    uint32_t colours = tos_peek(st, COLORPTR, LONG), screen = tos_peek(st, SCREENPT, LONG);
    for (uint32_t i = 0; colours && i < ST_COLOURS; i++)
        tos_poke(st, TWINBEAM_PALETTE + WORD * i, WORD, tos_peek(st, colours + WORD * i, WORD));
    tos_poke(st, COLORPTR, LONG, 0);
    if (screen) {
        tos_poke(st, V_BAS_AD, LONG, screen);
        tos_set_screen_base(st, screen);
    }
    m68k_push(&st->cpu, WORD, 0);
    tos_vbl_queue(st);
}

/* The next slot's number is on the stack. */
void tos_vbl_queue(computer_t *st)
{
    m68k_t *cpu = &st->cpu;
    for (uint32_t slot = m68k_pop(cpu, WORD); slot < tos_peek(st, NVBLS, WORD); slot++) {
        uint32_t routine = tos_peek(st, tos_peek(st, VBLQUEUE, LONG) + LONG * slot, LONG);
        if (routine) {
            m68k_push(cpu, WORD, slot + 1);
            tos_call(st, routine, ROUTINE_VBL_QUEUE);
            return;
        }
    }
    restore_registers(cpu);
    add(st, VBLSEM, WORD, 1);
    m68k_rte(cpu);
}

void tos_timer_c(computer_t *st)
{
    add(st, HZ_200, LONG, 1);
    if (++st->tos.timer_ticks % 4) {
        end_interrupt(st, MFP_CHANNEL_TIMER_C);
        return;
    }
    save_registers(&st->cpu);
    tos_repeat_key(st);
    m68k_push(&st->cpu, WORD, TIMER_MS);
    tos_call(st, tos_peek(st, ETV_TIMER, LONG), ROUTINE_TIMER_C_END);
}

void tos_timer_c_end(computer_t *st)
{
    m68k_pop(&st->cpu, WORD);
    restore_registers(&st->cpu);
    end_interrupt(st, MFP_CHANNEL_TIMER_C);
}

void tos_acia(computer_t *st)
{
    save_registers(&st->cpu);
    tos_call(st, tos_peek(st, MIDISYS, LONG), ROUTINE_ACIA_KEYBOARD);
}

void tos_acia_keyboard(computer_t *st)
{
    tos_call(st, tos_peek(st, IKBDSYS, LONG), ROUTINE_ACIA_END);
}

void tos_acia_end(computer_t *st)
{
    if (!(tos_peek(st, MFP_BASE + MFP_PINS, BYTE) >> MFP_PIN_ACIA & 1)) {
        tos_call(st, tos_peek(st, MIDISYS, LONG), ROUTINE_ACIA_KEYBOARD);
        return;
    }
    restore_registers(&st->cpu);
    end_interrupt(st, MFP_CHANNEL_ACIA);
}
