/* The console around the video chip, driven by a few bytes of machine code in each test. */
#include "models/sega/console.h"
#include "tests/unit.h"

#include <string.h>

enum { BANKS = 8, MARK = 0x3F00, FIRST_MARK = 0xB0, CODE = 0x100 };

#define WORD(value) ((value)&0xFF), ((value) >> 8)
#define LD_A(value) 0x3E, (value)
#define LOAD(address) 0x3A, WORD(address)
#define STORE(address) 0x32, WORD(address)
#define IN(port) 0xDB, (port)
#define OUT(port) 0xD3, (port)
#define JP(address) 0xC3, WORD(address)
#define SPIN 0x18, 0xFE
#define PROGRAM(...) load((const uint8_t[]){__VA_ARGS__}, sizeof(const uint8_t[]){__VA_ARGS__})

static uint8_t rom[BANKS * CARTRIDGE_BANK_SIZE];
static console_t console;

/* Each bank holds its number at MARK. Pause counts in B. */
static void load(const uint8_t *code, size_t size)
{
    memset(rom, 0, sizeof rom);
    for (int bank = 0; bank < BANKS; bank++)
        rom[bank * CARTRIDGE_BANK_SIZE + MARK] = (uint8_t)(FIRST_MARK + bank);
    memcpy(rom, (const uint8_t[]){JP(CODE)}, 3);
    memcpy(rom + 0x66, (const uint8_t[]){0x04, 0xED, 0x45}, 3);
    memcpy(rom + CODE, code, size);
}

static void power_on(machine_model_t model, mapper_t mapper, const console_contents_t *contents)
{
    console_power_on(&console, (cartridge_t){rom, sizeof rom, mapper},
                     sega_machine_quirks((sega_machine_t){.model = model}), false, contents);
    console.vdp.quirks.consulted = 0;
}

static void run_frame(machine_model_t model, mapper_t mapper)
{
    power_on(model, mapper, NULL);
    console_run_frame(&console, NULL, NULL);
}

static void each_button_has_its_line(void **state)
{
    (void)state;
    PROGRAM(IN(0xDC), STORE(0xC000), IN(0xDD), STORE(0xC001), JP(CODE));
    power_on(MACHINE_SMS2, MAPPER_SEGA, NULL);
    for (int button = 0; button < 12; button++) {
        console_hold_buttons(&console, (buttons_t)(1 << button));
        console_run_frame(&console, NULL, NULL);
        assert_int_equal(console.cells[1] << 8 | console.cells[0], 0xFFFF ^ 1 << button);
    }
}

static void pause_interrupts_once_a_press(void **state)
{
    (void)state;
    static const buttons_t HELD[] = {0, BUTTON_PAUSE, BUTTON_PAUSE, 0, BUTTON_PAUSE};
    static const int PRESSES[] = {0, 1, 1, 1, 2};
    PROGRAM(SPIN);
    power_on(MACHINE_PBC, MAPPER_SEGA, NULL);
    for (int frame = 0; frame < 5; frame++) {
        console_hold_buttons(&console, HELD[frame]);
        console_run_frame(&console, NULL, NULL);
        assert_int_equal(console.cpu.reg[Z80_B], PRESSES[frame]);
    }
}

static void a_frame_lasts_262_or_313_lines(void **state)
{
    (void)state;
    PROGRAM(0x23, JP(CODE)); /* INC HL, in 16 T-states a round after the first 10 */
    for (int pal = 0; pal < 2; pal++) {
        console_power_on(&console, (cartridge_t){rom, sizeof rom, MAPPER_SEGA}, QUIRKS_OF_POWER_ON,
                         pal, NULL);
        console_run_frame(&console, NULL, NULL);
        assert_int_equal(z80_pair(&console.cpu, Z80_HL), ((pal ? 313 : 262) * 228 - 10 + 15) / 16);
    }
}

