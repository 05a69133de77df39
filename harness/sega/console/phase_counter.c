#include "harness/sega/console/phase_counter.h"

#include <string.h>

#include "harness/base/hash.h"
#include "harness/base/memory.h"
#include "harness/sega/console/ending.h"
#include "harness/sega/console/hazards.h"
#include "models/common/util.h"

/* In frames. A timer that steps so often goes half way round while it is watched. */
enum { SETTLING = 3, COUNTED = 64, LONGEST_STEP = 2, WATCHED = 300 };

/* Whether the byte keeps going up by one, or down. */
static bool counts_frames(const game_run_t *run, console_t *console, uint16_t address)
{
    uint8_t direction = 0;
    for (int frame = 0, still = 0; frame < COUNTED; frame++) {
        const uint8_t before = console_peek(console, address);
        solo_run_frame(run, console, NULL);
        const uint8_t step = (uint8_t)(console_peek(console, address) - before);
        direction = direction ? direction : step;
        still = step ? 0 : still + 1;
        if (still == LONGEST_STEP || (step && (step != direction || abs((int8_t)step) != 1)))
            return false;
    }
    return true;
}

static uint64_t pictures_after_adding(const game_run_t *run, const console_t *start,
                                      uint16_t address, uint8_t added)
{
    console_t *console = allocated(malloc(sizeof *console));
    vdp_frame_t *picture = allocate(1, sizeof *picture);
    *console = *start;
    console->cells[address % CONSOLE_RAM_SIZE] += added;
    uint64_t hash = 0;
    for (int frame = 0; frame < WATCHED; frame++) {
        solo_run_frame(run, console, picture);
        hash = hash_more(hash, picture->pixels, (size_t)picture->height * VDP_WIDTH);
    }
    free(picture);
    free(console);
    return hash;
}

/* A clock or a timer that was never set goes by the high bits too. */
static bool only_low_bits_matter(const game_run_t *run, const console_t *start, uint16_t address)
{
    const uint64_t own = pictures_after_adding(run, start, address, 0);
    return pictures_after_adding(run, start, address, 0x60) == own &&
           pictures_after_adding(run, start, address, 0xC0) == own;
}

static uint64_t find_counters(rom_t *rom, const play_t *play)
{
    hazards_t reads = {.by_address = true};
    hazards_find(rom, play, QUIRK_UNSET_LOCAL, &reads);
    game_run_t *run = solo_play(&(solo_t){rom, play, .flipped = 0});
    console_t *start = allocate(2, sizeof *start);
    uint16_t counters[WATCH_SPARED] = {0};
    int count = 0;
    for (const hazard_t *it = reads.entries;
         it < reads.entries + reads.count && count < WATCH_SPARED; it++) {
        solo_console(run, MIN((int)it->frame + SETTLING, play->frames), start);
        start[1] = *start;
        if (counts_frames(run, start + 1, it->address) &&
            only_low_bits_matter(run, start, it->address))
            counters[count++] = it->address;
    }
    free(start);
    game_run_close(run);
    uint64_t spared;
    _Static_assert(sizeof spared == sizeof counters, "a setup holds them all");
    memcpy(&spared, counters, sizeof spared);
    return spared;
}

uint64_t phase_counters_of(rom_t *rom, const play_t *play)
{
    controls_t *controls = play_controls(play);
    const uint64_t key =
        hash_more(play_power_on_hash(play), controls, (size_t)play->frames * sizeof *controls);
    free(controls);
    if (rom->phase_memo.key != key) {
        rom->phase_memo.spared = find_counters(rom, play);
        rom->phase_memo.key = key;
    }
    return rom->phase_memo.spared;
}

bool unset_local_is_only_a_phase(rom_t *rom, const play_t *play, const verdict_t *verdict)
{
    if (verdict->switches != QUIRK_BIT(QUIRK_UNSET_LOCAL) || verdict->site[0] ||
        !phase_counters_of(rom, play))
        return false;
    const trial_t trial = {verdict->switches, .against_a = true, .enough = SEVERITY_BUG};
    game_run_t *run = rom_run_open(rom, play, &trial);
    run->setups[1].spared = phase_counters_of(rom, play);
    game_run_play(run, &trial, &(frame_counts_t){0});
    const symptom_t least = verdict->severity == SEVERITY_BUG ? SYMPTOM_PICTURE : SYMPTOM_FLICKER;
    const bool harms = run->judge.symptom >= least;
    game_run_close(run);
    return !harms;
}
