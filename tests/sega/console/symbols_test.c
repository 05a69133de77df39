/* Symbol files of each toolchain, as they are written and as they are saved again. */
#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "harness/sega/formats/symbols.h"
#include "harness/source/source_text.h"
#include "tests/unit.h"

#include <string.h>

static symbols_t symbols;

static void parse_bytes(const char *text, size_t size)
{
    problem_t problem = {0};
    symbols_free(&symbols);
    if (!symbols_parse("game.sym", (const uint8_t *)text, size, NULL, &symbols, &problem))
        fail_msg("%s", problem.message);
}

static void parse(const char *text)
{
    parse_bytes(text, strlen(text));
}

/* Also checks that the name leads back to the place. */
static void expect_name(console_place_t place, const char *wanted)
{
    char name[SYMBOL_TEXT_SIZE];
    console_place_t found;
    assert_int_equal(symbols_name(&symbols, place, name), wanted[0] != '\0');
    assert_string_equal(name, wanted);
    assert_int_equal(symbols_find(&symbols, name, &found), wanted[0] != '\0');
    assert_true(!wanted[0] || (found.region == place.region && found.offset == place.offset));
}

static console_place_t in_rom(uint32_t offset)
{
    return (console_place_t){.region = REGION_ROM, .offset = offset};
}

static console_place_t in_ram(uint16_t address)
{
    return (console_place_t){address, REGION_RAM, 0, address % CONSOLE_RAM_SIZE};
}

static void expect_line(uint32_t offset, const char *wanted)
{
    const source_line_t *line = source_map_line(&symbols, offset);
    char found[64] = "";
    if (line)
        text_format(found, sizeof found, "%s:%d", symbols.files[line->file].path, line->number);
    assert_string_equal(found, wanted);
}

static char *sample_path(const char *name)
{
    return text_new("%s/tests/sega/files/%s", getenv("SOURCE_DIR"), name);
}

static void load_sample(const char *name)
{
    char *path = sample_path(name);
    problem_t problem = {0};
    symbols_free(&symbols);
    if (!symbols_load("", NULL, path, &symbols, &problem))
        fail_msg("%s", problem.message);
    free(path);
}

static void expect_text(uint32_t offset, const char *wanted)
{
    assert_string_equal(source_text_of(&symbols, source_map_line(&symbols, offset)).text, wanted);
}

/* The three files are what WLA-DX 9, 10.1 and 10.7 make of wla-lines.asm. */
static void wla_dx_lines(void **state)
{
    (void)state;
    static const char *const names[] = {"wla-lines-9.sym", "wla-lines-10.1.sym", "wla-lines.sym"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        load_sample(names[i]);
        expect_line(0x0005, "wla-lines.asm:27");
        expect_line(0x000A, "wla-lines.asm:28");
        expect_line(0x8001, "wla-lines.asm:34");
        expect_text(0x0008, "@child: call far");
        expect_name(in_rom(0x8001), "far+1");
        expect_name(in_ram(0xC00A), "table+9");
        expect_name(in_ram(0xC00B), "");
    }
    expect_line(0x0041, "");
    expect_name(in_rom(0x8005), "");
    symbols.files[0].crc32++;
    expect_text(0x0008, "");
}

static void wla_dx_sections_say_where_banks_lie(void **state)
{
    (void)state;
    load_sample("wla-big-bank.sym");
    expect_name(in_rom(0x8007), "paint+7");
    expect_name(in_rom(0xC007), "title_music+7");
    expect_name(in_rom(0x8012), "");
    expect_name(in_ram(0xC002), "last_var");
    parse("[labels]\n00:0000 boot\n01:8000 paint\n02:8000 music\n");
    expect_name(in_rom(0x8007), "");
    parse("[labels]\n01:7ff0 header\n02:8000 paint\n03:8000 music\n"
          "[sections]\n00007ff0 01:0000 7ff0 00000010 header\n");
    expect_name(in_rom(0x7FF1), "header+1");
    expect_name(in_rom(0xC001), "music+1");
}

static void wla_dx_symbols_of_another_build_are_not_used(void **state)
{
    (void)state;
    char *path = sample_path("wla-big-bank.sms");
    problem_t problem = {0};
    rom_file_t rom;
    assert_true(rom_file_load(path, MAPPER_SEGA, &rom, &problem));
    for (int changed = 0; changed < 2; changed++, rom.crc32++) {
        symbols_free(&symbols);
        assert_true(symbols_load(path, &rom, NULL, &symbols, &problem));
        expect_name(in_rom(0x8007), changed ? "" : "paint+7");
    }
    assert_non_null(strstr(symbols.advice, "another build"));
    rom_file_free(&rom);
    free(path);
}