static void a_rising_th_pin_latches_the_h_counter(void **state)
{
    (void)state;
    /* The pin rises 46 T-states, or 69 dots, into the line. */
    PROGRAM(LD_A(0xDD), OUT(0x3F), LD_A(0xFD), OUT(0x3F), IN(0x7F), SPIN);
    run_frame(MACHINE_SMS2, MAPPER_SEGA);
    assert_int_equal(console.cpu.reg[Z80_A], (489 + 69 - 512) / 2);
    run_frame(MACHINE_PBC, MAPPER_SEGA);
    assert_int_equal(console.cpu.reg[Z80_A], (493 + 69 - 512) / 2);
}

static void run_with(quirk_set_t switches, buttons_t held, const console_probe_t *probe)
{
    power_on(MACHINE_SMS2, MAPPER_SEGA, NULL);
    console.vdp.quirks.enabled |= switches;
    console_hold_buttons(&console, held);
    console_run_frame(&console, NULL, probe);
}

/* The read ends at that cycle of line 192. */
static uint8_t status_at(quirk_set_t switches, int cycle)
{
    PROGRAM(IN(0xBF), SPIN);
    power_on(MACHINE_SMS2, MAPPER_SEGA, NULL);
    console.vdp.quirks.enabled |= switches;
    console.cpu.pc = CODE;
    console.cpu.cycle = (1 + VDP_HEIGHT) * VDP_CYCLES_PER_LINE + cycle - 11;
    console_run_frame(&console, NULL, NULL);
    return console.cpu.reg[Z80_A] & STATUS_FRAME;
}

static void a_genesis_shows_the_frame_flag_one_cycle_early(void **state)
{
    (void)state;
    assert_false(status_at(0, 227));
    assert_true(status_at(0, 228));
    assert_false(status_at(QUIRK_BIT(QUIRK_COUNTER_TIMING), 226));
    assert_true(status_at(QUIRK_BIT(QUIRK_COUNTER_TIMING), 227));
    assert_int_equal(console.vdp.status, 0); /* and only once */
}

#define TH_LOW LD_A(0xDD), OUT(0x3F)
#define TH_HIGH LD_A(0xFF), OUT(0x3F)
#define KEEP_PAD(n) IN(0xDC), STORE(0xC000 + (n))
#define PULSE(n) TH_LOW, KEEP_PAD(n), TH_HIGH, KEEP_PAD((n) + 1)
#define WAIT_6656_CYCLES 0x10, 0xFE, 0x10, 0xFE

static void mega_drive_pads_follow_th(void **state)
{
    (void)state;
    const quirk_set_t three = QUIRK_BIT(QUIRK_GENESIS_PAD), six = QUIRK_BIT(QUIRK_SIX_BUTTON_PAD);
    PROGRAM(PULSE(0), PULSE(2), PULSE(4), PULSE(6), PULSE(8), WAIT_6656_CYCLES, PULSE(10),
            PULSE(12), PULSE(14), SPIN);
    run_with(six, BUTTON_UP | BUTTON_1, NULL);
    for (int i = 0; i < 16; i++)
        assert_int_equal(console.cells[i], 0xEE);
    run_with(three, BUTTON_UP | BUTTON_1, NULL);
    for (int i = 0; i < 16; i++)
        assert_int_equal(console.cells[i], i % 2 ? 0xEE : 0xF2);
    run_with(three | six, BUTTON_UP | BUTTON_1, NULL);
    assert_memory_equal(console.cells,
                        "\xF2\xEE\xF2\xEE\xF0\xEF\xFF\xEE\xF2\xEE\xF2\xEE\xF2\xEE\xF0\xEF", 16);
}

static void the_usual_region_check_does_not_ask_which_pad_it_is(void **state)
{
    (void)state;
    PROGRAM(LD_A(0xF5), OUT(0x3F), IN(0xDC), LD_A(0x55), OUT(0x3F), TH_HIGH, IN(0xDC), IN(0xDD),
            SPIN);
    run_with(0, BUTTONS_ALL & ~BUTTON_PAUSE, NULL);
    assert_false(console.vdp.quirks.consulted & QUIRK_BIT(QUIRK_GENESIS_PAD));
}

