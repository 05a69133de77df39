/* Frames from the cache of segments equal those of a console run straight through, with the plain
   renderer, over a chain of mutated inputs. $TWINBEAM_ROMS adds public ROMs to the bundled ones. */
#include "tests/unit.h"

#include <string.h>

#include "harness/base/files.h"
#include "harness/base/hash.h"
#include "harness/base/memory.h"
#include "harness/core/input.h"
#include "harness/sega/console/rom.h"

static target_t *open_rom(char *name, const char *pair)
{
    problem_t problem = {0};
    json_t *settings = json_pack("{s:s, s:i}", "pair", pair, "frames", 150);
    json_t *spec = target_spec_from_names(&name, 1, settings, &problem);
    target_t *target = target_open(spec, NULL, &problem);
    assert_string_equal(problem.message, "");
    json_decref(spec);
    json_decref(settings);
    return target;
}

static void expect_same_as_direct(const game_run_t *game_run, int side, bool plainly)
{
    console_t *console = allocate(1, sizeof *console);
    vdp_frame_t *frame = allocate(1, sizeof *frame);
    setup_power_on(&game_run->setups[side], console);
    console->vdp.unwritten.watch = 0;
    if (plainly)
        console->vdp.renderer = 0;
    for (int i = 0; i < game_run->play->frames; i++) {
        console->sound_digest = 0;
        console_hold_buttons(console, (buttons_t)game_run->controls[i]);
        console_run_frame(console, frame, NULL);
        assert_int_equal(game_run->records[side][i].picture,
                         hash_bytes(frame->pixels, (size_t)frame->height * VDP_WIDTH));
        assert_int_equal(game_run->records[side][i].sound, console->sound_digest);
    }
    player_t player = game_run_player(game_run, side);
    console_t *resumed = allocate(1, sizeof *resumed);
    player_seek_console(&player, game_run->play->frames, resumed);
    assert_memory_equal(resumed->cells, console->cells, CONSOLE_CELLS);
    assert_memory_equal(resumed->vdp.vram, console->vdp.vram, VDP_VRAM_SIZE);
    assert_int_equal(z80_r(&resumed->cpu), z80_r(&console->cpu));
    free(resumed);
    free(frame);
    free(console);
}

static void expect_round_trips(const target_t *target, const play_t *input)
{
    problem_t problem = {0};
    void *copy = input_new(target);
    uint8_t *bytes = allocate(PLAY_MAX_ENCODED_SIZE, 1);
    input_decode(target, bytes, input_encode(target, input, bytes), copy);
    assert_int_equal(input_order(target, input, copy), 0);
    json_t *json = play_to_json(target, input);
    fields_t fields = fields_of_file(json, "case", &problem);
    play_from_json(target, &fields, copy);
    assert_true(fields_close(&fields));
    assert_int_equal(input_order(target, input, copy), 0);
    json_decref(json);
    free(bytes);
    free(copy);
}

/* Gives how many frames came from the cache on both sides. */
static uint64_t check_rom(char *name, const char *pair, int rounds)
{
    target_t *target = open_rom(name, pair);
    play_t *input = input_new(target);
    rng_t rng = rng_stream(1, 0);
    uint64_t compared = 0;
    for (int round = 0; round < rounds; round++) {
        if (round % 4 == 0)
            input_generate(target, 1, (uint64_t)round / 2, input);
        else
            play_mutate(target, &rng, NULL, input);
        expect_round_trips(target, input);
        const trial_t trial = {.flipped = rng_next(&rng) & target->flippable};
        game_run_t *game_run = rom_run_open(target->state, input, &trial);
        game_run_play(game_run, &trial, &target->counts);
        for (int side = 0; side < 2; side++)
            expect_same_as_direct(game_run, side, round == 0);
        compared += (uint64_t)input->frames;
        game_run_close(game_run);
    }
    uint64_t cached = compared - target_frame_pairs(target);
    free(input);
    target_close(target);
    return cached;
}

static void bundled_roms(void **state)
{
    (void)state;
    assert_true(check_rom("alf", "sms2,pbc", 32) > 0);
    assert_true(check_rom("testcard", "sms1,pbc", 32) > 0);
}

static void public_roms(void **state)
{
    (void)state;
    const char *folder = getenv("TWINBEAM_ROMS");
    if (!folder)
        skip();
    json_t *names = folder_list(folder), *name;
    size_t index;
    json_array_foreach (names, index, name) {
        char *path = path_join(folder, json_string_value(name));
        if (text_ends_with(path, ".sms"))
            check_rom(path, index % 3 ? "sms2,pbc" : "sms1,pbc", 12);
        free(path);
    }
    json_decref(names);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(bundled_roms),
                                       cmocka_unit_test(public_roms)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
