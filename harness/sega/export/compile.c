#include "harness/sega/export/compile.h"

#include "harness/base/bytes.h"
#include "models/common/util.h"

enum { PORT_V_COUNTER = 0x7E, PORT_DATA = 0xBE, PORT_CONTROL = 0xBF };
enum { STATUS_FLAGS = 0xFF & ~STATUS_LOW_BITS, LONGEST_LOOP = 255 };

typedef struct {
    uint8_t opcode, operand_size, cycles;
} instruction_t;

static const instruction_t NOP = {0x00, 0, 4}, INC_HL = {0x23, 0, 6}, LD_B = {0x06, 1, 7},
                           LD_I_A = {0xED, 1, 9}, DJNZ = {0x10, 1, 8}, LD_A = {0x3E, 1, 7},
                           LD_DE = {0x11, 2, 10}, LD_HL = {0x21, 2, 10}, AND = {0xE6, 1, 7},
                           STORE_A = {0x32, 2, 13}, IN = {0xDB, 1, 11}, OUT = {0xD3, 1, 11},
                           RST_WATCH_LINES = {0xCF, 0, 0}, RST_FINISH = {0xD7, 0, 0},
                           USE_IX = {0xDD, 0, 4}, LD_C = {0x0E, 1, 7}, LD_A_C = {0x79, 0, 4},
                           EI = {0xFB, 0, 4}, DI = {0xF3, 0, 4}, OUT_C_H = {0xED, 1, 12};
enum { LD_I_A_SECOND_BYTE = 0x47, OUT_C_H_SECOND_BYTE = 0x61, TO_ITSELF = 0xFE };
enum { DJNZ_TAKEN_CYCLES = 13, LAST_COLLISION_CYCLE = 194 };

/* Lines count through all frames, from the first of the scene, and times are cycles from there. */
typedef struct {
    scene_cartridge_t *cartridge;
    const script_t *script;
    writer_t code;
    int now;
    size_t next_access;
    int write_delay; /* how late this line's last data write came */
} compiler_t;

static int time_of(int line, int cycle)
{
    return line * VDP_CYCLES_PER_LINE + cycle;
}

static void emit(compiler_t *compiler, instruction_t instruction, unsigned operand)
{
    write_u8(&compiler->code, instruction.opcode);
    for (int i = 0; i < instruction.operand_size; i++)
        write_u8(&compiler->code, operand >> 8 * i);
    compiler->now += instruction.cycles;
}

/* No instructions take 1, 2, 3 or 5 cycles, so such a wait ends a little late. Changes B and HL. */
static void wait_until(compiler_t *compiler, int time)
{
    enum { SHORTEST_EXACT_REST = 6 };
    const int loop_overhead = LD_B.cycles + DJNZ.cycles - DJNZ_TAKEN_CYCLES;
    while (true) {
        int turns =
            (time - compiler->now - loop_overhead - SHORTEST_EXACT_REST) / DJNZ_TAKEN_CYCLES;
        turns = MIN(turns, LONGEST_LOOP);
        if (turns <= 0)
            break;
        emit(compiler, LD_B, turns);
        emit(compiler, DJNZ, TO_ITSELF);
        compiler->now += (turns - 1) * DJNZ_TAKEN_CYCLES;
    }
    int rest = time - compiler->now;
    if (rest % 4 == 1 && rest >= LD_I_A.cycles)
        emit(compiler, LD_I_A, LD_I_A_SECOND_BYTE);
    else if (rest % 4 == 3 && rest >= LD_B.cycles)
        emit(compiler, LD_B, 0);
    else if (rest % 4 != 0 && rest > NOP.cycles)
        emit(compiler, INC_HL, 0);
    while (compiler->now < time)
        emit(compiler, NOP, 0);
}

static void write_port(compiler_t *compiler, int time, unsigned port, unsigned value)
{
    wait_until(compiler, time - LD_A.cycles);
    emit(compiler, LD_A, value);
    emit(compiler, OUT, port);
}

static void send_command(compiler_t *compiler, int time, unsigned code, unsigned address)
{
    write_port(compiler, time, PORT_CONTROL, address);
    write_port(compiler, time, PORT_CONTROL, code << 6 | address >> 8);
}

static unsigned status_mask(const compiler_t *compiler)
{
    return compiler->cartridge->keeping.low_status_bits ? 0xFF : STATUS_FLAGS;
}

static unsigned interrupt_bit(const compiler_t *compiler)
{
    return LINE_INTERRUPT_BIT & ~status_mask(compiler);
}