static void an_access_that_comes_too_soon_is_recorded(void **state)
{
    (void)state;
    /* The display goes on, and OTIR sends 256 bytes. */
    PROGRAM(LD_A(0xC0), OUT(0xBF), LD_A(0x81), OUT(0xBF), 0x0E, 0xBE, 0xED, 0xB3, SPIN);
    fast_accesses_t list = {0};
    run_with(0, 0, &(console_probe_t){.fast_accesses = &list});
    assert_int_equal(list.count, 0);
    run_with(QUIRK_BIT(QUIRK_LOST_WRITES), 0, &(console_probe_t){.fast_accesses = &list});
    const fast_access_t *access = list.entries;
    assert_true(list.count == 1 && access->instruction.offset == CODE + 10 && access->times > 20);
    assert_true(access->spacing == 21 && access->kind == ACCESS_OUT && access->port == 0xBE);
}

static void the_sega_mapper_has_two_banks_of_ram(void **state)
{
    (void)state;
    PROGRAM(LD_A(0x08), STORE(0xFFFC), STORE(0x8001), LD_A(0x0C), STORE(0xFFFC), STORE(0x8001),
            SPIN);
    run_frame(MACHINE_SMS2, MAPPER_SEGA);
    assert_int_equal(console.cells[CONSOLE_CARTRIDGE_CELLS + 1], 0x08);
    assert_int_equal(console.cells[CONSOLE_CARTRIDGE_CELLS + CARTRIDGE_BANK_SIZE + 1], 0x0C);
}

static void each_mapper_answers_to_its_own_registers(void **state)
{
    (void)state;
    PROGRAM(LD_A(5), STORE(0x8000), LD_A(6), STORE(0xFFFF), LOAD(0x8000 + MARK), SPIN);
    static const int BANK_SEEN[MAPPER_COUNT] = {
        [MAPPER_SEGA] = 6, [MAPPER_CODEMASTERS] = 5, [MAPPER_NONE] = 2};
    for (int mapper = 0; mapper < MAPPER_COUNT; mapper++) {
        run_frame(MACHINE_SMS2, (mapper_t)mapper);
        assert_int_equal(console.cpu.reg[Z80_A], FIRST_MARK + BANK_SEEN[mapper]);
        assert_int_equal(console_locate(&console, 0x8000).bank, BANK_SEEN[mapper]);
    }
}

static void codemasters_ram_covers_half_a_slot(void **state)
{
    (void)state;
    PROGRAM(LD_A(0x83), STORE(0x4000), STORE(0xA002), STORE(0x9FFF), SPIN);
    run_frame(MACHINE_SMS2, MAPPER_CODEMASTERS);
    assert_int_equal(console_peek(&console, 0x4000 + MARK), FIRST_MARK + 3);
    assert_int_equal(console_peek(&console, 0xA002), 0x83);
    assert_int_equal(console_peek(&console, 0x9FFF), 0);
}

static void the_bios_replaces_what_the_converter_keeps(void **state)
{
    (void)state;
    static console_contents_t dirty;
    memset(&dirty, 0xF0, sizeof dirty);
    PROGRAM(SPIN);
    power_on(MACHINE_PBC, MAPPER_SEGA, &dirty);
    assert_true(console.cells[0] == 0xF0 && console.vdp.vram[9] == 0xF0 &&
                console.vdp.cram[9] == 0x30 && console.vdp.regs[7] == 0xF0 &&
                console.cpu.sp == 0xF0F0 && z80_r(&console.cpu) == 0xF0);
    power_on(MACHINE_SMS2, MAPPER_SEGA, &dirty);
    assert_true(console.cells[0] == 0xAB && console.cells[1] == 0 && console.vdp.vram[9] == 0 &&
                console.vdp.cram[9] == 0 && console.vdp.regs[0] == 0x36 &&
                console.cpu.sp == 0xDFF0 && z80_r(&console.cpu) == 0);
    assert_int_equal(console.cells[CONSOLE_CARTRIDGE_CELLS], 0xF0);
    power_on(MACHINE_PBC, MAPPER_SEGA, NULL);
    assert_int_equal(console.cells[CONSOLE_RAM_SIZE - 1], 6);
    assert_true(console.cells[0] == 0 && console.cpu.sp == 0xDFFF && console.vdp.regs[0] == 0 &&
                console.vdp.regs[REG_LINE_COUNTER] == 0xFF);
}