static void sdcc_lines(void **state)
{
    (void)state;
    static const char *const forms[][3] = {{"DEF ", " 0x", "\n"}, {"L:", ":", "\r\n"}};
    static const char *const records[][2] = {
        {"G$PORT$0_0$0", "7E"},        {"C$a.c$100$1_0$3", "20A"}, {"C$a.c$99$0_0$3", "20A"},
        {"Fa$inner$0$0", "20A"},       {"A$a$65", "20D"},          {"C$a.c$101$1_0$3", "213"},
        {"XFa$inner$0$0", "213"},      {"G$main$0$0", "214"},      {"C$a.c$104$1_0$5", "214"},
        {"XG$main$0$0", "229"},        {"G$far$0$0", "28000"},     {"C$b.c$7$1_0$1", "28000"},
        {"La.main$seen$1_0$5", "C00C"}};
    for (size_t form = 0; form < sizeof forms / sizeof *forms; form++) {
        char text[1024] = "";
        for (size_t i = 0; i < sizeof records / sizeof *records; i++)
            text_append(text, sizeof text, "%s%s%s%s%s", forms[form][0], records[i][0],
                        forms[form][1], records[i][1], forms[form][2]);
        parse(text);
        expect_line(0x20D, "a.c:100");
        expect_line(0x213, "a.c:101");
        expect_line(0x229, "a.c:104");
        expect_line(0x240, "");
        expect_line(0x8002, "b.c:7");
        expect_name(in_rom(0x80), "");
        expect_name(in_rom(0x20D), "_inner+3");
        expect_name(in_rom(0x240), "");
        expect_name(in_ram(0xC00C), "_main.seen");
    }
    parse("DEF _main 0x200\n");
    assert_true(!source_map_has_lines(&symbols) && strstr(symbols.advice, "--debug"));
}

static void a_static_function_does_not_get_its_neighbours_name(void **state)
{
    (void)state;
    uint8_t code[0x110] = {0xC3, 0x00, 0x01};
    memcpy(code + 0x100, (uint8_t[]){0xCD, 0x05, 0x01, 0x18, 0xFB, 0x00, 0xC9}, 7);
    static const char text[] = "DEF _main 0x100\n";
    problem_t problem = {0};
    char *folder = allocated(folder_make_temporary(&problem)), *path = path_join(folder, "a.noi");
    assert_true(file_write(path, text, strlen(text), &problem));
    symbols_free(&symbols);
    assert_true(symbols_load("", &(rom_file_t){.image = code, .size = sizeof code}, path, &symbols,
                             &problem));
    expect_name(in_rom(0x103), "_main+3");
    expect_name(in_rom(0x106), "");
    folder_remove(folder);
    free(path);
    free(folder);
}

static void z88dk_lines(void **state)
{
    (void)state;
    load_sample("z88dk-debug.map");
    expect_name(in_rom(0x8007), "_paint+7");
    expect_line(0x8007, "main.c:16");
    expect_name(in_ram(0xC002), "_last_var");
    expect_name(in_rom(0), "");
    expect_line(0, "");
}

static void many_symbols(void **state)
{
    (void)state;
    char *text;
    size_t size;
    FILE *stream = allocated(open_memstream(&text, &size));
    for (int i = 50000; i-- > 0;)
        fprintf(stream, "%02x:%04x n%d\n", 2 + i / 2048, 0x8000 + i % 2048 * 8, i);
    fclose(stream);
    parse(text);
    expect_name(in_rom(0x8000 + 8 * 49999 + 3), "n49999+3");
    expect_name(in_rom(0x8000 + 8 * 2048), "n2048");
    free(text);
}

static void wla_dx(void **state)
{
    (void)state;
    parse("; this file was created with wlalink\n[information]\nversion 3\n\n[labels]\n"
          "0000:0885 SetVDPAddress\n02:8010 Level1\n03:8010 Level2\n00:c100 player\n00:8000 save\n"
          "[definitions]\n0000c200 enemies\n0000c100 alias\n00000020 _sizeof_player\n"
          "[addr-to-line mapping]\n00:0886 0001:00000005\n");
    expect_name(in_rom(0x885), "SetVDPAddress");
    expect_name(in_rom(0x890), "SetVDPAddress+11");
    expect_name(in_rom(0x884), "");
    expect_name(in_rom(0x8011), "Level1+1");
    expect_name(in_rom(0xC010), "Level2");
    expect_name(in_rom(0xC000), "");
    expect_name(in_ram(0xE103), "player+3");
    expect_name(in_ram(0xC200), "enemies");
    expect_name(in_ram(0xDFE0), "");
    expect_name((console_place_t){0x8002, REGION_CARTRIDGE_RAM, 0, 2}, "save+2");
}

static void wla_dx_with_a_first_bank_of_32_kib(void **state)
{
    (void)state;
    parse("[labels]\n00:5000 main\n01:8000 tiles\n");
    expect_name(in_rom(0x5001), "main+1");
    expect_name(in_rom(0x8001), "tiles+1");
}