/* The mode registers wait for line -2, so that nothing is displayed before line -1. */
static void compile_start(compiler_t *compiler)
{
    const uint8_t *regs = compiler->script->regs;
    emit(compiler, LD_DE, status_mask(compiler) << 8 | interrupt_bit(compiler));
    /* In Mode 5 a read would no longer clear what the frame before has raised. */
    wait_until(compiler, time_of(-3, SCENE_STATUS_CYCLE));
    emit(compiler, IN, PORT_CONTROL);
    for (unsigned number = REG_MODE0; number <= REG_MODE1; number++)
        send_command(compiler, time_of(-2, 2 * SCENE_FIRST_CYCLE), CODE_REGISTER,
                     number << 8 | regs[number]);
    send_command(compiler, compiler->now, CODE_READ, 0);
    emit(compiler, IN, PORT_CONTROL);
    send_command(compiler, compiler->now + SCENE_ACCESS_CYCLES, CODE_WRITE, 0);
    /* The last pixel has collided by then, and an early read leaves line 0 more room. */
    wait_until(compiler, time_of(-1, LAST_COLLISION_CYCLE));
    emit(compiler, IN, PORT_CONTROL);
}

static void keep_reading(compiler_t *compiler, int cell, unsigned mask)
{
    emit(compiler, STORE_A, CONSOLE_RAM_ADDRESS + cell);
    if (cell < CELL_SPARE_FRAME || cell >= CELL_LINES)
        compiler->cartridge->masks[cell] = (uint8_t)mask;
}

/* Lets an interrupt in for one instruction. The handler copies E to C and goes on at IX, which
   takes as long as going there without one. */
static void compile_interrupt_read(compiler_t *compiler, int time, int cell)
{
    enum { IDLE_NOPS = 6, BYTES_TO_LANDING = 16 };
    _Static_assert(4 + 7 + IDLE_NOPS * 4 == INTERRUPT_CYCLES, "DI, LD A and the NOPs");
    wait_until(compiler, time - USE_IX.cycles - LD_HL.cycles - LD_C.cycles);
    emit(compiler, USE_IX, 0);
    emit(compiler, LD_HL, CART_CODE + (unsigned)compiler->code.size + BYTES_TO_LANDING);
    emit(compiler, LD_C, 0);
    emit(compiler, EI, 0);
    emit(compiler, NOP, 0);
    emit(compiler, DI, 0);
    emit(compiler, LD_A, 0);
    for (int i = 0; i < IDLE_NOPS; i++)
        emit(compiler, NOP, 0);
    emit(compiler, LD_A_C, 0);
    keep_reading(compiler, cell, interrupt_bit(compiler));
}

static void compile_access(compiler_t *compiler, int line, size_t index)
{
    const access_t *access = &compiler->script->accesses[index];
    int time = time_of(line, access->cycle);
    if (access->kind == ACCESS_WRITE_CONTROL) {
        write_port(compiler, time, PORT_CONTROL, access->value);
    } else if (access->kind == ACCESS_WRITE_DATA) {
        /* Catching up would bring two writes closer than the script has them, and lose one. */
        write_port(compiler, time + compiler->write_delay, PORT_DATA, access->value);
        compiler->write_delay = compiler->now - OUT.cycles - time;
    } else if (access->kind == ACCESS_READ_INTERRUPT) {
        compile_interrupt_read(compiler, time, CELL_PORT_READS + (int)index);
    } else {
        bool is_status = access->kind == ACCESS_READ_STATUS;
        unsigned other_port = access->kind == ACCESS_READ_DATA ? PORT_DATA : PORT_V_COUNTER;
        wait_until(compiler, time);
        emit(compiler, IN, is_status ? PORT_CONTROL : other_port);
        keep_reading(compiler, CELL_PORT_READS + (int)index,
                     is_status ? status_mask(compiler) : 0xFF);
    }
}

static bool is_write(const access_t *access)
{
    return access->kind == ACCESS_WRITE_DATA || access->kind == ACCESS_WRITE_CONTROL;
}

/* A write that hurries after a data access keeps its exact cycle if its port and value are loaded
   before both. False if the next two accesses are no such pair, or there is no time to load. */
