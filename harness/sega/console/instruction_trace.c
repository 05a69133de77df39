#include "harness/sega/console/instruction_trace.h"

#include <string.h>

#include "harness/base/memory.h"
#include "harness/source/source_text.h"
#include "models/common/util.h"
#include "models/z80/z80_disassemble.h"

enum { STEPS_BEFORE = 12, STEPS_AFTER = 8, STEPS = STEPS_BEFORE + 1 + STEPS_AFTER };

typedef struct {
    bool is_taken;
    console_trace_t trace;
    z80_t before, after;
    console_place_t operand; /* what an address among its operands leads to; or REGION_NOTHING */
} traced_step_t;

static console_place_t operand_place(const console_t *console, const console_trace_t *trace)
{
    const z80_instruction_t instruction = z80_decode(trace->bytes, (size_t)trace->byte_count);
    const bool is_address = instruction.branches || trace->access_count > 0 ||
                            instruction.operand >= CONSOLE_RAM_ADDRESS;
    return instruction.operand_kind == Z80_OPERAND_WORD && is_address
               ? console_locate(console, (uint16_t)instruction.operand)
               : (console_place_t){.region = REGION_NOTHING};
}

/* Leaves the moment's step at STEPS_BEFORE. Time spent halted is left out. */
static void take_steps(const game_run_t *run, int side, int frame, int32_t cycle,
                       traced_step_t steps[STEPS])
{
    console_t *console = allocate(1, sizeof *console);
    player_t player = game_run_player(run, side);
    int played = MAX(frame - 2, 0), next = STEPS_BEFORE;
    player_seek_console(&player, played, console);
    for (; played < MIN(frame + 1, run->play->frames) && next < STEPS; played++) {
        setup_begin_frame(&run->setups[side], played, console);
        for (bool ended = false; !ended && next < STEPS;) {
            traced_step_t step = {true, .before = console->cpu};
            const bool is_early =
                played + 1 < frame || (played + 1 == frame && console->cpu.cycle < cycle);
            ended = console_step(console, NULL, NULL, &step.trace);
            if (step.trace.kind == Z80_RAN_HALTED)
                continue;
            step.after = console->cpu;
            step.operand = operand_place(console, &step.trace);
            if (is_early)
                memmove(steps, steps + 1, (STEPS_BEFORE - 1) * sizeof step);
            steps[is_early ? STEPS_BEFORE - 1 : next++] = step;
        }
    }
    free(console);
}

/* What it read and wrote, other than the stack, and then the registers that it changed. */
static json_t *effects_of(const traced_step_t *step)
{
    static const struct {
        const char *name;
        int pair;
    } pairs[] = {{"BC", Z80_BC}, {"DE", Z80_DE}, {"HL", Z80_HL}, {"IX", Z80_IX}, {"IY", Z80_IY}};
    const z80_t *before = &step->before, *after = &step->after;
    char text[160] = "";
    bool reads = false;
    for (int i = 0; i < step->trace.access_count && before->sp == after->sp; i++) {
        const console_access_t *it = &step->trace.accesses[i];
        const bool is_read = it->kind == ACCESS_READ || it->kind == ACCESS_IN;
        const bool is_port = it->kind == ACCESS_IN || it->kind == ACCESS_OUT;
        reads |= is_read;
        text_append(text, sizeof text, " %s$%0*X%s$%02X%s", is_port ? "port " : "", is_port ? 2 : 4,
                    it->place.address, is_read ? "=" : "<-", it->value,
                    it->unwritten ? " (never written)" : "");
    }
    /* A load is shown even if A held that value already, so that both sides read alike. */
    const uint8_t opcode = step->trace.bytes[0];
    if (before->reg[Z80_A] != after->reg[Z80_A] ||
        (reads && (opcode == 0x3A || opcode == 0x7E || opcode == 0xDB)))
        text_append(text, sizeof text, " A=$%02X", after->reg[Z80_A]);
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (z80_pair(before, pairs[i].pair) != z80_pair(after, pairs[i].pair))
            text_append(text, sizeof text, " %s=$%04X", pairs[i].name,
                        z80_pair(after, pairs[i].pair));
    if (before->sp != after->sp)
        text_append(text, sizeof text, " SP=$%04X", after->sp);
    if (before->reg[Z80_F] != after->reg[Z80_F])
        text_append(text, sizeof text, " F=$%02X", after->reg[Z80_F]);
    if (z80_decode(step->trace.bytes, (size_t)step->trace.byte_count).conditional)
        text_append(text, sizeof text, " goes to $%04X", after->pc);
    return json_string(text + (text[0] == ' '));
}

static json_t *source_of(const symbols_t *symbols, console_place_t place)
{
    const source_line_t *line = source_map_line(symbols, symbols_address(place));
    char name[SYMBOL_TEXT_SIZE];
    if (line) {
        const source_text_t source = source_text_of(symbols, line);
        return json_sprintf("%s:%d%s%s", source.file, line->number, *source.text ? "  " : "",
                            source.text);
    }
    return symbols_name(symbols, place, name) ? json_stringn(name, strcspn(name, "+")) : NULL;
}

/* Either step may be null. */
static void add_row(json_t *rows, const symbols_t *symbols, const traced_step_t *a,
                    const traced_step_t *b, bool is_moment)
{
    const traced_step_t *step = a ? a : b;
    const console_trace_t *trace = &step->trace;
    if (!step->is_taken)
        return;
    char text[sizeof(z80_text_t) + SYMBOL_TEXT_SIZE + 4], name[SYMBOL_TEXT_SIZE];
    text_format(
        text, sizeof text, "%s",
        trace->kind == Z80_TOOK_IRQ ? "(interrupt)"
        : trace->kind == Z80_TOOK_NMI
            ? "(Pause)"
            : z80_disassemble(trace->bytes, (size_t)trace->byte_count, trace->place.address).text);
    if (symbols_name(symbols, step->operand, name))
        text_append(text, sizeof text, " ; %s", name);
    json_array_append_new(rows, json_pack("{s:s, s:o*, s:s, s:[o?, o?], s:b}", "place",
                                          place_text(&(symbols_t){0}, trace->place).text, "source",
                                          source_of(symbols, trace->place), "instruction", text,
                                          "values", a ? effects_of(a) : NULL,
                                          b ? effects_of(b) : NULL, "is_moment", is_moment));
}

static bool are_in_step(const traced_step_t *a, const traced_step_t *b)
{
    return a->is_taken == b->is_taken && a->trace.kind == b->trace.kind &&
           a->trace.place.address == b->trace.place.address &&
           a->trace.place.offset == b->trace.place.offset;
}

json_t *instruction_trace_around(const game_run_t *run, int side, int frame, int32_t cycle)
{
    const symbols_t *symbols = &rom_of(run)->symbols;
    traced_step_t *a = allocate(2 * (size_t)STEPS, sizeof *a), *b = a + STEPS;
    take_steps(run, 0, frame, cycle, a);
    take_steps(run, 1, frame, cycle, b);
    json_t *rows = json_array();
    int parted = 0;
    for (; parted < STEPS && are_in_step(&a[parted], &b[parted]); parted++)
        add_row(rows, symbols, &a[parted], &b[parted], parted == STEPS_BEFORE);
    for (int i = parted; i < STEPS; i++)
        add_row(rows, symbols, &a[i], NULL, i == STEPS_BEFORE && side == 0);
    for (int i = parted; i < STEPS; i++)
        add_row(rows, symbols, NULL, &b[i], i == STEPS_BEFORE && side == 1);
    free(a);
    return rows;
}
