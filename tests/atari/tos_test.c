/* The stand-in for TOS, as programs call it. */
#include <sys/stat.h>

#include "tests/atari/programs.h"

static void a_program_starts_as_under_tos(void **state)
{
    (void)state;
    run(STE, 1,
        "move sr,d1; move.l 4(sp),a0; lea start(pc),a1; sub.l 8(a0),a1; move.l a1,d2;"
        "move.l 4(a0),d3; sub.l sp,d3; gemdos #72, #2; move.l d0,d4;"
        "super; move.l 0x5a0.w,a0; 1: addq #8,a0; cmp.l #0x5f4d4348,-8(a0); bne 1b; move.l "
        "-4(a0),d5");
    assert_int_equal(d(1), 0x300);
    assert_int_equal(d(2), 0);
    assert_int_equal(d(3), 8);
    assert_int_equal(d(4), 0);
    assert_int_equal(d(5), 0x10000);
}

static void relocations_skip_long_gaps(void **state)
{
    (void)state;
    assemble_as_is("far.prg",
                   ".word 0x601a; .long 1010,0,0,0,0,0; .word 0;"
                   "t: move.l #400,d1; move.l far(pc),d2; bra .; .org 28+1002; far: .long 6, 0;"
                   ".long 2; .byte 1,1,1,238,0\n");
    switch_on("far.prg", STF);
    hold((st_input_t){0}, 1);
    assert_int_equal(d(1), st.tos.text + 400);
    assert_int_equal(d(2), st.tos.text + 6);
}

static void supervisor_calls_keep_the_stack_and_registers(void **state)
{
    (void)state;
    run(STF, 1,
        "move.l sp,d6; super; move.l d0,d1; gemdos #32, #1; move.l d0,d2; gemdos #32, d1; move "
        "sr,d3;"
        "moveq #5,d7; lea f(pc),a0; xbios #38, a0; sub.l sp,d6; bra .;"
        "f: moveq #9,d7; move.l 0x42e.w,d0; rts");
    assert_int_equal(d(2), -1);
    assert_int_equal(d(3) & M68K_SUPERVISOR, 0);
    assert_int_equal(d(0), ST_MEGABYTE);
    assert_int_equal(d(7), 5);
    assert_int_equal(d(6), 0);
    assert_false(st.cpu.reg.supervisor);
}

static void memory_is_given_out_and_taken_back(void **state)
{
    (void)state;
    run(STF, 1,
        "shrink; gemdos #72, #-1; move.l d0,d1; gemdos #72, #1001; move.l d0,d2; gemdos #72, #2; "
        "move.l d0,d3;"
        "gemdos #73, d2; gemdos #73, d2; move.l d0,d4; gemdos #73, d3; gemdos #72, #-1");
    assert_int_equal(d(3) - d(2), 1002);
    assert_int_equal(d(4), -40);
    assert_int_equal(d(0), d(1));
    assert_int_equal(d(2) + d(1), 0xF8000);
}

static void a_child_runs_and_gives_back_its_code_and_memory(void **state)
{
    (void)state;
    assemble("child.prg", "move.l 4(sp),a0; move.b 129(a0),d1; gemdos #76, w, d1");
    run(STF, 2,
        "shrink; gemdos #72, #-1; move.l d0,d1; text a1,\"CHILD.PRG\"; text a2,\"\\1*\";"
        "gemdos #75, w, #0, a1, a2, #0; move.l d0,d2; gemdos #72, #-1; sub.l d0,d1; add.w d1,d2; "
        "gemdos #76, w, d2");
    expect_outcome("it quit in frame 1, with code 42");
}

static void files_are_read_by_any_spelling(void **state)
{
    (void)state;
    mkdir("Level data", 0700);
    write_file("Level data/first-level.data", "0123456789", 10);
    run(STF, 1,
        "text a1,\"a:\\\\LEVEL DATA\\\\..\\\\level da\\\\.\\\\First-Level.dat\"; gemdos #61, a1, "
        "w, #0; move.l d0,d1;"
        "gemdos #66, #-4, w, d1, w, #2; move.l d0,d2; gemdos #63, w, d1, #100, #0x40000; move.l "
        "d0,d3;"
        "move.l 0x40000,d4; gemdos #62, w, d1; gemdos #62, w, d1; move.l d0,d5;"
        "text a1,\"LEVEL DA\"; gemdos #59, a1; gemdos #26, #0x50000; text a1,\"F*.*\"; gemdos #78, "
        "a1, w, #0;"
        "gemdos #79; move.l d0,d6; text a1,\"NONE.DAT\"; gemdos #61, a1, w, #0");
    assert_int_equal(d(1), 6);
    assert_int_equal(d(2), 6);
    assert_int_equal(d(3), 4);
    assert_int_equal(d(4), 0x36373839);
    assert_int_equal(d(5), -37);
    assert_string_equal((char *)st.memory.ram + 0x50000 + 30, "FIRST-LE.DAT");
    assert_int_equal(d(6), -49);
    assert_int_equal(d(0), -33);
    assert_string_equal(st.evidence.missing_file, "\\LEVEL DA\\NONE.DAT");
}

