/* From generated scenes to causes and smallest cases, with and without a planted fault. */
#include "harness/core/shrink.h"

#include <string.h>

#include "harness/core/examine.h"
#include "harness/sega/scene/scene_pair.h"
#include "tests/sega/scene/scenes.h"

enum { SEARCH_LIMIT = 20000 };

static verdicts_t verdicts;

/* The first scene of a seed that shows this cause. */
static verdict_t find(target_t *target, uint64_t seed, const char *cause, scene_t *scene)
{
    for (uint64_t index = 0; index < SEARCH_LIMIT; index++) {
        input_generate(target, seed, index, scene);
        examine(target, scene, NULL, &verdicts);
        for (size_t i = 0; i < verdicts.count; i++)
            if (strcmp(verdicts.items[i].causes[0], cause) == 0)
                return verdicts.items[i];
    }
    fail_msg("seed %d never shows %s", (int)seed, cause);
    return (verdict_t){0};
}

static void mask_collision_has_one_smallest_form(void **state)
{
    (void)state;
    target_t *target = open_scenes("sms", "{}");
    scene_t lone = scene_default, scene;
    lone.regs[REG_MODE0] |= MODE0_MASK;
    lone.sprites[lone.sprite_count++] = scene_default_sprite;
    lone.sprites[0].x = VDP_MASK_WIDTH - 1;
    for (uint64_t seed = 1; seed <= 20; seed++) {
        verdict_t verdict = find(target, seed, "mask-collision", &scene);
        shrink(target, &scene, &verdict, NULL);
        assert_int_equal(input_hash(target, &scene), input_hash(target, &lone));
    }
    target_close(target);
}

static void a_shrunk_scene_keeps_its_cause_and_shrinks_no_further(void **state)
{
    (void)state;
    target_t *target = open_scenes("sms", "{}");
    scene_t scene;
    for (uint64_t index = 0; index < 150; index++) {
        input_generate(target, 7, index, &scene);
        examine(target, &scene, NULL, &verdicts);
        if (verdicts.count == 0)
            continue;
        const verdict_t original = verdicts.items[index % verdicts.count];
        verdict_t verdict = original;
        shrink(target, &scene, &verdict, NULL);
        examine(target, &scene, NULL, &verdicts);
        assert_non_null(verdicts_find(&verdicts, &original));
        uint64_t once = input_hash(target, &scene);
        shrink(target, &scene, &verdict, NULL);
        assert_int_equal(input_hash(target, &scene), once);
    }
    target_close(target);
}

/* Raises the overflow flag when a sprite hits a leftover under the mask at x = 3: never without
   mask-collision showing on the same line. */
static void start_line_with_false_overflow(vdp_t *vdp, vdp_frame_t *frame)
{
    vdp_start_line(vdp, frame);
    if (vdp->overlaps.masked_hits & 1 << 3)
        vdp->status |= STATUS_OVERFLOW;
}

/* A hit on all eight masked cells raises the flag a line late. Scenes leave the H counter free, so
   it remembers the hit. */
static void start_line_with_late_hit(vdp_t *vdp, vdp_frame_t *frame)
{
    bool late = vdp->h_counter;
    vdp_start_line(vdp, frame);
    vdp->h_counter = vdp->overlaps.masked_hits == 0xFF;
    if (vdp->h_counter)
        vdp->overlaps.masked_hits = 0;
    if (late)
        vdp->status |= STATUS_COLLISION;
}

