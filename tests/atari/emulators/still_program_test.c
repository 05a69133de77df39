/* The exported program on Hatari against our shifter, on pictures that use every register. */
#include "harness/atari/emulators/debugger.h"
#include "harness/atari/export/still_program.h"
#include "harness/base/memory.h"
#include "harness/base/process.h"
#include "models/common/rng.h"
#include "tests/unit.h"

enum { SPACE = 0x39, ESCAPE = 0x01, RELEASED = 0x80 };

static uint8_t ram[ST_RAM_SIZE];

/* Sets every register anew once in `period` lines. */
static void scramble(shifter_line_t *lines, int period, rng_t *rng)
{
    shifter_t shifter = {.is_ste = true};
    for (uint32_t i = 0; i < 2 * ST_COLOURS; i++)
        shifter_write(&shifter, TWINBEAM_PALETTE + i, (uint8_t)rng_next(rng));
    for (int y = 0; y < TWINBEAM_HEIGHT; y++) {
        if (y % period == 0) {
            shifter.counter = 2 * rng_below(rng, ST_RAM_SIZE / 2);
            shifter.linewidth = period == TWINBEAM_HEIGHT ? 255 : (uint8_t)rng_below(rng, 40);
            shifter.hscroll = rng_one_in(rng, 4) ? 0 : (uint8_t)rng_below(rng, 16);
            shifter.skips_prefetch = rng_one_in(rng, 3);
        }
        shifter_next_line(&shifter, &lines[y]);
    }
}

static bool run_vbls(debugger_t *debugger, int count)
{
    debugger_command(debugger, "breakpoint VBL > %d :once", debugger->vbl + count);
    return debugger_resume(debugger);
}

static void expect_picture(debugger_t *debugger, const shifter_line_t *lines)
{
    picture_t picture = picture_new(ATARI_WIDTH, ATARI_HEIGHT);
    assert_true(run_vbls(debugger, 6) && debugger_picture(debugger, &picture));
    for (int y = 0; y < TWINBEAM_HEIGHT; y++) {
        uint8_t pixels[TWINBEAM_WIDTH];
        shifter_draw_line(&lines[y], ram, pixels);
        for (int x = 0; x < TWINBEAM_WIDTH; x++)
            if (picture.pixels[y * ATARI_WIDTH + x] != shifter_rgb(lines[y].palette[pixels[x]]))
                fail_msg("pixel %d of line %d differs", x, y);
    }
    picture_free(&picture);
}

static void shows_both_pictures_and_quits(void **state)
{
    (void)state;
    static const int periods[][2] = {{TWINBEAM_HEIGHT, 120}, {7, 1}};
    rng_t rng = rng_stream(1, 0);
    rng_fill(&rng, ram, sizeof ram);
    for (int round = 0; round < 2; round++) {
        static shifter_line_t lines[2][TWINBEAM_HEIGHT];
        for (int i = 0; i < 2; i++)
            scramble(lines[i], periods[round][i], &rng);
        hatari_launch_t launch = {.megabytes = 1, .file_name = "CASE.PRG", .first_stop = "VBL > 1"};
        uint8_t *file = still_program_build((still_picture_t[]){{lines[0], ram}, {lines[1], ram}},
                                            &launch.file_size);
        launch.file = file;

        debugger_t debugger;
        problem_t problem = {0};
        assert_true(debugger_open(&debugger, &launch, &problem));
        assert_true(run_vbls(&debugger, 20)); /* the keyboard is deaf while it resets */
        expect_picture(&debugger, lines[0]);
        debugger_send_from_keyboard(&debugger, (uint8_t[]){SPACE | RELEASED, SPACE}, 2);
        expect_picture(&debugger, lines[1]);
        debugger_send_from_keyboard(&debugger, (uint8_t[]){ESCAPE | RELEASED, ESCAPE}, 2);
        assert_false(run_vbls(&debugger, 6));
        assert_int_equal(debugger.state, DEBUGGER_QUIT);
        debugger_close(&debugger);
        free(file);
    }
}

int main(void)
{
    char *hatari = process_find("hatari");
    if (!hatari)
        return EXIT_SKIPPED;
    free(hatari);
    const struct CMUnitTest tests[] = {cmocka_unit_test(shows_both_pictures_and_quits)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
