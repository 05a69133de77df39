/* What a search relies on: snapshots, hooks, and that neither they nor any shortcut change a run.
 */
#include "harness/atari/computer/snapshot.h"
#include "harness/base/hash.h"
#include "models/common/rng.h"
#include "tests/atari/programs.h"

/* Each frame it waits in a loop, scatters writes by the keyboard, the timer and the beam, blits,
   and adds to a file. A raster interrupt runs meanwhile. */
static const char busy_game[] =
    "super; text a1,\"LOG\"; gemdos #60, a1, w, #0; move.l d0,d6; vector 0x120,line;"
    "move.b #37,0xfffffa21.w; move.b #8,0xfffffa1b.w; bset #0,0xfffffa07.w; bset #0,0xfffffa13.w;"
    "loop: move.l 0x466.w,d0; 1: bsr.w poll; beq 1b;"
    "add.b 0xfffffc02.w,d7; add.b 0xfffffa23.w,d7; add.b 0xffff8209.w,d7; mulu #40503,d7; swap d7;"
    "move.l d7,d1; and.l #0x7fffe,d1; add.l #0x78000,d1; move.l d1,a2; add.w d7,(a2);"
    "lea 0xffff8a00.w,a0; move.l d7,0x28(a0); move.l #0x20002,0x2e(a0); move.l a2,0x32(a0);"
    "move.l #0x20100,0x36(a0); move.w #10,0x3a(a0); move.b #0x80,0x3c(a0);"
    "gemdos #64, w, d6, #700, a2; bra loop;"
    "poll: cmp.l 0x466.w,d0; rts; line: add.w d7,0xffff8240.w; bclr #0,0xfffffa0f.w; rte";

static uint64_t hash_state(void)
{
    return hash_bytes(&st, offsetof(computer_t, memory)) ^
           hash_bytes(st.memory.blocks, sizeof st.memory.blocks);
}

static void play(uint64_t seed, int frames, st_frame_t *picture)
{
    rng_t rng = rng_stream(seed, 0);
    while (frames--)
        computer_run_frame(&st, &(st_input_t){.keys = {(uint8_t)rng_below(&rng, 8)}}, picture);
    expect_outcome("still running");
}

static st_access_t last;
static int accesses;

static void keep_access(void *context, const st_access_t *access)
{
    (void)context;
    last = *access;
    accesses++;
}

static void drawing_watching_and_skipping_change_nothing(void **state)
{
    (void)state;
    const st_hooks_t hooks[] = {
        {.runs_every_loop = true},
        {0},
        {.unwritten = keep_access,
         .read = keep_access,
         .write = keep_access,
         .reads = {0, ST_MEGABYTE},
         .writes = {0, ST_MEGABYTE}},
    };
    uint64_t plain = 0;
    assemble("game.prg", busy_game);
    for (int i = 0; i < 6; i++) {
        switch_on("game.prg", STE);
        computer_set_hooks(&st, &hooks[i / 2]);
        play(1, 60, i % 2 ? &frame : NULL);
        plain = i ? plain : hash_state();
        assert_int_equal(hash_state(), plain);
    }
}

static void count_comparison(void *context, uint32_t a, uint32_t b, int size)
{
    (void)a, (void)b, (void)size;
    ++*(int *)context;
}

static void a_waiting_loop_is_skipped(void **state)
{
    (void)state;
    int counts[2] = {0};
    assemble("game.prg", busy_game);
    for (int plain = 0; plain < 2; plain++) {
        switch_on("game.prg", STE);
        computer_set_hooks(&st, &(st_hooks_t){&counts[plain], .compare = count_comparison,
                                              .runs_every_loop = plain});
        play(1, 20, NULL);
    }
    assert_in_range(counts[0], 1, counts[1] / 3);
}

static void any_snapshot_goes_on_as_the_run_did(void **state)
{
    (void)state;
    enum { COUNT = 12 };
    st_tracker_t tracker = {.st = &st};
    st_snapshot_t *snapshots[COUNT];
    uint64_t before[COUNT], after[COUNT];
    run(STE, 0, busy_game);
    for (int i = 0; i < COUNT; i++) {
        snapshots[i] = st_snapshot_take(&tracker);
        before[i] = hash_state();
        play((uint64_t)i, 5, NULL);
        after[i] = hash_state();
        if (i % 3 == 2) {
            st_snapshot_restore(&tracker, snapshots[i / 2]);
            play(99, 1, NULL);
        }
    }
    assert_in_range(tracker.bytes_taken, 1, COUNT * 150000);
    computer_power_on(&st, &(st_setup_t){.megabytes = 4}, &software.drive);
    for (int n = 0; n < COUNT; n++) {
        int i = n * 5 % COUNT;
        st_snapshot_restore(&tracker, snapshots[i]);
        st_snapshot_free(snapshots[i]);
        assert_int_equal(hash_state(), before[i]);
        play((uint64_t)i, 5, NULL);
        assert_int_equal(hash_state(), after[i]);
    }
    st_tracker_close(&tracker);
}

