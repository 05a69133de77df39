#include "harness/sega/console/phase_counter.h"

#include "harness/base/hash.h"
#include "harness/base/memory.h"
#include "harness/sega/console/ending.h"
#include "harness/sega/console/hazards.h"

/* In frames. A timer that steps so often goes half way round while it is watched. */
enum { COUNTED = 64, LONGEST_STEP = 2, WATCHED = 300 };

static void run_frame(const game_run_t *run, console_t *console, vdp_frame_t *picture)
{
    const int played = (int)console->frame;
    console_hold_buttons(console,
                         played < run->play->frames ? (buttons_t)run->controls[played] : 0);
    console_run_frame(console, picture, NULL);
}

/* By read: how often its byte has gone up by one, less how often down; 0 if it has jumped. */
static void count_steps(const game_run_t *run, console_t *console, const hazards_t *reads,
                        int steps[MOST_HAZARDS])
{
    bool jumped[MOST_HAZARDS] = {0};
    for (int frame = 0; frame < COUNTED; frame++) {
        uint8_t before[MOST_HAZARDS];
        for (int i = 0; i < reads->count; i++)
            before[i] = console_peek(console, reads->entries[i].address);
        run_frame(run, console, NULL);
        for (int i = 0; i < reads->count; i++) {
            const int step =
                (uint8_t)(console_peek(console, reads->entries[i].address) - before[i] + 1) - 1;
            jumped[i] |= step > 1;
            steps[i] = jumped[i] ? 0 : steps[i] + step;
        }
    }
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
        run_frame(run, console, picture);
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

static bool harms_without(rom_t *rom, const play_t *play, const verdict_t *verdict,
                          uint16_t address)
{
    const trial_t trial = {verdict->switches, .against_a = true, .enough = SEVERITY_BUG};
    game_run_t *run = rom_run_open(rom, play, &trial);
    run->setups[1].only_site = watch_all_but(address);
    game_run_play(run, &trial, &(frame_counts_t){0});
    const bool harms = run->judge.symptom >=
                       (verdict->severity == SEVERITY_BUG ? SYMPTOM_PICTURE : SYMPTOM_FLICKER);
    game_run_close(run);
    return harms;
}

bool unset_local_is_only_a_phase(rom_t *rom, const play_t *play, const verdict_t *verdict)
{
    hazards_t reads = {.by_instruction = true};
    hazards_find(rom, play, QUIRK_UNSET_LOCAL, &reads);
    game_run_t *run = solo_play(&(solo_t){rom, play, .flipped = 0});
    console_t *start = allocate(2, sizeof *start);
    solo_console(run, verdict->frame, start);
    start[1] = *start;
    int steps[MOST_HAZARDS] = {0};
    count_steps(run, start + 1, &reads, steps);
    int counter = 0;
    while (counter < reads.count && abs(steps[counter]) * LONGEST_STEP < COUNTED - LONGEST_STEP)
        counter++;
    const bool is_phase = counter < reads.count &&
                          !harms_without(rom, play, verdict, reads.entries[counter].address) &&
                          only_low_bits_matter(run, start, reads.entries[counter].address);
    free(start);
    game_run_close(run);
    return is_phase;
}
