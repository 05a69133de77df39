#include "models/atari/shifter.h"

#include <string.h>

enum {
    ADDRESS_BITS = 0x3FFFFE, /* four megabytes, in words */
    STF_COLOUR_BITS = 0x777,
    STE_COLOUR_BITS = 0xFFF,
    HIGH = 16,
    MID = 8,
    LOW = 0,
};

static uint32_t with_byte(uint32_t word, int position, uint8_t value)
{
    return (word & ~(0xFFu << position)) | (uint32_t)value << position;
}

static void set_address_byte(uint32_t *address, int position, uint8_t value)
{
    *address = with_byte(*address, position, value) & ADDRESS_BITS;
}

static bool is_palette(uint32_t address)
{
    return address >= TWINBEAM_PALETTE && address < TWINBEAM_PALETTE + 2 * ST_COLOURS;
}

static void write_ste_register(shifter_t *shifter, uint32_t address, uint8_t value)
{
    switch (address) {
    case TWINBEAM_BASE_LOW:
        set_address_byte(&shifter->base, LOW, value);
        break;
    case TWINBEAM_COUNTER_HIGH:
        set_address_byte(&shifter->counter, HIGH, value);
        break;
    case TWINBEAM_COUNTER_MID:
        set_address_byte(&shifter->counter, MID, value);
        break;
    case TWINBEAM_COUNTER_LOW:
        set_address_byte(&shifter->counter, LOW, value);
        break;
    case TWINBEAM_LINEWIDTH:
        shifter->linewidth = value;
        break;
    case TWINBEAM_HSCROLL:
    case TWINBEAM_HSCROLL_NO_PREFETCH:
        shifter->hscroll = value & 15;
        shifter->skips_prefetch = address == TWINBEAM_HSCROLL_NO_PREFETCH;
        break;
    default:
        break;
    }
}

void shifter_write(shifter_t *shifter, uint32_t address, uint8_t value)
{
    if (address == TWINBEAM_BASE_HIGH || address == TWINBEAM_BASE_MID) {
        set_address_byte(&shifter->base, address == TWINBEAM_BASE_HIGH ? HIGH : MID, value);
        set_address_byte(&shifter->base, LOW, 0);
    } else if (is_palette(address)) {
        uint16_t *colour = &shifter->palette[(address - TWINBEAM_PALETTE) / 2];
        *colour = (uint16_t)(with_byte(*colour, address & 1 ? LOW : MID, value) &
                             (shifter->is_ste ? STE_COLOUR_BITS : STF_COLOUR_BITS));
    } else if (shifter->is_ste) {
        write_ste_register(shifter, address, value);
    }
}

uint8_t shifter_read(const shifter_t *shifter, uint32_t address)
{
    switch (address) {
    case TWINBEAM_BASE_HIGH:
        return (uint8_t)(shifter->base >> HIGH);
    case TWINBEAM_BASE_MID:
        return (uint8_t)(shifter->base >> MID);
    case TWINBEAM_COUNTER_HIGH:
        return (uint8_t)(shifter->counter >> HIGH);
    case TWINBEAM_COUNTER_MID:
        return (uint8_t)(shifter->counter >> MID);
    case TWINBEAM_COUNTER_LOW:
        return (uint8_t)shifter->counter;
    case TWINBEAM_BASE_LOW:
        return shifter->is_ste ? (uint8_t)shifter->base : 0xFF;
    case TWINBEAM_LINEWIDTH:
        return shifter->is_ste ? shifter->linewidth : 0xFF;
    case TWINBEAM_HSCROLL:
    case TWINBEAM_HSCROLL_NO_PREFETCH:
        return shifter->is_ste ? shifter->hscroll : 0xFF;
    default:
        if (!is_palette(address))
            return 0xFF;
        return (uint8_t)(shifter->palette[(address - TWINBEAM_PALETTE) / 2] >>
                         (address & 1 ? LOW : MID));
    }
}

void shifter_begin_frame(shifter_t *shifter)
{
    shifter->counter = shifter->base;
}

void shifter_next_line(shifter_t *shifter, shifter_line_t *line)
{
    /* A scrolled line spans 21 groups. Without the early fetch, its first 16 pixels come too late
       to be shown, and its last group is never read. */
    bool scrolled = shifter->hscroll != 0;
    int fetched = SCREEN_GROUPS + (scrolled && !shifter->skips_prefetch);
    line->address = shifter->counter;
    line->dropped = shifter->hscroll;
    line->blank = scrolled && shifter->skips_prefetch ? 16 : 0;
    memcpy(line->palette, shifter->palette, sizeof line->palette);
    shifter->counter =
        (shifter->counter + fetched * GROUP_BYTES + 2 * shifter->linewidth) & ADDRESS_BITS;
}

static unsigned fetch_word(const uint8_t *ram, uint32_t address)
{
    return address < ST_RAM_SIZE - 1 ? (unsigned)ram[address] << 8 | ram[address + 1] : 0;
}

void shifter_draw_line(const shifter_line_t *line, const uint8_t *ram,
                       uint8_t pixels[TWINBEAM_WIDTH])
{
    int x = line->blank - line->dropped;
    memset(pixels, 0, TWINBEAM_WIDTH);
    for (uint32_t address = line->address; x < TWINBEAM_WIDTH; address += GROUP_BYTES) {
        unsigned planes[4];
        for (int plane = 0; plane < 4; plane++)
            planes[plane] = fetch_word(ram, address + 2 * plane);
        for (int bit = 15; bit >= 0; bit--, x++)
            if (x >= line->blank && x < TWINBEAM_WIDTH)
                pixels[x] = (uint8_t)((planes[0] >> bit & 1) | (planes[1] >> bit & 1) << 1 |
                                      (planes[2] >> bit & 1) << 2 | (planes[3] >> bit & 1) << 3);
    }
}

uint32_t shifter_rgb(uint16_t colour)
{
    uint32_t rgb = 0;
    for (int position = 8; position >= 0; position -= 4) {
        /* The bit that the STe added is the top one of the nibble, and the least significant. */
        unsigned nibble = colour >> position & 15;
        rgb = rgb << 8 | 17 * (2 * (nibble & 7) + (nibble >> 3));
    }
    return rgb;
}
