/* What the cartridge mode5_ports, in tests/sega/console, does not reach. */
#include "tests/sega/vdp/bench.h"

static void enter_mode5(int mode0, int mode1)
{
    set_up("pbc", false);
    set_register(REG_MODE0, MODE0_MODE4 | mode0);
    set_register(REG_MODE1, MODE1_MODE5 | mode1);
    set_register(15, 1);
}

static void colours_land_on_every_other_address(void **state)
{
    (void)state;
    enter_mode5(0, 0);
    command(CODE_CRAM, 62);
    for (int i = 0; i < 3; i++)
        vdp_write_data(&vdp, i ? 0xFF : 0xA6, 0);
    assert_true(vdp.cram[31] == 3 + (5 << 3) && vdp.cram[30] == 30 && vdp.cram[0] == 0);
}

static void a_third_byte_fetches_or_leaves_mode_4s_memory(void **state)
{
    (void)state;
    enter_mode5(0, 0);
    vdp.vram[0x220] = 7;
    command(CODE_READ, 0x42);
    vdp_write_control(&vdp, 0, 0);
    assert_int_equal(vdp_read_data(&vdp, 0), 7);

    command(CODE_WRITE, 0x42);
    vdp_write_control(&vdp, 1, 0); /* $4042 */
    vdp_write_data(&vdp, 8, 0);
    command(CODE_WRITE, 0x42); /* still */
    vdp_write_data(&vdp, 8, 0);
    assert_int_equal(vdp.vram[0x220], 7);
    set_register(REG_MODE1, 0);
    set_register(REG_MODE1, MODE1_MODE5);
    command(CODE_WRITE, 0x42);
    vdp_write_data(&vdp, 9, 0);
    assert_int_equal(vdp.vram[0x220], 9);
}

static void only_the_acknowledge_clears_an_interrupt_frame_first(void **state)
{
    (void)state;
    enter_mode5(MODE0_LINE_IRQ, MODE1_FRAME_IRQ | MODE1_M3);
    vdp.line_counter = 10;
    run_to(0xF0);
    assert_false(flag_at(100, STATUS_FRAME));
    run_to(0xF1);
    assert_true(flag_at(100, STATUS_FRAME) && flag_at(120, STATUS_FRAME));
    vdp_acknowledge(&vdp);
    assert_true(!flag_at(140, STATUS_FRAME) && vdp_irq_at(&vdp, 140));
    vdp_acknowledge(&vdp);
    assert_false(vdp_irq_at(&vdp, 160));
}

static void with_the_display_off_the_picture_is_as_in_mode_4(void **state)
{
    (void)state;
    enter_mode5(0, 0);
    run_to(250);
    assert_true(frame.height == VDP_HEIGHT && frame.pixels[100][0] == 16 && vdp.events == 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(colours_land_on_every_other_address),
        cmocka_unit_test(a_third_byte_fetches_or_leaves_mode_4s_memory),
        cmocka_unit_test(only_the_acknowledge_clears_an_interrupt_frame_first),
        cmocka_unit_test(with_the_display_off_the_picture_is_as_in_mode_4),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
