#include "harness/sega/console/ending.h"

#include <string.h>

#include "harness/base/memory.h"
#include "models/common/util.h"

/* In frames. */
enum {
    SILENT = 8, /* at the end of a play, before it is worth a closer look */
    STILL = 60, /* likewise */
    STEPPED = 3,
    OVERFLOW_ACTS_WITHIN = 60,
    GRAFTED_BEFORE = 8,
    CATCHING_UP = 300,
};
enum { MOST_RESTARTS_STEPPED = 2 };

/* A program that has run wild is slow to run, and tells no more. Its records stay zeros. */
game_run_t *solo_play(const solo_t *solo)
{
    const trial_t trial = {.flipped = solo->flipped, .parts = solo->parts, .against_a = true};
    game_run_t *run = game_run_open(&solo->rom->game, solo->play, &trial);
    frame_record_t *record =
        memset(run->records[1], 0, (size_t)solo->play->frames * sizeof *record);
    unsigned signs = 0;
    for (player_t player = game_run_player(run, 1);
         player.played < player.frames && !(signs & WILD_SIGNS);) {
        const int length = player_advance(&player, NULL);
        for (int i = 0; i < length; i++)
            signs |= (*record++ = player.segment->frames[i]).crash_signs;
    }
    return run;
}

void solo_console(const game_run_t *run, int frames, console_t *console)
{
    player_t player = game_run_player(run, 1);
    if (frames == player.frames) /* the last segment may be a short one */
        while (player.played < frames)
            player_advance(&player, NULL);
    player_seek_console(&player, frames, console);
}

void solo_run_frame(const game_run_t *run, console_t *console, vdp_frame_t *picture)
{
    const int played = (int)console->frame;
    console_hold_buttons(console,
                         played < run->play->frames ? (buttons_t)run->controls[played] : 0);
    console_run_frame(console, picture, NULL);
}

play_t *play_lengthened(const play_t *play)
{
    play_t *longer = allocated(malloc(sizeof *longer));
    *longer = *play;
    longer->frames = MIN(play->frames + play->frames / 4 + CATCHING_UP, PLAY_MAX_FRAMES);
    return longer;
}

static wild_jump_t look_for_wild_jump(const game_run_t *run, int frame, console_t *console)
{
    const int first = MAX(frame - STEPPED, 0);
    buttons_t *buttons = buttons_of(run->controls + first, frame - first, STEPPED);
    solo_console(run, first, console);
    const wild_jump_t wild = wild_jump_find(console, buttons, frame - first);
    free(buttons);
    return wild;
}

static bool note_wild_jump(const game_run_t *run, int frame, console_t *console,
                           play_ending_t *ending)
{
    ending->wild = look_for_wild_jump(run, frame, console);
    if (ending->wild.found) {
        ending->kind = ENDING_WILD;
        ending->frame = MIN(ending->wild.jump.frame, frame);
        ending->stack_overflowed = ending->wild.jump.stack_overflowed;
        ending->stack_holder = ending->wild.jump.stack_holder;
        ending->switched_memory_off = console_has_memory_off(console);
    }
    return ending->wild.found;
}

/* It has been silent since that frame, but may have waited or worked for a while at first. */
static void note_stop(const game_run_t *run, int silent_since, console_t *console,
                      play_ending_t *ending)
{
    int early = silent_since - 2, frame = run->play->frames;
    solo_console(run, frame, console);
    ending->switched_memory_off = console_has_memory_off(console);
    ending->stack_holder = console_stack_holder(console).place;
    for (int tried = silent_since; frame - early > 1; tried = (early + frame) / 2) {
        solo_console(run, tried, console);
        *(loop_holds(&ending->loop, console) ? &frame : &early) = tried;
    }
    frame = MAX(frame, 1);
    if (note_wild_jump(run, frame, console, ending))
        return;
    ending->kind = ENDING_STOPPED;
    ending->frame = frame;
    for (int i = MAX(frame - OVERFLOW_ACTS_WITHIN, 0); i < frame; i++)
        ending->stack_overflowed |= run->records[1][i].consulted & QUIRK_BIT(QUIRK_STACK_OVERFLOW);
}

