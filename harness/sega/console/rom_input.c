#include "harness/sega/console/rom_input.h"

#include <string.h>

#include "harness/base/memory.h"
#include "models/common/util.h"

static const size_t fill_sizes[FILL_COUNT] = {CONSOLE_RAM_SIZE, CARTRIDGE_RAM_SIZE, VDP_VRAM_SIZE,
                                              VDP_CRAM_SIZE};

void rom_input_reset(rom_input_t *input, int frames)
{
    memset(input, 0, offsetof(rom_input_t, pokes));
    input->frames = frames;
    rom_input_reset_registers(input);
}

void rom_input_reset_registers(rom_input_t *input)
{
    memcpy(input->registers, console_clean_registers, sizeof console_clean_registers);
    input->sp = CONSOLE_CLEAN_SP;
}

static uint64_t press_rank(const press_t *press)
{
    return (uint64_t)press->frame << 32 | (uint64_t)press->buttons << 16 | press->length;
}

static int compare_presses(const void *a, const void *b)
{
    return (press_rank(a) > press_rank(b)) - (press_rank(a) < press_rank(b));
}

void rom_input_tidy(rom_input_t *input)
{
    input->frames = CLAMP(input->frames, 1, ROM_MAX_FRAMES);
    int kept = 0;
    for (int i = 0; i < input->press_count; i++) {
        press_t press = input->presses[i];
        press.buttons &= BUTTONS_ALL;
        if (press.frame < 1 || press.frame > input->frames || !press.length || !press.buttons)
            continue;
        press.length = (uint16_t)MIN(press.length, input->frames - press.frame + 1);
        input->presses[kept++] = press;
    }
    input->press_count = kept;
    qsort(input->presses, (size_t)kept, sizeof(press_t), compare_presses);
}

void rom_input_press(rom_input_t *input, int frame, int length, buttons_t buttons)
{
    if (input->press_count < ROM_MAX_PRESSES && frame <= ROM_MAX_FRAMES)
        input->presses[input->press_count++] =
            (press_t){(uint16_t)frame, (uint16_t)length, buttons};
}

void rom_input_poke(rom_input_t *input, uint32_t cell, uint8_t value)
{
    int place = 0;
    while (place < input->poke_count && input->pokes[place].cell < cell)
        place++;
    poke_t *poke = input->pokes + place;
    if (place == input->poke_count || poke->cell != cell) {
        if (input->poke_count == ROM_MAX_POKES)
            return;
        memmove(poke + 1, poke, (size_t)(input->poke_count++ - place) * sizeof *poke);
    }
    *poke = (poke_t){(uint16_t)cell, value};
}

bool rom_input_from_buttons(rom_input_t *input, const buttons_t *buttons, int frames)
{
    rom_input_reset(input, frames);
    for (int first = 0, end; first < frames; first = end) {
        for (end = first; end < frames && buttons[end] == buttons[first];)
            end++;
        if (buttons[first] && input->press_count == ROM_MAX_PRESSES)
            return false;
        if (buttons[first])
            rom_input_press(input, first + 1, end - first, buttons[first]);
    }
    rom_input_tidy(input);
    return true;
}

buttons_t buttons_with(buttons_t held, buttons_t pressed)
{
    enum { FIRSTS = (BUTTON_UP | BUTTON_LEFT) * (1 + (1 << SECOND_PAD_SHIFT)) };
    unsigned opposites = (pressed & FIRSTS) << 1 | (pressed >> 1 & FIRSTS);
    return (buttons_t)((held | pressed) & ~opposites);
}

buttons_t *rom_input_buttons(const rom_input_t *input)
{
    buttons_t *buttons = allocate((size_t)input->frames, sizeof *buttons);
    for (int i = 0; i < input->press_count; i++) {
        const press_t *press = &input->presses[i];
        for (int frame = press->frame - 1; frame < press->frame - 1 + press->length; frame++)
            buttons[frame] = buttons_with(buttons[frame], press->buttons);
    }
    return buttons;
}

uint8_t *contents_cell(console_contents_t *contents, uint32_t cell)
{
    return cell < CONSOLE_CARTRIDGE_CELLS
               ? contents->ram + cell
               : contents->cartridge_ram + (cell - CONSOLE_CARTRIDGE_CELLS);
}

