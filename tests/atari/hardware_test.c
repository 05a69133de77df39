/* Our ST's devices, as programs see them. The expected times were measured on Hatari. */
#include "tests/atari/programs.h"
#include "tests/png_file.h"

#define ALONE                                                                                      \
    "super; move #0x2700,sr; clr.b 0xfffffa07.w; clr.b 0xfffffa09.w; move.b #0x40,0xfffffa17.w;"

static void the_vectors_draw_their_pictures(void **state)
{
    (void)state;
    const char *names[] = {"plain", "palette", "baselow", "hs0",
                           "hs7",   "nopre7",  "bands65", "split"};
    for (int i = 0; i < 16; i++) {
        char text[4096];
        text_format(text, sizeof text, ".include \"%s.s\"\n", names[i / 2]);
        assemble_as_is("scene.prg", text);
        switch_on("scene.prg", i % 2);
        hold((st_input_t){0}, 20);
        text_format(text, sizeof text, "%s/tests/atari/vectors/%s.%s.png", getenv("SOURCE_DIR"),
                    names[i / 2], i % 2 == STE ? "ste" : "st");
        picture_t drawn = picture_of_st_frame(&frame), expected = load_png(text);
        if (hash_picture(&drawn) != hash_picture(&expected))
            fail_msg("%s was not drawn", text);
        picture_free(&drawn);
        picture_free(&expected);
    }
}

static void only_an_ste_answers_at_its_own_registers(void **state)
{
    (void)state;
    const char *addresses[] = {"FF820E", "FF8901", "FF8A3C", "FF9201"};
    for (int i = 0; i < 4; i++) {
        char code[64];
        text_format(code, sizeof code, "super; tst.b 0x%s", addresses[i]);
        run(STE, 1, code);
        expect_outcome("still running");
        run(STF, 1, code);
        expect_outcome("with a bus error");
        expect_outcome(addresses[i]);
    }
    run(STE, 1, "tst.b 0xff8201");
    expect_outcome("at text+0x0, with a bus error on $FF8201");
}

static void timers_keep_their_rates(void **state)
{
    (void)state;
    run(STF, 102,
        ALONE "vector 0x134,tick; move.b #100,0xfffffa1f.w; move.b #4,0xfffffa19.w;"
              "move.b #0x20,0xfffffa07.w; move.b #0x20,0xfffffa13.w; 1: stop #0x2500; bra 1b;"
              "tick: addq.l #1,d7; rte");
    assert_int_equal(d(7), 102 * 160256 / 16319);
    run(STF, 10, ALONE "vector 0x68,tick; 1: stop #0x2100; bra 1b; tick: addq.l #1,d7; rte");
    assert_in_range(d(7), 3115, 3130);
    run(STF, 10, ALONE "clr.b 0xffff820a.w");
    assert_int_equal(st.video.frame_start, 160256 + 9 * 263 * 508);
}

static void a_channel_in_service_holds_back_its_next_interrupt(void **state)
{
    (void)state;
    run(STF, 5, "super; vector 0x114,tick; bra .; tick: addq.l #1,d7; rte");
    assert_int_equal(d(7), 1);
}

static void timer_b_splits_the_palette_at_its_line(void **state)
{
    (void)state;
    run(STF, 3,
        ALONE "vector 0x70,vbl; vector 0x120,line; move.b #1,0xfffffa07.w; move.b #1,0xfffffa13.w;"
              "move #0x2300,sr; bra .;"
              "vbl: clr.w 0xffff8240.w; clr.b 0xfffffa1b.w; move.b #150,0xfffffa21.w;"
              "move.b #8,0xfffffa1b.w; rte; line: move.w #0x700,0xffff8240.w; rte");
    assert_int_equal(frame.lines[149].shifter.palette[0], 0);
    assert_int_equal(frame.lines[150].shifter.palette[0], 0x700);
}

static void the_video_counter_runs_along_a_line(void **state)
{
    (void)state;
    run(STF, 1, ALONE "1: move.b 0xffff8209.w,d1; beq.s 1b; move.b 0xffff8209.w,d2");
    assert_in_range(d(1), 2, 12);
    assert_int_equal(d(2) - d(1), 10); /* 20 cycles */
}

static int64_t marks[2];

static void mark_time(void *context, const st_access_t *access)
{
    (void)context;
    marks[access->value] = st.cpu.cycle;
}