static void only_reads_of_unwritten_cells_are_noted(void **state)
{
    (void)state;
    static cell_set_t read, wanted;
    PROGRAM(STORE(0xC010), LOAD(0xE010), LOAD(0xE011), LD_A(8), STORE(0xFFFC), LOAD(0x8005), SPIN);
    power_on(MACHINE_SMS2, MAPPER_SEGA, NULL);
    console_run_frame(&console, NULL, &(console_probe_t){.unwritten_reads = &read});
    cell_set_add(&wanted, 0x11);
    cell_set_add(&wanted, CONSOLE_CARTRIDGE_CELLS + 5);
    assert_memory_equal(&read, &wanted, sizeof read);
}

static void using_sp_or_r_before_setting_it_is_noted(void **state)
{
    (void)state;
    PROGRAM(0xF5, 0xED, 0x4F, 0xED, 0x5F, SPIN); /* PUSH AF; LD R,A; LD A,R */
    run_frame(MACHINE_PBC, MAPPER_SEGA);
    assert_int_equal(console.cpu.boot_used, Z80_BOOT_SP);
    PROGRAM(0x31, WORD(0xDFF0), 0xF5, 0xED, 0x5F, SPIN);
    run_frame(MACHINE_PBC, MAPPER_SEGA);
    assert_int_equal(console.cpu.boot_used, Z80_BOOT_R);
}

static void expect_sign(sign_t sign, uint16_t address)
{
    run_frame(MACHINE_SMS2, MAPPER_SEGA);
    assert_true(console.signs & 1U << sign);
    assert_int_equal(console.sign_places[sign].address, address);
}

static void crashes_leave_signs(void **state)
{
    (void)state;
    PROGRAM(0x00, 0x76);
    expect_sign(SIGN_DEAD_HALT, CODE + 1);
    PROGRAM(0x00, 0xC7);
    expect_sign(SIGN_RESTART, CODE + 1);
    PROGRAM(JP(0xC100));
    expect_sign(SIGN_RAN_UNWRITTEN, 0xC100);
    PROGRAM(LD_A(0xEB), OUT(0x3E));
    expect_sign(SIGN_RAN_NOTHING, CODE + 4);
    PROGRAM(LD_A(3), STORE(0xA000), SPIN);
    expect_sign(SIGN_FOREIGN_MAPPER, CODE + 2);
    PROGRAM(LD_A(3), STORE(0xFFFF), STORE(0xA000), SPIN);
    run_frame(MACHINE_SMS2, MAPPER_SEGA);
    assert_int_equal(console.signs, 0);
}

static void switches_are_consulted_only_when_they_matter(void **state)
{
    (void)state;
    PROGRAM(IN(0xDC), IN(0xFC), LD_A(0xAB), OUT(0x3E), LD_A(0xFF), OUT(0x01), SPIN);
    run_frame(MACHINE_PBC, MAPPER_SEGA);
    assert_int_equal(console.vdp.quirks.consulted & ~QUIRKS_OF_VDP, 0);
    power_on(MACHINE_PBC, MAPPER_SEGA, NULL);
    console_hold_buttons(&console, BUTTON_UP);
    console_run_frame(&console, NULL, NULL);
    assert_int_equal(console.vdp.quirks.consulted & ~QUIRKS_OF_VDP,
                     QUIRK_BIT(QUIRK_PAD_PORT_MIRRORS));
}

