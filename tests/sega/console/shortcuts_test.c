/* Running a frame takes shortcuts: pages, skipped loops, runs of block instructions, a VDP that
   lags. Stepping takes none. After every frame, the two must leave the same machine, picture and
   coverage, and a copy must go on exactly as its original does. */
#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "harness/sega/formats/rom_file.h"
#include "models/common/rng.h"
#include "models/common/util.h"
#include "models/sega/console.h"
#include "tests/unit.h"

#include <string.h>

enum { ROM_SIZE = 0x14000, EDGES = 1 << 12, PROGRAMS = 150, LONGEST_PIECE = 12 };

typedef struct {
    console_t console;
    vdp_frame_t picture;
    cell_set_t unwritten_reads;
    uint8_t edges[EDGES];
} side_t;

static console_probe_t probe_of(side_t *side)
{
    return (console_probe_t){
        .unwritten_reads = &side->unwritten_reads, .edges = side->edges, .edge_mask = EDGES - 1};
}

static void expect_same(const side_t *ran, const side_t *stepped)
{
    const console_t *one = &ran->console, *other = &stepped->console;
    assert_memory_equal(&one->cpu, &other->cpu, offsetof(z80_t, fetches) + sizeof one->cpu.fetches);
    assert_true(one->frame == other->frame && one->line_start == other->line_start);
    assert_true(one->video_digest == other->video_digest &&
                one->sound_digest == other->sound_digest);
    assert_true(one->signs == other->signs && one->empty_reads == other->empty_reads);
    assert_true(one->vdp.status == other->vdp.status && one->vdp.h_counter == other->vdp.h_counter);
    assert_int_equal(one->vdp.quirks.consulted, other->vdp.quirks.consulted);
    assert_int_equal(memcmp(one->cells, other->cells, CONSOLE_CELLS), 0);
    assert_int_equal(memcmp(&one->written, &other->written, sizeof one->written), 0);
    assert_int_equal(memcmp(one->watch.stack.marks, other->watch.stack.marks, CONSOLE_RAM_SIZE), 0);
    assert_int_equal(memcmp(one->vdp.vram, other->vdp.vram, VDP_VRAM_SIZE), 0);
    assert_int_equal(
        memcmp(ran->picture.pixels, stepped->picture.pixels, sizeof ran->picture.pixels), 0);
    assert_int_equal(memcmp(ran->edges, stepped->edges, EDGES), 0);
    assert_memory_equal(&ran->unwritten_reads, &stepped->unwritten_reads, sizeof(cell_set_t));
}

/* Runs `lead` frames, then steps a copy beside the original for `frames` more. */
static void compare(cartridge_t cartridge, rng_t *rng, int lead, int frames)
{
    static side_t ran, stepped;
    sega_machine_t machine = {.model = (machine_model_t)(1 << rng_below(rng, 3))};
    machine.added =
        rng_next(rng) & (QUIRK_BIT(QUIRK_GENESIS_PAD) | QUIRK_BIT(QUIRK_SIX_BUTTON_PAD));
    memset(&ran, 0, sizeof ran);
    console_power_on(&ran.console, cartridge, sega_machine_quirks(machine), rng_one_in(rng, 4),
                     NULL);
    ran.console.watch.on = rng_one_in(rng, 2);
    const console_probe_t run_probe = probe_of(&ran), step_probe = probe_of(&stepped);
    for (int frame = 0; frame < lead + frames; frame++) {
        if (frame == lead)
            stepped = ran;
        buttons_t held = (buttons_t)rng_next(rng) & (frame % 4 == 3 ? BUTTONS_ALL : 0x3F);
        console_hold_buttons(&ran.console, held);
        console_run_frame(&ran.console, &ran.picture, &run_probe);
        if (frame < lead)
            continue;
        console_trace_t trace;
        console_hold_buttons(&stepped.console, held);
        while (!console_step(&stepped.console, &stepped.picture, &step_probe, &trace))
            continue;
        expect_same(&ran, &stepped);
    }
}

