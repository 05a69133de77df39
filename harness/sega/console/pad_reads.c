#include "harness/sega/console/pad_reads.h"

#include "harness/base/memory.h"
#include "harness/sega/console/ending.h"
#include "models/common/util.h"

enum { STEPPED_FRAMES = 4, PAD_PORTS = 0xC0 };

/* Whether, as the harm begins, the game reads a pad only while its TH pin is low. */
static bool reads_only_with_th_low(rom_t *rom, const play_t *play, const verdict_t *verdict)
{
    game_run_t *run = solo_play(&(solo_t){rom, play, .flipped = verdict->switches});
    console_t *console = allocated(malloc(sizeof *console));
    const int first = MAX(verdict->frame - STEPPED_FRAMES, 0);
    unsigned read = 0, read_high = 0; /* a bit for each pad */
    solo_console(run, first, console);
    for (int played = first; played < verdict->frame; played++) {
        setup_begin_frame(&run->setups[1], played, console);
        for (bool ended = false; !ended;) {
            console_trace_t trace;
            ended = console_step(console, NULL, NULL, &trace);
            const unsigned port = trace.accesses[0].place.address;
            if (trace.access_count == 0 || trace.accesses[0].kind != ACCESS_IN || port < PAD_PORTS)
                continue;
            read |= 1U << port % 2;
            read_high |= (unsigned)console_th_is_high(console, port % 2) << port % 2;
        }
    }
    free(console);
    game_run_close(run);
    return !read || read != read_high;
}

/* What the 3-button pad changes too is either a finding of that twin or done on purpose. */
bool pad_is_misread(target_t *target, const play_t *play, const verdict_t *verdict)
{
    if (!(verdict->switches & QUIRK_BIT(QUIRK_SIX_BUTTON_PAD)))
        return reads_only_with_th_low(target->state, play, verdict);
    const trial_t three_buttons = {
        .flipped = QUIRK_BIT(QUIRK_GENESIS_PAD), .against_a = true, .enough = SEVERITY_BUG};
    return verdict->severity == SEVERITY_BUG &&
           rom_compare(target, play, &three_buttons).severity == SEVERITY_NONE;
}
