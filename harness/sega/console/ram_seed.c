/* A generator writes its state back, scrambled: seeds that are one apart end up far apart. A count,
   a position or a flag that was never set stays one apart, or is forgotten. A count of the frames
   before the first press is a seed too. */
#include "harness/sega/console/ram_seed.h"

#include <string.h>

#include "harness/base/memory.h"
#include "harness/sega/console/ending.h"
#include "models/common/util.h"

enum { MOST_CELLS = 4, MOST_HOMES = 6, FIRST_SEED = 0x65, SEEDS = 12, ENOUGH_APART = 9 };
/* The state is looked at so many times, some frames apart, from when the pictures part. */
enum { LOOKS = 3, FRAMES_BETWEEN_LOOKS = 7 };
enum { COUNTED = 8 }; /* frames */
/* A seed is copied within so many instructions, or folded from so many bytes. */
enum { COPIED_WITHIN = 12, LEAST_FOLDED = 16, NEAR_SP = 64 };

/* Where a generator may keep its state. */
typedef struct {
    int count;
    uint32_t cells[MOST_HOMES + 1];
} homes_t;

static void add_home(homes_t *homes, const console_t *console, uint32_t cell)
{
    const uint32_t from_sp = (cell + NEAR_SP - console->cpu.sp) % CONSOLE_RAM_SIZE;
    if (homes->count <= MOST_HOMES && from_sp > 2 * NEAR_SP)
        homes->cells[homes->count++] = cell;
}

static void run_until(const game_run_t *run, int frames, console_t *console)
{
    while ((int)console->frame < frames)
        solo_run_frame(run, console, NULL);
}

/* Leaves the console at the start of the frame that reads the cell. */
static void seek_read(const game_run_t *run, const cell_read_t *read, console_t consoles[2])
{
    cell_set_t cells = {0};
    solo_console(run, read->frames_before, &consoles[1]);
    while (!cell_set_has(&cells, read->cell) && (int)consoles[1].frame < run->play->frames) {
        setup_begin_frame(&run->setups[1], (int)consoles[1].frame, &consoles[1]);
        consoles[0] = consoles[1];
        console_run_frame(&consoles[1], NULL, &(console_probe_t){.unwritten_reads = &cells});
    }
}

static void add_copies(homes_t *homes, uint32_t cell, console_t *console)
{
    console->cells[cell] = FIRST_SEED;
    int since_read = -1;
    for (bool ended = false; !ended && since_read < COPIED_WITHIN; since_read += since_read >= 0) {
        console_trace_t trace;
        ended = console_step(console, NULL, NULL, &trace);
        for (const console_access_t *it = trace.accesses; it < trace.accesses + trace.access_count;
             it++) {
            if (it->unwritten && cell_of_place(it->place) == cell)
                since_read = MAX(since_read, 0);
            else if (since_read >= 0 && it->kind == ACCESS_WRITE && it->value == FIRST_SEED &&
                     it->place.region == REGION_RAM)
                add_home(homes, console, cell_of_place(it->place));
        }
    }
}

/* The few bytes that differ once the frames of the folding are over. */
static void add_sums(homes_t *homes, const game_run_t *run, uint32_t cell, int frames,
                     console_t pair[2])
{
    homes_t sums = {0};
    for (int i = 0; i < 2; i++) {
        pair[i].cells[cell] = (uint8_t)(FIRST_SEED + i);
        run_until(run, frames, &pair[i]);
    }
    for (uint32_t other = 0; other < CONSOLE_RAM_SIZE; other++)
        if (other != cell && pair[0].cells[other] != pair[1].cells[other])
            add_home(&sums, pair, other);
    for (int i = 0; i < sums.count && sums.count <= MOST_HOMES; i++)
        add_home(homes, pair, sums.cells[i]);
}

/* Going by the first few seeds. With all of them, whether it is. */
static bool may_be_scrambled(const uint8_t states[SEEDS], int known)
{
    int apart = SEEDS - known, repeated = 0;
    for (int i = 1; i < known; i++) {
        apart += abs((int8_t)(states[i] - states[i - 1])) > 2;
        repeated += memchr(states, states[i], (size_t)i) != NULL;
    }
    return apart - repeated >= ENOUGH_APART;
}