static bool compile_hurried_pair(compiler_t *compiler, int line)
{
    size_t index = compiler->next_access;
    const access_t *first = &compiler->script->accesses[index], *second = first + 1;
    int start = time_of(line, first->cycle) - LD_C.cycles - LD_HL.cycles -
                (is_write(first) ? LD_A.cycles : 0);
    if (index + 1 == compiler->script->access_count || second->frame != first->frame ||
        second->line != first->line || second->cycle - first->cycle >= SCENE_ACCESS_CYCLES ||
        (first->kind != ACCESS_WRITE_DATA && first->kind != ACCESS_READ_DATA) ||
        !is_write(second) || start < compiler->now)
        return false;
    emit(compiler, LD_C, second->kind == ACCESS_WRITE_DATA ? PORT_DATA : PORT_CONTROL);
    emit(compiler, LD_HL, second->value << 8);
    if (is_write(first)) {
        write_port(compiler, time_of(line, first->cycle), PORT_DATA, first->value);
    } else {
        wait_until(compiler, time_of(line, first->cycle));
        emit(compiler, IN, PORT_DATA);
    }
    wait_until(compiler, time_of(line, second->cycle) + OUT.cycles - OUT_C_H.cycles);
    emit(compiler, OUT_C_H, OUT_C_H_SECOND_BYTE);
    if (!is_write(first))
        keep_reading(compiler, CELL_PORT_READS + (int)index, 0xFF);
    compiler->next_access += 2;
    return true;
}

static int line_of_next_access(const compiler_t *compiler)
{
    if (compiler->next_access == compiler->script->access_count)
        return INT32_MAX;
    const access_t *access = &compiler->script->accesses[compiler->next_access];
    return access->frame * compiler->cartridge->lines_per_frame + access->line;
}

static int cell_of(const compiler_t *compiler, int line)
{
    int lines = compiler->cartridge->lines_per_frame;
    return scene_cartridge_line_cell(compiler->cartridge, line / lines, line % lines);
}

/* It has no time to look at the interrupt, unless an operation does. */
static bool compile_busy_line(compiler_t *compiler, int line, problem_t *problem)
{
    compiler->write_delay = 0;
    while (line_of_next_access(compiler) == line)
        if (!compile_hurried_pair(compiler, line))
            compile_access(compiler, line, compiler->next_access++);
    wait_until(compiler, time_of(line, SCENE_STATUS_CYCLE));
    int excess = compiler->now - time_of(line, VDP_CYCLES_PER_LINE - 1);
    int lines = compiler->cartridge->lines_per_frame;
    if (excess > 0)
        return problem_set(problem,
                           "a Z80 needs %d cycle%s more than frame %d, line %d has for its "
                           "operations; move some to another line",
                           excess, text_plural(excess), line / lines + 1, line % lines);
    emit(compiler, IN, PORT_CONTROL);
    emit(compiler, AND, status_mask(compiler));
    keep_reading(compiler, cell_of(compiler, line), status_mask(compiler));
    return true;
}

static void compile_quiet_lines(compiler_t *compiler, int line, int count)
{
    scene_cartridge_t *cartridge = compiler->cartridge;
    int cell = cell_of(compiler, line);
    wait_until(compiler, time_of(line, SCENE_STATUS_CYCLE) - WATCH_TO_STATUS_CYCLES - LD_HL.cycles -
                             LD_B.cycles);
    emit(compiler, LD_HL, CONSOLE_RAM_ADDRESS + cell);
    emit(compiler, LD_B, count);
    emit(compiler, RST_WATCH_LINES, 0);
    compiler->now = time_of(line + count - 1, SCENE_STATUS_CYCLE) + STATUS_TO_RETURN_CYCLES;
    for (int i = 0; cell >= CELL_LINES && i < count; i++)
        cartridge->masks[cell + i] = (uint8_t)(status_mask(compiler) | interrupt_bit(compiler));
}

bool compile_script(scene_cartridge_t *cartridge, const script_t *script, problem_t *problem)
{
    compiler_t compiler = {
        .cartridge = cartridge,
        .script = script,
        .code = {cartridge->rom + CART_CODE, CART_VRAM - CART_CODE, 0},
        .now = time_of(CODE_FIRST_LINE - cartridge->lines_per_frame, CODE_FIRST_CYCLE)};
    compile_start(&compiler);
    const int lines = cartridge->lines_per_frame;
    for (int line = 0; line < script->frames * lines;) {
        /* watch_lines returns too late for the start of a line, so it stops one line short. */
        int quiet = MIN(line_of_next_access(&compiler) - 1 - line, lines - line % lines);
        quiet = MIN(quiet, LONGEST_LOOP);
        if (quiet > 0)
            compile_quiet_lines(&compiler, line, quiet);
        else if (!compile_busy_line(&compiler, line, problem))
            return false;
        line += MAX(quiet, 1);
    }
    emit(&compiler, RST_FINISH, 0);
    return compiler.code.size < compiler.code.capacity ||
           problem_set(problem, "its code does not fit in 32 KiB; remove some operations");
}
