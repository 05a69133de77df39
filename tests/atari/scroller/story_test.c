/* The ghost rectangle: when it shows, where, and which changes to the engine cure it. */
#include "harness/atari/scroller/margins.h"
#include "tests/atari/scroller/helpers.h"

static verdicts_t verdicts;

static int fact(const story_t *story, const char *group, const char *key)
{
    const json_t *value =
        json_object_get(group ? json_object_get(story->facts, group) : story->facts, key);
    assert_true(json_is_integer(value));
    return (int)json_integer_value(value);
}

/* One still sprite at y 64, on flat columns. */
static scroll_play_t *examine_walk(target_t *target, int sprite_x, const char *camera)
{
    scroll_play_t *play = read_play(target, json_pack("{s:s, s:[{s:i, s:i}]}", "camera_x", camera,
                                                      "sprites", "x", sprite_x, "y", 64));
    examine(target, play, NULL, &verdicts);
    return play;
}

/* These figures come from a separate model of the same geometry. */
static void known_ghosts_show_where_they_should(void **state)
{
    (void)state;
    static const struct {
        const char *settings, *camera;
        int sprite_x, frame, damage_frame, column, far_column;
        rect_t pixels;
    } ghosts[] = {
        {"{}", "172 180 172 164 156 148 140", 499, 7, 3, 8, 33, {0, 65, 4, 32}},
        {"{}", "169 177 185 193 201 209", 138, 6, 2, 33, 8, {319, 63, 1, 32}},
        {"{'fill': 'lazy', 'erase': 'redraw'}",
         "170 178 170 162 154 146 138",
         497,
         7,
         3,
         8,
         33,
         {0, 65, 6, 32}},
    };
    for (size_t i = 0; i < COUNT_OF(ghosts); i++) {
        target_t *target = open_scroller("scroll-ghost", ghosts[i].settings);
        scroll_play_t *play = examine_walk(target, ghosts[i].sprite_x, ghosts[i].camera);
        assert_int_equal(verdicts.count, 1);
        assert_string_equal(verdicts.items[0].id, "buffer-fold");
        assert_int_equal(verdicts.items[0].frame, ghosts[i].frame);

        story_t story;
        tell_story(target, play, &verdicts.items[0], &story);
        assert_string_equal(json_string_value(json_object_get(story.facts, "wrong_side")), "STe");
        assert_int_equal(fact(&story, "pixels", "x"), ghosts[i].pixels.x);
        assert_int_equal(fact(&story, "pixels", "y"), ghosts[i].pixels.y);
        assert_int_equal(fact(&story, "pixels", "width"), ghosts[i].pixels.width);
        assert_int_equal(fact(&story, "pixels", "height"), ghosts[i].pixels.height);
        assert_int_equal(fact(&story, "shown_for", "column"), ghosts[i].column);
        assert_int_equal(fact(&story, "shared_with", "column"), ghosts[i].far_column);
        assert_int_equal(fact(&story, NULL, "sprite"), 0);
        assert_int_equal(fact(&story, NULL, "damage_frame"), ghosts[i].damage_frame);
        assert_string_equal(story.figures[story.figure_count - 1].name, "strip");
        story_free(&story);
        free(play);
        target_close(target);
    }
}

static void the_ghost_needs_the_turn_and_the_speed(void **state)
{
    (void)state;
    target_t *target = open_scroller("scroll-ghost", "{}");
    free(examine_walk(target, 499, "172 164 156 148 140 132 124"));
    assert_int_equal(verdicts.count, 0);
    free(examine_walk(target, 499, "172 180 188 196 204 212 220"));
    assert_int_equal(verdicts.count, 0);

    char slowly[400] = "";
    for (int step = -8; step <= 56; step++)
        text_append(slowly, sizeof slowly, "%d ", 180 - abs(step));
    free(examine_walk(target, 499, slowly));
    assert_int_equal(verdicts.count, 0);
    target_close(target);
}

/* Every cause that a seeded search finds, in alphabetical order. */
static void expect_causes(const char *name, const char *settings, int runs, const char *expected)
{
    target_t *target = open_scroller(name, settings);
    scroll_play_t *play = input_new(target);
    json_t *seen = json_object();
    for (int run = 0; run < runs; run++) {
        input_generate(target, 1, run, play);
        examine(target, play, NULL, &verdicts);
        for (size_t i = 0; i < verdicts.count; i++)
            json_object_set_new(seen, verdicts.items[i].id, json_null());
    }
    char *listed = json_dumps(seen, JSON_SORT_KEYS | JSON_COMPACT), found[400] = "", *rest;
    for (char *word = strtok_r(listed, "{}\":,", &rest); word;
         word = strtok_r(NULL, "{}\":,", &rest))
        if (strcmp(word, "null") != 0)
            text_append(found, sizeof found, "%s%s", *found ? " " : "", word);
    if (strcmp(found, expected) != 0)
        fail_msg("%s %s shows \"%s\", not \"%s\"", name, settings, found, expected);
    free(listed);
    json_decref(seen);
    free(play);
    target_close(target);
}