static void digests_tell_ports_and_values_apart(void **state)
{
    (void)state;
    PROGRAM(OUT(0xBE), SPIN);
    run_frame(MACHINE_SMS2, MAPPER_SEGA);
    uint64_t first = console.video_digest;
    assert_true(first != 0 && console.sound_digest == 0);
    PROGRAM(OUT(0xBF), OUT(0x7F), SPIN);
    run_frame(MACHINE_SMS2, MAPPER_SEGA);
    assert_true(console.video_digest != first && console.sound_digest != 0);
    PROGRAM(LD_A(1), OUT(0xBE), SPIN);
    run_frame(MACHINE_SMS2, MAPPER_SEGA);
    assert_true(console.video_digest != first);
}

static void coverage_marks_code_and_not_data(void **state)
{
    (void)state;
    static uint8_t executed[sizeof rom], wanted[sizeof rom];
    PROGRAM(LD_A(5), STORE(0xFFFF), LOAD(MARK), JP(0x8010));
    memcpy(rom + 5 * CARTRIDGE_BANK_SIZE + 0x10, (const uint8_t[]){SPIN}, 2);
    power_on(MACHINE_SMS2, MAPPER_SEGA, NULL);
    console_run_frame(&console, NULL, &(console_probe_t){.executed = executed});
    memset(wanted, 1, 3);
    memset(wanted + CODE, 1, 11);
    memset(wanted + 5 * CARTRIDGE_BANK_SIZE + 0x10, 1, 2);
    assert_memory_equal(executed, wanted, sizeof rom);
}

static void a_step_shows_its_accesses(void **state)
{
    (void)state;
    console_trace_t trace;
    PROGRAM(0x21, WORD(0xC123), 0x0E, 0xBE, 0xED, 0xA3); /* LD HL; LD C; OUTI */
    power_on(MACHINE_SMS2, MAPPER_SEGA, NULL);
    for (int step = 0; step < 4; step++)
        assert_false(console_step(&console, NULL, NULL, &trace));
    assert_true(trace.place.region == REGION_ROM && trace.place.offset == CODE + 5);
    assert_true(trace.byte_count == 2 && trace.bytes[1] == 0xA3 && trace.access_count == 2);
    assert_true(trace.accesses[0].kind == ACCESS_READ && trace.accesses[0].unwritten &&
                trace.accesses[0].place.offset == 0x123);
    assert_true(trace.accesses[1].kind == ACCESS_OUT && trace.accesses[1].place.address == 0xBE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_button_has_its_line),
        cmocka_unit_test(pause_interrupts_once_a_press),
        cmocka_unit_test(a_frame_lasts_262_or_313_lines),
        cmocka_unit_test(a_rising_th_pin_latches_the_h_counter),
        cmocka_unit_test(a_genesis_shows_the_frame_flag_one_cycle_early),
        cmocka_unit_test(mega_drive_pads_follow_th),
        cmocka_unit_test(the_usual_region_check_does_not_ask_which_pad_it_is),
        cmocka_unit_test(an_access_that_comes_too_soon_is_recorded),
        cmocka_unit_test(the_sega_mapper_has_two_banks_of_ram),
        cmocka_unit_test(each_mapper_answers_to_its_own_registers),
        cmocka_unit_test(codemasters_ram_covers_half_a_slot),
        cmocka_unit_test(the_bios_replaces_what_the_converter_keeps),
        cmocka_unit_test(only_reads_of_unwritten_cells_are_noted),
        cmocka_unit_test(using_sp_or_r_before_setting_it_is_noted),
        cmocka_unit_test(crashes_leave_signs),
        cmocka_unit_test(switches_are_consulted_only_when_they_matter),
        cmocka_unit_test(digests_tell_ports_and_values_apart),
        cmocka_unit_test(coverage_marks_code_and_not_data),
        cmocka_unit_test(a_step_shows_its_accesses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
