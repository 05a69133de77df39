/* Frame sets, frame sheets, pictures and the page's data, on a toy whose pictures are known. */
#include <string.h>

#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "harness/report/finding_files.h"
#include "harness/report/font.h"
#include "harness/report/frame_sheet.h"
#include "harness/report/side_by_side.h"
#include "harness/triage/blocks.h"
#include "tests/png_file.h"

enum { WIDTH = 40, HEIGHT = 30, SKY = 0x2040A0, SPOT = 0xF0E010, MARKED_FRAME = 7 };

/* Both sides show the sky. From `spot_frame` on, side B also has a spot of 3 by 2 pixels. */
typedef struct {
    int frames, spot_frame, last_drawn, extra_lines;
    int dark_frames;   /* the spot is off for so many after each frame that has it */
    int telling_frame; /* of its story */
} toy_t;

static difference_t compare(target_t *target, const void *input, const trial_t *trial)
{
    (void)target;
    const toy_t *toy = input;
    viewer_t *viewer = trial->viewer;
    for (int frame = 1; frame <= toy->last_drawn; frame++) {
        picture_t sides[2] = {picture_new(WIDTH, HEIGHT),
                              picture_new(WIDTH, HEIGHT + toy->extra_lines)};
        for (int side = 0; side < 2; side++)
            picture_fill(&sides[side], (rect_t){0, 0, WIDTH, sides[side].height}, SKY);
        if (frame >= toy->spot_frame && (frame - toy->spot_frame) % (toy->dark_frames + 1) == 0)
            picture_fill(&sides[1], (rect_t){10, 20, 3, 2}, SPOT);
        bool wanted = frame >= viewer->first_picture && frame <= viewer->last_picture;
        viewer->show(viewer, frame, (uint64_t[2]){0}, wanted ? sides : NULL);
        picture_free(&sides[0]);
        picture_free(&sides[1]);
    }
    return (difference_t){0};
}

static measure_t measure(const target_t *target, const void *input)
{
    (void)target;
    return (measure_t){.frames = (uint64_t)((const toy_t *)input)->frames};
}

static const target_kind_t kind = {.compare = compare,
                                   .input = &(const input_format_t){.measure = measure}};
static target_t target = {.kind = &kind, .title = "toy", .sides = {"left", "right"}};

static void shoot(frame_set_t *set, frame_set_style_t style, toy_t toy)
{
    verdict_t verdict = verdict_make(SEVERITY_BUG, "picture", toy.spot_frame, -1);
    story_t story;
    story_init(&story);
    story.telling_frame = toy.telling_frame;
    story_mark(&story, MARK_SPRITE, "cause", MARKED_FRAME, (rect_t){1, 1, 4, 4});
    assert_true(frame_set_shoot(set, style, &target, &toy, &verdict, &story, &(problem_t){0}));
    story_free(&story);
}

static int count_pixels(const picture_t *picture, uint32_t colour)
{
    int count = 0;
    for (int i = 0; i < picture->width * picture->height; i++)
        count += picture->pixels[i] == colour;
    return count;
}

static void a_study_is_bounded_and_has_the_marked_frame(void **state)
{
    (void)state;
    frame_set_t set;
    shoot(&set, FRAME_SET_STUDY, (toy_t){1000, 500, 1000, 0});
    assert_in_range(set.count, 25, 64);
    assert_int_equal(set.shots[0].frame, MARKED_FRAME);
    for (int offset = -12; offset <= 12; offset++)
        assert_int_equal(set.shots[set.key + offset].frame, 500 + offset);
    frame_set_free(&set);
}

/* The study has frames 515, 530 and 545. A spot that blinks shows only on the even ones. */
static void a_study_opens_on_a_frame_that_differs(void **state)
{
    (void)state;
    for (int blinks = 0; blinks <= 1; blinks++) {
        frame_set_t set;
        shoot(&set, FRAME_SET_STUDY, (toy_t){1000, 500, 1000, 0, blinks, 550});
        assert_int_equal(set.shots[set.key].frame, blinks ? 530 : 545);
        assert_int_equal(count_pixels(&set.shots[set.key].sides[1], SPOT), 6);
        frame_set_free(&set);
    }
}

