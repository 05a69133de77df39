/* Without debug information a C compiler lists no static function, and the one before it would seem
   to go on. Following the code finds where such functions start. */
#include "harness/base/memory.h"
#include "harness/sega/formats/symbols_reader.h"
#include "models/common/util.h"
#include "models/z80/z80_decode.h"

enum { FIXED_BANKS_SIZE = 2 * CARTRIDGE_BANK_SIZE };

typedef struct {
    bool is_decoded[FIXED_BANKS_SIZE], is_called[FIXED_BANKS_SIZE];
    uint16_t waiting[FIXED_BANKS_SIZE + 3];
    size_t waiting_count;
} code_walk_t;

static void walk_from(code_walk_t *walk, const rom_file_t *rom, size_t at)
{
    const size_t size = MIN(rom->size, FIXED_BANKS_SIZE);
    for (bool goes_on = true; goes_on && at < size && !walk->is_decoded[at];) {
        const z80_instruction_t instruction = z80_decode(rom->image + at, size - at);
        walk->is_decoded[at] = true;
        at += (size_t)instruction.length;
        goes_on = !instruction.ends_flow;
        const bool is_relative = instruction.operand_kind == Z80_OPERAND_RELATIVE;
        const uint16_t target = (uint16_t)(instruction.operand + (is_relative ? (int)at : 0));
        if (!instruction.branches || instruction.operand_kind == Z80_OPERAND_NONE || target >= size)
            continue;
        walk->waiting[walk->waiting_count++] = target;
        walk->is_called[target] |=
            instruction.opcode == 0xCD || (instruction.opcode & 0xC7) == 0xC4;
    }
}

void symbols_end_at_unlisted_functions(symbols_t *symbols, const rom_file_t *rom)
{
    code_walk_t *walk = allocate(1, sizeof *walk);
    walk->waiting[1] = 0x38; /* after the reset, the two interrupts */
    walk->waiting[2] = 0x66;
    for (walk->waiting_count = 3; walk->waiting_count > 0;)
        walk_from(walk, rom, walk->waiting[--walk->waiting_count]);
    for (uint32_t at = 0; at < FIXED_BANKS_SIZE; at++)
        if (walk->is_called[at])
            source_map_add_end(symbols, at); /* which a name at that address outranks */
    source_map_finish(symbols);
    free(walk);
}
