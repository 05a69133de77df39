#include "models/atari/blitter.h"

#include <endian.h>
#include <string.h>

#include "models/atari/memory.h"

enum {
    ADDRESS_BITS = 0xFFFFFE,
    LOW_NIBBLE = 15,
    CONTROL_BITS = 0xEF,
    SKEW_BITS = 0xCF,
    SELECT_HALFTONE = 1,
    SELECT_SOURCE = 2,
    /* Sets of operations, a bit for each. */
    IGNORES_SOURCE = 1 << 0 | 1 << 5 | 1 << 10 | 1 << 15,
    IGNORES_DESTINATION = 1 << 0 | 1 << 3 | 1 << 12 | 1 << 15,
    MOST_ACCESSES_A_WORD = 4,
};

/* `offset` counts from the x step, which the y step and the address follow. */
static void write_pointer(blitter_pointer_t *pointer, uint32_t offset, uint16_t value)
{
    if (offset == 0)
        pointer->x_step = (int16_t)(value & ~1);
    else if (offset == 2)
        pointer->y_step = (int16_t)(value & ~1);
    else if (offset == 4)
        pointer->address = ((uint32_t)value << 16 | (pointer->address & 0xFFFF)) & ADDRESS_BITS;
    else
        pointer->address = ((pointer->address & 0xFF0000) | value) & ADDRESS_BITS;
}

static uint16_t read_pointer(const blitter_pointer_t *pointer, uint32_t offset)
{
    if (offset < 4)
        return (uint16_t)(offset == 0 ? pointer->x_step : pointer->y_step);
    return (uint16_t)(pointer->address >> (offset == 4 ? 16 : 0));
}

void blitter_write_byte(blitter_t *blitter, uint32_t address, uint8_t value)
{
    if (address == TWINBEAM_BLIT_SELECT)
        blitter->select = value & 3;
    else if (address == TWINBEAM_BLIT_OPERATION)
        blitter->operation = value & LOW_NIBBLE;
    else if (address == TWINBEAM_BLIT_SKEW)
        blitter->skew = value & SKEW_BITS;
    else if (address == TWINBEAM_BLIT_CONTROL) {
        blitter->control = value & CONTROL_BITS;
        if (blitter_busy(blitter) && blitter->lines_left == 0)
            blitter->control &= (uint8_t) ~(BLITTER_BUSY | BLITTER_HOG);
    }
}

void blitter_write_word(blitter_t *blitter, uint32_t address, uint16_t value)
{
    uint32_t count = value ? value : 0x10000;
    if (address < TWINBEAM_BLIT_HALFTONE)
        return;
    if (address < TWINBEAM_BLIT_SOURCE_X_STEP)
        blitter->halftone[(address - TWINBEAM_BLIT_HALFTONE) / 2] = value;
    else if (address < TWINBEAM_BLIT_FIRST_MASK)
        write_pointer(&blitter->source, address - TWINBEAM_BLIT_SOURCE_X_STEP, value);
    else if (address < TWINBEAM_BLIT_DESTINATION_X_STEP)
        blitter->masks[(address - TWINBEAM_BLIT_FIRST_MASK) / 2] = value;
    else if (address < TWINBEAM_BLIT_WORDS)
        write_pointer(&blitter->destination, address - TWINBEAM_BLIT_DESTINATION_X_STEP, value);
    else if (address == TWINBEAM_BLIT_WORDS)
        blitter->words_per_line = blitter->words_left = count;
    else if (address == TWINBEAM_BLIT_LINES)
        blitter->lines_left = count;
    else {
        blitter_write_byte(blitter, address, (uint8_t)(value >> 8));
        blitter_write_byte(blitter, address + 1, (uint8_t)value);
    }
}

uint16_t blitter_read_word(const blitter_t *blitter, uint32_t address)
{
    if (address < TWINBEAM_BLIT_HALFTONE || address > TWINBEAM_BLIT_CONTROL)
        return 0;
    if (address < TWINBEAM_BLIT_SOURCE_X_STEP)
        return blitter->halftone[(address - TWINBEAM_BLIT_HALFTONE) / 2];
    if (address < TWINBEAM_BLIT_FIRST_MASK)
        return read_pointer(&blitter->source, address - TWINBEAM_BLIT_SOURCE_X_STEP);
    if (address < TWINBEAM_BLIT_DESTINATION_X_STEP)
        return blitter->masks[(address - TWINBEAM_BLIT_FIRST_MASK) / 2];
    if (address < TWINBEAM_BLIT_WORDS)
        return read_pointer(&blitter->destination, address - TWINBEAM_BLIT_DESTINATION_X_STEP);
    if (address < TWINBEAM_BLIT_SELECT)
        return (uint16_t)(address == TWINBEAM_BLIT_WORDS ? blitter->words_left
                                                         : blitter->lines_left);
    return (uint16_t)(address == TWINBEAM_BLIT_SELECT ? blitter->select << 8 | blitter->operation
                                                      : blitter->control << 8 | blitter->skew);
}

uint8_t blitter_read_byte(const blitter_t *blitter, uint32_t address)
{
    return (uint8_t)(blitter_read_word(blitter, address & ~1u) >> (address & 1 ? 0 : 8));
}