static bool is_stamped_at(const picture_t *picture, const picture_t *stamp, int left, int top)
{
    const uint32_t paper = picture->pixels[0];
    for (int y = 0; y < stamp->height; y++)
        for (int x = 0; x < stamp->width; x++)
            if (!stamp->pixels[y * stamp->width + x] !=
                (picture->pixels[(top + y) * picture->width + left + x] == paper))
                return false;
    return true;
}

static bool has_label(const picture_t *picture, const char *text)
{
    picture_t stamp = picture_new(2 * FONT_ADVANCE * (int)strlen(text), 2 * FONT_HEIGHT);
    font_draw(&stamp, (rect_t){0, 0, stamp.width, stamp.height}, 1, text);
    bool found = false;
    for (int top = 0; top + stamp.height <= picture->height && !found; top++)
        for (int left = 0; left + stamp.width <= picture->width && !found; left++)
            found = is_stamped_at(picture, &stamp, left, top);
    picture_free(&stamp);
    return found;
}

static void the_third_panel_says_how_many_pixels_differ(void **state)
{
    (void)state;
    frame_set_t set;
    shoot(&set, FRAME_SET_STUDY, (toy_t){2, 2, 2, 0});
    for (int differs = 0; differs <= 1; differs++) {
        picture_t picture = side_by_side_draw(&(side_by_side_t){&target, NULL, NULL, &set, true},
                                              &set.shots[differs]);
        assert_int_equal(has_label(&picture, "No pixel differs"), !differs);
        assert_int_equal(has_label(&picture, "6 pixels differ"), differs);
        assert_int_equal(count_pixels(&picture, DIFFERENCE_COLOUR) > 0, differs);
        picture_free(&picture);
    }
    frame_set_free(&set);
}

static void an_animation_leads_up_to_the_verdict_and_past_it(void **state)
{
    (void)state;
    frame_set_t set;
    shoot(&set, FRAME_SET_ANIMATION, (toy_t){1000, 500, 1000, 0});
    assert_int_equal(set.shots[set.key].frame, 500);
    assert_int_equal(set.shots[0].frame, MARKED_FRAME);
    assert_in_range(set.shots[1].frame, 300, 380);
    assert_in_range(set.shots[set.count - 1].frame, 620, 800);
    frame_set_free(&set);
}

static void a_crash_shows_the_last_frame_drawn_or_a_blank(void **state)
{
    (void)state;
    for (int drawn = 0; drawn <= 8; drawn += 8) {
        frame_set_t set;
        shoot(&set, FRAME_SET_STILL, (toy_t){20, drawn + 1, drawn, 0});
        assert_int_equal(set.count, 1);
        assert_int_equal(count_pixels(&set.shots[0].sides[0], SKY), drawn ? WIDTH * HEIGHT : 0);
        frame_set_free(&set);
    }
}

static void lines_that_one_side_lacks_differ(void **state)
{
    (void)state;
    frame_set_t set;
    shoot(&set, FRAME_SET_STILL, (toy_t){1, 1, 1, 4});
    contrast_t contrast = shot_contrast(&set.shots[0]);
    assert_int_equal(contrast.count, 3 * 2 + 4 * WIDTH);
    assert_memory_equal(&contrast.bounds, &((rect_t){0, 20, WIDTH, 14}), sizeof(rect_t));

    picture_t composed =
        side_by_side_draw(&(side_by_side_t){&target, NULL, NULL, &set, false}, &set.shots[0]);
    assert_int_equal(count_pixels(&composed, SPOT), 4 * 6);
    assert_int_equal(count_pixels(&composed, SKY), 4 * (WIDTH * (2 * HEIGHT + 4) - 6));
    picture_free(&composed);
    picture_free(&contrast.mask);
    frame_set_free(&set);
}