static void sdcc(void **state)
{
    (void)state;
    parse("DEF .__.ABS. 0x0\nDEF l__DATA 0x22\nDEF _VDPControlPort 0xBF\nDEF _main 0x1234\n"
          "DEF C$main.c$9$1_0$2 0x1236\nDEF _music 0x28000\nDEF s__DATA 0xC000\nDEF _lives 0xC000\n"
          "DEF Fmain$score$0_0$0 0xC004\nDEF s__HEAP 0xC022\nLOAD game.ihx\n");
    expect_name(in_rom(0x00C0), "");
    expect_name(in_rom(0x1238), "_main+4");
    expect_name(in_rom(0x8005), "_music+5");
    expect_name(in_ram(0xC001), "_lives+1");
    expect_name(in_ram(0xC004), "_score");
    expect_name(in_ram(0xC030), "");
    parse("Area    Addr        Size        Decimal Bytes (Attributes)\n"
          "_DATA   0000C010    00000005 =  5. bytes (REL,CON)\n"
          "     0000C010  _apples                   orchard\n"
          "User Base Address Definitions\n_CODE = 0x0100\n");
    expect_name(in_ram(0xC011), "_apples+1");
    expect_name(in_rom(0x100), "");
}

static void z88dk(void **state)
{
    (void)state;
    parse("_main        = $06C8 ; addr, public, , main_c, code_compiler, main.c:12\n"
          "i_4          = $06D0 ; addr, local, , main_c, code_compiler, main.c:14\n"
          "CRT_SIZE     = $06D1 ; const, public, , crt0, , crt0.asm:3\n"
          "_lives       = $C00A ; addr, local, , main_c, bss_compiler, main.c:3\n");
    expect_name(in_rom(0x6D2), "_main+10");
    expect_name(in_ram(0xC00A), "_lives");
}

static void pasmo(void **state)
{
    (void)state;
    parse("lives\t\tEQU 0C00AH\nmain: EQU 0x00000200\n");
    expect_name(in_rom(0x201), "main+1");
    expect_name(in_ram(0xC00A), "lives");
}

static void however_it_was_saved(void **state)
{
    (void)state;
    static const char *const FORMS[] = {
        "\xEF\xBB\xBF[labels]\r\n00:C0AB lives\r\n",
        "[LABELS]\r\t00:c0ab\tlives  ; three\r",
        "00:c0Ab lives",
        "\xEF\xBB\xBF"
        "DEF lives 0Xc0ab\r\n",
    };
    for (size_t i = 0; i < sizeof FORMS / sizeof *FORMS; i++) {
        parse(FORMS[i]);
        expect_name(in_ram(0xC0AB), "lives");
    }
    static const char UTF16[] = "\xFF\xFE"
                                "0\0:\0C\0000\0A\0B\0 \0x\0";
    parse_bytes(UTF16, sizeof UTF16 - 1);
    expect_name(in_ram(0xC0AB), "x");
    parse("00:c0ab bell\a");
    expect_name(in_ram(0xC0AB), "bell?");
}

static void a_broken_label_is_named(void **state)
{
    (void)state;
    static const char TEXT[] = "[labels]\n00:0000 a\n00:12345 b\n";
    problem_t problem = {0};
    symbols_free(&symbols);
    assert_false(
        symbols_parse("game.sym", (const uint8_t *)TEXT, strlen(TEXT), NULL, &symbols, &problem));
    assert_non_null(strstr(problem.message, "game.sym: line 3"));
}

static void files_are_found_beside_the_rom(void **state)
{
    (void)state;
    static const char *const NAMES[] = {"a.b.sms.map", "a.b.noi", "a.b.sms.sym", "a.b.sym"};
    problem_t problem = {0};
    char *folder = allocated(folder_make_temporary(&problem)), *rom = path_join(folder, "a.b.sms");
    for (size_t i = 0; i < sizeof NAMES / sizeof *NAMES; i++) {
        char *path = path_join(folder, NAMES[i]), *text = text_new("00:c000 %s\n", NAMES[i]);
        assert_true(file_write(path, text, strlen(text), &problem));
        symbols_free(&symbols);
        assert_true(symbols_load(rom, NULL, NULL, &symbols, &problem));
        expect_name(in_ram(0xC000), NAMES[i]);
        free(path);
        free(text);
    }
    folder_remove(folder);
    symbols_free(&symbols);
    assert_true(symbols_load(rom, NULL, NULL, &symbols, &problem) &&
                !source_map_has_names(&symbols));
    free(rom);
    free(folder);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wla_dx),
        cmocka_unit_test(wla_dx_with_a_first_bank_of_32_kib),
        cmocka_unit_test(wla_dx_lines),
        cmocka_unit_test(wla_dx_sections_say_where_banks_lie),
        cmocka_unit_test(wla_dx_symbols_of_another_build_are_not_used),
        cmocka_unit_test(sdcc),
        cmocka_unit_test(sdcc_lines),
        cmocka_unit_test(a_static_function_does_not_get_its_neighbours_name),
        cmocka_unit_test(z88dk_lines),
        cmocka_unit_test(many_symbols),
        cmocka_unit_test(z88dk),
        cmocka_unit_test(pasmo),
        cmocka_unit_test(however_it_was_saved),
        cmocka_unit_test(a_broken_label_is_named),
        cmocka_unit_test(files_are_found_beside_the_rom),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