static void what_is_written_reads_back(void **state)
{
    (void)state;
    write_file("scores", "abcd", 4);
    run(STF, 1,
        "text a1,\"SCORES\"; text a2,\"OLD\"; gemdos #61, a1, w, #2; move.l d0,d1; gemdos #66, #3, "
        "w, d1, w, #0;"
        "gemdos #64, w, d1, #2, a2; gemdos #62, w, d1; gemdos #86, w, #0, a1, a2;"
        "gemdos #61, a1, w, #0; move.l d0,d2; gemdos #61, a2, w, #0; gemdos #63, w, d0, #9, "
        "#0x40000; move.l d0,d3;"
        "gemdos #60, a1, w, #0; gemdos #63, w, d0, #9, #0x40000");
    assert_int_equal(d(2), -33);
    assert_int_equal(d(3), 5);
    assert_string_equal((char *)st.memory.ram + 0x40000, "abcOL");
    assert_int_equal(d(0), 0);
}

static void a_name_that_is_deleted_or_given_is_no_missing_file(void **state)
{
    (void)state;
    write_file("before", "abcd", 4);
    run(STF, 1,
        "text a1,\"BEFORE\"; text a2,\"AFTER\"; gemdos #65, a2; move.l d0,d1;"
        "gemdos #86, w, #0, a1, a2; gemdos #61, a2, w, #0");
    assert_int_equal(d(1), -33);
    assert_int_equal(d(0), 6);
    assert_string_equal(st.evidence.missing_file, "");
}

static void the_vbl_and_timer_call_the_program(void **state)
{
    (void)state;
    run(STF, 51,
        "super; vector 0x4d2,vbl; vector 0x400,timer; moveq #3,d7; 1: xbios #37; addq.l #1,d6; "
        "move.l 0x4ba.w,d5; bra 1b;"
        "vbl: moveq #0,d7; addq.b #1,0x600.w; rts; timer: addq.b #1,0x601.w; rts");
    assert_in_range(d(6), 50, 51);
    assert_in_range(d(5), 199, 200);
    assert_int_equal(st.memory.ram[0x600], d(6));
    assert_int_equal(st.memory.ram[0x601], 50);
    assert_int_equal(d(7), 3);
}

static void keys_and_packets_reach_the_program(void **state)
{
    (void)state;
    run(STF, 3,
        "xbios #34; move.l d0,a1; lea joy(pc),a0; move.l a0,24(a1); gemdos #7; move.l d0,d1; bra .;"
        "joy: move.b 2(a0),0x600.w; rts");
    assert_true(st.waiting);
    hold((st_input_t){.keys = {0x2A, 0x1E}, .joysticks = {0, ST_DOWN}}, 2);
    assert_int_equal(d(1), 0x1E0041);
    assert_int_equal(st.memory.ram[0x600], ST_DOWN);
}

static void text_is_drawn_where_the_escapes_say(void **state)
{
    (void)state;
    run(STF, 2, "text a1,\"\\033Y\\\"#\\033b1T\"; gemdos #9, a1");
    uint8_t pixels[TWINBEAM_WIDTH];
    st_line_draw(&frame.lines[16], pixels);
    assert_memory_equal(pixels + 24, ((uint8_t[]){0, 1, 1, 1, 1, 1, 0, 0}), 8);
    assert_string_equal(st.tos.console.transcript, "T");
}

static void heavy_calls_take_time_and_let_interrupts_in(void **state)
{
    (void)state;
    run(STF, 10, "super; 1: gemdos #2, w, #10; addq.l #1,d7; move.l 0x466.w,d6; bra 1b");
    assert_in_range(d(7), 26, 100);
    assert_in_range(d(6), 8, 10);
}

