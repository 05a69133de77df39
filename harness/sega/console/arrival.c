/* Whether a play on this build gets to where a kept case met its fault. */
#include <string.h>

#include "harness/base/memory.h"
#include "harness/game/reach_by_pictures.h"
#include "harness/sega/console/kept_game.h"
#include "models/common/util.h"

enum {
    /* Where the fault's own code cannot be found, the program must be all but the same. */
    LEAST_SHARED_WITHOUT_SITE = 90,
    /* How many of the landmarks a build must still have, in percent. */
    SOME_OF_THE_ROUTE = 33,
    HALF_THE_ROUTE = 50,
    MOST_OF_THE_ROUTE = 75,
    SCREEN_INTERVAL = 2,
    IDLE_SECONDS = 30, /* without a look at the pads, after which a program takes no input */
};

/* Adds the sites as landmarks. Gives whether each could be
   found, or has gone for good. */
static bool add_sites(const kept_case_t *kept, const game_evidence_t *evidence, landmarks_t *needed)
{
    const rom_t *rom = kept->target->state;
    bool all_found = true;
    for (const fault_site_t *it = evidence->sites; it < evidence->sites + evidence->site_count;
         it++) {
        location_t location = it->location;
        if (location.how == LOCATED_NOWHERE && it->routine.end > it->routine.first)
            location = (location_t){LOCATED_INTACT, it->routine.first};
        if (location.how == LOCATED_NOWHERE)
            all_found = false;
        else if (!code_is_dead(&rom->file.cartridge, location.offset))
            needed->items[needed->count++] = (landmark_t){.needed = 1, .location = location};
    }
    return all_found;
}

/* Those of the landmarks that this build still has. Gives them as a percentage of all. */
static int add_route(const rom_t *rom, const game_evidence_t *evidence, landmarks_t *needed)
{
    int all = 0, found = 0;
    for (size_t i = 0; i < evidence->landmarks.count; i++) {
        const landmark_t *landmark = &evidence->landmarks.items[i];
        all += landmark->needed > 0;
        found += landmark->needed > 0 && landmark->location.how != LOCATED_NOWHERE;
        if (landmark->needed && landmark->location.how == LOCATED_INTACT &&
            needed->count < MAX_LANDMARKS &&
            !code_is_dead(&rom->file.cartridge, landmark->location.offset))
            needed->items[needed->count++] = *landmark;
    }
    return all ? 100 * found / all : 100;
}

bool kept_game_has_code(const kept_case_t *kept)
{
    const kept_game_t *state = kept->state;
    landmarks_t *found = allocate(1, sizeof *found);
    bool has_code = state->has_evidence && add_sites(kept, &state->evidence, found) &&
                    add_route(kept->target->state, &state->evidence, found) >= MOST_OF_THE_ROUTE &&
                    found->count > 0;
    free(found);
    return has_code;
}

typedef enum { COURSE_SHORT, COURSE_FOLLOWED, COURSE_OVERSHOT } course_t;

static course_t course_so_far(const landmark_watch_t *watch)
{
    course_t course = COURSE_FOLLOWED;
    for (size_t i = 0; i < watch->landmarks->count; i++) {
        const landmark_t *landmark = &watch->landmarks->items[i];
        if (watch->counts[i] < landmark->needed)
            return COURSE_SHORT;
        if (landmark->exact && watch->counts[i] > landmark->needed)
            course = COURSE_OVERSHOT;
    }
    return course;
}

