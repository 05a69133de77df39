/* Sends the search to the bytes that a game reads before writing them, with the values that it
   compares them with. That finds a four-byte signature in four steps instead of 2^32. */
#include "harness/base/memory.h"
#include "harness/sega/console/game.h"
#include "models/common/util.h"

enum { STEPS_AFTER_READ = 24, MOST_CHAINED = 32, NO_VALUE = -1 };

enum { OPCODE_EXTENDED = 0xED, OPCODE_IX = 0xDD, OPCODE_IY = 0xFD };

static bool reads_cell(const console_trace_t *trace, uint32_t cell)
{
    for (int i = 0; i < trace->access_count; i++)
        if (trace->accesses[i].unwritten && cell_of_place(trace->accesses[i].place) == cell)
            return true;
    return false;
}

/* Of two things compared, the one that is not the byte itself. */
static int other_of(uint8_t value, uint8_t a, uint8_t b)
{
    return a == value ? b : b == value ? a : NO_VALUE;
}

/* What a CP, SUB, XOR, CPI or SBC HL sets the value against. `half` is 1 for a word's high byte. */
static int compared_with(const z80_t *before, const console_trace_t *trace, uint8_t value, int half)
{
    if (trace->byte_count == 0)
        return NO_VALUE;
    uint8_t first = trace->bytes[0], a = before->reg[Z80_A];
    uint8_t opcode = trace->bytes[first == OPCODE_IX || first == OPCODE_IY ? 1 : 0];
    uint8_t fetched = trace->access_count ? trace->accesses[0].value : trace->bytes[1];
    if (first == OPCODE_EXTENDED && (trace->bytes[1] & 0xE7) == 0xA1)
        return other_of(value, a, fetched);
    if (first == OPCODE_EXTENDED && (trace->bytes[1] & 0xEF) == 0x42)
        return other_of(value, before->reg[Z80_L - half],
                        before->reg[(trace->bytes[1] >> 3 & 2) + 1 - half]);
    int operation = opcode >> 3 & 7, source = opcode & 7;
    bool tests_equality = operation == 2 || operation == 3 || operation == 5 || operation == 7;
    if (!tests_equality || opcode < 0x80 || (opcode >= 0xC0 && source != 6) || source == Z80_A)
        return NO_VALUE;
    return other_of(value, a, source == 6 ? fetched : before->reg[source]);
}

/* Runs to the frame that reads the cell, then steps to the read and a little past it. */
static int find_compared_value(const game_run_t *game_run, uint32_t cell, int start, rng_t *rng)
{
    console_t *console = allocate(2, sizeof *console), *saved = console + 1;
    runner_t runner = game_run_runner(game_run, 1);
    runner_seek(&runner, start, console);
    cell_set_t read = {0};
    for (int played = start; played < runner.frames && !cell_set_has(&read, cell); played++) {
        console_hold_buttons(console, game_run->buttons[played]);
        *saved = *console;
        console_run_frame(console, NULL, &(console_probe_t){.unwritten_reads = &read});
    }
    int found = NO_VALUE, left = NO_VALUE, half = 0;
    for (bool ended = false; left > 0 || (left < 0 && !ended); left -= left > 0) {
        z80_t before = saved->cpu;
        console_trace_t trace;
        ended = console_step(saved, NULL, NULL, &trace);
        if (left < 0 && reads_cell(&trace, cell)) {
            left = STEPS_AFTER_READ;
            half = cell_of_place(trace.accesses[0].place) != cell || rng_one_in(rng, 8);
        }
        int value = left < 0 ? NO_VALUE
                             : compared_with(&before, &trace, setup_cell(runner.setup, cell), half);
        /* Later comparisons, as in a switch statement, get their share. */
        if (value != NO_VALUE && (found == NO_VALUE || rng_one_in(rng, 6)))
            found = value;
    }
    free(console);
    return found;
}

static uint8_t guess_value(rng_t *rng)
{
    static const uint8_t edges[] = {1, 2, 3, 4, 8, 0x10, 0x20, 0x40, 0x7F, 0x80, 0xFE, 0xFF};
    return rng_one_in(rng, 2) ? (uint8_t)rng_next(rng) : edges[rng_below(rng, COUNT_OF(edges))];
}

/* Each reading instruction gets a like share, so that one long copy does not crowd out the rest. */
static size_t pick_read(const cell_reads_t *reads, rng_t *rng)
{
    size_t first = 0, count = 0;
    uint32_t runs = 0;
    for (size_t start = 0, end; start < reads->count; start = end) {
        uint32_t reader = reads->readers[reads->cells[start]].offset;
        for (end = start; end < reads->count && reads->readers[reads->cells[end]].offset == reader;)
            end++;
        if (rng_one_in(rng, ++runs)) {
            first = start;
            count = end - start;
        }
    }
    return first + (rng_one_in(rng, 2) ? count - 1 : rng_below(rng, (uint32_t)count));
}

/* A cell that the last poke has led the game to read, or else the poked one's partner in a word. */
static size_t next_read(const cell_reads_t *reads, const cell_set_t *earlier, uint32_t poked)
{
    size_t partner = reads->count;
    for (size_t i = 0; i < reads->count; i++) {
        if (!cell_set_has(earlier, reads->cells[i]))
            return i;
        if (reads->cells[i] == poked + 1 &&
            reads->readers[poked + 1].offset - reads->readers[poked].offset < STEPS_AFTER_READ)
            partner = i;
    }
    return partner;
}

void rom_poke_what_is_read(game_t *game, rng_t *rng, rom_input_t *input)
{
    cell_set_t earlier = {0};
    uint32_t cell = 0;
    bool follow = !rng_one_in(rng, 3);
    for (int chained = 0; chained == 0 || (follow && chained < MOST_CHAINED); chained++) {
        game_run_t *game_run = game_run_open(game, input, &(trial_t){0});
        cell_reads_t *reads = runner_collect_reads(game_run_runner(game_run, 1), NULL);
        size_t index = !reads->count ? 0
                       : chained     ? next_read(reads, &earlier, cell)
                                     : pick_read(reads, rng);
        int value = NO_VALUE;
        if (index < reads->count) {
            cell = reads->cells[index];
            earlier = reads->set;
            if (follow)
                value = find_compared_value(game_run, cell, reads->segment_starts[cell], rng);
            if (value != NO_VALUE || !chained)
                rom_input_poke(input, cell, value != NO_VALUE ? (uint8_t)value : guess_value(rng));
        }
        follow = value != NO_VALUE;
        free(reads);
        game_run_close(game_run);
    }
}