static void expect_access(st_agent_t agent, uint32_t address, uint32_t pc, uint32_t caller)
{
    assert_int_equal(last.agent, agent);
    assert_int_equal(last.address, address);
    assert_int_equal(last.site.pc, st.tos.text + pc);
    assert_int_equal(last.site.caller, st.tos.text + caller);
}

static void watch(const char *code, st_hooks_t hooks)
{
    run(STE, 0, code);
    computer_set_hooks(&st, &hooks);
    accesses = 0;
    hold((st_input_t){0}, 2);
}

#define CALLED(code) "super; bsr.w f; bra .; .org 28+0x100; f:" code
enum { ROUTINE = 0x100, AFTER_CALL = 20 };

static void a_write_names_its_routine_and_caller(void **state)
{
    (void)state;
    st_hooks_t hooks = {.write = keep_access, .writes = {0x40002, 0x40004}};
    watch(CALLED("move.l #0x11112222,0x40000"), hooks);
    assert_int_equal(accesses, 1);
    assert_int_equal(last.value, 0x2222);
    expect_access(ST_BY_CPU, 0x40002, ROUTINE, AFTER_CALL);

    watch(CALLED("lea 0xffff8a00.w,a0; move.l #0x20002,0x2e(a0); move.l #0x3f000,0x32(a0);"
                 "move.l #0x10000001,0x36(a0); move.b #0x80,0x3c(a0); rts"),
          hooks);
    expect_access(ST_BY_BLITTER, 0x40002, ROUTINE + 28, AFTER_CALL);

    watch(CALLED("gemdos #71, #0x40003"), hooks);
    expect_access(ST_BY_TOS, 0x40003, ROUTINE + 12, AFTER_CALL);
}

static void only_unwritten_bytes_are_junk(void **state)
{
    (void)state;
    st_hooks_t hooks = {.unwritten = keep_access};
    watch(CALLED("clr.l 0x40000; movem.l 0x40000,d0; st 0x40004; tst.b 0x40004"), hooks);
    assert_int_equal(accesses, 0);
    watch(CALLED("st 0x40004; move.w 0x40004,d1"), hooks);
    expect_access(ST_BY_CPU, 0x40004, ROUTINE + 6, AFTER_CALL);
    st_memory_scramble(&st.memory, (st_range_t){0, st.memory.size}, 7);
    assert_int_equal(st.memory.ram[0x40004], 0xFF);
    assert_memory_not_equal(st.memory.ram + 0x40005, "\0\0\0\0", 4);
    watch("xbios #5, #-1, #0x40000, w, #-1", hooks);
    assert_int_equal(last.agent, ST_BY_SHIFTER);

    /* Without the header's flag for fast loading, TOS clears all free RAM. */
    assemble_as_is(
        "clean.prg",
        ".word 0x601a; .long 18,0,0,0,0,0; .word 1;"
        "lea 0xb200,a0; 1: or.l (a0)+,d1; cmp.l sp,a0; bcs.s 1b; moveq #1,d2; bra.s .; nop\n");
    switch_on("clean.prg", STF);
    st_memory_scramble(&st.memory, (st_range_t){0, st.memory.size}, 7);
    computer_set_hooks(&st, &hooks);
    accesses = 0;
    hold((st_input_t){0}, 80);
    assert_int_equal(d(2), 1);
    assert_int_equal(d(1), 0);
    assert_int_equal(accesses, 0);
}

static void a_new_branch_is_new_coverage(void **state)
{
    (void)state;
    static uint8_t edges[M68K_EDGES], before[M68K_EDGES];
    watch("super; move #0x2700,sr; 1: cmp.b #0x39,0xfffffc02.w; bne 1b",
          (st_hooks_t){.edges = edges});
    memcpy(before, edges, sizeof edges);
    hold((st_input_t){0}, 2);
    assert_memory_equal(edges, before, sizeof edges);
    hold((st_input_t){.keys = {0x39}}, 1);
    assert_memory_not_equal(edges, before, sizeof edges);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(drawing_watching_and_skipping_change_nothing),
        cmocka_unit_test(a_waiting_loop_is_skipped),
        cmocka_unit_test(any_snapshot_goes_on_as_the_run_did),
        cmocka_unit_test(a_write_names_its_routine_and_caller),
        cmocka_unit_test(only_unwritten_bytes_are_junk),
        cmocka_unit_test(a_new_branch_is_new_coverage),
    };
    return can_assemble() ? cmocka_run_group_tests(tests, NULL, clean_up) : EXIT_SKIPPED;
}
