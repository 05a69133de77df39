#include <string.h>

#include "harness/base/hash.h"
#include "harness/base/memory.h"
#include "harness/game/game.h"
#include "models/common/util.h"

void play_reset(play_t *play, const play_format_t *format, int frames)
{
    memset(play, 0, offsetof(play_t, pokes));
    play->format = format;
    play->frames = frames;
}

void play_reset_registers(play_t *play)
{
    memset(play->registers, 0, sizeof play->registers);
    play->stack = 0;
}

static int compare_presses(const void *first, const void *second)
{
    const press_t *a = first, *b = second;
    return a->frame != b->frame ? ORDER_OF(a->frame, b->frame)
           : a->held != b->held ? ORDER_OF(a->held, b->held)
                                : ORDER_OF(a->length, b->length);
}

/* What a press does: the controls in it that exist, and the bits that it takes over or forbids. */
typedef struct {
    controls_t known, replaced, opposed;
} press_effect_t;

static press_effect_t effect_of(const play_format_t *format, controls_t pressed)
{
    press_effect_t effect = {0};
    for (const control_t *control = format->controls; control->name; control++) {
        if ((pressed & control_mask(control)) != control->value)
            continue;
        effect.known |= control->value;
        effect.replaced |= control->field;
        effect.opposed |= control->opposite;
    }
    return effect;
}

static controls_t apply(press_effect_t effect, controls_t held)
{
    return ((held & ~effect.replaced) | effect.known) & ~effect.opposed;
}

controls_t controls_with(const play_format_t *format, controls_t held, controls_t pressed)
{
    return apply(effect_of(format, pressed), held);
}

controls_t *play_controls(const play_t *play)
{
    controls_t *controls = allocate((size_t)play->frames, sizeof *controls);
    for (const press_t *press = play->presses; press < play->presses + play->press_count; press++) {
        const press_effect_t effect = effect_of(play->format, press->held);
        for (int frame = press->frame - 1; frame < press->frame - 1 + press->length; frame++)
            controls[frame] = apply(effect, controls[frame]);
    }
    return controls;
}

bool play_set_controls(play_t *play, const controls_t *controls)
{
    play->press_count = 0;
    for (int first = 0, end; first < play->frames; first = end) {
        for (end = first; end < play->frames && controls[end] == controls[first];)
            end++;
        if (controls[first] && play->press_count == PLAY_MAX_PRESSES)
            return false;
        if (controls[first])
            play_press(play, first + 1, end - first, controls[first]);
    }
    return true;
}

void play_tidy(play_t *play)
{
    const play_format_t *format = play->format;
    play->frames =
        CLAMP(play->frames, 1, format->max_frames ? format->max_frames : PLAY_MAX_FRAMES);
    int kept = 0;
    for (int i = 0; i < play->press_count; i++) {
        press_t press = play->presses[i];
        press.held = effect_of(format, press.held).known;
        if (press.frame < 1 || press.frame > play->frames || !press.length || !press.held)
            continue;
        press.length = (uint16_t)MIN(press.length, play->frames - press.frame + 1);
        play->presses[kept++] = press;
    }
    play->press_count = kept;
    qsort(play->presses, (size_t)kept, sizeof(press_t), compare_presses);
    if (format->joins_presses) {
        controls_t *controls = play_controls(play);
        play_set_controls(play, controls);
        free(controls);
    }
}

void play_press(play_t *play, int frame, int length, controls_t held)
{
    if (play->press_count < PLAY_MAX_PRESSES && frame <= PLAY_MAX_FRAMES)
        play->presses[play->press_count++] = (press_t){(uint16_t)frame, (uint16_t)length, held};
}

void play_let_go(play_t *play, int first)
{
    for (press_t *press = play->presses; press < play->presses + play->press_count; press++)
        press->length = (uint16_t)CLAMP(first - press->frame, 0, press->length);
}

void play_poke(play_t *play, uint32_t cell, uint8_t value)
{
    int place = 0;
    while (place < play->poke_count && play->pokes[place].cell < cell)
        place++;
    poke_t *poke = play->pokes + place;
    if (place == play->poke_count || poke->cell != cell) {
        if (play->poke_count == PLAY_MAX_POKES)
            return;
        memmove(poke + 1, poke, (size_t)(play->poke_count++ - place) * sizeof *poke);
    }
    *poke = (poke_t){cell, value};
}

void play_set_fills(play_t *play, bool cells, int value, rng_t *rng)
{
    for (int i = 0; i < PLAY_MEMORIES; i++)
        if (play->format->memories[i].size && !play->format->memories[i].address_key != cells)
            play->fills[i] = value == RANDOM_FILL ? (fill_t){.seed = (uint32_t)rng_next(rng) | 1}
                                                  : (fill_t){.value = (uint8_t)value};
}

uint32_t format_memory_size(const play_format_t *format, bool cells)
{
    uint32_t size = 0;
    for (int i = 0; i < PLAY_MEMORIES; i++)
        size += !cells || format->memories[i].address_key ? format->memories[i].size : 0;
    return size;
}

int format_memory_of(const play_format_t *format, uint32_t *cell)
{
    int memory = 0;
    while (*cell >= format->memories[memory].size)
        *cell -= format->memories[memory++].size;
    return memory;
}

