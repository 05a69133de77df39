/* The bundled game on the two consoles themselves: the bat death, and its near misses. */
#include <stdlib.h>
#include <string.h>

#include "harness/base/files.h"
#include "harness/base/hash.h"
#include "harness/base/memory.h"
#include "harness/sega/formats/rom_header.h"
#include "harness/sega/formats/symbols.h"
#include "tests/unit.h"

enum { LONGEST_RUN = 2000, START_FRAME = 40, BAT_COLOUR = 0x37, HIGH_BAT_Y = 84 };

typedef struct {
    int first, last;
    buttons_t buttons;
} press_t;

typedef struct {
    const char *rom; /* null for the game as it ships */
    quirk_set_t quirks;
    uint8_t demo_wait;
    int frames;
    press_t presses[12]; /* after the one that starts the game, if there are any */
} plan_t;

typedef struct {
    int death;          /* the frame, or 0 */
    int new_bat_pixels; /* at the left edge, in that frame */
    int lamps;          /* lit by the last frame */
    uint64_t hashes[LONGEST_RUN];
} outcome_t;

static quirk_set_t quirks_of(const char *name)
{
    sega_machine_t machine;
    assert_null(sega_machine_parse(name, &machine));
    return sega_machine_quirks(machine);
}

static uint32_t cell_of(const symbols_t *symbols, const char *name)
{
    console_place_t place;
    assert_true(symbols_find(symbols, name, &place));
    return place.offset;
}

static void load(const char *name, rom_file_t *rom, symbols_t *symbols)
{
    problem_t problem = {0};
    char *path = path_join(getenv("BUILD_DIR"), name ? name : "share/twinbeam/alf.sms");
    assert_true(rom_file_load(path, MAPPER_AUTO, rom, &problem));
    assert_true(symbols_load(path, rom, NULL, symbols, &problem));
    free(path);
}

static buttons_t held_on(const plan_t *plan, int frame)
{
    buttons_t held = plan->presses[0].last && frame == START_FRAME ? BUTTON_1 : 0;
    for (const press_t *press = plan->presses; press->last; press++)
        if (frame - START_FRAME >= press->first && frame - START_FRAME <= press->last)
            held |= press->buttons;
    return held;
}

static int count_edge_bat_pixels(const vdp_frame_t *frame)
{
    int count = 0;
    for (int y = HIGH_BAT_Y; y < HIGH_BAT_Y + 8; y++)
        for (int x = 0; x < 32; x++)
            count += frame->pixels[y][x] == BAT_COLOUR;
    return count;
}

static outcome_t play(plan_t plan)
{
    static console_contents_t contents;
    static console_t console;
    static vdp_frame_t frame;
    rom_file_t rom;
    symbols_t symbols = {0};
    load(plan.rom, &rom, &symbols);
    console_clean_contents(&contents);
    contents.ram[cell_of(&symbols, "demo_wait")] = plan.demo_wait;
    console_power_on(&console, rom.cartridge, plan.quirks, false, &contents);

    outcome_t outcome = {0};
    uint32_t hero_dead = cell_of(&symbols, "hero_dead");
    for (int number = 1; number <= plan.frames; number++) {
        console_hold_buttons(&console, held_on(&plan, number));
        console_run_frame(&console, &frame, NULL);
        outcome.hashes[number - 1] = hash_bytes(frame.pixels, (size_t)VDP_HEIGHT * VDP_WIDTH);
        if (console.cells[hero_dead] && !outcome.death) {
            outcome.death = number;
            outcome.new_bat_pixels = count_edge_bat_pixels(&frame);
        }
    }
    outcome.lamps = console.cells[cell_of(&symbols, "lamps_lit")];
    symbols_free(&symbols);
    rom_file_free(&rom);
    return outcome;
}

static outcome_t play_on(const char *machine, plan_t plan)
{
    plan.quirks = quirks_of(machine);
    return play(plan);
}

