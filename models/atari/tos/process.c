/* Loading, starting and ending programs. */
#include <string.h>

#include "models/atari/tos/files.h"

enum {
    BASEPAGE_END = 4,
    BASEPAGE_TEXT = 8, /* an address and a size each for text, data and bss */
    BASEPAGE_PARENT = 36,
    BASEPAGE_ENVIRONMENT = 44,
    BASEPAGE_COMMAND = 128,
    BASEPAGE_SIZE = 256,
    HEADER_SIZE = 28,
    FAST_LOAD = 1,
    LEAST_STACK = 8,
};

enum { LOAD_AND_GO, LOAD = 3, GO, MAKE_BASEPAGE, GO_AND_FREE, MAKE_BASEPAGE_WITH_FLAGS };

uint32_t tos_basepage(computer_t *st)
{
    return tos_peek(st, CURRENT_BASEPAGE, LONG);
}

/* Zero past the end. */
static uint32_t long_at(st_bytes_t file, uint64_t offset)
{
    uint32_t value = 0;
    for (uint64_t at = offset; at < offset + LONG; at++)
        value = value << 8 | (at < file.size ? file.bytes[at] : 0);
    return value;
}

/* In the largest free block; or 0. */
static uint32_t make_basepage(computer_t *st, uint32_t command, uint32_t environment)
{
    uint32_t size = tos_largest_block(st), parent = tos_basepage(st);
    uint32_t basepage = size < BASEPAGE_SIZE + LEAST_STACK ? 0 : tos_allocate(st, size, parent);
    if (!basepage)
        return 0;
    for (uint32_t i = 0; i < BASEPAGE_SIZE; i += LONG)
        tos_poke(st, basepage + i, LONG, 0);
    tos_poke(st, basepage, LONG, basepage);
    tos_poke(st, basepage + BASEPAGE_END, LONG, basepage + size);
    tos_poke(st, basepage + BASEPAGE_DTA, LONG, basepage + BASEPAGE_COMMAND);
    tos_poke(st, basepage + BASEPAGE_PARENT, LONG, parent);
    tos_poke(st, basepage + BASEPAGE_ENVIRONMENT, LONG, environment ? environment : ENVIRONMENT);
    for (uint32_t i = 0, letter = command; letter && i < BASEPAGE_SIZE - BASEPAGE_COMMAND - 1;
         i++) {
        letter = tos_peek(st, command + i, BYTE);
        tos_poke(st, basepage + BASEPAGE_COMMAND + i, BYTE, letter);
    }
    return basepage;
}

static bool relocate(computer_t *st, st_bytes_t file, uint64_t table, uint32_t text, uint32_t size)
{
    uint64_t place = long_at(file, table);
    uint8_t step = place != 0;
    for (bool patches = true; step; patches = step != 1, place += step == 1 ? 254 : step) {
        if (patches && (place & 1 || place + LONG > size))
            return false;
        if (patches)
            tos_poke(st, text + (uint32_t)place, LONG,
                     tos_peek(st, text + (uint32_t)place, LONG) + text);
        step = table + LONG < file.size ? file.bytes[table++ + LONG] : 0;
    }
    return true;
}

/* Gives the basepage, or an error. */
static int64_t load(computer_t *st, st_bytes_t file, uint32_t command, uint32_t environment)
{
    const uint32_t sizes[] = {long_at(file, 2), long_at(file, 6), long_at(file, 10)};
    uint64_t loaded = (uint64_t)sizes[0] + sizes[1];
    if (long_at(file, 0) >> 16 != 0x601A || loaded > file.size)
        return TOS_NOT_A_PROGRAM;
    if (BASEPAGE_SIZE + loaded + sizes[2] + LEAST_STACK > tos_largest_block(st))
        return TOS_NO_MEMORY;
    uint32_t basepage = make_basepage(st, command, environment);
    if (!basepage)
        return TOS_NO_MEMORY;
    uint32_t text = basepage + BASEPAGE_SIZE, end = text;
    for (uint32_t i = 0; i < COUNT_OF(sizes); end += sizes[i++]) {
        tos_poke(st, basepage + BASEPAGE_TEXT + 8 * i, LONG, end);
        tos_poke(st, basepage + BASEPAGE_TEXT + 8 * i + LONG, LONG, sizes[i]);
    }
    for (uint32_t i = 0; i < loaded; i++)
        tos_poke(st, text + i, BYTE, HEADER_SIZE + i < file.size ? file.bytes[HEADER_SIZE + i] : 0);
    end = long_at(file, 22) & FAST_LOAD ? end : tos_peek(st, basepage + BASEPAGE_END, LONG);
    st_memory_clear(&st->memory, (st_range_t){text + (uint32_t)loaded, end});
    bool is_absolute = long_at(file, 24) & 0xFFFF;
    if (is_absolute || relocate(st, file, HEADER_SIZE + loaded + long_at(file, 14), text,
                                (uint32_t)loaded + sizes[2]))
        return basepage;
    tos_mfree(st, (int32_t[]){(int32_t)basepage});
    return TOS_NOT_A_PROGRAM;
}

