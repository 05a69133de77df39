/* What the harness relies on to save work. Two chips play generated scenes with random switches,
   and after each frame their pictures, their readings and all of their state are compared. */
#include <string.h>

#include "tests/sega/scene/scenes.h"

enum { SCENES = 1500, SLOW_SCENES = 250 };

typedef struct {
    scene_player_t player;
    vdp_frame_t frame;
    line_reading_t lines[VDP_LINES_PAL];
} side_t;

static side_t sides[2];
static script_t script;
static target_t *target;
static scene_chip_t chip;

/* As a game does: the flags mostly stay set from line to line. */
static uint8_t read_status_seldom(vdp_t *vdp, int cycle)
{
    return cycle != SCENE_STATUS_CYCLE || vdp->line % 50 == 0 ? vdp_read_status(vdp, cycle) : 0;
}

static scene_machine_t load_scene(uint64_t index)
{
    scene_t scene;
    input_generate(target, 1, index, &scene);
    for (int i = 0; index % 3 == 0 && i < scene.op_count; i++)
        scene.ops[i].hurried = true;
    script_from_scene(&script, &scene, index % 5 == 0);
    chip = scene_model_chip;
    if (index % 2)
        chip.read_status = read_status_seldom;
    rng_t rng = rng_stream(2, index);
    return (scene_machine_t){&chip, rng_next(&rng) & QUIRKS_OF_VDP, renderer_best()};
}

static void play_frame(side_t *side, bool drawn)
{
    scene_player_play_frame(&side->player, drawn ? &side->frame : NULL, side->lines);
}

static void assert_same_readings(void)
{
    assert_memory_equal(sides[0].lines, sides[1].lines,
                        vdp_lines_per_frame(&sides[0].player.vdp) * sizeof(line_reading_t));
    assert_memory_equal(sides[0].player.readings, sides[1].player.readings,
                        sides[0].player.next_access);
}

static void assert_same_picture(void)
{
    assert_int_equal(sides[0].frame.height, sides[1].frame.height);
    assert_true(
        !memcmp(sides[0].frame.pixels, sides[1].frame.pixels, sides[0].frame.height * VDP_WIDTH));
}

static void assert_same_state(void)
{
    static vdp_t second;
    memcpy(&second, &sides[1].player.vdp, sizeof second);
    second.quirks.enabled = sides[0].player.vdp.quirks.enabled;
    second.renderer = sides[0].player.vdp.renderer;
    assert_true(!memcmp((const void *)&sides[0].player.vdp, (const void *)&second, sizeof second));
}

static void switches_not_consulted_change_nothing(void **state)
{
    (void)state;
    quirk_set_t ever_consulted = 0;
    for (uint64_t index = 0; index < SCENES; index++) {
        scene_machine_t machine = load_scene(index);
        scene_player_start(&sides[0].player, &script, &machine);
        for (int frame = 0; frame < script.frames; frame++) {
            quirks_t *quirks = &sides[0].player.vdp.quirks;
            quirks->consulted = 0;
            memcpy(&sides[1].player, &sides[0].player, sizeof(scene_player_t));
            play_frame(&sides[0], true);
            ever_consulted |= quirks->consulted;
            sides[1].player.vdp.quirks.enabled ^= ~quirks->consulted;
            play_frame(&sides[1], true);
            assert_same_readings();
            assert_same_picture();
            assert_same_state();
        }
    }
    assert_int_equal(ever_consulted, QUIRKS_OF_VDP);
}

static void drawing_changes_no_state(void **state)
{
    (void)state;
    for (uint64_t index = 0; index < SCENES; index++) {
        scene_machine_t machine = load_scene(index);
        scene_player_start(&sides[0].player, &script, &machine);
        scene_player_start(&sides[1].player, &script, &machine);
        for (int frame = 0; frame < script.frames; frame++) {
            play_frame(&sides[0], true);
            play_frame(&sides[1], false);
            assert_same_readings();
            assert_same_state();
        }
    }
}

