/* Executables and floppy images, built here byte by byte. */
#include <string.h>

#include "harness/atari/formats/disk.h"
#include "harness/atari/formats/prg.h"
#include "harness/base/bytes.h"
#include "harness/base/memory.h"
#include "models/common/rng.h"
#include "tests/unit.h"

enum { TEXT = 0x100, DATA = 0x20, BSS = 0x40 };
enum { SECTOR = 512, TRACK = 4 * SECTOR, DISK = 2 * TRACK, FAT = SECTOR, ROOT = 2 * SECTOR };

static writer_t begin_program(uint8_t file[1024], uint32_t symbols_size, uint32_t mark)
{
    memset(file, 0, 1024);
    writer_t writer = {file, 1024, 0};
    write_be16(&writer, PRG_MAGIC);
    const uint32_t fields[] = {TEXT, DATA, BSS, symbols_size, mark, 1};
    for (size_t i = 0; i < 6; i++)
        write_be32(&writer, fields[i]);
    writer.size = PRG_HEADER_SIZE + TEXT + DATA;
    return writer;
}

static void write_dri(writer_t *writer, const char *name, unsigned type, uint32_t value)
{
    char padded[24] = "";
    text_format(padded, sizeof padded, "%s", name);
    write_bytes(writer, padded, 8);
    write_be16(writer, type);
    write_be32(writer, value);
    if (type & 0x48)
        write_bytes(writer, padded + 8, 14);
}

static size_t make_dri_program(uint8_t file[1024], uint32_t bss_base)
{
    writer_t writer = begin_program(file, 6 * 14, 0);
    write_dri(&writer, "main_loo", 0xA200, 0x10);
    write_dri(&writer, "_after_the_vbl_wait", 0xA248, 0x24);
    write_dri(&writer, "SPEED", 0xC000, 4);
    write_dri(&writer, "_joy", 0xA100, bss_base + 2);
    write_dri(&writer, "joy", 0xA100, bss_base + 6);
    return writer.size;
}

static int64_t offset_of(const prg_t *prg, const char *name)
{
    uint32_t offset;
    return prg_find_symbol(prg, name, &offset) ? (int64_t)offset : -1;
}

static void finds_dri_symbols_however_they_count(void **state)
{
    (void)state;
    for (uint32_t bss_base = 0; bss_base <= TEXT + DATA; bss_base += TEXT + DATA) {
        uint8_t file[1024];
        prg_t prg;
        assert_true(prg_parse(&prg, file, make_dri_program(file, bss_base), "a", &(problem_t){0}));
        assert_true(prg.fast_load);
        assert_int_equal(offset_of(&prg, "main_loop"), 0x10);
        assert_int_equal(offset_of(&prg, "after_the_vbl_wait"), 0x24);
        assert_int_equal(offset_of(&prg, "joy"), TEXT + DATA + 6);
        assert_int_equal(offset_of(&prg, "_joy"), TEXT + DATA + 2);
        assert_int_equal(offset_of(&prg, "main"), -1);
        assert_int_equal(offset_of(&prg, "SPEED"), -1);

        prg_symbol_t symbol;
        assert_false(prg_symbol_before(&prg, 0x0F, &symbol));
        assert_true(prg_symbol_before(&prg, 0x30, &symbol));
        assert_string_equal(symbol.name, "_after_the_vbl_wait");
    }
}

static size_t make_gnu_program(uint8_t file[1024])
{
    static const char strings[] = "\0\0\0\0_tick\0_stick";
    static const uint32_t entries[] = {4,     0x05000000, 0xF0,       10, 0x08000000,
                                       0x130, 4,          0x64000000, 2};
    writer_t writer = begin_program(file, sizeof entries + sizeof strings, 0x4D694E54);
    file[55] = sizeof entries;
    for (size_t i = 0; i < 9; i++)
        write_be32(&writer, entries[i]);
    write_bytes(&writer, strings, sizeof strings);
    return writer.size;
}

static void finds_gnu_symbols(void **state)
{
    (void)state;
    uint8_t file[1024];
    prg_t prg;
    assert_true(prg_parse(&prg, file, make_gnu_program(file), "a", &(problem_t){0}));
    assert_int_equal(offset_of(&prg, "tick"), 0xF0);
    assert_int_equal(offset_of(&prg, "stick"), 0x130);
}

static void put_entry(uint8_t *entry, const char *name, int attributes, int cluster, int size)
{
    writer_t writer = {entry, 32, 0};
    write_bytes(&writer, name, 11);
    write_u8(&writer, (unsigned)attributes);
    writer.size = 26;
    write_u16(&writer, (unsigned)cluster);
    write_u32(&writer, (uint32_t)size);
}

