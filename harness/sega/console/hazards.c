#include "harness/sega/console/hazards.h"

#include "harness/base/memory.h"
#include "harness/sega/console/ending.h"
#include "harness/sega/console/sites.h"
#include "models/common/util.h"

enum { LONGEST_ROW = 16 };

/* Runs the frames from `first` to `last`, and keeps the hazards of one switch. */
static void add_hazards(const game_run_t *run, int first, int last, quirk_t quirk,
                        hazards_t *hazards)
{
    console_t *console = allocated(malloc(sizeof *console));
    solo_console(run, first - 1, console);
    for (int frame = first; frame <= last; frame++) {
        setup_begin_frame(&run->setups[1], frame - 1, console);
        console_run_frame(console, NULL, &(console_probe_t){.hazards = hazards});
    }
    int kept = 0;
    for (int i = 0; i < hazards->count; i++)
        if (hazards->entries[i].quirk == quirk)
            hazards->entries[kept++] = hazards->entries[i];
    hazards->count = kept;
    free(console);
}

void hazards_find(rom_t *rom, const play_t *play, quirk_t quirk, hazards_t *hazards)
{
    game_run_t *run = solo_play(&(solo_t){rom, play, .flipped = 0});
    for (int frame = 1; frame <= play->frames; frame++) {
        if (!(run->records[1][frame - 1].consulted & QUIRK_BIT(quirk)))
            continue;
        const int last =
            MIN((frame + SEGMENT_FRAMES - 1) / SEGMENT_FRAMES * SEGMENT_FRAMES, play->frames);
        add_hazards(run, frame, last, quirk, hazards);
        frame = last;
    }
    game_run_close(run);
}

bool hazard_behind(rom_t *rom, const play_t *play, const verdict_t *verdict, quirk_t quirk,
                   hazard_t *hazard)
{
    game_run_t *run =
        solo_play(&(solo_t){rom, play, .flipped = verdict->switches & QUIRK_BIT(QUIRK_FRAME_RATE)});
    console_place_t maker;
    const bool is_narrowed = site_instruction(verdict->site, &maker);
    bool found = false;
    for (int frame = MIN(verdict->frame, play->frames), in_a_row = 0;
         frame > 0 && in_a_row < LONGEST_ROW; frame--) {
        hazards_t hazards = {0};
        if (run->records[1][frame - 1].consulted & QUIRK_BIT(quirk))
            add_hazards(run, frame, frame, quirk, &hazards);
        const hazard_t *it = hazards.entries, *end = it + hazards.count;
        while (it < end && is_narrowed && it->culprit.offset != maker.offset)
            it++;
        if (it == end && found)
            break;
        if (it < end)
            *hazard = *it;
        found = it < end;
        in_a_row += found;
    }
    game_run_close(run);
    return found;
}

void hazard_narrow_to_read(rom_t *rom, const play_t *play, const verdict_t *verdict,
                           hazard_t *hazard)
{
    hazards_t reads = {.by_instruction = true};
    hazards_find(rom, play, QUIRK_UNSET_LOCAL, &reads);
    for (const hazard_t *it = reads.entries; it < reads.entries + reads.count; it++) {
        if (it->culprit.offset != hazard->culprit.offset)
            continue;
        char site[VERDICT_WORD_SIZE];
        site_name_instruction(site, it->instruction);
        const trial_t trial = {verdict->switches, .site = site, .against_a = true,
                               .enough = SEVERITY_BUG};
        game_run_t *run = rom_run_open(rom, play, &trial);
        game_run_play(run, &trial, &(frame_counts_t){0});
        const bool harms = game_run_difference(run).severity >= verdict->severity;
        game_run_close(run);
        if (harms && it->instruction.offset != hazard->instruction.offset)
            *hazard = *it;
        if (harms)
            return;
    }
}
