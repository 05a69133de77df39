/* The readers of Atari programs and floppies. What they accept is also run, since the stand-in for
   TOS reads it again. */
#include <string.h>

#include "fuzz/parsers/parsers.h"
#include "harness/atari/computer/describe.h"
#include "harness/atari/formats/disk.h"
#include "harness/base/memory.h"

enum { CALL_SIZE = 32, CALLS_AT = 0x9000, CODE_AT = 0x8000, MAX_CALLS = 16 };

static computer_t st;

static void run_frames(int count)
{
    static st_frame_t frame;
    while (count--)
        computer_run_frame(&st, &(st_input_t){.keys = {count & 1 ? 0x1C : 0}}, &frame);
    insist(st.outcome.kind != ST_LACKING || st.outcome.lack[0], "what is lacking has a name");
}

static void switch_on(const st_drive_t *drive)
{
    computer_power_on(&st, &(st_setup_t){.is_ste = true, .megabytes = 1}, drive);
}

static void parse_symbols(const uint8_t *bytes, size_t size)
{
    problem_t problem = {0};
    prg_t prg;
    prg_symbol_t symbol;
    uint32_t offset;
    prg_symbols_t symbols;
    if (prg_symbols_parse(&symbols, bytes, size, "input", &(problem_t){0}))
        insist(!prg_symbols_count_unlike(&symbols, symbols.code, symbols.code_size, symbols.base),
               "symbols fit their own code");
    prg_symbols_free(&symbols);
    if (!outcome(prg_parse(&prg, bytes, size, "input", &problem), &problem))
        return;
    prg_find_symbol(&prg, "main", &offset);
    if (prg_symbol_before(&prg, prg_memory_size(&prg), &symbol))
        insist(prg_find_symbol(&prg, symbol.name, &offset) && offset <= prg_memory_size(&prg),
               "a symbol is found by its name, inside the program");
}

static bool list_nothing(void *context, const char *folder, uint32_t index, st_entry_t *entry)
{
    (void)context, (void)folder, (void)index, (void)entry;
    return false;
}

static void parse_program(const uint8_t *bytes, size_t size)
{
    problem_t problem = {0};
    prg_t prg;
    bool is_sound = outcome(prg_parse(&prg, bytes, size, "input", &problem), &problem);
    st_drive_t drive = {
        .list = list_nothing, .programs = {{bytes, (uint32_t)size}}, .program_count = 1};
    switch_on(&drive);
    run_frames(1);
    insist(!is_sound || st.tos.text || prg_memory_size(&prg) > ST_MEGABYTE / 2,
           "a sound program loads");
}

static void parse_floppy(const uint8_t *bytes, size_t size)
{
    static atari_software_t software;
    problem_t problem = {0};
    if (outcome(atari_software_parse_floppy(&software, bytes, size, "input", &problem), &problem)) {
        char text[ST_OUTCOME_SIZE];
        insist(software.drive.boots || software.drive.program_count, "a floppy starts something");
        switch_on(&software.drive);
        run_frames(1);
        st_describe_outcome(&software, &st, text);
    }
    atari_software_free(&software);

    disk_t disk;
    problem = (problem_t){0};
    outcome(disk_parse(&disk, bytes, size, "input", &problem), &problem);
    free(disk.program);
}

static bool list_one_file(void *context, const char *folder, uint32_t index, st_entry_t *entry)
{
    *entry = (st_entry_t){"GAME.PRG", 0, ((st_bytes_t *)context)->size};
    return !folder[0] && index == 0;
}

static st_bytes_t that_file(void *context, const char *path)
{
    insist(strcmp(path, "\\GAME.PRG") == 0, "only a listed file is asked for");
    return *(st_bytes_t *)context;
}

static void put_bytes(uint32_t address, const uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        st_memory_write(&st.memory, address + (uint32_t)i, bytes[i]);
}

/* Each 32 bytes are a choice of trap, and then its stack. They lie at CALLS_AT, to be pointed at.
 */
static void parse_calls(const uint8_t *bytes, size_t size)
{
    static const uint8_t program[] = {0x60, 0x1A,         [5] = 6, [28] = 0x4E, 0xF9, 0,
                                      0,    CODE_AT >> 8, 0};
    static st_bytes_t file = {program, sizeof program};
    static const st_drive_t drive = {&file, list_one_file, that_file,
                                     .programs = {{program, sizeof program}}, .program_count = 1};
    size = size < MAX_CALLS * CALL_SIZE ? size : MAX_CALLS * CALL_SIZE;
    switch_on(&drive);
    put_bytes(CALLS_AT, bytes, size);
    for (uint32_t at = 0; at < size; at += CALL_SIZE) {
        uint32_t stack = CALLS_AT + at + 2;
        uint8_t trap = (const uint8_t[]){1, 13, 14, 2}[bytes[at] % 4];
        /* lea stack,sp; move.l sp,d1; moveq #$73,d0, which chooses the VDI; trap */
        const uint8_t code[] = {0x4F,           0xF9,       0,    0,    (uint8_t)(stack >> 8),
                                (uint8_t)stack, 0x22,       0x0F, 0x70, 0x73,
                                0x4E,           0x40 | trap};
        put_bytes(CODE_AT + (uint32_t)(at / CALL_SIZE * sizeof code), code, sizeof code);
    }
    run_frames(2);
}

const parser_t atari_parsers[] = {
    {.name = "floppy", .parse = parse_floppy},
    {.name = "program", .parse = parse_program},
    {.name = "atari-symbols", .parse = parse_symbols},
    {.name = "tos-calls", .parse = parse_calls},
    {0},
};
