#include "harness/sega/console/frame_rate.h"

#include "harness/base/memory.h"
#include "models/common/util.h"

/* A word that names the standard is far smaller than this share of the picture. */
enum { GARBLED_IS_ONE_PIXEL_IN = 25 };

int rate_of_side(const rom_t *rom, int side)
{
    return rom->pair.pal != side ? 50 : 60;
}

/* Random numbers from R would differ for no fault. */
static bool stays_settled(const game_run_t *run, const play_ending_t *ending)
{
    for (int i = 0; i < run->play->frames; i++) {
        const frame_record_t *record = &run->records[1][i];
        if (record->touched_counter || (i >= ending->frame && record->picture != ending->picture))
            return false;
    }
    return true;
}

static bool are_far_apart(const vdp_frame_t pictures[2])
{
    int differing = 0;
    for (int y = 0; y < pictures[0].height; y++)
        for (int x = 0; x < VDP_WIDTH; x++)
            differing += pictures[0].pixels[y][x] != pictures[1].pixels[y][x];
    return pictures[0].height == pictures[1].height &&
           differing * GARBLED_IS_ONE_PIXEL_IN > pictures[0].height * VDP_WIDTH;
}

static bool settle_apart(const solo_t sides[2], const play_ending_t endings[2])
{
    play_t *longer = play_lengthened(sides->play);
    console_t *console = allocated(malloc(sizeof *console));
    vdp_frame_t *pictures = allocate(2, sizeof *pictures);
    bool apart = true;
    for (int side = 0; side < 2 && apart; side++) {
        game_run_t *run = solo_play(&(solo_t){sides->rom, longer, .flipped = sides[side].flipped});
        apart = stays_settled(run, &endings[side]);
        solo_console(run, longer->frames, console);
        console_run_frame(console, &pictures[side], NULL);
        game_run_close(run);
    }
    apart = apart && are_far_apart(pictures);
    free(pictures);
    free(console);
    free(longer);
    return apart;
}

rates_t rates_compare(rom_t *rom, const play_t *play, const play_ending_t *own)
{
    const solo_t sides[2] = {{rom, play, .flipped = 0},
                             {rom, play, .flipped = QUIRK_BIT(QUIRK_FRAME_RATE)}};
    rates_t rates = {{*own, ending_beside(&sides[1], own)}, .victim = -1};
    play_ending_t *endings = rates.endings;
    const bool both_run = MAX(endings[0].kind, endings[1].kind) < ENDING_STOPPED;
    if (both_run ? endings[0].picture == endings[1].picture
                 : MIN(endings[0].kind, endings[1].kind) >= ENDING_STOPPED)
        return rates;
    for (int side = 0; side < 2 && rates.victim < 0; side++) {
        if (both_run)
            ending_try_buttons(&sides[side], &endings[side]);
        if (endings[side].kind >= ENDING_STILL &&
            ending_is_spared(&sides[side], &endings[side], &sides[!side]))
            rates.victim = side;
    }
    rates.garbled = both_run && rates.victim < 0 && play->press_count == 0 && endings[0].frame &&
                    endings[1].frame && settle_apart(sides, endings);
    return rates;
}