static int frames_that_differ(const outcome_t *a, const outcome_t *b)
{
    int count = 0;
    for (int i = 0; i < LONGEST_RUN; i++)
        count += a->hashes[i] != b->hashes[i];
    return count;
}

static const plan_t under_the_bat = {.frames = 300, .presses = {{10, 50, BUTTON_RIGHT}}};

static void it_is_a_valid_cartridge(void **state)
{
    (void)state;
    rom_file_t rom;
    symbols_t symbols = {0};
    load(NULL, &rom, &symbols);
    sega_header_t header = rom_sega_header(rom.image, rom.size);
    assert_int_equal(rom.size, 32768);
    assert_int_equal(header.declared_size, 32768);
    assert_true(header.checksum_right);
    assert_string_equal(rom.title, "Belfry");
    symbols_free(&symbols);
    rom_file_free(&rom);
}

static void a_new_bat_kills_through_mask_collision_alone(void **state)
{
    (void)state;
    outcome_t converter = play_on("pbc", under_the_bat);
    assert_int_not_equal(converter.death, 0);
    assert_int_equal(converter.new_bat_pixels, 1);
    assert_int_equal(play_on("sms2", under_the_bat).death, 0);
    assert_int_equal(play_on("sms2+mask-collision", under_the_bat).death, converter.death);
    assert_int_equal(play_on("pbc+no-mask-collision+mask-overlap", under_the_bat).death, 0);
}

static void with_the_mask_off_he_lives(void **state)
{
    (void)state;
    plan_t plan = under_the_bat;
    plan.rom = "tests/sega/alf-unmasked.sms";
    assert_int_equal(play_on("pbc", plan).death, 0);
}

static void far_from_the_bat_he_lives(void **state)
{
    (void)state;
    const plan_t plan = {.frames = 300, .presses = {{10, 20, BUTTON_RIGHT}}};
    assert_int_equal(play_on("pbc", plan).death, 0);
}

/* He jumps as the first bat comes within reach, and dies before he could have touched it. */
static void a_jump_near_a_bat_kills_on_both(void **state)
{
    (void)state;
    const plan_t plan = {.frames = 200, .presses = {{74, 75, BUTTON_1}}};
    int death = play_on("sms2", plan).death;
    assert_in_range(death, START_FRAME + 74, START_FRAME + 76);
    assert_int_equal(play_on("pbc", plan).death, death);
}

static void from_clean_memory_the_demo_loops_alike(void **state)
{
    (void)state;
    const plan_t plan = {.frames = 1200};
    outcome_t master = play_on("sms2", plan), converter = play_on("pbc", plan);
    assert_int_equal(converter.death, 0);
    assert_int_equal(converter.lamps, 2);
    assert_int_equal(frames_that_differ(&master, &converter), 0);
}

static void the_demo_dies_only_of_both_causes(void **state)
{
    (void)state;
    const outcome_t clean = play_on("sms2", (plan_t){.frames = 300});
    int deaths = 0;
    for (int wait = 1; wait < 32; wait += 3) {
        const plan_t plan = {.frames = 300, .demo_wait = (uint8_t)wait};
        outcome_t late = play_on("pbc+no-mask-collision", plan);
        assert_int_equal(late.death, 0);
        assert_in_range(frames_that_differ(&clean, &late), 1, 50);
        deaths += play_on("pbc", plan).death != 0;
    }
    assert_in_range(deaths, 8, 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_is_a_valid_cartridge),
        cmocka_unit_test(a_new_bat_kills_through_mask_collision_alone),
        cmocka_unit_test(with_the_mask_off_he_lives),
        cmocka_unit_test(far_from_the_bat_he_lives),
        cmocka_unit_test(a_jump_near_a_bat_kills_on_both),
        cmocka_unit_test(from_clean_memory_the_demo_loops_alike),
        cmocka_unit_test(the_demo_dies_only_of_both_causes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
