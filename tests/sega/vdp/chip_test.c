/* What the test cartridges in tests/sega/console do not reach: events within a line, PAL, leftovers
   and the SMS1's masks. The expected values are those of the sources in docs/hardware.md. */
#include "tests/sega/vdp/bench.h"

#include "models/common/rng.h"
#include "models/common/util.h"

static void v_counter_jumps_once(void **state)
{
    (void)state;
    static const struct {
        bool pal;
        int mode1, last_line, last, next, frame_flag_line;
    } modes[] = {
        {false, 0, 0xDA, 0xDA, 0xD5, 0xC1},        {false, MODE1_M1, 0xEA, 0xEA, 0xE5, 0xE1},
        {true, 0, 0xF2, 0xF2, 0xBA, 0xC1},         {true, MODE1_M1, 0x102, 0x02, 0xCA, 0xE1},
        {true, MODE1_M3, 0x10A, 0x0A, 0xD2, 0xF1},
    };
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        set_up("sms2", modes[i].pal);
        set_register(REG_MODE1, MODE1_DISPLAY | modes[i].mode1);
        run_to(modes[i].frame_flag_line - 1);
        assert_false(flag_at(LINE_END, STATUS_FRAME));
        assert_int_equal(frame.height, modes[i].frame_flag_line - 1);
        run_to(modes[i].frame_flag_line);
        assert_true(flag_at(0, STATUS_FRAME));
        run_to(modes[i].last_line);
        assert_int_equal(vdp_v_counter(&vdp), modes[i].last);
        run_to(modes[i].last_line + 1);
        assert_int_equal(vdp_v_counter(&vdp), modes[i].next);
        run_to(vdp_lines_per_frame(&vdp) - 1);
        assert_int_equal(vdp_v_counter(&vdp), 0xFF);
    }
}

static void h_counter_skips_from_93_to_e9(void **state)
{
    (void)state;
    set_up("sms2", false);
    vdp_latch_h_counter(&vdp, 0);
    assert_int_equal(vdp.h_counter, 0xF4);
    int values = 1;
    for (int cycle = 1; cycle < VDP_CYCLES_PER_LINE; cycle++) {
        uint8_t before = vdp.h_counter;
        vdp_latch_h_counter(&vdp, cycle);
        if (vdp.h_counter != before) {
            assert_int_equal(vdp.h_counter, before == 0x93 ? 0xE9 : (uint8_t)(before + 1));
            values++;
        }
    }
    assert_int_equal(values, 171);
}

static void start_line_with_overlap_at(const char *machine, int x)
{
    set_up(machine, false);
    put_sprite(0, x, 50);
    put_sprite(1, x, 50);
    run_to(50);
}

static void collision_rises_with_the_beam_or_the_line(void **state)
{
    (void)state;
    start_line_with_overlap_at("sms2", 100); /* dots 135 to 142 */
    assert_false(flag_at(89, STATUS_COLLISION));
    assert_true(flag_at(90, STATUS_COLLISION));
    assert_true(flag_at(120, STATUS_COLLISION));
    assert_false(flag_at(LINE_END, STATUS_COLLISION));

    start_line_with_overlap_at("pbc", 100); /* dot 9 */
    assert_false(flag_at(5, STATUS_COLLISION));
    assert_true(flag_at(6, STATUS_COLLISION));
    assert_false(flag_at(LINE_END, STATUS_COLLISION));
}

static void leave_sprite_under_mask(const char *machine)
{
    set_up(machine, false);
    set_register(REG_MODE0, MODE0_USUAL | MODE0_MASK);
    put_sprite(0, 6, 50);
    run_to(100);
    vdp.vram[SPRITE_TABLE] = SPRITE_TERMINATOR;
}

static void leftovers_show_for_one_line_when_the_mask_lifts(void **state)
{
    (void)state;
    static const uint8_t ghost[10] = {0, 0, 0, 0, 0, 0, 17, 17, 0, 0}, nothing[10] = {0};
    for (int genesis = 0; genesis < 2; genesis++) {
        leave_sprite_under_mask(genesis ? "pbc" : "sms2");
        set_register(REG_MODE0, MODE0_USUAL);
        run_to(102);
        assert_memory_equal(frame.pixels[101], genesis ? ghost : nothing, sizeof ghost);
        assert_memory_equal(frame.pixels[102], nothing, sizeof nothing);
    }

    leave_sprite_under_mask("pbc");
    run_to(200);
    set_register(REG_MODE0, MODE0_USUAL);
    run_to(0);
    assert_memory_equal(frame.pixels[0], nothing, sizeof nothing);
}