static int64_t time_blit(const char *start)
{
    char *code = text_new(
        ALONE "lea 0xffff8a00.w,a0; move.l #-1,0x28(a0); move.w #-1,0x2c(a0);"
              "move.l #0x20002,0x2e(a0); move.l #0x40000,0x32(a0); move.l #0x500064,0x36(a0);"
              "move.w #15,0x3a(a0); lea 0x3c(a0),a0; clr.w 0x30000; %s; move.w #1,0x30000",
        start);
    run(STE, 0, code);
    free(code);
    computer_set_hooks(&st, &(st_hooks_t){.write = mark_time, .writes = {0x30000, 0x30002}});
    hold((st_input_t){0}, 1);
    assert_int_equal(st.memory.ram[0x40000 + 15999], 0xFF);
    assert_int_equal(st.memory.ram[0x40000 + 16000], 0);
    return marks[1] - marks[0];
}

static void the_blitter_shares_the_bus_unless_it_hogs(void **state)
{
    (void)state;
    assert_in_range(time_blit("move.b #0xc0,(a0)"), 32008, 32060);
    assert_in_range(time_blit("move.b #0x80,(a0); 1: bset #7,(a0); nop; bne 1b"), 36000, 37200);
    assert_in_range(time_blit("move.b #0x80,(a0); 1: btst #7,(a0); nop; bne 1b"), 72000, 75400);
}

static void sound_ends_each_pass_with_an_event(void **state)
{
    (void)state;
    run(STE, 51,
        ALONE
        "vector 0x134,tick; move.b #1,0xfffffa1f.w; move.b #8,0xfffffa19.w;"
        "move.b #0x20,0xfffffa07.w; move.b #0x20,0xfffffa13.w;"
        "move.w #0x7ff,0xffff8924.w; move.w #0x4e8,0xffff8922.w; move.w 0xffff8924.w,d5;"
        "1: tst.w 0xffff8922.w; bne 1b; move.w 0xffff8924.w,d6;"
        "move.b #1,0xffff8800.w; st 0xffff8802.w; move.b #1,0xffff8800.w; move.b 0xffff8800.w,d4;"
        "move.b #10,0xffff8911.w; move.b #0x82,0xffff8921.w; move.b #3,0xffff8901.w;"
        "move #0x2500,sr; bra .; tick: addq.l #1,d7; rte");
    assert_int_equal(d(7), 25033 * 51 / 50 / 2560);
    assert_int_not_equal(d(5), 0x7FF);
    assert_int_equal(d(6), 0x7FF);
    assert_int_equal(d(4), 15);
}

/* d7 collects the last four bytes from the keyboard processor. */
static void listen(const char *commands)
{
    char *code = text_new(
        ALONE "%s; 1: btst #0,0xfffffc00.w; beq 1b; lsl.l #8,d7; move.b 0xfffffc02.w,d7; bra 1b",
        commands);
    run(STE, 1, code);
    free(code);
}

static void input_comes_as_the_keyboard_processor_sends_it(void **state)
{
    (void)state;
    listen("");
    hold((st_input_t){.keys = {0x39}}, 2);
    hold((st_input_t){.joysticks = {0, ST_RIGHT}}, 2);
    assert_int_equal(d(7), 0x39B9FF08);
    hold((st_input_t){.joysticks = {0, ST_RIGHT | ST_FIRE}, .mouse_x = 3, .mouse_y = -1}, 1);
    assert_int_equal(d(7), 0x08F903FF);

    listen("move.b #0x12,0xfffffc02.w; move.b #0x14,0xfffffc02.w");
    hold((st_input_t){.joysticks = {ST_UP, ST_FIRE}, .mouse_x = 3}, 2);
    assert_int_equal((uint32_t)d(7), 0xFE01FF80);

    listen("move.b #0x80,0xfffffc02.w; move.b #1,0xfffffc02.w");
    hold((st_input_t){0}, 2);
    assert_int_equal(d(7), 0);
    hold((st_input_t){0}, 1);
    assert_int_equal(d(7), 0xF1);
}

static void the_joypad_answers_by_rows(void **state)
{
    (void)state;
    run(STE, 0,
        ALONE "1: move.w #0xfffe,0xffff9202.w; move.w 0xffff9202.w,d1; move.w 0xffff9200.w,d2;"
              "move.w #0xfffd,0xffff9202.w; move.w 0xffff9200.w,d3; bra 1b");
    hold((st_input_t){.joypad = ST_LEFT | ST_PAD_B | ST_PAD_PAUSE}, 1);
    assert_int_equal(d(1), 0xFBFF);
    assert_int_equal(d(2), 0xFFFE);
    assert_int_equal(d(3), 0xFFFD);
}

