/* Scenes as bytes, as JSON and as port accesses, and the words for what they read. */
#include "harness/sega/scene/recording.h"
#include "tests/sega/scene/scenes.h"

enum { ROUNDS = 1000 };

static target_t *target;

static void assert_survives_both_forms(const scene_t *scene)
{
    uint8_t bytes[sizeof(scene_t)];
    size_t size = input_encode(target, scene, bytes);
    assert_true(size < sizeof bytes);
    scene_t decoded, parsed;
    input_decode(target, bytes, size, &decoded);

    json_t *json = scene_to_json(target, scene), *again = scene_to_json(target, &decoded);
    assert_true(json_equal(json, again));
    problem_t problem = {0};
    fields_t fields = fields_of_file(json, "scene", &problem);
    scene_from_json(target, &fields, &parsed);
    fields_close(&fields);
    assert_string_equal(problem.message, "");
    assert_int_equal(input_hash(target, &parsed), input_hash(target, scene));
    json_decref(json);
    json_decref(again);
}

/* In order, far enough apart, and clear of the line's status read. */
static void assert_playable(const scene_t *scene)
{
    static script_t script;
    script_from_scene(&script, scene, false);
    long last = -SCENE_HURRIED_CYCLES;
    for (size_t i = 0; i < script.access_count; i++) {
        const access_t *access = &script.accesses[i];
        assert_in_range(access->cycle, SCENE_FIRST_CYCLE, SCENE_LAST_CYCLE);
        assert_true(access->frame < scene->frames && access->line < VDP_LINES_NTSC);
        long time =
            (access->frame * VDP_LINES_NTSC + access->line) * VDP_CYCLES_PER_LINE + access->cycle;
        assert_true(time - last >= SCENE_HURRIED_CYCLES);
        last = time;
    }
}

static void generated_and_mutated_scenes_are_valid(void **state)
{
    (void)state;
    rng_t rng = {1};
    scene_t scene = scene_default, donor;
    int changed = 0;
    for (uint64_t index = 0; index < ROUNDS; index++) {
        input_generate(target, 1, index, &donor);
        assert_survives_both_forms(&donor);
        uint64_t before = input_hash(target, &scene);
        scene_mutate(target, &rng, index % 2 ? &donor : NULL, &scene);
        changed += input_hash(target, &scene) != before;
        assert_survives_both_forms(&scene);
        assert_playable(&scene);
    }
    assert_true(changed > ROUNDS * 3 / 4);
}

static void any_bytes_are_a_scene(void **state)
{
    (void)state;
    rng_t rng = {2};
    uint8_t bytes[sizeof(scene_t)];
    scene_t scene;
    for (int round = 0; round < ROUNDS / 5; round++) {
        rng_fill(&rng, bytes, sizeof bytes);
        input_decode(target, bytes, rng_below(&rng, sizeof bytes), &scene);
        assert_survives_both_forms(&scene);
        assert_playable(&scene);
    }
    input_decode(target, NULL, 0, &scene);
    assert_int_equal(input_hash(target, &scene), input_hash(target, &scene_default));
}

static void crowded_operations_spill_whole_onto_the_next_line(void **state)
{
    (void)state;
    scene_t scene = scene_default;
    for (scene.op_count = 0; scene.op_count < 3; scene.op_count++)
        scene.ops[scene.op_count] =
            (scene_op_t){.line = 5, .cycle = 20, .kind = OP_SET_VRAM, .address = 0x1234};
    static script_t script;
    script_from_scene(&script, &scene, false);
    static const int times[][2] = {{5, 20},  {5, 48}, {5, 76}, {5, 104}, {5, 132},
                                   {5, 160}, {6, 14}, {6, 42}, {6, 70}};
    assert_int_equal(script.access_count, 9);
    for (size_t i = 0; i < script.access_count; i++) {
        assert_int_equal(script.accesses[i].line, times[i][0]);
        assert_int_equal(script.accesses[i].cycle, times[i][1]);
    }
    assert_int_equal(script.accesses[0].value, 0x34);
    assert_int_equal(script.accesses[1].value, 0x52);
}

static void any_byte_can_stand_for_an_interrupt(void **state)
{
    (void)state;
    static script_t script;
    script_from_scene(&script, &scene_default, false);
    const scene_machine_t machine = {&scene_model_chip, 0, renderer_best()};
    const divergence_t divergence = {SYMPTOM_INTERRUPT, 1, 5, 42, {0, 0xFF}};
    story_t story;
    story_init(&story);
    divergence_tell(target, &divergence, &script, &machine, 0, &story);
    assert_string_equal(json_string_value(json_array_get(story.sections[STORY_WHAT], 0)),
                        "On line 5 of frame 1, by cycle 42, the Power Base Converter asks for an "
                        "interrupt, and the Master System 2 does not.");
    story_free(&story);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(generated_and_mutated_scenes_are_valid),
        cmocka_unit_test(any_bytes_are_a_scene),
        cmocka_unit_test(crowded_operations_spill_whole_onto_the_next_line),
        cmocka_unit_test(any_byte_can_stand_for_an_interrupt),
    };
    target = open_scenes("sms", "{}");
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    target_close(target);
    return failures;
}
