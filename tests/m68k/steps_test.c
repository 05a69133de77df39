/* Runs each case of m68000-steps.jsonl.gz, a subset of SingleStepTests/m68000, by the fast and the
   slow way to memory, and compares every register, the queue, the memory and the cycles after its
   one instruction. In an address error, what has already changed follows the microcode's order, so
   there it compares the handler's address, the stack pointer and the stacked access address. */
#include "tests/m68k/flat_m68k.h"
#include "tests/unit.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

enum { PUBLISHED_CASES = 10160 };

static uint32_t field(const json_t *state, const char *name)
{
    assert_true(json_is_integer(json_object_get(state, name)));
    return (uint32_t)json_integer_value(json_object_get(state, name));
}

static uint32_t element(const json_t *array, size_t index)
{
    return (uint32_t)json_integer_value(json_array_get(array, index));
}

static m68k_t read_cpu(const json_t *state, bool fast)
{
    m68k_t cpu = flat_m68k(fast);
    for (int i = 0; i < M68K_SP; i++)
        cpu.reg.r[i] = field(state, (char[]){i < M68K_A0 ? 'd' : 'a', (char)('0' + i % 8), 0});
    cpu.reg.r[M68K_SP] = field(state, "usp");
    cpu.reg.other_sp = field(state, "ssp");
    m68k_set_sr(&cpu, field(state, "sr"));
    cpu.reg.pc = field(state, "pc") - 2;
    cpu.reg.ir = (uint16_t)element(json_object_get(state, "prefetch"), 0);
    cpu.reg.irc = (uint16_t)element(json_object_get(state, "prefetch"), 1);
    return cpu;
}

static void store_ram(const json_t *state, uint16_t mask)
{
    const json_t *cells = json_object_get(state, "ram");
    for (size_t i = 0; i < json_array_size(cells); i++)
        flat_write(NULL, element(json_array_get(cells, i), 0),
                   (uint16_t)element(json_array_get(cells, i), 1) & mask, 0);
}

/* Of the listed words, those from `first` to `last`. */
static bool ram_matches(const json_t *state, uint32_t first, uint32_t last)
{
    const json_t *cells = json_object_get(state, "ram");
    for (size_t i = 0; i < json_array_size(cells); i++) {
        uint32_t address = element(json_array_get(cells, i), 0);
        if (address >= first && address <= last &&
            flat_read(NULL, address, 0) != element(json_array_get(cells, i), 1))
            return false;
    }
    return true;
}

static const char *first_difference(const json_t *test, bool fast)
{
    const json_t *final = json_object_get(test, "final");
    m68k_t cpu = read_cpu(json_object_get(test, "initial"), fast), want = read_cpu(final, fast);
    store_ram(final, 0);
    store_ram(json_object_get(test, "initial"), 0xFFFF);
    m68k_run(&cpu, 1);
    uint32_t sp = want.reg.r[M68K_SP];
    if (json_object_get(test, "address_error"))
        return cpu.reg.pc != want.reg.pc || cpu.reg.r[M68K_SP] != sp ? "the handler or the stack"
               : !ram_matches(final, sp + 2, sp + 4)                 ? "the access address"
                                                                     : NULL;
    return m68k_sr(&cpu) != m68k_sr(&want)                    ? "the status"
           : memcmp(&cpu.reg, &want.reg, sizeof cpu.reg) != 0 ? "the registers"
           : !ram_matches(final, 0, M68K_ADDRESS_MASK)        ? "the memory"
           : cpu.cycle - cpu.waits != field(test, "cycles")   ? "the cycles"
                                                              : NULL;
}

static void every_case_passes(void **state)
{
    (void)state;
    FILE *lines = popen("gzip -dc \"$TWINBEAM_OUTSIDE/m68000-steps.jsonl.gz\"", "r");
    assert_non_null(lines);
    int count = 0, failures = 0;
    for (json_t *test; (test = json_loadf(lines, JSON_DISABLE_EOF_CHECK, NULL)); count++) {
        const char *difference = first_difference(test, true);
        difference = difference ? difference : first_difference(test, false);
        if (difference && failures++ < 40)
            print_error("%s: %s\n", json_string_value(json_object_get(test, "name")), difference);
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
        puts("skipped: TWINBEAM_OUTSIDE does not name the folder of m68000-steps.jsonl.gz");
        return EXIT_SKIPPED;
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_case_passes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
