#include "harness/sega/formats/rom_file.h"

#include <ctype.h>
#include <string.h>
#include <zlib.h>

#include "harness/base/archive.h"
#include "harness/base/hash.h"
#include "harness/base/memory.h"
#include "harness/base/pinned.h"
#include "harness/sega/formats/rom_header.h"
#include "harness/sega/formats/rom_identify.h"
#include "models/common/util.h"
#include "models/z80/z80.h"

enum { MAX_COPIER_HEADER = 512 };

static const char *const MAPPER_NAMES[] = {[MAPPER_SEGA] = "sega",
                                           [MAPPER_CODEMASTERS] = "codemasters",
                                           [MAPPER_NONE] = "none",
                                           [MAPPER_AUTO] = "auto",
                                           NULL};

mapper_t rom_mapper_setting(fields_t *settings)
{
    return (mapper_t)field_choice(settings, "mapper", MAPPER_NAMES, MAPPER_AUTO);
}

const char *rom_mapper_name(mapper_t mapper)
{
    return MAPPER_NAMES[mapper];
}

static bool is_text(const uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        if (bytes[i] > 0x7F || !(isprint(bytes[i]) || isspace(bytes[i])))
            return false;
    return true;
}

/* What the bytes are and what to do about it, if they are plainly something else; or null. */
static const char *other_format(const uint8_t *bytes, size_t size)
{
    static const struct {
        const char *signature, *what;
    } FORMATS[] = {
        {"\x1F\x8B\x08", "a gzip archive; unpack it first"},
        {"7z\xBC\xAF", "a 7-Zip archive; unpack it first"},
        {"Rar!", "a RAR archive; unpack it first"},
        {"PK\3\4", "a zip within a zip; unpack it first"},
        {"\x89PNG", "a picture; name the ROM"},
        {"\177ELF", "a program for this computer; name the ROM"},
        {"NES\x1A", "an NES ROM; give a Master System ROM"},
    };
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++) {
        size_t length = strlen(FORMATS[i].signature);
        if (size >= length && memcmp(bytes, FORMATS[i].signature, length) == 0)
            return FORMATS[i].what;
    }
    return is_text(bytes, size) ? "text, not a ROM; name the file that your build makes" : NULL;
}

static void take_image(rom_file_t *rom, const uint8_t *image, size_t size, mapper_t mapper)
{
    size_t padded = (size + Z80_PAGE_SIZE - 1) / Z80_PAGE_SIZE * Z80_PAGE_SIZE;
    rom->image = allocate(padded, 1);
    memcpy(rom->image, image, size);
    memset(rom->image + size, 0xFF, padded - size);
    rom->size = size;
    rom->cartridge = (cartridge_t){rom->image, (uint32_t)padded, mapper};
    rom->hash = hash_bytes(image, size);
    rom->crc32 = (uint32_t)crc32_z(0, image, size);
    rom_read_sdsc_header(rom);
}

static bool parse_unpacked(const char *origin, const char *name, const uint8_t *bytes, size_t size,
                           mapper_t mapper, rom_file_t *rom, problem_t *problem)
{
    if (size == 0)
        return problem_set(problem, "%s: the ROM is empty; build or copy it again", origin);
    const char *format = other_format(bytes, size);
    if (format)
        return problem_set(problem, "%s: is %s", origin, format);
    rom->copier_header = rom_copier_header_size(bytes, size);
    if (size - rom->copier_header > CARTRIDGE_MAX_SIZE)
        return problem_set(problem,
                           "%s: too large, at %zu bytes where a Master System ROM has at most %d; "
                           "is it the right file?",
                           origin, size, CARTRIDGE_MAX_SIZE);
    take_image(rom, bytes + rom->copier_header, size - rom->copier_header, mapper);
    if (mapper != MAPPER_AUTO || rom_identify(origin, name, rom, problem))
        return true;
    rom_file_free(rom);
    return false;
}

/* Not .md: beside a ROM that is a README. */
static bool is_named_like_a_rom(const char *name)
{
    static const char *const ENDINGS[] = {".sms", ".bin", ".rom", ".sg", ".gg", ".gen", ".smd"};
    for (size_t i = 0; i < COUNT_OF(ENDINGS); i++)
        if (text_ends_with(name, ENDINGS[i]))
            return true;
    return false;
}

/* The one member named like a ROM, or else the only member. */
static bool choose_member(const archive_t *archive, size_t *chosen, problem_t *problem)
{
    size_t files = 0, roms = 0;
    for (size_t i = 0; i < archive->count; i++) {
        const char *name = archive_name(archive, i);
        bool is_rom = is_named_like_a_rom(name);
        if (is_rom && roms++ > 0)
            return problem_set(problem,
                               "%s: holds several ROMs, such as %.80s and %.80s; unzip it and "
                               "name one",
                               archive->origin, archive_name(archive, *chosen), name);
        if (is_rom || (name[0] && roms == 0))
            *chosen = i;
        files += name[0] != '\0';
    }
    return roms == 1 || files == 1 ||
           problem_set(problem, "%s: holds no .sms or .bin file; unzip it and name the ROM",
                       archive->origin);
}

static bool parse_zip(const char *origin, const uint8_t *bytes, size_t size, mapper_t mapper,
                      rom_file_t *rom, problem_t *problem)
{
    archive_t archive;
    if (!archive_open(&archive, origin, bytes, size, problem))
        return false;
    size_t index = 0, member_size = 0;
    uint8_t *member = NULL;
    if (choose_member(&archive, &index, problem))
        member = archive_read(&archive, index, CARTRIDGE_MAX_SIZE + MAX_COPIER_HEADER, &member_size,
                              problem);
    bool parsed = member && parse_unpacked(origin, archive_name(&archive, index), member,
                                           member_size, mapper, rom, problem);
    free(member);
    archive_close(&archive);
    return parsed;
}

bool rom_file_parse(const char *origin, const uint8_t *bytes, size_t size, mapper_t mapper,
                    rom_file_t *rom, problem_t *problem)
{
    *rom = (rom_file_t){0};
    if (archive_has_signature(bytes, size))
        return parse_zip(origin, bytes, size, mapper, rom, problem);
    return parse_unpacked(origin, origin, bytes, size, mapper, rom, problem);
}

bool rom_file_load(const char *path, mapper_t mapper, rom_file_t *rom, problem_t *problem)
{
    *rom = (rom_file_t){0};
    size_t size, limit = text_ends_with(path, ".zip") ? ROM_MAX_ZIP_SIZE
                                                      : CARTRIDGE_MAX_SIZE + MAX_COPIER_HEADER;
    uint8_t *bytes = pinned_read(path, limit, &size, problem);
    bool loaded = bytes && rom_file_parse(path, bytes, size, mapper, rom, problem);
    free(bytes);
    return loaded;
}

void rom_file_free(rom_file_t *rom)
{
    free(rom->image);
    *rom = (rom_file_t){0};
}