static void line_192_is_emptied_only_with_the_display_on(void **state)
{
    (void)state;
    for (int blanked = 0; blanked < 2; blanked++) {
        set_up("pbc", false);
        put_sprite(0, 40, 190);
        run_to(200);
        set_register(REG_MODE1, blanked ? 0 : MODE1_DISPLAY);
        run_to(VDP_LINES_NTSC - 1);
        set_register(REG_MODE1, MODE1_DISPLAY);
        run_to(1);
        assert_int_equal(frame.pixels[0][40], blanked ? 17 : 0);
        assert_int_equal(frame.pixels[1][40], 0);
    }
}

static void put_nine_sprites(int first_number)
{
    for (int number = 0; number < first_number + 9; number++)
        put_sprite(number, 16 * (number % 16), number < first_number ? 200 : 50);
}

static void frame_flag_holds_off_overflow(void **state)
{
    (void)state;
    set_up("sms2", false);
    run_to(200);
    put_nine_sprites(0);
    run_to(52);
    assert_int_equal(vdp_read_status(&vdp, 0) & ~STATUS_LOW_BITS, STATUS_FRAME);
    run_to(53);
    assert_int_equal(vdp_read_status(&vdp, 0) & ~STATUS_LOW_BITS, STATUS_OVERFLOW);
}

static void low_status_bits_differ_by_machine(void **state)
{
    (void)state;
    set_up("pbc", true);
    run_to(10);
    assert_int_equal(vdp_read_status(&vdp, 15), 0x05);
    assert_int_equal(vdp_read_status(&vdp, 16), 0x01);
    assert_int_equal(vdp_read_status(&vdp, 206), 0x05);
    run_to(VDP_HEIGHT);
    assert_int_equal(vdp_read_status(&vdp, 0), 0x05);
    assert_int_equal(vdp_read_status(&vdp, 100), 0x09);

    static const int ninth_and_bits[][2] = {{8, 4}, {9, 5}, {13, 7}, {15, 7}, {40, 20}};
    for (size_t i = 0; i < COUNT_OF(ninth_and_bits); i++) {
        set_up("sms1", false);
        put_nine_sprites(ninth_and_bits[i][0] - 8);
        run_to(60);
        assert_int_equal(vdp_read_status(&vdp, 0) & STATUS_LOW_BITS, ninth_and_bits[i][1]);
    }
}

/* Tile $1A2 is solid colour 15, in the top left cell. */
static uint8_t pixel_with_register(const char *machine, int number, int value, int y)
{
    set_up(machine, false);
    memset(&vdp.vram[0x1A2 * VDP_TILE_SIZE], 0xFF, VDP_TILE_SIZE);
    vdp.vram[NAME_TABLE] = 0xA2;
    vdp.vram[NAME_TABLE + 1] = 0x01;
    set_register(number, value);
    run_to(VDP_HEIGHT);
    return frame.pixels[y][0];
}

static void sms1_masks_addresses(void **state)
{
    (void)state;
    assert_int_equal(pixel_with_register("sms1", REG_NAME_TABLE, 0xFE, 128), 15);
    assert_int_equal(pixel_with_register("sms2", REG_NAME_TABLE, 0xFE, 128), 0);
    assert_int_equal(pixel_with_register("sms1", REG_LOW_PLANE_MASK, 0x01, 0), 13);
    assert_int_equal(pixel_with_register("sms1", REG_HIGH_PLANE_MASK, 0x03, 0), 3);
    assert_int_equal(pixel_with_register("pbc", REG_HIGH_PLANE_MASK, 0x03, 0), 15);

    set_up("sms1", false);
    put_sprite(0, 200, 51);
    vdp.vram[SPRITE_TABLE + 1] = 0x80 | SOLID_TILE;
    vdp.vram[SPRITE_TABLE + 2] = SPRITE_TERMINATOR;
    set_register(REG_SPRITE_TABLE, 0xFE);
    set_register(REG_SPRITE_TILES, 0xF9);
    run_to(VDP_HEIGHT);
    assert_int_equal(frame.pixels[51][50], 17); /* its Y has become its X */
    assert_int_equal(frame.pixels[51][200], 0);
}