static bool is_seed(const game_run_t *run, const cell_reads_t *reads, uint32_t cell)
{
    const cell_read_t *read = cell_reads_find(reads, cell);
    if (!read)
        return false;
    console_t *consoles = allocate(3, sizeof *consoles), *start = consoles, *other = consoles + 1;
    homes_t homes = {1, {cell}};
    seek_read(run, read, consoles);
    *other = *start;
    add_copies(&homes, cell, other);
    size_t folded = 0;
    for (size_t i = 0; i < reads->count; i++)
        folded += reads->items[i].reader.offset == read->reader.offset;
    if (folded >= LEAST_FOLDED) {
        other[0] = other[1] = *start;
        add_sums(&homes, run, cell, (int)start->frame + 1 + (int)folded / 512, other);
    }

    uint8_t states[LOOKS][MOST_HOMES + 1][SEEDS];
    bool scrambled = true;
    for (int seed = 0; seed < SEEDS && scrambled; seed++) {
        scrambled = false;
        *other = *start;
        other->cells[cell] = (uint8_t)(FIRST_SEED + seed);
        for (int look = 0; look < LOOKS; look++) {
            run_until(run,
                      MAX(run->judge.worst.onset, (int)start->frame + 1) +
                          look * FRAMES_BETWEEN_LOOKS,
                      other);
            for (int home = 0; home < homes.count; home++) {
                states[look][home][seed] = other->cells[homes.cells[home]];
                scrambled |= may_be_scrambled(states[look][home], seed + 1);
            }
        }
    }
    free(consoles);
    return scrambled;
}

/* Whether the cell goes up by as much on each frame; or, as a high byte, by each carry. */
static bool goes_up(const game_run_t *run, uint32_t cell, bool is_high)
{
    console_t *console = allocate(1, sizeof *console);
    solo_console(run, MIN(run->play->presses[0].frame - 1, run->play->frames), console);
    console_hold_buttons(console, 0);
    for (int frame = 0; frame < JUDGE_LAG_FRAMES; frame++) /* it may still be loading */
        console_run_frame(console, NULL, NULL);
    bool is_steady = true;
    for (int frame = 0, first = is_high; frame < COUNTED && is_steady; frame++) {
        const uint8_t before = console->cells[cell];
        if (is_high)
            console->cells[cell - 1] = UINT8_MAX;
        console_run_frame(console, NULL, NULL);
        const uint8_t step = (uint8_t)(console->cells[cell] - before);
        first = first ? first : step;
        is_steady = step && step == first;
    }
    free(console);
    return is_steady;
}

static bool counts_the_wait(const game_run_t *run, uint32_t cell)
{
    return run->play->press_count > 0 && cell < CONSOLE_RAM_SIZE &&
           (goes_up(run, cell, false) ||
            (cell > 0 && goes_up(run, cell - 1, false) && goes_up(run, cell, true)));
}

/* If so, a clean machine comes to any count when its player waits, and plays the same game. */
static bool is_unseen_while_waiting(const game_run_t *run, const trial_t *trial)
{
    play_t *idle = play_lengthened(run->play);
    idle->press_count = 0;
    const trial_t waiting = {trial->flipped, .parts = trial->parts, .against_a = true,
                             .enough = SEVERITY_BUG};
    game_run_t *other = rom_run_open(rom_of(run), idle, &waiting);
    game_run_play(other, &waiting, &(frame_counts_t){0});
    const bool unseen = other->judge.symptom < SYMPTOM_LAG;
    game_run_close(other);
    free(idle);
    return unseen;
}

static bool does_harm(const solo_t sides[2])
{
    for (int side = 0; side < 2; side++) {
        play_ending_t ending = ending_of(&sides[side]);
        ending_try_buttons(&sides[side], &ending);
        if (ending.kind != ENDING_ALIVE && ending_is_spared(&sides[side], &ending, &sides[!side]))
            return true;
    }
    return false;
}

bool differs_only_by_a_ram_seed(const game_run_t *run, const trial_t *trial)
{
    uint32_t cells[MOST_CELLS + 1];
    int count = 0;
    if (run->judge.symptom != SYMPTOM_PICTURE || trial->flipped != QUIRK_BIT(QUIRK_RAM) ||
        !trial->parts)
        return false;
    for (uint32_t cell = 0; cell < CONSOLE_CELLS && count <= MOST_CELLS; cell++)
        if (parts_has(trial->parts, cell))
            cells[count++] = cell;
    if (count == 0 || count > MOST_CELLS)
        return false;
    cell_reads_t *reads = player_collect_reads(game_run_player(run, 1), NULL);
    bool are_seeds = true;
    for (int i = 0; i < count && are_seeds; i++)
        are_seeds = is_seed(run, reads, cells[i]) ||
                    (counts_the_wait(run, cells[i]) && is_unseen_while_waiting(run, trial));
    free(reads);
    rom_t *rom = rom_of(run);
    return are_seeds && !does_harm((solo_t[]){{rom, run->play, .flipped = 0},
                                              {rom, run->play, trial->flipped, trial->parts}});
}
