/* Sends the search to the bytes that a game reads before writing them, with the values that it
   compares them with. That finds a four-byte signature in four steps instead of 2^32. */
#include "harness/base/memory.h"
#include "harness/game/game_run.h"
#include "models/common/util.h"

enum { STEPS_AFTER_READ = 24, MOST_CHAINED = 32, NO_VALUE = -1 };

/* Of two things compared, the one that is not the byte itself. `half` is 1 for a word's high byte.
 */
static int compared_with(const step_t *step, uint8_t value, int half)
{
    const int shift = step->compared_size > 1 ? 8 * half : 0;
    const uint8_t a = (uint8_t)(step->compared[0] >> shift),
                  b = (uint8_t)(step->compared[1] >> shift);
    return !step->compared_size ? NO_VALUE : a == value ? b : b == value ? a : NO_VALUE;
}

/* Steps to the read and a little past it. */
static int find_compared_value(player_t player, const cell_read_t *read, rng_t *rng)
{
    machine_t *machine = player.setup->machine;
    const int played = player_frame_of_read(player, read) - 1;
    player_seek(&player, played);
    int found = NO_VALUE, left = NO_VALUE, half = 0;
    for (bool ended = false; left > 0 || (left < 0 && !ended); left -= left > 0) {
        step_t step = {0};
        ended = machine->kind->step(machine, player.controls[played], &step);
        if (left < 0 && read->cell - step.first_unwritten < (uint32_t)step.unwritten_count) {
            left = STEPS_AFTER_READ;
            half = step.first_unwritten != read->cell || rng_one_in(rng, 8);
        }
        int value = left < 0 ? NO_VALUE : compared_with(&step, read->value, half);
        /* Later comparisons, as in a switch statement, get their share. */
        if (value != NO_VALUE && (found == NO_VALUE || rng_one_in(rng, 6)))
            found = value;
    }
    return found;
}

static uint8_t guess_value(rng_t *rng)
{
    static const uint8_t edges[] = {1, 2, 3, 4, 8, 0x10, 0x20, 0x40, 0x7F, 0x80, 0xFE, 0xFF};
    return rng_one_in(rng, 2) ? (uint8_t)rng_next(rng) : edges[rng_below(rng, COUNT_OF(edges))];
}

/* Each reading instruction gets a like share, so that one long copy does not crowd out the rest. */
static size_t pick_read(const cell_reads_t *reads, rng_t *rng)
{
    size_t first = 0, count = 0;
    uint32_t runs = 0;
    for (size_t start = 0, end; start < reads->count; start = end) {
        uint32_t reader = reads->items[start].reader.offset;
        for (end = start; end < reads->count && reads->items[end].reader.offset == reader;)
            end++;
        if (rng_one_in(rng, ++runs)) {
            first = start;
            count = end - start;
        }
    }
    return first + (rng_one_in(rng, 2) ? count - 1 : rng_below(rng, (uint32_t)count));
}

/* A cell that the last poke has led the game to read, or else the poked one's partner in a word. */
static size_t next_read(const cell_reads_t *reads, const cell_reads_t *earlier,
                        const cell_read_t *poked)
{
    size_t partner = reads->count;
    for (size_t i = 0; i < reads->count; i++) {
        const cell_read_t *read = &reads->items[i];
        if (!cell_reads_find(earlier, read->cell))
            return i;
        if (read->cell == poked->cell + 1 &&
            read->reader.offset - poked->reader.offset < STEPS_AFTER_READ)
            partner = i;
    }
    return partner;
}

void poke_what_is_read(game_t *game, rng_t *rng, play_t *play)
{
    cell_reads_t *earlier = NULL;
    const cell_read_t *read = NULL;
    bool follow = !rng_one_in(rng, 3) && game->machines[1]->kind->step;
    for (int chained = 0; chained == 0 || (follow && chained < MOST_CHAINED); chained++) {
        game_run_t *run = game_run_open(game, play, &(trial_t){0});
        cell_reads_t *reads = player_collect_reads(game_run_player(run, 1), NULL);
        size_t index = !reads->count ? 0
                       : read        ? next_read(reads, earlier, read)
                                     : pick_read(reads, rng);
        int value = NO_VALUE;
        if (index < reads->count) {
            read = &reads->items[index];
            if (follow)
                value = find_compared_value(game_run_player(run, 1), read, rng);
            if (value != NO_VALUE || !chained)
                play_poke(play, read->cell, value != NO_VALUE ? (uint8_t)value : guess_value(rng));
        }
        follow = value != NO_VALUE;
        free(earlier);
        earlier = reads;
        game_run_close(run);
    }
    free(earlier);
}