void rom_input_contents(const rom_input_t *input, console_contents_t *contents)
{
    uint8_t *memories[FILL_COUNT] = {contents->ram, contents->cartridge_ram, contents->vram,
                                     contents->cram};
    for (filled_t which = 0; which < FILL_COUNT; which++) {
        rng_t rng = rng_stream(input->fills[which].seed, which);
        if (input->fills[which].seed)
            rng_fill(&rng, memories[which], fill_sizes[which]);
        else
            memset(memories[which], input->fills[which].value, fill_sizes[which]);
    }
    for (int i = 0; i < input->poke_count; i++)
        *contents_cell(contents, input->pokes[i].cell) = input->pokes[i].value;
    memcpy(contents->registers, input->registers, sizeof input->registers);
    contents->sp = input->sp;
    contents->r = input->r;
}

void rom_encode(const target_t *target, const void *any_input, writer_t *writer)
{
    (void)target;
    const rom_input_t *input = any_input;
    write_u16(writer, (unsigned)input->frames);
    for (filled_t which = 0; which < FILL_COUNT; which++) {
        write_u32(writer, input->fills[which].seed);
        write_u8(writer, input->fills[which].seed ? 0 : input->fills[which].value);
    }
    /* Stored as differences, so that no bytes mean the clean state. */
    for (int i = 0; i < VDP_REGISTERS; i++)
        write_u8(writer, input->registers[i] ^ console_clean_registers[i]);
    write_u16(writer, input->sp ^ CONSOLE_CLEAN_SP);
    write_u8(writer, input->r);
    write_u16(writer, (unsigned)input->poke_count);
    for (int i = 0; i < input->poke_count; i++) {
        write_u16(writer, input->pokes[i].cell);
        write_u8(writer, input->pokes[i].value);
    }
    for (int i = 0; i < input->press_count; i++) {
        write_u16(writer, input->presses[i].frame);
        write_u16(writer, input->presses[i].length);
        write_u16(writer, input->presses[i].buttons);
    }
}

void rom_decode(const target_t *target, reader_t *reader, void *any_input)
{
    (void)target;
    rom_input_t *input = any_input;
    rom_input_reset(input, read_u16(reader));
    for (filled_t which = 0; which < FILL_COUNT; which++) {
        input->fills[which].seed = read_u32(reader);
        input->fills[which].value = read_u8(reader);
    }
    for (int i = 0; i < VDP_REGISTERS; i++)
        input->registers[i] ^= read_u8(reader);
    input->sp ^= read_u16(reader);
    input->r = read_u8(reader);
    for (int left = read_u16(reader) % (ROM_MAX_POKES + 1); left > 0; left--) {
        uint32_t cell = read_u16(reader) % CONSOLE_CELLS;
        rom_input_poke(input, cell, read_u8(reader));
    }
    while (!reader_at_end(reader) && input->press_count < ROM_MAX_PRESSES) {
        int frame = read_u16(reader);
        int length = read_u16(reader);
        rom_input_press(input, frame, length, read_u16(reader));
    }
    rom_input_tidy(input);
}

measure_t rom_measure(const target_t *target, const void *any_input)
{
    (void)target;
    enum { RANDOM_VALUE = 256 };
    const rom_input_t *input = any_input;
    measure_t size = {.frames = (uint64_t)input->frames,
                      .operations = (uint64_t)input->press_count,
                      .bytes = (uint64_t)input->poke_count + (input->sp != CONSOLE_CLEAN_SP) +
                               !!input->r,
                      .values = input->r};
    for (filled_t which = 0; which < FILL_COUNT; which++) {
        unsigned value = input->fills[which].seed ? RANDOM_VALUE : input->fills[which].value;
        size.bytes += value ? fill_sizes[which] : 0;
        size.values += value;
    }
    for (int i = 0; i < VDP_REGISTERS; i++) {
        size.bytes += input->registers[i] != console_clean_registers[i];
        size.values += input->registers[i] ^ console_clean_registers[i];
    }
    for (int i = 0; i < input->poke_count; i++)
        size.values += input->pokes[i].value;
    for (const press_t *press = input->presses; press < input->presses + input->press_count;
         press++)
        size.values += (uint64_t)press->frame + press->length + press->buttons;
    return size;
}