static void only_enemies_that_leave_the_screen_raise_it(void **state)
{
    (void)state;
    expect_causes("scroll-ghost", "{}", 300, "buffer-fold");
    expect_causes("scroll-ghost", "{'enemies': 0}", 300, "");
    expect_causes("scroll-ghost", "{'enemies-stay': 'yes'}", 300, "");
}

static void correct_engines_show_nothing(void **state)
{
    (void)state;
    expect_causes("scroll-fixed", "{}", 400, "");
    expect_causes("scroll-fixed", "{'stride': 23, 'buffers': 2, 'ring': 256}", 300, "");
    expect_causes("scroll-fixed", "{'stride': 21, 'guard': 0, 'erase': 'restore'}", 300, "");
    expect_causes("scroll-ghost", "{'stride': 21, 'clip': 'all', 'fill': 'lazy'}", 300, "");
    expect_causes("scroll-ghost", "{'stride': 23, 'order': 'erase-first', 'buffers': 2}", 300, "");
    expect_causes("scroll-fixed", "{'stride': 83, 'level-size': '20x13', 'sprite-size': '64x64'}",
                  30, "");
}

static void tight_margins_need_guard_and_clip(void **state)
{
    (void)state;
    expect_causes("scroll-fixed", "{'stride': 23, 'guard': 'none'}", 100, "buffer-fold");
    expect_causes("scroll-fixed", "{'stride': 23, 'clip': 'none'}", 100, "buffer-fold");
    expect_causes("scroll-fixed", "{'guard': 'none'}", 200, "");
    expect_causes("scroll-fixed", "{'clip': 'none'}", 200, "");
}

static void other_folds_get_the_same_name(void **state)
{
    (void)state;
    expect_causes("scroll-ghost", "{'stride': 21, 'order': 'erase-first'}", 50, "buffer-fold");
    expect_causes("scroll-ghost", "{'stride': 21, 'buffers': 2, 'ring': 200}", 300, "buffer-fold");
    expect_causes("scroll-ghost", "{'fill': 'lazy', 'ring': 232, 'clip': 'erase'}", 200,
                  "buffer-fold");
}

static void restore_order_is_a_cause_of_its_own(void **state)
{
    (void)state;
    expect_causes("scroll-fixed", "{'erase': 'restore', 'restore': 'forward'}", 100,
                  "restore-order");
    expect_causes("scroll-fixed", "{'restore': 'forward'}", 100, "");
    expect_causes("scroll-ghost", "{'stride': 22, 'restore': 'forward'}", 300,
                  "buffer-fold restore-order");
}

/* With sprites w wide and a camera that travels D between drawing and erasing, a ghost needs
   D + w - 1 > 16 L or D + w - 2 > 16 R. */
static void the_margins_found_are_those_of_the_arithmetic(void **state)
{
    (void)state;
    static const struct {
        int speed, buffers, width;
    } designs[] = {{8, 1, 32}, {2, 1, 32}, {1, 1, 16}, {8, 2, 16}};
    for (size_t i = 0; i < COUNT_OF(designs); i++) {
        char settings[100];
        text_format(settings, sizeof settings,
                    "{'speed': %d, 'buffers': %d, 'sprite-size': '%dx8'}", designs[i].speed,
                    designs[i].buffers, designs[i].width);
        margin_search_t search = {open_scroller("scroll-ghost", settings), 1, 2000};
        design_t found;
        assert_true(find_smallest_margins(&search, TWINBEAM_NO_GUARD, &found));
        int reach = designs[i].speed * designs[i].buffers + designs[i].width;
        assert_int_equal(found.left_margin, (reach - 1 + 15) / 16);
        assert_int_equal(found.right_margin, (reach - 2 + 15) / 16);
        target_close(search.target);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_ghosts_show_where_they_should),
        cmocka_unit_test(the_ghost_needs_the_turn_and_the_speed),
        cmocka_unit_test(only_enemies_that_leave_the_screen_raise_it),
        cmocka_unit_test(correct_engines_show_nothing),
        cmocka_unit_test(tight_margins_need_guard_and_clip),
        cmocka_unit_test(other_folds_get_the_same_name),
        cmocka_unit_test(restore_order_is_a_cause_of_its_own),
        cmocka_unit_test(the_margins_found_are_those_of_the_arithmetic),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
