/* Runs each case of z80-steps.jsonl.gz, a subset of SingleStepTests/z80, and compares every
   register, the memory, the port traffic and the T-states after its one instruction. */
#include "models/common/util.h"
#include "tests/unit.h"
#include "tests/z80/flat_z80.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PUBLISHED_CASES = 19531 };

static const char *const REGISTER_NAMES[] = {"b", "c", "d", "e", "h", "l", "f", "a"};
static const char *const SHADOW_NAMES[] = {"bc_", "de_", "hl_"};

static unsigned field(const json_t *state, const char *name)
{
    assert_true(json_is_integer(json_object_get(state, name)));
    return (unsigned)json_integer_value(json_object_get(state, name));
}

static unsigned element(const json_t *array, size_t index)
{
    return (unsigned)json_integer_value(json_array_get(array, index));
}

static void read_cpu(const json_t *state, z80_t *cpu)
{
    memset(cpu, 0, sizeof *cpu);
    for (size_t i = 0; i < COUNT_OF(REGISTER_NAMES); i++)
        cpu->reg[i] = (uint8_t)field(state, REGISTER_NAMES[i]);
    for (size_t i = 0; i < COUNT_OF(SHADOW_NAMES); i++) {
        cpu->shadow[2 * i] = (uint8_t)(field(state, SHADOW_NAMES[i]) >> 8);
        cpu->shadow[2 * i + 1] = (uint8_t)field(state, SHADOW_NAMES[i]);
    }
    cpu->shadow[Z80_A] = (uint8_t)(field(state, "af_") >> 8);
    cpu->shadow[Z80_F] = (uint8_t)field(state, "af_");
    z80_set_pair(cpu, Z80_IX, field(state, "ix"));
    z80_set_pair(cpu, Z80_IY, field(state, "iy"));
    cpu->sp = (uint16_t)field(state, "sp");
    cpu->pc = (uint16_t)field(state, "pc");
    cpu->wz = (uint16_t)field(state, "wz");
    cpu->i = (uint8_t)field(state, "i");
    z80_set_r(cpu, (uint8_t)field(state, "r"));
    cpu->interrupt_mode = (uint8_t)field(state, "im");
    cpu->iff1 = field(state, "iff1");
    cpu->iff2 = field(state, "iff2");
    cpu->after = (uint8_t)((field(state, "q") ? Z80_AFTER_FLAGS : 0) |
                           (field(state, "ei") ? Z80_AFTER_EI : 0) |
                           (field(state, "p") ? Z80_AFTER_LD_A_IR : 0));
}

static bool cpu_matches(z80_t got, const json_t *test)
{
    z80_t want;
    read_cpu(json_object_get(test, "final"), &want);
    want.cycle = (int32_t)field(test, "tstates");
    want.halted = got.halted; /* the data does not say */
    z80_set_r(&got, z80_r(&got));
    /* Its `q` is a copy of the flags computed, so it cannot tell none from zero. */
    if (got.reg[Z80_F] == 0)
        got.after &= (uint8_t)~Z80_AFTER_FLAGS;
    return memcmp(got.reg, want.reg, offsetof(z80_t, cycle)) == 0 && got.cycle == want.cycle &&
           got.fetches == want.fetches;
}

static bool ports_match(const port_log_t *log, const json_t *access)
{
    if (!access)
        return log->count == 0;
    bool is_write = strcmp(json_string_value(json_array_get(access, 2)), "w") == 0;
    return log->count == 1 && log->port == element(access, 0) && log->value == element(access, 1) &&
           log->was_write == is_write;
}

static void store_ram(const json_t *state, uint8_t *memory)
{
    const json_t *cells = json_object_get(state, "ram");
    for (size_t i = 0; i < json_array_size(cells); i++)
        memory[element(json_array_get(cells, i), 0)] =
            (uint8_t)element(json_array_get(cells, i), 1);
}

static bool case_passes(const json_t *test)
{
    static flat_z80_t flat;
    static uint8_t wanted_memory[FLAT_MEMORY_SIZE];
    const json_t *access = json_array_get(json_object_get(test, "ports"), 0);
    flat_connect(&flat);
    read_cpu(json_object_get(test, "initial"), &flat.core.cpu);
    store_ram(json_object_get(test, "initial"), flat.memory);
    memcpy(wanted_memory, flat.memory, FLAT_MEMORY_SIZE);
    store_ram(json_object_get(test, "final"), wanted_memory);
    flat.ports.count = 0;
    flat.port_answer = (uint8_t)element(access, 1);
    z80_step(&flat.core);
    return cpu_matches(flat.core.cpu, test) && ports_match(&flat.ports, access) &&
           memcmp(flat.memory, wanted_memory, FLAT_MEMORY_SIZE) == 0;
}

static void every_case_passes(void **state)
{
    (void)state;
    FILE *lines = popen("gzip -dc \"$TWINBEAM_OUTSIDE/z80-steps.jsonl.gz\"", "r");
    assert_non_null(lines);
    int count = 0, failures = 0;
    for (json_t *test; (test = json_loadf(lines, JSON_DISABLE_EOF_CHECK, NULL)); count++) {
        if (!case_passes(test) && failures++ < 20)
            print_error("%s fails\n", json_string_value(json_object_get(test, "name")));
        json_decref(test);
    }
    assert_int_equal(pclose(lines), 0);
    print_message("%d of %d cases pass\n", count - failures, count);
    assert_int_equal(failures, 0);
    assert_true(count >= PUBLISHED_CASES);
}

int main(void)
{
    if (!getenv("TWINBEAM_OUTSIDE")) {
        puts("skipped: TWINBEAM_OUTSIDE does not name the folder of z80-steps.jsonl.gz");
        return EXIT_SKIPPED;
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_case_passes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