/* The fast side's picture is never forgotten, so it keeps lines from unrelated scenes. */
static void every_renderer_gives_the_same(void **state)
{
    (void)state;
    long kept = 0;
    for (uint64_t index = 0; index < SLOW_SCENES; index++) {
        scene_machine_t machine = load_scene(index);
        machine.renderer = index % 4 < 2 ? renderer_best() : RENDERER_PORTABLE;
        scene_player_start(&sides[0].player, &script, &machine);
        machine.renderer = RENDERER_PLAIN;
        scene_player_start(&sides[1].player, &script, &machine);
        for (int frame = 0; frame < script.frames; frame++) {
            play_frame(&sides[0], true);
            play_frame(&sides[1], true);
            assert_same_readings();
            assert_same_picture();
            assert_same_state();
            if (frame == 0)
                kept += sides[0].frame.height - sides[0].frame.lines_drawn;
        }
    }
    assert_true(kept > 0);
}

/* Marks one stretch of VRAM and one colour as never written, and gives side 1 junk there. */
static void spoil_memory(rng_t *rng)
{
    static const int likely[] = {0, 0x3800, 0x3F00, 0x3F80};
    int first = rng_one_in(rng, 2) ? likely[rng_below(rng, 4)] + (int)rng_below(rng, 16)
                                   : (int)rng_below(rng, VDP_VRAM_SIZE - 2048);
    int end = first + rng_between(rng, 1, first < VDP_VRAM_SIZE - 2048 ? 2048 : 16);
    int entry = (int)rng_below(rng, VDP_CRAM_SIZE);
    for (int side = 0; side < 2; side++) {
        vdp_t *vdp = &sides[side].player.vdp;
        vdp->unwritten = (vdp_unwritten_t){.watch = UNWRITTEN_ANY, .cram = 1u << entry};
        for (int address = first; address < end; address++) {
            vdp->unwritten.vram[address / VDP_TILE_SIZE] |= 1u << address % VDP_TILE_SIZE;
            vdp->vram[address] ^= side ? (uint8_t)rng_next(rng) : 0;
        }
        vdp->cram[entry] ^= (uint8_t)side;
    }
}

static void unwritten_memory_matters_only_once_reported(void **state)
{
    (void)state;
    int clean_frames = 0;
    unsigned uses = 0;
    for (uint64_t index = 0; index < SCENES; index++) {
        scene_machine_t machine = load_scene(index);
        scene_player_start(&sides[0].player, &script, &machine);
        scene_player_start(&sides[1].player, &script, &machine);
        spoil_memory(&(rng_t){index});
        for (int frame = 0; frame < script.frames; frame++, clean_frames++) {
            play_frame(&sides[0], true);
            play_frame(&sides[1], true);
            uses |= sides[0].player.vdp.unwritten.used;
            if (sides[0].player.vdp.unwritten.used)
                break;
            assert_same_readings();
            assert_same_picture();
        }
    }
    assert_int_equal(uses, UNWRITTEN_ANY);
    assert_true(clean_frames > SCENES / 2);
}

static void lines_may_be_started_together(void **state)
{
    (void)state;
    for (uint64_t index = 0; index < SCENES; index++) {
        scene_machine_t machine = load_scene(index);
        rng_t rng = rng_stream(3, index);
        scene_player_start(&sides[0].player, &script, &machine);
        if (rng_one_in(&rng, 2))
            spoil_memory(&rng);
        play_frame(&sides[0], true);
        memcpy(&sides[1], &sides[0], sizeof sides[1]);
        for (int turn = 0; turn < 8; turn++) {
            int count = rng_between(&rng, 1, 200);
            vdp_start_lines(&sides[0].player.vdp, &sides[0].frame, count);
            while (count-- > 0)
                vdp_start_line(&sides[1].player.vdp, &sides[1].frame);
            assert_same_picture();
            assert_same_state();

            int number = (int)rng_below(&rng, VDP_REGISTERS), bit = 1 << rng_below(&rng, 8);
            for (int side = 0; side < 2; side++) {
                vdp_t *vdp = &sides[side].player.vdp;
                vdp_read_status(vdp, 0);
                vdp->regs[number] ^= (uint8_t)bit;
                vdp->quirks.consulted = vdp->unwritten.used = 0;
            }
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(switches_not_consulted_change_nothing),
        cmocka_unit_test(drawing_changes_no_state),
        cmocka_unit_test(every_renderer_gives_the_same),
        cmocka_unit_test(unwritten_memory_matters_only_once_reported),
        cmocka_unit_test(lines_may_be_started_together),
    };
    target = open_scenes("sms", "{}");
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    target_close(target);
    return failures;
}