static inline bool is_direct(const blitter_memory_t *memory, uint32_t address, uint8_t flag)
{
    return __builtin_expect(memory->pages ? (memory->pages[address / M68K_PAGE_SIZE] & flag) != 0
                                          : address + 1 < memory->ram_size,
                            1);
}

static inline uint16_t load(const blitter_memory_t *memory, uint32_t address)
{
    uint16_t word;
    if (!is_direct(memory, address, ST_PAGE_FAST_READ))
        return memory->read ? memory->read(memory->context, address) : 0;
    memcpy(&word, memory->ram + address, sizeof word);
    return be16toh(word);
}

static inline void store(const blitter_memory_t *memory, uint32_t address, uint16_t value)
{
    uint16_t word = htobe16(value);
    if (is_direct(memory, address, ST_PAGE_FAST_WRITE))
        memcpy(memory->ram + address, &word, sizeof word);
    else if (memory->write)
        memory->write(memory->context, address, value);
}

static inline void advance(blitter_pointer_t *pointer, bool ends_line)
{
    pointer->address =
        (pointer->address + (ends_line ? pointer->y_step : pointer->x_step)) & ADDRESS_BITS;
}

static inline void push_bus(blitter_t *blitter)
{
    blitter->buffer = blitter->source.x_step < 0
                          ? blitter->buffer >> 16 | (uint32_t)blitter->bus << 16
                          : blitter->buffer << 16 | blitter->bus;
}

static inline void read_source(blitter_t *blitter, const blitter_memory_t *memory, bool ends_line)
{
    blitter->bus = load(memory, blitter->source.address);
    push_bus(blitter);
    advance(&blitter->source, ends_line);
}

static bool uses_source(const blitter_t *blitter)
{
    return !(IGNORES_SOURCE >> blitter->operation & 1) &&
           (blitter->select & SELECT_SOURCE ||
            (blitter->select == SELECT_HALFTONE && blitter->control & BLITTER_SMUDGE));
}

static inline unsigned selected_word(const blitter_t *blitter)
{
    unsigned source = blitter->buffer >> (blitter->skew & LOW_NIBBLE);
    unsigned word = blitter->select & SELECT_SOURCE ? source : 0xFFFF;
    if (blitter->select & SELECT_HALFTONE)
        word &= blitter->halftone[(blitter->control & BLITTER_SMUDGE ? source : blitter->control) &
                                  LOW_NIBBLE];
    return word;
}

static inline void end_line(blitter_t *blitter)
{
    int line = blitter->control + (blitter->destination.y_step < 0 ? -1 : 1);
    blitter->control = (uint8_t)((blitter->control & ~LOW_NIBBLE) | (line & LOW_NIBBLE));
    blitter->words_left = blitter->words_per_line;
    if (--blitter->lines_left == 0)
        blitter->control &= (uint8_t) ~(BLITTER_BUSY | BLITTER_HOG);
}

/* Gives the accesses that the word took. Most words are `inner`, and their code folds down. */
static inline __attribute__((always_inline)) uint32_t
blit_word(blitter_t *blitter, const blitter_memory_t *memory, bool reads, bool inner)
{
    bool first = !inner && blitter->words_left == blitter->words_per_line;
    bool last = !inner && blitter->words_left == 1;
    bool short_read = blitter->skew & BLITTER_NO_LAST_READ;
    uint32_t accesses = 1;
    if (reads && first && blitter->skew & BLITTER_EXTRA_FIRST_READ) {
        read_source(blitter, memory, false);
        accesses++;
    }
    if (reads && !(short_read && last && !first)) {
        read_source(blitter, memory, last || (!inner && short_read && blitter->words_left == 2));
        accesses++;
    }

    unsigned mask = blitter->masks[first ? 0 : last ? 2 : 1];
    unsigned old = 0;
    if (mask != 0xFFFF || !(IGNORES_DESTINATION >> blitter->operation & 1)) {
        old = blitter->bus = load(memory, blitter->destination.address);
        accesses++;
    }
    if (last && short_read)
        push_bus(blitter);
    unsigned result = blitter_combine(blitter->operation, selected_word(blitter), old);
    blitter->bus = (uint16_t)((result & mask) | (old & ~mask));
    store(memory, blitter->destination.address, blitter->bus);
    if (last && short_read)
        push_bus(blitter);

    advance(&blitter->destination, last);
    if (last)
        end_line(blitter);
    else
        blitter->words_left--;
    return accesses;
}

uint32_t blitter_run(blitter_t *blitter, const blitter_memory_t *memory, uint32_t limit)
{
    /* Copies, which a store to RAM cannot alias. */
    blitter_t state = *blitter;
    const blitter_memory_t bus = *memory;
    if (state.words_left == 0)
        state.words_per_line = state.words_left = 0x10000;
    if (limit > UINT32_MAX - MOST_ACCESSES_A_WORD)
        limit = UINT32_MAX - MOST_ACCESSES_A_WORD;
    bool reads = uses_source(&state);
    uint32_t accesses = 0;
    while (blitter_busy(&state) && accesses < limit) {
        accesses += blit_word(&state, &bus, reads, false);
        while (state.words_left > 2 && state.words_left != state.words_per_line && accesses < limit)
            accesses += blit_word(&state, &bus, reads, true);
    }
    *blitter = state;
    return accesses;
}
