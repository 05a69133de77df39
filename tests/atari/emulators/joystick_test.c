/* The bytes in which version 1 of a campaign keeps a play for Hatari. */
#include "harness/atari/emulators/joystick_input.h"
#include "harness/base/memory.h"
#include "tests/unit.h"

static void a_stored_input_keeps_its_meaning_and_its_bytes(void **state)
{
    (void)state;
    static const uint8_t stored[] = {2, 7, 0, 0, 0, 0x00, 5, 0, 0x88, 44, 1, 0x05, 1, 0};
    const play_format_t format = joystick_format(1);
    game_t *game = allocate(1, sizeof *game);
    game->format = &format;
    const target_t target = {.state = game};
    play_t *play = allocate(1, sizeof *play);
    joystick_decode(&target, &(reader_t){.bytes = stored, .size = sizeof stored}, play);

    json_t *got = joystick_to_json(&target, play);
    json_t *wanted = json_pack("{s:s, s:i, s:[{s:s, s:i}, {s:s, s:i}, {s:s, s:i}]}", "ram",
                               "random", "ram_seed", 7, "joystick", "hold", "none", "ticks", 5,
                               "hold", "right+fire", "ticks", 300, "hold", "up+left", "ticks", 1);
    assert_true(json_equal(got, wanted));

    uint8_t bytes[64];
    writer_t writer = {.bytes = bytes, .capacity = sizeof bytes};
    joystick_encode(&target, play, &writer);
    assert_int_equal(writer.size, sizeof stored);
    assert_memory_equal(bytes, stored, sizeof stored);
    json_decref(wanted);
    json_decref(got);
    free(play);
    free(game);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stored_input_keeps_its_meaning_and_its_bytes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