static void start(computer_t *st, uint32_t basepage, bool owns_memory)
{
    m68k_t *cpu = &st->cpu;
    tos_block_t *block = tos_find_block(st, basepage);
    if (block && owns_memory)
        block->owner = basepage;
    uint32_t stack = tos_peek(st, basepage + BASEPAGE_END, LONG) - LEAST_STACK;
    uint32_t text = tos_peek(st, basepage + BASEPAGE_TEXT, LONG);
    tos_poke(st, stack, LONG, 0);
    tos_poke(st, stack + LONG, LONG, basepage);
    tos_poke(st, basepage + BASEPAGE_PARENT, LONG, tos_basepage(st));
    tos_poke(st, CURRENT_BASEPAGE, LONG, basepage);
    memset(cpu->reg.r, 0, M68K_SP * sizeof *cpu->reg.r);
    cpu->reg.r[M68K_A0 + 4] = tos_peek(st, basepage + BASEPAGE_TEXT + 16, LONG);
    cpu->reg.r[M68K_A0 + 5] = tos_peek(st, basepage + BASEPAGE_TEXT + 8, LONG);
    cpu->reg.r[M68K_A0 + 6] = cpu->reg.other_sp = stack;
    m68k_set_sr(cpu, 0x300);
    m68k_jump(cpu, text);
}

void tos_next_program(computer_t *st)
{
    tos_t *tos = &st->tos;
    if (tos->programs_started == st->drive->program_count) {
        computer_stop(st, ST_EXITED, tos->programs_started ? (int16_t)st->cpu.reg.r[0] : 0);
        return;
    }
    m68k_set_sr(&st->cpu, 0x2300);
    st->cpu.reg.r[M68K_SP] = SUPERVISOR_STACK;
    st->cpu.call_depth = 0;
    tos->files.folder[0] = '\0';
    int64_t basepage = load(st, st->drive->programs[tos->programs_started++], 0, 0);
    if (basepage == TOS_NO_MEMORY) {
        computer_lacks(st, "more than %d MB of memory", st->setup.megabytes);
    } else if (basepage < 0) {
        computer_lacks(st, "a way to load a damaged program");
    } else {
        tos->text = (uint32_t)basepage + BASEPAGE_SIZE;
        start(st, (uint32_t)basepage, true);
        tos->busy_until = 0;
    }
}

static int64_t run_child(computer_t *st, uint32_t basepage, bool owns_memory)
{
    tos_t *tos = &st->tos;
    if (tos->process_depth == TOS_MAX_DEPTH) {
        computer_lacks(st, "Pexec more than %d deep", TOS_MAX_DEPTH);
        return TOS_NO_RETURN;
    }
    uint32_t parent = tos_basepage(st);
    m68k_rte(&st->cpu);
    tos->parents[tos->process_depth++] = (tos_context_t){st->cpu.reg, st->cpu.call_depth, parent};
    m68k_set_sr(&st->cpu, 0x2300);
    start(st, basepage, owns_memory);
    return TOS_NO_RETURN;
}

int64_t tos_pexec(computer_t *st, const int32_t *arguments)
{
    int mode = arguments[0];
    uint32_t command = (uint32_t)arguments[2];
    uint32_t environment = arguments[3] == -1 ? 0 : (uint32_t)arguments[3];
    if (mode == GO || mode == GO_AND_FREE)
        return run_child(st, command, mode == GO_AND_FREE);
    if (mode == MAKE_BASEPAGE || mode == MAKE_BASEPAGE_WITH_FLAGS) {
        uint32_t basepage = make_basepage(st, command, environment);
        return basepage ? (int64_t)basepage : TOS_NO_MEMORY;
    }
    if (mode != LOAD_AND_GO && mode != LOAD)
        return TOS_NO_FUNCTION;
    tos_file_t file;
    int64_t result = tos_find_named_file(st, (uint32_t)arguments[1], true, &file);
    if (result < 0)
        return result;
    if (file.change) {
        computer_lacks(st, "Pexec of a file that the program has written");
        return TOS_NO_RETURN;
    }
    result = load(st, tos_original(st, &file), command, environment);
    return result < 0 || mode == LOAD ? result : run_child(st, (uint32_t)result, true);
}

static void end_process(computer_t *st, int32_t code, bool stays_resident)
{
    tos_t *tos = &st->tos;
    uint32_t basepage = tos_basepage(st);
    tos_close_files(st, basepage);
    if (basepage)
        tos_release_blocks(st, basepage, stays_resident);
    const tos_context_t *parent = tos->process_depth ? &tos->parents[--tos->process_depth] : NULL;
    tos_poke(st, CURRENT_BASEPAGE, LONG, parent ? parent->basepage : 0);
    if (parent) {
        st->cpu.reg = parent->reg;
        st->cpu.call_depth = parent->call_depth;
    }
    st->cpu.reg.r[0] = (uint32_t)code;
    if (!parent)
        tos_next_program(st);
}

/* The program's own routine for ending comes first. */
int64_t tos_pterm(computer_t *st, const int32_t *arguments)
{
    m68k_push(&st->cpu, WORD, (uint32_t)arguments[0]);
    tos_call(st, tos_peek(st, ETV_TERM, LONG), ROUTINE_TERMINATE);
    return TOS_NO_RETURN;
}

void tos_terminate(computer_t *st)
{
    end_process(st, (int16_t)m68k_pop(&st->cpu, WORD), false);
}

int64_t tos_ptermres(computer_t *st, const int32_t *arguments)
{
    tos_mshrink(st, (int32_t[]){0, (int32_t)tos_basepage(st), arguments[0]});
    end_process(st, arguments[1], true);
    return TOS_NO_RETURN;
}