/* What games are made of. RANDOM is any byte. */
enum { RANDOM = 0x100 };
static const struct {
    size_t size;
    uint16_t bytes[LONGEST_PIECE];
} PIECES[] = {
    {11, {0xFB, 0x3A, 0x00, 0xC0, 0xB7, 0x28, 0xFA, 0xAF, 0x32, 0x00, 0xC0}}, /* wait for a flag */
    {5, {0xDB, 0xBF, 0x07, 0x30, 0xFB}},                                      /* for the status */
    {6, {0xDB, 0x7E, 0xFE, RANDOM, 0x20, 0xFA}},                              /* for a line */
    {6, {0xDB, 0xDC, 0xE6, 0x10, 0x20, 0xFA}},                                /* for a button */
    {6, {0xED, 0x5F, 0xE6, 0x1F, 0x20, 0xFA}},                                /* for R */
    {6, {0xDB, 0x7E, 0xD6, RANDOM, 0x38, 0xFA}},                              /* to pass a line */
    {7, {0x06, RANDOM, 0xDB, 0x7E, 0xB8, 0x30, 0xFB}},       /* for the next frame */
    {8, {0xCD, 0x50, 0x00, 0x7D, 0xFE, RANDOM, 0x20, 0xF8}}, /* through a function */
    {8, {0xCD, 0x50, 0x00, 0x7D, 0xFE, RANDOM, 0x28, 0xF8}},
    {10, {0xDB, 0x7E, 0xFE, RANDOM, 0x38, 0xFA, 0xFE, RANDOM, 0x30, 0xF6}}, /* for a range */
    {6, {0xDB, 0x7E, 0xB8, 0x47, 0x28, 0xFA}}, /* these two do more than wait */
    {7, {0x0C, 0xDB, 0x7E, 0xFE, RANDOM, 0x20, 0xF9}},
    {2, {0xFB, 0x76}},
    {8, {0x3E, RANDOM, 0xD3, 0xBF, 0x3E, 0x80, 0xD3, 0xBF}}, /* registers 0, 1 and 10 */
    {10, {0x3E, RANDOM, 0xF6, 0x60, 0xD3, 0xBF, 0x3E, 0x81, 0xD3, 0xBF}},
    {10, {0x3E, RANDOM, 0xE6, 0x1F, 0xD3, 0xBF, 0x3E, 0x8A, 0xD3, 0xBF}},
    {11, {0x21, RANDOM, RANDOM, 0x11, 0x00, 0xC0, 0x01, RANDOM, 0x08, 0xED, 0xB0}},
    {11, {0x01, 0xBE, RANDOM, 0xED, 0xA3, 0xED, 0xA3, 0xED, 0xA3, 0xED, 0xB3}},
    {5, {0x3E, RANDOM, 0x32, 0xFF, 0xFF}},
    {5, {0x3E, RANDOM, 0x32, 0xFC, 0xFF}},
    {5, {0x3E, RANDOM, 0x32, 0x00, 0x80}},
    {4, {0x3E, RANDOM, 0xD3, 0x3F}},
    {12, {0x06, 0x03, 0x3E, 0x55, 0xD3, 0x3F, 0x2F, 0xD3, 0x3F, 0x10, 0xF7, 0x00}}, /* pulse TH */
    {3, {0x3A, RANDOM, RANDOM}},
};

static void write_program(rng_t *rng, uint8_t *rom)
{
    static const uint8_t START[] = {0x31, 0xF0, 0xDF, 0xED, 0x56, 0xC3, 0x70, 0x00};
    static const uint8_t HANDLER[] = {0xF5, 0xDB, 0xBF, 0x3E, 0x01, 0x32,
                                      0x00, 0xC0, 0xF1, 0xFB, 0xC9};
    rng_fill(rng, rom, ROM_SIZE);
    memcpy(rom, START, sizeof START);
    memcpy(rom + 0x38, HANDLER, sizeof HANDLER);
    memcpy(rom + 0x50, (const uint8_t[]){0xDB, 0x7E, 0x6F, 0x26, 0x00, 0xC9},
           6); /* the V counter */
    memcpy(rom + 0x66, (const uint8_t[]){0xED, 0x45}, 2);
    uint8_t *at = rom + 0x70;
    /* The pieces end in noise, which soon tries everything else. */
    for (int count = rng_between(rng, 0, 16); count > 0; count--) {
        size_t piece = rng_below(rng, COUNT_OF(PIECES));
        for (size_t i = 0; i < PIECES[piece].size; i++, at++)
            if (PIECES[piece].bytes[i] != RANDOM)
                *at = (uint8_t)PIECES[piece].bytes[i];
    }
}

static void random_programs_agree(void **state)
{
    (void)state;
    static uint8_t rom[ROM_SIZE];
    for (uint64_t program = 0; program < PROGRAMS; program++) {
        rng_t rng = rng_stream(7, program);
        write_program(&rng, rom);
        uint32_t size = rng_one_in(&rng, 4) ? 0x100 + rng_below(&rng, ROM_SIZE - 0x100) : ROM_SIZE;
        mapper_t mapper = (mapper_t)rng_below(&rng, MAPPER_COUNT);
        compare((cartridge_t){rom, size, mapper}, &rng, (int)(program % 3), 3);
    }
}

static void compare_file(const char *folder, const char *name, int lead, int frames)
{
    rom_file_t rom;
    problem_t problem = {0};
    rng_t rng = rng_stream(8, 0);
    char *path = path_join(folder, name);
    if (!rom_file_load(path, MAPPER_SEGA, &rom, &problem))
        fail_msg("%s", problem.message);
    compare(rom.cartridge, &rng, lead, frames);
    rom_file_free(&rom);
    free(path);
}

static void the_bundled_game_agrees(void **state)
{
    (void)state;
    compare_file(allocated(getenv("BUILD_DIR")), "share/twinbeam/alf.sms", 0, 60);
}

static void public_games_agree(void **state)
{
    (void)state;
    const char *folder = getenv("TWINBEAM_ROMS");
    if (!folder)
        skip();
    json_t *names = folder_list(folder);
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        if (text_ends_with(name, ".sms"))
            compare_file(folder, name, 200, 3);
    }
    json_decref(names);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_programs_agree),
        cmocka_unit_test(the_bundled_game_agrees),
        cmocka_unit_test(public_games_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
