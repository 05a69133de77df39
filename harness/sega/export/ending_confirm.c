#include "harness/sega/export/ending_confirm.h"

#include <string.h>

#include "harness/base/memory.h"
#include "harness/sega/console/frame_rate.h"
#include "harness/sega/export/emulator.h"
#include "harness/sega/export/mame.h"
#include "models/common/util.h"

enum { WATCHED_FRAMES = 90, LONGEST_INSTRUCTION = 4 };

static bool has_memory_off(const rom_t *rom, const mame_result_t *result, problem_t *detail)
{
    const bool lacks_ram =
                   !memcmp(result->ram, result->ram + 1, CONSOLE_RAM_SIZE - 1) && result->ram[0],
               lacks_cartridge = memcmp(result->start, rom->file.image, sizeof result->start) != 0;
    problem_set(detail, "in the end its RAM is %s and its cartridge is %s",
                lacks_ram ? "off" : "on", lacks_cartridge ? "off" : "on");
    return lacks_ram || lacks_cartridge;
}

static bool went_wild(const play_ending_t *ending, const mame_result_t *result, problem_t *detail)
{
    const jump_t *jump = &ending->wild.jump;
    if (result->jump_frame)
        problem_set(detail, "it goes to $%04X too, on frame %d", jump->to.address,
                    result->jump_frame);
    else
        problem_set(detail, "it does not go to $%04X near frame %d", jump->to.address, jump->frame);
    return result->jump_frame;
}

/* A game that waits for each frame is found in one loop too, so the picture must be ours. */
static bool is_stuck(const solo_t *solo, const play_ending_t *ending, const mame_result_t *result,
                     problem_t *detail)
{
    game_run_t *run = solo_play(solo);
    console_t *console = allocated(malloc(sizeof *console));
    vdp_frame_t *ours = allocate(1, sizeof *ours);
    solo_console(run, solo->play->frames, console);
    console_hold_buttons(console, 0);
    for (int frame = 0; frame < MAME_JUMP_LEAD; frame++)
        console_run_frame(console, ours, NULL);
    int in_loop = 0, same = 0;
    for (int i = 0; i < WATCHED_FRAMES; i++) {
        in_loop += result->places[i] + LONGEST_INSTRUCTION >= ending->loop.lowest &&
                   result->places[i] <= ending->loop.highest;
        same += !memcmp(&result->pictures[i], middle_of(ours->pixels[0], ours->height),
                        sizeof(middle_t));
    }
    problem_set(detail, "of %d frames, %d end in the loop at $%04X and %d show its picture",
                WATCHED_FRAMES, in_loop, ending->loop.place.address, same);
    free(ours);
    free(console);
    game_run_close(run);
    /* A frame may end in a part of the handler that our short look at the loop has missed. */
    return in_loop >= (ending->loop.interrupts_on ? 1 : WATCHED_FRAMES) && same == WATCHED_FRAMES;
}

/* Every button is tried in turn while a hang is watched, but Pause, which would leave the loop. */
static buttons_t *buttons_for(const play_t *play, const mame_run_t *run, bool tries_buttons)
{
    enum { PAD_BUTTONS = 6, TURN = 12 };
    controls_t *controls = play_controls(play);
    buttons_t *buttons = buttons_of(controls, play->frames, MAX(run->frames, play->frames));
    for (int i = 0; i < PAD_BUTTONS * TURN && tries_buttons; i++)
        buttons[run->first_picture + i] = (buttons_t)((i % TURN < TURN / 2) << i / TURN);
    free(controls);
    return buttons;
}

/* `sides` names what it agrees with if it is spared, and if it is not. */
static void ask_mame(const solo_t *solo, const play_ending_t *ending, switches_t flipped,
                     const char *const sides[2], json_t *rows)
{
    const bool is_wild = ending->kind == ENDING_WILD;
    mame_run_t run = mame_run_for(&solo->rom->pair, flipped);
    run.rom = solo->rom->file.image;
    run.rom_size = solo->rom->file.size;
    run.mapper = solo->rom->file.cartridge.mapper;
    run.first_picture = is_wild ? ending->wild.jump.frame : solo->play->frames + MAME_JUMP_LEAD;
    run.picture_count = is_wild ? MAME_JUMP_LEAD : WATCHED_FRAMES;
    run.frames = run.first_picture + run.picture_count;
    if (is_wild) {
        /* The instruction at fault may be the call of a JP (HL), or lie before a row of others. */
        const jump_t *jump = &ending->wild.jump;
        const bool is_next = jump->kind == JUMP_DIRECT || jump->kind == JUMP_RETURN;
        run.jump[0] = is_next ? jump->from.address : jump->to.address;
        run.jump[1] = jump->to.address;
    }
    buttons_t *buttons = buttons_for(solo->play, &run, !is_wild);
    run.buttons = buttons;
    mame_result_t *result = allocate(1, sizeof *result);
    problem_t detail = {0};
    const char *side = "not run";
    if (mame_run(&run, result, &detail))
        side = sides[ending->switched_memory_off ? has_memory_off(solo->rom, result, &detail)
                     : is_wild                   ? went_wild(ending, result, &detail)
                                                 : is_stuck(solo, ending, result, &detail)];
    confirm_add_row(rows, "MAME", mame_title(&run, flipped).text, side, detail.message);
    free(result);
    free(buttons);
}

void ending_confirm(target_t *target, const void *input, const verdict_t *verdict, json_t *rows)
{
    const switches_t rate = QUIRK_BIT(QUIRK_FRAME_RATE);
    solo_t solo = {target->state, input, .flipped = verdict->switches};
    if (!verdict_has_cause(verdict, quirk_table[QUIRK_FRAME_RATE].name)) {
        play_ending_t ending = ending_of(&solo);
        ending_try_buttons(&solo, &ending);
        /* A call that takes the stack out of RAM is no different from the calls before it. */
        const bool is_plain = ending.stack_overflowed && ending.kind == ENDING_WILD &&
                              ending.wild.jump.kind == JUMP_DIRECT;
        const char *const sides[2] = {
            "neither", is_plain ? confirm_agreement(target, AGREES_WITH_BOTH) : target->sides[0]};
        ask_mame(&solo, &ending, solo.flipped, sides, rows);
        return;
    }
    solo.flipped = 0;
    const play_ending_t own = ending_of(&solo);
    const rates_t rates = rates_compare(solo.rom, input, &own);
    const int victim = rates.victim == 1;
    const char *const sides[2] = {target_side(target, verdict, !victim),
                                  target_side(target, verdict, victim)};
    solo.flipped = victim ? rate : 0;
    for (int side = 0; side < 2; side++)
        ask_mame(&solo, &rates.endings[victim], side ? rate : 0, sides, rows);
}