/* Each sector after the first is filled with its number. */
static void boot(const char *code)
{
    enum { SECTORS = 720 };
    static uint8_t image[SECTORS][ST_SECTOR_SIZE];
    char *source = text_new(".include \"prelude.s\"\n%s\nbra .\n.org 512\n", code);
    assemble_as_is("boot", source);
    free(source);
    uint8_t *sector = file_read("boot", ST_SECTOR_SIZE, &(size_t){0}, &(problem_t){0});
    unsigned rest = 0x1234;
    for (int i = 0; i < ST_SECTOR_SIZE; i += 2)
        rest -= (unsigned)(sector[i] << 8 | sector[i + 1]);
    for (int i = 1; i < SECTORS; i++)
        memset(image[i], i, ST_SECTOR_SIZE);
    memcpy(image[0], sector, ST_SECTOR_SIZE);
    image[0][510] = (uint8_t)(rest >> 8);
    image[0][511] = (uint8_t)rest;
    free(sector);
    write_file("own.st", image, sizeof image);
    switch_on("own.st", STF);
    hold((st_input_t){0}, 5);
}

static void a_boot_sector_loads_through_tos_or_by_itself(void **state)
{
    (void)state;
    boot("xbios #8, #0x40000, #0, w, #0, w, #3, w, #2, w, #0, w, #1; move.b 0x40000,d1;"
         "move.b #0x55,0x40000; xbios #9, #0x40000, #0, w, #0, w, #5, w, #4, w, #0, w, #1;"
         "lea 0xffff8604.w,a0; move.w #0x86,2(a0); move.w #4,(a0); move.w #0x80,2(a0); move.w "
         "#0x13,(a0);"
         "1: btst #5,0xfffffa01.w; bne 1b;"
         "clr.b 9(a0); clr.b 7(a0); move.b #5,5(a0); move.w #0x90,2(a0); move.w #1,(a0);"
         "move.w #0x84,2(a0); move.w #5,(a0); move.w #0x80,2(a0); move.w #0x80,(a0);"
         "1: btst #5,0xfffffa01.w; bne 1b; move.w (a0),d3; move.w 0x50000,d2");
    assert_int_equal(d(1), 2 * 9 + 2);
    assert_int_equal(d(2), 0x5500 | (2 * 9 + 2));
    assert_int_equal(d(3) & 0x1D, 0);
    assert_int_equal(software.floppy.image[(4 * 9 + 4) * ST_SECTOR_SIZE], 4 * 9 + 4);
    boot("rts");
    expect_outcome("it quit in frame 1");
}

static void what_is_not_modelled_is_named(void **state)
{
    (void)state;
    run(STF, 5, ALONE "1: clr.b 0xffff820a.w; move.b #2,0xffff820a.w; bra 1b");
    expect_outcome("it needs opened borders");
    run(STF, 5, ALONE "clr.b 0xffff820a.w; move.b #2,0xffff820a.w");
    expect_outcome("still running");
    run(STF, 5, ALONE "move.b #2,0xffff8260.w");
    expect_outcome("a monochrome monitor");
    run(STF, 24,
        ALONE "1: move.b #2,0xffff8260.w; move.w #14000,d0; 2: dbra d0,2b;"
              "clr.b 0xffff8260.w; move.w #54000,d0; 3: dbra d0,3b; bra 1b");
    expect_outcome("still running");
    run(STF, 1, ALONE "move.b #0x20,0xfffffc02.w");
    expect_outcome("the keyboard processor's own memory");
    run(STF, 1, ALONE "move.w #0x80,0xffff8606.w; move.w #0xe0,0xffff8604.w");
    expect_outcome("the floppy controller's command $E0");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_vectors_draw_their_pictures),
        cmocka_unit_test(only_an_ste_answers_at_its_own_registers),
        cmocka_unit_test(timers_keep_their_rates),
        cmocka_unit_test(a_channel_in_service_holds_back_its_next_interrupt),
        cmocka_unit_test(timer_b_splits_the_palette_at_its_line),
        cmocka_unit_test(the_video_counter_runs_along_a_line),
        cmocka_unit_test(the_blitter_shares_the_bus_unless_it_hogs),
        cmocka_unit_test(sound_ends_each_pass_with_an_event),
        cmocka_unit_test(input_comes_as_the_keyboard_processor_sends_it),
        cmocka_unit_test(the_joypad_answers_by_rows),
        cmocka_unit_test(a_boot_sector_loads_through_tos_or_by_itself),
        cmocka_unit_test(what_is_not_modelled_is_named),
    };
    return can_assemble() ? cmocka_run_group_tests(tests, NULL, clean_up) : EXIT_SKIPPED;
}
