/* Access that comes too fast. The model serves a request at once and may take it back; here it is
   compared with the same rule written plainly, where a request waits for its slot. */
#include "tests/sega/vdp/bench.h"

#include "models/common/rng.h"

enum { NO_SLOT = -1, HALF_DOTS = 3 * VDP_CYCLES_PER_LINE, FIRST_LINE = 10 };

typedef enum { WRITE, READ, CONTROL } port_use_t;

typedef struct {
    uint8_t vram[VDP_VRAM_SIZE], cram[VDP_CRAM_SIZE], buffer;
    int address, code, slot;
    bool writing, second_byte_next, fails_at_26;
} waiting_chip_t;

static waiting_chip_t plain;

static bool is_slot(int time)
{
    int dot = time % HALF_DOTS / 2;
    if (time % 4 != 0)
        return false;
    return dot == 2 || dot == 4 || (dot <= 248 && dot % 32 == 24) || (dot >= 278 && dot <= 284) ||
           (dot >= 310 && dot <= 318);
}

static void serve(void)
{
    if (!plain.writing)
        plain.buffer = plain.vram[plain.address];
    else if (plain.code == CODE_CRAM)
        plain.cram[plain.address % VDP_CRAM_SIZE] = plain.buffer & 0x3F;
    else
        plain.vram[plain.address] = plain.buffer;
    plain.address = (plain.address + 1) % VDP_VRAM_SIZE;
    plain.writing = false;
    plain.slot = NO_SLOT;
}

static void request(int time, bool writes)
{
    int late = time - plain.slot;
    if (plain.slot != NO_SLOT && late <= 4)
        return;
    if (plain.slot != NO_SLOT) {
        serve();
        plain.writing = writes && late == 11;
    }
    for (plain.slot = time + 4; !is_slot(plain.slot);)
        plain.slot++;
}

static void plain_control(uint8_t value, int time)
{
    plain.second_byte_next = !plain.second_byte_next;
    if (plain.second_byte_next) {
        plain.address = (plain.address & 0x3F00) | value;
        if (plain.slot != NO_SLOT && time - plain.slot > 7) {
            serve();
            plain.address = (plain.address & 0x3F00) | value;
        }
        return;
    }
    plain.address = (value & 0x3F) << 8 | vdp.first_byte;
    plain.code = value >> 6;
    if (plain.code == CODE_READ)
        request(time, false);
}

static uint8_t plain_access(port_use_t use, uint8_t value, int time)
{
    int limit = use == WRITE ? 11 : use == READ ? 9 : plain.second_byte_next ? 7 : 12;
    if (limit > 10 && !plain.fails_at_26)
        limit = 10;
    if (plain.slot != NO_SLOT && time - plain.slot > limit) {
        plain.writing |= use == WRITE && time - plain.slot == 12 && plain.fails_at_26;
        serve();
    }
    if (use == CONTROL) {
        plain_control(value, time);
        return 0;
    }
    plain.second_byte_next = false;
    if (use == WRITE) {
        plain.buffer = value;
        plain.writing = true;
    }
    uint8_t result = plain.buffer;
    request(time, use == WRITE);
    return result;
}

/* `now` counts cycles from the start of FIRST_LINE. */
static uint8_t model_access(port_use_t use, uint8_t value, int now)
{
    while (vdp.line < FIRST_LINE + now / VDP_CYCLES_PER_LINE)
        vdp_start_line(&vdp, NULL);
    int cycle = now % VDP_CYCLES_PER_LINE;
    if (use == READ)
        return vdp_read_data(&vdp, cycle);
    if (use == WRITE)
        vdp_write_data(&vdp, value, cycle);
    else
        vdp_write_control(&vdp, value, cycle);
    return use == WRITE ? value : 0;
}

/* Gives whether the switch was consulted. */
static bool play_mixture(const char *machine, uint64_t seed, int least_gap, int most_gap)
{
    rng_t rng = rng_stream(4, seed);
    set_up(machine, false);
    rng_fill(&rng, vdp.vram, sizeof vdp.vram);
    run_to(FIRST_LINE);
    plain = (waiting_chip_t){.slot = NO_SLOT};
    plain.fails_at_26 = vdp.quirks.enabled & QUIRK_BIT(QUIRK_LOST_WRITES_AT_26);
    memcpy(plain.vram, vdp.vram, sizeof plain.vram);
    memcpy(plain.cram, vdp.cram, sizeof plain.cram);
    for (int i = 0, now = 0; i < 600; i++) {
        port_use_t use = (port_use_t)rng_below(&rng, 3);
        uint8_t value = (uint8_t)rng_next(&rng);
        if (use == CONTROL && value >> 6 == CODE_REGISTER)
            value ^= 0xC0;
        now += rng_between(&rng, least_gap, most_gap);
        uint8_t got = model_access(use, value, now);
        assert_int_equal(got, plain_access(use, value, 3 * now));
    }
    if (plain.slot != NO_SLOT)
        serve();
    assert_memory_equal(vdp.vram, plain.vram, sizeof plain.vram);
    assert_memory_equal(vdp.cram, plain.cram, sizeof plain.cram);
    return vdp.quirks.consulted & QUIRK_BIT(QUIRK_LOST_WRITES);
}

static void taking_a_request_back_is_the_same_as_waiting(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 200; seed++)
        assert_true(play_mixture(seed % 2 ? "sms1" : "sms2+lost-writes", seed, 11, 30));
}

static void nothing_is_spoilt_at_26_cycles_but_on_the_die(void **state)
{
    (void)state;
    int spoilt_on_die = 0;
    for (uint64_t seed = 0; seed < 20; seed++) {
        play_mixture("sms1+no-lost-writes-at-26", seed, 26, 27);
        assert_int_equal(vdp.too_fast, 0);
        play_mixture("sms1", seed, 26, 27);
        spoilt_on_die += vdp.too_fast == 26;
        assert_false(play_mixture("sms1", seed, 27, 28));
    }
    assert_true(spoilt_on_die > 0);
}

static bool burst_arrives(const char *machine, int line, int mode1)
{
    set_up(machine, false);
    set_register(REG_MODE1, mode1);
    run_to(line);
    command(CODE_WRITE, 0x1000);
    for (int i = 0; i < 8; i++)
        vdp_write_data(&vdp, (uint8_t)('1' + i), 40 + 16 * i);
    return memcmp(vdp.vram + 0x1000, "12345678", 8) == 0;
}

static void only_the_picture_and_the_line_above_it_are_short_of_slots(void **state)
{
    (void)state;
    assert_false(burst_arrives("sms1", VDP_LINES_NTSC - 1, MODE1_DISPLAY));
    assert_false(burst_arrives("sms1", VDP_HEIGHT - 1, MODE1_DISPLAY));
    assert_true(burst_arrives("sms1", VDP_HEIGHT, MODE1_DISPLAY));
    assert_true(burst_arrives("sms1", VDP_LINES_NTSC - 2, MODE1_DISPLAY));
    assert_true(burst_arrives("sms1", 10, 0));
    assert_true(burst_arrives("sms1+no-lost-writes", 10, MODE1_DISPLAY));
    assert_true(burst_arrives("pbc", 10, MODE1_DISPLAY));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(taking_a_request_back_is_the_same_as_waiting),
        cmocka_unit_test(nothing_is_spoilt_at_26_cycles_but_on_the_die),
        cmocka_unit_test(only_the_picture_and_the_line_above_it_are_short_of_slots),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
