/* Runs a game's finding, patched and with its presses, on the outside emulators. */
#include <string.h>

#include "harness/base/hash.h"
#include "harness/base/memory.h"
#include "harness/sega/console/conclude.h"
#include "harness/sega/console/sites.h"
#include "harness/sega/export/blastem.h"
#include "harness/sega/export/emulator.h"
#include "harness/sega/export/ending_confirm.h"
#include "harness/sega/export/game_export.h"
#include "harness/sega/export/mame.h"
#include "harness/sega/export/planter.h"

enum {
    WATCHED_FRAMES = 90,
    INTERRUPT_HANDLER = 0x38,
    MOST_CELLS = 256,
    STACK_CELLS = 0x100,
    CLEAR_MAJORITY = 4, /* a side agrees if it has this many times the other's share */
};

typedef struct {
    const target_t *target;
    const verdict_t *verdict;
    const game_run_t *game_run;
    planted_t planted;
    int first, frames;  /* the first frame watched, and the length of our runs */
    buttons_t *buttons; /* for all of those */
    console_t console;
    vdp_frame_t canvas;
    mame_result_t mame;
    json_t *rows;
} game_confirmation_t;

typedef struct {
    int telling, like[2]; /* how much there was to go by, and how much of it matched each side */
} frame_votes_t;

static const char *agreement_of(const game_confirmation_t *it, const frame_votes_t *votes)
{
    agreement_t agreement = votes->telling ? 0 : AGREES_WITH_BOTH;
    for (int side = 0; side < 2; side++)
        if (votes->like[side] > CLEAR_MAJORITY * votes->like[!side])
            agreement = 1U << side;
    return agreement == AGREES_WITH_B ? target_side(it->target, it->verdict, 1)
                                      : confirm_agreement(it->target, agreement);
}

static uint64_t *our_pictures(game_confirmation_t *it, int side)
{
    uint64_t *hashes = allocate(it->frames, sizeof *hashes);
    setup_power_on(&it->game_run->setups[side], &it->console);
    for (int frame = 0; frame < it->frames; frame++) {
        console_hold_buttons(&it->console, it->buttons[frame]);
        console_run_frame(&it->console, &it->canvas, NULL);
        hashes[frame] =
            hash_bytes(middle_of(it->canvas.pixels[0], it->canvas.height), sizeof(middle_t));
    }
    return hashes;
}

/* Bit n: side n shows this picture about then. Another emulator may run some frames apart. */
static unsigned sides_showing(const game_confirmation_t *it, uint64_t *const ours[2],
                              uint64_t picture)
{
    unsigned sides = 0;
    for (int frame = it->frames; frame >= 1 && frame >= it->first - JUDGE_LAG_FRAMES; frame--)
        sides |= (ours[0][frame - 1] == picture) | (unsigned)(ours[1][frame - 1] == picture) << 1;
    return sides;
}

/* A picture speaks for the side that alone shows it: about then, or else in that very frame. */
static frame_votes_t tally_pictures(game_confirmation_t *it, const middle_t *pictures)
{
    uint64_t *const ours[2] = {our_pictures(it, 0), our_pictures(it, 1)};
    frame_votes_t votes = {0};
    for (int i = 0; i < WATCHED_FRAMES; i++) {
        int frame = it->first - 1 + i;
        votes.telling += ours[0][frame] != ours[1][frame];
        uint64_t theirs = hash_bytes(&pictures[i], sizeof pictures[i]);
        unsigned sides = sides_showing(it, ours, theirs);
        for (int side = 0; side < 2; side++)
            votes.like[side] +=
                sides == 1U << side || (sides == AGREES_WITH_BOTH && theirs == ours[side][frame] &&
                                        theirs != ours[!side][frame]);
    }
    free(ours[0]);
    free(ours[1]);
    return votes;
}

/* MAME plays side A, with these switches flipped. */
static void ask_mame(game_confirmation_t *it, const planted_t *rom, switches_t flipped,
                     const char *prefix)
{
    mame_run_t run = mame_run_for(&rom_of(it->game_run)->pair, flipped);
    run.rom = rom->image;
    run.rom_size = rom->size;
    run.mapper = rom_of(it->game_run)->file.cartridge.mapper;
    run.buttons = it->buttons;
    run.frames = it->first + WATCHED_FRAMES;
    run.first_picture = it->first;
    run.picture_count = WATCHED_FRAMES;
    problem_t problem = {0};
    const mame_title_t title = mame_title(&run, flipped);
    const char *machine = title.text;
    if (!mame_run(&run, &it->mame, &problem)) {
        confirm_add_row(it->rows, "MAME", machine, "not run", problem.message);
        return;
    }
    frame_votes_t votes = tally_pictures(it, it->mame.pictures);
    char detail[256] = "our two sides draw the same here";
    if (votes.telling)
        text_format(detail, sizeof detail, "%sof %d pictures from frame %d, %d are A's and %d B's",
                    prefix, WATCHED_FRAMES, it->first, votes.like[0], votes.like[1]);
    confirm_add_row(it->rows, "MAME", machine, agreement_of(it, &votes), detail);
}

/* Stops as the handler is entered for the `limit`th time, or in the frames after those watched.
   Gives how often it was, and leaves the RAM of that moment. */
static int run_to_interrupt(game_confirmation_t *it, int side, int limit, uint8_t *ram)
{
    console_t *console = &it->console;
    setup_power_on(&it->game_run->setups[side], console);
    int count = 0, last_frame = side ? it->frames : it->first + WATCHED_FRAMES;
    while (count < limit && (int)console->frame < last_frame) {
        console_trace_t trace;
        console_step(console, NULL, NULL, &trace);
        if (console->cpu.pc == INTERRUPT_HANDLER) {
            memcpy(ram, console->cells, CONSOLE_RAM_SIZE);
            count++;
        }
    }
    return count;
}