/* GAME.TOS lies in clusters 5 and then 3, and AUTO in cluster 2. */
static void make_disk(uint8_t image[DISK], bool with_auto)
{
    memset(image, 0, DISK);
    memcpy(image + 13, (uint8_t[]){1, 1, 0, 1, 16, 0, 8, 0, 0xF9, 1, 0}, 11);
    memcpy(image + FAT + 3, (uint8_t[]){0xFF, 0xFF, 0xFF, 0xFF, 0x3F, 0x00}, 6);
    put_entry(image + ROOT, "\xE5LD     PRG", 0, 4, 10);
    put_entry(image + ROOT + 32, "GAME    TOS", 0, 5, 600);
    if (with_auto)
        put_entry(image + ROOT + 64, "AUTO       ", 0x10, 2, 0);
    put_entry(image + 3 * SECTOR, "FIRST   PRG", 0, 4, 7);
    memset(image + 4 * SECTOR, 0xE5, SECTOR);
    memset(image + 5 * SECTOR, 0x44, SECTOR);
    memset(image + 6 * SECTOR, 0x55, SECTOR);
}

/* The first track is stored as it is, and the second packed. */
static size_t make_msa(uint8_t file[DISK])
{
    uint8_t image[DISK];
    make_disk(image, false);
    writer_t writer = {file, DISK, 0};
    const unsigned header[] = {0x0E0F, 4, 1, 0, 0, TRACK};
    for (size_t i = 0; i < 6; i++)
        write_be16(&writer, header[i]);
    write_bytes(&writer, image, TRACK);
    write_be16(&writer, 16);
    for (int sector = 4; sector < 8; sector++)
        write_be32(&writer, 0xE5000000 | (uint32_t)image[sector * SECTOR] << 16 | SECTOR);
    return writer.size;
}

static void expect_game(const uint8_t *bytes, size_t size)
{
    disk_t disk;
    assert_true(disk_parse(&disk, bytes, size, "a", &(problem_t){0}));
    assert_int_equal(disk.start, DISK_DESKTOP);
    assert_string_equal(disk.name, "GAME.TOS");
    assert_int_equal(disk.program_size, 600);
    assert_int_equal(disk.program[511], 0x55);
    assert_int_equal(disk.program[512], 0xE5);
    free(disk.program);
}

static void finds_what_a_disk_starts(void **state)
{
    (void)state;
    uint8_t image[DISK];
    expect_game(image, make_msa(image));
    make_disk(image, false);
    expect_game(image, DISK);

    disk_t disk;
    make_disk(image, true);
    assert_true(disk_parse(&disk, image, DISK, "a", &(problem_t){0}));
    assert_int_equal(disk.start, DISK_AUTO_FOLDER);
    assert_string_equal(disk.name, "FIRST.PRG");
    free(disk.program);

    memset(image, 0, DISK);
    assert_false(disk_parse(&disk, image, DISK, "a", &(problem_t){0}));
    image[510] = 0x12;
    image[511] = 0x34;
    assert_true(disk_parse(&disk, image, DISK, "a", &(problem_t){0}));
    assert_int_equal(disk.start, DISK_BOOT_SECTOR);
}

/* The copy has its exact size, so that the sanitizers see a read past the end. */
static bool parse_damaged(const uint8_t *sound, size_t size, bool is_disk, rng_t *rng)
{
    size -= rng_one_in(rng, 4) ? rng_below(rng, (uint32_t)size) : 0;
    uint8_t *bytes = memcpy(allocate(size, 1), sound, size);
    for (int i = 0; i < 4; i++) {
        size_t at = rng_below(rng, rng_one_in(rng, 2) ? 64 : (uint32_t)size) % size;
        bytes[at] = (uint8_t)rng_next(rng);
    }
    problem_t problem = {0};
    disk_t disk = {0};
    prg_t prg = {0};
    bool parsed = is_disk ? disk_parse(&disk, bytes, size, "a", &problem)
                          : prg_parse(&prg, bytes, size, "a", &problem);
    assert_true(parsed != problem_is_set(&problem));
    assert_true(disk.program_size <= FLOPPY_MAX_SIZE);
    assert_true(!parsed || offset_of(&prg, "joy") <= prg_memory_size(&prg));
    free(disk.program);
    free(bytes);
    return parsed;
}

static void damaged_files_are_read_or_refused(void **state)
{
    (void)state;
    static uint8_t files[4][DISK];
    make_disk(files[2], true);
    const size_t sizes[] = {make_dri_program(files[0], 0), make_gnu_program(files[1]), DISK,
                            make_msa(files[3])};
    for (int kind = 0; kind < 4; kind++) {
        rng_t rng = rng_stream(1, (uint64_t)kind);
        int parsed = 0;
        for (int i = 0; i < 3000; i++)
            parsed += parse_damaged(files[kind], sizes[kind], kind >= 2, &rng);
        assert_in_range(parsed, 1, 2999);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_dri_symbols_however_they_count),
        cmocka_unit_test(finds_gnu_symbols),
        cmocka_unit_test(finds_what_a_disk_starts),
        cmocka_unit_test(damaged_files_are_read_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
