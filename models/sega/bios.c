#include "models/sega/bios.h"

#include <string.h>

#include "models/common/util.h"

enum { KIB = 1024, EXPORT_REGION = 4, LAST_SLOT = 0x8000, LAST_SLOT_REGISTER = 0xFFFF };

static const char SIGNATURE[] = "TMR SEGA";
/* In the order that the BIOS tries them, each with the size code that sums all before it. */
static const struct {
    uint16_t address;
    uint8_t size_code;
} PLACES[] = {{0x7FF0, 0xC}, {0x3FF0, 0xB}, {0x1FF0, 0xA}};

/* A cartridge as the BIOS reads it, with another header put in. */
typedef struct {
    cartridge_t cartridge;
    mapper_state_t mapper;
    const uint8_t *header;
    uint32_t header_offset;
} bios_view_t;

static uint8_t byte_at(const bios_view_t *view, uint32_t offset)
{
    if (view->header && offset - view->header_offset < HEADER_SIZE)
        return view->header[offset - view->header_offset];
    return offset < view->cartridge.size ? view->cartridge.rom[offset] : 0xFF;
}

static uint32_t offset_of(const bios_view_t *view, uint32_t address)
{
    return mapper_locate(&view->cartridge, &view->mapper, (uint16_t)address).offset;
}

static unsigned sum_range(const bios_view_t *view, uint32_t address, uint32_t end)
{
    unsigned sum = 0;
    for (; address < end; address += HEADER_SIZE)
        for (uint32_t i = 0, offset = offset_of(view, address); i < HEADER_SIZE; i++)
            sum += byte_at(view, offset + i);
    return sum;
}

uint32_t bios_declared_size(const uint8_t header[HEADER_SIZE])
{
    static const uint32_t KIB_OF_CODE[16] = {256, 512, 1024, [0xA] = 8, 16, 32, 48, 64, 128};
    return KIB_OF_CODE[header[HEADER_CODES] & 15] * KIB;
}

/* The size code alone decides the range. It leaves out 16 bytes, whether the header is there or
   not: the last of a ROM that needs no mapper, and otherwise those at $7FF0. */
static uint16_t sum_with(cartridge_t cartridge, uint32_t offset, const uint8_t *header)
{
    bios_view_t view = {cartridge, mapper_reset(&cartridge), header, offset};
    uint32_t size = bios_declared_size(header);
    if (size <= CARTRIDGE_WINDOW)
        return (uint16_t)sum_range(&view, 0, size - HEADER_SIZE);
    unsigned sum = sum_range(&view, 0, LAST_SLOT - HEADER_SIZE);
    for (uint32_t bank = 2; bank < size / CARTRIDGE_BANK_SIZE; bank++) {
        mapper_write(&cartridge, &view.mapper, LAST_SLOT_REGISTER, (uint8_t)bank);
        sum += sum_range(&view, LAST_SLOT, CARTRIDGE_WINDOW);
    }
    return (uint16_t)sum;
}

static bool checksum_is_right(cartridge_t cartridge, uint32_t offset, const uint8_t *header)
{
    return sum_with(cartridge, offset, header) ==
           (header[HEADER_CHECKSUM + 1] << 8 | header[HEADER_CHECKSUM]);
}

void bios_fix_checksum(cartridge_t cartridge, uint32_t offset, uint8_t header[HEADER_SIZE])
{
    if (!bios_declared_size(header) || checksum_is_right(cartridge, offset, header))
        return;
    /* With spare bytes that are its complement, no checksum changes the sum. */
    uint8_t trial[HEADER_SIZE];
    memcpy(trial, header, HEADER_SIZE);
    memcpy(trial + HEADER_SPARE, (const uint8_t[]){0xFF, 0xFF, 0, 0}, 4);
    uint16_t sum = sum_with(cartridge, offset, trial);
    header[HEADER_CHECKSUM] = (uint8_t)sum;
    header[HEADER_CHECKSUM + 1] = (uint8_t)(sum >> 8);
    if (checksum_is_right(cartridge, offset, header))
        return;
    for (int i = 0; i < 2; i++)
        header[HEADER_SPARE + i] = (uint8_t)~header[HEADER_CHECKSUM + i];
}

/* Gives the index of the place that decides; or COUNT_OF(PLACES). */
static size_t find_header(const bios_view_t *view)
{
    size_t place = 0;
    for (; place < COUNT_OF(PLACES); place++) {
        uint32_t offset = offset_of(view, PLACES[place].address), same = 0;
        while (same < HEADER_SPARE && byte_at(view, offset + same) == (uint8_t)SIGNATURE[same])
            same++;
        if (same == HEADER_SPARE)
            break;
    }
    return place;
}

/* The first place that a ROM of this size has, once it is padded to a power of two. */
static size_t place_for(uint32_t size)
{
    size_t place = 0;
    while (place + 1 < COUNT_OF(PLACES) &&
           size <= PLACES[place + 1].address + (uint32_t)HEADER_SIZE)
        place++;
    return place;
}

bios_check_t bios_check(cartridge_t cartridge)
{
    const bios_view_t view = {.cartridge = cartridge, .mapper = mapper_reset(&cartridge)};
    size_t place = find_header(&view);
    bool present = place < COUNT_OF(PLACES);
    bios_check_t check = {
        .offset = offset_of(&view, PLACES[present ? place : place_for(cartridge.size)].address)};
    for (uint32_t i = 0; i < HEADER_SIZE; i++)
        check.found[i] = byte_at(&view, check.offset + i);

    bool has_size = present && bios_declared_size(check.found);
    uint8_t size_code = has_size ? check.found[HEADER_CODES] & 15
                                 : PLACES[place_for(check.offset + HEADER_SIZE)].size_code;
    memcpy(check.right, present ? (const void *)check.found : SIGNATURE,
           present ? HEADER_SIZE : HEADER_SPARE);
    check.right[HEADER_CODES] = EXPORT_REGION << 4 | size_code;
    bios_fix_checksum(cartridge, check.offset, check.right);
    check.sums_past_end = bios_declared_size(check.right) > cartridge.size;

    if (!present)
        check.answer = BIOS_NO_HEADER;
    else if (check.found[HEADER_CODES] >> 4 != EXPORT_REGION)
        check.answer = BIOS_WRONG_REGION;
    else if (!has_size)
        check.answer = BIOS_WRONG_SIZE_CODE;
    else if (memcmp(check.found, check.right, HEADER_SIZE) != 0)
        check.answer = BIOS_WRONG_CHECKSUM;
    return check;
}

const char *bios_reason(bios_answer_t answer)
{
    static const char *const reasons[] = {
        [BIOS_ACCEPTS] = "",
        [BIOS_NO_HEADER] = "it has no \"TMR SEGA\" at $7FF0, $3FF0 or $1FF0",
        [BIOS_WRONG_REGION] = "the region code in its header is not 4",
        [BIOS_WRONG_SIZE_CODE] = "the size code in its header stands for no size",
        [BIOS_WRONG_CHECKSUM] = "the checksum in its header is wrong",
    };
    return reasons[answer];
}
