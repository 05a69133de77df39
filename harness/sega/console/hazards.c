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
    console_place_t site;
    const bool is_narrowed = site_instruction(verdict->site, &site);
    bool found = false;
    for (int frame = MIN(verdict->frame, play->frames), in_a_row = 0;
         frame > 0 && in_a_row < LONGEST_ROW; frame--) {
        hazards_t hazards = {0};
        if (run->records[1][frame - 1].consulted & QUIRK_BIT(quirk))
            add_hazards(run, frame, frame, quirk, &hazards);
        const hazard_t *it = hazards.entries, *end = it + hazards.count;
        while (it < end && is_narrowed && it->site.offset != site.offset)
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

static bool harms_alone(rom_t *rom, const play_t *play, const verdict_t *verdict,
                        console_place_t place)
{
    char site[VERDICT_WORD_SIZE];
    site_name_instruction(site, place);
    const trial_t trial = {verdict->switches, .site = site, .against_a = true,
                           .enough = SEVERITY_BUG};
    game_run_t *run = rom_run_open(rom, play, &trial);
    game_run_play(run, &trial, &(frame_counts_t){0});
    const bool harms = verdict->severity == SEVERITY_BUG
                           ? game_run_difference(run).severity == SEVERITY_BUG
                           : run->judge.frame == verdict->frame;
    game_run_close(run);
    return harms;
}

/* A frame may have several unset locals. */
static void narrow_to_read(rom_t *rom, const play_t *play, const verdict_t *verdict,
                           hazard_t *hazard)
{
    hazards_t reads = {.by_instruction = true};
    hazards_find(rom, play, QUIRK_UNSET_LOCAL, &reads);
    for (const hazard_t *it = reads.entries; it < reads.entries + reads.count; it++) {
        if (it->site.offset != hazard->site.offset ||
            !harms_alone(rom, play, verdict, it->instruction))
            continue;
        if (it->instruction.offset != hazard->instruction.offset)
            *hazard = *it;
        return;
    }
}

bool hazard_to_tell(rom_t *rom, const play_t *play, const verdict_t *verdict, quirk_t quirk,
                    hazard_t *hazard)
{
    verdict_t placed = *verdict;
    hazards_t all = {0};
    if (!verdict->site[0])
        hazards_find(rom, play, quirk, &all);
    for (int i = 0; i < all.count && all.count > 1 && !placed.site[0]; i++)
        if (harms_alone(rom, play, verdict, all.entries[i].site))
            site_name_instruction(placed.site, all.entries[i].site);
    if (!hazard_behind(rom, play, &placed, quirk, hazard))
        return false;
    if (quirk == QUIRK_UNSET_LOCAL)
        narrow_to_read(rom, play, verdict, hazard);
    return true;
}
