#include "harness/sega/formats/rom_header.h"

#include <string.h>

#include "models/common/util.h"
#include "models/sega/bios.h"

enum { COPIER_HEADER_SIZE = 512, CODEMASTERS_HEADER = 0x7FE0 };
enum { FIRST_GAME_GEAR_REGION = 5, LAST_GAME_GEAR_REGION = 7 };

/* In the order that the BIOS tries them. An SDSC header lies just before. */
static const size_t HEADER_PLACES[] = {0x7FF0, 0x3FF0, 0x1FF0};

static bool has_text_at(const uint8_t *image, size_t size, size_t offset, const char *text)
{
    return offset + strlen(text) <= size && memcmp(image + offset, text, strlen(text)) == 0;
}

static unsigned word_at(const uint8_t *bytes)
{
    return (unsigned)(bytes[1] << 8 | bytes[0]);
}

static const uint8_t *find_header(const uint8_t *image, size_t size, size_t before,
                                  const char *text)
{
    for (size_t i = 0; i < COUNT_OF(HEADER_PLACES); i++) {
        size_t offset = HEADER_PLACES[i] - before;
        if (offset + HEADER_SIZE <= size && has_text_at(image, size, offset, text))
            return image + offset;
    }
    return NULL;
}

static uint16_t sum_of(const uint8_t *bytes, size_t size)
{
    unsigned sum = 0;
    for (size_t i = 0; i < size; i++)
        sum += bytes[i];
    return (uint16_t)sum;
}

sega_header_t rom_sega_header(const uint8_t *image, size_t size)
{
    const uint8_t *header = find_header(image, size, 0, "TMR SEGA");
    if (!header)
        return (sega_header_t){0};
    int region = header[HEADER_CODES] >> 4;
    size_t declared = bios_declared_size(header);
    const uint8_t *checksum = header + HEADER_CHECKSUM;
    uint8_t right[HEADER_SIZE];
    memcpy(right, header, HEADER_SIZE);
    bios_fix_checksum((cartridge_t){image, (uint32_t)size, MAPPER_SEGA}, (uint32_t)(header - image),
                      right);
    /* Some assemblers sum the file, even if it is shorter than the header says. */
    uint16_t file_sum = (uint16_t)(sum_of(image, size) - sum_of(header, HEADER_SIZE));
    return (sega_header_t){
        .for_game_gear = region >= FIRST_GAME_GEAR_REGION && region <= LAST_GAME_GEAR_REGION,
        .declared_size = declared,
        .checksum_blank = checksum[0] == checksum[1] && strchr("\xFF ", checksum[0]),
        .checksum_right = (declared && memcmp(right, header, HEADER_SIZE) == 0) ||
                          (declared > size && file_sum == word_at(checksum)),
    };
}

void rom_fix_checksum(uint8_t *image, size_t size, mapper_t mapper)
{
    const uint8_t *header = find_header(image, size, 0, "TMR SEGA");
    if (header)
        bios_fix_checksum((cartridge_t){image, (uint32_t)size, mapper}, (uint32_t)(header - image),
                          image + (header - image));
}

/* It holds the number of banks, a date, a checksum and that checksum negated. */
bool rom_has_codemasters_header(const uint8_t *image, size_t size)
{
    if (size < CODEMASTERS_HEADER + HEADER_SIZE)
        return false;
    const uint8_t *header = image + CODEMASTERS_HEADER;
    return !has_text_at(image, size, CODEMASTERS_HEADER, "SDSC") &&
           word_at(header + 6) + word_at(header + 8) == 0x10000 &&
           word_at(header + 6) != word_at(header + 8);
}

/* "SEGA" at $100; byte-swapped; or in a copier's order, the odd bytes of each 16 KiB first. */
bool rom_has_mega_drive_header(const uint8_t *image, size_t size)
{
    if (has_text_at(image, size, 0x100, "SEGA MEGA") || has_text_at(image, size, 0x100, "SEGA GEN"))
        return true;
    return !find_header(image, size, 0, "TMR SEGA") &&
           (has_text_at(image, size, 0x100, "SEGA") || has_text_at(image, size, 0x100, " SEGA") ||
            has_text_at(image, size, 0x100, "ESAG") ||
            (has_text_at(image, size, 0x80, "EA") && has_text_at(image, size, 0x2080, "SG")));
}

/* DI, IM 1, LD SP,nn or JP. */
static bool starts_like_a_program(const uint8_t *bytes)
{
    return bytes[0] == 0xF3 || bytes[0] == 0xED || bytes[0] == 0x31 || bytes[0] == 0xC3;
}

/* Homebrew comes in every size, so the size alone does not settle it. */
size_t rom_copier_header_size(const uint8_t *bytes, size_t size)
{
    if (size <= COPIER_HEADER_SIZE || find_header(bytes, size, 0, "TMR SEGA"))
        return 0;
    const uint8_t *after = bytes + COPIER_HEADER_SIZE;
    if (find_header(after, size - COPIER_HEADER_SIZE, 0, "TMR SEGA"))
        return COPIER_HEADER_SIZE;
    if (starts_like_a_program(bytes) && !starts_like_a_program(after))
        return 0;
    bool blank = bytes[0] == 0 && memcmp(bytes, bytes + 1, COPIER_HEADER_SIZE - 1) == 0;
    bool marked = has_text_at(bytes, size, 8, "\xAA\xBB");
    bool has_header =
        size % CARTRIDGE_BANK_SIZE == COPIER_HEADER_SIZE || ((blank || marked) && after[0] != 0);
    return has_header ? COPIER_HEADER_SIZE : 0;
}

static void read_sdsc_text(const rom_file_t *rom, size_t offset, char text[ROM_TEXT_SIZE])
{
    if (offset == 0 || offset == 0xFFFF || offset >= rom->size)
        return;
    text_format(text, ROM_TEXT_SIZE, "%.*s", (int)MIN(rom->size - offset, ROM_TEXT_SIZE),
                (const char *)rom->image + offset);
    text_make_safe(text);
}

void rom_read_sdsc_header(rom_file_t *rom)
{
    const uint8_t *header = find_header(rom->image, rom->size, HEADER_SIZE, "SDSC");
    if (!header)
        return;
    text_format(rom->version, sizeof rom->version, "%x.%02x", header[4], header[5]);
    read_sdsc_text(rom, word_at(header + 10), rom->author);
    read_sdsc_text(rom, word_at(header + 12), rom->title);
}