static void find_ending(const game_run_t *run, const play_ending_t *like, console_t *console,
                        play_ending_t *ending)
{
    const frame_record_t *records = run->records[1] - 1; /* by frame */
    const int frames = run->play->frames;
    int last_alive = 0, last_change = 1, restarts = 0;
    for (int frame = 1; frame <= frames; frame++) {
        const frame_record_t *record = &records[frame];
        if (like && like->kind == ENDING_WILD && record->crash_signs & WILD_SIGNS) {
            *ending = *like;
            return;
        }
        restarts += record->restarted;
        if ((record->crash_signs & WILD_SIGNS ||
             (record->restarted && restarts <= MOST_RESTARTS_STEPPED)) &&
            note_wild_jump(run, frame, console, ending))
            return;
        last_alive = record->alive ? frame : last_alive;
        last_change = frame > 1 && record->picture != record[-1].picture ? frame : last_change;
    }
    ending->picture = records[frames].picture;
    ending->frame = frames - last_change >= STILL ? last_change : 0;
    if (frames - last_alive >= SILENT) {
        solo_console(run, frames, console);
        if (like && like->kind == ENDING_STOPPED && loop_holds(&like->loop, console))
            *ending = *like;
        else if (aftermath_has_stopped(console, &ending->loop))
            note_stop(run, last_alive + 1, console, ending);
    }
    if (restarts && ending->kind == ENDING_ALIVE) {
        solo_console(run, frames, console);
        ending->kind = aftermath_keeps_restarting(console) ? ENDING_RESTARTS : ENDING_ALIVE;
    }
}

play_ending_t ending_beside(const solo_t *solo, const play_ending_t *like)
{
    game_run_t *run = solo_play(solo);
    console_t *console = allocated(malloc(sizeof *console));
    play_ending_t ending = {0};
    find_ending(run, like, console, &ending);
    free(console);
    game_run_close(run);
    return ending;
}

play_ending_t ending_of(const solo_t *solo)
{
    return ending_beside(solo, NULL);
}

void ending_try_buttons(const solo_t *solo, play_ending_t *ending)
{
    if (ending->kind != ENDING_ALIVE || !ending->frame)
        return;
    game_run_t *run = solo_play(solo);
    console_t *console = allocated(malloc(sizeof *console));
    solo_console(run, solo->play->frames, console);
    if (aftermath_ignores_buttons(console)) {
        ending->kind = ENDING_STILL;
        ending->loop = aftermath_loop(console);
    }
    free(console);
    game_run_close(run);
}

console_place_t ending_place(const play_ending_t *ending)
{
    return ending->kind == ENDING_WILD ? ending->wild.jump.from : ending->loop.place;
}

/* Up to that frame. */
static bool show_the_same(const solo_t *a, const solo_t *b, int last)
{
    game_run_t *runs[2] = {solo_play(a), solo_play(b)};
    int same = 0;
    while (same < last && runs[0]->records[1][same].picture == runs[1]->records[1][same].picture)
        same++;
    game_run_close(runs[0]);
    game_run_close(runs[1]);
    return same >= last;
}

bool solo_has_answered(const solo_t *solo)
{
    if (solo->play->press_count == 0)
        return false;
    play_t *idle = allocated(malloc(sizeof *idle));
    *idle = *solo->play;
    idle->press_count = 0;
    const bool answered = !show_the_same(
        solo, &(solo_t){solo->rom, idle, solo->flipped, solo->parts}, solo->play->frames);
    free(idle);
    return answered;
}

/* Makes the machine the other one just before it dies, and sees whether it still does. */
static bool is_saved_by_a_graft(const solo_t *solo, const play_ending_t *ending, switches_t other)
{
    game_run_t *run = solo_play(solo);
    console_t *console = allocated(malloc(sizeof *console));
    const int first = MAX(ending->frame - GRAFTED_BEFORE, 0);
    solo_console(run, first, console);
    console->vdp.quirks.enabled ^= solo->flipped ^ other;
    if ((solo->flipped ^ other) & QUIRK_BIT(QUIRK_FRAME_RATE))
        console_change_standard(console);
    console->signs = 0;
    for (int played = first; played < ending->frame + CATCHING_UP; played++)
        solo_run_frame(run, console, NULL);
    const bool dies = console->signs & (WILD_SIGNS | 1 << SIGN_RESTART) ||
                      (ending->kind == ENDING_STILL ? aftermath_ignores_buttons(console)
                                                    : aftermath_has_stopped(console, &(loop_t){0}));
    free(console);
    game_run_close(run);
    return !dies;
}

bool ending_is_spared(const solo_t *solo, const play_ending_t *ending, const solo_t *other)
{
    play_t *longer = play_lengthened(other->play);
    const solo_t patient = {other->rom, longer, other->flipped, other->parts};
    play_ending_t theirs = ending_beside(&patient, ending);
    if (ending->kind == ENDING_STILL && theirs.frame && theirs.picture == ending->picture)
        theirs.kind = ENDING_STILL;
    else if (ending->kind == ENDING_STILL)
        ending_try_buttons(&patient, &theirs);
    free(longer);
    if (theirs.kind != ENDING_ALIVE)
        return false;
    const play_t *play = solo->play;
    const switches_t differing = solo->flipped ^ other->flipped;
    return play->press_count == 0 || play->presses[0].frame > ending->frame ||
           differing & QUIRKS_OF_WATCH ||
           (!(differing & QUIRK_BIT(QUIRK_FRAME_RATE)) &&
            show_the_same(solo, other, ending->frame - GRAFTED_BEFORE)) ||
           is_saved_by_a_graft(solo, ending, other->flipped);
}