static void draw_gap(const char *machine)
{
    set_up(machine, false);
    vdp.vram[SPRITE_TABLE + 12] = 0x04;
    vdp.vram[SPRITE_TABLE + 15] = 0xC1;
    vdp.vram[NAME_TABLE + 2 * 31 + 1] = (NAME_PALETTE | NAME_FLIP_X) >> 8;
    vdp.vram[3 * TILE_ROW_SIZE + 1] = NAME_PALETTE >> 8;
    set_register(REG_SCROLL_X, 3);
    run_to(VDP_HEIGHT);
}

static void gap_shows_the_sprite_table(void **state)
{
    (void)state;
    static const uint8_t plain[] = {1, 0, 8}, flipped[] = {16, 24, 24}, recoloured[] = {17, 16, 24};
    draw_gap("pbc");
    assert_memory_equal(frame.pixels[0], plain, 3);
    assert_memory_equal(frame.pixels[8], flipped, 3);
    assert_memory_equal(frame.pixels[9], plain, 3);
    draw_gap("sms1");
    assert_memory_equal(frame.pixels[8], plain, 3);
    assert_memory_equal(frame.pixels[12], recoloured, 3);
    draw_gap("sms2");
    assert_memory_equal(frame.pixels[8], "\0\0\0", 3);
}

static void gap_can_cover_sprites_on_the_sms1(void **state)
{
    (void)state;
    for (int priority = 0; priority < 2; priority++) {
        set_up("sms1", false);
        put_sprite(0, 0, 50);
        vdp.vram[SPRITE_TABLE + 15] = 0xFF;
        vdp.vram[SOLID_TILE * VDP_TILE_SIZE + 1] = priority ? NAME_PRIORITY >> 8 : 0;
        set_register(REG_SCROLL_X, 3);
        run_to(VDP_HEIGHT);
        assert_int_equal(frame.pixels[50][0], priority ? 8 : 17);
    }
}

static void the_line_interrupt_comes_one_cycle_into_its_line(void **state)
{
    (void)state;
    set_up("sms2", false);
    set_register(REG_MODE0, MODE0_USUAL | MODE0_LINE_IRQ);
    set_register(REG_LINE_COUNTER, 0);
    run_to(200);
    vdp_read_status(&vdp, 100);
    run_to(0);
    assert_true(!vdp_irq_at(&vdp, 0) && vdp_irq_at(&vdp, 1));
    run_to(1);
    assert_true(vdp_irq_at(&vdp, 0)); /* that of line 0 */
    vdp_read_status(&vdp, 0);
    assert_true(!vdp_irq_at(&vdp, 0) && vdp_irq_at(&vdp, 1));
    vdp_read_status(&vdp, 1);
    assert_false(vdp_irq_at(&vdp, 1));
}

static void undrawn_modes_are_events(void **state)
{
    (void)state;
    set_up("pbc", false);
    set_register(REG_MODE1, MODE1_DISPLAY | MODE1_MODE5);
    assert_int_equal(vdp.events, 0);
    run_to(0);
    assert_int_equal(vdp.events, QUIRK_BIT(QUIRK_MODE5));

    set_up("sms2", false);
    run_to(200);
    set_register(REG_MODE0, 0);
    run_to(VDP_LINES_NTSC - 1);
    assert_int_equal(vdp.events, 0);
    run_to(0);
    assert_int_equal(vdp.events, QUIRK_BIT(QUIRK_TMS_MODES));
}

static void enabling_fires_a_waiting_interrupt(void **state)
{
    (void)state;
    set_up("sms2", false);
    run_to(200);
    assert_false(vdp_irq(&vdp));
    set_register(REG_MODE1, MODE1_DISPLAY | MODE1_FRAME_IRQ);
    assert_true(vdp_irq(&vdp));
    vdp_read_status(&vdp, 100);
    assert_false(vdp_irq(&vdp));
}