static int follow(rom_t *rom, const play_t *input, const game_evidence_t *evidence,
                  const landmarks_t *needed, bool sites_only)
{
    landmark_watch_t *watch = landmark_watch_open(rom, input, needed);
    controls_t *buttons = play_controls(input);
    course_t course = COURSE_SHORT;
    while (course == COURSE_SHORT && watch->frame < input->frames) {
        landmark_watch_frame(watch, buttons[watch->frame]);
        course = course_so_far(watch);
    }
    int arrival = course == COURSE_FOLLOWED ? watch->frame : 0;
    if (sites_only && arrival) {
        while (watch->frame < input->frames)
            landmark_watch_frame(watch, buttons[watch->frame]);
        arrival = needed->count ? watch->last_passed[0] : input->frames;
    } else if (arrival) {
        while (arrival && !evidence_screen_shows(evidence, &watch->console.vdp))
            for (int i = 0; i < SCREEN_INTERVAL && arrival; i++)
                if (watch->frame < input->frames)
                    landmark_watch_frame(watch, buttons[watch->frame]);
                else
                    arrival = 0;
    }
    free(buttons);
    landmark_watch_close(watch);
    return arrival;
}

int kept_game_arrival(const kept_case_t *kept, const play_t *input, bool sites_only)
{
    kept_game_t *state = kept->state;
    const game_evidence_t *evidence = &state->evidence;
    rom_t *rom = kept->target->state;
    if (sites_only) {
        landmarks_t sites = {0};
        add_sites(kept, evidence, &sites);
        return follow(rom, input, evidence, &sites, true);
    }
    if (!state->has_course) {
        bool has_sites = add_sites(kept, evidence, &state->course);
        int found = add_route(rom, evidence, &state->course);
        state->is_recognised =
            has_sites ? found >= (evidence->site_count ? SOME_OF_THE_ROUTE : HALF_THE_ROUTE)
                      : found >= MOST_OF_THE_ROUTE &&
                            kept->resemblance.shared >= LEAST_SHARED_WITHOUT_SITE;
        state->has_course = true;
    }
    return state->is_recognised ? follow(rom, input, evidence, &state->course, false) : 0;
}

/* Whether the variable that the case names now has a value before the first press, and is read. */
static bool reads_set_variable(const kept_case_t *kept, const play_t *input, console_t *console)
{
    const rom_t *rom = kept->target->state;
    const char *name = strchr(kept->verdict->alias, ':');
    console_place_t place;
    if (!name || !symbols_find(&rom->symbols, name + 1, &place) || place.region != REGION_RAM)
        return false;
    const uint32_t cell = cell_of_place(place);
    const int first_press = input->press_count ? input->presses[0].frame : input->frames;
    controls_t *buttons = play_controls(input);
    cell_set_t read = {0};
    bool is_set = false;
    /* The console tells only of reads of what is unwritten, so the cell is made to seem so. */
    for (int played = 0; played < input->frames && !cell_set_has(&read, cell); played++) {
        console_hold_buttons(console, (buttons_t)buttons[played]);
        console_run_frame(console, NULL, &(console_probe_t){.unwritten_reads = &read});
        if (cell_set_has(&read, cell) || !cell_set_has(&console->written, cell))
            continue;
        is_set |= played < first_press;
        console->written.bits[cell / 8] &= (uint8_t) ~(1 << cell % 8);
        console->written_in_page[cell / Z80_PAGE_SIZE]--;
    }
    free(buttons);
    return is_set && cell_set_has(&read, cell);
}

static bool takes_no_input(const rom_t *rom, const play_t *input, console_t *console)
{
    for (int frame = 0; frame < input->frames && !console->pads_read; frame++)
        console_run_frame(console, NULL, NULL);
    return !console->pads_read && input->frames >= IDLE_SECONDS * rom->game.rules.frames_a_second;
}

bool kept_game_arrives_unaided(const kept_case_t *kept, const play_t *input)
{
    rom_t *rom = kept->target->state;
    const play_t *old = kept->input;
    if (shows_telling_picture(kept, input))
        return true;
    game_run_t *game_run = rom_run_open(rom, input, &(trial_t){0});
    console_t *console = allocated(malloc(sizeof *console));
    setup_power_on(&game_run->setups[0], console);
    bool arrives = reads_set_variable(kept, input, console);
    setup_power_on(&game_run->setups[0], console);
    arrives = arrives || (old->press_count == 0 && takes_no_input(rom, input, console));
    free(console);
    game_run_close(game_run);
    return arrives;
}
