/* What must hold for any play: it survives storing, it shrinks to a fixed point, and the fast
   comparison finds the very errors that the plain one finds. */
#include "harness/atari/scroller/input.h"
#include "harness/core/shrink.h"
#include "tests/atari/scroller/helpers.h"

static void assert_same_play(const scroll_play_t *a, const scroll_play_t *b)
{
    assert_int_equal(a->level, b->level);
    assert_int_equal(a->ram, b->ram);
    assert_int_equal(a->frame_count, b->frame_count);
    assert_int_equal(a->edit_count, b->edit_count);
    assert_int_equal(a->actor_count, b->actor_count);
    assert_memory_equal(a->camera, b->camera, a->frame_count * sizeof *a->camera);
    assert_memory_equal(a->edits, b->edits, a->edit_count * sizeof *a->edits);
    for (int i = 0; i < a->actor_count; i++) {
        assert_int_equal(a->actors[i].is_hero, b->actors[i].is_hero);
        assert_memory_equal(&a->actors[i].x, &b->actors[i].x,
                            sizeof(actor_t) - offsetof(actor_t, x));
    }
}

static void assert_survives_storing(const target_t *target, const scroll_play_t *play)
{
    static uint8_t bytes[ENCODED_PLAY_SIZE];
    scroll_play_t *copy = read_play(target, scroll_play_to_json(target, play));
    assert_same_play(play, copy);
    memset(copy, 0x55, sizeof *copy);
    input_decode(target, bytes, input_encode(target, play, bytes), copy);
    assert_same_play(play, copy);
    free(copy);
}

static void plays_survive_storing(void **state)
{
    (void)state;
    const char *const settings[] = {
        "{}",
        "{'speed': 64, 'enemies': 15, 'level-size': '512x256', 'ring': 256, 'play-frames': 2000}",
        "{'speed': 0, 'enemies': 0, 'level-size': '20x13', 'tile-edits': 'no', 'play-frames': 1}",
    };
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        target_t *target = open_scroller("scroll-ghost", settings[i]);
        scroll_play_t *play = input_new(target), *donor = input_new(target);
        rng_t rng = rng_stream(7, i);
        for (int run = 0; run < 100; run++) {
            uint8_t junk[ENCODED_PLAY_SIZE + 8];
            rng_fill(&rng, junk, sizeof junk);
            input_decode(target, junk, rng_below(&rng, sizeof junk), donor);
            assert_survives_storing(target, donor);
            input_generate(target, 7, run, play);
            assert_survives_storing(target, play);
            for (int step = 0; step < 8; step++) {
                scroll_play_mutate(target, &rng, donor, play);
                scroll_play_mutate(target, &rng, play, donor);
            }
            assert_survives_storing(target, play);
            assert_survives_storing(target, donor);
        }
        free(donor);
        free(play);
        target_close(target);
    }
}

static void a_fold_shrinks_to_one_sprite_and_stays_there(void **state)
{
    (void)state;
    static verdicts_t verdicts;
    target_t *target = open_scroller("scroll-ghost", "{}");
    scroll_play_t *play = input_new(target);
    int shrunk = 0;
    for (int run = 0; shrunk < 12 && run < 2000; run++) {
        input_generate(target, 3, run, play);
        examine(target, play, NULL, &verdicts);
        if (verdicts.count == 0)
            continue;
        shrunk++;
        verdict_t verdict = verdicts.items[0];
        shrink(target, play, &verdict, NULL);
        assert_int_equal(play->actor_count, 1);
        assert_in_range(play->frame_count, 1, 8);
        examine(target, play, NULL, &verdicts);
        assert_int_equal(verdicts.count, 1);
        assert_string_equal(verdicts.items[0].id, "buffer-fold");
        uint64_t hash = input_hash(target, play);
        shrink(target, play, &verdict, NULL);
        assert_int_equal(input_hash(target, play), hash);
    }
    assert_int_equal(shrunk, 12);
    free(play);
    target_close(target);
}

/* Does to a line what a user's engine might. */
static void disturb_line(shifter_line_t *line, uint8_t *ram, rng_t *rng)
{
    uint32_t amount = rng_below(rng, SCREEN_LINE_BYTES + 2 * GROUP_BYTES);
    switch (rng_below(rng, 6)) {
    case 0:
        ram[line->address + amount] ^= (uint8_t)(1 << rng_below(rng, 8));
        break;
    case 1:
        line->address = ST_RAM_SIZE - 2 * amount;
        break;
    case 2:
        line->address += 2;
        break;
    case 3:
        line->dropped = amount % 16;
        break;
    case 4:
        line->blank = 16;
        break;
    default:
        line->palette[amount % ST_COLOURS] = line->palette[0];
    }
}

/* Gives whether there were errors. */
static bool assert_renderers_agree(scroll_t *scroll, int side)
{
    scroll_runner_t *runner = scroll->runner;
    const side_t *own = &runner->sides[side], *other = &runner->sides[!side];
    errors_t plain, between, fast;
    scroll->bench.renderer = RENDERER_PLAIN;
    runner->referenced.world = NULL;
    bool any = scroll_runner_find_errors(runner, side, &plain);
    screen_capture(&runner->expected, other->machine->lines, other->ram);
    screen_compare(&runner->seen, &runner->expected, &between);
    for (renderer_t each = RENDERER_PORTABLE; each < RENDERER_COUNT; each++) {
        if (!renderer_available(each))
            continue;
        scroll->bench.renderer = each;
        runner->referenced.world = NULL;
        assert_int_equal(scroll_runner_find_errors(runner, side, &fast), any);
        assert_memory_equal(&fast, &plain, sizeof plain);
        fast_compare_displays(own->machine->lines, own->ram, other->machine->lines, other->ram,
                              each, &fast);
        assert_memory_equal(&fast, &between, sizeof between);
    }
    return any;
}

static void fast_agrees_with_plain(void **state)
{
    (void)state;
    target_t *target = open_scroller(
        "scroll-ghost",
        "{'stride': 22, 'ring': 240, 'guard': 40, 'sprite-size': '1x1-64x64', 'play-frames': 8}");
    scroll_t *scroll = scroll_ready(target);
    scroll_play_t *play = input_new(target);
    rng_t rng = rng_stream(5, 0);
    int clean = 0, wrong = 0;
    for (int run = 0; run < 100; run++) {
        input_generate(target, 5, run, play);
        scroll_runner_seek(scroll->runner, play, BOTH_MACHINES, play->frame_count);
        for (int side = 0; side < MACHINE_COUNT; side++) {
            side_t *disturbed = &scroll->runner->sides[side];
            clean += !assert_renderers_agree(scroll, side);
            for (int line = (int)rng_below(&rng, 4); line < TWINBEAM_HEIGHT; line += 4)
                disturb_line(&disturbed->machine->lines[line], disturbed->ram, &rng);
            wrong += assert_renderers_agree(scroll, side);
        }
    }
    assert_in_range(clean, 100, 199);
    assert_int_equal(wrong, 200);
    free(play);
    target_close(target);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plays_survive_storing),
        cmocka_unit_test(a_fold_shrinks_to_one_sprite_and_stays_there),
        cmocka_unit_test(fast_agrees_with_plain),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