/* Those in which the sides have come to differ. Some are the stack's leavings. */
static size_t choose_cells(const game_run_t *game_run, uint8_t rams[2][CONSOLE_RAM_SIZE],
                           uint16_t *cells)
{
    size_t count = 0;
    for (uint16_t cell = 0; cell < CONSOLE_RAM_SIZE - STACK_CELLS && count < MOST_CELLS; cell++)
        if (rams[0][cell] != rams[1][cell] &&
            setup_cell(&game_run->setups[0], cell) == setup_cell(&game_run->setups[1], cell))
            cells[count++] = cell;
    return count;
}

static const char *judge_on_blastem(game_confirmation_t *it, problem_t *detail)
{
    uint8_t rams[2][CONSOLE_RAM_SIZE] = {{0}}, values[MOST_CELLS];
    uint16_t cells[MOST_CELLS];
    blastem_run_t run = {.rom = it->planted.image,
                         .rom_size = it->planted.size,
                         .pal = rom_of(it->game_run)->pair.pal,
                         .most_frames = 2 * it->frames,
                         .stop_address = INTERRUPT_HANDLER,
                         .stop_count = run_to_interrupt(it, 0, INT32_MAX, rams[0]),
                         .cells = cells};
    if (run_to_interrupt(it, 1, run.stop_count, rams[1]) == run.stop_count)
        run.cell_count = choose_cells(it->game_run, rams, cells);
    frame_votes_t votes = {.telling = (int)run.cell_count};
    if (run.cell_count == 0) {
        problem_set(detail,
                    "it shows only RAM, at an interrupt, and our sides do not differ there");
        return agreement_of(it, &votes);
    }
    if (!blastem_run(&run, values, detail))
        return "not run";
    for (size_t i = 0; i < run.cell_count; i++)
        for (int side = 0; side < 2; side++)
            votes.like[side] += values[i] == rams[side][cells[i]];
    problem_set(detail, "%sof %d bytes of RAM at interrupt %d, %d are A's and %d B's",
                it->planted.plants ? "patched; " : "", votes.telling, run.stop_count, votes.like[0],
                votes.like[1]);
    return agreement_of(it, &votes);
}

static void ask_blastem(game_confirmation_t *it)
{
    problem_t detail = {0};
    const char *side = "not run";
    if (it->game_run->play->press_count > 0)
        problem_set(&detail, "it takes no presses when run without a window");
    else
        side = judge_on_blastem(it, &detail);
    confirm_add_row(it->rows, "BlastEm", "Genesis", side, detail.message);
}

static void ask_about_pair(game_confirmation_t *it)
{
    const rom_file_t *file = &rom_of(it->game_run)->file;
    ask_mame(it, &it->planted, 0, it->planted.plants ? "patched; " : "");
    if (it->planted.plants)
        ask_mame(it, &(planted_t){file->image, file->size, false}, 0, "unpatched; ");
    ask_blastem(it);
}

/* No emulator is a made-up twin, so there the evidence is that MAME plays as side A does. */
static void ask_about_twin(game_confirmation_t *it, switches_t flipped)
{
    const bool is_made_up = flipped & QUIRKS_OF_WATCH;
    ask_mame(it, &it->planted, 0, is_made_up ? "A has the fault; " : "");
    if (!is_made_up)
        ask_mame(it, &it->planted, flipped, "");
}

static bool can_be_shown(const verdict_t *verdict, switches_t of_twin, problem_t *problem)
{
    if (verdict && verdict_has_cause(verdict, CAUSE_HEADER))
        return problem_set(problem,
                           "only Sega's own BIOS checks the header, and the emulators are run "
                           "without it; start the game in one that has an export BIOS");
    return !(of_twin & QUIRK_BIT(QUIRK_LOST_WRITES)) ||
           problem_set(problem, "neither MAME nor BlastEm loses a write that comes too fast; play "
                                "the game on a real Master System");
}

bool game_confirm(target_t *target, const void *input, const verdict_t *verdict, json_t *rows,
                  problem_t *problem)
{
    const bool is_alone = verdict && verdict->against_a;
    const switches_t of_twin =
        is_alone && verdict->switches & ~target->flippable ? verdict->switches : 0;
    if (!can_be_shown(verdict, of_twin, problem) || !confirm_has_sega_emulator(problem))
        return false;
    if (is_alone && verdict->basis == BASIS_NAMED && strcmp(verdict->site, SITE_PICTURE) != 0) {
        ending_confirm(target, input, verdict, rows);
        return true;
    }
    game_run_t *game_run = game_run_for(target, input, verdict);
    game_confirmation_t *it = allocate(1, sizeof *it);
    it->target = target;
    it->verdict = verdict;
    it->game_run = game_run;
    it->rows = rows;
    it->first = verdict && verdict->frame > 0 ? verdict->frame : game_run->play->frames;
    /* How a bug ends tells more than how it begins. */
    if (verdict && verdict->severity == SEVERITY_BUG)
        it->first += game_run->game->rules.lasting / 2;
    it->frames = it->first + WATCHED_FRAMES + JUDGE_LAG_FRAMES;
    it->buttons =
        buttons_of(game_run->controls, game_run->play->frames, it->frames + game_run->play->frames);

    bool ready = plant_contents(game_run, &it->planted, problem);
    if (ready && of_twin)
        ask_about_twin(it, of_twin);
    else if (ready)
        ask_about_pair(it);
    free(it->planted.image);
    free(it->buttons);
    free(it);
    game_run_close(game_run);
    return ready;
}
