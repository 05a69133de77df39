#include "harness/sega/emulators/rom_presses.h"

#include <string.h>

#include "harness/base/memory.h"

enum { PROBE_INPUTS = 64 };

bool rom_presses_open(target_t *target, size_t size, fields_t *settings, problem_t *problem)
{
    /* Beside a core, the base is no build of the game. */
    json_t *base = json_incref(json_object_get(settings->object, "base"));
    json_object_del(settings->object, "base");
    bool opened = rom_kind.open(target, settings, problem);
    if (base)
        json_object_set_new(settings->object, "base", base);
    target->state = reallocate(target->state, 1, size);
    memset((game_t *)target->state + 1, 0, size - sizeof(game_t));
    target->is_game = false;
    target->with_parts = 0;
    return opened;
}

static void keep_only_presses(rom_input_t *input)
{
    memset(input->fills, 0, sizeof input->fills);
    input->poke_count = 0;
    input->r = 0;
    rom_input_reset_registers(input);
}

/* After the first, the fixed probes vary only the power-on contents. */
void rom_presses_generate(const target_t *target, rng_t *rng, uint64_t index, void *input)
{
    rom_generate(target, rng, index ? index + PROBE_INPUTS : 0, input);
    keep_only_presses(input);
}

void rom_presses_mutate(const target_t *target, rng_t *rng, const void *donor, void *input)
{
    rom_mutate(target, rng, donor, input);
    keep_only_presses(input);
}

bool rom_presses_import(const target_t *target, const char *path, void *input, problem_t *problem)
{
    return rom_kind.input->import(target, path, input, problem);
}

void rom_presses_contents(const rom_input_t *input, console_contents_t *contents)
{
    uint8_t ram[CONSOLE_RAM_SIZE];
    rom_input_contents(input, contents);
    memcpy(ram, contents->ram, sizeof ram);
    console_clean_contents(contents);
    memcpy(contents->ram, ram, sizeof ram);
}

void rom_presses_first_ram(const game_t *game, const rom_input_t *input,
                           uint8_t ram[CONSOLE_RAM_SIZE])
{
    console_contents_t *contents = allocate(1, sizeof *contents);
    console_t *console = allocate(1, sizeof *console);
    rom_presses_contents(input, contents);
    console_power_on(console, game->file.cartridge, game->pair.quirks[0], false, contents);
    memcpy(ram, console->cells, CONSOLE_RAM_SIZE);
    free(console);
    free(contents);
}

const input_format_t rom_presses_input = {.size = sizeof(rom_input_t),
                                          .max_encoded_size = ROM_MAX_ENCODED_SIZE,
                                          .generate = rom_presses_generate,
                                          .mutate = rom_presses_mutate,
                                          .encode = rom_encode,
                                          .decode = rom_decode,
                                          .to_json = rom_to_json,
                                          .from_json = rom_from_json,
                                          .import = rom_presses_import,
                                          .operation_name = "presses",
                                          .measure = rom_measure,
                                          .passes = rom_passes};