void play_fill_memories(const play_t *play, uint8_t *bytes)
{
    uint8_t *memory = bytes;
    for (int i = 0; i < PLAY_MEMORIES; memory += play->format->memories[i++].size) {
        rng_t rng = rng_stream(play->fills[i].seed, (uint64_t)i);
        if (play->fills[i].seed)
            rng_fill(&rng, memory, play->format->memories[i].size);
        else
            memset(memory, play->fills[i].value, play->format->memories[i].size);
    }
    for (int i = 0; i < play->poke_count; i++)
        bytes[play->pokes[i].cell] = play->pokes[i].value;
}

/* A number takes as many pairs of bytes as the largest of its kind needs. */
static void write_number(writer_t *writer, uint64_t number, uint64_t largest)
{
    for (; largest; largest >>= 16, number >>= 16)
        write_u16(writer, number & UINT16_MAX);
}

static uint64_t read_number(reader_t *reader, uint64_t largest)
{
    uint64_t number = 0;
    for (int shift = 0; largest; largest >>= 16, shift += 16)
        number |= (uint64_t)read_u16(reader) << shift;
    return number;
}

static controls_t all_controls(const play_format_t *format)
{
    controls_t all = 1;
    for (const control_t *control = format->controls; control->name; control++)
        all |= control_mask(control);
    return all;
}

static void encode_power_on(const play_t *play, writer_t *writer)
{
    const play_format_t *format = play->format;
    for (int i = 0; i < PLAY_MEMORIES && format->memories[i].size; i++) {
        write_u32(writer, play->fills[i].seed);
        write_u8(writer, play->fills[i].seed ? 0 : play->fills[i].value);
    }
    if (format->register_count) {
        write_bytes(writer, play->registers, (size_t)format->register_count);
        write_u16(writer, play->stack);
        write_u8(writer, play->counter);
    }
    write_u16(writer, (unsigned)play->poke_count);
    for (int i = 0; i < play->poke_count; i++) {
        write_number(writer, play->pokes[i].cell, format_memory_size(format, true));
        write_u8(writer, play->pokes[i].value);
    }
}

uint64_t play_power_on_hash(const play_t *play)
{
    uint8_t bytes[64 + 5 * PLAY_MAX_POKES];
    writer_t writer = {.bytes = bytes, .capacity = sizeof bytes};
    encode_power_on(play, &writer);
    return hash_bytes(bytes, writer.size);
}

void play_encode(const target_t *target, const void *input, writer_t *writer)
{
    (void)target;
    const play_t *play = input;
    const controls_t all = all_controls(play->format);
    write_u16(writer, (unsigned)play->frames);
    encode_power_on(play, writer);
    for (int i = 0; i < play->press_count; i++) {
        write_u16(writer, play->presses[i].frame);
        write_u16(writer, play->presses[i].length);
        write_number(writer, play->presses[i].held, all);
    }
}

void play_decode(const target_t *target, reader_t *reader, void *input)
{
    const play_format_t *format = game_of(target)->format;
    const uint32_t cells = format_memory_size(format, true);
    const controls_t all = all_controls(format);
    play_t *play = input;
    play_reset(play, format, read_u16(reader));
    for (int i = 0; i < PLAY_MEMORIES && format->memories[i].size; i++) {
        play->fills[i].seed = read_u32(reader);
        play->fills[i].value = read_u8(reader);
    }
    if (format->register_count) {
        read_bytes(reader, play->registers, (size_t)format->register_count);
        play->stack = read_u16(reader);
        play->counter = read_u8(reader);
    }
    for (int left = read_u16(reader) % (PLAY_MAX_POKES + 1); left > 0 && cells; left--) {
        uint32_t cell = (uint32_t)(read_number(reader, cells) % cells);
        play_poke(play, cell, read_u8(reader));
    }
    while (!reader_at_end(reader) && play->press_count < PLAY_MAX_PRESSES) {
        int frame = read_u16(reader);
        int length = read_u16(reader);
        play_press(play, frame, length, read_number(reader, all));
    }
    play_tidy(play);
}

measure_t play_measure(const target_t *target, const void *input)
{
    (void)target;
    enum { RANDOM_VALUE = 256 };
    const play_t *play = input;
    measure_t size = {.frames = (uint64_t)play->frames,
                      .operations = (uint64_t)play->press_count,
                      .bytes = (uint64_t)play->poke_count + !!play->stack + !!play->counter,
                      .values = play->counter};
    for (int i = 0; i < PLAY_MEMORIES; i++) {
        unsigned value = play->fills[i].seed ? RANDOM_VALUE : play->fills[i].value;
        size.bytes += value ? play->format->memories[i].size : 0;
        size.values += value;
    }
    for (int i = 0; i < PLAY_REGISTERS; i++) {
        size.bytes += play->registers[i] != 0;
        size.values += play->registers[i];
    }
    for (int i = 0; i < play->poke_count; i++)
        size.values += play->pokes[i].value;
    for (const press_t *press = play->presses; press < play->presses + play->press_count; press++)
        size.values += (uint64_t)press->frame + press->length + press->held;
    return size;
}
