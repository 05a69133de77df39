/* Both shifters against pictures that Hatari drew, pixel for pixel; then the registers singly. */
#include "harness/atari/scroller/pictures.h"
#include "harness/base/document.h"
#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "tests/png_file.h"

static json_t *scene;

static uint32_t number_in(const json_t *text)
{
    return (uint32_t)strtoul(json_string_value(text), NULL, 16);
}

static void make_writes(twinbeam_st_t *st, int when, const json_t *writes)
{
    for (size_t i = 0; i < json_array_size(writes); i++) {
        const json_t *write = json_array_get(writes, i);
        st->write(st, when, number_in(json_object_get(write, "address")),
                  (uint8_t)json_integer_value(json_object_get(write, "byte")));
    }
}

static void set_up_scene(twinbeam_st_t *st, const twinbeam_frame_t *frame)
{
    (void)frame;
    for (unsigned i = 0; i < ST_COLOURS; i++) {
        uint32_t colour = number_in(json_array_get(json_object_get(scene, "palette"), i));
        st->write(st, TWINBEAM_NOW, TWINBEAM_PALETTE + 2 * i, (uint8_t)(colour >> 8));
        st->write(st, TWINBEAM_NOW, TWINBEAM_PALETTE + 2 * i + 1, (uint8_t)colour);
    }
    /* Out of order, since the machine must sort them. */
    const json_t *bands = json_object_get(scene, "line_writes");
    for (size_t i = json_array_size(bands); i-- > 0;)
        make_writes(
            st, (int)json_integer_value(json_object_get(json_array_get(bands, i), "before_line")),
            json_object_get(json_array_get(bands, i), "writes"));
    make_writes(st, TWINBEAM_VBL, json_object_get(scene, "vbl_writes"));
    make_writes(st, TWINBEAM_NOW, json_object_get(scene, "setup_writes"));
}

static const char *vector_path(const char *name, const char *ending)
{
    static char path[4096];
    text_format(path, sizeof path, "%s/tests/atari/vectors/%s.%s", getenv("SOURCE_DIR"), name,
                ending);
    return path;
}

static void check_picture(const char *name, const char *ending, int type, uint8_t *ram)
{
    static st_machine_t machine;
    static screen_t screen;
    const twinbeam_level_t level = {.palette = (const uint16_t[ST_COLOURS]){0}};
    st_machine_start(&machine, type, ram, &level, NULL);
    st_machine_run_frame(&machine, &(twinbeam_scroller_t){.frame = set_up_scene},
                         &(twinbeam_frame_t){.number = 1});
    screen_capture(&screen, machine.lines, ram);
    picture_t drawn = picture_of_screen(&screen);
    picture_t expected = load_png(vector_path(name, ending));
    assert_int_equal(expected.width * expected.height, drawn.width * drawn.height);
    for (int i = 0; i < drawn.width * drawn.height; i++)
        if (drawn.pixels[i] != expected.pixels[i])
            fail_msg("%s.%s: x %d, y %d is %06X, not %06X", name, ending, i % drawn.width,
                     i / drawn.width, drawn.pixels[i], expected.pixels[i]);
    picture_free(&drawn);
    picture_free(&expected);
}

static void every_vector_matches(void **state)
{
    (void)state;
    const char *const names[] = {"plain",  "palette", "hs0",     "hs7",
                                 "nopre7", "baselow", "bands65", "split"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        size_t size;
        scene = document_load(vector_path(names[i], "json"), &(problem_t){0});
        uint8_t *bytes =
            file_read(vector_path(names[i], "ram"), ST_RAM_SIZE, &size, &(problem_t){0});
        uint8_t *ram = allocate(ST_RAM_SIZE, 1);
        memcpy(ram + number_in(json_object_get(scene, "ram_address")), allocated(bytes), size);
        check_picture(names[i], "st.png", TWINBEAM_STF, ram);
        check_picture(names[i], "ste.png", TWINBEAM_STE, ram);
        free(ram);
        free(bytes);
        json_decref(scene);
    }
}

static void upper_base_bytes_clear_the_low_one(void **state)
{
    (void)state;
    shifter_t ste = {.is_ste = true};
    shifter_write(&ste, TWINBEAM_BASE_LOW, 0x2B);
    assert_int_equal(shifter_read(&ste, TWINBEAM_BASE_LOW), 0x2A);
    shifter_write(&ste, TWINBEAM_BASE_MID, 0x12);
    assert_int_equal(ste.base, 0x001200);
    shifter_write(&ste, TWINBEAM_BASE_LOW, 0x10);
    shifter_write(&ste, TWINBEAM_BASE_HIGH, 0xFF);
    assert_int_equal(ste.base, 0x3F1200);
}

static void a_base_written_in_the_vbl_is_a_frame_late(void **state)
{
    (void)state;
    shifter_t stf = {0};
    shifter_line_t line;
    shifter_begin_frame(&stf);
    shifter_write(&stf, TWINBEAM_BASE_HIGH, 4);
    shifter_next_line(&stf, &line);
    assert_int_equal(line.address, 0);
    assert_int_equal(shifter_read(&stf, TWINBEAM_COUNTER_LOW), 160);
    shifter_begin_frame(&stf);
    shifter_next_line(&stf, &line);
    assert_int_equal(line.address, 0x040000);
}

static void the_stf_lacks_the_ste_registers(void **state)
{
    (void)state;
    const uint32_t missing[] = {TWINBEAM_BASE_LOW, TWINBEAM_LINEWIDTH, TWINBEAM_HSCROLL,
                                TWINBEAM_HSCROLL_NO_PREFETCH};
    for (size_t i = 0; i < COUNT_OF(missing); i++) {
        shifter_t stf = {0}, ste = {.is_ste = true};
        shifter_write(&stf, missing[i], 6);
        shifter_write(&ste, missing[i], 6);
        assert_int_equal(shifter_read(&stf, missing[i]), 0xFF);
        assert_int_equal(shifter_read(&ste, missing[i]), 6);
    }
}

static void memory_past_the_megabyte_reads_as_zero(void **state)
{
    (void)state;
    uint8_t *ram = memset(allocate(ST_RAM_SIZE, 1), 0xFF, ST_RAM_SIZE), pixels[TWINBEAM_WIDTH];
    shifter_draw_line(&(shifter_line_t){.address = ST_RAM_SIZE - 12}, ram, pixels);
    assert_int_equal(pixels[15], 15);
    assert_int_equal(pixels[16], 3);
    assert_int_equal(pixels[32], 0);
    assert_int_equal(planar_pixel(planar_fetch(ram, ST_RAM_SIZE - 4), 0), 3);
    free(ram);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_vector_matches),
        cmocka_unit_test(upper_base_bytes_clear_the_low_one),
        cmocka_unit_test(a_base_written_in_the_vbl_is_a_frame_late),
        cmocka_unit_test(the_stf_lacks_the_ste_registers),
        cmocka_unit_test(memory_past_the_megabyte_reads_as_zero),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