/* Or a ROM's two sides could never share a run. */
static void ordinary_use_consults_nothing_that_differs(void **state)
{
    (void)state;
    set_up("sms2", false);
    set_register(REG_MODE0, MODE0_USUAL | MODE0_MASK);
    set_register(REG_SCROLL_X, 5);
    put_sprite(0, 100, 50);
    put_sprite(1, 104, 52);
    put_sprite(2, 100, 188);
    for (int round = 0; round < 3; round++) {
        run_to(VDP_HEIGHT + 1);
        assert_true(flag_at(30, STATUS_COLLISION));
        command(CODE_WRITE, 0x1234);
        for (int i = 1; i <= 10; i++)
            vdp_write_data(&vdp, (uint8_t)i, 40 + 16 * i);
        command(CODE_READ, 0x1235);
        assert_int_equal(vdp_read_data(&vdp, LINE_END), 2);
    }
    quirk_set_t sides[2];
    sega_machine_pair_quirks((sega_machine_t[]){{.model = MACHINE_SMS2}, {.model = MACHINE_PBC}}, 0,
                             sides);
    assert_int_equal(vdp.quirks.consulted & (sides[0] ^ sides[1]), 0);
}

/* One write through the ports: to tiles 0 to 3, the name table, the first sprite or a register. */
static void change_the_picture(rng_t *rng)
{
    static const int registers[] = {REG_SCROLL_X, REG_SCROLL_Y, REG_BACKDROP};
    const int kind = (int)rng_below(rng, 5), value = (int)rng_below(rng, 256);
    const int place = (int)rng_below(rng, 28 * NAME_ROW_SIZE);
    if (kind == 0) {
        set_register(registers[place % 3], value);
    } else if (kind == 1) {
        set_register(REG_MODE0, MODE0_USUAL | (value & (MODE0_MASK | MODE0_LOCK_RIGHT)));
    } else if (kind == 2) {
        command(CODE_WRITE, place % (4 * VDP_TILE_SIZE));
        vdp_write_data(&vdp, (uint8_t)value, 0);
    } else if (kind == 3) {
        command(CODE_WRITE, NAME_TABLE + place);
        vdp_write_data(&vdp, (uint8_t)(value & (place % 2 ? 0x1E : 3)), 0);
    } else {
        command(CODE_WRITE, SPRITE_TABLE + (place % 2 ? SPRITE_TABLE_PAIRS : 0));
        vdp_write_data(&vdp, (uint8_t)value, 0);
    }
}

/* The unwritten entries alone hold colour 1, so the picture tells which lines show one. */
static void an_unwritten_colour_is_reported_on_the_lines_that_show_it(void **state)
{
    (void)state;
    int lines[2] = {0};
    for (uint64_t seed = 0; seed < 40; seed++) {
        rng_t rng = rng_stream(5, seed);
        set_up(seed % 2 ? "pbc" : "sms2", false);
        put_sprite(0, 100, 50);
        vdp.unwritten.watch = UNWRITTEN_COLOUR;
        vdp.unwritten.cram = (uint32_t)rng_next(&rng) & (seed % 8 ? ~1U : ~0U);
        for (int entry = 0; entry < VDP_CRAM_SIZE; entry++)
            vdp.cram[entry] = vdp.unwritten.cram >> entry & 1;
        for (int i = 0; i < 8 * VDP_LINES_NTSC; i++) {
            if (rng_one_in(&rng, 50))
                change_the_picture(&rng);
            vdp.unwritten.used = 0;
            vdp_start_line(&vdp, &frame);
            if (vdp.line >= VDP_HEIGHT)
                continue;
            const bool shows = memchr(frame.pixels[vdp.line], 1, VDP_WIDTH);
            assert_int_equal(vdp.unwritten.used, shows ? UNWRITTEN_COLOUR : 0);
            lines[shows]++;
        }
    }
    assert_true(lines[0] > 100 && lines[1] > 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(v_counter_jumps_once),
        cmocka_unit_test(h_counter_skips_from_93_to_e9),
        cmocka_unit_test(collision_rises_with_the_beam_or_the_line),
        cmocka_unit_test(leftovers_show_for_one_line_when_the_mask_lifts),
        cmocka_unit_test(line_192_is_emptied_only_with_the_display_on),
        cmocka_unit_test(frame_flag_holds_off_overflow),
        cmocka_unit_test(low_status_bits_differ_by_machine),
        cmocka_unit_test(sms1_masks_addresses),
        cmocka_unit_test(gap_shows_the_sprite_table),
        cmocka_unit_test(gap_can_cover_sprites_on_the_sms1),
        cmocka_unit_test(the_line_interrupt_comes_one_cycle_into_its_line),
        cmocka_unit_test(undrawn_modes_are_events),
        cmocka_unit_test(enabling_fires_a_waiting_interrupt),
        cmocka_unit_test(ordinary_use_consults_nothing_that_differs),
        cmocka_unit_test(an_unwritten_colour_is_reported_on_the_lines_that_show_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