static void assert_unexplained(void (*start_line)(vdp_t *, vdp_frame_t *), const char *symptom)
{
    target_t *target = open_scenes("sms", "{}");
    scene_chip_t chip = scene_model_chip;
    chip.start_line = start_line;
    scene_pair_replace_side_b(target, &chip);

    verdict_t first;
    for (uint64_t seed = 1; seed <= 3; seed++) {
        scene_t scene;
        verdict_t verdict = find(target, seed, CAUSE_UNEXPLAINED, &scene);
        shrink(target, &scene, &verdict, NULL);
        assert_true(verdict_is_unexplained(&verdict));
        assert_string_equal(verdict.symptom, symptom);
        assert_true(scene.frames == 1 && scene.sprite_count == 1 && scene.op_count == 0);
        assert_true(scene.regs[REG_MODE0] & MODE0_MASK);
        if (seed == 1)
            first = verdict;
        assert_string_equal(verdict.id, first.id);

        /* The known cause is still found beside it. */
        verdict = find(target, seed, "mask-collision", &scene);
        shrink(target, &scene, &verdict, NULL);
        assert_int_equal(scene.sprite_count, 1);
    }
    target_close(target);
}

static void a_fault_inside_a_known_trigger_is_unexplained(void **state)
{
    (void)state;
    assert_unexplained(start_line_with_false_overflow, "overflow-flag");
    assert_unexplained(start_line_with_late_hit, "collision-flag");
}

/* Shows a flipped tile with priority in the wrong palette: only busy scenery reaches it. */
static void start_line_with_wrong_palette(vdp_t *vdp, vdp_frame_t *frame)
{
    enum { TRIGGER = (NAME_FLIP_X | NAME_FLIP_Y | NAME_PRIORITY) >> 8 };
    uint8_t *attributes = &vdp->vram[vdp_name_table(vdp->regs, VDP_HEIGHT) + 1];
    uint8_t before = *attributes;
    if ((before & TRIGGER) == TRIGGER)
        *attributes ^= NAME_PALETTE >> 8;
    vdp->written_blocks = UINT64_MAX;
    vdp_start_line(vdp, frame);
    *attributes = before;
}

static void a_fault_in_random_scenery_shrinks_to_one_entry(void **state)
{
    (void)state;
    target_t *target = open_scenes("sms", "{}");
    scene_chip_t chip = scene_model_chip;
    chip.start_line = start_line_with_wrong_palette;
    scene_pair_replace_side_b(target, &chip);
    for (uint64_t seed = 1; seed <= 5; seed++) {
        scene_t scene;
        verdict_t verdict = find(target, seed, CAUSE_UNEXPLAINED, &scene);
        shrink(target, &scene, &verdict, NULL);
        assert_true(scene.noise == 0 && scene.patch_count == 1 && scene.sprite_count == 0);
        assert_int_equal(scene.patches[0].entry, NAME_FLIP_X | NAME_FLIP_Y | NAME_PRIORITY);
    }
    target_close(target);
}

static uint8_t read_status_keeping_half_a_command(vdp_t *vdp, int cycle)
{
    bool half_sent = vdp->second_byte_next;
    uint8_t value = vdp_read_status(vdp, cycle);
    vdp->second_byte_next = half_sent;
    return value;
}

static void a_slip_in_the_ports_is_one_finding_whatever_its_symptom(void **state)
{
    (void)state;
    target_t *target = open_scenes("sms", "{}");
    scene_chip_t chip = scene_model_chip;
    chip.read_status = read_status_keeping_half_a_command;
    scene_pair_replace_side_b(target, &chip);
    json_t *symptoms = json_object();
    for (uint64_t seed = 1; seed <= 8; seed++) {
        scene_t scene;
        verdict_t verdict = find(target, seed, CAUSE_UNEXPLAINED, &scene);
        shrink(target, &scene, &verdict, NULL);
        assert_string_equal(verdict.id, "unexplained-half-command");
        json_object_set_new(symptoms, verdict.symptom, json_true());
    }
    assert_true(json_object_size(symptoms) > 1);
    json_decref(symptoms);
    target_close(target);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mask_collision_has_one_smallest_form),
        cmocka_unit_test(a_shrunk_scene_keeps_its_cause_and_shrinks_no_further),
        cmocka_unit_test(a_fault_inside_a_known_trigger_is_unexplained),
        cmocka_unit_test(a_fault_in_random_scenery_shrinks_to_one_entry),
        cmocka_unit_test(a_slip_in_the_ports_is_one_finding_whatever_its_symptom),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