static void a_frame_sheet_holds_each_distinct_screen_once(void **state)
{
    (void)state;
    frame_set_t set;
    shoot(&set, FRAME_SET_STUDY, (toy_t){30, 10, 30, 0});
    picture_t sheet;
    json_t *shots = frame_sheet_pack(set.shots, set.count, &sheet);
    assert_int_equal(json_array_size(shots), 30);
    assert_int_equal(sheet.width, 4 * WIDTH); /* the sky and the spot, and a mask for each */
    int x, y, differing;
    assert_int_equal(json_unpack(json_array_get(shots, 9), "{s:i, s:[ii]}", "differing", &differing,
                                 "b", &x, &y),
                     0);
    assert_int_equal(differing, 6);
    assert_int_equal(sheet.pixels[(y + 20) * sheet.width + x + 10], SPOT);
    json_decref(shots);
    picture_free(&sheet);
    frame_set_free(&set);
}

static void a_png_keeps_its_colours_with_and_without_a_palette(void **state)
{
    char *path = path_join(*state, "colours.png");
    for (int colours = 256; colours <= 257; colours++) {
        picture_t saved = picture_new(colours, 1), loaded;
        for (int i = 0; i < colours; i++)
            saved.pixels[i] = (uint32_t)i * 4093;
        assert_true(picture_save(path, &saved, &(problem_t){0}));
        loaded = load_png(path);
        assert_memory_equal(saved.pixels, loaded.pixels, colours * sizeof *saved.pixels);
        picture_free(&saved);
        picture_free(&loaded);
    }
    free(path);
}

static void blocks_are_inert_and_pictures_are_stored_once(void **state)
{
    char *page, *path = path_join(*state, "bytes.png");
    size_t size;
    blocks_t blocks = {open_memstream(&page, &size), json_object()};
    for (int i = 0; i < 4; i++) {
        assert_true(file_write(path, "foobar", 4 + i % 3, &(problem_t){0}));
        json_decref(blocks_add_picture(&blocks, path));
    }
    json_t *text = json_pack("[s]", "<!--</script>");
    blocks_add_json(&blocks, "text", text);
    fclose(blocks.page);
    assert_non_null(strstr(page, ">Zm9vYmE=<")); /* from RFC 4648 */
    assert_non_null(strstr(page, ">Zm9vYmFy<"));
    assert_non_null(strstr(page, ">Zm9vYg==<"));
    assert_null(strstr(strstr(page, ">Zm9vYg==<") + 1, ">Zm9vYg==<"));
    assert_non_null(strstr(page, ">[\"\\u003c!--\\u003c/script>\"]</script>"));
    json_decref(text);
    json_decref(blocks.pictures);
    free(page);
    free(path);
}

static void the_text_keeps_escapes_and_quotes_harmless(void **state)
{
    (void)state;
    verdict_t verdict = verdict_make(SEVERITY_NOTE, "picture", 3, 17);
    verdict_add_cause(&verdict, "spot");
    story_t story;
    story_init(&story);
    story_say(&story, STORY_WHAT, "It is \033[31mred.");
    story_say(&story, STORY_ADVICE, "Look away.");
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    finding_print(stream, &verdict, &story, "Bob's $game/case.json");
    fclose(stream);
    assert_string_equal(text, "note: spot, on frame 3, line 17\n  It is ?[31mred.\n"
                              "  Advice: Look away.\n"
                              "  Replay: twinbeam replay 'Bob'\\''s $game/case.json'\n");
    free(text);
    story_free(&story);
}

static int make_folder(void **state)
{
    *state = folder_make_temporary(&(problem_t){0});
    return *state ? 0 : -1;
}

static int remove_folder(void **state)
{
    folder_remove(*state);
    free(*state);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_study_is_bounded_and_has_the_marked_frame),
        cmocka_unit_test(a_study_opens_on_a_frame_that_differs),
        cmocka_unit_test(the_third_panel_says_how_many_pixels_differ),
        cmocka_unit_test(an_animation_leads_up_to_the_verdict_and_past_it),
        cmocka_unit_test(a_crash_shows_the_last_frame_drawn_or_a_blank),
        cmocka_unit_test(lines_that_one_side_lacks_differ),
        cmocka_unit_test(a_frame_sheet_holds_each_distinct_screen_once),
        cmocka_unit_test(a_png_keeps_its_colours_with_and_without_a_palette),
        cmocka_unit_test(blocks_are_inert_and_pictures_are_stored_once),
        cmocka_unit_test(the_text_keeps_escapes_and_quotes_harmless),
    };
    return cmocka_run_group_tests(tests, make_folder, remove_folder);
}