static void line_a_and_the_vdi_give_what_games_use(void **state)
{
    (void)state;
    run(STF, 2,
        ".word 0xa000; move.l 8(a0),a2; move.l #1,(a2); move.w -12(a0),d1;"
        "move.l 4(a1),a1; move.l 76(a1),a1; move.b 'T'(a1),d2;"
        "lea intin(pc),a3; lea ptsin(pc),a4; lea contrl(pc),a5; movem.l a3-a4,-(sp); movem.l "
        "a3-a4,-(sp);"
        "move.l #0x40000,8(sp); move.l #0x40100,12(sp); move.l a5,-(sp); move.l d1,d3; move.l "
        "sp,d1;"
        "moveq #0x73,d0; trap #2; move.w #114,(a5); moveq #0x73,d0; trap #2; bra .;"
        "contrl: .word 100,0,0,11,0,0,0; intin: .word 1,1,1,1,1,1,1,1,1,3,2; ptsin: .word "
        "17,5,14,5");
    uint8_t pixels[TWINBEAM_WIDTH];
    expect_outcome("still running");
    assert_int_equal(d(3), 320);
    assert_int_equal(d(2), 0x7C);
    st_line_draw(&frame.lines[5], pixels);
    assert_memory_equal(pixels + 13, ((uint8_t[]){0, 2, 2, 2, 2, 0}), 6);
}

static void only_an_exception_that_reaches_tos_is_a_crash(void **state)
{
    (void)state;
    run(STF, 1, "moveq #0,d1; divu d1,d0; super; vector 0x10,on; illegal; on: moveq #1,d7");
    expect_outcome("still running");
    assert_int_equal(d(7), 1);
    run(STF, 1, "nop; bsr.s 1f; nop; 1: move.w 0x1001.w,d0");
    expect_outcome("it crashed in frame 1 at text+0x6, with an address error on $001001");
    assert_int_equal(st.outcome.site.caller, st.tos.text + 4);
    run(STF, 1, "gemdos #9, #0xf00000");
    expect_outcome("at text+0xc, with a bus error on $F00000");
    run(STF, 1, "super; move.l #1,sp; trap #0");
    expect_outcome("an unusable stack");
    run(STF, 1, "super; move.l 4.w,a0; jmp (a0)");
    expect_outcome("it reset the machine");
}

static void a_lacking_call_is_named_and_an_unknown_one_refused(void **state)
{
    (void)state;
    run(STF, 1, "gemdos #260; move.l d0,d1; xbios #88");
    assert_int_equal(d(1), -32);
    assert_int_equal(d(0), 88);
    run(STF, 1, "xbios #10");
    expect_outcome("at text+0x6, it needs the XBIOS call Flopfmt (10)");
    run(STF, 1, "nop; .word 0xa003");
    expect_outcome("at text+0x2, it needs the Line-A call $A003 (line)");
    run(STF, 1, "super; move.l 0x476.w,a0; jsr (a0)");
    expect_outcome("in a real TOS");
    run(STF, 1, "jmp 0xfc2346");
    expect_outcome("the code at $FC2346 in a real TOS");
}

static void mintelf_symbols_name_places(void **state)
{
    (void)state;
    char text[4096];
    text_format(text, sizeof text, "%s/tests/atari/mintelf.prg", getenv("SOURCE_DIR"));
    switch_on(text, STF);
    hold((st_input_t){0}, 2);
    expect_outcome("still running");
    st_describe_place(&software, &st, st.tos.text + 0x48, text, sizeof text);
    assert_string_equal(text, "twinbeam_tick+0x2 (text+0x48)");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_program_starts_as_under_tos),
        cmocka_unit_test(relocations_skip_long_gaps),
        cmocka_unit_test(supervisor_calls_keep_the_stack_and_registers),
        cmocka_unit_test(memory_is_given_out_and_taken_back),
        cmocka_unit_test(a_child_runs_and_gives_back_its_code_and_memory),
        cmocka_unit_test(files_are_read_by_any_spelling),
        cmocka_unit_test(what_is_written_reads_back),
        cmocka_unit_test(a_name_that_is_deleted_or_given_is_no_missing_file),
        cmocka_unit_test(the_vbl_and_timer_call_the_program),
        cmocka_unit_test(keys_and_packets_reach_the_program),
        cmocka_unit_test(text_is_drawn_where_the_escapes_say),
        cmocka_unit_test(heavy_calls_take_time_and_let_interrupts_in),
        cmocka_unit_test(line_a_and_the_vdi_give_what_games_use),
        cmocka_unit_test(only_an_exception_that_reaches_tos_is_a_crash),
        cmocka_unit_test(a_lacking_call_is_named_and_an_unknown_one_refused),
        cmocka_unit_test(mintelf_symbols_name_places),
    };
    return can_assemble() ? cmocka_run_group_tests(tests, NULL, clean_up) : EXIT_SKIPPED;
}
